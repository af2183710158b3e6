#include "dynamics/contacts/footprints.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "dynamics/contacts/surfaces.h"

namespace impinge::detail {
namespace {

/// The normals of one footprint have at least this cosine.
constexpr double level_cosine = 0.999;

/// Its tiles move against each other by at most this share of the speed of the spinner's rim.
constexpr double tile_drift_share = 0.1;

/// Whether the two turn against each other about the unit `normal`, and hardly in any other way.
bool is_spinning(const WorldData& world, const Constraint& contact, const Vec3& normal, double dt) {
  constexpr double least_share = 0.95;  // of the square of that spin
  const Vec3 spin = world.movements[contact.b].angular_velocity - world.movements[contact.a].angular_velocity;
  const double twist = dot(spin, normal);
  return std::abs(twist) * dt > Movers::least_turn && twist * twist > least_share * length_squared(spin);
}

}  // namespace

Vec3 Footprints::Foot::force_of(const Planar& planar) const {
  return batch->friction->tangents[0].get(lane) * planar.x + batch->friction->tangents[1].get(lane) * planar.y;
}

Footprints::Planar Footprints::Foot::planar_of(const Vec3& force) const {
  return {dot(batch->friction->tangents[0].get(lane), force), dot(batch->friction->tangents[1].get(lane), force), 0};
}

/// The one of the two that has no coefficient and no impulse does nothing.
void Footprints::Foot::swap_with_lane() {
  WideFriction& friction = *batch->friction;
  std::swap(coefficient, friction.coefficient[lane]);
  std::swap(impulse.x, friction.slide_impulses[0][lane]);
  std::swap(impulse.y, friction.slide_impulses[1][lane]);
  std::swap(impulse.z, friction.twist_impulse[lane]);
}

void Footprints::add_foot(const WorldData& world, const Constraint& contact, Batch& batch, std::size_t lane) {
  const Vec3 normal = batch.normal.get(lane);
  const auto spin_of = [&](std::uint32_t body) { return std::abs(dot(world.movements[body].angular_velocity, normal)); };
  const bool is_a = contact.two_sided && spin_of(contact.a) > spin_of(contact.b);
  const ContactPatch& patch = world.patches[contact.source];
  Foot& foot = feet_.emplace_back(Foot{.batch = &batch,
                                       .lane = lane, .patch = contact.source,
                                       .spinner = is_a ? contact.a : contact.b,
                                       .child = (is_a ? patch.points[0].feature_a : patch.points[0].feature_b).child,
                                       .order = static_cast<std::uint32_t>(feet_.size()), .side = is_a ? -1.0 : 1.0});
  foot.swap_with_lane();
  const Vec3 centre = to_world(world.poses[foot.spinner], world.masses[foot.spinner].centre);
  foot.drift = world.velocity_at(is_a ? contact.b : contact.a, centre) +
               surface_velocity_of(world, contact) * foot.side;
  foot.height = dot(centre - to_world(world.poses[contact.a], patch.points[0].local_a), normal);

  // A batch keeps its centre of friction only within its rows. Moving that across the patch adds to a row some
  // multiple of the twist's.
  const WideFriction& friction = *batch.friction;
  const Mat3 factor = factor_matrix(bodies_->factors[batch.body_b[lane]]);
  const Vec3 twist = friction.twist_row.b.get(lane);
  for (std::size_t k = 0; k < contact.size; ++k) {
    const PatchPoint& point = patch.points[k];
    const Vec3 lever =
        world.lever_to(contact.b, to_world(world.poses[contact.a], point.local_a) - normal * (point.depth / 2));
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Vec3 row = transposed_times(factor, cross(lever, friction.tangents[axis].get(lane)));
      foot.arms[k][axis] = dot(row - friction.slide_rows[axis].b.get(lane), twist) / length_squared(twist);
    }
  }
}

void Footprints::group_feet(const WorldData& world) {
  std::ranges::sort(feet_, {}, [](const Foot& foot) { return std::tie(foot.spinner, foot.child, foot.order); });
  const auto are_together = [&](const Foot& one, const Foot& other) {
    const double rim_speed =
        length(world.movements[one.spinner].angular_velocity) * world.masses[one.spinner].radius;
    return std::abs(dot(one.batch->normal.get(one.lane), other.batch->normal.get(other.lane))) > level_cosine &&
           length(one.drift - other.drift) <= tile_drift_share * rim_speed;
  };
  for (auto foot = feet_.begin(), of_part = foot; foot != feet_.end(); ++foot) {
    if (foot->spinner != of_part->spinner || foot->child != of_part->child) of_part = foot;
    const auto fellow = std::find_if(of_part, foot, [&](const Foot& other) { return are_together(*foot, other); });
    foot->first = fellow == foot ? foot->order : fellow->first;
  }
  std::ranges::sort(feet_, {}, [](const Foot& foot) { return std::tie(foot.first, foot.order); });
}

void Footprints::load(const WorldData& world, const Colouring& colouring, ContactSolver& contacts, double dt) {
  feet_.clear();
  feet_.reserve(world.patches.slot_count());
  bodies_ = &contacts.context();
  for (std::size_t index = 0; index < colouring.batch_count(); ++index) {
    Batch& batch = contacts.batch(index);
    for (std::size_t lane = 0; lane < batch_width && batch.may_spin; ++lane) {
      const Constraint& contact = colouring.batch(index)[lane];
      if (contact.size > 1 && is_spinning(world, contact, batch.normal.get(lane), dt) &&
          batch.friction->coefficient[lane] > 0 && length_squared(batch.friction->twist_row.b.get(lane)) > 0)
        add_foot(world, contact, batch, lane);
    }
  }
  group_feet(world);
}

Footprints::Planar Footprints::slip_of(const Foot& foot) const {
  const Batch& batch = *foot.batch;
  const std::size_t lane = foot.lane;
  const Twist& a = bodies_->velocities[batch.body_a[lane]];
  const Twist& b = bodies_->velocities[batch.body_b[lane]];
  const auto spin_along = [&](const WideRow& row) {
    return dot(row.b.get(lane), b.angular.xyz) - (batch.is_sided ? dot(row.a.get(lane), a.angular.xyz) : 0);
  };
  const auto slip_along = [&](std::size_t axis) {
    const double carried =
        batch.carry ? batch.carry->speeds[axis][lane] + batch.carry->rates[axis][lane] * bodies_->time : 0;
    return dot(batch.friction->tangents[axis].get(lane), b.linear.xyz - a.linear.xyz) +
           spin_along(batch.friction->slide_rows[axis]) - carried;
  };
  return {slip_along(0), slip_along(1), spin_along(batch.friction->twist_row)};
}

void Footprints::set_impulse(Foot& foot, const Planar& impulse) const {
  const Batch& batch = *foot.batch;
  const std::size_t lane = foot.lane;
  const WideFriction& friction = *batch.friction;
  const Planar change = impulse - std::exchange(foot.impulse, impulse);
  const Vec3 force = foot.force_of(change);
  const auto give = [&](std::uint32_t slot, WideVec3 WideRow::*rows, WideVec3 WideLocks::*locks, double sign) {
    Twist& body = bodies_->velocities[slot];
    if (body.angular.spare == 0) return;
    body.linear.xyz += (batch.locks ? multiply(force, (batch.locks->*locks).get(lane)) : force * body.linear.spare) * sign;
    body.angular.xyz += ((friction.slide_rows[0].*rows).get(lane) * change.x +
                         (friction.slide_rows[1].*rows).get(lane) * change.y +
                         (friction.twist_row.*rows).get(lane) * change.z) *
                        sign;
  };
  give(batch.body_a[lane], &WideRow::a, &WideLocks::a, -1);
  give(batch.body_b[lane], &WideRow::b, &WideLocks::b, 1);
}

/// Each point's friction is its limit times its slip, over the root mean square of all the slips. That is linear in
/// the loads, so however they are shared out, a body that bears on its axis is driven nowhere.
void Footprints::rub(std::span<Foot> footprint) const {
  double limit = 0;
  double squares = 0;
  double stoppable = 0;  // the slip that this sub-step's friction could take away
  Vec3 drag, force_before, tipping;
  for (Foot& foot : footprint) {
    const WideFriction& friction = *foot.batch->friction;
    const Planar slip = slip_of(foot);
    foot.drag = {};
    foot.limit = 0;
    for (std::size_t k = 0; k < foot.batch->points.size(); ++k) {
      const double most = foot.coefficient * foot.batch->points[k].impulse[foot.lane];
      const auto [arm_u, arm_v] = foot.arms[k];
      const double u = slip.x + slip.z * arm_u;
      const double v = slip.y + slip.z * arm_v;
      foot.drag += Planar{u, v, u * arm_u + v * arm_v} * most;
      foot.limit += most;
      squares += most * (u * u + v * v);
      stoppable += most * (friction.slide_mobility[foot.lane] +
                           (arm_u * arm_u + arm_v * arm_v) * friction.twist_mobility[foot.lane]);
    }
    limit += foot.limit;
    drag += foot.force_of(foot.drag) * foot.side;
    force_before += foot.force_of(foot.impulse) * foot.side;
    tipping += foot.batch->normal.get(foot.lane) * (foot.limit * foot.coefficient * foot.height * slip.z);
  }
  if (!(squares > 0)) {
    for (Foot& foot : footprint) set_impulse(foot, {});
    return;
  }
  const double slip = std::sqrt(squares / limit);
  const double per_slip = 1 / std::max(slip, stoppable);

  // A force at its foot tips the spinner's load aside, where that gives a force at a right angle to the first. A tall
  // one would be thrown ever wider by the lag of that, so the two are solved together.
  const Vec3 turn = tipping * (per_slip / limit);
  const Vec3 plain = drag * -per_slip;
  const Vec3 change = plain - force_before;
  Vec3 force = force_before + (change + cross(turn, change)) / (1 + length_squared(turn));
  if (length_squared(force) > limit * limit) force *= limit / length(force);
  for (Foot& foot : footprint) {
    set_impulse(foot, foot.planar_of(force - plain) * (foot.side * foot.limit / limit) - foot.drag * per_slip);
    foot.is_handed_back = slip < stoppable;
    if (foot.is_handed_back) foot.swap_with_lane();
  }
}

void Footprints::solve() {
  std::erase_if(feet_, [](const Foot& foot) { return foot.is_handed_back; });
  for (auto first = feet_.begin(), end = first; first != feet_.end(); first = end) {
    end = std::find_if(first, feet_.end(), [&](const Foot& foot) { return foot.first != first->first; });
    rub({first, end});
  }
}

void Footprints::store(WorldData& world, const StepSettings& settings) {
  for (Foot& foot : feet_) {
    if (!foot.is_handed_back) foot.swap_with_lane();
    ContactPatch& patch = world.patches[foot.patch];
    store_lane(*foot.batch, foot.lane, patch.count, patch, settings.substeps);
  }
}

}  // namespace impinge::detail
