#include "bindings.h"
#include "body_fields.h"
#include "held_world.h"
#include "impinge/scene/saved_world.h"

namespace impinge::python {
namespace {

std::unique_ptr<HeldWorld> make_world(Object box_margin, Object contact_margin, Object reuse_distance) {
  auto held = std::make_unique<HeldWorld>();
  held->write() =
      checked(World::create({to_number(box_margin, "box_margin"), to_number(contact_margin, "contact_margin"),
                             to_number(reuse_distance, "reuse_distance")}));
  return held;
}

py::object save_world(HeldWorld& held) {
  return py::bytes(
      held.reading([](const World& world) { return without_gil([&] { return to_json(world.state()); }); }));
}

void restore_world(HeldWorld& held, const std::string& text) {
  held.restore(checked(without_gil([&] { return world_state_from_json(text); })));
}

py::object add_body(HeldWorld& held, Object options) {
  BodyDef def;
  set_fields(def, options);
  return from_body(checked(held.write().add(def)));
}

void set_body(HeldWorld& held, Object body, Object options) {
  const BodyId id = to_body(body);
  BodyDef def = checked(held.read().body(id));
  set_fields(def, options);
  checked(held.write().set_body(id, def));
}

void set_body_poses(HeldWorld& held, const py::list& bodies, const py::list& poses) {
  std::vector<std::pair<BodyId, Pose>> moves;
  for (std::size_t i = 0; i < bodies.size(); ++i) moves.emplace_back(to_body(bodies[i]), to_pose(poses[i], "pose"));
  World& world = held.write();
  for (const auto& move : moves) checked(world.pose(move.first));
  for (const auto& [id, pose] : moves) checked(world.set_pose(id, pose));
}

py::object body_poses(const HeldWorld& held, Object bodies) {
  std::vector<Pose> poses;
  for (const py::handle body : bodies) {
    const BodyId id = to_body(body);
    poses.push_back(checked(held.read().pose(id)));
  }
  static_assert(sizeof(Pose) == 7 * sizeof(double));
  return Doubles({poses.size(), std::size_t{7}}, reinterpret_cast<const double*>(poses.data()));
}

void push_body(HeldWorld& held, const std::string& how, Object body, Object vector, Object point) {
  const BodyId id = to_body(body);
  const Vec3 push = to_vec(vector, how);
  const std::optional<Vec3> at = point.is_none() ? std::nullopt : std::optional(to_vec(point, "point"));
  World& world = held.write();
  if (how == "torque") return checked(world.add_torque(id, push));
  checked(how == "force" ? world.add_force(id, push, at) : world.add_impulse(id, push, at));
}

py::list from_bodies(const std::vector<BodyId>& ids) {
  py::list list;
  for (const BodyId id : ids) list.append(from_body(id));
  return list;
}

std::vector<BodyContacts> contacts_among(const HeldWorld& held, Object a, Object b) {
  if (a.is_none()) return held.read().contacts();
  const BodyId first = to_body(a);
  if (b.is_none()) return checked(held.read().contacts(first));
  const BodyId second = to_body(b);
  return {checked(held.read().contacts(first, second))};
}

py::object world_contacts(const HeldWorld& held, Object a, Object b) {
  py::list list;
  for (const BodyContacts& pair : contacts_among(held, a, b)) {
    py::list ages;
    py::list impulses;
    for (const ContactHistory& history : pair.history) {
      ages.append(history.age);
      impulses.append(history.normal_impulse);
    }
    if (pair.contacts.empty()) continue;
    list.append(py::make_tuple(from_body(pair.a), from_body(pair.b), pair.sensor, from_contacts(pair.contacts), ages,
                               impulses));
  }
  return list;
}

py::object world_pairs(const HeldWorld& held) {
  const World& world = held.read();
  std::vector<BodyId> ends;
  for (const BodyPair& pair : world.pairs()) ends.insert(ends.end(), {world.body_at(pair.a), world.body_at(pair.b)});
  return from_bodies(ends);
}

/// Gives a method that takes a body.
template <typename Use>
auto on_body(Use use) {
  return [use](HeldWorld& held, Object body) {
    const BodyId id = to_body(body);
    return use(held, id);
  };
}

}  // namespace

void bind_world(py::module_& module) {
  py::class_<HeldWorld>(module, "World")
      .def(py::init(&make_world))
      .def("save", save_world)
      .def("restore", restore_world)
      .def("add", add_body)
      .def("set", set_body)
      .def("set_poses", set_body_poses)
      .def("poses", body_poses)
      .def("push", push_body)
      .def("move_to",
           [](HeldWorld& held, Object body, Object pose) {
             const BodyId id = to_body(body);
             const Pose target = to_pose(pose, "target");
             checked(held.write().move_to(id, target));
           })
      .def("contacts", world_contacts)
      .def("pairs", world_pairs)
      .def("count", [](const HeldWorld& held) { return held.read().counts().bodies; })
      .def("bodies", [](const HeldWorld& held) { return from_bodies(held.read().bodies()); })
      .def("remove", on_body([](HeldWorld& held, BodyId id) { checked(held.write().remove(id)); }))
      .def("refilter", on_body([](HeldWorld& held, BodyId id) { checked(held.write().refilter(id)); }))
      .def("contains", on_body([](HeldWorld& held, BodyId id) { return held.read().contains(id); }))
      .def("body", on_body([](HeldWorld& held, BodyId id) { return get_fields(checked(held.read().body(id))); }))
      .def("bounds", on_body([](HeldWorld& held, BodyId id) { return from_box(checked(held.read().bounds(id))); }))
      .def("mass",
           on_body([](HeldWorld& held, BodyId id) { return from_mass(checked(held.read().mass_properties(id))); }))
      .def("use_filter",
           [](HeldWorld& held, bool on) { held.write().set_pair_filter(on ? held.pair_filter() : nullptr); })
      .def("set_ignored", [](HeldWorld& held, Object a, Object b, bool ignored) {
        const BodyId first = to_body(a);
        const BodyId second = to_body(b);
        checked(held.write().set_ignored(first, second, ignored));
      });
}

}  // namespace impinge::python
