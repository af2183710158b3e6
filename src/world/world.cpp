// A world's lifetime, and the order of an update.

#include "impinge/world/world.h"

#include "base/ranges.h"
#include "world/bookkeeping.h"

namespace impinge {

using namespace detail;

namespace {

// Buffers follow the room for pairs and bodies, not their use, so that a busy frame does not allocate.
void reserve_frame_buffers(WorldData& world) {
  const std::size_t records = world.pair_contacts.capacity();
  world.scratch.records.reserve(records);
  world.scratch.movers_pairs.reserve(records);
  world.scratch.waiting_pairs.reserve(records);
  world.scratch.begins.reserve(records);
  world.events.reserve(records);
  world.pending_events.reserve(records);
}

// A static or idle kinematic body that was put among sleepers would otherwise never be felt.
void wake_around_placed_bodies(WorldData& world) {
  if (world.asleep.empty()) return;
  world.changed.for_each([&](std::uint32_t body) {
    if (world.proxies[body].rank > PairRank::kinematic || world.awake.contains(body)) return;
    world.pairs.for_each_of(body, [&](std::uint32_t, std::uint32_t other) {
      // One that was added asleep along with its floor is meant to stay so.
      if (world.asleep.contains(other) && !world.changed.contains(other) && world.is_pushed(other))
        wake_body(world, other);
    });
  });
}

// Lists the pairs of the bodies that are awake or in `also`, by rising record.
void emit_pairs(WorldData& world, const IndexSet& also) {
  IndexSet& active = world.scratch.active_bodies;
  active.insert_all(world.awake);
  active.insert_all(also);
  list_pairs_of(world, active, world.emitted);
  active.clear();
}

void advance_pairs(WorldData& world, const Executor& executor) {
  discover_pairs(world, executor);
  reserve_frame_buffers(world);
  wake_around_placed_bodies(world);
  world.untested.insert_all(world.changed);
  world.edited.bodies.insert_all(world.untested);
}

}  // namespace

World::World() : data_(std::make_unique<WorldData>()) {}

Result<World> World::create(const WorldSettings& settings) {
  const Result<> checked = validate_ranges({{"box_margin", settings.box_margin, Allowed::not_negative},
                                            {"contact_margin", settings.contact_margin, Allowed::not_negative},
                                            {"reuse_distance", settings.reuse_distance, Allowed::not_negative}});
  if (!checked) return checked.error();
  World world;
  world.data_->settings = settings;
  return world;
}

World::World(const World& other) : data_(std::make_unique<WorldData>(*other.data_)) { data_->step_scratch.reset(); }

World::World(World&& other) noexcept = default;

World& World::operator=(World other) noexcept {
  data_.swap(other.data_);
  return *this;
}

World::~World() = default;

const WorldSettings& World::settings() const { return data_->settings; }

WorldCounts World::counts() const {
  const WorldData& world = *data_;
  return {.bodies = world.body_slots() - world.free_bodies.size(),
          .awake = world.awake.size(),
          .move_set = world.move_set.size(),
          .pairs = world.pairs.size(),
          .pair_slots = world.pairs.slot_count(),
          .tested = world.tested_count,
          .reused = world.reused_count,
          .joints = world.joints.size() - world.free_joints.size()};
}

void World::update_pairs(const Executor& executor) {
  advance_pairs(*data_, executor);
  emit_pairs(*data_, data_->changed);
  data_->changed.clear();
}

void World::update(const Executor& executor) {
  WorldData& world = *data_;
  advance_pairs(world, executor);
  emit_pairs(world, world.untested);
  world.changed.clear();
  world.untested.clear();
  world.events.swap(world.pending_events);
  world.pending_events.clear();
  world.broken_joints.clear();
  world.moved.clear();
  test_emitted_pairs(world, executor);
}

std::span<const BodyPair> World::pairs() const { return data_->emitted; }

std::span<const BodyId> World::moved() const { return data_->moved; }

std::span<const ContactEvent> World::events() const { return data_->events; }

}  // namespace impinge
