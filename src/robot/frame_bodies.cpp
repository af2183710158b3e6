#include "robot/frame_bodies.h"

#include <algorithm>

#include "impinge/shape/mass.h"
#include "shape/checks.h"
#include "world/bodies/body_checks.h"

namespace impinge::detail::robotics {
namespace {

/// The link nearest the root in the frame of `link`.
std::uint32_t first_link_with(const RobotData& robot, std::uint32_t link) {
  for (const JointAxes& joint : robot.joint_axes) {
    if (joint.count > 0 && robot.link_data[joint.child].frame == robot.link_data[link].frame) return joint.child;
  }
  return robot.joint_axes.back().child;
}

Mat3 inertia_of_point(double mass, const Vec3& place) {
  return (Mat3{} * length_squared(place) - Mat3{place * place.x, place * place.y, place * place.z}) * mass;
}

/// Adds `piece`, which stands at `pose`, by the parallel axis theorem.
void add_mass(MassProperties& whole, const MassProperties& piece, const Pose& pose) {
  const double mass = whole.mass + piece.mass;
  const Vec3 place = to_world(pose, piece.centre);
  const Vec3 centre = lerp(whole.centre, place, piece.mass / mass);
  const Mat3 turn = to_matrix(pose.rotation);
  whole.inertia = whole.inertia + inertia_of_point(whole.mass, whole.centre - centre) +
                  turn * piece.inertia * transposed(turn) + inertia_of_point(piece.mass, place - centre);
  whole.mass = mass;
  whole.centre = centre;
}

Result<FrameBody> body_of_links(const RobotData& robot, const std::vector<std::uint32_t>& links, double density) {
  FrameBody body{.def = {.shape = Sphere{0}, .layers = 0, .mask = 0}};
  if (links.empty()) return body;
  body.link = first_link_with(robot, links[0]);
  body.is_guessed = std::ranges::none_of(links, [&](std::uint32_t i) { return robot.links[i].mass > 0; });
  std::vector<CompoundChild> shapes;
  MassProperties whole{.inertia = Mat3::diagonal({})};
  for (const std::uint32_t i : links) {
    const RobotLink& link = robot.links[i];
    const Pose pose = pose_in_body(robot, i);
    if (link.mass > 0) add_mass(whole, {0, link.mass, link.centre_of_mass, link.inertia}, pose);
    for (CompoundChild child : link.shapes) {
      child.pose = pose * with_unit_rotation(child.pose);
      shapes.push_back(child);
      if (!body.is_guessed && i < robot.def.links.size()) continue;
      if (const Result<MassProperties> solid = mass_properties(child.shape, density))
        add_mass(whole, *solid, child.pose);
    }
  }
  if (!shapes.empty()) {
    const Result<Compound> shape = Compound::create(std::move(shapes));
    if (!shape) return shape.error();
    body.def = {.shape = *shape};
  }
  if (whole.mass == 0) return body;
  body.def.mass = whole.mass;
  body.def.centre_of_mass = whole.centre;
  body.def.inertia = whole.inertia;
  if (check_body(body.def)) return body;

  // A world takes the inertia from the shape; with none, that of a ball of this density serves.
  body.is_guessed = true;
  body.def.inertia.reset();
  if (body.def.layers != 0) return body;
  double radius = 1;
  while (4 * radius * radius * radius * density > 2 * whole.mass) radius /= 1.25;
  body.def.inertia = Mat3{} * (0.4 * whole.mass * radius * radius);
  return body;
}

}  // namespace

Pose pose_in_body(const RobotData& robot, std::uint32_t link) {
  const std::uint32_t first = first_link_with(robot, link);
  return first == link ? Pose{} : pose_of(relative(robot.link_data[first].offset, robot.link_data[link].offset));
}

Result<std::vector<FrameBody>> frame_bodies(const RobotData& robot, double density) {
  std::vector<std::vector<std::uint32_t>> links(robot.axes.size());
  for (std::uint32_t i = 0; i < robot.links.size(); ++i) links[robot.link_data[i].frame].push_back(i);
  std::vector<FrameBody> bodies(links.size());

  // What has no mass of its own, such as the cross of a universal joint, gets a thousandth of all that it carries.
  std::vector<double> carried(links.size());
  for (std::size_t frame = links.size(); frame-- > 0;) {
    Result<FrameBody> body = body_of_links(robot, links[frame], density);
    if (!body) return body.error();
    BodyDef& def = (bodies[frame] = *std::move(body)).def;
    carried[robot.axes[frame].parent] += carried[frame] + def.mass.value_or(0);
    if (def.mass) continue;
    const double mass = 1e-3 * (carried[frame] > 0 ? carried[frame] : 1);
    const double radius = robot.size > 0 ? robot.size / 4 : 1;
    def.mass = mass;
    def.inertia = Mat3{} * (mass * radius * radius);
  }
  return bodies;
}

}  // namespace impinge::detail::robotics
