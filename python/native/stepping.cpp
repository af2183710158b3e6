// Updating and stepping a world, and what a frame then reads of it.

#include "bindings.h"
#include "held_world.h"
#include "impinge/dynamics/step.h"
#include "impinge/world/drawing.h"
#include "interruptible.h"

namespace impinge::python {
namespace {

py::list from_events(const std::vector<ContactEvent>& events) {
  py::list list;
  for (const auto& [change, a, b, sensor, point, normal, speed, impulse, user_data_a, user_data_b] : events) {
    list.append(py::make_tuple(change == ContactChange::begin ? "begin" : "end", from_body(a), from_body(b), sensor,
                               from_vec(point), from_vec(normal), speed, impulse, user_data_a, user_data_b));
  }
  return list;
}

py::list from_breaks(const std::vector<JointBreak>& breaks) {
  py::list list;
  for (const auto& [joint, a, b, force, torque, user_data] : breaks) {
    list.append(py::make_tuple(py::make_tuple(joint.index, joint.generation), a == BodyId{} ? py::none() : from_body(a),
                               from_body(b), from_vec(force), from_vec(torque), user_data));
  }
  return list;
}

py::object update_world(HeldWorld& held, Object filter, Object threads) {
  const Interruptible pool(threads);
  return from_events(held.updating(filter, [&](World& world) {
    return pool.run([&] {
      world.update(pool);
      return std::vector(world.events().begin(), world.events().end());
    });
  }));
}

StepSettings to_step_settings(const py::dict& given) {
  const auto number = [&](const char* name) { return to_number(given[name], name); };
  const StepSettings settings{.dt = number("dt"),
                              .gravity = to_vec(given["gravity"], "gravity"),
                              .substeps = static_cast<std::uint32_t>(to_count(given["substeps"], "substeps")),
                              .max_push_speed = number("max_push_speed"),
                              .bounce_speed = number("bounce_speed"),
                              .sleep_speed = number("sleep_speed"),
                              .sleep_time = number("sleep_time")};
  checked(validate(settings));
  return settings;
}

/// `hook` takes the fields of the edit, and gives back the last five.
void ask_hook(Object hook, ContactEdit& edit) {
  const py::tuple answer =
      hook(from_body(edit.a), from_body(edit.b), edit.user_data_a, edit.user_data_b, from_feature(edit.feature_a),
           from_feature(edit.feature_b), from_vec(edit.point), from_vec(edit.normal), edit.depth, edit.speed,
           edit.enabled, edit.friction, edit.restitution, edit.rolling_resistance, from_vec(edit.surface_velocity));
  edit.enabled = to_flag(answer[0]);
  edit.friction = to_number(answer[1], "friction");
  edit.restitution = to_number(answer[2], "restitution");
  edit.rolling_resistance = to_number(answer[3], "rolling_resistance");
  edit.surface_velocity = to_vec(answer[4], "surface_velocity");
}

py::tuple step_world(HeldWorld& held, Object filter, Object hook, Object steps, Object options, Object threads) {
  const std::uint64_t count = to_count(steps, "steps", UINT64_MAX);
  const StepSettings settings = to_step_settings(options);
  const Interruptible pool(threads);
  const bool has_hook = !hook.is_none();
  const auto hooked = [&](ContactEdit& edit) { held.call_back([&] { ask_hook(hook, edit); }); };
  std::vector<ContactEvent> events;
  std::vector<JointBreak> breaks;
  checked(held.updating(filter, [&](World& world) {
    return pool.run([&]() -> Result<> {
      for (std::uint64_t done = 0; done < count && !held.failed() && !pool.stop_requested(); ++done) {
        Result<> stepped = has_hook ? step(world, settings, hooked, pool) : step(world, settings, pool);
        if (!stepped) return stepped;
        events.insert(events.end(), world.events().begin(), world.events().end());
        breaks.insert(breaks.end(), world.broken_joints().begin(), world.broken_joints().end());
      }
      return {};
    });
  }));
  return py::make_tuple(from_events(events), from_breaks(breaks));
}

py::object body_velocities(const HeldWorld& held, Object bodies) {
  std::vector<BodyVelocity> velocities;
  for (const py::handle body : bodies) {
    const BodyId id = to_body(body);
    velocities.push_back(checked(held.read().velocity(id)));
  }
  static_assert(sizeof(BodyVelocity) == 6 * sizeof(double));
  return Doubles({velocities.size(), std::size_t{6}}, reinterpret_cast<const double*>(velocities.data()));
}

py::tuple draw_world(const HeldWorld& held, bool shapes, bool boxes, bool contacts, bool joints, Object size) {
  const DrawOptions options{shapes, boxes, contacts, joints, to_number(size, "size")};
  std::vector<Vec3> ends;
  std::vector<std::uint32_t> labels;
  checked(draw(
      held.read(),
      [&](const DrawnLine& line) {
        ends.insert(ends.end(), {line.from, line.to});
        labels.insert(labels.end(), {static_cast<std::uint32_t>(line.kind), line.body.index});
      },
      options));
  return py::make_tuple(from_points(ends), py::array_t<std::uint32_t>(std::ssize(labels), labels.data()));
}

}  // namespace

void bind_stepping(py::module_& module) {
  module.def("update_world", update_world);
  module.def("step_world", step_world);
  module.def("body_velocities", body_velocities);
  module.def("draw_world", draw_world);
  module.def("moved_bodies", [](const HeldWorld& held) {
    const std::vector moved(held.read().moved().begin(), held.read().moved().end());
    py::list list;
    for (const BodyId id : moved) list.append(from_body(id));
    return list;
  });
  const py::class_<WorldSnapshot> snapshot(module, "Snapshot");
  module.def("take_snapshot", [](HeldWorld& held) { return held.write().snapshot(); });
  module.def("roll_back", [](HeldWorld& held, const WorldSnapshot& to) { held.write().roll_back(to); });
}

}  // namespace impinge::python
