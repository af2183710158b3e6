#include "dynamics/solver/movers.h"

#include "dynamics/contacts/rolling.h"
#include "dynamics/continuous/sweep.h"
#include "dynamics/solver/spin.h"
#include "shape/checks.h"

namespace impinge::detail {
namespace {

enum Ending : std::uint8_t { ended_moving, ended_rested, ended_stopped };

constexpr std::size_t light_chunk = 1024;
constexpr std::size_t heavy_chunk = 128;

Vec3 operator*(const SpinFactor& factor, const Vec3& u) {
  return Mat3{factor[0].xyz, factor[1].xyz, factor[2].xyz} * u;
}

double farthest_travel(double radius, const Motion& motion) {
  return fastest_point(radius, motion.translation, motion.rotation);
}

/// The share of its motion that a body can make without passing into a static one.
double unobstructed_share(const WorldData& world, std::uint32_t index, const Motion& motion) {
  // The solver has seen everything this close.
  if (farthest_travel(world.masses[index].radius, motion) <= world.kept_gap()) return 1;
  const Shape& shape = world.colliders[index].shape;
  const Aabb box = swept_bounds(shape, motion, world.masses[index].radius);
  double share = 1;
  world.fixed_bodies.for_each_overlap(box, [&](std::uint32_t other) {
    if (world.is_probe(other) || !overlaps(box, world.boxes[other]) || !may_collide(world, other, index)) return true;
    // Each sweep runs to the end, or the bits would depend on the order of the tree.
    share = std::min(share,
                     free_share(shape, motion, world.colliders[other].shape, world.poses[other], world.kept_gap(), 1));
    return true;
  });
  return share;
}

bool has_patches(const WorldData& world, std::uint32_t body) {
  bool found = false;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    found |= world.pair_contacts[record].first_patch != no_patch && !world.is_probe(other);
  });
  return found;
}

}  // namespace

BodyFrame::BodyFrame(const WorldData& world, std::uint32_t body)
    : rotation(to_matrix(world.poses[body].rotation)),
      local_centre(world.masses[body].centre),
      centre(world.poses[body].position + rotation * local_centre),
      root_friction(std::sqrt(world.colliders[body].friction)),
      restitution(world.colliders[body].restitution) {}

template <typename Visit>
void Movers::for_each_slot(const Executor& executor, std::size_t chunk, Visit visit) {
  for_each_range(executor, bodies_.size(), chunk, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) visit(i + 1);
  });
}

void Movers::load(const WorldData& world, const StepSettings& settings, const Executor& executor) {
  world.awake.list_into(bodies_);
  slots_.resize(world.body_slots());
  const auto make_room = [&](auto&... arrays) { (arrays.resize(world.body_slots() + 1), ...); };
  make_room(velocities_, travels_, factors_, frames_, drives_, spins_, endings_);
  for_each_slot(executor, heavy_chunk, [&](std::size_t slot) {
    slots_[bodies_[slot - 1]] = static_cast<std::uint32_t>(slot);
    const std::uint32_t later = bodies_[std::min(slot + 1, bodies_.size() - 1)];
    prefetch(world.movements[later]);
    prefetch(world.masses[later]);
    prefetch(world.colliders[later]);
    load_slot(slot, world, settings);
    // This makes any -0 a 0. A lane that waits for its neighbours would, and the lanes differ between processors.
    for (PaddedVec3* part : {&velocities_[slot].linear, &velocities_[slot].angular}) part->xyz += Vec3{};
  });
}

void Movers::load_slot(std::size_t slot, const WorldData& world, const StepSettings& settings) {
  const std::uint32_t index = bodies_[slot - 1];
  const Movement& body = world.movements[index];
  const Mat3& rotation = (frames_[slot] = BodyFrame(world, index)).rotation;
  travels_[slot] = {};
  if (body.motion != BodyMotion::dynamic) {
    velocities_[slot] = {{body.velocity}, {body.angular_velocity}};
    factors_[slot] = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    drives_[slot] = {};
    spins_[slot] = {body.angular_velocity};
    return;
  }
  const double substep = settings.dt / settings.substeps;
  if (const Shape& shape = world.colliders[index].shape; may_roll(shape)) {
    const Vec3 half_turn = body.angular_velocity * ((settings.dt - substep) / 4);
    frames_[slot].rolling_shape = &shape;
    frames_[slot].midway = normalized(Quat{half_turn.x, half_turn.y, half_turn.z, 1}) * world.poses[index].rotation;
  }

  const BodyMass& mass = world.masses[index];
  const Mat3 root = cholesky(mass.inverse_inertia);
  const Mat3 factor = rotation * root;
  factors_[slot] = {{{factor.x}, {factor.y}, {factor.z}}};

  const Vec3 spin = transposed_times(rotation, body.angular_velocity);
  const Vec3 half_drift = (spin_freely(mass.inertia, spin, settings.dt) - spin) * 0.5;
  spins_[slot] = {transposed_times(root, mass.inertia * (spin + half_drift)), half_drift};
  velocities_[slot] = {{body.velocity, mass.inverse_mass}, {spins_[slot].start, 1}};

  drives_[slot] = {(settings.gravity * body.gravity_scale + body.force * mass.inverse_mass) * substep,
                   transposed_times(factor, body.torque) * substep, 1 / (1 + substep * body.linear_damping),
                   1 / (1 + substep * body.angular_damping)};
}

void Movers::accelerate(bool first, const Executor& executor) {
  const auto advance = [first](Vec3& velocity, Vec3& before, const Vec3& gain, double kept) {
    const Vec3 from_contacts = first ? Vec3{} : velocity - before;
    before = (velocity + gain) * kept;
    velocity = before + from_contacts;
  };
  for_each_slot(executor, light_chunk, [&](std::size_t slot) {
    Drive& drive = drives_[slot];
    advance(velocities_[slot].linear.xyz, drive.linear_before, drive.linear_gain, drive.linear_kept);
    advance(velocities_[slot].angular.xyz, drive.angular_before, drive.angular_gain, drive.angular_kept);
  });
}

void Movers::travel(double substep, const Executor& executor) {
  for_each_slot(executor, light_chunk, [&](std::size_t slot) {
    travels_[slot].linear.xyz += velocities_[slot].linear.xyz * substep;
    travels_[slot].angular.xyz += velocities_[slot].angular.xyz * substep;
  });
}

/// Returns false, and writes nothing, if a number has left its range.
bool Movers::store_slot(std::size_t slot, WorldData& world, const StepSettings& settings) {
  const std::uint32_t index = bodies_[slot - 1];
  Movement& body = world.movements[index];
  const BodyMass& mass = world.masses[index];
  const Twist& travel = travels_[slot];
  const Motion motion{world.poses[index], travel.linear.xyz, factors_[slot] * travel.angular.xyz, mass.centre};
  if (!is_usable(motion.translation) || !is_usable(motion.rotation)) return false;

  const double share = world.is_pushed(index) ? unobstructed_share(world, index, motion) : 1;
  const Pose pose = with_unit_rotation(motion.at(share));
  Vec3 velocity = velocities_[slot].linear.xyz;
  // A body in flight gains no speed in the time that it lost, or it would bounce higher each time.
  if (share < 1 && !has_patches(world, index)) velocity = lerp(body.velocity, velocity, share);
  const Spin& spin = spins_[slot];
  const Vec3 angular_velocity = body.angular_velocity + factors_[slot] * (velocities_[slot].angular.xyz - spin.start) +
                                (frames_[slot].rotation * spin.half_drift + rotate(pose.rotation, spin.half_drift));
  if (!is_usable(pose) || !is_usable(velocity) || !is_usable(angular_velocity)) return false;

  world.poses[index] = pose;
  body.velocity = velocity;
  body.angular_velocity = angular_velocity;
  // A body that is being pushed out of an overlap moves without having a speed.
  const double speed = std::max(fastest_point(world, index), farthest_travel(mass.radius, motion) / settings.dt);
  const bool resting =
      body.can_sleep && (body.motion == BodyMotion::dynamic ? speed < settings.sleep_speed : speed == 0);
  body.rest_time = resting ? std::min(body.rest_time + settings.dt, tolerance::largest_length) : 0;
  return true;
}

MoveOutcome Movers::store(WorldData& world, const StepSettings& settings, const Executor& executor) {
  // The sweeps ask the pair filter, which belongs to the caller's thread.
  const Executor serial;
  for_each_slot(world.pair_filter ? serial : executor, heavy_chunk, [&](std::size_t slot) {
    prefetch(world.movements[bodies_[std::min(slot + 1, bodies_.size() - 1)]]);
    Movement& body = world.movements[bodies_[slot - 1]];
    if (store_slot(slot, world, settings)) {
      endings_[slot] = has_rested(body, settings) ? ended_rested : ended_moving;
    } else {
      endings_[slot] = ended_stopped;
      body.velocity = body.angular_velocity = {};
    }
    body.force = body.torque = {};
  });
  MoveOutcome outcome;
  for (std::size_t slot = bodies_.size(); slot > 0; --slot) {
    outcome.some_rested |= endings_[slot] == ended_rested;
    if (endings_[slot] == ended_stopped) outcome.runaway = bodies_[slot - 1];
  }
  return outcome;
}

}  // namespace impinge::detail
