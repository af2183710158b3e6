#pragma once

#include <vector>

#include "solid/mesh_data.h"

namespace impinge::detail {

/// Tells whether points of a victim are more than `reach` outside the convex hull of its cutter, which it borrows.
class CutterHull {
 public:
  CutterHull(const MeshData& cutter, const Pose& cutter_in_victim, double reach)
      : cutter_(cutter), cutter_in_victim_(cutter_in_victim), reach_(reach) {}

  bool is_left_by(const Vec3& point);

  /// It adds to `work`, and says no once that passes `budget`.
  bool is_left_by_any(std::vector<Vec3> points, std::size_t& work, std::size_t budget);

 private:
  bool is_outside(const Vec3& in_cutter);

  const MeshData& cutter_;
  Pose cutter_in_victim_;
  double reach_;
  std::vector<Vec3> corners_;  ///< of the cutter, gathered when first needed
};

}  // namespace impinge::detail
