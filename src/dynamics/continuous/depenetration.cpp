#include "dynamics/continuous/depenetration.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "dynamics/continuous/sight.h"
#include "dynamics/continuous/sinking.h"
#include "dynamics/continuous/sweep.h"
#include "query/pose_along.h"
#include "world/bodies/locks.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// How many overlaps a body is shifted out of in one visit, and how many visits it gets.
constexpr int most_shifts = 3;
constexpr int most_visits = 4;

/// Of its half thickness: a body that has sunk deeper may be nearer the far side of a wall.
constexpr double doubtful_share = 0.9;

constexpr std::size_t suspects_per_task = 64;

/// What a body may end too deep in.
struct Risks {
  bool ground = false;
  bool others = false;
};

/// What can be asked of, and done to, the end of one body's path.
struct PathEnds {
  const WorldData& world;
  Paths& paths;
  const StepSettings& settings;

  /// A shift of one link would open its joints.
  bool can_shift(std::uint32_t body) const {
    return world.awake.contains(body) && world.is_pushed(body) && paths[body].articulation == BodyId::none;
  }

  /// Whether its heap goes without shifts between its bodies. Coarse ones need them while they churn, or they would
  /// fall right into each other. Once they are calm, one shift only leads to many more.
  bool is_crowded(std::uint32_t body) const {
    const Crowding crowding = paths.crowding_of(body);
    if (crowding == Crowding::none) return false;
    return crowding == (is_coarse(world, body, settings) ? Crowding::calm : Crowding::churning);
  }

  double margin_of(std::uint32_t body) const { return world.kept_gap(world.scale_of(body)); }

  Pose end_of(std::uint32_t body) const { return narrow::pose_along(paths.motion_of(world, body), 1); }

  /// A turn brings in an edge that was too far off for the solver to see.
  Risks risks_of_turning(std::uint32_t body) const {
    const double margin = margin_of(body);
    const double swing = paths.swing_of(world, body);
    Risks risks;
    if (swing <= margin) return risks;
    std::optional<Pose> end;
    world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
      if (!has_patches(world, record) || world.is_probe(other)) return;
      const bool is_ground = world.proxies[other].fixed;
      bool& risk = is_ground ? risks.ground : risks.others;
      if (risk || (!is_ground && swing + paths.swing_of(world, other) <= (1 + unheeded_share) * margin)) return;
      if (!end) end = end_of(body);
      const Pose others = world.awake.contains(other) ? end_of(other) : world.poses[other];
      const double depth = world.pairs[record].bodies[0] == body ? depth_along_contacts(world, record, *end, others)
                                                                 : depth_along_contacts(world, record, others, *end);
      risk = depth > unheeded_share * margin;
    });
    return risks;
  }

  Risks risks_of(std::uint32_t body) const {
    const Path& path = paths[body];
    const bool moves = path.is_cut || paths.travel_of(world, body) > landing_share_of_margin * margin_of(body);
    if ((!moves && path.leader == BodyId::none) || !can_shift(body)) return {};
    if (is_coarse(world, body, settings)) return {moves, moves};
    if (is_crowded(body)) return {};
    return path.is_cut || path.leader != BodyId::none ? Risks{true, true} : risks_of_turning(body);
  }

  bool is_too_deep(std::uint32_t body, const Sinking& sinking) const {
    return sinking.depth > resting_share * world.kept_gap(world.scale_of(body, sinking.other));
  }

  Vec3 centre_at_end(std::uint32_t body) const {
    const Vec3& centre = world.masses[body].centre;
    const Vec3 start = centre == Vec3{} ? world.poses[body].position : to_world(world.poses[body], centre);
    return world.awake.contains(body) ? start + paths[body].translation : start;
  }

  /// Visits how `body` sinks into each that is not static, where that is too deep.
  void for_each_sinking(std::uint32_t body, FunctionRef<void(const Sinking&)> visit) const {
    const Pose end = end_of(body);
    const Vec3 centre = centre_at_end(body);
    world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
      if (world.proxies[other].fixed || world.is_probe(other)) return;
      const double reach = world.masses[body].radius + world.masses[other].radius;
      if (length_squared(centre_at_end(other) - centre) > reach * reach) return;
      const Sinking sinking = sinking_into(world, other, end_of(other), body, end, record);
      if (is_too_deep(body, sinking)) visit(sinking);
    });
  }

  /// A longer shift could lead through a wall.
  double longest_shift(std::uint32_t body) const { return 2 * harmless_depth(world.colliders[body].half_thickness); }

  void shift(std::uint32_t body, const Sinking& sinking) const {
    move_end(body, sinking, std::min(sinking.depth, longest_shift(body)));
  }

  void move_end(std::uint32_t body, const Sinking& sinking, double length) const {
    const Vec3 shift = free_shift(world.movements[body].lock, sinking.normal * length);
    paths[body].translation += shift;
    // A buried body has no energy to pay for its way out.
    if (!sinking.was_buried) paths[body].shift += shift;
    if (!world.proxies[sinking.other].fixed) paths[body].leader = sinking.other;
  }

  /// A body with no thickness that waits at the ground would creep closer at each step, until rounding took it through.
  void keep_clear(std::uint32_t body, const Sinking& nearest) const {
    const double radius = world.masses[body].radius;
    if (nearest.normal == Vec3{} || !is_no_thickness(world.colliders[body].half_thickness, radius)) return;
    const double resting =
        resting_gap(world.colliders[body].shape, radius, world.colliders[nearest.other].shape, margin_of(body));
    // Less than the way to the nearest cannot lead through any.
    const double gap = -nearest.depth;
    if (gap > 0 && gap < resting / 2) move_end(body, nearest, doubtful_share * gap);
  }

  /// Returns whether it is out.
  bool lift_out_of_ground(std::uint32_t body) const {
    for (int shifts = 0;; ++shifts) {
      const Sinking sinking = sinking_into_ground(world, body, end_of(body));
      if (!is_too_deep(body, sinking)) {
        keep_clear(body, sinking);
        return true;
      }
      if (shifts == most_shifts || sinking.depth > doubtful_share * world.colliders[body].half_thickness) return false;
      shift(body, sinking);
      const bool is_whole = sinking.depth <= std::min(longest_shift(body), margin_of(body));
      if (sinking.is_on_one_slope && is_whole && !locks_a_shift(world.movements[body].lock)) return true;
    }
  }

  /// Returns whether it is out. It never ends in the ground.
  bool push_out(std::uint32_t body) const {
    for (int shifts = 0; shifts < most_shifts; ++shifts) {
      Sinking deepest;
      for_each_sinking(body, [&](const Sinking& sinking) { deepest.keep_deeper(sinking); });
      if (deepest.normal == Vec3{}) return true;
      const Path before = paths[body];
      shift(body, deepest);
      if (lift_out_of_ground(body)) continue;
      paths[body] = before;
      break;
    }
    return false;
  }
};

}  // namespace

void Depenetration::apply(const WorldData& world, std::span<const std::uint32_t> bodies, Paths& paths,
                          const StepSettings& settings, const Executor& executor) {
  const PathEnds ends{world, paths, settings};
  grow_to(visits_, world.body_slots());
  suspects_.reserve(visits_.capacity());
  queue_.reserve(visits_.capacity());
  suspects_.clear();
  for (const std::uint32_t body : bodies) {
    if (const auto [ground, others] = ends.risks_of(body); ground || others)
      suspects_.push_back({body, ground, others});
  }
  const auto for_each_suspect = [&](const Executor& crew, auto visit) {
    for_each_range(crew, suspects_.size(), suspects_per_task, [&](std::size_t first, std::size_t end) {
      std::ranges::for_each(std::span(suspects_).subspan(first, end - first), visit);
    });
  };
  // The pair filter belongs to the caller's thread.
  const Executor serial;
  for_each_suspect(world.pair_filter ? serial : executor, [&](const Suspect& suspect) {
    if (suspect.may_be_in_ground) ends.lift_out_of_ground(suspect.body);
  });
  for_each_suspect(executor, [&](Suspect& suspect) {
    if (!ends.is_crowded(suspect.body) && (suspect.may_be_in_others || paths[suspect.body].shift != Vec3{}))
      ends.for_each_sinking(suspect.body, [&](const Sinking&) { suspect.is_sunk = true; });
  });

  const auto queue = [&](std::uint32_t body) {
    Visits& visits = visits_[body];
    if (!ends.can_shift(body) || ends.is_crowded(body) || visits.count == most_visits ||
        std::exchange(visits.is_queued, true))
      return;
    queue_.emplace_back(visits.count++, world.masses[body].mass, body);
    std::ranges::push_heap(queue_, std::greater<>());
  };
  const auto queue_with_partners = [&](std::uint32_t body) {
    queue(body);
    ends.for_each_sinking(body, [&](const Sinking& sinking) { queue(sinking.other); });
  };
  for (const Suspect& suspect : suspects_) {
    if (suspect.is_sunk) queue_with_partners(suspect.body);
  }
  if (queue_.empty()) return;
  while (!queue_.empty()) {
    std::ranges::pop_heap(queue_, std::greater<>());
    const std::uint32_t body = std::get<2>(queue_.back());
    queue_.pop_back();
    visits_[body].is_queued = false;
    if (!ends.push_out(body)) queue_with_partners(body);
  }
  world.awake.for_each([&](std::uint32_t body) { visits_[body] = {}; });
}

}  // namespace impinge::detail
