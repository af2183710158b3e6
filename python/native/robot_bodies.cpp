#include "impinge/robot/robot_bodies.h"

#include "bindings.h"
#include "held_robot.h"
#include "held_world.h"

namespace impinge::python {
namespace {

/// Python keeps the handles as plain numbers, so that they pickle along with their world.
RobotBodies to_robot_bodies(const HeldRobot& held, Object bodies, Object joints) {
  RobotBodies added{held.robot};
  for (const py::handle body : bodies) added.bodies.push_back(to_body(body));
  for (const py::handle joint : joints) added.joints.push_back(to_joint(joint));
  return added;
}

py::tuple add_robot(HeldWorld& world, const HeldRobot& held, Object given, Object friction, Object density,
                    Object layers, Object mask, Object motors) {
  const StateArray state(held.robot, given, "state");
  const RobotBodyOptions options{to_number(friction, "friction"), to_number(density, "density"),
                                 static_cast<std::uint32_t>(to_count(layers, "layers")),
                                 static_cast<std::uint32_t>(to_count(mask, "mask")), to_flag(motors)};
  const RobotBodies added = checked(RobotBodies::add(world.write(), held.robot, state.all(), options));
  py::list bodies;
  for (const BodyId id : added.bodies) bodies.append(from_body(id));
  py::list joints;
  for (const JointId id : added.joints) joints.append(from_joint(id));
  return py::make_tuple(bodies, joints, from_names(added.guessed));
}

}  // namespace

void bind_robot_bodies(py::module_& module) {
  py::class_<RobotBodies>(module, "RobotBodies")
      .def(py::init(&to_robot_bodies))
      .def("body",
           [](const RobotBodies& added, Object link) { return from_body(checked(added.body(to_text(link, "link")))); })
      .def("joint", [](const RobotBodies& added,
                       Object name) { return from_joint(checked(added.joint(to_text(name, "name")))); })
      .def("drive",
           [](const RobotBodies& added, HeldWorld& world, Object given, Object seconds) {
             const double time = to_number(seconds, "seconds");
             const StateArray target(added.robot, given, "target");
             checked(added.drive(world.write(), target.all(), time));
           })
      .def("state",
           [](const RobotBodies& added, HeldWorld& world) {
             const std::vector<double> state = checked(added.state(world.read()));
             return Doubles(static_cast<py::ssize_t>(state.size()), state.data());
           })
      .def("remove", [](const RobotBodies& added, HeldWorld& world) { checked(added.remove(world.write())); });
  module.def("add_robot", add_robot);
}

}  // namespace impinge::python
