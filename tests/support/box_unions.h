#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "impinge/base/aabb.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge::testing {

/// A solid made of axis-aligned boxes with whole-number corners, whose measures can be counted exactly.
struct BoxUnion {
  static constexpr int side = 8;

  std::vector<Aabb> boxes;

  static BoxUnion random(Random& random, int count) {
    BoxUnion result;
    for (int i = 0; i < count; ++i) {
      Aabb box;
      for (std::size_t k = 0; k < 3; ++k) {
        const int low = random.integer(0, side - 1);
        box.min[k] = low;
        box.max[k] = random.integer(low + 1, side);
      }
      result.boxes.push_back(box);
    }
    return result;
  }

  bool contains(const Vec3& point) const {
    return std::any_of(boxes.begin(), boxes.end(), [&](const Aabb& box) { return box.contains(point); });
  }

  template <typename Visit>
  static void for_each_unit_cube(const Visit& visit) {
    for (int i = 0; i < side * side * side; ++i) {
      const int x = i % side;
      const int y = i / side % side;
      const int z = i / (side * side);
      visit(Vec3{x + 0.5, y + 0.5, z + 0.5});
    }
  }

  double volume() const {
    double count = 0;
    for_each_unit_cube([&](const Vec3& centre) { count += contains(centre) ? 1 : 0; });
    return count;
  }

  /// Each box as a shell of its own.
  TriangleMesh shells() const {
    TriangleMesh mesh;
    for (const Aabb& box : boxes) mesh.append(box_triangles(box.min, box.max));
    return mesh;
  }

  /// The outer surface in unit squares that share no vertices.
  TriangleMesh skin() const {
    TriangleMesh mesh;
    for_each_unit_cube([&](const Vec3& centre) {
      for (std::size_t face = 0; face < 6 && contains(centre); ++face) {
        const Vec3 out = Mat3{}[face % 3] * (face < 3 ? 0.5 : -0.5);
        if (contains(centre + 2 * out)) continue;
        const Vec3 u = Mat3{}[(face + 1) % 3] * 0.5;
        const Vec3 v = cross(out, u) * 2;
        const Vec3 c = centre + out;
        mesh.append({{c - u - v, c + u - v, c + u + v, c - u + v}, {{0, 1, 2}, {0, 2, 3}}});
      }
    });
    return mesh;
  }
};

inline TriangleMesh placed(TriangleMesh mesh, const Pose& pose) {
  for (Vec3& vertex : mesh.vertices) vertex = to_world(pose, vertex);
  return mesh;
}

}  // namespace impinge::testing
