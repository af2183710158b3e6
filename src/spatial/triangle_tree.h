#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/lazy.h"
#include "impinge/base/triangle_mesh.h"
#include "spatial/box_tree.h"
#include "spatial/pack_tree.h"

namespace impinge::detail {

struct RayCrossing;

struct TriangleHit {
  std::uint32_t triangle = 0;

  /// The hit is at `origin + t * direction`.
  double t = 0;

  /// Whether the ray meets the side from which the corners run anticlockwise.
  bool front = false;
};

struct TrianglePoint {
  std::uint32_t triangle = 0;
  Vec3 point;
  double distance = 0;
};

/// The closest points of two surfaces, both in the frame of a.
struct SurfaceGap {
  double distance = 0;
  Vec3 point_a;
  Vec3 point_b;
  std::uint32_t triangle_a = 0;
  std::uint32_t triangle_b = 0;
};

/// A copy of a mesh's triangles, in two trees that are each built when a query first needs it. It sees only the
/// surface: what is inside is the business of `Mesh`. Triangles keep their numbers, and may have no area. No later
/// query allocates, and a tie goes to the lowest number.
class TriangleTree {
 public:
  TriangleTree() = default;

  /// The coordinates must be finite and the indices in range.
  explicit TriangleTree(const TriangleMesh& mesh);

  std::size_t size() const { return corners_.size(); }
  const Aabb& bounds() const { return bounds_; }
  const TriangleCorners& corners(std::uint32_t triangle) const { return corners_[triangle]; }

  /// Unit, or zero if the triangle has no area.
  Vec3 normal(std::uint32_t triangle) const {
    return normalized(cross(vertex(triangle, 1) - vertex(triangle, 0), vertex(triangle, 2) - vertex(triangle, 0)), {});
  }

  /// The tree of the triangles' boxes, for traversals of your own.
  const BoxTree& boxes() const;

  /// The tree for rays and for other surfaces.
  const PackTree& packs() const {
    return trees_->packs.get([this] { return PackTree(corners_, bounds_); });
  }

  /// Rays run along `origin + t * direction` for t from 0 to `max_t`, both included, and hit either side.
  std::optional<TriangleHit> closest_hit(const Vec3& origin, const Vec3& direction,
                                         double max_t = Aabb::unbounded) const;
  std::optional<TriangleHit> any_hit(const Vec3& origin, const Vec3& direction, double max_t = Aabb::unbounded) const;

  /// Visits every hit, unsorted, until `visit` returns false. A ray exactly through an edge hits all triangles there.
  void for_each_hit(const Vec3& origin, const Vec3& direction, double max_t,
                    FunctionRef<bool(const TriangleHit&)> visit) const;

  /// The point of the surface nearest `point`, if it is within `max_distance`.
  std::optional<TrianglePoint> closest_point(const Vec3& point, double max_distance = Aabb::unbounded) const;

  /// Visits the triangles that share a point with `box`. Returns false if `visit` did.
  bool for_each_in_box(const Aabb& box, ItemVisitor visit) const;

 private:
  struct Trees {
    Lazy<BoxTree> boxes;
    Lazy<PackTree> packs;
  };

  const Vec3& vertex(std::uint32_t triangle, std::size_t corner) const {
    return mesh_.vertices[mesh_.triangles[triangle][corner]];
  }
  std::optional<RayCrossing> crossing(std::uint32_t triangle, const Vec3& origin, const Vec3& direction) const;

  TriangleMesh mesh_;  ///< a third the size of `corners_`, so a stray ray is likelier to find it in the cache
  std::vector<TriangleCorners> corners_;
  Aabb bounds_;
  std::unique_ptr<Trees> trees_ = std::make_unique<Trees>();
};

/// Whether two surfaces come within `margin` of each other. It stops at the first pair of triangles that do.
bool surfaces_touch(const TriangleTree& a, const TriangleTree& b, const Pose& b_in_a, double margin = 0);

/// The closest points of two surfaces, or nothing if they are more than `max_distance` apart. If they meet, the
/// distance is 0 and both points are the first common point found.
std::optional<SurfaceGap> surface_gap(const TriangleTree& a, const TriangleTree& b, const Pose& b_in_a,
                                      double max_distance = Aabb::unbounded);

}  // namespace impinge::detail
