#include <algorithm>

#include "bindings.h"
#include "held_world.h"

namespace impinge::python {
namespace {

/// The items of a tuple or a list of this length.
py::tuple to_parts(py::handle value, std::size_t count, const std::string& complaint) {
  if ((!PyTuple_Check(value.ptr()) && !PyList_Check(value.ptr())) || py::len(value) != count) raise({complaint});
  return {py::reinterpret_borrow<py::object>(value)};
}

void take_setting(bool& field, py::handle value, const std::string&) { field = to_flag(value); }
void take_setting(double& field, py::handle value, const std::string& name) { field = to_number(value, name); }
void take_setting(Vec3& field, py::handle value, const std::string& name) { field = to_vec(value, name); }
void take_setting(BodyId& field, py::handle value, const std::string&) {
  field = value.is_none() ? BodyId{} : to_body(value);
}
void take_setting(std::uint64_t& field, py::handle value, const std::string& name) {
  field = to_count(value, name, UINT64_MAX);
}

void take_setting(JointType& field, py::handle value, const std::string& name) {
  const auto found = std::ranges::find(joint_type_names, to_text(value, name));
  if (found == joint_type_names.end())
    raise({R"(type must be "fixed", "hinge", "slider", "ball", "distance" or "wheel")"});
  field = static_cast<JointType>(found - joint_type_names.begin());
}

void take_setting(JointLimits& field, py::handle value, const std::string& name) {
  const Doubles ends = to_doubles(value, name);
  if (ends.size() != 2) raise({name + " must be two numbers, the lower and the upper"});
  field = {ends.data()[0], ends.data()[1]};
}

void take_setting(JointMotor& field, py::handle value, const std::string& name) {
  const py::tuple parts = to_parts(value, 3, name + " must be a Motor");
  field = {to_number(parts[0], "speed"), std::nullopt, to_number(parts[2], "max_force")};
  if (!parts[1].is_none()) field.position = to_number(parts[1], "position");
}

void take_setting(JointSpring& field, py::handle value, const std::string& name) {
  const py::tuple parts = to_parts(value, 3, name + " must be a Spring");
  field = {to_number(parts[0], "stiffness"), to_number(parts[1], "damping"), to_number(parts[2], "rest")};
}

template <typename Value>
void take_setting(std::optional<Value>& field, py::handle value, const std::string& name) {
  field.reset();
  if (!value.is_none()) take_setting(field.emplace(), value, name);
}

void take_settings(JointDef& def, const py::dict& options) {
  for (const auto& option : options) {
    const std::string name = to_text(option.first, "an option's name");
    bool is_known = false;
    for_each_joint_field(def, [&](const char* own, auto& field) {
      if (name != own) return;
      take_setting(field, option.second, name);
      is_known = true;
    });
    if (!is_known) raise({"a joint has no option \"" + name + "\""});
  }
}

template <typename Plain>
py::object from_setting(const Plain& field) {
  return py::cast(field);
}
py::object from_setting(const Vec3& field) { return from_vec(field); }
py::object from_setting(const BodyId& field) { return field == BodyId{} ? py::none() : from_body(field); }
py::object from_setting(const JointType& field) { return from_text(joint_type_names[static_cast<std::size_t>(field)]); }
py::object from_setting(const JointLimits& field) { return py::make_tuple(field.lower, field.upper); }
py::object from_setting(const JointSpring& field) { return py::make_tuple(field.stiffness, field.damping, field.rest); }
py::object from_setting(const JointMotor& field) {
  return py::make_tuple(field.speed, field.position ? py::cast(*field.position) : py::none(), field.max_force);
}
template <typename Value>
py::object from_setting(const std::optional<Value>& field) {
  return field ? from_setting(*field) : py::none();
}

py::object add_joint(HeldWorld& held, Object options) {
  JointDef def;
  take_settings(def, options);
  return from_joint(checked(held.write().add_joint(def)));
}

void set_joint(HeldWorld& held, Object joint, Object options) {
  const JointId id = to_joint(joint);
  JointDef def = checked(held.read().joint(id));
  take_settings(def, options);
  checked(held.write().set_joint(id, def));
}

py::dict get_joint(const HeldWorld& held, Object joint) {
  const JointId id = to_joint(joint);
  const JointDef def = checked(held.read().joint(id));
  py::dict fields;
  for_each_joint_field(def, [&](const char* name, const auto& field) { fields[name] = from_setting(field); });
  return fields;
}

py::tuple read_joint(const HeldWorld& held, Object joint) {
  const JointId id = to_joint(joint);
  const auto [position, speed, travel, steer, swing, gap, force, torque, broken] =
      checked(held.read().joint_reading(id));
  return py::make_tuple(position, speed, travel, steer, swing, gap, from_vec(force), from_vec(torque), broken);
}

py::list list_joints(const HeldWorld& held, Object body) {
  const std::optional<BodyId> of = body.is_none() ? std::nullopt : std::optional(to_body(body));
  py::list list;
  for (const JointId id : of ? checked(held.read().joints(*of)) : held.read().joints()) list.append(from_joint(id));
  return list;
}

}  // namespace

void bind_joints(py::module_& module) {
  module.def("add_joint", add_joint);
  module.def("set_joint", set_joint);
  module.def("get_joint", get_joint);
  module.def("read_joint", read_joint);
  module.def("list_joints", list_joints);
  module.def("contains_joint", [](const HeldWorld& held, Object joint) {
    const JointId id = to_joint(joint);
    return held.read().contains_joint(id);
  });
  module.def("remove_joint", [](HeldWorld& held, Object joint) {
    const JointId id = to_joint(joint);
    checked(held.write().remove_joint(id));
  });
}

}  // namespace impinge::python
