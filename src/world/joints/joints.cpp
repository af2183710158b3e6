// Adding, reading, changing and removing joints.

#include "world/joints/joints.h"

#include <algorithm>

#include "world/bodies/body_checks.h"
#include "world/bookkeeping.h"
#include "world/joints/joint_checks.h"
#include "world/joints/joint_frames.h"

namespace impinge {

using namespace detail;

namespace {

Error unknown_joint(JointId id) {
  if (id.index == JointId::none) return {"the handle names no joint"};
  return {"joint " + std::to_string(id.index) + " (generation " + std::to_string(id.generation) +
          ") was removed, by itself or with a body, or is not of this world"};
}

void for_each_end(const JointDef& def, auto visit) {
  if (def.a != BodyId{}) visit(def.a.index);
  visit(def.b.index);
}

void note_joint(WorldData& world, const JointState& joint, bool is_listed) {
  for_each_end(joint.def, [&](std::uint32_t body) {
    std::vector<std::uint32_t>& joints = world.definitions[body].joints;
    const auto place = std::ranges::lower_bound(joints, joint.id.index);
    is_listed ? joints.insert(place, joint.id.index) : joints.erase(place);
    note_exceptions(world, body);
  });
  world.edited.joints.insert(joint.id.index);
  ++world.joint_changes;
  world.edited.free_lists = true;
}

/// Wakes its bodies and, if `refilters`, has their pair looked at again.
void disturb_joint(WorldData& world, const JointDef& def, bool refilters) {
  for_each_end(def, [&](std::uint32_t body) { wake_body(world, body); });
  if (refilters && def.a != BodyId{}) refilter_pair(world, def.a.index, def.b.index);
}

/// Which of its settings are there. The solver's rows follow from these.
auto parts_of(const JointDef& def) {
  return std::array{def.limits.has_value(),
                    def.motor.has_value(),
                    def.spring.has_value(),
                    def.cone.has_value(),
                    def.twist.has_value(),
                    def.steering.has_value(),
                    def.broken};
}

}  // namespace

bool detail::are_joined(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  if (world.definitions[b].joints.size() < world.definitions[a].joints.size()) std::swap(a, b);
  return std::ranges::any_of(world.definitions[a].joints, [&](std::uint32_t index) {
    const JointState& joint = world.joints[index];
    return other_end(joint, a) == b && holds(joint) && !joint.def.collide;
  });
}

void detail::grow_joints(WorldData& world, std::size_t count) {
  world.edited.joints.insert_range(world.joints.size(), count);
  world.joints.resize(count);
  world.broken_joints.reserve(world.joints.capacity());
}

void detail::list_joint(WorldData& world, const JointState& joint) {
  world.joints[joint.id.index] = joint;
  note_joint(world, joint, true);
}

void detail::delete_joint(WorldData& world, std::uint32_t index) {
  JointState& joint = world.joints[index];
  note_joint(world, joint, false);
  if (holds(joint)) disturb_joint(world, joint.def, true);
  joint = {.id = {JointId::none, joint.id.generation + 1}};
  const bool is_spent = joint.id.generation == last_generation;
  world.free_joints.insert(is_spent ? world.free_joints.begin() : world.free_joints.end(), index);
}

void detail::break_joint(WorldData& world, std::uint32_t index) {
  JointState& joint = world.joints[index];
  world.broken_joints.push_back({joint.id, joint.def.a, joint.def.b, joint.force, joint.torque, joint.def.user_data});
  joint.def.broken = true;
  ++world.joint_changes;
  joint.force = joint.torque = {};
  joint.row_forces = {};
  disturb_joint(world, joint.def, true);
}

Result<> detail::validate_joints(const WorldData& world) {
  std::size_t ends = 0;
  std::size_t living = 0;
  for (std::uint32_t index = 0; index < world.joints.size(); ++index) {
    const JointState& joint = world.joints[index];
    if (joint.id.index == JointId::none) continue;
    Result<> checked = check_joint_state(world, joint);
    if (joint.id.index != index || joint.id.generation == last_generation)
      checked = Error{"its handle is out of range"};
    if (!checked) return error_about("joint", index, checked.error());
    for_each_end(joint.def, [&](std::uint32_t body) {
      if (!std::ranges::binary_search(world.definitions[body].joints, index)) checked = Error{"a body of it lacks it"};
      ++ends;
    });
    if (!checked) return error_about("joint", index, checked.error());
    ++living;
  }
  for (const ColdDefinition& body : world.definitions) ends -= body.joints.size();
  if (ends != 0) return Error{"a body lists a joint that is not its own"};
  const auto is_free = [&](std::uint32_t index) { return world.joints[index].id.index == JointId::none; };
  if (living + world.free_joints.size() != world.joints.size() || !std::ranges::all_of(world.free_joints, is_free))
    return Error{"the free list does not hold exactly the removed joints"};
  return {};
}

Result<JointId> World::add_joint(const JointDef& def) {
  WorldData& world = *data_;
  if (auto checked = check_new_joint(world, def); !checked) return checked.error();
  JointState joint = attach_joint(world, {}, def);
  if (auto checked = check_joint_state(world, joint); !checked) return checked.error();
  auto index = static_cast<std::uint32_t>(world.joints.size());
  if (!world.free_joints.empty() && world.joints[world.free_joints.back()].id.generation != last_generation) {
    index = world.free_joints.back();
    world.free_joints.pop_back();
  } else {
    grow_joints(world, index + 1);
  }
  joint.id = {index, world.joints[index].id.generation};
  list_joint(world, joint);
  // Bodies that were added asleep, as a ragdoll that lies ready, stay so.
  if (def.a != BodyId{}) refilter_pair(world, def.a.index, def.b.index);
  for_each_end(def, [&](std::uint32_t body) {
    if (!world.changed.contains(body) || world.awake.contains(body)) wake_body(world, body);
  });
  return joint.id;
}

Result<> World::remove_joint(JointId id) {
  if (!contains_joint(id)) return unknown_joint(id);
  delete_joint(*data_, id.index);
  return {};
}

bool World::contains_joint(JointId id) const {
  return id.index < data_->joints.size() && data_->joints[id.index].id == id;
}

std::vector<JointId> World::joints() const {
  std::vector<JointId> ids;
  for (const JointState& joint : data_->joints) {
    if (joint.id.index != JointId::none) ids.push_back(joint.id);
  }
  return ids;
}

Result<std::vector<JointId>> World::joints(BodyId id) const {
  if (!contains(id)) return unknown_body(id);
  std::vector<JointId> ids;
  for (const std::uint32_t joint : data_->definitions[id.index].joints) ids.push_back(data_->joints[joint].id);
  return ids;
}

Result<JointDef> World::joint(JointId id) const {
  if (!contains_joint(id)) return unknown_joint(id);
  return present_definition(*data_, data_->joints[id.index]);
}

Result<JointReading> World::joint_reading(JointId id) const {
  if (!contains_joint(id)) return unknown_joint(id);
  return read_joint(*data_, data_->joints[id.index]);
}

Result<> World::set_joint(JointId id, const JointDef& def) {
  if (!contains_joint(id)) return unknown_joint(id);
  WorldData& world = *data_;
  JointState& joint = world.joints[id.index];
  const JointDef old = joint.def;
  if (def.type != old.type || def.a != old.a || def.b != old.b)
    return Error{"a joint's type and bodies cannot change: remove it, and add another"};
  JointDef next = def;
  const auto placement = [](auto& of) {
    return std::tie(of.anchor, of.axis, of.anchor_b, of.axis_b, of.position, of.travel, of.steer);
  };
  placement(next) = placement(old);
  if (auto checked = check_joint(world, next); !checked) return checked;
  if (next == old) return {};
  if (is_rod(next) && !is_rod(old)) joint.held = read_joint(world, joint).position;
  if (parts_of(next) != parts_of(old)) joint.row_forces = {};
  if (next.broken) joint.force = joint.torque = {};
  joint.def = next;
  world.edited.joints.insert(id.index);
  ++world.joint_changes;
  disturb_joint(world, next, next.broken != old.broken || next.collide != old.collide);
  return {};
}

Result<> World::set_motor(JointId id, const std::optional<JointMotor>& motor) {
  if (!contains_joint(id)) return unknown_joint(id);
  JointDef def = data_->joints[id.index].def;
  def.motor = motor;
  return set_joint(id, def);
}

std::span<const JointBreak> World::broken_joints() const { return data_->broken_joints; }

}  // namespace impinge
