#include "query/convex/patch.h"

#include <numbers>

namespace impinge::detail::narrow {
namespace {

void box_patch(const Vec3& half, const Vec3& direction, Patch& patch) {
  // For each face, its corners anticlockwise; bits 0, 1 and 2 of a corner say that x, y and z are positive.
  static constexpr std::uint8_t faces[6][4] = {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3},
                                               {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}};
  static constexpr Vec3 normals[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  static constexpr Vec3 signs[8] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
  const std::size_t axis = greatest_axis(abs(direction));
  const std::size_t face = 2 * axis + static_cast<std::size_t>(dot(direction, normals[2 * axis]) < 0);
  patch.normal = normals[face];
  const bool is_line = min_coordinate(half + abs(patch.normal)) == 0;
  for (std::size_t i = 0; i < 4; i += is_line ? 2 : 1) {
    patch.corners.push_back({multiply(half, signs[faces[face][i]]), faces[face][i]});
  }
}

/// Eight points on the rim, the first of them the deepest. Their ids go by where they are on the rim.
void disc_patch(const Convex& shape, const Vec3& direction, double side, Patch& patch) {
  constexpr double diagonal = std::numbers::sqrt2 / 2;
  constexpr std::array<double, 8> cosines{1, diagonal, 0, -diagonal, -1, -diagonal, 0, diagonal};
  const bool is_level = std::abs(direction.x) + std::abs(direction.y) < tolerance::level_disc_sine;
  const Vec3 first = shape.on_rim(is_level ? Vec3{} : direction, 0);
  patch.normal = {0, 0, side};
  patch.centre = {0, 0, side * shape.half.z};
  patch.disc_radius = shape.half.x;
  const Vec3 second = cross(patch.normal, first);
  std::uint32_t octant = 0;
  const auto toward = [&](std::uint32_t i) { return first.x * cosines[i] + side * first.y * cosines[(i + 6) % 8]; };
  for (std::uint32_t i = 1; i < 8; ++i) octant = toward(i) > toward(octant) ? i : octant;
  for (std::uint32_t i = 0; i < 8; ++i) {
    const std::uint32_t id = (side > 0 ? 10 : 2) + (octant + i) % 8;
    patch.corners.push_back({patch.centre + first * cosines[i] + second * cosines[(i + 6) % 8], id});
  }
}

void round_patch(const Convex& shape, const Vec3& direction, Patch& patch) {
  const bool is_cone = shape.kind == Convex::Kind::cone;
  const double radial = std::sqrt(direction.x * direction.x + direction.y * direction.y);
  const Vec3 slant = is_cone ? normalized(Vec3{2 * shape.half.z, 0, shape.half.x}) : Vec3{1, 0, 0};
  const double cap = is_cone && shape.half.z > 0 ? -1 : std::copysign(1.0, direction.z);
  if (shape.half.x > 0 &&
      cap * direction.z >= std::max(tolerance::edge_on_cosine, slant.x * radial + slant.z * direction.z)) {
    disc_patch(shape, direction, cap, patch);
    return;
  }
  patch.corners.push_back({shape.on_rim(direction, -shape.half.z), 0});
  patch.corners.push_back({is_cone ? Vec3{0, 0, shape.half.z} : shape.on_rim(direction, shape.half.z), 1});
  patch.roundness = is_cone ? 0 : shape.half.x;
}

void triangle_patch(std::span<const Vec3> points, const Vec3& direction, Patch& patch) {
  const Vec3 normal = normalized(cross(points[1] - points[0], points[2] - points[0]), {});
  const double facing = dot(normal, direction);
  if (std::abs(facing) >= tolerance::edge_on_cosine) {
    patch.normal = facing > 0 ? normal : -normal;
    for (const std::uint32_t i : {0U, facing > 0 ? 1U : 2U, facing > 0 ? 2U : 1U}) {
      patch.corners.push_back({points[i], i});
    }
    return;
  }
  const std::uint32_t top = farthest_index(points, direction);
  const auto rise = [&](std::uint32_t i) { return dot(normalized(points[i] - points[top], -direction), direction); };
  const std::uint32_t next = rise((top + 1) % 3) >= rise((top + 2) % 3) ? (top + 1) % 3 : (top + 2) % 3;
  for (const std::uint32_t i : {top, next}) patch.corners.push_back({points[i], i});
}

void hull_patch(const Convex& shape, const Vec3& direction, Patch& patch) {
  const HullFaces& faces = shape.hull->faces;
  const std::uint32_t top = shape.hull->farthest(direction);

  // The face that is turned most toward the direction need not hold the edge that lies most nearly level.
  std::uint32_t next = top;
  double least_fall = Aabb::unbounded;
  for (const std::uint32_t other : faces.neighbours[top]) {
    const Vec3 edge = shape.points[other] - shape.points[top];
    const double fall = dot(edge, direction) * dot(edge, direction);
    if (fall < least_fall * length_squared(edge)) {
      least_fall = fall / length_squared(edge);
      next = other;
    }
  }
  const std::span<const std::uint32_t> at_next = faces.faces_at[next];
  std::optional<std::uint32_t> best;
  double most_facing = tolerance::edge_on_cosine;
  for (const std::uint32_t face : faces.faces_at[top]) {
    const double facing = dot(faces.normals[face], direction);
    if (facing > most_facing && std::find(at_next.begin(), at_next.end(), face) != at_next.end()) {
      most_facing = facing;
      best = face;
    }
  }
  if (best && faces.corners[*best].size() > 2) {
    patch.normal = faces.normals[*best];
    for (const std::uint32_t corner : faces.corners[*best]) patch.corners.push_back({shape.points[corner], corner});
    return;
  }
  patch.corners.push_back({shape.points[top], top});
  if (next != top) patch.corners.push_back({shape.points[next], next});
}

}  // namespace

void Patch::move(const Frame& frame) {
  for (Corner& corner : corners) corner.point = frame.to_outer(corner.point);
  normal = frame.rotation * normal;
  if (disc_radius > 0) centre = frame.to_outer(centre);
}

void find_patch(const Convex& shape, const Vec3& direction, Patch& patch) {
  switch (shape.kind) {
    case Convex::Kind::box:
      return box_patch(shape.half, direction, patch);
    case Convex::Kind::segment:
      patch.corners.push_back({shape.centre - shape.half, 0});
      return patch.corners.push_back({shape.centre + shape.half, 1});
    case Convex::Kind::cylinder:
    case Convex::Kind::cone:
      return round_patch(shape, direction, patch);
    case Convex::Kind::hull:
      return hull_patch(shape, direction, patch);
    case Convex::Kind::points:
      return triangle_patch(shape.points, direction, patch);
    case Convex::Kind::point:
    case Convex::Kind::ellipsoid:
      return patch.corners.push_back({shape.core_support(direction), 0});
  }
}

}  // namespace impinge::detail::narrow
