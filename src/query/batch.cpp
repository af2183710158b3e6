#include "impinge/query/batch.h"

#include <atomic>
#include <string>

#include "query/contact_of.h"

namespace impinge {

using namespace detail;

namespace {

Result<> check_batch(const PairBatch& batch) {
  const std::size_t count = batch.shapes.size();
  if (count == 0 ? !batch.poses.empty() : batch.poses.size() % count != 0) {
    return Error{"there are " + std::to_string(batch.poses.size()) + " poses, which is no multiple of the " +
                 std::to_string(count) + " shapes"};
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_usable(batch.shapes[i])) return within("shape " + std::to_string(i), validate(batch.shapes[i]).error());
  }
  for (std::size_t i = 0; i < batch.poses.size(); ++i) {
    if (!is_usable(batch.poses[i])) return within("pose " + std::to_string(i), validate(batch.poses[i]).error());
  }
  for (std::size_t i = 0; i < batch.pairs.size(); ++i) {
    const auto [a, b] = batch.pairs[i];
    const Result<> checked = std::max(a, b) < count ? validate_pair(batch.shapes[a], batch.shapes[b])
                                                    : Error{"there is no shape " + std::to_string(std::max(a, b))};
    if (!checked) return within("pair " + std::to_string(i), checked.error());
  }
  return {};
}

/// A ball around a shape, which settles most pairs of a planner's list.
struct BoundingBall {
  Vec3 centre;
  double radius = Aabb::unbounded;

  static BoundingBall of(const Shape& shape) {
    if (std::holds_alternative<HalfSpace>(shape)) return {};
    const Aabb box = narrow::quick_bounds(shape, {});
    return {box.centre(), is_convex(shape) ? bounding_radius(shape, box.centre()) : length(box.size()) / 2};
  }
};

bool are_beyond(double range, const BoundingBall& a, const Pose& pose_a, const BoundingBall& b, const Pose& pose_b) {
  const Vec3 offset = pose_b.position - pose_a.position;
  const Vec3 between = offset + rotate(with_unit_rotation(pose_b).rotation, b.centre) -
                       rotate(with_unit_rotation(pose_a).rotation, a.centre);
  const double reach = range + a.radius + b.radius;
  // Several times what the query itself takes for rounding.
  const double slack = 16 * narrow::rounding_of(reach + length(a.centre) + length(b.centre), offset);
  return length_squared(between) > (reach + slack) * (reach + slack);
}

/// Pairs that are surely more than `range` apart get the answer `beyond`, and the others that of `query`.
template <typename Answer, typename Query>
Result<std::vector<Answer>> answer_pairs(const PairBatch& batch, double range, const Answer& beyond,
                                         const Executor& executor, Query query) {
  if (const Result<> checked = check_batch(batch); !checked) return checked.error();
  std::vector<BoundingBall> balls;
  balls.reserve(batch.shapes.size());
  for (const Shape& shape : batch.shapes) balls.push_back(BoundingBall::of(shape));
  const std::size_t placings = balls.empty() ? 0 : batch.poses.size() / balls.size();
  std::vector<Answer> answers(placings * batch.pairs.size(), beyond);

  // Waking a thread costs a hundred convex pairs, while one pair of meshes can cost a million.
  const std::size_t least_run = std::ranges::any_of(batch.shapes, is_composite) ? 1 : 128;
  const std::size_t run = std::clamp<std::size_t>(answers.size() / (64 * executor.concurrency()), least_run, 512);
  std::atomic<bool> stopped = false;
  executor.for_each((answers.size() + run - 1) / run, [&](std::size_t task) {
    if (executor.stop_requested()) return stopped.store(true);
    for (std::size_t i = task * run; i < std::min((task + 1) * run, answers.size()); ++i) {
      const auto [a, b] = batch.pairs[i % batch.pairs.size()];
      const std::span<const Pose> poses = batch.poses.subspan(i / batch.pairs.size() * balls.size());
      if (are_beyond(range, balls[a], poses[a], balls[b], poses[b])) continue;
      answers[i] = query(batch.shapes[a], poses[a], batch.shapes[b], poses[b]);
    }
  });
  if (stopped) return Error{"the batch was stopped", ErrorCode::stopped};
  return answers;
}

}  // namespace

Result<std::vector<std::uint8_t>> intersects(const PairBatch& batch, double margin, const Executor& executor) {
  if (!is_size(margin)) return unusable("the margin", margin);
  return answer_pairs(batch, margin, std::uint8_t{0}, executor,
                      [&](const auto&... pair) { return static_cast<bool>(intersects(pair..., margin)); });
}

Result<std::vector<Contact>> closest_points(const PairBatch& batch, const ClosestOptions& options,
                                            const Executor& executor) {
  if (!(options.cutoff >= 0)) return narrow::refusal_of_cutoff();
  if (options.warm_start != nullptr) return Error{"a batch takes no warm start", ErrorCode::unsupported};
  return answer_pairs(batch, options.cutoff, narrow::beyond_cutoff(options.cutoff), executor,
                      [&](const auto&... pair) -> Contact { return closest_points(pair..., options); });
}

}  // namespace impinge
