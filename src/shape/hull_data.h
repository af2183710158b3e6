#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"
#include "shape/support_map.h"

namespace impinge::detail {

/// A list of indices for each of some items, in two flat arrays.
class IndexLists {
 public:
  void push_back(std::span<const std::uint32_t> list) {
    indices_.insert(indices_.end(), list.begin(), list.end());
    starts_.push_back(static_cast<std::uint32_t>(indices_.size()));
  }

  std::span<const std::uint32_t> operator[](std::size_t item) const {
    return {indices_.data() + starts_[item], indices_.data() + starts_[item + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint32_t> indices_;
};

/// The polygons that a hull can rest on. They serve manifolds alone: depths are measured on the corners.
struct HullFaces {
  /// A face with more corners than this keeps an even selection of them.
  static constexpr std::size_t max_corners = 32;

  std::vector<Vec3> normals;  ///< of each face: unit, outward
  IndexLists corners;         ///< of each face, anticlockwise about its normal
  IndexLists faces_at;        ///< of each vertex
  IndexLists neighbours;      ///< of each vertex
};

/// The surface of the hull of some points.
struct HullSurface {
  TriangleMesh mesh;
  Vec3 widths;  ///< roughly its length, width and thickness; those that it lacks are exactly 0
};

struct HullData {
  std::vector<Vec3> points;
  HullSurface surface;
  HullFaces faces;
  SupportMap support;
  Aabb bounds;
  Vec3 centre;       ///< the mean of the corners
  double reach = 0;  ///< how far the farthest corner is from the origin
  Vec3 middle;       ///< of a ball that holds it
  double radius = 0;
  std::vector<std::array<float, 3>> in_ball;  ///< its corners as shares of that, if they are few

  std::uint32_t farthest(const Vec3& direction) const { return support.farthest(surface.mesh.vertices, direction); }
};

/// `points` are finite, and there is at least one.
Result<HullSurface> hull_surface(std::span<const Vec3> points);

HullFaces hull_faces(const HullSurface& surface);

/// Those of `among` that are corners of their outline as seen along `normal`, anticlockwise about it.
std::vector<std::uint32_t> outline_of(std::span<const Vec3> points, std::vector<std::uint32_t> among,
                                      const Vec3& normal);

}  // namespace impinge::detail
