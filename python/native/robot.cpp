#include <algorithm>
#include <array>
#include <cstring>

#include "bindings.h"
#include "held_robot.h"
#include "impinge/robot_file/robot_file.h"

namespace impinge::python {
namespace {

RobotJointType to_robot_joint_type(py::handle value, const std::string& name) {
  const auto known = std::ranges::find(robot_joint_type_names, to_text(value, name));
  if (known == robot_joint_type_names.end()) {
    raise({name + " must be fixed, revolute, continuous, prismatic, planar or floating"});
  }
  return static_cast<RobotJointType>(known - robot_joint_type_names.begin());
}

py::str from_robot_joint_type(RobotJointType type) {
  return from_text(robot_joint_type_names[static_cast<std::size_t>(type)]);
}

/// The fields of one of the package's dataclasses, in their order.
py::tuple fields_of(py::handle item) { return py::reinterpret_borrow<py::object>(item); }

RobotLink to_robot_link(const py::tuple& given) {
  RobotLink link{
      to_text(given[0], "a link's name"), {}, to_number(given[2], "mass"), to_vec(given[3], "centre_of_mass")};
  for (const py::handle child : given[1]) {
    link.shapes.push_back({to_shape(fields_of(child)[0]), to_pose(fields_of(child)[1], "a shape's pose")});
  }
  const std::vector<Vec3> rows = to_points(given[4], "inertia");
  if (rows.size() != 3) raise({"inertia must be a 3x3 matrix"});
  link.inertia = transposed({rows[0], rows[1], rows[2]});
  return link;
}

RobotJoint to_robot_joint(const py::tuple& given) {
  RobotJoint joint{to_text(given[0], "a joint's name"), to_robot_joint_type(given[1], "a joint's type"),
                   to_text(given[2], "parent"),         to_text(given[3], "child"),
                   to_pose(given[4], "origin"),         to_vec(given[5], "axis"),
                   to_number(given[6], "lower"),        to_number(given[7], "upper"),
                   to_number(given[8], "effort"),       to_number(given[9], "velocity")};
  if (given[10].is_none()) return joint;
  const py::tuple mimic = fields_of(given[10]);
  joint.mimic = {to_text(mimic[0], "a mimic's joint"), to_number(mimic[1], "multiplier"),
                 to_number(mimic[2], "offset")};
  return joint;
}

AttachedObject to_attached(const py::tuple& given) {
  return {to_text(given[0], "name"), to_text(given[1], "link"), to_shape(given[2]), to_pose(given[3], "pose"),
          to_names(given[4], "may_touch")};
}

HeldRobot make_robot(Object name, Object links, Object joints, Object disabled, Object attached, Object base,
                     Object pose) {
  RobotDef def{.name = to_text(name, "name"), .base = to_robot_joint_type(base, "base"), .pose = to_pose(pose, "pose")};
  for (const py::handle link : links) def.links.push_back(to_robot_link(fields_of(link)));
  for (const py::handle joint : joints) def.joints.push_back(to_robot_joint(fields_of(joint)));
  for (const py::handle object : attached) def.attached.push_back(to_attached(fields_of(object)));
  for (const py::handle pair : disabled) {
    const std::vector<std::string> names = to_names(pair, "each of disabled_pairs");
    if (names.size() != 2) raise({"each of disabled_pairs must be two names"});
    def.disabled_pairs.push_back({names[0], names[1]});
  }
  return {checked(without_gil([&] { return Robot::create(std::move(def)); }))};
}

py::list from_link_pairs(const std::vector<LinkNames>& pairs) {
  py::list list;
  for (const auto& [a, b] : pairs) list.append(py::make_tuple(from_text(a), from_text(b)));
  return list;
}

/// The arguments of `make_robot`.
py::tuple robot_arguments(const HeldRobot& held) {
  const RobotDef& def = held.robot.def();
  py::list links;
  for (const RobotLink& link : def.links) {
    py::list shapes;
    for (const CompoundChild& child : link.shapes)
      shapes.append(py::make_tuple(HeldShape{child.shape}, from_pose(child.pose)));
    const Mat3 rows = transposed(link.inertia);
    links.append(py::make_tuple(from_text(link.name), shapes, link.mass, from_vec(link.centre_of_mass),
                                from_points({rows.x, rows.y, rows.z})));
  }
  py::list joints;
  for (const RobotJoint& joint : def.joints) {
    py::object mimic = py::none();
    if (joint.mimic)
      mimic = py::make_tuple(from_text(joint.mimic->joint), joint.mimic->multiplier, joint.mimic->offset);
    joints.append(py::make_tuple(from_text(joint.name), from_robot_joint_type(joint.type), from_text(joint.parent),
                                 from_text(joint.child), from_pose(joint.origin), from_vec(joint.axis), joint.lower,
                                 joint.upper, joint.effort, joint.velocity, mimic));
  }
  py::list attached;
  for (const AttachedObject& object : def.attached) {
    attached.append(py::make_tuple(from_text(object.name), from_text(object.link), HeldShape{object.shape},
                                   from_pose(object.pose), from_names(object.may_touch)));
  }
  return py::make_tuple(from_text(def.name), links, joints, from_link_pairs(def.disabled_pairs), attached,
                        from_robot_joint_type(def.base), from_pose(def.pose));
}

py::tuple robot_from_file(Object urdf, Object srdf, Object packages, Object base, Object pose) {
  RobotFileOptions options{.base = to_robot_joint_type(base, "base"), .pose = to_pose(pose, "pose")};
  if (!srdf.is_none()) options.srdf = to_path(srdf);
  for (const py::handle folder : packages) options.packages.push_back(to_path(folder));
  const std::filesystem::path path = to_path(urdf);
  const RobotFile file = checked(without_gil([&] { return read_robot(path, options); }));
  return py::make_tuple(HeldRobot{file.robot}, from_names(file.warnings));
}

/// `answer(state)` gives a table of numbers, or a list of things that are laid out as its rows.
template <typename Answer>
Doubles for_each_state(const StateArray& states, std::size_t rows, std::size_t columns, const Answer& answer) {
  Doubles result(states.shape({rows, columns}));
  double* const numbers = result.mutable_data();
  checked(without_gil([&]() -> Result<> {
    for (std::size_t i = 0; i < states.count(); ++i) {
      const auto found = answer(states[i]);
      if (!found) return found.error();
      if (!found->empty()) std::memcpy(numbers + i * rows * columns, found->data(), rows * columns * sizeof(double));
    }
    return {};
  }));
  return result;
}

Doubles robot_link_poses(const HeldRobot& held, Object states) {
  static_assert(sizeof(Pose) == 7 * sizeof(double));
  return for_each_state({held.robot, states, "states"}, held.robot.links().size(), 7,
                        [&](std::span<const double> state) { return held.robot.link_poses(state); });
}

Doubles robot_jacobian(const HeldRobot& held, Object states, Object link, Object point) {
  const std::size_t index = checked(held.robot.link_index(to_text(link, "link")));
  const Vec3 local = to_vec(point, "point");
  return for_each_state({held.robot, states, "states"}, 6, held.robot.variables().size(),
                        [&](std::span<const double> state) { return held.robot.jacobian(state, index, local); });
}

}  // namespace

StateArray::StateArray(const Robot& robot, py::handle value, std::string_view name)
    : array_(to_doubles(value, name)), width_(robot.variables().size()) {
  if (array_.ndim() == 0 || static_cast<std::size_t>(array_.shape(array_.ndim() - 1)) != width_) {
    raise(
        {std::string(name) + " must have the shape (..., " + std::to_string(width_) + "): a number for each variable"});
  }
  for (const py::ssize_t side : shape()) count_ *= static_cast<std::size_t>(side);
}

std::vector<py::ssize_t> StateArray::shape(std::initializer_list<std::size_t> rest) const {
  std::vector<py::ssize_t> sides(array_.shape(), array_.shape() + array_.ndim() - 1);
  for (const std::size_t side : rest) sides.push_back(static_cast<py::ssize_t>(side));
  return sides;
}

std::vector<std::string> to_names(py::handle value, std::string_view name) {
  if (PyUnicode_Check(value.ptr()) || !py::isinstance<py::iterable>(value))
    raise({std::string(name) + " must be a list of names"});
  std::vector<std::string> names;
  for (const py::handle item : value) names.push_back(to_text(item, "a name in " + std::string(name)));
  return names;
}

py::list from_names(const std::vector<std::string>& names) {
  py::list list;
  for (const std::string& name : names) list.append(from_text(name));
  return list;
}

void bind_robot(py::module_& module) {
  py::class_<HeldRobot>(module, "Robot")
      .def(py::init(&make_robot))
      .def("arguments", robot_arguments)
      .def("variables",
           [](const HeldRobot& held) {
             py::list list;
             for (const RobotVariable& one : held.robot.variables())
               list.append(py::make_tuple(from_text(one.name), one.lower, one.upper));
             return list;
           })
      .def("link_names",
           [](const HeldRobot& held) {
             py::list list;
             for (const RobotLink& link : held.robot.links()) list.append(from_text(link.name));
             return list;
           })
      .def("shapeless_links", [](const HeldRobot& held) { return from_names(held.robot.shapeless_links()); })
      .def("checked_pairs", [](const HeldRobot& held) { return from_link_pairs(held.robot.checked_pairs()); })
      .def("link_poses", robot_link_poses)
      .def("jacobian", robot_jacobian)
      .def("attach", [](const HeldRobot& held,
                        const py::tuple& object) { return HeldRobot{checked(held.robot.attach(to_attached(object)))}; })
      .def("detach", [](const HeldRobot& held,
                        Object name) { return HeldRobot{checked(held.robot.detach(to_text(name, "name")))}; })
      .def("read_states", [](const HeldRobot& held, Object path) {
        const std::vector<double> states = checked(read_states(to_path(path), held.robot));
        const std::size_t width = held.robot.variables().size();
        return Doubles({states.size() / width, width}, states.data());
      });
  module.def("read_robot", robot_from_file);
}

}  // namespace impinge::python
