#include "clash/resolve/crossing.h"

#include <algorithm>

#include "query/cells/minkowski.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {

void Crossing::add(SolidPair& pair, const Pose& pose, const Vec3& move, double tolerance) {
  const Vec3 shift = rotate(inverse(pose.rotation), move);
  CellCutter cutter(pair.rounding(), pair.floor());
  for (const CellPair* cells : pair.crossing(shift)) {
    const double least = tolerance + cells->floor;
    if (depth_within(cells->facets, shift) <= least) continue;
    const Cell& run = *cells->a;
    const Cell host = moved(*cells->b, {}, -shift);
    const Cell& shared =
        host.flat ? cutter.intersect(host, run.faces, run.flat ? cells->floor : 0) : cutter.intersect(run, host.faces);
    pair.add_work(run.faces.size() * host.faces.size());
    if (shared.empty()) continue;
    Piece& piece = pieces_.emplace_back(Piece{cells, pose.rotation, depth_within(cells->facets, {}) <= least});
    for (const Vec3& axis : axes_) {
      const Range own = extent_along(shared.vertices, rotate(inverse(pose.rotation), axis));
      const double start = dot(axis, pose.position);
      piece.stretches.push_back({start + own.low, start + own.high});
    }
  }
}

double Crossing::length_along(std::size_t axis, const Range* extra) const {
  std::vector<Range> stretches;
  if (extra != nullptr) stretches.push_back(*extra);
  for (const Piece& piece : pieces_) stretches.push_back(piece.stretches[axis]);
  std::ranges::sort(stretches, {}, &Range::low);
  double sum = 0;
  double reached = -Aabb::unbounded;
  for (const Range& stretch : stretches) {
    sum += std::max(0.0, stretch.high - std::max(stretch.low, reached));
    reached = std::max(reached, stretch.high);
  }
  return sum;
}

const Crossing::Piece* Crossing::excess_over(const Crossing& present) const {
  // A curved wall is crossed at more of a slant a little way along, but a second crossing doubles the length.
  constexpr double most_growth = 1.5;
  const Piece* worst = nullptr;
  double most_beyond = 0;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const double now = present.length_along(axis);
    if (length_along(axis) <= most_growth * now) continue;
    for (const Piece& piece : pieces_) {
      const double beyond = piece.is_new ? present.length_along(axis, &piece.stretches[axis]) - now : 0;
      if (beyond <= most_beyond) continue;
      worst = &piece;
      most_beyond = beyond;
    }
  }
  return worst;
}

}  // namespace impinge::detail
