#include "impinge/shape/shape.h"

#include "shape/compound_data.h"
#include "shape/convex.h"
#include "shape/height_field_data.h"
#include "shape/point_cloud_data.h"
#include "shape/scaled_data.h"

namespace impinge {

using namespace detail;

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

Aabb scaled_bounds(const ScaledData& scaled, const Pose& pose) {
  Aabb box = scaled.stretch.bounds;
  if (pose.rotation != Quat{}) {
    const Mat3 rotation = to_matrix(pose.rotation);
    box = {};
    scaled.for_each_point([&](const Vec3& point) { box.add(rotation * point); });
  }
  return {box.min + pose.position, box.max + pose.position};
}

Aabb compound_bounds(const CompoundData& compound, const Pose& pose) {
  Aabb box = turned_bounds(compound.outer_corners, to_matrix(pose.rotation));
  box = {box.min + pose.position, box.max + pose.position};
  for (const std::uint32_t i : compound.other_parts)
    box.add(bounds(compound.parts[i].shape, pose * compound.parts[i].pose));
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
      "sphere",    "capsule", "box",         "cylinder", "cone",     "ellipsoid", "convex", "triangle",
      "halfspace", "ray",     "heightfield", "mesh",     "compound", "points",    "scaled"};
  static_assert(!names.back().empty(), "name the new shape");
  return names[unscaled(shape).index()];
}

Aabb bounds(const Shape& shape, const Pose& pose) {
  if (const auto* ball = std::get_if<Sphere>(&shape)) return inflated({pose.position, pose.position}, ball->radius);
  if (is_convex(shape)) return bounds_of(convex_of(shape), to_matrix(pose.rotation), pose.position);
  const Overloaded of_others{[](const ConvexKind auto& /*convex*/) { return Aabb{}; },
                             [&](const HalfSpace& half_space) { return half_space_bounds(half_space, pose); },
                             [&](const HeightField& field) { return transformed(field.data().bounds(), pose); },
                             [&](const Mesh& mesh) { return mesh.bounds(pose); },
                             [&](const PointCloud& cloud) { return cloud.data().bounds(pose); },
                             [&](const Scaled& scaled) { return scaled_bounds(scaled.data(), pose); },
                             [&](const Compound& compound) { return compound_bounds(compound.data(), pose); }};
  return std::visit(of_others, shape);
}

double bounding_radius(const Shape& shape, const Vec3& local_point) {
  const Overloaded radius{
      [&](const ConvexKind auto& /*convex*/) { return convex_radius(convex_of(shape), local_point); },
      [](const HalfSpace& /*half_space*/) { return Aabb::unbounded; },
      [&](const Mesh& mesh) { return farthest_distance(mesh.triangles().vertices, local_point); },
      [&](const PointCloud& cloud) { return farthest_distance(cloud.points(), local_point) + cloud.radius(); },
      [&](const Scaled& scaled) {
        double most = 0;
        scaled.data().for_each_point(
            [&](const Vec3& point) { most = std::max(most, length_squared(point - local_point)); });
        return std::sqrt(most);
      },
      [&](const HeightField& field) {
        return length(max(field.data().bounds().max - local_point, local_point - field.data().bounds().min));
      },
      [&](const Compound& compound) {
        double most = 0;
        for (const CompoundPart& part : compound.parts()) {
          most = std::max(most, bounding_radius(part.shape, to_local(part.pose, local_point)));
        }
        return most;
      }};
  return std::visit(radius, shape);
}

}  // namespace impinge
