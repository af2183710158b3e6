// Where bodies are, and whether they are awake.

#include "world/bookkeeping.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

// A fat box leans this many moves ahead, but by no more than this share of the body's size, as it does not shrink when
// the body stops.
constexpr double moves_ahead = 12;
constexpr double longest_lean = 0.4;

// One that wanders gets room for this many moves on every side instead, up to this share of its size.
constexpr double moves_around = 3;
constexpr double widest_room = 0.1;
constexpr double straight_cosine = 0.9;

Aabb fat_box_for(const WorldData& world, std::uint32_t body, const Vec3& move, const Aabb& also = {}) {
  if (world.proxies[body].half_space) return all_of_space;
  const double size = max_coordinate(world.boxes[body].size());
  const double pace = max_coordinate(abs(move));
  const Vec3 lean = pace > 0 && pace < size ? move * std::min(moves_ahead, longest_lean * size / pace) : Vec3{};
  Aabb box = watched_box(world, body);
  box.add(also);
  box = inflated(box, std::min(world.settings.box_margin, world.scale_of(body)));
  return {box.min + min(lean, {}), box.max + max(lean, {})};
}

void renew_fat_box(WorldData& world, std::uint32_t body, const Vec3& move, const Aabb& also = {}) {
  world.proxies[body].fat_box = fat_box_for(world, body, move, also);
  IMPINGE_ASSERT(world.proxies[body].fat_box.contains(watched_box(world, body)));
  world.index_of(body).move(body, world.proxies[body].fat_box);
  enter_move_set(world, body);
}

// Brings the tight box to the body's position, and tells whether it has left the fat one.
bool shift_box(WorldData& world, std::uint32_t body) {
  const Vec3& position = world.poses[body].position;
  world.boxes[body] = {world.turned_boxes[body].min + position, world.turned_boxes[body].max + position};
  return !world.proxies[body].fat_box.contains(watched_box(world, body));
}

}  // namespace

bool remeasure_body(WorldData& world, std::uint32_t body) {
  world.turned_boxes[body] = bounds(world.colliders[body].shape, {{}, world.poses[body].rotation});
  return shift_box(world, body);
}

void place_body(WorldData& world, std::uint32_t body) {
  remeasure_body(world, body);
  world.proxies[body].fat_box = fat_box_for(world, body, {});
  world.index_of(body).insert(body, world.proxies[body].fat_box);
  enter_move_set(world, body);
}

void reshape_body(WorldData& world, std::uint32_t body) {
  remeasure_body(world, body);
  renew_fat_box(world, body, {});
}

void move_body(WorldData& world, std::uint32_t body, const Pose& pose) {
  const Vec3 move = pose.position - world.poses[body].position;
  const bool turns = pose.rotation != world.poses[body].rotation;
  world.poses[body] = pose;
  world.changed.insert(body);
  if (!(turns ? remeasure_body(world, body) : shift_box(world, body))) return;
  const Aabb& box = world.boxes[body];
  const Vec3 drift = box.centre() - world.proxies[body].fat_box.centre();
  const double along = dot(drift, move);
  const double size = max_coordinate(box.size());
  if (along * std::abs(along) >= straight_cosine * straight_cosine * length_squared(drift) * length_squared(move) ||
      !(max_coordinate(abs(move)) < size))
    return renew_fat_box(world, body, move);
  renew_fat_box(world, body, {}, inflated(box, std::min(moves_around * length(move), widest_room * size)));
}

void note_moved(WorldData& world, std::span<const std::uint32_t> bodies, double dt, const Executor& executor) {
  constexpr std::size_t bodies_per_task = 256;
  constexpr std::size_t bodies_ahead = 4;
  std::vector<std::uint8_t>& escaped = world.scratch.escaped;
  escaped.resize(world.body_slots());
  for_each_range(executor, bodies.size(), bodies_per_task, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      prefetch(world.colliders[bodies[std::min(i + bodies_ahead, end - 1)]].shape);
      const bool is_out = remeasure_body(world, bodies[i]);
      // One that was widened for a long sweep would otherwise stay so.
      const double fitting =
          3 * (max_coordinate(world.boxes[bodies[i]].size()) + world.settings.box_margin + world.kept_gap());
      const Vec3 size = world.proxies[bodies[i]].fat_box.size();
      // So would one that leans, once its body has all but stopped.
      const double margins = 2 * world.settings.box_margin + world.kept_gap();
      const double lean = max_coordinate(size - world.boxes[bodies[i]].size()) - margins;
      const bool is_slack =
          lean > margins && lean > 64 * moves_ahead * dt * max_coordinate(abs(world.movements[bodies[i]].velocity));
      escaped[i] = is_out || is_slack || max_coordinate(size) > fitting ? 1 : 0;
    }
  });
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    world.changed.insert(bodies[i]);
    if (escaped[i] != 0) renew_fat_box(world, bodies[i], world.movements[bodies[i]].velocity * dt);
  }
}

void widen_fat_box(WorldData& world, std::uint32_t body, const Aabb& box, double dt) {
  const Aabb watched = inflated(box, world.kept_gap() / 2);
  if (world.proxies[body].half_space || world.proxies[body].fat_box.contains(watched)) return;
  renew_fat_box(world, body, world.movements[body].velocity * dt, watched);
}

void find_swept_pairs(WorldData& world, const Executor& executor) {
  if (world.move_set.empty()) return;
  discover_pairs(world, executor);
  list_pairs_of(world, world.awake, world.emitted);
}

void mark_awake(WorldData& world, std::uint32_t body, bool awake) {
  IMPINGE_ASSERT(world.proxies[body].alive);
  world.edited.bodies.insert(body);
  world.awake.erase(body);
  world.asleep.erase(body);
  if (awake) world.awake.insert(body);
  if (!awake && world.movements[body].motion == BodyMotion::dynamic) world.asleep.insert(body);
}

void wake_body(WorldData& world, std::uint32_t body) {
  Movement& woken = world.movements[body];
  if (woken.motion != BodyMotion::dynamic && !has_velocity(woken)) return;
  woken.rest_time = 0;
  if (!world.awake.contains(body)) mark_awake(world, body, true);
}

void sleep_body(WorldData& world, std::uint32_t body) {
  world.movements[body].velocity = world.movements[body].angular_velocity = {};
  mark_awake(world, body, false);
}

void disturb_body(WorldData& world, std::uint32_t body) {
  if (world.awake.contains(body) || world.asleep.contains(body)) wake_body(world, body);
  if (world.asleep.empty()) return;
  if (world.jointed.contains(body)) {
    for (const std::uint32_t index : world.definitions[body].joints) {
      const std::uint32_t other = other_end(world.joints[index], body);
      if (other != BodyId::none && holds(world.joints[index])) wake_body(world, other);
    }
  }
  if (world.is_probe(body)) return;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    if (!world.asleep.contains(other) || world.is_probe(other)) return;
    if (world.pair_contacts[record].first_patch != no_patch) wake_body(world, other);
  });
}

}  // namespace impinge::detail
