// Proves a motion free by conservative advancement, with bounds taken from the joints between the two things of a pair,
// as in Schwarzer, Saha and Latombe, "Adaptive dynamic collision checking for single and multiple articulated robots in
// complex environments", 2005. They bound the speed of a link's points; here it is the acceleration.
//
// If no point's acceleration exceeds `bend`, then at the share s of a step of length h each point is within
// bend·h²·s·(1 - s) / 2 of its chord. So a slab that parts two hulls at both ends of a step, by more than that, parts
// them throughout. The loss shrinks with the square of the step, so a link that slides along a table takes few steps.
// Where the hulls meet, the distance of the shapes themselves takes the slab's place, less the longest chord.

#include "robot/checker_data.h"
#include "robot/tolerances.h"
#include "spatial/triangle_geometry.h"

namespace impinge::detail::robotics {
namespace {

/// Bounds on how the points of a link move, seen from some frame, when the whole motion takes one unit of time.
struct Pace {
  double speed = 0;
  double bend = 0;
};

/// The share of a step for which a gap stays positive, if it goes evenly from `start` to `end` and loses up to
/// `sag`·s·(1 - s) on the way.
double open_share(double start, double end, double sag) {
  if (!(start > 0)) return 0;
  const double fall = start - end + sag;
  const double discriminant = fall * fall - 4 * sag * start;
  if (fall <= 0 || discriminant < 0) return 1;
  return std::min(2 * start / (fall + std::sqrt(discriminant)), 1.0);
}

double distance_to_segment(const Vec3& start, const Vec3& end, const Vec3& point) {
  return length(nearest_on_segment(start, end, point) - point);
}

class MotionProver {
 public:
  MotionProver(const CheckerData& checker, const MotionOptions& options)
      : checker_(checker),
        robot_(checker.robot.data()),
        options_(options),
        lanes_(robot_.axes.size()),
        values_(2 * robot_.variables.size()),
        rates_(robot_.axes.size()),
        lengths_(robot_.axes.size()),
        link_paces_(robot_.links.size()),
        pair_paces_(robot_.self_pairs.size()) {}

  /// The start is known to be free.
  MotionCheck prove(const double* start, const double* end) {
    start_ = start;
    end_ = end;
    steps_left_ = options_.budget;
    result_ = {MotionVerdict::free, 1};
    const double count = bound_paces();
    stand(0, last_);
    for (int i = 0; i < count && result_.verdict == MotionVerdict::free; ++i) {
      std::swap(first_, last_);
      if (!spend(first_.time)) break;
      stand((i + 1) / count, last_);
      sweep_obstacles();
      sweep_self_pairs();
    }
    return result_;
  }

 private:
  /// The robot at one end of a span: a stretch of the motion for which near pairs are gathered.
  struct Stance {
    double time = 0;
    std::vector<Frame> frames;
    std::vector<Vec3> centres;
  };

  /// Two frames, with how B moves in A and where it is there at each end of the span.
  struct Carriers {
    std::uint32_t a;
    std::uint32_t b;
    double bend;
    Frame first;
    Frame last;
  };

  /// Puts two moments in the first two lanes.
  void place(double time, double later) {
    const std::size_t width = robot_.variables.size();
    for (std::size_t i = 0; i < width; ++i) {
      values_[i] = start_[i] + (end_[i] - start_[i]) * time;
      values_[width + i] = start_[i] + (end_[i] - start_[i]) * later;
    }
    const double* first = values_.data();
    place_frames(robot_.axes, {first, first + width, first, first}, lanes_.data());
  }

  void stand(double time, Stance& stance) {
    place(time, time);
    stance.time = time;
    stance.frames.resize(lanes_.size());
    stance.centres.resize(robot_.links.size());
    for (std::size_t i = 0; i < lanes_.size(); ++i) stance.frames[i] = lanes_[i][0];
    for (std::size_t i = 0; i < robot_.links.size(); ++i) {
      const LinkData& link = robot_.link_data[i];
      if (link.shape) stance.centres[i] = stance.frames[link.frame].to_outer(link.ball.centre);
    }
  }

  /// Walks the axes from the link to `frame`. A turn adds the acceleration of its own circle, and twice its rate times
  /// the speed that the axes nearer the link give.
  Pace pace_of(const LinkData& link, std::uint32_t frame) {
    Pace pace;
    double reach = link.reach;
    const auto pass = [&](std::uint32_t axis) {
      const double rate = rates_[axis];
      if (!robot_.axes[axis].slides) pace.bend += rate * (rate * reach + 2 * pace.speed);
      pace.speed += robot_.axes[axis].slides ? rate : rate * reach;
    };
    for (std::uint32_t own = link.frame; own != frame;) {
      if (own > frame) {
        pass(own);
        reach += lengths_[own];
        own = robot_.axes[own].parent;
      } else {
        way_down_.push_back(frame);
        frame = robot_.axes[frame].parent;
      }
    }
    for (; !way_down_.empty(); way_down_.pop_back()) {
      reach += lengths_[way_down_.back()];
      pass(way_down_.back());
    }
    return pace;
  }

  /// Returns the number of spans, in each of which no link goes far or strays far from its chord.
  double bound_paces() {
    reach_ = robot_.size;
    for (std::size_t i = 1; i < robot_.axes.size(); ++i) {
      const JointAxis& axis = robot_.axes[i];
      const double slide = axis.slides ? std::max(std::abs(axis.value(start_)), std::abs(axis.value(end_))) : 0;
      rates_[i] = std::abs((end_[axis.variable] - start_[axis.variable]) * axis.multiplier);
      lengths_[i] = length(axis.origin.position) + slide;
      reach_ += slide;
    }
    Pace most;
    for (const std::uint32_t link : robot_.moving_links) {
      link_paces_[link] = pace_of(robot_.link_data[link], 0);
      most = {std::max(most.speed, link_paces_[link].speed), std::max(most.bend, link_paces_[link].bend)};
    }
    for (std::size_t i = 0; i < pair_paces_.size(); ++i) {
      const auto& [a, b] = robot_.self_pairs[i];
      pair_paces_[i] = pace_of(robot_.link_data[b], robot_.link_data[a].frame);
    }
    // These choose only how the work is split: any count gives a proof.
    constexpr double most_stray = 0.03;
    constexpr double most_spans = 4096;
    const double size = robot_.size + ball_rounding;
    const double wanted = std::max(std::sqrt(most.bend / (8 * most_stray * size)), most.speed / (2 * size));
    return std::clamp(std::ceil(wanted), 1.0, most_spans);
  }

  /// How near to its chord something must be for a point that bends so to come within the clearance of it.
  double margin_for(double bend) const {
    const double span = last_.time - first_.time;
    return options_.clearance + bend * span * span / 8 + ball_rounding;
  }

  void sweep_obstacles() {
    for (std::size_t i = robot_.moving_links.size(); i-- > 0;) {
      const std::uint32_t index = robot_.moving_links[i];
      const LinkData& link = robot_.link_data[index];
      const Pace& pace = link_paces_[index];
      if (pace.speed == 0) continue;
      const Vec3& from = first_.centres[index];
      const Vec3& to = last_.centres[index];
      const Aabb swept = inflated({min(from, to), max(from, to)}, link.ball.radius + margin_for(pace.bend));
      checker_.for_each_part_near(index, swept, [&](const Part& part) {
        if (may_reach(part, from, to, link.ball.radius + margin_for(pace.bend))) {
          sweep_link(part, link, {0, link.frame, pace.bend, first_.frames[link.frame], last_.frames[link.frame]});
        }
        return true;
      });
    }
  }

  void sweep_self_pairs() {
    for (std::size_t i = 0; i < pair_paces_.size(); ++i) {
      if (pair_paces_[i].speed == 0) continue;
      const LinkData& a = robot_.link_data[robot_.self_pairs[i][0]];
      const LinkData& b = robot_.link_data[robot_.self_pairs[i][1]];
      const Frame& first = first_.frames[a.frame];
      const Frame& last = last_.frames[a.frame];
      const Vec3 from = first.to_inner(first_.centres[robot_.self_pairs[i][1]]);
      const Vec3 to = last.to_inner(last_.centres[robot_.self_pairs[i][1]]);
      const double reach = b.ball.radius + margin_for(pair_paces_[i].bend);
      if (distance_to_segment(from, to, a.ball.centre) > a.ball.radius + reach) continue;
      for (const Part& part : a.parts) {
        if (!may_reach(part, from, to, reach)) continue;
        sweep_link(part, b,
                   {a.frame, b.frame, pair_paces_[i].bend, relative(first, first_.frames[b.frame]),
                    relative(last, last_.frames[b.frame])});
      }
    }
  }

  /// Whether a chord may come within `reach` of the part's box.
  static bool may_reach(const Part& part, const Vec3& from, const Vec3& to, double reach) {
    const Vec3 start = part.frame.to_inner(from);
    const Vec3 end = part.frame.to_inner(to);
    return length_squared(max(max(part.box.min - max(start, end), min(start, end) - part.box.max), {})) <=
           reach * reach;
  }

  void sweep_link(const Part& a, const LinkData& link, const Carriers& carriers) {
    const double margin = margin_for(carriers.bend);
    for (const Part& b : link.parts) {
      const Vec3& middle = b.ball.centre;
      if (link.parts.size() == 1 ||
          may_reach(a, carriers.first.to_outer(middle), carriers.last.to_outer(middle), b.ball.radius + margin)) {
        advance(a, b, carriers);
      }
    }
  }

  /// Follows one pair to the end of the span, or to the earliest stop so far.
  void advance(const Part& a, const Part& b, const Carriers& carriers) {
    double time = first_.time;
    double later = last_.time;
    Frame here = carriers.first;
    Frame there = carriers.last;
    Vec3 normal;
    for (int grazes = 0; time < result_.time && spend(time);) {
      const double step = later - time;
      const auto [gap, share] = look({a, b, here}, {a, b, there}, carriers.bend * step * step / 2, normal);
      grazes += gap <= motion_graze ? 1 : 0;
      if (gap <= motion_touch || grazes > creeping_steps) {
        result_ = {MotionVerdict::hit, time, pair_of(a, b)};
        return;
      }
      if (share == 1 && later == last_.time) return;
      time = share == 1 ? later : time + share * step;
      later = std::min(time + std::max(2 * share, 0.125) * step, last_.time);
      place(time, later);
      here = relative(lanes_[carriers.a][0], lanes_[carriers.b][0]);
      there = relative(lanes_[carriers.a][1], lanes_[carriers.b][1]);
    }
  }

  struct Look {
    double gap;    ///< beyond the clearance, at the start of the step; infinite if it was not measured
    double share;  ///< of the step that is proven free
  };

  /// `normal` is that of the last look, or zero.
  Look look(const PlacedParts& here, const PlacedParts& there, double sag, Vec3& normal) const {
    const double kept = options_.clearance + here.rounding(reach_);
    if (normal == Vec3{}) {
      normal = normalized(here.likely_normal() + there.likely_normal());
      if (open_share(here.hull_gap_along(normal) - kept, there.hull_gap_along(normal) - kept, sag) == 1) {
        return {Aabb::unbounded, 1};
      }
    }
    const narrow::Separation hulls = here.separate_hulls({.stop_on_contact = true, .hint = normal});
    const double hull_gap = -hulls.depth - kept;
    double share = 0;
    if (hull_gap > 0) {
      normal = hulls.normal;
      share = open_share(hull_gap, there.hull_gap_along(normal) - kept, sag);
    }
    if (here.hulls_are_exact()) return {share == 1 ? Aabb::unbounded : hull_gap, share};
    if (share == 1 || hull_gap > motion_touch / 2) return {Aabb::unbounded, share};

    // One shape cannot come to hold the other without their surfaces meeting first.
    const double travel = here.travel_to(there);
    const double enough = std::max(travel + sag, 2 * motion_graze);
    const double gap = here.least_gap(kept, kept + enough) - kept;
    return {gap, gap >= enough ? 1 : std::max(share, open_share(gap, gap - travel, sag))};
  }

  /// Once the budget is spent, nothing is known from `time` on.
  bool spend(double time) {
    if (steps_left_ == 0) {
      if (time < result_.time) result_ = {MotionVerdict::unknown, time};
      return false;
    }
    --steps_left_;
    return true;
  }

  const CheckerData& checker_;
  const RobotData& robot_;
  MotionOptions options_;

  std::vector<FrameLanes> lanes_;
  std::vector<double> values_;
  std::vector<double> rates_;    ///< of each axis
  std::vector<double> lengths_;  ///< the farthest that each frame's origin is from its parent's
  std::vector<std::uint32_t> way_down_;
  std::vector<Pace> link_paces_;
  std::vector<Pace> pair_paces_;
  Stance first_;
  Stance last_;

  const double* start_ = nullptr;
  const double* end_ = nullptr;
  double reach_ = 0;
  std::uint64_t steps_left_ = 0;
  MotionCheck result_;
};

}  // namespace

void prove_motions(const CheckerData& checker, const double* starts, const double* ends, const MotionOptions& options,
                   std::span<MotionCheck> answers) {
  const std::size_t width = checker.robot.variables().size();
  StateChecker states(checker, options.clearance);
  MotionProver prover(checker, options);
  std::array<StateCheck, lanes> at_start;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (i % lanes == 0) states.check(starts + i * width, answers.size() - i, at_start.data());
    const StateCheck& start = at_start[i % lanes];
    answers[i] = start.free ? prover.prove(starts + i * width, ends + i * width)
                            : MotionCheck{MotionVerdict::hit, 0, start.pair};
  }
}

}  // namespace impinge::detail::robotics
