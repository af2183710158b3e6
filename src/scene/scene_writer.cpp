#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "impinge/scene/scene.h"
#include "scene/character_fields.h"
#include "scene/scene_fields.h"
#include "scene/world_fields.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

using NamesByIndex = std::map<std::uint32_t, std::string>;

/// What reading would refuse must not be written.
Result<> check_writable(const Scene& scene) {
  if (Result<> valid = validate(scene.settings); !valid) return valid;
  std::vector<vehicle::Body> cars = scene.vehicles;
  const Result<vehicle::FieldResult> tried = vehicle::resolve_all(cars, scene.vehicle_shape, scene.vehicle_options);
  if (!tried) return Error{"vehicles: " + tried.error().message};
  const std::set<std::string> names(scene.vehicle_names.begin(), scene.vehicle_names.end());
  if (names.size() != cars.size() || scene.vehicle_names.size() != cars.size()) {
    return Error{"vehicle_names: each vehicle needs one name of its own"};
  }
  return {};
}

/// Of the `living` bodies or joints. One with no name in `given` is called `kind` and its index.
template <typename Id>
NamesByIndex names_by_index(const std::map<std::string, Id>& given, const std::vector<Id>& living, const char* kind) {
  NamesByIndex names;
  for (const auto& [name, id] : given) {
    if (std::ranges::binary_search(living, id)) names.emplace(id.index, repair_utf8(name));
  }
  for (const Id id : living) {
    std::string name = kind + (' ' + std::to_string(id.index));
    while (given.contains(name)) name += '\'';
    names.emplace(id.index, name);
  }
  return names;
}

std::vector<SceneJoint> show_joints(const World& world, const NamesByIndex& bodies, const NamesByIndex& joints) {
  std::vector<SceneJoint> shown;
  for (const JointId id : world.joints()) {
    const JointDef def = *world.joint(id);
    shown.push_back({joints.at(id.index), def, {}, bodies.at(def.b.index), *world.joint_reading(id)});
    if (def.a != BodyId{}) shown.back().a = bodies.at(def.a.index);
  }
  return shown;
}

SceneWorld show_world(const World& world, const NamesByIndex& names, SceneState& state) {
  SceneWorld shown{.settings = world.settings()};
  for (const BodyState& body : state.world.bodies) {
    SceneBody& entry = shown.bodies.emplace_back(SceneBody{names.at(body.id.index), body.def});
    for (const std::uint32_t other : body.ignored) entry.ignore.push_back(names.at(other));
    if (entry.def.mass) continue;
    entry.def.mass = body.def.motion == BodyMotion::dynamic ? world.mass_properties(body.id)->mass : 0;
    state.masses_from_density.push_back(static_cast<std::uint32_t>(shown.bodies.size() - 1));
  }
  return shown;
}

/// It takes a copy, since an update of the world itself would be one more than the run has had.
void write_touching(Fields& fields, World world, const NamesByIndex& names) {
  world.update();
  std::vector<BodyContacts> pairs = world.contacts();
  fields.list("touching", pairs, [&](Fields& inner, BodyContacts& pair) {
    std::string a = names.at(pair.a.index);
    std::string b = names.at(pair.b.index);
    Contact contact = *pair.contacts.deepest();
    Vec3 point = contact.position();
    inner("a", a);
    inner("b", b);
    inner("sensor", pair.sensor);
    inner("point", point);
    inner("normal", contact.normal);
    inner("depth", contact.depth);
    if (contact.is_ray_hit()) inner("ray_distance", contact.ray_distance);
  });
}

void write_events(Fields& fields, std::span<const SceneEvent> events, const World& world, const NamesByIndex& names) {
  fields.objects("events", events.size(), [&](Fields& inner, std::size_t i) {
    auto [step, event] = events[i];
    std::string change = event.change == ContactChange::begin ? "begin" : "end";
    std::string a = world.contains(event.a) ? names.at(event.a.index) : "";
    std::string b = world.contains(event.b) ? names.at(event.b.index) : "";
    inner("step", step);
    inner("change", change);
    inner("a", a);
    inner("b", b);
    inner("sensor", event.sensor);
    inner.unless_default("user_data_a", event.user_data_a);
    inner.unless_default("user_data_b", event.user_data_b);
    if (event.change == ContactChange::end) return;
    inner("point", event.point);
    inner("normal", event.normal);
    inner("speed", event.speed);
    inner("impulse", event.impulse);
  });
}

void write_breaks(Fields& fields, std::span<const SceneBreak> breaks, const World& world, const NamesByIndex& names) {
  fields.objects("breaks", breaks.size(), [&](Fields& inner, std::size_t i) {
    auto [step, event] = breaks[i];
    std::string joint = world.contains_joint(event.joint) ? names.at(event.joint.index) : "";
    inner("step", step);
    inner("joint", joint);
    inner("force", event.force);
    inner("torque", event.torque);
    inner.unless_default("user_data", event.user_data);
  });
}

Result<std::string> scene_text(const Scene& scene, const std::optional<std::span<const SceneEvent>>& events,
                               std::span<const SceneBreak> breaks) {
  if (const Result<> writable = check_writable(scene); !writable) return writable.error();
  SceneState state{.world = scene.world.state()};
  if (state.world.has_pair_filter) return Error{"a scene cannot hold a pair filter", ErrorCode::unsupported};
  const NamesByIndex names = names_by_index(scene.body_names, scene.world.bodies(), "body");
  const NamesByIndex joint_names = names_by_index(scene.joint_names, scene.world.joints(), "joint");
  SceneWorld shown = show_world(scene.world, names, state);
  shown.joints = show_joints(scene.world, names, joint_names);
  Scene copy = scene;

  nlohmann::ordered_json document;
  Fields fields(document);
  describe_scene(fields, copy, shown);
  if (const Result<> written = write_characters(fields, scene, names); !written) return written.error();
  write_touching(fields, std::move(copy.world), names);
  if (events) write_events(fields, *events, scene.world, names);
  if (events) write_breaks(fields, breaks, scene.world, joint_names);
  state.bodies_digest = bodies_digest_of(document);
  fields.object("state", [&](Fields& inner) { describe_state(inner, state); });
  seal(document["state"]);
  return to_lines(document);
}

}  // namespace

Result<std::string> to_json(const Scene& scene) { return scene_text(scene, std::nullopt, {}); }

Result<std::string> to_json(const Scene& scene, std::span<const SceneEvent> events,
                            std::span<const SceneBreak> breaks) {
  return scene_text(scene, events, breaks);
}

}  // namespace impinge
