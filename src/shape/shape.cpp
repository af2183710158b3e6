#include "impinge/shape/shape.h"

#include "shape/convex.h"
#include "shape/height_field_data.h"

namespace impinge {
namespace {

/// Infinite, but for the face of a half-space that is square to an axis.
Aabb half_space_bounds(const HalfSpace& half_space, const Pose& pose) {
  const Vec3 everywhere{Aabb::unbounded, Aabb::unbounded, Aabb::unbounded};
  Aabb box{-everywhere, everywhere};
  const Vec3 normal = rotate(pose.rotation, plane_of(half_space).normal);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
    (normal[axis] > 0 ? box.max : box.min)[axis] = pose.position[axis] + normal[axis] * half_space.offset;
  }
  return box;
}

double farthest_distance(std::span<const Vec3> points, const Vec3& from) {
  double most = 0;
  for (const Vec3& point : points) most = std::max(most, length_squared(point - from));
  return std::sqrt(most);
}

double convex_radius(const Convex& convex, const Vec3& from) {
  using Kind = Convex::Kind;
  if (!convex.points.empty()) return farthest_distance(convex.points, from);
  if (convex.kind == Kind::ellipsoid) return length(from) + max_coordinate(convex.half);
  if (convex.kind == Kind::cone) {
    return farthest_distance(std::array{convex.on_rim(-from, -convex.half.z), Vec3{0, 0, convex.half.z}}, from);
  }
  return length(convex.core_support(convex.centre - from) - from) + convex.radius;
}

}  // namespace

std::string_view type_name(const Shape& shape) {
  constexpr std::array<std::string_view, std::variant_size_v<Shape>> names{
      "sphere",   "capsule",   "box", "cylinder",    "cone", "ellipsoid", "convex",
      "triangle", "halfspace", "ray", "heightfield", "mesh", "compound"};
  return names[shape.index()];
}

Aabb bounds(const Shape& shape, const Pose& pose) {
  if (is_convex(shape)) return bounds_of(convex_of(shape), to_matrix(pose.rotation), pose.position);
  if (const auto* half_space = std::get_if<HalfSpace>(&shape)) return half_space_bounds(*half_space, pose);
  if (const auto* field = std::get_if<HeightField>(&shape)) return transformed(field->data().bounds(), pose);
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return mesh->bounds(pose);
  Aabb box;
  for (const CompoundPart& part : std::get_if<Compound>(&shape)->parts()) box.add(bounds(part.shape, pose * part.pose));
  return box;
}

double bounding_radius(const Shape& shape, const Vec3& local_point) {
  if (is_convex(shape)) return convex_radius(convex_of(shape), local_point);
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return farthest_distance(mesh->triangles().vertices, local_point);
  if (const auto* field = std::get_if<HeightField>(&shape)) {
    const Aabb& box = field->data().bounds();
    return length(max(box.max - local_point, local_point - box.min));
  }
  const auto* compound = std::get_if<Compound>(&shape);
  if (compound == nullptr) return Aabb::unbounded;
  double most = 0;
  for (const CompoundPart& part : compound->parts()) {
    most = std::max(most, bounding_radius(part.shape, to_local(part.pose, local_point)));
  }
  return most;
}

}  // namespace impinge
