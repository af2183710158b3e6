#include "impinge/dynamics/jacobian.h"

#include <algorithm>
#include <string>

#include "shape/checks.h"
#include "world/bodies/locks.h"

namespace impinge {

using namespace detail;

namespace {

/// Adds `sign` times the attachment's rows, along the normal and the two tangents, to its six columns.
Result<> add_rows(ContactConstraint& constraint, const World& world, std::span<const BodyId> bodies,
                  Attachment attachment, double sign, const Vec3& point, const Vec3& normal) {
  const std::array<Vec3, 2> tangents = contact_tangents(normal);
  const std::array<Vec3, 3> directions{normal, tangents[0], tangents[1]};
  const std::array rows{&constraint.normal, &constraint.tangents[0], &constraint.tangents[1]};
  const BodyId id = attachment.body().value_or(static_world);
  const auto place = static_cast<std::size_t>(std::find(bodies.begin(), bodies.end(), id) - bodies.begin());
  for (std::size_t k = 0; k < 3; ++k) {
    rows[k]->resize(6 * bodies.size());
    const Result<JacobianRow> row = point_jacobian(world, attachment, point, directions[k]);
    if (!row) return row.error();
    if (*row == JacobianRow{}) continue;
    if (place == bodies.size()) return Error{"body " + std::to_string(id.index) + " is not among the system's bodies"};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      (*rows[k])[6 * place + axis] += sign * row->linear[axis];
      (*rows[k])[6 * place + 3 + axis] += sign * row->angular[axis];
    }
  }
  return {};
}

}  // namespace

Result<JacobianRow> point_jacobian(const World& world, Attachment attachment, const Vec3& point,
                                   const Vec3& direction) {
  const std::optional<BodyId> id = attachment.body();
  if (id && !world.contains(*id)) return unknown_body(*id);
  if (!is_usable(point)) return unusable("point", point);
  if (!is_usable(direction)) return unusable("direction", direction);
  if (!id || world.data().movements[id->index].motion == BodyMotion::fixed) return JacobianRow{};
  return JacobianRow{direction, cross(world.data().lever_to(id->index, point), direction)};
}

Result<ContactJacobian> contact_jacobian(const World& world, Attachment i, Attachment j, const Vec3& point,
                                         const Vec3& direction) {
  const Result<JacobianRow> row_i = point_jacobian(world, i, point, direction);
  if (!row_i) return row_i.error();
  const Result<JacobianRow> row_j = point_jacobian(world, j, point, direction);
  if (!row_j) return row_j.error();
  return ContactJacobian{*row_i, *row_j};
}

Result<double> parting_speed(const World& world, Attachment i, Attachment j, const Vec3& point, const Vec3& direction) {
  const Result<ContactJacobian> jacobian = contact_jacobian(world, i, j, point, direction);
  if (!jacobian) return jacobian.error();
  const auto speed = [&](const JacobianRow& row, Attachment attachment) {
    const std::optional<BodyId> id = attachment.body();
    if (!id) return 0.0;
    const Movement& body = world.data().movements[id->index];
    return row.times(body.velocity, body.angular_velocity);
  };
  return speed(jacobian->i, i) - speed(jacobian->j, j);
}

Result<ContactConstraint> contact_constraint(const World& world, std::span<const BodyId> bodies, Attachment i,
                                             Attachment j, const Vec3& point, const Vec3& normal,
                                             double penetration_depth) {
  if (!is_direction(length_squared(normal))) return Error{"normal: must be finite and not zero"};
  if (!is_usable(penetration_depth)) return unusable("penetration_depth", penetration_depth);
  ContactConstraint constraint{.penetration_depth = penetration_depth};
  for (const auto& [attachment, sign] : {std::pair(i, 1.0), std::pair(j, -1.0)}) {
    const Result<> added = add_rows(constraint, world, bodies, attachment, sign, point, normalized(normal));
    if (!added) return added.error();
  }
  if (i.is_world() && j.is_world()) return Error{"a contact needs a body, but both sides are the world"};
  const Collider& first = world.data().colliders[(i.is_world() ? j : i).body()->index];
  const Collider& second = world.data().colliders[(j.is_world() ? i : j).body()->index];
  constraint.friction = std::sqrt(first.friction * second.friction);
  constraint.restitution = std::max(first.restitution, second.restitution);
  return constraint;
}

Result<std::vector<double>> inverse_mass_matrix(const World& world, std::span<const BodyId> bodies) {
  const std::size_t size = 6 * bodies.size();
  std::vector<double> matrix(size * size);
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    if (!world.contains(bodies[k])) return unknown_body(bodies[k]);
    for (std::size_t column = 0; column < 3; ++column) {
      const Vec3 shift = velocity_from(world.data(), bodies[k].index, Mat3{}[column]);
      const Vec3 turn = spin_from(world.data(), bodies[k].index, Mat3{}[column]);
      for (std::size_t row = 0; row < 3; ++row) {
        matrix[(6 * k + row) * size + 6 * k + column] = shift[row];
        matrix[(6 * k + 3 + row) * size + 6 * k + 3 + column] = turn[row];
      }
    }
  }
  return matrix;
}

}  // namespace impinge
