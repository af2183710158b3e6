// Adding, reading, changing and removing bodies.

#include <algorithm>

#include "shape/thickness.h"
#include "world/bodies/body_checks.h"
#include "world/bodies/contact_shape.h"
#include "world/bodies/locks.h"
#include "world/bookkeeping.h"
#include "world/joints/joints.h"

namespace impinge {

using namespace detail;

namespace {

// Trees and pair tables index four lanes to a body in 32 bits.
constexpr std::size_t most_bodies = std::size_t{1} << 29;

Result<std::uint32_t> take_body_slot(WorldData& world) {
  world.edited.free_lists = true;
  if (!world.free_bodies.empty() && world.proxies[world.free_bodies.back()].generation != last_generation) {
    const std::uint32_t body = world.free_bodies.back();
    world.free_bodies.pop_back();
    return body;
  }
  const auto body = static_cast<std::uint32_t>(world.body_slots());
  if (body >= most_bodies) return Error{"a world holds at most 2^29 bodies", ErrorCode::unsupported};
  grow_bodies(world, body + 1);
  return body;
}

void note_ignored(WorldData& world, std::uint32_t body, std::uint32_t other, bool ignores) {
  std::vector<std::uint32_t>& ignored = world.definitions[body].ignored;
  std::erase(ignored, other);
  if (ignores) ignored.insert(std::ranges::lower_bound(ignored, other), other);
  note_exceptions(world, body);
}

bool is_textured(const BodyDef& def) {
  const auto* compound = std::get_if<Compound>(&def.shape);
  const auto has_own = [](const CompoundPart& part) { return part.friction || part.restitution; };
  return def.rolling_resistance > 0 || def.surface_velocity != Vec3{} || def.triangle_materials ||
         (compound != nullptr && std::ranges::any_of(compound->parts(), has_own));
}

void drop_target(WorldData& world, std::uint32_t body) {
  if (!world.targeted.contains(body)) return;
  world.definitions[body].target.reset();
  world.targeted.erase(body);
  world.aimed.erase(body);
  world.edited.bodies.insert(body);
}

void write_velocity(WorldData& world, std::uint32_t body, const Vec3& velocity, const Vec3& angular_velocity) {
  Movement& movement = world.movements[body];
  const AxisLocks lock = world.locked.contains(body) ? movement.lock : AxisLocks{};
  movement.velocity = free_shift(lock, velocity);
  movement.angular_velocity = free_turn(lock, angular_velocity);
}

// Whether two shapes are equal values or share their data.
bool is_same_shape(const Shape& a, const Shape& b) {
  return std::visit(
      [&]<typename Kind>(const Kind& first) {
        const Kind* second = std::get_if<Kind>(&b);
        if constexpr (requires { first.data(); }) {
          return second != nullptr && &first.data() == &second->data();
        } else {
          return second != nullptr && first == *second;
        }
      },
      a);
}

struct BodyEdit {
  bool shape;
  bool role;  // its place in a pair, or its tree
  bool filter;
  bool pose;
  bool mass;
  bool drive;  // anything else that could set it moving

  BodyEdit(const BodyDef& old, const BodyDef& def)
      : shape(!is_same_shape(old.shape, def.shape)),
        role(old.motion != def.motion || old.sensor != def.sensor ||
             std::holds_alternative<Ray>(old.shape) != std::holds_alternative<Ray>(def.shape)),
        filter(old.layers != def.layers || old.mask != def.mask || old.nearest_hit_only != def.nearest_hit_only),
        pose(old.pose != def.pose),
        mass(shape || old.motion != def.motion || old.mass != def.mass || old.density != def.density ||
             old.centre_of_mass != def.centre_of_mass || old.inertia != def.inertia),
        drive(old.velocity != def.velocity || old.angular_velocity != def.angular_velocity ||
              old.gravity_scale != def.gravity_scale || old.friction != def.friction ||
              old.can_sleep != def.can_sleep || old.lock != def.lock ||
              old.rolling_resistance != def.rolling_resistance || old.surface_velocity != def.surface_velocity ||
              old.triangle_materials != def.triangle_materials) {}

  bool disturbs() const { return role || filter || pose || mass || drive; }
};

void apply_edit(WorldData& world, std::uint32_t index, const BodyDef& def, const BodyEdit& edit) {
  if (edit.role) {
    close_pairs_of(world, index);
    world.index_of(index).remove(index);
  }
  const Pose old_pose = world.poses[index];
  write_body(world, index, def);
  if (edit.role) {
    world.movements[index].force = world.movements[index].torque = {};
    place_body(world, index);
  } else if (edit.shape) {
    world.pairs.for_each_of(
        index, [&](std::uint32_t record, std::uint32_t) { world.pair_contacts[record].cache_valid = false; });
    reshape_body(world, index);
  } else if (edit.pose) {
    world.poses[index] = old_pose;
    move_body(world, index, def.pose);
  }
  if (edit.filter) enter_move_set(world, index);
}

// Poses are mostly set by rising index, but in more arrays than the processor follows by itself.
void prefetch_later_moves(const WorldData& world, std::uint32_t body) {
  constexpr std::size_t bodies_ahead = 12;
  const std::size_t later = body + bodies_ahead;
  if (later >= world.body_slots()) return;
  prefetch(world.poses[later].position.x);
  prefetch(world.proxies[later]);
  prefetch(world.boxes[later].min.x);
  prefetch(world.turned_boxes[later].min.x);
}

// A kinematic body that stands still has nothing to be awake for.
void settle_wakefulness(WorldData& world, std::uint32_t body, bool awake) {
  mark_awake(world, body, false);
  if (awake) wake_body(world, body);
}

}  // namespace

Error detail::unknown_body(BodyId id) {
  if (id.index == BodyId::none) return {"the handle names no body"};
  return {"body " + std::to_string(id.index) + " (generation " + std::to_string(id.generation) +
          ") was removed or is not of this world"};
}

void detail::grow_bodies(WorldData& world, std::size_t count) {
  world.edited.bodies.insert_range(world.body_slots(), count);
  const auto grow = [&](auto&... arrays) { (arrays.resize(count), ...); };
  grow(world.definitions, world.colliders, world.masses, world.poses, world.movements);
  grow(world.proxies, world.boxes, world.turned_boxes);
  world.pairs.grow(count);
  for (IndexSet* set : body_sets(world)) set->grow(count);
  for (IndexSet* set : {&world.scratch.active_bodies, &world.scratch.marked_bodies}) set->grow(count);
}

BodyDef detail::read_body(const WorldData& world, std::uint32_t body) {
  const auto& [shape, mass, density, user_data, sensor, nearest_hit_only, ignored, joints, centre, inertia, rolling,
               surface_velocity, materials, target] = world.definitions[body];
  const auto& [touched_shape, friction, restitution, half_thickness] = world.colliders[body];
  const Movement& m = world.movements[body];
  const BodyProxy& proxy = world.proxies[body];
  // clang-format off
  return {world.poses[body], shape, m.motion, sensor, nearest_hit_only, proxy.layers, proxy.mask,
          world.awake.contains(body), m.can_sleep, m.velocity, m.angular_velocity, mass, density, friction, restitution,
          m.linear_damping, m.angular_damping, m.gravity_scale, user_data, centre, inertia, m.lock, rolling,
          surface_velocity, materials, target};
  // clang-format on
}

void detail::write_body(WorldData& world, std::uint32_t body, const BodyDef& def) {
  // A new field of `BodyDef` fails to compile here until it has a home.
  const auto& [pose, shape, motion, sensor, nearest_hit_only, layers, mask, awake, can_sleep, velocity, spin, mass,
               density, friction, restitution, linear_damping, angular_damping, gravity_scale, user_data, centre,
               inertia, lock, rolling, surface_velocity, materials, target] = def;
  ColdDefinition& cold = world.definitions[body];
  if (!cold.joints.empty()) ++world.joint_changes;
  const bool is_same = world.proxies[body].alive && is_same_shape(cold.shape, shape) && cold.sensor == sensor &&
                       world.movements[body].motion == motion;
  cold = {shape,
          mass,
          density,
          user_data,
          sensor,
          nearest_hit_only,
          std::move(cold.ignored),
          std::move(cold.joints),
          centre,
          inertia,
          rolling,
          surface_velocity,
          materials,
          target};
  world.colliders[body] = {is_same ? world.colliders[body].shape : contact_shape(def), friction, restitution};
  if (motion == BodyMotion::dynamic)
    world.colliders[body].half_thickness = half_thickness_of(world.colliders[body].shape);
  world.poses[body] = pose;
  Movement& m = world.movements[body];
  m = {{}, {}, motion, can_sleep, lock, linear_damping, angular_damping, gravity_scale, m.force, m.torque, m.rest_time};
  world.locked.assign(body, motion == BodyMotion::dynamic && lock != AxisLocks{});
  world.textured.assign(body, is_textured(def));
  world.targeted.assign(body, target.has_value());
  world.aimed.assign(body, target.has_value());
  write_velocity(world, body, velocity, spin);

  BodyProxy& proxy = world.proxies[body];
  const bool is_ray = std::holds_alternative<Ray>(shape);
  const PairRank rank = sensor || is_ray ? PairRank::probe : static_cast<PairRank>(motion);
  proxy = {proxy.fat_box, layers, mask, proxy.generation, rank, true};
  proxy.ray = is_ray;
  // Even a static ray must see static bodies.
  proxy.fixed = motion == BodyMotion::fixed && !is_ray;
  proxy.half_space = std::holds_alternative<HalfSpace>(shape);
  note_exceptions(world, body);
}

void detail::note_exceptions(WorldData& world, std::uint32_t body) {
  const ColdDefinition& cold = world.definitions[body];
  world.proxies[body].exempt = exempt_bits_of(world, body);
  world.jointed.assign(body, !cold.joints.empty());
  world.edited.bodies.insert(body);
}

void detail::refilter_pair(WorldData& world, std::uint32_t a, std::uint32_t b) {
  // Either would do; a static one may be a floor with many pairs and sleepers.
  enter_move_set(world, leads_pair(world, a, b) ? b : a);
}

Result<BodyId> World::add(const BodyDef& def) {
  if (auto checked = check_body(def); !checked) return checked.error();
  const Result<BodyMass> derived = derive_mass(def);
  if (!derived) return derived.error();
  WorldData& world = *data_;
  const Result<std::uint32_t> index = take_body_slot(world);
  if (!index) return index.error();

  IMPINGE_ASSERT(!world.proxies[*index].alive && world.pairs.count_of(*index) == 0);
  write_body(world, *index, def);
  world.poses[*index] = with_unit_rotation(def.pose);
  world.masses[*index] = *derived;
  place_body(world, *index);
  settle_wakefulness(world, *index, def.awake || has_velocity(def));
  return world.id_of(*index);
}

Result<> World::remove(BodyId id) {
  WorldData& world = *data_;
  if (!world.contains(id)) return unknown_body(id);
  const std::vector<std::uint32_t>& joints = world.definitions[id.index].joints;
  while (!joints.empty()) delete_joint(world, joints.back());
  world.edited.bodies.insert(id.index);
  world.edited.free_lists = true;
  close_pairs_of(world, id.index);
  world.index_of(id.index).remove(id.index);
  for (const std::uint32_t other : world.definitions[id.index].ignored) note_ignored(world, other, id.index, false);
  for (IndexSet* set : body_sets(world)) set->erase(id.index);
  world.definitions[id.index] = {};
  world.colliders[id.index] = {};
  world.movements[id.index] = {};
  world.proxies[id.index] = {.generation = id.generation + 1};
  world.free_bodies.insert(id.generation + 1 == last_generation ? world.free_bodies.begin() : world.free_bodies.end(),
                           id.index);
  return {};
}

bool World::contains(BodyId id) const { return data_->contains(id); }

BodyId World::body_at(std::uint32_t index) const {
  return index < data_->proxies.size() && data_->proxies[index].alive ? data_->id_of(index) : BodyId{};
}

std::vector<BodyId> World::bodies() const {
  std::vector<BodyId> ids;
  for (std::uint32_t index = 0; index < data_->proxies.size(); ++index) {
    if (data_->proxies[index].alive) ids.push_back(data_->id_of(index));
  }
  return ids;
}

Result<BodyDef> World::body(BodyId id) const {
  if (!contains(id)) return unknown_body(id);
  return read_body(*data_, id.index);
}

Result<Pose> World::pose(BodyId id) const {
  if (!contains(id)) return unknown_body(id);
  return data_->poses[id.index];
}

Result<BodyVelocity> World::velocity(BodyId id) const {
  if (!contains(id)) return unknown_body(id);
  return BodyVelocity{data_->movements[id.index].velocity, data_->movements[id.index].angular_velocity};
}

Result<Vec3> World::velocity_at(BodyId id, const Vec3& point) const {
  if (!contains(id)) return unknown_body(id);
  if (auto checked = check_vector(point, "the point"); !checked) return checked.error();
  return data_->velocity_at(id.index, point);
}

Result<Aabb> World::bounds(BodyId id) const {
  if (!contains(id)) return unknown_body(id);
  return data_->boxes[id.index];
}

Result<> World::set_body(BodyId id, const BodyDef& def) {
  WorldData& world = *data_;
  if (!world.contains(id)) return unknown_body(id);
  const BodyDef body = read_body(world, id.index);
  BodyDef next = def;
  const auto movement_of = [](const BodyDef& of) {
    return std::tie(of.pose, of.velocity, of.angular_velocity, of.motion);
  };
  if (next.target == body.target && movement_of(next) != movement_of(body)) next.target.reset();
  if (auto checked = check_body(next); !checked) return checked;
  if (next.pose != body.pose) next.pose = with_unit_rotation(def.pose);
  const BodyEdit edit(body, next);
  if (edit.mass) {
    const Result<BodyMass> derived = derive_mass(next);
    if (!derived) return derived.error();
    world.masses[id.index] = *derived;
  }

  if (edit.disturbs()) disturb_body(world, id.index);
  apply_edit(world, id.index, next, edit);
  if (body.awake && !def.awake) {
    sleep_body(world, id.index);
  } else if (edit.disturbs() || def.awake != body.awake) {
    settle_wakefulness(world, id.index, true);
  }
  return {};
}

Result<> World::set_pose(BodyId id, const Pose& pose) {
  WorldData& world = *data_;
  if (!world.contains(id)) return unknown_body(id);
  if (!is_usable(pose)) return impinge::validate(pose);
  prefetch_later_moves(world, id.index);
  drop_target(world, id.index);
  if (pose == world.poses[id.index]) return {};
  disturb_body(world, id.index);
  move_body(world, id.index, with_unit_rotation(pose));
  return {};
}

Result<> World::move_to(BodyId id, const Pose& target) {
  WorldData& world = *data_;
  if (!world.contains(id)) return unknown_body(id);
  if (auto checked = check_target(world.movements[id.index].motion, target); !checked) return checked;
  world.definitions[id.index].target = target;
  world.targeted.insert(id.index);
  world.aimed.insert(id.index);
  world.edited.bodies.insert(id.index);
  return {};
}

Result<> World::set_shape(BodyId id, const Shape& shape) {
  Result<BodyDef> def = body(id);
  if (!def) return def.error();
  def->shape = shape;
  return set_body(id, *def);
}

Result<> World::set_layers(BodyId id, std::uint32_t layers, std::uint32_t mask) {
  Result<BodyDef> def = body(id);
  if (!def) return def.error();
  def->layers = layers;
  def->mask = mask;
  return set_body(id, *def);
}

Result<> World::set_velocity(BodyId id, const Vec3& velocity, const Vec3& angular_velocity) {
  if (!contains(id)) return unknown_body(id);
  const BodyMotion motion = data_->movements[id.index].motion;
  if (auto checked = check_velocity(motion, velocity, angular_velocity); !checked) return checked;
  drop_target(*data_, id.index);
  write_velocity(*data_, id.index, velocity, angular_velocity);
  settle_wakefulness(*data_, id.index, true);
  return {};
}

Result<> World::set_awake(BodyId id, bool awake) {
  if (!contains(id)) return unknown_body(id);
  (awake ? wake_body : sleep_body)(*data_, id.index);
  return {};
}

Result<> World::set_ignored(BodyId a, BodyId b, bool ignored) {
  WorldData& world = *data_;
  if (!world.contains(a)) return unknown_body(a);
  if (!world.contains(b)) return unknown_body(b);
  if (a == b) return Error{"a body cannot ignore itself"};
  if (ignored == std::ranges::binary_search(world.definitions[a.index].ignored, b.index)) return {};
  note_ignored(world, a.index, b.index, ignored);
  note_ignored(world, b.index, a.index, ignored);
  refilter_pair(world, a.index, b.index);
  wake_body(world, a.index);
  wake_body(world, b.index);
  return {};
}

Result<> World::refilter(BodyId id) {
  if (!contains(id)) return unknown_body(id);
  disturb_body(*data_, id.index);
  enter_move_set(*data_, id.index);
  return {};
}

void World::set_pair_filter(PairFilter filter) {
  data_->pair_filter = std::move(filter);
  ++data_->filter_changes;
  for (const BodyId id : bodies()) {
    wake_body(*data_, id.index);
    enter_move_set(*data_, id.index);
  }
}

}  // namespace impinge
