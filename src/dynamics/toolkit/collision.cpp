#include "impinge/dynamics/collision.h"

#include <ostream>

#include "impinge/query/pair.h"
#include "shape/checks.h"
#include "world/world_data.h"

namespace impinge {

using namespace detail;

namespace {

/// The contacts are from j to i.
void append_collisions(std::vector<Collision>& found, BodyId i, BodyId j, const ContactSet& contacts) {
  for (const Contact& contact : contacts) found.push_back({i, j, contact.position(), contact.normal, contact.depth});
}

void print_vector(std::ostream& out, const Vec3& v) { out << '(' << v.x << ", " << v.y << ", " << v.z << ')'; }

}  // namespace

std::ostream& operator<<(std::ostream& out, const Attachment& attachment) {
  const std::optional<BodyId> body = attachment.body();
  return body ? out << "body " << body->index << '.' << body->generation : out << "world";
}

std::ostream& operator<<(std::ostream& out, const Collision& collision) {
  out << "Collision(i: " << collision.attachment_i() << ", j: " << collision.attachment_j() << ", point: ";
  print_vector(out, collision.contact_point);
  out << ", normal: ";
  print_vector(out, collision.contact_normal);
  return out << ", depth: " << collision.penetration_depth << ')';
}

std::vector<Collision> find_contacts(World& world, const Executor& executor) {
  world.update(executor);
  std::vector<Collision> found;
  for (const BodyContacts& pair : world.contacts()) {
    if (!pair.sensor) append_collisions(found, pair.b, pair.a, pair.contacts);
  }
  return found;
}

Result<std::vector<Collision>> find_ground_contacts(const World& world, const Shape& ground, const Pose& ground_pose) {
  if (std::holds_alternative<Ray>(ground)) return Error{"ground: a ray is no ground", ErrorCode::unsupported};
  for (const Result<>& valid : {validate(ground), validate(ground_pose)}) {
    if (!valid) return within("ground", valid.error());
  }
  std::vector<Collision> found;
  for (const BodyId id : world.bodies()) {
    const WorldData& data = world.data();
    if (data.movements[id.index].motion == BodyMotion::fixed || data.is_probe(id.index)) continue;
    const Result<ContactSet> points =
        contacts(ground, ground_pose, data.colliders[id.index].shape, data.poses[id.index]);
    if (!points) return within("body " + std::to_string(id.index), points.error());
    append_collisions(found, id, static_world, *points);
  }
  return found;
}

}  // namespace impinge
