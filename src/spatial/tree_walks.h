#pragma once

#include <span>

#include "spatial/wide_tree.h"

// The traversals behind `WideTree`, in floats. Each runs on the best vector target of this processor.

namespace impinge {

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

/// A float no less than `x`, which is not negative. The floor keeps squares clear of the denormal numbers.
inline float float_above(double x) { return static_cast<float>(std::min(x * (1 + 0x1p-20) + 1e-18, 1e38)); }

inline float float_above_square(double x) {
  const double above = float_above(x);
  return static_cast<float>(std::min(above * above, 3e38));
}

bool walk_box(const WideNode* nodes, const FloatBox& box, ItemVisitor visit);
void walk_nearest(const WideNode* nodes, const FloatBox& box, double slack, double bound, BoundedVisitor visit);
void walk_sweep(const WideNode* nodes, const FloatSweep& sweep, double bound, BoundedVisitor visit);

/// Visits the overlapping pairs whose lowest common ancestor is one of `ancestors`.
bool walk_self_pairs(const WideNode* nodes, std::span<const WideNode> ancestors, ItemPairVisitor visit);
bool walk_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double margin, ItemPairVisitor visit);
void walk_nearest_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound,
                        BoundedPairVisitor visit);

}  // namespace impinge
