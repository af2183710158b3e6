#pragma once

#include <optional>
#include <utility>

#include "spatial/quick_arithmetic.h"
#include "spatial/triangle_tree.h"

namespace impinge::detail {

/// A scale along each axis, for the triangles of one tree.
struct Stretch {
  Vec3 scale;
  bool mirrors = false;
  Aabb bounds;  ///< of the scaled triangles

  Vec3 apply(const Vec3& point) const { return multiply(point, scale); }
  Vec3 undo(const Vec3& point) const { return {point.x / scale.x, point.y / scale.y, point.z / scale.z}; }
  Aabb apply(const Aabb& box) const {
    return {min(apply(box.min), apply(box.max)), max(apply(box.min), apply(box.max))};
  }

  /// Rounded outward.
  Aabb undo(const Aabb& box) const;
};

/// The BVH of a surface's boxes, with the queries of `WideTree` in the scaled frame.
class SurfaceBoxes {
 public:
  SurfaceBoxes(const BoxTree& given, const Stretch* stretch) : given_(given), stretch_(stretch) {}

  const Aabb& bounds() const { return stretch_ == nullptr ? given_.bounds() : stretch_->bounds; }

  bool for_each_overlap(const Aabb& box, ItemVisitor visit) const {
    return given_.for_each_overlap(stretch_ == nullptr ? box : stretch_->undo(box), visit);
  }

  void for_each_nearest(const Aabb& box, double max_distance, BoundedVisitor visit) const;
  void for_each_nearest_pair(const SurfaceBoxes& b, const Pose& b_in_a, double max_distance,
                             BoundedPairVisitor visit) const;
  void for_each_on_sweep(const Aabb& box, const Vec3& direction, double max_t, BoundedVisitor visit) const;

 private:
  Aabb scaled_box(const Aabb& box) const { return stretch_ == nullptr ? box : stretch_->apply(box); }

  const BoxTree& given_;
  const Stretch* stretch_;
};

/// A view of a `TriangleTree`, perhaps at a scale, with the same queries. Every scale shares the one tree: a query is
/// taken into its frame, and only the triangles that it reaches are scaled.
class SurfaceTree {
 public:
  SurfaceTree() = default;
  explicit SurfaceTree(const TriangleTree& given, const Stretch* stretch = nullptr)
      : given_(&given), stretch_(stretch) {}

  /// The tree at no scale, and a point in its frame.
  const TriangleTree& given() const { return *given_; }
  Vec3 unscaled(const Vec3& point) const { return stretch_ == nullptr ? point : stretch_->undo(point); }
  bool is_scaled() const { return stretch_ != nullptr; }

  std::size_t size() const { return given_->size(); }
  const Aabb& bounds() const { return stretch_ == nullptr ? given_->bounds() : stretch_->bounds; }
  SurfaceBoxes boxes() const { return {given_->boxes(), stretch_}; }

  TriangleCorners corners(std::uint32_t triangle) const {
    const TriangleCorners& t = given_->corners(triangle);
    if (stretch_ == nullptr) [[likely]] {
      return {unpacked(t[0]), unpacked(t[1]), unpacked(t[2])};
    }
    const std::size_t second = stretch_->mirrors ? 2 : 1;
    return {stretch_->apply(t[0]), stretch_->apply(t[second]), stretch_->apply(t[3 - second])};
  }

  Vec3 normal(std::uint32_t triangle) const {
    if (stretch_ == nullptr) [[likely]] {
      return given_->normal(triangle);
    }
    const TriangleCorners t = corners(triangle);
    return normalized(cross(t[1] - t[0], t[2] - t[0]), {});
  }

  // A scale changes neither the time of a hit nor its side.
  std::optional<TriangleHit> closest_hit(const Vec3& origin, const Vec3& direction, double max_t) const {
    if (stretch_ == nullptr) [[likely]] {
      return given_->closest_hit(origin, direction, max_t);
    }
    return given_->closest_hit(unscaled(origin), unscaled(direction), max_t);
  }
  std::optional<TriangleHit> any_hit(const Vec3& origin, const Vec3& direction, double max_t) const {
    return given_->any_hit(unscaled(origin), unscaled(direction), max_t);
  }
  void for_each_hit(const Vec3& origin, const Vec3& direction, double max_t,
                    FunctionRef<bool(const TriangleHit&)> visit) const {
    given_->for_each_hit(unscaled(origin), unscaled(direction), max_t, visit);
  }

  bool for_each_in_box(const Aabb& box, ItemVisitor visit) const {
    return given_->for_each_in_box(stretch_ == nullptr ? box : stretch_->undo(box), visit);
  }

  void for_each_near(std::span<const ConvexProbe> probes, ProbeVisitor visit) const {
    given_->packs().for_each_near(probes, stretch_ == nullptr ? Vec3{1, 1, 1} : stretch_->scale, visit);
  }

  std::optional<TrianglePoint> closest_point(const Vec3& point, double max_distance = Aabb::unbounded) const;

  /// Visits at least the pairs of triangles within `max_distance`, nearer ones tending to come first.
  void for_each_near_pair(const SurfaceTree& b, const Pose& b_in_a, double max_distance,
                          BoundedPairVisitor visit) const;

 private:
  const TriangleTree* given_ = nullptr;
  const Stretch* stretch_ = nullptr;
};

bool surfaces_touch(const SurfaceTree& a, const SurfaceTree& b, const Pose& b_in_a, double margin);
std::optional<SurfaceGap> surface_gap(const SurfaceTree& a, const SurfaceTree& b, const Pose& b_in_a,
                                      double max_distance);

}  // namespace impinge::detail
