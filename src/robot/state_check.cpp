// Whether a state is free: balls, then hulls, and the shapes themselves only where hulls come too near.

#include "robot/checker_data.h"
#include "robot/tolerances.h"

namespace impinge::detail::robotics {

StateChecker::StateChecker(const CheckerData& checker, double clearance)
    : checker_(checker),
      robot_(checker.robot.data()),
      clearance_(clearance),
      frames_(robot_.axes.size()),
      centres_(robot_.links.size()) {}

void StateChecker::check(const double* states, std::size_t count, StateCheck* answers) {
  count = std::min(count, lanes);
  LaneStates in_lanes;
  for (std::size_t lane = 0; lane < lanes; ++lane) in_lanes[lane] = states + lane % count * robot_.variables.size();
  place_frames(robot_.axes, in_lanes, frames_.data());
  find_near_pairs(checker_, frames_.data(), clearance_, centres_.data(), near_);
  for (std::size_t lane = 0; lane < count; ++lane) answers[lane] = check_lane(lane);
}

StateCheck StateChecker::check_lane(std::size_t lane) const {
  StateCheck answer{.free = true};
  const auto is_clear = [&](const Part& a, const LinkData& link, const Frame& b_in_a) {
    if (const Part* b = part_within(a, link, b_in_a)) answer = {false, pair_of(a, *b)};
    return answer.free;
  };
  if (checker_.parts.size() > CheckerData::few_parts) {
    for (const std::uint32_t index : robot_.moving_links) {
      const LinkData& link = robot_.link_data[index];
      const Vec3 centre{centres_[index][0][lane], centres_[index][1][lane], centres_[index][2][lane]};
      const double reach = link.ball.radius + clearance_ + ball_rounding;
      checker_.for_each_part_near(index, inflated({centre, centre}, reach), [&](const Part& part) {
        return box_distance(part, centre) > reach || is_clear(part, link, frames_[link.frame][lane]);
      });
      if (!answer.free) return answer;
    }
  }
  for (const NearPair& near : near_) {
    if ((near.lane_bits >> lane & 1) == 0) continue;
    const LinkData& link = robot_.link_data[near.link];
    if (near.other >= robot_.links.size()) {
      const Part& part = checker_.parts[near.other - robot_.links.size()];
      if (!checker_.may_touch(near.link, part) && !is_clear(part, link, frames_[link.frame][lane])) break;
      continue;
    }
    const LinkData& other = robot_.link_data[near.other];
    const Frame b_in_a = relative(frames_[other.frame][lane], frames_[link.frame][lane]);
    const Vec3 centre = b_in_a.to_outer(link.ball.centre);
    for (const Part& part : other.parts) {
      if (box_distance(part, centre) > link.ball.radius + clearance_ + ball_rounding) continue;
      if (!is_clear(part, link, b_in_a)) return answer;
    }
  }
  return answer;
}

const Part* StateChecker::part_within(const Part& a, const LinkData& link, const Frame& b_in_a) const {
  for (const Part& b : link.parts) {
    if (link.parts.size() > 1 &&
        box_distance(a, b_in_a.to_outer(b.ball.centre)) > b.ball.radius + clearance_ + ball_rounding) {
      continue;
    }
    const PlacedParts placed(a, b, b_in_a);
    const double wide = clearance_ + placed.rounding(robot_.size);
    const Vec3 guess = placed.likely_normal();
    if (placed.hull_gap_along(guess) > wide) continue;
    if (placed.tip_is_within(guess, clearance_)) return &b;
    const narrow::Separation hulls = placed.separate_hulls({.margin = wide, .stop_on_contact = true, .hint = guess});
    if (-hulls.depth > wide) continue;
    if ((placed.hulls_are_exact() && -hulls.lower <= clearance_) || placed.are_within(clearance_)) return &b;
  }
  return nullptr;
}

}  // namespace impinge::detail::robotics
