#include "clash/judge/provisions.h"

#include <algorithm>

#include "solid/cells/cell_cutter.h"

namespace impinge::detail {

Provisions::Provisions(const Model& model, const std::vector<ElementRole>& roles) {
  std::vector<Aabb> boxes;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (!roles[i].is_provision) continue;
    provisions_.push_back(&model.elements[i]);
    boxes.push_back(model.elements[i].mesh.bounds(model.elements[i].pose));
  }
  tree_ = BoxTree(boxes);
}

bool Provisions::explain(const Party& a, const Party& b, const Measurement& measured, const SharedSpace& shared,
                         double tolerance) const {
  const Discipline one = a.role.discipline;
  const Discipline other = b.role.discipline;
  if (provisions_.empty() || shared.cells.empty() || measured.relation == Relation::duplicate ||
      (is_service(one) && is_service(other)) || (is_fabric(one) && is_fabric(other))) {
    return false;
  }
  const Aabb near = inflated(shared.box_in(shared.frame), tolerance);
  std::vector<Cell> voids;
  double margin = tolerance;
  tree_.for_each_overlap(inflated(measured.box, tolerance), [&](std::uint32_t i) {
    const Element& provision = *provisions_[i];
    const Pose pose = relative(shared.frame, provision.pose);
    const Solid& solid = provision.mesh.data().solid();
    margin = std::max(margin, provision.mesh.data().resolution().seam);
    return solid.for_each_cell(transformed(near, inverse(pose)), [&](const CellId& id) {
      if (!solid.cell(id).flat) voids.push_back(moved(solid.cell(id), to_matrix(pose.rotation), pose.position));
      return true;
    });
  });
  if (voids.empty()) return false;
  const Resolution resolution = Resolution::of(near);
  CellCutter cutter(resolution.rounding, resolution.film);
  std::vector<Cell> rest = shared.cells;
  for (const Cell& cell : voids) cutter.subtract_from_all(rest, cell);
  return std::all_of(rest.begin(), rest.end(), [&](const Cell& piece) {
    return std::any_of(voids.begin(), voids.end(), [&](const Cell& cell) {
      return std::all_of(piece.vertices.begin(), piece.vertices.end(),
                         [&](const Vec3& vertex) { return is_within(cell, vertex, margin); });
    });
  });
}

}  // namespace impinge::detail
