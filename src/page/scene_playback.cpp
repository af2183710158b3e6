#include <map>
#include <utility>

#include "impinge/page/playback.h"

namespace impinge {
namespace {

PlaybackRole role_of(const BodyDef& body) {
  if (body.sensor) return PlaybackRole::sensor;
  if (body.motion == BodyMotion::fixed) return PlaybackRole::fixed;
  return body.motion == BodyMotion::kinematic ? PlaybackRole::kinematic : PlaybackRole::dynamic;
}

std::vector<PlaybackBody> drawn_bodies(const Scene& scene) {
  std::vector<PlaybackBody> bodies;
  for (const auto& [name, id] : scene.body_names) {
    if (const auto body = scene.world.body(id)) bodies.push_back({name, body->shape, role_of(*body)});
  }
  const Capsule plan{scene.vehicle_shape.radius, scene.vehicle_shape.half_length};
  for (const std::string& name : scene.vehicle_names) bodies.push_back({name, plan, PlaybackRole::vehicle});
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
  // A step finds its contacts before it moves the bodies. Those of this frame come from a copy, so that recording a
  // run does not change it.
  World now = scene.world;
  now.update();
  for (const BodyContacts& pair : now.contacts()) {
    for (const Contact& contact : pair.contacts)
      frame.contacts.push_back({contact.position(), contact.normal, contact.depth});
  }
  for (const vehicle::FieldContact& knock : knocks.contacts) {
    const vehicle::Contact& contact = knock.contact;
    frame.contacts.push_back(
        {{contact.point.x, contact.point.y, 0}, {contact.normal.x, contact.normal.y, 0}, contact.depth});
  }
  record(std::move(frame));
}

}  // namespace impinge
