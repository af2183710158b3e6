#include "query/resting_cast.h"

#include <tuple>

#include "query/cells/nearest_point.h"
#include "query/composite.h"
#include "query/contact_of.h"

namespace impinge::detail {
namespace {

constexpr double resting_share_of_width = 0.05;
constexpr double clearance_of_resting_depth = 0.01;

/// The lift out of a wedge is many times its depth, and would take the shape somewhere else.
constexpr double longest_lift = 2;  // resting depths

/// A hit from the lifted start is the same as one from the true start if their normals are within 8 degrees.
constexpr double same_hit_cosine = 0.99;

}  // namespace

RestingCast::RestingCast(const Shape& shape, const Pose& pose, const Vec3& translation, double resting_depth)
    : shape_(shape), pose_(pose), translation_(translation) {
  if (translation == Vec3{} || std::holds_alternative<HalfSpace>(shape) || std::holds_alternative<Ray>(shape)) return;
  resting_depth_ =
      std::min(resting_depth, resting_share_of_width * min_coordinate(narrow::quick_bounds(shape, {}).size()));
  clearance_ = clearance_of_resting_depth * resting_depth_;
}

void RestingCast::note_neighbour(const Shape& other, const Pose& other_pose) {
  if (resting_depth_ == 0) return;
  const narrow::Placement placement(pose_, other_pose);
  const std::size_t before = rests_.size();
  bool is_deep = false;
  find_manifolds(shape_, other, placement.relative, clearance_, [&](const Manifold& patch) {
    double depth = -Aabb::unbounded;
    for (std::uint32_t i = 0; i < patch.count; ++i) depth = std::max(depth, patch.points[i].depth);
    is_deep |= depth > resting_depth_;
    rests_.push_back({-(placement.a.rotation * patch.normal), depth});
  });
  if (is_deep) rests_.resize(before);
}

void RestingCast::lift() {
  if (rests_.empty()) return;
  std::ranges::sort(rests_, {},
                    [](const Plane& p) { return std::tuple(p.offset, p.normal.x, p.normal.y, p.normal.z); });
  // Sunk in one tile, a box may poke less deep into the side of the next, which the same lift ends too.
  const Plane deepest = rests_.back();
  for (Plane& rest : rests_) {
    const bool opposes = dot(rest.normal, translation_) < -clearance_;
    if (opposes && dot(rest.normal, deepest.normal) < same_hit_cosine) rest.offset = -Aabb::unbounded;
  }
  // In a slot of its own width it has no room for the clearance.
  for (const double clearance : {clearance_, 0.0}) {
    ScratchList<Plane> clear(rests_, &memory_);
    for (Plane& plane : clear) plane.offset += clearance;
    if (const auto nearest = nearest_in_front(clear, clearance_ / 1024, longest_lift * resting_depth_)) {
      lift_ = nearest->point;
      return;
    }
  }
}

Result<CastHit> RestingCast::against(const Shape& other, const Pose& other_pose) const {
  Result<CastHit> plain = cast_shape(shape_, pose_, translation_, other, other_pose);
  if (!plain || plain->outcome == CastOutcome::miss || lift_ == Vec3{}) return plain;
  const bool overlaps = plain->outcome == CastOutcome::starts_overlapping;
  if (overlaps && plain->contact.depth > resting_depth_) return plain;
  Result<CastHit> lifted =
      cast_shape(shape_, {pose_.position + lift_, pose_.rotation}, translation_, other, other_pose);
  if (!lifted || lifted->outcome == CastOutcome::miss) return lifted;
  const bool is_same = lifted->outcome == CastOutcome::starts_overlapping ||
                       dot(lifted->contact.normal, plain->contact.normal) >= same_hit_cosine;
  if (is_same && !overlaps) return plain;
  if (overlaps && (lifted->outcome == CastOutcome::starts_overlapping ||
                   (is_same && dot(plain->contact.normal, translation_) > clearance_))) {
    // It presses into what it rests on, unless it is wedged in and can slide along.
    if (dot(plain->contact.normal, translation_) <= clearance_) return plain;
    plain->outcome = CastOutcome::hit;
    return plain;
  }
  // The lift may have put off the touch, which must not be passed.
  const double closing = dot(lifted->contact.normal, translation_);
  if (closing > 0)
    lifted->time = std::max(0.0, lifted->time + std::min(0.0, dot(lifted->contact.normal, lift_)) / closing);
  return lifted;
}

}  // namespace impinge::detail
