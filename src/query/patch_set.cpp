#include <numbers>

#include "query/part_manifolds.h"

namespace impinge::detail::narrow {

void PatchSet::add(const Vec3& normal, const ManifoldPoint& point) {
  constexpr std::size_t most_points = 40;
  constexpr std::size_t usual_count = 6;
  deepest_ = std::max(deepest_, point.depth);
  auto group = std::find_if(groups_.begin(), groups_.end(),
                            [&](const Group& known) { return is_level_with(known.normal, normal); });
  if (group == groups_.end()) {
    groups_.reserve(usual_count);
    Group& fresh = groups_.emplace_back(Group{normal, ScratchList<ManifoldPoint>(&memory_)});
    fresh.points.reserve(usual_count);
    return fresh.points.push_back(point);
  }
  for (ManifoldPoint& known : group->points) {
    if (length_squared(known.on_a - point.on_a) > 16 * rounding_ * rounding_) continue;
    if (point.depth > known.depth + rounding_) known = point;
    return;
  }
  group->points.push_back(point);
  if (group->points.size() == most_points) thin_out(*group);
}

// Keeps the deepest point and the outermost in sixteen directions, among which is every sharp corner of the patch.
// The directions run askew to likely edges.
void PatchSet::thin_out(Group& group) {
  const Vec3 level = perpendicular(group.normal);
  Vec3 direction = level + cross(group.normal, level) * 0.1;
  std::uint64_t kept = 0;
  const auto keep_most = [&](auto measure) {
    const auto less = [&](const ManifoldPoint& a, const ManifoldPoint& b) { return measure(a) < measure(b); };
    kept |=
        std::uint64_t{1} << (std::max_element(group.points.begin(), group.points.end(), less) - group.points.begin());
  };
  keep_most([](const ManifoldPoint& point) { return point.depth; });
  for (int i = 0; i < 16; ++i) {
    keep_most([&](const ManifoldPoint& point) { return dot(point.on_a, direction); });
    direction += cross(group.normal, direction) * (std::numbers::sqrt2 - 1);
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < group.points.size(); ++i) {
    if ((kept >> i & 1) != 0) group.points[count++] = group.points[i];
  }
  group.points.resize(count);
}

void PatchSet::emit(ManifoldSink sink) {
  for (const Group& group : groups_) {
    Manifold manifold;  // braces would have it cleared first
    manifold.normal = group.normal;
    keep_widest_points(group.points, least_width_, rounding_, manifold);
    sink(manifold);
  }
}

}  // namespace impinge::detail::narrow
