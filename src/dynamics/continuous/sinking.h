#pragma once

#include <utility>

#include "impinge/query/cast.h"
#include "world/world_data.h"

namespace impinge::detail {

/// How deep a body would lie in another, less what may stay of the overlap that they had at the last update.
struct Sinking {
  Vec3 normal;  ///< out of the other; zero if none is near
  double depth = -Aabb::unbounded;
  std::uint32_t other = 0;
  bool was_buried = false;      ///< that overlap was over a margin
  bool is_on_one_slope = true;  ///< all else that is near faces the same way, so one shift frees it of all

  /// Ties go by index, so that the order of a search does not matter.
  void keep_deeper(const Sinking& found) {
    constexpr double alike = 0.98;
    if (found.normal == Vec3{}) return;
    const bool is_even = is_on_one_slope && found.is_on_one_slope &&
                         (normal == Vec3{} || (other == found.other && dot(normal, found.normal) > alike));
    if (std::pair{found.depth, found.other} > std::pair{depth, other}) *this = found;
    is_on_one_slope = is_even;
  }
};

/// Of `body` at `pose` into `other` at its. `record` may be `no_record`.
Sinking sinking_into(const WorldData& world, std::uint32_t other, const Pose& other_pose, std::uint32_t body,
                     const Pose& pose, std::uint32_t record);

/// The deepest into any static body. It asks the pair filter.
Sinking sinking_into_ground(const WorldData& world, std::uint32_t body, const Pose& pose);

/// A quick guess at how deep a pair would overlap at these poses, going by the planes of its contacts.
double depth_along_contacts(const WorldData& world, std::uint32_t record, const Pose& pose_a, const Pose& pose_b);

}  // namespace impinge::detail
