#include "impinge/shape/triangles.h"

#include "base/sin_cos.h"
#include "shape/checks.h"
#include "shape/convex.h"

namespace impinge {

using namespace detail;

namespace {

constexpr double most_shape_triangles = 1 << 28;
constexpr double usual_cloud_triangles = 1e6;

/// A circle about z.
struct Ring {
  double radius = 0;
  double z = 0;
};

/// Exact at each quarter turn, so that the triangles reach as far as the shape does.
SinCos share_of_turn(std::uint32_t index, std::uint32_t segments) {
  const std::uint32_t quarter = segments / 4;
  SinCos turn = sin_cos(2 * std::numbers::pi * (index % quarter) / segments);
  for (std::uint32_t i = 0; i < index / quarter; ++i) turn = {turn.cos, -turn.sin};
  return turn;
}

/// The closed surface through `rings`, from the lowest up, between two poles on the axis.
TriangleMesh surface_of_revolution(double bottom, std::span<const Ring> rings, double top, std::uint32_t segments) {
  TriangleMesh mesh;
  for (const Ring& ring : rings) {
    for (std::uint32_t i = 0; i < segments; ++i) {
      const SinCos turn = share_of_turn(i, segments);
      mesh.vertices.push_back({ring.radius * turn.cos, ring.radius * turn.sin, ring.z});
    }
  }
  const auto pole = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), {{0, 0, bottom}, {0, 0, top}});
  for (std::uint32_t i = 0; i < segments; ++i) {
    std::uint32_t here = i;
    std::uint32_t next = (i + 1) % segments;
    mesh.triangles.push_back({pole, next, here});
    for (; here + segments < pole; here += segments, next += segments) {
      mesh.triangles.push_back({here, next, next + segments});
      mesh.triangles.push_back({here, next + segments, here + segments});
    }
    mesh.triangles.push_back({here, next, pole + 1});
  }
  return mesh;
}

TriangleMesh capsule_triangles(const Capsule& s, std::uint32_t segments) {
  const std::uint32_t quarter = segments / 4;
  std::vector<Ring> rings;
  for (std::uint32_t i = 1; i <= quarter; ++i) {
    const SinCos turn = share_of_turn(i, segments);
    rings.push_back({s.radius * turn.sin, -s.half_length - s.radius * turn.cos});
  }
  for (std::uint32_t i = s.half_length > 0 ? quarter : quarter - 1; i > 0; --i) {
    rings.push_back({rings[i - 1].radius, -rings[i - 1].z});
  }
  return surface_of_revolution(-s.half_length - s.radius, rings, s.half_length + s.radius, segments);
}

TriangleMesh stretched_triangles(TriangleMesh mesh, const Vec3& scale) {
  for (Vec3& vertex : mesh.vertices) vertex = multiply(vertex, scale);
  if (scale.x * scale.y * scale.z < 0) {
    for (TriangleIndices& t : mesh.triangles) std::swap(t[1], t[2]);
  }
  return mesh;
}

struct TrianglesOf {
  std::uint32_t segments;
  double plane_size;

  static Error too_many() { return {"the shape would have more than 2^28 triangles", ErrorCode::unsupported}; }

  Result<TriangleMesh> operator()(const Sphere& s) const { return capsule_triangles({s.radius, 0}, segments); }
  Result<TriangleMesh> operator()(const Capsule& s) const { return capsule_triangles(s, segments); }
  Result<TriangleMesh> operator()(const Ellipsoid& s) const {
    return stretched_triangles(capsule_triangles({1, 0}, segments), s.radii);
  }
  Result<TriangleMesh> operator()(const Cylinder& s) const {
    const std::array<Ring, 2> rims{{{s.radius, -s.half_length}, {s.radius, s.half_length}}};
    return surface_of_revolution(-s.half_length, rims, s.half_length, segments);
  }
  Result<TriangleMesh> operator()(const Cone& s) const {
    return surface_of_revolution(-s.half_length, std::array{Ring{s.radius, -s.half_length}}, s.half_length, segments);
  }
  Result<TriangleMesh> operator()(const Box& s) const {
    TriangleMesh mesh;
    for (int i = 0; i < 8; ++i) {
      mesh.vertices.push_back(multiply(s.half_extents, {i & 1 ? 1.0 : -1, i & 2 ? 1.0 : -1, i & 4 ? 1.0 : -1}));
    }
    mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    return mesh;
  }
  Result<TriangleMesh> operator()(const Triangle& s) const {
    return TriangleMesh{{s.points.begin(), s.points.end()}, {{0, 1, 2}}};
  }
  Result<TriangleMesh> operator()(const HalfSpace& s) const {
    const Plane plane = plane_of(s);
    const Vec3 centre = plane.normal * plane.offset;
    const Vec3 u = perpendicular(plane.normal) * (plane_size / 2);
    const Vec3 v = cross(plane.normal, u);
    return TriangleMesh{{centre - u - v, centre + u - v, centre + u + v, centre - u + v}, {{0, 1, 2}, {0, 2, 3}}};
  }
  Result<TriangleMesh> operator()(const Ray& s) const {
    return TriangleMesh{{s.origin, s.origin + normalized(s.direction) * s.length}, {}};
  }
  Result<TriangleMesh> operator()(const OneOf<ConvexHull, HeightField, Mesh> auto& s) const { return s.triangles(); }
  Result<TriangleMesh> operator()(const Scaled& s) const {
    return stretched_triangles(*std::visit(*this, s.shape()), s.scale());
  }
  Result<TriangleMesh> operator()(const PointCloud& s) const {
    const auto count = [&](std::uint32_t sides) {
      return static_cast<double>(s.points().size()) * sides * (sides - 2);
    };
    std::uint32_t sides = segments;
    while (sides > 4 && count(sides) > usual_cloud_triangles) sides -= 4;
    if (count(sides) > most_shape_triangles) return too_many();
    const TriangleMesh ball = capsule_triangles({s.radius(), 0}, sides);
    TriangleMesh mesh;
    for (const Vec3& point : s.points()) append_at(mesh, ball, {point});
    return mesh;
  }
  Result<TriangleMesh> operator()(const Compound& s) const {
    TriangleMesh mesh;
    for (const CompoundPart& part : s.parts()) {
      Result<TriangleMesh> own = std::visit(*this, part.shape);
      if (!own) return own;
      if (static_cast<double>(mesh.triangles.size() + own->triangles.size()) > most_shape_triangles) return too_many();
      append_at(mesh, *own, part.pose);
    }
    return mesh;
  }

  static void append_at(TriangleMesh& mesh, const TriangleMesh& part, const Pose& pose) {
    mesh.append(part);
    for (Vec3& vertex : std::span(mesh.vertices).last(part.vertices.size())) vertex = to_world(pose, vertex);
  }
};

}  // namespace

Result<TriangleMesh> triangles_of(const Shape& shape, const TriangleOptions& options) {
  if (const Result<> checked = validate(shape); !checked) return checked.error();
  if (options.segments < 4 || options.segments > 1024) return Error{"segments must be from 4 to 1024"};
  if (!is_size(options.plane_size)) return unusable("plane_size", options.plane_size);
  return std::visit(TrianglesOf{(options.segments + 3) / 4 * 4, options.plane_size}, shape);
}

}  // namespace impinge
