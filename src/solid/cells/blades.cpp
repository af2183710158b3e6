#include "solid/cells/blades.h"

#include <algorithm>
#include <vector>

#include "base/tolerances.h"

namespace impinge::detail {

bool cut_off_blades(Cell& cell, double thin, FunctionRef<bool(const Vec3&, Sharpness)> is_real, CellCutter& cutter) {
  std::vector<Plane> cuts;
  for (auto a = cell.faces.begin(); a != cell.faces.end(); ++a) {
    for (auto b = a + 1; b != cell.faces.end(); ++b) {
      const double cosine = dot(a->normal, b->normal);
      if (cosine > tolerance::sharp_edge_cosine) continue;
      const Vec3 taper = a->normal + b->normal;
      const double slope = length(taper);
      const Sharpness sharpness = slope < tolerance::knife_edge_slope ? Sharpness::knife
                                  : cosine <= tolerance::blade_cosine ? Sharpness::blade
                                                                      : Sharpness::wedge;
      // A wedge stands out by less than `thin / slope`, which is mostly too little to be worth a look at the mesh.
      if (sharpness == Sharpness::wedge && thin < slope * tolerance::proven_depth / 4) continue;
      const auto is_thin = [&](const Vec3& point) { return a->height(point) + b->height(point) > -thin; };
      const auto is_astray = [&](const Vec3& point) { return is_thin(point) && !is_real(point, sharpness); };
      if (std::none_of(cell.vertices.begin(), cell.vertices.end(), is_astray)) continue;
      if (std::all_of(cell.vertices.begin(), cell.vertices.end(), is_thin)) {
        cell.vertices.clear();
        return true;
      }
      cuts.push_back({taper / slope, (a->offset + b->offset - thin) / slope});
    }
  }
  if (!cuts.empty()) cell = cutter.intersect(cell, cuts);
  return !cuts.empty();
}

}  // namespace impinge::detail
