#pragma once

#include "impinge/base/result.h"
#include "query/manifold.h"
#include "query/pieces.h"
#include "shape/checks.h"
#include "spatial/two_lanes.h"

// Between the callers' world and the frame of A, in which the work is done.

namespace impinge::detail::narrow {

/// Two usable poses.
struct Placement {
  [[gnu::always_inline]] Placement(const Pose& pose_a, const Pose& pose_b) {
    const Pose unit_a = with_unit_rotation(pose_a);
    relative.rotation = inverse(unit_a.rotation) * with_unit_rotation(pose_b).rotation;
    set_rotations(unit_a.rotation, relative.rotation);
    a.position = pose_a.position;
    b_in_a.position = relative.position = a.to_inner(pose_b.position);
  }

  /// A contact whose bounds are its depth.
  Contact contact(const Vec3& on_a, const Vec3& normal, double depth) const {
    const Vec3 point_a = a.to_outer(on_a);
    const Vec3 world_normal = a.rotation * normal;
    return {.point_a = point_a,
            .point_b = point_a - world_normal * depth,
            .local_a = on_a,
            .local_b = b_in_a.to_inner(on_a - normal * depth),
            .normal = world_normal,
            .depth = depth,
            .lower = depth,
            .upper = depth,
            .kind = depth > 0   ? ContactKind::penetrating
                    : depth < 0 ? ContactKind::separated
                                : ContactKind::touching};
  }

  [[gnu::always_inline]] Contact contact(const ManifoldPoint& point, const Vec3& normal) const {
    Contact result = contact(point.on_a, normal, point.depth);
    result.feature_a = point.feature_a;
    result.feature_b = point.feature_b;
    result.id = point.id;
    return result;
  }

  Contact contact(const Meeting& meeting) const {
    const bool may_be_zero = meeting.depth >= -meeting.rounding && meeting.lower <= meeting.rounding;
    const bool touching = may_be_zero && meeting.depth <= meeting.rounding + 2 * meeting.goal;
    Contact result = contact(meeting.on_a, meeting.normal, touching ? 0 : meeting.depth);
    result.lower = meeting.lower - meeting.rounding;
    result.upper = meeting.depth + meeting.rounding;
    result.feature_a = meeting.feature_a;
    result.feature_b = meeting.feature_b;
    return result;
  }

  Frame a;
  Pose relative;
  Frame b_in_a;

 private:
  /// `to_matrix` of both at once.
  [[gnu::always_inline]] void set_rotations(const Quat& of_a, const Quat& of_b_in_a) {
    const auto [x, y, z] = TwoVectors::of({of_a.x, of_a.y, of_a.z}, {of_b_in_a.x, of_b_in_a.y, of_b_in_a.z});
    const Two w{of_a.w, of_b_in_a.w};
    const TwoVectors twice{x + x, y + y, z + z};
    const TwoVectors first{1 - (y * twice.y + z * twice.z), x * twice.y + w * twice.z, x * twice.z - w * twice.y};
    const TwoVectors second{x * twice.y - w * twice.z, 1 - (x * twice.x + z * twice.z), y * twice.z + w * twice.x};
    const TwoVectors third{x * twice.z + w * twice.y, y * twice.z - w * twice.x, 1 - (x * twice.x + y * twice.y)};
    a.rotation = {first.lane(0), second.lane(0), third.lane(0)};
    b_in_a.rotation = {first.lane(1), second.lane(1), third.lane(1)};
  }
};

inline bool has_meaning(const Shape& a, const Shape& b) {
  return a.index() != b.index() || !(std::holds_alternative<HalfSpace>(a) || std::holds_alternative<Ray>(a));
}

[[gnu::always_inline]] inline bool are_usable(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b) {
  return is_usable(a) && is_usable(b) && has_meaning(a, b) && is_usable(pose_a) && is_usable(pose_b);
}

/// The answer for shapes that are more than `cutoff` apart.
inline Contact beyond_cutoff(double cutoff) {
  return {.depth = -Aabb::unbounded, .lower = -Aabb::unbounded, .upper = -cutoff};
}

inline Error refusal_of_cutoff() { return {"the cutoff must be zero or more"}; }

/// Why `are_usable` said no.
Error refusal_of(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

}  // namespace impinge::detail::narrow
