// The mass of a dynamic body, and pushing it.

#include "world/bodies/body_checks.h"
#include "world/bodies/locks.h"

namespace impinge {

using namespace detail;

namespace {

Result<> check_dynamic(const WorldData& world, BodyId id) {
  if (!world.contains(id)) return unknown_body(id);
  if (world.movements[id.index].motion == BodyMotion::dynamic) return {};
  return Error{"body " + std::to_string(id.index) + " is not dynamic, so it has no mass", ErrorCode::unsupported};
}

// The moment of `push` about the body's centre of mass.
Result<Vec3> moment_of_push(const WorldData& world, BodyId id, const Vec3& push, std::string_view name,
                            const std::optional<Vec3>& point) {
  if (auto checked = check_dynamic(world, id); !checked) return checked.error();
  if (auto checked = check_vector(push, name); !checked) return checked.error();
  if (!point) return Vec3{};
  if (auto checked = check_vector(*point, "the point"); !checked) return checked.error();
  return cross(world.lever_to(id.index, *point), push);
}

}  // namespace

Result<MassProperties> World::mass_properties(BodyId id) const {
  if (auto checked = check_dynamic(*data_, id); !checked) return checked.error();
  const BodyMass& mass = data_->masses[id.index];
  const Result<MassProperties> solid = impinge::mass_properties(data_->definitions[id.index].shape);
  return MassProperties{solid ? solid->volume : 0, mass.mass, mass.centre, mass.inertia};
}

Result<> World::add_force(BodyId id, const Vec3& force, const std::optional<Vec3>& point) {
  const Result<Vec3> torque = moment_of_push(*data_, id, force, "the force", point);
  if (!torque) return torque.error();
  data_->movements[id.index].force += force;
  data_->movements[id.index].torque += *torque;
  wake_body(*data_, id.index);
  return {};
}

Result<> World::add_torque(BodyId id, const Vec3& torque) {
  if (auto checked = check_dynamic(*data_, id); !checked) return checked;
  if (auto checked = check_vector(torque, "the torque"); !checked) return checked;
  data_->movements[id.index].torque += torque;
  wake_body(*data_, id.index);
  return {};
}

Result<> World::add_impulse(BodyId id, const Vec3& impulse, const std::optional<Vec3>& point) {
  const Result<Vec3> moment = moment_of_push(*data_, id, impulse, "the impulse", point);
  if (!moment) return moment.error();
  const Movement& body = data_->movements[id.index];
  return set_velocity(id, body.velocity + velocity_from(*data_, id.index, impulse),
                      body.angular_velocity + spin_from(*data_, id.index, *moment));
}

}  // namespace impinge
