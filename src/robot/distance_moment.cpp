// The shortest way out of a non-convex overlap often ends in a corner, where two or three contacts hold at once. Its
// direction is then a positive sum of their normals, and by the envelope theorem each contact's share of the derivative
// is its weight in that sum. One witness point alone would give the wrong derivative for every turn.

#include "robot/distance_moment.h"

#include <algorithm>
#include <vector>

#include "query/pieces.h"

namespace impinge::detail::robotics {
namespace {

/// A unit force on B, in the frame of A.
struct Push {
  Vec3 normal;
  Vec3 moment;
  double gap = 0;
};

/// The contacts within `reach`, nearest first.
std::vector<Push> pushes_between(const Shape& a, const Shape& b, const Pose& b_in_a, double reach) {
  constexpr std::size_t most_pushes = 24;
  constexpr double same_normal = 1e-7;
  std::vector<Push> all;
  narrow::for_each_part_pair(a, b, b_in_a, reach, [&](const narrow::PartPair& parts) {
    const narrow::Frame frame = narrow::Frame::of(parts.b_in_a);
    return narrow::for_each_piece_pair(parts, reach, [&](const narrow::Piece& of_a, const narrow::Piece& of_b) {
      const narrow::Meeting met = narrow::moved(narrow::meet(of_a, of_b, frame, {.margin = reach}), parts.a.pose);
      if (std::abs(met.depth) <= reach && met.lower > -Aabb::unbounded) {
        all.push_back({met.normal, cross(met.on_a, met.normal), std::abs(met.depth)});
      }
      return reach;
    });
  });
  std::ranges::stable_sort(all, {}, &Push::gap);
  std::vector<Push> kept;
  for (const Push& push : all) {
    const auto is_alike = [&](const Push& other) { return length(other.normal - push.normal) < same_normal; };
    if (kept.size() < most_pushes && std::ranges::none_of(kept, is_alike)) kept.push_back(push);
  }
  return kept;
}

/// Looks for the fewest pushes whose normals add up to a direction, with no negative weight.
class PushSum {
 public:
  explicit PushSum(const Vec3& direction, const Vec3& moment) : direction_(direction), moment_(moment) {}

  Vec3 moment() const { return moment_; }

  /// A push whose normal is zero is absent.
  void offer(const Push& p, const Push& q = {}, const Push& r = {}) {
    // The normal equations, with a 1 on the diagonal for an absent push.
    const Mat3 normals{p.normal, q.normal, r.normal};
    Mat3 gram = transposed(normals) * normals;
    gram.y.y = gram.z.z = 1;
    if (determinant(gram) < 1e-12) return;
    const Vec3 weights = inverse(gram) * transposed_times(normals, direction_);
    const double miss = length(normals * weights - direction_);
    if (min_coordinate(weights) < 0 || miss >= least_miss_ / 2 - 1e-9) return;
    least_miss_ = miss;
    moment_ = Mat3{p.moment, q.moment, r.moment} * weights;
  }

 private:
  Vec3 direction_;
  Vec3 moment_;
  double least_miss_ = 0.2;
};

}  // namespace

Vec3 distance_moment(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b, const Contact& contact) {
  const Vec3 of_witness = cross(contact.point_b, contact.normal);
  if (contact.depth <= 0 || (!is_composite(a) && !is_composite(b))) return of_witness;

  const Vec3 direction = rotate(inverse(pose_a.rotation), contact.normal);
  Pose freed = impinge::relative(pose_a, pose_b);
  freed.position += direction * contact.depth;
  const double reach = std::min(4 * (contact.upper - contact.lower) + 1e-7 * contact.depth, 1e-2 * contact.depth);
  const std::vector<Push> pushes = pushes_between(a, b, freed, reach);

  PushSum sum(direction, cross(contact.local_a, direction));
  for (const Push& push : pushes) sum.offer(push);
  for (std::size_t i = 0; i < pushes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) sum.offer(pushes[i], pushes[j]);
  }
  for (std::size_t i = 0; i < pushes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) sum.offer(pushes[i], pushes[j], pushes[k]);
    }
  }
  // The move that frees B is along the sum of the forces, so it leaves their moment as it is.
  return rotate(pose_a.rotation, sum.moment()) + cross(pose_a.position, contact.normal);
}

}  // namespace impinge::detail::robotics
