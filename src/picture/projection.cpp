#include "picture/projection.h"

#include <cmath>
#include <numeric>

#include "solid/mesh_data.h"

namespace impinge::detail {

std::size_t triangles_drawn(const Element& element) { return element.mesh.data().tree().size(); }

Projection::Projection(const SnapshotCamera& camera, std::span<const Element* const> elements, double cut) : cut_(cut) {
  for (std::uint32_t body = 0; body < elements.size(); ++body) {
    const TriangleTree& triangles = elements[body]->mesh.data().tree();
    const Mat3 rotation = to_matrix(elements[body]->pose.rotation);
    const Vec3 origin = elements[body]->pose.position - camera.position;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
      const auto& [a, b, c] = triangles.corners(i);
      add_face(camera, {rotation * a + origin, rotation * b + origin, rotation * c + origin}, body);
    }
  }
  sort_into_squares();
}

void Projection::add_face(const SnapshotCamera& camera, const std::array<Vec3, 3>& offsets, std::uint32_t body) {
  // In homogeneous coordinates, a triangle that reaches behind the camera needs no clipping.
  const Vec3 a = camera.projected(offsets[0]);
  const Vec3 b = camera.projected(offsets[1]);
  const Vec3 c = camera.projected(offsets[2]);
  const auto all = [&](auto holds) { return holds(a) && holds(b) && holds(c); };
  if (all([&](const Vec3& p) { return p.z <= cut_; }) || all([](const Vec3& p) { return p.x < 0; }) ||
      all([](const Vec3& p) { return p.y < 0; }) || all([](const Vec3& p) { return p.x > columns * side * p.z; }) ||
      all([](const Vec3& p) { return p.y > rows * side * p.z; })) {
    return;
  }
  const Vec3 across = cross(b - a, c - a);
  const double facing = dot(across, a);
  if (!std::isnormal(facing)) return;
  // Two triangles give the edge that they share exactly opposite values, so no ray slips between them.
  const double sign = facing > 0 ? 1 : -1;
  const Vec3 normal = normalized(cross(offsets[1] - offsets[0], offsets[2] - offsets[0])) * -sign;
  faces_.push_back({{cross(b, c) * sign, cross(c, a) * sign, cross(a, b) * sign},
                    across / facing,
                    normal,
                    -dot(normal, offsets[0]),
                    body,
                    facing < 0});
  Aabb pixels{{0, 0, 1}, {columns * side, rows * side, 1}};
  if (all([](const Vec3& p) { return p.z > 0; })) {
    pixels = {};
    for (const Vec3& corner : {a, b, c}) pixels.add(corner / corner.z);
  }
  add_strips(pixels);
}

/// For the last face, which lies within `pixels`.
void Projection::add_strips(const Aabb& pixels) {
  const auto index = static_cast<std::uint32_t>(faces_.size() - 1);
  for (int row = square_of(pixels.min.y, rows); row <= square_of(pixels.max.y, rows); ++row) {
    // Within this row of squares, each edge allows only the points to one side of some x.
    double left = pixels.min.x;
    double right = pixels.max.x;
    for (const Vec3& edge : faces_.back().edges) {
      const double rest = edge.y * (edge.y > 0 ? row + 1 : row) * side + edge.z;
      if (edge.x > 0) left = std::max(left, -rest / edge.x);
      if (edge.x < 0) right = std::min(right, -rest / edge.x);
    }
    if (left > right || right < 0) continue;
    strips_.push_back({index, row * columns + square_of(left, columns), row * columns + square_of(right, columns)});
  }
}

void Projection::sort_into_squares() {
  starts_.resize(rows * columns + 1);
  for (const Strip& strip : strips_) {
    for (int square = strip.first; square <= strip.last; ++square) ++starts_[square + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(starts_.back());
  std::vector<std::size_t> next = starts_;
  for (const Strip& strip : strips_) {
    for (int square = strip.first; square <= strip.last; ++square) members_[next[square]++] = strip.face;
  }
}

}  // namespace impinge::detail
