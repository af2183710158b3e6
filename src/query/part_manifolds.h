#pragma once

#include "base/scratch.h"
#include "query/convex/contact_points.h"
#include "query/pieces.h"

namespace impinge::detail::narrow {

void find_any_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, const Frame& frame, double margin,
                        ManifoldSink sink);

/// The patches of each pair of parts, as they come.
void find_part_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink);

/// The same, gathered into a few patches. One shape is a point cloud, and neither is a compound.
void find_cloud_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink);

/// `impinge::find_manifolds` for a caller that has the pose as a frame too.
[[gnu::always_inline]] inline void find_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a,
                                                  const Frame& frame, double margin, ManifoldSink sink) {
  const auto* box_a = std::get_if<Box>(&a);
  const auto* box_b = std::get_if<Box>(&b);
  if (box_a != nullptr && box_b != nullptr && box_manifold(*box_a, *box_b, frame, margin, sink)) return;
  const auto* capsule_a = std::get_if<Capsule>(&a);
  const auto* capsule_b = std::get_if<Capsule>(&b);
  if (box_a != nullptr && capsule_b != nullptr && box_capsule_manifold(*box_a, *capsule_b, frame, margin, sink)) return;
  if (capsule_a != nullptr && box_b != nullptr && capsule_box_manifold(*capsule_a, *box_b, frame, margin, sink)) return;
  find_any_manifolds(a, b, b_in_a, frame, margin, sink);
}

/// Gathers the points of many triangles into one patch for each normal. It takes its memory from the stack until there
/// are some hundreds of them.
class PatchSet {
 public:
  /// A patch no wider than `least_width` is a line, and one no longer than that a point.
  PatchSet(double least_width, double rounding) : least_width_(least_width), rounding_(rounding) {}

  Scratch* memory() { return &memory_; }

  void add(const Vec3& normal, const ManifoldPoint& point);
  double deepest() const { return deepest_; }
  void emit(ManifoldSink sink);

 private:
  struct Group {
    Vec3 normal;
    ScratchList<ManifoldPoint> points;
  };

  static void thin_out(Group& group);

  double least_width_;
  double rounding_;
  double deepest_ = -Aabb::unbounded;
  StackScratch<49152> memory_;
  ScratchList<Group> groups_{&memory_};
};

// Each adds the points whose depth is at least `-margin`, in the frame of the first shape. Those that return a depth
// give that of the deepest pair of pieces, whether or not it made a point.

void add_plane_contacts(const Plane& plane, const Surface& b, const Frame& b_in_a, double margin, PatchSet& patches);
double add_convex_contacts(const Surface& a, std::span<const std::uint32_t> triangles, const Convex& b,
                           const Frame& b_in_a, double margin, PatchSet& patches);
double add_surface_contacts(const Surface& a, const Surface& b, const Pose& b_in_a, double margin, PatchSet& patches);

/// For surfaces that cross: the mean of the ways in which their solids' crossing triangles face, from A to B, and the
/// depth of the deepest pair of them. No shorter move frees the two.
Axis crossing_axis(const Surface& a, const Surface& b, const Pose& b_in_a);

}  // namespace impinge::detail::narrow
