#include "clash/measure/gap.h"

#include "query/cells/minkowski.h"

namespace impinge::detail {

std::optional<SurfaceGap> gap_between_cells(const Solid& a, const Solid& b, const Pose& b_in_a, double reach) {
  const double rounding = std::max(Resolution::of(a.bounds()).rounding, Resolution::of(b.bounds()).rounding);
  const Mat3 rotation = to_matrix(b_in_a.rotation);
  std::optional<SurfaceGap> nearest;
  b.for_each_cell(inflated(transformed(a.bounds(), inverse(b_in_a)), reach), [&](const CellId& id_b) {
    const Cell cell_b = moved(b.cell(id_b), rotation, b_in_a.position);
    return a.for_each_cell(inflated(bounds_of(cell_b.vertices), reach), [&](const CellId& id_a) {
      if (!cells_touch(a.cell(id_a), cell_b, reach)) return true;
      const Vec3 move = move_to_touch(a.cell(id_a), cell_b, rounding);
      if (length(move) >= reach) return true;
      reach = length(move);
      const Vec3 point = touching_point(a.cell(id_a), cell_b, move, rounding);
      nearest = SurfaceGap{reach, point - move, point};
      return reach > 0;
    });
  });
  return nearest;
}

std::optional<SurfaceGap> gap_between(const MeshData& a, const MeshData& b, const Pose& b_in_a, double reach) {
  const std::optional<SurfaceGap> gap = surface_gap(a.tree(), b.tree(), b_in_a, reach);
  if (!gap || (gap->triangle_a < a.triangles().triangles.size() && gap->triangle_b < b.triangles().triangles.size()))
    return gap;
  // The caps of a tube's outer and inner wall lie across its bore, where only the cells know that they cancel.
  return gap_between_cells(a.solid(), b.solid(), b_in_a, reach);
}

}  // namespace impinge::detail
