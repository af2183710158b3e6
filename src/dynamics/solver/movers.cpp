#include "dynamics/solver/movers.h"

#include "dynamics/continuous/sweep.h"
#include "dynamics/solver/spin.h"
#include "world/bodies/locks.h"

namespace impinge::detail {
namespace {

constexpr std::size_t light_chunk = 1024;
constexpr std::size_t heavy_chunk = 128;

Vec3 operator*(const SpinFactor& factor, const Vec3& u) { return factor_matrix(factor) * u; }

}  // namespace

BodyFrame frame_of(const WorldData& world, std::uint32_t body) {
  const Vec3& local_centre = world.masses[body].centre;
  return {world.poses[body].rotation, local_centre, world.kept_gap(world.scale_of(body)),
          to_world(world.poses[body], local_centre), std::sqrt(world.colliders[body].friction)};
}

template <typename Visit>
void Movers::for_each_slot(const Executor& executor, std::size_t chunk, Visit visit) {
  for_each_range(executor, bodies_.size(), chunk, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) visit(i + 1);
  });
}

void Movers::load(const WorldData& world, std::span<const std::uint32_t> bodies, const IndexSet& flown,
                  const StepSettings& settings, const Executor& executor) {
  bodies_ = bodies;
  slots_.resize(world.body_slots());
  const auto make_room = [&](auto&... arrays) { (arrays.resize(world.body_slots() + 1), ...); };
  make_room(velocities_, travels_, factors_, frames_, traits_, curves_, drives_, spins_);
  for_each_slot(executor, heavy_chunk, [&](std::size_t slot) {
    slots_[bodies_[slot - 1]] = static_cast<std::uint32_t>(slot);
    const std::uint32_t later = bodies_[std::min(slot + 1, bodies_.size() - 1)];
    prefetch(world.movements[later]);
    prefetch(world.masses[later]);
    prefetch(world.colliders[later]);
    load_slot(slot, world, !flown.contains(bodies_[slot - 1]), settings);
    // This makes any -0 a 0. A lane that waits for its neighbours would, and the lanes differ between processors.
    for (PaddedVec3* part : {&velocities_[slot].linear, &velocities_[slot].angular}) part->xyz += Vec3{};
  });
  locked_.clear();
  if (world.locked.empty()) return;
  locked_.reserve(world.locked.size());
  for (const std::uint32_t body : bodies) {
    const AxisLocks& lock = world.movements[body].lock;
    if (world.locked.contains(body) && locks_a_shift(lock)) locked_.emplace_back(slots_[body], lock);
  }
}

void Movers::hold_locks() {
  for (const auto& [slot, lock] : locked_)
    velocities_[slot].linear.xyz = free_shift(lock, velocities_[slot].linear.xyz);
}

void Movers::load_outline(std::size_t slot, const WorldData& world, const StepSettings& settings) {
  const std::uint32_t index = bodies_[slot - 1];
  const Shape& shape = world.colliders[index].shape;
  BodyFrame& frame = frames_[slot];
  const auto midway = [&] {
    const Vec3 half_turn =
        world.movements[index].angular_velocity * ((settings.dt - settings.dt / settings.substeps) / 4);
    return normalized(Quat{half_turn.x, half_turn.y, half_turn.z, 1}) * frame.rotation;
  };
  const bool is_centred = frame.local_centre == Vec3{};
  if (const auto* sphere = std::get_if<Sphere>(&shape); sphere && is_centred) {
    frame.radius = sphere->radius;
  } else if (const auto* capsule = std::get_if<Capsule>(&shape); capsule && is_centred) {
    frame.axis = to_matrix(frame.rotation).z;
    frame.half_length = capsule->half_length;
    frame.midway_axis = to_matrix(midway()).z;
    frame.radius = capsule->radius;
  } else if (may_roll(shape)) {
    curves_[slot] = {&shape, frame.rotation, midway(), frame.local_centre};
    traits_[slot] |= curved;
  }
  if (frame.radius >= 0) traits_[slot] |= round;
  if (has_no_thickness(shape, world.masses[index].radius)) traits_[slot] |= flat;
}

void Movers::load_slot(std::size_t slot, const WorldData& world, bool tumbles, const StepSettings& settings) {
  const std::uint32_t index = bodies_[slot - 1];
  const Movement& body = world.movements[index];
  frames_[slot] = frame_of(world, index);
  traits_[slot] = 0;
  travels_[slot] = {};
  if (body.motion != BodyMotion::dynamic) {
    velocities_[slot] = {{body.velocity}, {body.angular_velocity}};
    factors_[slot] = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    drives_[slot] = {};
    spins_[slot] = {body.angular_velocity};
    return;
  }
  const double substep = settings.dt / settings.substeps;
  load_outline(slot, world, settings);

  const BodyMass& mass = world.masses[index];
  Mat3 factor;
  if (locks_a_turn(body.lock)) {
    factor = cholesky(locked_inverse_inertia(world, index));
    spins_[slot] = {transposed_times(factor, inertia_in_world(world, index) * body.angular_velocity)};
  } else {
    const Mat3 rotation = to_matrix(world.poses[index].rotation);
    const Mat3 root = cholesky(mass.inverse_inertia);
    factor = rotation * root;
    const Vec3 spin = transposed_times(rotation, body.angular_velocity);
    const Vec3 half_drift =
        tumbles ? (spin_freely(mass.inertia, mass.inverse_inertia, spin, settings.dt) - spin) * 0.5 : Vec3{};
    spins_[slot] = {transposed_times(root, mass.inertia * (spin + half_drift)), half_drift};
  }
  factors_[slot] = {{{factor.x}, {factor.y}, {factor.z}}};
  const bool is_pinned = body.lock.x && body.lock.y && body.lock.z;
  velocities_[slot] = {{body.velocity, is_pinned ? 0 : mass.inverse_mass}, {spins_[slot].start, 1}};

  const Vec3 pull = settings.gravity * body.gravity_scale + body.force * mass.inverse_mass;
  drives_[slot] = {free_shift(body.lock, pull) * substep, transposed_times(factor, body.torque) * substep,
                   1 / (1 + substep * body.linear_damping), 1 / (1 + substep * body.angular_damping)};
}

void Movers::accelerate(bool first, const Executor& executor) {
  const auto advance = [first](Vec3& velocity, Vec3& before, const Vec3& gain, double kept) {
    const Vec3 from_contacts = first ? Vec3{} : velocity - before;
    before = (velocity + gain) * kept;
    velocity = before + from_contacts;
  };
  for_each_slot(executor, light_chunk, [&](std::size_t slot) {
    Drive& drive = drives_[slot];
    drive.was_pushed |= !first && velocities_[slot].linear.xyz != drive.linear_before;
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

void Movers::store_slot(std::size_t slot, const WorldData& world, Paths& paths, const StepSettings& settings) {
  const std::uint32_t index = bodies_[slot - 1];
  const Twist& travel = travels_[slot];
  const Drive& drive = drives_[slot];
  const Spin& spin = spins_[slot];
  Path& path = paths[index];
  path.translation = travel.linear.xyz;
  path.rotation = factors_[slot] * travel.angular.xyz;
  path.velocity = velocities_[slot].linear.xyz;
  path.angular_velocity = world.movements[index].angular_velocity +
                          factors_[slot] * (velocities_[slot].angular.xyz - spin.start) +
                          rotate(frames_[slot].rotation, spin.half_drift);
  path.half_drift = spin.half_drift;
  path.articulation = BodyId::none;
  path.is_in_flight = !drive.was_pushed && path.velocity == drive.linear_before;
  // Each sub-step goes at the velocity of its end. In flight that would cost energy, and the parabola is known.
  if (path.is_in_flight) {
    path.translation -= (path.velocity - world.movements[index].velocity) * (settings.dt / settings.substeps / 2);
  }
}

void Movers::store(const WorldData& world, Paths& paths, const StepSettings& settings, const Executor& executor) {
  for_each_slot(executor, heavy_chunk, [&](std::size_t slot) {
    prefetch(world.movements[bodies_[std::min(slot + 1, bodies_.size() - 1)]]);
    store_slot(slot, world, paths, settings);
  });
}

}  // namespace impinge::detail
