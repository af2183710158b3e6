#include "dynamics/joints/lane_fill.h"

#include <algorithm>

#include "base/tolerances.h"
#include "dynamics/joints/demands.h"
#include "world/bodies/locks.h"
#include "world/joints/joint_frames.h"

namespace impinge::detail {
namespace {

/// In m/s². A motor that is eased for pressing too hard keeps the force that would give its articulation this.
constexpr double least_eased_acceleration = 100;

Vec3 centre_in_body(const WorldData& world, BodyId body) {
  return body == BodyId{} ? Vec3{} : world.masses[body.index].centre;
}

LinkGiven<Scalars> given_link(const WorldData& world, const Articulation& of, std::size_t link,
                              const SpinFactor* factor) {
  const Mat3 none = Mat3::diagonal({});
  if (of.links[link].is_ground) return {place_of(world, of, link), 0, no_bound, none, none, Mat3{}, none};
  const std::uint32_t body = of.bodies[link];
  const BodyMass& mass = world.masses[body];
  const Mat3 from_spin = factor != nullptr ? factor_matrix(*factor) : Mat3{};
  const Mat3 to_spin = factor != nullptr ? transposed(from_spin) * inertia_in_world(world, body) : Mat3{};
  return {place_of(world, of, link), mass.inverse_mass, mass.radius, mass.inertia,
          mass.inverse_inertia,      from_spin,         to_spin};
}

JointGiven<Scalars> given_joint(const WorldData& world, const JointState& joint, double dt) {
  const JointDef& def = joint.def;
  Quat aim;
  if (def.aim != Vec3{})
    aim = turn_about(rotate(inverse(joint.frame_a.rotation), normalized(def.aim)), length(def.aim));
  return {{{}, joint.angle, 1},
          joint.frame_a.position - centre_in_body(world, def.a),
          joint.frame_b.position - centre_in_body(world, def.b),
          joint.frame_a.rotation,
          joint.frame_b.rotation,
          aim,
          give_of(world, def.a, joint.frame_a),
          give_of(world, def.b, joint.frame_b),
          def.break_force.value_or(Aabb::unbounded) * dt,
          def.break_torque.value_or(Aabb::unbounded) * dt};
}

/// `inertia` is no less than what a motor on this row has to move.
RowGiven<Scalars> given_row(const JointState& joint, RowKind kind, double inertia, double substep) {
  const JointDef& def = joint.def;
  RowGiven<Scalars> row{};
  const bool is_across = kind.measure == Measure::aim_x || kind.measure == Measure::aim_y;
  if (kind.law == Law::held && (kind.measure == Measure::length || kind.measure == Measure::camber))
    row.goal = joint.held;
  if (kind.law == Law::sprung && def.spring) {
    row.goal = is_across ? 0 : def.spring->rest;
    row.stiffness = def.spring->stiffness;
    row.damping = def.spring->damping;
  }
  if (!kind.is_bounded()) return row;
  const JointLimits limits = limits_of(def, kind.measure);
  row.lower = limits.lower;
  row.upper = limits.upper;
  const std::optional<JointMotor>& motor = kind.measure == Measure::steer ? def.steering : def.motor;
  if (kind.law != Law::driven || !motor) return row;
  row.most = motor->max_force * substep;
  row.speed = is_across ? 0 : motor->speed;
  if (!motor->position) return row;
  row.goal = is_across ? 0 : *motor->position;
  row.speed = motor->speed > 0 ? motor->speed : no_bound;
  row.braking = motor->max_force / std::max(inertia, 1 / no_bound);
  return row;
}

void add_heft(Heft& to, const Heft& more) {
  to = {to.mass + more.mass, to.first + more.first, to.second + more.second};
}

/// Returns that of all the links.
Heft weigh_branches(const WorldData& world, const Articulation& of, std::span<Heft> hefts) {
  Heft whole;
  for (std::size_t link = 0; link < of.links.size(); ++link) {
    hefts[link] = {};
    if (of.links[link].is_ground) continue;
    const BodyMass& mass = world.masses[of.bodies[link]];
    const Vec3 centre = place_of(world, of, link).centre;
    const double own = (mass.inertia.x.x + mass.inertia.y.y + mass.inertia.z.z) / 2;
    add_heft(whole, hefts[link] = {mass.mass, centre * mass.mass, mass.mass * length_squared(centre) + own});
  }
  for (const JointLayout& layout : of.layouts) {
    if (!layout.closes_loop) add_heft(hefts[layout.parent()], hefts[layout.child()]);
  }
  return whole;
}

bool holds_a_position(const JointDef& def) {
  return (def.motor && def.motor->position) || (def.steering && def.steering->position);
}

}  // namespace

LinkPlace<Scalars> place_of(const WorldData& world, const Articulation& of, std::size_t link) {
  const Vec3& origin = world.poses[of.body].position;
  const std::uint32_t body = of.bodies[link];
  if (body == BodyId::none) return {-origin, {}};
  const Pose& pose = world.poses[body];
  return {(pose.position - origin) + rotate(pose.rotation, world.masses[body].centre), pose.rotation};
}

double give_of(const WorldData& world, BodyId body, const Pose& frame) {
  if (body == BodyId{}) return 0;
  const Mat3& turning = world.masses[body.index].inverse_inertia;
  const Vec3 lever = frame.position - world.masses[body.index].centre;
  const double size = length(lever);
  return size > 0 ? ((turning.x.x + turning.y.y + turning.z.z) * size - dot(lever, turning * lever) / size) / 2 : 0;
}

void fill_lane(const BatchLane& lane, std::uint32_t* slots, std::span<Heft> hefts, const WorldData& world,
               const Movers* movers, const StepSettings& settings) {
  const Articulation& of = lane.of;
  const double substep = settings.dt / settings.substeps;
  for (std::size_t link = 0; link < of.links.size(); ++link) {
    const std::uint32_t body = of.bodies[link];
    std::uint32_t& slot = slots[link * lane.links.width];
    slot = static_cast<std::uint32_t>(link * lane.links.width + lane.links.lane);
    if (movers != nullptr) slot = body == BodyId::none ? Movers::still_slot : movers->slot_of(world, body);
    lane.links.put(link, given_link(world, of, link, movers != nullptr ? &movers->factor(slot) : nullptr));
  }
  const double bearable = bearable_share(world, of);
  const bool is_eased = bearable < Aabb::unbounded;
  std::optional<Heft> whole;
  for (std::size_t i = 0; i < of.joints.size(); ++i) {
    const JointState& joint = world.joints[of.joints[i]];
    const JointLayout& layout = of.layouts[i];
    lane.joints.put(i, given_joint(world, joint, settings.dt));
    double mass = 0;
    double moment = 0;
    if (holds_a_position(joint.def) || (is_eased && joint.def.motor)) {
      if (!whole) whole = weigh_branches(world, of, hefts);
      const Heft& moved = of.grounds > 1 || of.loop_rows > 0 ? *whole : hefts[layout.child()];
      const Vec3 anchor = frame_in_world(world, joint.def.b, joint.frame_b).position - world.poses[of.body].position;
      mass = moved.mass;
      moment = moved.second - 2 * dot(moved.first, anchor) + moved.mass * length_squared(anchor);
    }
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      RowGiven<Scalars> row = given_row(joint, layout.rows[k], layout.rows[k].is_linear() ? mass : moment, substep);
      row.impulse = joint.row_forces[k] * substep;
      if (is_eased && whole && layout.rows[k].law == Law::driven) {
        const double reach = layout.rows[k].is_linear() ? 1 : std::sqrt(moment / mass);
        const double least = least_eased_acceleration * whole->mass * reach * substep;
        row.most = std::min(row.most, std::max(least, std::abs(row.impulse) * bearable));
      }
      lane.rows.put(layout.first_row + k, row);
    }
  }
}

}  // namespace impinge::detail
