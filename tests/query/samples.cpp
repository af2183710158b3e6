#include "query/samples.h"

#include <numbers>

#include "support/box_unions.h"

namespace impinge::testing {
namespace {

Sample whole_sample(const Shape& shape) { return {shape, {{shape, {}}}}; }

Sample terrain_sample(Random& random, double size) {
  HeightGrid grid{4, 3, 0.5 * size, 0.6 * size, {}, {static_cast<std::uint32_t>(random.integer(0, 5))}, 0.5 * size};
  for (int i = 0; i < 12; ++i) grid.heights.push_back(random.uniform(0, 0.6) * size);
  const double bottom = *std::min_element(grid.heights.begin(), grid.heights.end()) - grid.thickness;
  const HeightField field = *HeightField::create(grid);
  Sample sample{field, {}};
  const TriangleMesh top = field.triangles();
  for (const TriangleIndices& t : top.triangles) {
    std::vector<Vec3> corners;
    for (const std::uint32_t i : t)
      corners.insert(corners.end(), {top.vertices[i], {top.vertices[i].x, top.vertices[i].y, bottom}});
    sample.pieces.push_back({*ConvexHull::create(corners), {}});
  }
  return sample;
}

/// Three bars that meet at a corner, as one surface or as a shell each.
Sample bars_sample(Random& random, double size, bool as_shells) {
  BoxUnion bars;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Vec3 high{1, 1, 1};
    high[axis] = random.integer(2, 4);
    high[(axis + 1) % 3] = random.integer(1, 2);
    bars.boxes.push_back({{}, high});
  }
  const auto place = [&](const Vec3& point) { return (point - Vec3{1.5, 1.5, 1.5}) * (size / 2); };
  TriangleMesh mesh = as_shells ? bars.shells() : bars.skin();
  for (Vec3& vertex : mesh.vertices) vertex = place(vertex);
  Sample sample{*Mesh::create(mesh), {}};
  for (const Aabb& box : bars.boxes) sample.pieces.push_back({Box{box.size() * (size / 4)}, {place(box.centre())}});
  return sample;
}

Sample sheet_sample(Random& random, double size) {
  TriangleMesh mesh{{random.point(0.3 * size)}, {}};
  for (std::uint32_t i = 0; i < 5; ++i) {
    mesh.vertices.push_back(Vec3{std::cos(1.25 * i), std::sin(1.25 * i), random.uniform(-0.5, 0.5)} * size);
    mesh.triangles.push_back({0, i + 1, (i + 1) % 5 + 1});
  }
  Sample sample{*Mesh::create(mesh, {.surface_only = true}), {}};
  for (const TriangleIndices& t : mesh.triangles) {
    sample.pieces.push_back({Triangle{{mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]}}, {}});
  }
  return sample;
}

Sample cloud_sample(Random& random, double size) {
  const Sphere ball{random.uniform(0.2, 0.4) * size};
  std::vector<Vec3> points(4);
  Sample sample;
  for (Vec3& point : points) sample.pieces.push_back({ball, {point = random.point(0.6 * size)}});
  sample.shape = *PointCloud::create(points, ball.radius);
  return sample;
}

/// Any form of triangles, stretched unevenly and perhaps mirrored.
Sample scaled_sample(Random& random, double size) {
  const Type type = std::array{Type::height_field, Type::mesh, Type::shells, Type::sheet}[random.bits() % 4];
  Sample sample = sample_of(type, random, 8 * size);
  Vec3 scale;
  for (std::size_t axis = 0; axis < 3; ++axis) scale[axis] = random.uniform(0.07, 0.15) * (random.bits() % 2 ? 1 : -1);
  sample.shape = *scaled(sample.shape, scale);
  for (CompoundChild& piece : sample.pieces) {
    piece = {*scaled(piece.shape, scale), {multiply(piece.pose.position, scale)}};
  }
  return sample;
}

/// Two convex children and a nested compound, which holds any other type.
Sample compound_sample(Random& random, double size) {
  Sample sample;
  std::vector<CompoundChild> children;
  children.reserve(3);
  for (int i = 0; i < 2; ++i) {
    children.push_back({sample_of(convex_types[random.bits() % 8], random, 0.6 * size).shape, random.pose(0.5 * size)});
  }
  sample.pieces = children;
  const Type inner_type = std::array{Type::box, Type::capsule, Type::mesh, Type::height_field}[random.bits() % 4];
  const Sample inner = sample_of(inner_type, random, 0.5 * size);
  const Pose in_nested = random.pose(0.3 * size);
  children.push_back({*Compound::create({{inner.shape, in_nested}}), random.pose(0.3 * size)});
  for (const CompoundChild& piece : inner.pieces) {
    sample.pieces.push_back({piece.shape, children.back().pose * in_nested * piece.pose});
  }
  sample.shape = *Compound::create(children);
  return sample;
}

}  // namespace

Random seeded(std::uint64_t salt) {
  return Random(salt + 1000003 * static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
}

std::vector<Type> body_types() {
  std::vector<Type> types = convex_types;
  types.push_back(Type::half_space);
  types.insert(types.end(), composite_types.begin(), composite_types.end());
  return types;
}

Sample sample_of(Type type, Random& random, double size) {
  const Vec3 s = Vec3{random.uniform(0.2, 1), random.uniform(0.2, 1), random.uniform(0.2, 1)} * size;
  switch (type) {
    case Type::sphere:
      return whole_sample(Sphere{s.x});
    case Type::capsule:
      return whole_sample(Capsule{s.x / 2, s.y});
    case Type::box:
      return whole_sample(Box{s});
    case Type::cylinder:
      return whole_sample(Cylinder{s.x, s.y});
    case Type::cone:
      return whole_sample(Cone{s.x, s.y});
    case Type::ellipsoid:
      return whole_sample(Ellipsoid{s});
    case Type::hull: {
      std::vector<Vec3> points(random.bits() % 8 == 0 ? 90 : static_cast<std::size_t>(random.integer(6, 24)));
      for (Vec3& point : points) point = multiply(random.direction(), s);
      return whole_sample(*ConvexHull::create(points));
    }
    case Type::triangle:
      return whole_sample(Triangle{{random.point(size), random.point(size), random.point(size)}});
    case Type::half_space:
      return whole_sample(HalfSpace{random.direction() * 3, s.x - s.y});
    case Type::ray:
      return whole_sample(Ray{random.point(size), random.direction() * 2, 3 * s.x});
    case Type::height_field:
      return terrain_sample(random, size);
    case Type::mesh:
    case Type::shells:
      return bars_sample(random, size, type == Type::shells);
    case Type::compound:
      return compound_sample(random, size);
    case Type::cloud:
      return cloud_sample(random, size);
    case Type::scaled:
      return scaled_sample(random, size);
    case Type::sheet:
      break;
  }
  return sheet_sample(random, size);
}

Shape degenerate_shape(Type type, Random& random) {
  const auto side = [&] { return std::array{0.0, 0.0, 1e-9, 1e-4, 0.5, 1.0}[random.bits() % 6]; };
  const Vec3 s{side(), side(), side()};
  std::vector<Vec3> points(12);
  const Quat turn = random.bits() % 2 == 0 ? Quat{} : random.rotation();
  for (Vec3& point : points) point = rotate(turn, multiply(random.point(1), s));
  points[3] = points[4];
  const std::array<Shape, 8> shapes{Sphere{s.x},
                                    Capsule{s.x, s.y},
                                    Box{s},
                                    Cylinder{s.x, s.y},
                                    Cone{s.x, s.y},
                                    Ellipsoid{s},
                                    *ConvexHull::create(points),
                                    Triangle{{points[0], points[1], points[2]}}};
  return shapes[static_cast<std::size_t>(type)];
}

Quat square_turn(Random& random) {
  Quat turn;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    turn = turn * Quat::from_axis_angle(Mat3{}[axis], random.integer(0, 3) * std::numbers::pi / 2);
  }
  return normalized(turn);
}

double deepest_pieces(const Sample& a, const Pose& pose_a, const Sample& b, const Pose& pose_b) {
  double deepest = -Aabb::unbounded;
  for (const CompoundChild& of_a : a.pieces) {
    for (const CompoundChild& of_b : b.pieces) {
      deepest = std::max(deepest, closest_points(of_a.shape, pose_a * of_a.pose, of_b.shape, pose_b * of_b.pose).depth);
    }
  }
  return deepest;
}

std::string case_name(Type a, Type b, int round) {
  constexpr std::array names{"sphere",   "capsule",  "box",        "cylinder", "cone",         "ellipsoid",
                             "hull",     "triangle", "half-space", "ray",      "height field", "mesh",
                             "compound", "cloud",    "scaled",     "shells",   "sheet"};
  return std::string(names[static_cast<std::size_t>(a)]) + " and " + names[static_cast<std::size_t>(b)] + ", round " +
         std::to_string(round);
}

}  // namespace impinge::testing
