#include "meshing/sweeps.h"

#include <algorithm>
#include <utility>

#include "meshing/loft.h"

namespace impinge::detail::meshing {
namespace {

/// The cosine of 140 degrees. A mitre at a sharper turn would be a spike of three times the section's size or more.
constexpr double sharpest_mitre = -0.766;

bool can_mitre(const Station& station) { return dot(station.arriving, station.leaving) > sharpest_mitre; }

/// Slides the xy plane of `axes` along their z into the plane that halves the station's corner.
Affine mitred(Mat3 axes, const Station& station) {
  if (station.arriving != station.leaving && can_mitre(station)) {
    const Vec3 normal = station.arriving + station.leaving;
    const Vec3 slide = axes.z / dot(axes.z, normal);
    axes = {axes.x - slide * dot(axes.x, normal), axes.y - slide * dot(axes.y, normal),
            axes.z - slide * dot(axes.z, normal)};
  }
  return {axes, station.point};
}

double reach_from(const Region& region, const Axis& axis) {
  double reach = 0;
  for (const Vec2& p : region.points()) reach = std::max(reach, length(cross(lifted(p) - axis.point, axis.direction)));
  return reach;
}

}  // namespace

void extrude(const Region& start, const Region& end, const Vec3& offset, const Fineness& fineness, TriangleMesh& mesh) {
  if (!((start.is_open() ? length(offset) : std::abs(offset.z)) > coincident))
    fail_for_no_size("it is extruded by no depth");
  if (mesh.vertices.empty()) {
    mesh.vertices.reserve(2 * start.points().size());
    mesh.triangles.reserve(2 * (start.points().size() + start.caps().size()));
  }
  Loft loft(start, fineness, mesh);
  std::vector<Vec3> layer(start.points().size());
  std::transform(start.points().begin(), start.points().end(), layer.begin(), lifted);
  loft.add(layer);
  std::transform(end.points().begin(), end.points().end(), layer.begin(), Affine{{}, offset});
  loft.add(layer);
  loft.finish(end);
}

void revolve(const Region& start, const Region& end, const Axis& axis, double angle, const Fineness& fineness,
             TriangleMesh& mesh) {
  // Exporters write a whole turn with as few as five digits.
  if (std::abs(angle) > full_turn - 1e-4) angle = std::copysign(full_turn, angle);
  const double reach = std::max(reach_from(start, axis), reach_from(end, axis));
  if (!(std::abs(angle) * reach > coincident)) fail_for_no_size("it is revolved by no angle");
  if (!start.is_open() && std::abs(axis.direction.z) > 1 - 1e-9) fail("it is revolved within its own plane");
  const std::size_t steps = fineness.steps(reach, angle);
  limit_triangles(2 * static_cast<double>(steps) * static_cast<double>(start.points().size()));
  Loft loft(start, fineness, mesh);
  std::vector<Vec3> layer(start.points().size());
  for (std::size_t step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / static_cast<double>(steps);
    const Vec2 by = heading(angle * share);
    for (std::size_t i = 0; i < layer.size(); ++i) {
      const Vec3 p = lifted(lerp(start.points()[i], end.points()[i], share));
      layer[i] = axis.point + turned(p - axis.point, axis.direction, by);
    }
    loft.add(layer);
  }
  loft.finish(end);
}

void sweep(const Region& region, std::span<const Station> path, Steering steering, const Fineness& fineness,
           TriangleMesh& mesh) {
  limit_triangles(2 * static_cast<double>(path.size()) * static_cast<double>(region.points().size()));
  const bool closed = length(path.front().point - path.back().point) <= same_point;
  const auto frame = [&](std::size_t i, Side side) {
    Station station = path[i];
    if (closed && i == 0) station.arriving = path.back().arriving;
    if (closed && i + 1 == path.size()) station.leaving = path.front().leaving;
    const Vec3& tangent = side == Side::arriving ? station.arriving : station.leaving;
    return mitred(axes_about(tangent, steering(station, tangent)), station);
  };
  for (std::size_t i = 0; i + 1 < path.size();) {
    Loft loft(region, fineness, mesh);
    loft.add(frame(i, Side::leaving));
    for (++i;; ++i) {
      loft.add(frame(i, Side::arriving));
      if (i + 1 == path.size() || !can_mitre(path[i])) break;
      if (path[i].arriving != path[i].leaving) loft.add(frame(i, Side::leaving));
    }
    loft.finish(region);
  }
}

Mat3 transported(const Mat3& axes, const Vec3& tangent) {
  const double closeness = 1 + dot(axes.z, tangent);
  if (closeness < 1e-9) return axes_about(tangent, axes.x);
  return axes_about(tangent, axes.x - (axes.z + tangent) * (dot(axes.x, tangent) / closeness));
}

void sweep_untwisted(const Region& region, std::span<const Station> path, const Fineness& fineness,
                     TriangleMesh& mesh) {
  Mat3 axes = axes_about(path.front().leaving);
  const auto steering = [&](const Station& /*station*/, const Vec3& tangent) {
    axes = transported(axes, tangent);
    return axes.x;
  };
  sweep(region, path, steering, fineness, mesh);
}

void sweep_sections(std::span<const Region> regions, std::span<const Section> sections, const Curve& path,
                    FunctionRef<Mat3(double t, const Vec3& tangent)> frame_at, const Fineness& fineness,
                    TriangleMesh& mesh) {
  Loft loft(regions.front(), fineness, mesh);
  std::vector<Vec3> layer(regions.front().points().size());
  bool started = false;
  for (std::size_t k = 0; k + 1 < sections.size(); ++k) {
    const Section& from = sections[k];
    const Section& to = sections[k + 1];
    if (to.t < from.t) fail("its cross-sections are out of order");
    const double total = path.distance(from.t, to.t);
    // Two sections at one place make a step, which the next stretch joins.
    if (total <= fineness.tolerance / 25) continue;
    double covered = 0;
    double reached = from.t;
    for (Station station : trace_stations(path, from.t, to.t, fineness)) {
      covered += path.distance(std::exchange(reached, station.t), station.t);
      if (k > 0 && covered == 0) station.arriving = path.tangent(station.t, Side::arriving);
      const bool at_end = covered >= total * (1 - 1e-9);
      if (k + 2 < sections.size() && at_end) station.leaving = path.tangent(station.t, Side::leaving);
      const Affine frame = mitred(frame_at(station.t, at_end ? station.arriving : station.leaving), station);
      for (std::size_t i = 0; i < layer.size(); ++i) {
        layer[i] =
            frame(lerp(from.offset(regions[k].points()[i]), to.offset(regions[k + 1].points()[i]), covered / total));
      }
      loft.add(layer);
      started = true;
    }
  }
  if (!started) fail("its cross-sections are all at one place");
  loft.finish(regions.back());
}

}  // namespace impinge::detail::meshing
