#include "query/part_manifolds.h"

namespace impinge::narrow {

void PatchSet::add(const Vec3& normal, const ManifoldPoint& point) {
  constexpr std::size_t most_before_reducing = 32;
  deepest_ = std::max(deepest_, point.depth);
  auto group = std::find_if(groups_.begin(), groups_.end(), [&](const Group& known) {
    return dot(known.kept.normal, normal) >= 1 - tolerance::same_contact_normal;
  });
  if (group == groups_.end()) group = groups_.insert(group, {{normal}, std::pmr::vector<ManifoldPoint>(&memory_)});
  for (ManifoldPoint& known : group->added) {
    if (length_squared(known.on_a - point.on_a) > 16 * rounding_ * rounding_) continue;
    if (point.depth > known.depth + rounding_) known = point;
    return;
  }
  group->added.push_back(point);
  if (group->added.size() == most_before_reducing) reduce(*group);
}

void PatchSet::reduce(Group& group) const {
  ContactPoints points;
  for (const ManifoldPoint& point : group.added) points.push_back(point);
  keep_widest_points(points, least_width_, rounding_, group.kept);
  group.added.assign(group.kept.points.begin(), group.kept.points.begin() + group.kept.count);
}

void PatchSet::emit(ManifoldSink sink) {
  for (Group& group : groups_) {
    reduce(group);
    sink(group.kept);
  }
}

}  // namespace impinge::narrow
