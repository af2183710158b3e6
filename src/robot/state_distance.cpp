// The signed distance of a state, by a best-first search. A pair's balls give a lower bound on its distance, and its
// hulls a better one; only a pair whose bound is below the best distance so far has its shapes measured.

#include <queue>
#include <set>

#include "impinge/query/pair.h"
#include "robot/checker_data.h"
#include "robot/distance_moment.h"
#include "robot/tolerances.h"

namespace impinge::detail::robotics {
namespace {

class DistanceSearch {
 public:
  DistanceSearch(const CheckerData& checker, const double* state)
      : checker_(checker), robot_(checker.robot.data()), frames_(robot_.axes.size()) {
    place_frames(robot_.axes, state, frames_.data());
    centres_.reserve(robot_.links.size());
    for (const LinkData& link : robot_.link_data) centres_.push_back(frames_[link.frame][0].to_outer(link.ball.centre));
  }

  StateDistance run(double cutoff) {
    // Most states have a pair within a short way, and most of a building is beyond it.
    for (double radius = std::min(robot_.size / 8 + ball_rounding, cutoff);; radius = std::min(4 * radius, cutoff)) {
      bound_ = radius;
      gather();
      search();
      if (nearest_ != nullptr || radius == cutoff || radius > 8 * tolerance::largest_length) return answer();
    }
  }

 private:
  struct Candidate {
    double least = 0;  ///< the distance is no less
    std::size_t order = 0;
    const Part* a = nullptr;
    const Part* b = nullptr;
    bool is_by_hulls = false;

    bool operator<(const Candidate& other) const { return std::tie(least, order) > std::tie(other.least, other.order); }
  };

  /// A whole link or obstacle.
  struct Whole {
    const Shape& shape;
    Pose pose;
    std::uint32_t frame;
  };

  bool is_link(std::uint32_t owner) const { return owner < robot_.links.size(); }
  std::uint32_t frame_of(const Part& part) const {
    return is_link(part.owner) ? robot_.link_data[part.owner].frame : 0;
  }
  Frame carrier_of(const Part& part) const { return frames_[frame_of(part)][0]; }

  const Shape& whole_shape_of(const Part& part) const {
    if (!is_link(part.owner)) return checker_.obstacle_of(part).shape;
    const std::optional<Shape>& shape = robot_.link_data[part.owner].shape;
    return shape ? *shape : part.shape;
  }

  Whole whole_of(const Part& part) const {
    const Pose& pose = is_link(part.owner) ? robot_.link_data[part.owner].shape_pose : checker_.obstacle_of(part).pose;
    return {whole_shape_of(part), pose_of(carrier_of(part)) * pose, frame_of(part)};
  }

  /// Even in overlap, every pair that touches matters: a compound can be deeper than any of its parts.
  double reach() const { return std::max(bound_, 0.0) + ball_rounding; }

  void offer(Candidate candidate, double least) {
    const auto is_piece = [&](const Part* part) { return std::holds_alternative<Compound>(whole_shape_of(*part)); };
    candidate.least = least <= 0 && (is_piece(candidate.a) || is_piece(candidate.b)) ? -Aabb::unbounded : least;
    if (candidate.least <= bound_) waiting_.push(candidate);
  }

  void add_parts_of(const Part& a, const LinkData& link, const Frame& b_in_a) {
    if (box_distance(a, b_in_a.to_outer(link.ball.centre)) - link.ball.radius > reach()) return;
    for (const Part& b : link.parts) {
      const double least = box_distance(a, b_in_a.to_outer(b.ball.centre)) - b.ball.radius - ball_rounding;
      offer({.order = added_++, .a = &a, .b = &b}, least);
    }
  }

  void gather() {
    for (const std::uint32_t index : robot_.moving_links) {
      const LinkData& link = robot_.link_data[index];
      const Aabb near = inflated({centres_[index], centres_[index]}, link.ball.radius + reach());
      checker_.for_each_part_near(index, near, [&](const Part& part) {
        add_parts_of(part, link, frames_[link.frame][0]);
        return true;
      });
    }
    for (const auto& [i, j] : robot_.self_pairs) {
      const LinkData& a = robot_.link_data[i];
      const LinkData& b = robot_.link_data[j];
      if (length(centres_[i] - centres_[j]) - a.ball.radius - b.ball.radius > reach()) continue;
      const Frame b_in_a = relative(frames_[a.frame][0], frames_[b.frame][0]);
      for (const Part& part : a.parts) add_parts_of(part, b, b_in_a);
    }
  }

  void search() {
    while (!waiting_.empty()) {
      Candidate next = waiting_.top();
      waiting_.pop();
      if (next.least > bound_) continue;
      const PlacedParts placed(*next.a, *next.b, relative(carrier_of(*next.a), carrier_of(*next.b)));
      if (next.is_by_hulls) {
        measure(next, placed);
        continue;
      }
      next.is_by_hulls = true;
      const double depth = placed.separate_hulls({.margin = reach(), .hint = placed.likely_normal()}).depth;
      offer(next, -depth - placed.rounding(robot_.size));
    }
  }

  void measure(const Candidate& pair, const PlacedParts& placed) {
    const Part& a = *pair.a;
    const Part& b = *pair.b;
    if (measured_wholes_.contains({a.owner, b.owner})) return;
    if (pair.least <= 0 && !placed.has_cloud() && placed.are_within(0)) {
      measured_wholes_.insert({a.owner, b.owner});
      const Whole of_a = whole_of(a);
      const Whole of_b = whole_of(b);
      return consider(pair, closest_points(of_a.shape, of_a.pose, of_b.shape, of_b.pose), true);
    }
    if (bound_ < 0 && !placed.has_cloud()) return;
    const narrow::Meeting met = placed.nearest_surfaces(std::max(bound_, 0.0));
    if (met.depth == -Aabb::unbounded) return;
    const Frame frame = carrier_of(a) * Frame::of(a.pose);
    consider(pair, {.point_a = frame.to_outer(met.on_a),
                    .point_b = frame.to_outer(met.on_a - met.normal * met.depth),
                    .normal = frame.rotation * met.normal,
                    .depth = met.depth,
                    .lower = met.lower - met.rounding,
                    .upper = met.depth + met.rounding});
  }

  void consider(const Candidate& pair, const Contact& contact, bool is_of_wholes = false) {
    if (nearest_ != nullptr ? -contact.depth >= bound_ : -contact.depth > bound_) return;
    bound_ = 0 - contact.depth;
    contact_ = contact;
    is_of_wholes_ = is_of_wholes;
    nearest_ = pair.a;
    other_ = pair.b;
  }

  StateDistance answer() const {
    StateDistance found{.gradient = std::vector<double>(robot_.variables.size())};
    if (nearest_ == nullptr) return found;
    const Whole a = whole_of(*nearest_);
    const Whole b = whole_of(*other_);
    const Vec3 moment = is_of_wholes_ ? distance_moment(a.shape, a.pose, b.shape, b.pose, contact_)
                                      : cross(contact_.point_b, contact_.normal);
    for (const auto& [frame, sign] : {std::pair{b.frame, 1.0}, std::pair{a.frame, -1.0}}) {
      for_each_twist(robot_, frames_, frame, [&, share = sign](std::uint32_t variable, const Twist& twist) {
        found.gradient[variable] += share * (dot(twist.linear, contact_.normal) + dot(twist.angular, moment));
      });
    }
    found.distance = bound_;
    found.lower = -contact_.upper;
    found.upper = -contact_.lower;
    found.pair = pair_of(*nearest_, *other_);
    found.point_a = to_world(robot_.pose, contact_.point_b);
    found.point_b = to_world(robot_.pose, contact_.point_a);
    found.normal = -rotate(robot_.pose.rotation, contact_.normal);
    return found;
  }

  const CheckerData& checker_;
  const RobotData& robot_;
  std::vector<FrameLanes> frames_;
  std::vector<Vec3> centres_;

  std::priority_queue<Candidate> waiting_;
  std::size_t added_ = 0;
  std::set<LinkPair> measured_wholes_;

  double bound_ = 0;  ///< the best distance so far, or how far to look
  const Part* nearest_ = nullptr;
  const Part* other_ = nullptr;
  Contact contact_;  ///< of those two
  bool is_of_wholes_ = false;
};

}  // namespace

StateDistance measure_state(const CheckerData& checker, const double* state, double cutoff) {
  return DistanceSearch(checker, state).run(cutoff);
}

}  // namespace impinge::detail::robotics
