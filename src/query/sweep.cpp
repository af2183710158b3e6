// Continuous collision by conservative advancement (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems",
// 1996). Along an axis that is fixed in A, the gap is the least of some smooth functions of time whose second
// derivatives are bounded. So between two times it stays above their chord, less a parabola, and a step to where that
// meets the floor cannot pass a touch. Without a turn the parabola vanishes and this is Newton's method.

#include "query/sweep.h"

namespace impinge::detail::narrow {
namespace {

/// How fast the turn carries any point of the core round, per radian. A round shape that spins on its axis stays put.
double swing_radius(const MovingPiece& moving) {
  using Kind = Convex::Kind;
  const Convex& convex = moving.piece.convex;
  const Vec3 offset = to_world(moving.part_pose, convex.centre) - moving.motion.pivot;
  const Vec3 axis = rotate(inverse(moving.motion.start.rotation), normalized(moving.motion.rotation));
  const double orbit = length(cross(axis, offset));
  if (convex.kind == Kind::point) return orbit;
  if (convex.kind == Kind::cylinder || convex.kind == Kind::cone || convex.kind == Kind::segment) {
    const Vec3 own_axis = convex.kind == Kind::segment ? normalized(convex.half) : Vec3{0, 0, 1};
    if (length(cross(axis, rotate(moving.part_pose.rotation, own_axis))) <= tolerance::pair_rounding) return orbit;
  }
  return orbit + 2 * convex.size;
}

class Sweep {
 public:
  /// B is not a half-space.
  Sweep(const MovingPiece& a, const MovingPiece& b, const SweepLimits& limits)
      : a_(a), b_(b), limits_(limits), swing_b_(length(b.motion.rotation) * swing_radius(b)) {
    const double turn_a = length(a.motion.rotation);
    const double speed = length(b.motion.translation - a.motion.translation);
    const Vec3 pivot_b = to_world(b.motion.start, b.motion.pivot);
    const double arm_b =
        length(to_world(b.part_pose, b.piece.convex.centre) - b.motion.pivot) + 2 * b.piece.convex.size;
    const double farthest = length(pivot_b - to_world(a.motion.start, a.motion.pivot)) + speed + arm_b;
    bend_by_a_ = turn_a * (turn_a * farthest + 2 * (speed + swing_b_));
  }

  std::optional<Impact> run() const {
    constexpr int max_steps = 2000;
    double time = limits_.from;
    Vec3 hint;
    for (int step = 0;; ++step) {
      const Meeting meeting = meet(a_.piece, b_.piece, frame_at(time), {.hint = hint});
      if (step == max_steps) return Impact{time, meeting, false};
      hint = meeting.normal;
      const bool touching = -meeting.depth <= limits_.arrival;
      if (!touching && time == limits_.to) return std::nullopt;
      const std::optional<double> next =
          touching ? slide(meeting, time) : advance(meeting.normal, time, -meeting.depth, meeting.rounding);
      if (!next) return Impact{time, meeting};
      if (touching && *next == limits_.to && time == limits_.to) return std::nullopt;
      time = *next;
    }
  }

 private:
  Frame frame_at(double time) const {
    return Frame::of(relative(a_.motion.at(time) * a_.part_pose, b_.motion.at(time) * b_.part_pose));
  }

  double gap_along(const Vec3& axis, double time) const {
    const double reach_a = a_.piece.plane ? a_.piece.plane->offset : dot(a_.piece.convex.support(axis), axis);
    return -separate(Plane{axis, reach_a}, b_.piece.convex, frame_at(time)).depth;
  }

  double bend_along(const Vec3& axis) const {
    if (bend_by_a_ > 0) return bend_by_a_ + swing_b_ * length(b_.motion.rotation);
    return swing_b_ * length(cross(b_.motion.rotation, rotate(a_.motion.start.rotation * a_.part_pose.rotation, axis)));
  }

  /// A later time up to which the gap along `axis`, which is now `gap`, is proven to stay above `floor`.
  double advance(const Vec3& axis, double time, double gap, double floor) const {
    constexpr int max_tries = 24;
    const double bend = bend_along(axis);
    const double room = gap - floor;
    double best = time;
    double end = limits_.to;
    for (int i = 0; i < max_tries && room > 0; ++i) {
      // The first root of room + slope * share + sag * share².
      const double span = end - time;
      const double sag = bend * span * span / 2;
      const double slope = gap_along(axis, end) - gap - sag;
      const double discriminant = slope * slope - 4 * sag * room;
      const double share = slope < 0 && discriminant >= 0 ? 2 * room / (std::sqrt(discriminant) - slope) : 1;
      best = std::max(best, share >= 1 ? end : time + share * span);
      if (share > 0.25 || bend == 0) break;
      end = time + span * std::max(2 * share, 0.125);
    }
    return best;
  }

  /// The time at which touching pieces have come apart along `axis`, or the last, unless they press into each other.
  std::optional<double> slide_along(const Vec3& axis, double time) const {
    constexpr int max_steps = 1000;
    for (int step = 0; step < max_steps; ++step) {
      const double gap = gap_along(axis, time);
      if (gap < -1.5 * limits_.arrival) break;
      if (time == limits_.to || (step > 0 && gap > 2 * limits_.arrival)) return time;
      time = advance(axis, time, gap, -2 * limits_.arrival);
    }
    return std::nullopt;
  }

  /// A body that slides over a floor meets each next triangle or part edge on, so the floor's normal is tried too.
  std::optional<double> slide(const Meeting& meeting, double time) const {
    if (!limits_.start_normal) return std::nullopt;
    const auto face_normal = [](const Convex& convex) {
      if (convex.kind != Convex::Kind::points) return Vec3{};
      return normalized(cross(convex.points[1] - convex.points[0], convex.points[2] - convex.points[0]), {});
    };
    const Vec3 face_a = face_normal(a_.piece.convex);
    const Vec3 face_b = frame_at(time).rotation * face_normal(b_.piece.convex);
    const Vec3 at_start = rotate(inverse(a_.motion.at(time).rotation * a_.part_pose.rotation), *limits_.start_normal);
    for (const Vec3& axis : {meeting.normal, at_start, face_a, -face_a, face_b, -face_b}) {
      // Turning the normal right round would let a point pass through a sheet.
      if (axis == Vec3{} || dot(axis, meeting.normal) < -0.5) continue;
      if (const std::optional<double> later = slide_along(axis, time)) return later;
      if (a_.piece.plane) break;
    }
    return std::nullopt;
  }

  const MovingPiece& a_;
  const MovingPiece& b_;
  const SweepLimits& limits_;
  double swing_b_;
  double bend_by_a_ = 0;
};

}  // namespace

std::optional<Impact> sweep_pieces(const MovingPiece& a, const MovingPiece& b, const SweepLimits& limits) {
  // The axes are fixed in a half-space, or else in whichever turns less.
  const bool b_turns_less = length_squared(b.motion.rotation) < length_squared(a.motion.rotation);
  if (a.piece.plane || (!b.piece.plane && !b_turns_less)) return Sweep(a, b, limits).run();
  SweepLimits swapped = limits;
  if (swapped.start_normal) *swapped.start_normal *= -1;
  std::optional<Impact> impact = Sweep(b, a, swapped).run();
  if (!impact) return impact;
  const Pose b_in_a = relative(a.motion.at(impact->time) * a.part_pose, b.motion.at(impact->time) * b.part_pose);
  impact->meeting = mirrored(impact->meeting, Frame::of(b_in_a));
  return impact;
}

}  // namespace impinge::detail::narrow
