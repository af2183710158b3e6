#include <algorithm>
#include <map>
#include <utility>

#include "impinge/page/playback.h"
#include "impinge/shape/triangles.h"

namespace impinge {
namespace {

PlaybackRole role_of(const BodyDef& body) {
  if (body.sensor) return PlaybackRole::sensor;
  if (body.motion == BodyMotion::fixed) return PlaybackRole::fixed;
  return body.motion == BodyMotion::kinematic ? PlaybackRole::kinematic : PlaybackRole::dynamic;
}

/// A barrier has no thickness, but is drawn with a little so that it shows from above.
Shape wall_along(const std::vector<vehicle::Vec2>& line, double height) {
  const Vec3 half{height / 16, height / 16, height / 2};
  TriangleMesh wall;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec3 start{line[i - 1].x, line[i - 1].y, half.z};
    const Vec3 along = Vec3{line[i].x, line[i].y, half.z} - start;
    const Vec3 way = normalized(along, {1, 0, 0});
    TriangleMesh board = *triangles_of(Box{{1, 1, 1}});
    for (Vec3& v : board.vertices) v = multiply(v, half + Vec3{length(along) / 2, 0, 0});
    for (Vec3& v : board.vertices) v = start + along / 2 + way * v.x + Vec3{-way.y * v.y, way.x * v.y, v.z};
    wall.append(board);
  }
  const Result<Mesh> mesh = Mesh::create(std::move(wall), {.surface_only = true});
  return mesh ? Shape(*mesh) : Sphere{};
}

/// A character's body stops short of its feet, so its whole capsule is drawn in that place.
Shape figure_of(const SceneCharacter& walker, const BodyDef& body) {
  const CharacterSettings& size = walker.character.settings;
  const Pose middle{{0, 0, bounds(body.shape).max.z - size.height / 2}};
  const Result<Compound> figure = Compound::create({{Capsule{size.radius, size.height / 2 - size.radius}, middle}});
  return figure ? *figure : body.shape;
}

std::vector<PlaybackBody> drawn_bodies(const Scene& scene) {
  std::vector<PlaybackBody> bodies;
  for (const auto& [name, id] : scene.body_names) {
    const auto body = scene.world.body(id);
    if (!body) continue;
    const auto walker =
        std::ranges::find(scene.characters, id, [](const SceneCharacter& c) { return c.character.body; });
    bodies.push_back(walker == scene.characters.end() ? PlaybackBody{name, body->shape, role_of(*body)}
                                                      : PlaybackBody{walker->name, figure_of(*walker, *body)});
  }
  for (std::size_t i = 0; i < std::min(scene.vehicles.size(), scene.vehicle_names.size()); ++i) {
    const vehicle::Shape plan = scene.vehicles[i].shape.value_or(scene.vehicle_shape);
    bodies.push_back({scene.vehicle_names[i], Capsule{plan.radius, plan.half_length}, PlaybackRole::vehicle});
  }
  const auto barriers = scene.vehicle_options.barriers.polylines();
  for (std::size_t i = 0; i < barriers.size(); ++i) {
    bodies.push_back(
        {"barrier " + std::to_string(i), wall_along(barriers[i], scene.vehicle_shape.radius), PlaybackRole::fixed});
  }
  return bodies;
}

}  // namespace

Playback::Playback(std::string title, const Scene& scene, std::uint64_t last_step)
    : Playback(std::move(title), drawn_bodies(scene), scene.settings.dt, last_step) {
  std::map<BodyId, std::size_t> places;
  std::size_t place = 0;
  for (const auto& [name, id] : scene.body_names) {
    if (scene.world.contains(id)) places.emplace(id, place++);
  }
  for (const JointState& joint : scene.world.state().joints) {
    const JointDef& def = joint.def;
    if (def.broken || !places.contains(def.b) || (def.a != BodyId{} && !places.contains(def.a))) continue;
    const bool has_axis = def.type != JointType::fixed && def.type != JointType::distance;
    add_joint({def.a == BodyId{} ? std::nullopt : std::optional(places[def.a]), places[def.b], joint.frame_a.position,
               joint.frame_b.position, has_axis ? rotate(joint.frame_b.rotation, {0, 0, 1}) : Vec3{}});
    scene_joints_.push_back(joint.id);
  }
  record(0, scene);
}

void Playback::record(std::uint64_t step, const Scene& scene, const vehicle::FieldResult& knocks) {
  for (std::size_t i = 0; i < scene_joints_.size(); ++i) {
    const Result<JointReading> reading = scene.world.joint_reading(scene_joints_[i]);
    if (!reading || reading->broken) joints_[i].last_step = std::min(joints_[i].last_step, step - 1);
  }
  if (!wants(step)) return;
  PlaybackFrame frame{.step = step};
  for (const auto& [name, id] : scene.body_names) {
    if (const auto pose = scene.world.pose(id)) frame.poses.push_back(*pose);
  }
  for (const vehicle::Body& car : scene.vehicles) {
    frame.poses.push_back({{car.position.x, car.position.y, 0}, Quat::from_axis_angle({0, 0, 1}, car.heading)});
  }
  frame.poses.resize(frame.poses.size() + scene.vehicle_options.barriers.polylines().size());
  // A step finds its contacts before it moves the bodies. Those of this frame come from a copy, so that recording a
  // run does not change it.
  World now = scene.world;
  now.update();
  for (const BodyContacts& pair : now.contacts()) {
    for (const Contact& contact : pair.contacts)
      frame.contacts.push_back({contact.position(), contact.normal, contact.depth});
  }
  const auto add_knock = [&](const vehicle::Contact& contact) {
    frame.contacts.push_back(
        {{contact.point.x, contact.point.y, 0}, {contact.normal.x, contact.normal.y, 0}, contact.depth});
  };
  for (const vehicle::FieldContact& knock : knocks.contacts) add_knock(knock.contact);
  for (const vehicle::BarrierContact& knock : knocks.barrier_contacts) add_knock(knock.contact);
  record(std::move(frame));
}

}  // namespace impinge
