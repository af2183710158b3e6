#include "dynamics/joints/demands.h"

#include <algorithm>

#include "dynamics/contacts/pressing.h"
#include "dynamics/continuous/sight.h"
#include "dynamics/joints/lane_fill.h"
#include "dynamics/pull.h"
#include "dynamics/solver/tiers.h"
#include "world/joints/joint_frames.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

// In radians: how far a link should turn in a sub-step, and how far the swing of its smallest as a pendulum should go
// on.
constexpr double finest_turn = 0.25;
constexpr double finest_swing = 0.05;

/// In radians, in a whole step.
constexpr double calm_turn = 0.02;

/// It asks for no more sub-steps for those, once its rows times them would pass this.
constexpr double affordable_row_steps = 512;

/// How far a contact should give under a motor: in metres, and as a share of its smaller body's radius.
constexpr double pressed_depth = 1e-3;
constexpr double pressed_share = 0.01;

bool does_work(const std::optional<JointMotor>& motor) {
  return motor && motor->max_force > 0 && (motor->speed != 0 || motor->position);
}

bool any_joint(const WorldData& world, const Articulation& of, auto holds_for) {
  return !of.is_passive &&
         std::ranges::any_of(of.joints, [&](std::uint32_t joint) { return holds_for(world.joints[joint]); });
}

/// Calls `visit(record, a, b)` for the pairs of its links that the solver has. `b` is dynamic.
void for_each_solved_pair(const WorldData& world, const Articulation& of, auto visit) {
  for (const std::uint32_t body : of.bodies) {
    if (!is_dynamic(world, body)) continue;
    world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t) {
      const auto [a, b] = world.pairs[record].bodies;
      if (has_patches(world, record) && world.is_pushed(b)) visit(record, a, b);
    });
  }
}

double last_impulse_of(const WorldData& world, std::uint32_t record) {
  double sum = 0;
  for (const std::uint32_t patch : world.patches_of(record)) {
    for (const PatchPoint& point : points_of(world.patches[patch])) sum += point.normal_impulse;
  }
  return sum;
}

/// The least tier at which `square` times the square of a sub-step is no more than 1.
std::uint8_t tier_for_square(double square, const StepSettings& settings) {
  square *= (settings.dt / settings.substeps) * (settings.dt / settings.substeps);
  std::uint8_t tier = 0;
  for (; square > 1 && tier + 1U < Tiers::count; square /= 4) ++tier;
  return tier;
}

}  // namespace

bool is_powered(const WorldData& world, const Articulation& of) {
  return any_joint(world, of, [](const JointState& joint) {
    return does_work(joint.def.motor) || does_work(joint.def.steering) || joint.def.spring;
  });
}

bool is_running(const WorldData& world, const Articulation& of) {
  return any_joint(world, of, [&](const JointState& joint) {
    const std::optional<JointMotor>& motor = joint.def.motor;
    return motor && motor->speed != 0 && std::abs(read_joint(world, joint).speed) > std::abs(motor->speed) / 2;
  });
}

bool is_calm(const WorldData& world, const Articulation& of, const StepSettings& settings) {
  return std::ranges::all_of(of.bodies, [&](std::uint32_t body) {
    return length_squared(world.movements[body].angular_velocity * settings.dt) < calm_turn * calm_turn;
  });
}

std::uint8_t wished_tier(const WorldData& world, const Articulation& of, bool is_in_flight,
                         const StepSettings& settings) {
  // Squares of rates.
  double square = 0;
  double swing = 0;
  double tension = 0;
  for (const std::uint32_t body : of.bodies) {
    if (body == BodyId::none) continue;
    square = std::max(square, length_squared(world.movements[body].angular_velocity) / (finest_turn * finest_turn));
    swing = std::max(swing, pull_strength(world, body, settings.gravity) / world.scale_of(body));
  }
  for (const std::uint32_t index : of.joints) {
    const JointState& joint = world.joints[index];
    const double give = give_of(world, joint.def.a, joint.frame_a) + give_of(world, joint.def.b, joint.frame_b);
    tension = std::max(tension, length(joint.force) * give);
    // A motor with no limit to its force has its speed at once.
    const std::optional<JointMotor>& motor = joint.def.motor;
    const bool spins = joint.def.type != JointType::slider && joint.def.type != JointType::distance;
    if (spins && motor && !motor->position && motor->max_force == JointMotor{}.max_force)
      square = std::max(square, motor->speed * motor->speed / (finest_turn * finest_turn));
  }
  if (is_in_flight) swing = std::min(swing, tension);
  std::uint8_t tier = tier_for_square(std::max({square, tension, swing / (finest_swing * finest_swing)}), settings);
  while (tier > 0 && static_cast<double>(of.row_count) * (settings.substeps << tier) > affordable_row_steps) --tier;
  if (world.impulse_duration == 0 || !is_powered(world, of)) return tier;

  // A contact gives by about the acceleration that its load would cause, times the square of a sub-step.
  double pressure = 0;
  for_each_solved_pair(world, of, [&](std::uint32_t record, std::uint32_t a, std::uint32_t b) {
    const double acceleration = last_impulse_of(world, record) / world.impulse_duration *
                                (world.masses[a].inverse_mass + world.masses[b].inverse_mass);
    pressure = std::max(pressure, acceleration / std::min(pressed_depth, pressed_share * world.scale_of(a, b)));
  });
  return std::max(tier, tier_for_square(pressure, settings));
}

double bearable_share(const WorldData& world, const Articulation& of) {
  double share = Aabb::unbounded;
  if (!any_joint(world, of, [](const JointState& joint) { return does_work(joint.def.motor); })) return share;
  for_each_solved_pair(world, of, [&](std::uint32_t record, std::uint32_t a, std::uint32_t b) {
    const double bearable = bearable_depth(world, a, b);
    const double depth = world.overlap_of(record);
    if (2 * depth > bearable && last_impulse_of(world, record) > 0) share = std::min(share, bearable / depth);
  });
  return share;
}

}  // namespace impinge::detail
