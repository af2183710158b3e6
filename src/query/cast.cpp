#include "impinge/query/cast.h"

#include "base/arc_tangent.h"
#include "base/sin_cos.h"
#include "query/composite.h"
#include "query/contact_of.h"
#include "query/pose_along.h"
#include "query/sweep.h"

namespace impinge {

using namespace detail;

namespace detail::narrow {
namespace {

double extent_of(const Shape& shape) { return max_coordinate(quick_bounds(shape, {}).size()); }

/// About the size of the shape's pieces.
double piece_size(const Shape& shape) {
  const std::optional<Surface> surface = Surface::of(shape);
  return surface ? 2 * extent_of(shape) / std::sqrt(static_cast<double>(surface->tree().size())) : extent_of(shape);
}

double arm_of(const Shape& shape, const Motion& motion) {
  const Aabb box = quick_bounds(shape, {});
  return length(max(box.max - motion.pivot, motion.pivot - box.min));
}

/// Two shapes whose motions are measured from where A starts, so that a far origin costs no digits.
class Cast {
 public:
  Cast(const Shape& a, const Motion& motion_a, const Shape& b, const Motion& motion_b)
      : a_(a),
        b_(b),
        origin_(motion_a.start.position),
        motion_a_(from_origin(motion_a)),
        motion_b_(from_origin(motion_b)) {}

  CastHit run() {
    const Meeting start = meet_shapes(a_, b_, relative_at(0));
    const double travel = length(motion_a_.translation) + length(motion_b_.translation);
    limits_.arrival =
        tolerance::cast_gap * std::min(extent_of(a_), extent_of(b_)) + 4 * start.rounding + 4 * rounding_of(travel, {});
    if (start.depth > limits_.arrival) return {CastOutcome::starts_overlapping, 0, contact_at(0, start)};
    if (start.depth >= -limits_.arrival) limits_.start_normal = rotate(motion_a_.start.rotation, start.normal);
    if (is_composite(a_) || is_composite(b_)) {
      sweep_in_stages(-start.depth);
    } else {
      sweep_near_pieces(Aabb::unbounded);
    }
    if (!first_) return {};
    return {CastOutcome::hit, first_->time, contact_at(first_->time, first_->meeting), first_->converged};
  }

 private:
  Motion from_origin(Motion motion) const {
    motion.start = with_unit_rotation({motion.start.position - origin_, motion.start.rotation});
    return motion;
  }

  Pose relative_at(double time) const { return relative(motion_a_.at(time), motion_b_.at(time)); }

  Contact contact_at(double time, const Meeting& meeting) const {
    Contact contact = Placement(motion_a_.at(time), motion_b_.at(time)).contact(meeting);
    contact.point_a += origin_;
    contact.point_b += origin_;
    return contact;
  }

  /// No gap closes faster. A turn sweeps only as far out as both the shape itself and the other reach.
  double closing_speed() const {
    const double speed = length(motion_a_.translation - motion_b_.translation);
    const double between =
        length(to_world(motion_a_.start, motion_a_.pivot) - to_world(motion_b_.start, motion_b_.pivot)) + speed;
    const double arm_a = arm_of(a_, motion_a_);
    const double arm_b = arm_of(b_, motion_b_);
    return speed + length(motion_a_.rotation) * std::min(arm_a, between + arm_b) +
           length(motion_b_.rotation) * std::min(arm_b, between + arm_a);
  }

  /// Open space is crossed in strides as long as the gap. Close to, each stage sweeps the pieces that it could reach.
  void sweep_in_stages(double gap) {
    constexpr double most_stages = 4096;
    const double speed = closing_speed();
    if (speed == 0) return;
    const bool two_surfaces = Surface::of(a_) && Surface::of(b_);
    const double wanted =
        two_surfaces ? std::max(piece_size(a_), piece_size(b_)) / 2 : std::min(extent_of(a_), extent_of(b_)) / 2;
    const double stage = std::max(wanted / speed, 1 / most_stages);
    for (double time = 0; time < 1 && !first_;) {  // every turn takes at least one stage
      if (gap - limits_.arrival > 2 * stage * speed) {
        time += (gap - limits_.arrival) / speed - stage / 2;
      } else {
        limits_.from = time;
        limits_.to = time = std::min(1.0, time + 2 * stage);
        sweep_near_pieces(speed);
      }
      if (time < 1 && !first_) gap = -nearest_pieces(a_, b_, relative_at(time), speed + limits_.arrival).depth;
    }
  }

  void sweep_near_pieces(double speed) {
    const auto reach = [&] {
      return limits_.to > limits_.from ? (limits_.to - limits_.from) * speed + limits_.arrival : -1;
    };
    for_each_part_pair(a_, b_, relative_at(limits_.from), reach(), [&](const PartPair& parts) {
      return for_each_piece_pair(parts, reach(), [&](const Piece& of_a, const Piece& of_b) {
        const std::optional<Impact> impact =
            sweep_pieces({of_a, motion_a_, parts.a.pose}, {of_b, motion_b_, parts.b.pose}, limits_);
        if (impact && (!first_ || impact->time < first_->time)) {
          first_ = {impact->time, moved(impact->meeting, parts.a.pose), impact->converged};
          limits_.to = impact->time;
        }
        return reach();
      });
    });
  }

  const Shape& a_;
  const Shape& b_;
  Vec3 origin_;
  Motion motion_a_;
  Motion motion_b_;
  SweepLimits limits_;
  std::optional<Impact> first_;
};

Result<> validate_motion(const Motion& motion) {
  if (!is_usable(motion.translation)) return unusable("the translation", motion.translation);
  if (!is_usable(motion.rotation)) return unusable("the turn", motion.rotation);
  if (!is_usable(motion.pivot)) return unusable("the pivot", motion.pivot);
  return {};
}

}  // namespace
}  // namespace detail::narrow

Motion Motion::between(const Pose& start, const Pose& end) {
  const Quat turn = end.rotation * inverse(start.rotation);
  const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1 : 1);
  // A rotation that is zero or not finite must not pass for no turn.
  const double angle = is_direction(dot(turn, turn)) ? 2 * arc_tangent(length(axis), std::abs(turn.w))
                                                     : std::numeric_limits<double>::quiet_NaN();
  return {start, end.position - start.position, normalized(axis) * angle};
}

Pose Motion::at(double time) const { return narrow::pose_along(*this, time); }

Result<CastHit> cast_shape(const Shape& a, const Pose& pose_a, const Vec3& translation, const Shape& b,
                           const Pose& pose_b) {
  return time_of_impact(a, {pose_a, translation}, b, {pose_b});
}

Result<CastHit> time_of_impact(const Shape& a, const Motion& motion_a, const Shape& b, const Motion& motion_b) {
  if (!narrow::are_usable(a, motion_a.start, b, motion_b.start)) {
    return narrow::refusal_of(a, motion_a.start, b, motion_b.start);
  }
  if (const Result<> checked = narrow::validate_motion(motion_a); !checked) return within("a", checked.error());
  if (const Result<> checked = narrow::validate_motion(motion_b); !checked) return within("b", checked.error());
  return narrow::Cast(a, motion_a, b, motion_b).run();
}

}  // namespace impinge
