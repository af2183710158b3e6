#include "picture/snapshot_camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "picture/snapshot_scene.h"

namespace impinge::detail {
namespace {

/// The radius around a clash's point that shows the clash, and enough of its elements to know them by.
double radius_to_show(const Model& model, const Clash& clash) {
  const auto half_size = [&](const ReportedElement& element) {
    return length(model.element_or_space(element.index.value_or(0)).mesh.bounds().size()) / 2;
  };
  const double smaller = std::min(half_size(clash.a), half_size(clash.b));
  const double larger = std::max(half_size(clash.a), half_size(clash.b));
  if (clash.measurement.relation == Relation::zone) return std::clamp(length(clash.measurement.box.size()), 1.2, 3.0);
  const std::array<double, 3>& extents = clash.measurement.overlap.extents;
  // Seen whole, a long thin overlap would be a hair.
  const double overlap = std::min(length({extents[0], extents[1], extents[2]}) / 2, std::max(4 * extents[1], 0.8));
  const double gap = std::max(clash.measurement.distance, 0.0);
  return std::max({1.4 * overlap, std::min(1.6 * smaller, 0.25 + 2 * overlap), std::min({0.25, 8 * smaller, larger}),
                   2 * gap, 1e-4});
}

SnapshotCamera camera_towards(const Vec3& target, double radius, const Vec3& forward) {
  const double distance = radius / SnapshotCamera::half_height * 1.08;
  const Vec3 right = normalized(cross(forward, {0, 0, 1}));
  return {target - forward * distance, forward, right, cross(right, forward), distance, radius};
}

/// Other viewers draw the elements opaque, so each side must be in front somewhere.
double merit_of(const SnapshotCamera& camera, ClashScene& scene) {
  constexpr int steps = 12;
  constexpr double span = 0.8 * SnapshotCamera::height;
  double first = 1;
  double second = 1;
  double overlap = 0;
  for (int row = 0; row < steps; ++row) {
    for (int column = 0; column < steps; ++column) {
      const double x = SnapshotCamera::width / 2.0 + span * ((column + (row + 0.5) / steps) / steps - 0.5);
      const double y = SnapshotCamera::height / 2.0 + span * ((row + (column + 0.5) / steps) / steps - 0.5);
      const SeenClash seen = scene.cast(camera, x, y);
      if (scene.began_inside()) continue;
      const bool first_in_front = seen.first && (!seen.second || seen.first.depth < seen.second.depth);
      const SeenFace& front = first_in_front ? seen.first : seen.second;
      // What is close to the camera only blocks the view.
      if (front && front.depth > camera.distance / 2) (first_in_front ? first : second) += 1;
      if (seen.overlap) overlap += 1;
    }
  }
  return std::sqrt(std::min(first, second)) * std::sqrt(std::sqrt((first + second) * (overlap + 3)));
}

}  // namespace

SnapshotCamera choose_camera(const Model& model, const Report& report, const Group& group, ClashScene& scene) {
  const Clash& worst = report.clashes[group.clashes.front()];
  const double own_radius = radius_to_show(model, worst);
  Aabb points;
  for (const std::size_t i : group.clashes) {
    Aabb wider = points;
    wider.add(report.clashes[i].measurement.point);
    if (length(wider.size()) <= std::max(8 * own_radius, 1.0)) points = wider;
  }
  const double radius = std::hypot(own_radius, 0.5 * length(points.size()));

  // Oblique to the axes of the worst clash's second element, which in a building are mostly the building's.
  const Vec3 axis = rotate(model.element_or_space(worst.b.index.value_or(0)).pose.rotation, {1, 0, 0});
  const double turn = std::atan2(axis.y, axis.x);
  SnapshotCamera best;
  double best_merit = -1;
  for (const double rise : {0.5, -0.4}) {
    for (const double degrees : {32, 58, 122, 148, 212, 238, 302, 328}) {
      const double angle = turn + degrees * std::numbers::pi / 180;
      const SnapshotCamera camera =
          camera_towards(points.centre(), radius, normalized(Vec3{std::cos(angle), std::sin(angle), -rise}));
      // A view from below is harder to read.
      const double merit = merit_of(camera, scene) * (rise > 0 ? 1 : 0.75);
      if (merit <= best_merit) continue;
      best_merit = merit;
      best = camera;
    }
  }
  return best;
}

}  // namespace impinge::detail
