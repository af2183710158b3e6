// The depth of an overlap with thousands of balls, for which cells would be too many. It is a branch and bound over an
// octree of moves (Piyavskii, 1972; Shubert, 1972): a move that leaves some ball d deep blocks every move within d of
// it.

#include <numbers>
#include <queue>
#include <tuple>

#include "query/cells/nearest_point.h"
#include "query/composite.h"
#include "spatial/box_gaps.h"

namespace impinge::detail::narrow {
namespace {

/// The search ends once its bounds are within this share of the smaller shape, which is below a camera's noise.
constexpr double goal_of_size = 1e-3;

/// Roughly the dot products that one ball costs.
constexpr std::uint64_t work_of_ball = 400;

/// Moves are of B, in A's frame.
class CloudDepthSearch {
 public:
  CloudDepthSearch(const Shape& a, const Shape& b, const Pose& b_in_a, std::uint64_t budget)
      : a_(a), b_(b), b_in_a_(b_in_a), budget_(budget) {
    const Aabb box_a = quick_bounds(a, {});
    const Aabb box_b = quick_bounds(b, {});
    size_ = std::min(max_coordinate(box_a.size()), max_coordinate(box_b.size()));
    rounding_ =
        16 * rounding_of(length(max(box_a.max, -box_a.min)) + length(max(box_b.max, -box_b.min)), b_in_a.position);
    goal_ = goal_of_size * size_ + 4 * rounding_;
  }

  std::optional<Meeting> run(double lower) {
    lower = std::max(lower, sunk({}, Aabb::unbounded));
    if (lower <= rounding_) return std::nullopt;
    for (std::size_t i = 0; i < 6; ++i) march(unit_axes[i / 2] * (i % 2 == 0 ? 1 : -1), lower);
    lower = std::max(lower, prove());

    Meeting meeting = nearest_pieces(a_, b_, placed(best_));
    meeting.normal = best_ / upper_;
    meeting.on_b = meeting.on_a - best_;
    meeting.depth = upper_;
    meeting.lower = std::min(lower, upper_);
    meeting.rounding = rounding_;
    meeting.goal = 0;
    return meeting;
  }

 private:
  /// A cube of moves.
  struct Moves {
    double nearest = 0;  ///< the length of its shortest
    Vec3 centre;
    double half = 0;

    bool operator<(const Moves& other) const {
      return std::tie(other.nearest, other.centre.x, other.centre.y, other.centre.z, other.half) <
             std::tie(nearest, centre.x, centre.y, centre.z, half);
    }
  };

  Pose placed(const Vec3& move) const { return {b_in_a_.position + move, b_in_a_.rotation}; }

  /// No more than the depth of the deepest ball after `move`, and not positive if none overlaps. It stops at `enough`.
  double sunk(const Vec3& move, double enough) {
    double deepest = 0;
    work_ += 20 * work_of_ball;
    for_each_part_pair(a_, b_, placed(move), 0, [&](const PartPair& parts) {
      work_ += work_of_ball;
      const std::optional<Meeting> buried = meet_buried_ball(parts);
      const Frame frame = Frame::of(parts.b_in_a);
      if (buried) deepest = std::max(deepest, buried->lower);
      for_each_piece_pair(parts, buried ? -1 : 0, [&](const Piece& of_a, const Piece& of_b) {
        deepest = std::max(deepest, meet(of_a, of_b, frame, {.margin = 0}).lower);
        return 0.0;
      });
      return deepest >= enough ? -1.0 : 0.0;
    });
    return deepest;
  }

  void offer(const Vec3& move) {
    if (length(move) >= upper_) return;
    upper_ = length(move);
    best_ = move;
  }

  /// Settles the first free move that ever longer strides along `direction` come to.
  void march(const Vec3& direction, double from) {
    double stride = std::max(size_ / 16, goal_);
    for (double reach = from; reach < upper_; stride *= 1.25) {
      reach += stride;
      if (sunk(direction * reach, rounding_) < rounding_) return settle(direction * reach);
    }
  }

  /// Offers a free move, and shortens it for as long as the planes that part the pieces near it allow.
  void settle(Vec3 free) {
    offer(free);
    constexpr int max_steps = 200;
    const double range = size_ / 64;
    for (int step = 0; step < max_steps; ++step) {
      const double gap = std::max(0.0, -nearest_pieces(a_, b_, placed(free), length(free)).depth);
      const double reach = std::min(gap, length(free)) + range;
      std::vector<Plane> planes;
      for_each_part_pair(a_, b_, placed(free), reach, [&](const PartPair& parts) {
        const Frame frame = Frame::of(parts.b_in_a);
        return for_each_piece_pair(parts, reach, [&](const Piece& of_a, const Piece& of_b) {
          const Meeting meeting = meet(of_a, of_b, frame, {.margin = reach});
          const Vec3 normal = rotate(parts.a.pose.rotation, meeting.normal);
          if (meeting.depth >= -reach) planes.push_back({normal, dot(normal, free) + meeting.depth});
          return reach;
        });
      });
      const std::optional<NearestPoint> nearest = nearest_in_front(planes, rounding_ / 16, Aabb::unbounded);
      if (!nearest) return;
      const Vec3 move = lerp(free, nearest->point, std::min(1.0, reach / length(nearest->point - free)));
      const double gain = length(free) - length(move);
      if (!(gain > 0) || sunk(move, rounding_) >= rounding_) return;
      offer(free = move);
      if (gain < goal_ / 64) return;
    }
  }

  /// A length below which every move is blocked.
  double prove() {
    std::priority_queue<Moves> open;
    open.push({0, {}, upper_});
    while (!open.empty() && open.top().nearest < upper_ - goal_ && work_ < budget_) {
      const Moves moves = open.top();
      open.pop();
      const double radius = moves.half * std::numbers::sqrt3 + rounding_;
      const double depth = sunk(moves.centre, radius);
      if (depth >= radius) continue;
      if (depth < rounding_ && length(moves.centre) < upper_) settle(moves.centre);
      const double half = moves.half / 2;
      for (int i = 0; i < 8; ++i) {
        const Vec3 centre = moves.centre + Vec3{i & 1 ? half : -half, i & 2 ? half : -half, i & 4 ? half : -half};
        const double nearest = gap_between(inflated({centre, centre}, half), {{}, {}});
        if (nearest < upper_) open.push({nearest, centre, half});
      }
    }
    return open.empty() ? upper_ : open.top().nearest;
  }

  const Shape& a_;
  const Shape& b_;
  Pose b_in_a_;
  std::uint64_t budget_;
  std::uint64_t work_ = 0;
  double size_ = 0;
  double rounding_ = 0;
  double goal_ = 0;
  double upper_ = Aabb::unbounded;
  Vec3 best_;  ///< free, and `upper_` long
};

}  // namespace

bool is_in_dense_cloud(const Shape& a, const Shape& b, const Pose& b_in_a, double lower) {
  constexpr int most_for_cells = 64;
  if (!std::holds_alternative<PointCloud>(a) && !std::holds_alternative<PointCloud>(b)) return false;
  const double size = std::min(max_coordinate(quick_bounds(a, {}).size()), max_coordinate(quick_bounds(b, {}).size()));
  const double reach = std::max(4 * lower, size / 2);
  int balls = 0;
  for_each_part_pair(a, b, b_in_a, reach, [&](const PartPair&) { return ++balls > most_for_cells ? -1 : reach; });
  return balls > most_for_cells;
}

std::optional<Meeting> search_cloud_overlap(const Shape& a, const Shape& b, const Pose& b_in_a, double lower,
                                            std::uint64_t budget) {
  constexpr std::uint64_t default_budget = 100'000'000;
  return CloudDepthSearch(a, b, b_in_a, budget > 0 ? budget : default_budget).run(lower);
}

}  // namespace impinge::detail::narrow
