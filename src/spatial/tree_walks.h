#pragma once

#include <span>

#include "spatial/box_group.h"
#include "spatial/pack_tree.h"
#include "spatial/wide_tree.h"

// The traversals behind `WideTree` and `PackTree`, in floats. Each runs on the best vector target of this processor.

namespace impinge::detail {

/// A swept box, as the faces that meet a node first and last. Times count from `start`, in units of `1 / rate`.
struct FloatSweep {
  std::array<float, 3> leading{};
  std::array<float, 3> trailing{};
  std::array<float, 3> inverse_direction{};
  double start = 0;
  double rate = 1;
};

/// Maps points of one tree into another: `rows * point + shift`.
struct FloatMotion {
  std::array<std::array<float, 3>, 3> rows{};
  std::array<float, 3> shift{};
};

/// Two trees in each other's frames. A gap measured between them errs by less than `slack`.
struct FloatFrame {
  FloatMotion b_to_a;
  FloatMotion a_to_b;
  double slack = 0;
};

/// A tree's point times `scale` is a probe's point less `origin`.
struct ProbeFrame {
  std::span<const FloatBox> boxes;  ///< of the probes, as the tree has its own
  FloatPoint scale;
  Vec3 origin;
  double slack = 0;          ///< a height errs by less
  bool fits_floats = false;  ///< otherwise only the boxes are compared
};

/// `radii` is the sum of both trees'.
FloatFrame float_frame(const Vec3& origin_a, const Vec3& origin_b, double radii, const Pose& b_in_a);

/// Covers some thirty roundings of floats as large as `local`, and a hundred of doubles as large as `global`. Where
/// coordinates may have been clamped it covers the whole tree.
inline double rounding_slack(double local, double global) {
  const double slack = local * 0x1p-19 + global * 0x1p-45;
  return local + global < tree_coordinate_limit / 8 ? slack : 8 * tree_coordinate_limit;
}

/// A direction with no coordinate above this has no reciprocal to speak of, and is taken for none.
inline constexpr double least_speed = 1e-300;

/// Its square is still a normal float, and its reciprocal times any tree coordinate a finite one.
inline constexpr double least_float = 1 / tree_coordinate_limit;

/// Floats would blur a start that is more than this many radii from a tree.
inline constexpr double far_start = 8;

/// So such a box skips ahead in doubles, to where its fastest axis reaches the tree.
inline double time_to_reach(const Aabb& box, const Vec3& direction, double radius, double global) {
  const double speed = max_coordinate(abs(direction));
  const std::size_t axis = std::abs(direction.x) == speed ? 0 : std::abs(direction.y) == speed ? 1 : 2;
  const double ahead = direction[axis] > 0 ? -box.max[axis] : box.min[axis];
  return std::max(0.0, ahead - radius - rounding_slack(radius, global)) / speed;
}

/// A float no less than `x`, which is not negative.
inline float float_above(double x) { return static_cast<float>(std::min(x * (1 + 0x1p-20) + least_float, 1e38)); }

inline float float_above_square(double x) {
  const double above = float_above(x);
  return static_cast<float>(std::min(above * above, 3e38));
}

bool walk_box(const WideNode* nodes, const FloatBox& box, ItemVisitor visit);
void walk_box_group(const WideNode* nodes, std::span<const FloatBox> boxes, GroupVisitor visit);
void walk_nearest(const WideNode* nodes, const FloatBox& box, double slack, double bound, BoundedVisitor visit);
void walk_sweep(const WideNode* nodes, const FloatSweep& sweep, double bound, BoundedVisitor visit);

/// Visits the overlapping pairs whose lowest common ancestor is one of `ancestors`.
bool walk_self_pairs(const WideNode* nodes, std::span<const WideNode> ancestors, ItemPairVisitor visit);
bool walk_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double margin, ItemPairVisitor visit);
void walk_nearest_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound,
                        BoundedPairVisitor visit);

/// The walk for rays on this processor.
RayWalk best_ray_walk();

void walk_probes(PackView tree, std::span<const ConvexProbe> probes, const ProbeFrame& frame,
                 const ProbeVisitor& visit);

void walk_nearest_triangles(const PackView& a, const PackView& b, const FloatFrame& frame, double bound,
                            BoundedPairVisitor visit);

}  // namespace impinge::detail
