#include <array>

#include "ifc/geometry/curves.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/shared.h"

namespace impinge::detail::ifc::geometry {
namespace {

using meshing::flat;
using meshing::Vec2;

/// A grid axis in plan, moved to its left by an offset.
class GridLine {
 public:
  GridLine(const Record& axis, double offset)
      : curve_(read_curve(axis.as(type_id("IfcGridAxis"), "a grid axis").child(1))),
        sense_(axis.flag(2) ? 1 : -1),
        offset_(offset) {}

  Vec2 at(double t) const { return flat(curve_->at(t)) + left_of(heading(t)) * offset_; }
  Vec2 heading(double t) const { return flat(curve_->tangent(t)) * sense_; }

  std::vector<double> samples() const {
    const meshing::Range range = curve_->range().is_bounded() ? curve_->range() : meshing::Range{0, 1};
    return divisions(*curve_, range.first, range.last, meshing::Fineness{}.times(20));
  }

 private:
  meshing::CurvePtr curve_;
  double sense_;
  double offset_;
};

/// The parameters at which the chords over two stretches meet, if they are not parallel.
std::optional<Vec2> meeting(const GridLine& first, const Vec2& s, const GridLine& second, const Vec2& t) {
  const Vec2 a = first.at(s.y) - first.at(s.x);
  const Vec2 b = second.at(t.y) - second.at(t.x);
  if (!(std::abs(cross(a, b)) > 1e-9 * length(a) * length(b))) return std::nullopt;
  const Vec2 between = second.at(t.x) - first.at(s.x);
  return Vec2{s.x + (s.y - s.x) * cross(between, b) / cross(a, b), t.x + (t.y - t.x) * cross(between, a) / cross(a, b)};
}

/// Its x is along the first axis. Axes that stop short of each other are continued.
Affine read_intersection(const Record& intersection) {
  const std::vector<Record> axes = intersection.as(type_id("IfcVirtualGridIntersection"), "a grid point").children(0);
  if (axes.size() != 2) intersection.fail("it has not two axes");
  const Vec3 offsets = intersection.has(1) ? intersection.coordinates(intersection[1]) : Vec3{};
  const GridLine first(axes[0], offsets.x);
  const GridLine second(axes[1], offsets.y);
  const std::vector<double> ss = first.samples();
  const std::vector<double> ts = second.samples();
  intersection.context().count_reading(16 * ss.size() * ts.size());
  std::optional<Vec2> best;
  Vec2 steps;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < ss.size(); ++i) {
    for (std::size_t j = 1; j < ts.size(); ++j) {
      const std::optional<Vec2> met = meeting(first, {ss[i - 1], ss[i]}, second, {ts[j - 1], ts[j]});
      if (!met) continue;
      const double beyond =
          length(first.at(std::clamp(met->x, ss[i - 1], ss[i])) - second.at(std::clamp(met->y, ts[j - 1], ts[j])));
      // Of meetings that the chords' own error cannot tell apart, the first is taken.
      if (!(beyond < least - 0.02)) continue;
      least = beyond;
      best = met;
      steps = Vec2{ss[i] - ss[i - 1], ts[j] - ts[j - 1]} * 1e-3;
    }
  }
  for (int round = 0; round < 6 && best; ++round) {
    best = meeting(first, {best->x, best->x + steps.x}, second, {best->y, best->y + steps.y});
  }
  if (!best || !(length(first.at(best->x) - second.at(best->y)) < meshing::joint_gap))
    intersection.fail("its axes do not meet");
  const Vec2 point = first.at(best->x);
  return {meshing::axes_about({0, 0, 1}, meshing::lifted(first.heading(best->x))), {point.x, point.y, offsets.z}};
}

}  // namespace

Placement read_grid_placement(const Record& placement) {
  // IFC4X3 puts the parent first. Before it, the grid is only known as the owner of the axes.
  const std::size_t location = placement.entity().arguments().size() > 2 ? 1 : 0;
  const Record intersection = placement.child(location);
  Affine frame = read_intersection(intersection);
  if (placement.has(location + 1)) {
    const Record towards = placement.child(location + 1);
    const Vec3 x = towards.type() == type_id("IfcDirection") ? placement.direction(location + 1)
                                                             : read_intersection(towards).shift - frame.shift;
    frame.linear = meshing::axes_about({0, 0, 1}, x);
  }
  const auto& grids = placement.context().shared().grids;
  const auto grid = grids.find(intersection.children(0)[0].entity().index());
  if (grid != grids.end()) return read_placement({placement.context(), grid->second}, 5) * frame;
  if (location == 0) placement.fail("its axes belong to no grid");
  return read_placement(placement, 0) * frame;
}

}  // namespace impinge::detail::ifc::geometry
