#include "impinge/solid/booleans.h"

#include <algorithm>

#include "solid/cells/cell_cutter.h"
#include "solid/mesh_data.h"

namespace impinge {
namespace {

using MaybeMesh = Result<std::optional<Mesh>>;

/// Counted in pairs of cells tried.
constexpr std::size_t boolean_budget = 20'000'000;
constexpr std::size_t boolean_cell_limit = 300'000;

Error too_intricate() { return {"the solids are too intricate for a boolean operation", ErrorCode::unsupported}; }

/// Replaces each cell of a mesh by what an operation leaves of it.
class CellEditor {
 public:
  /// Appends what is left of `cell` to `out` and returns true, or returns false to keep it whole.
  using Edit = FunctionRef<bool(const Cell& cell, const Aabb& box, std::vector<Cell>& out)>;

  explicit CellEditor(const Mesh& mesh) : resolution_(coarsened(mesh.data().resolution())) {}

  CellCutter& cutter() { return cutter_; }
  double film() const { return resolution_.film; }

  /// Notes that `work` pairs were tried with a cell of `block`. Returns false once the operation has failed.
  bool spend(const Block& block, std::size_t work) {
    work_ += work;
    slack_ = std::max(slack_, block.cells().slack);
    failed_ |= block.cells().approximate || work_ > boolean_budget;
    return !failed_;
  }

  /// Only the parts and blocks that meet `reach` are edited, so the others keep their own triangles and cells.
  MaybeMesh apply(const Mesh& mesh, const Aabb& reach, Edit edit) {
    if (!overlaps(mesh.bounds(), reach)) return std::optional(mesh);
    const std::vector<Mesh>& parts = mesh.data().parts();
    const auto is_sheet = [](const Mesh& part) { return part.kind() == MeshKind::surface; };
    // Sheets may enclose a volume only together.
    if (parts.empty() || std::count_if(parts.begin(), parts.end(), is_sheet) > 1)
      return apply_to_cells(mesh, reach, edit);
    std::vector<Mesh> rest;
    for (const Mesh& part : parts) {
      MaybeMesh edited = apply(part, reach, edit);
      if (!edited) return edited;
      if (*edited) rest.push_back(**edited);
    }
    if (rest.empty()) return std::optional<Mesh>();
    return std::optional(*unite(rest));
  }

 private:
  static Resolution coarsened(const Resolution& resolution) {
    const double film = tolerance::boolean_films * resolution.film;
    return {resolution.rounding, film, std::max(resolution.seam, film)};
  }

  MaybeMesh apply_to_cells(const Mesh& mesh, const Aabb& reach, Edit edit) {
    std::vector<Solid::Member> members;
    bool changed = false;
    for (const Solid::Member& member : mesh.data().solid().members()) {
      const BlockCells& block = member.block->cells();
      Partition rest;
      for (std::size_t c = 0; c < block.cells.size() && spend(*member.block, 1); ++c) {
        const bool edited = overlaps(block.boxes[c], reach) && edit(block.cells[c], block.boxes[c], rest.cells);
        if (!edited) rest.cells.push_back(block.cells[c]);
        changed |= edited;
      }
      if (failed_ || rest.cells.size() > boolean_cell_limit) return too_intricate();
      rest.slack = slack_;
      if (!rest.cells.empty()) members.push_back({Block::of(std::move(rest)), member.group});
    }
    if (!changed) return std::optional(mesh);
    if (members.empty()) return std::optional<Mesh>();
    Solid solid(std::move(members));
    const MeshKind kind = solid.has_volume() ? mesh.kind() : MeshKind::surface;
    const Resolution surface_resolution{resolution_.rounding, mesh.data().resolution().film, resolution_.seam};
    return std::optional(
        Mesh(std::make_shared<const MeshData>(std::move(solid), kind, mesh.options(), surface_resolution)));
  }

  Resolution resolution_;
  CellCutter cutter_{resolution_.rounding, resolution_.film};
  std::size_t work_ = 0;
  double slack_ = 0;
  bool failed_ = false;
};

}  // namespace

MaybeMesh subtract(const Mesh& mesh, std::span<const Mesh> cutters) {
  std::vector<const Solid*> solids;
  for (const Mesh& cutter : cutters) {
    if (cutter.kind() == MeshKind::surface) return Error{"the mesh to subtract encloses nothing"};
    solids.push_back(&cutter.data().solid());
  }
  const Solid tool = Solid::united(solids);
  CellEditor editor(mesh);
  return editor.apply(mesh, tool.bounds(), [&](const Cell& cell, const Aabb& box, std::vector<Cell>& out) {
    std::vector<CellId> near;
    tool.for_each_cell(box, [&](const CellId& id) {
      if (!tool.cell(id).flat) near.push_back(id);
      return true;
    });
    std::vector<Cell> rest{cell};
    bool changed = false;
    for (const CellId& id : near) {
      if (!editor.spend(tool.block(id.block), rest.size())) break;
      changed |= editor.cutter().subtract_from_all(rest, tool.cell(id));
    }
    if (changed) out.insert(out.end(), std::make_move_iterator(rest.begin()), std::make_move_iterator(rest.end()));
    return changed;
  });
}

MaybeMesh intersect(const Mesh& a, const Mesh& b) {
  if (b.kind() == MeshKind::surface) return Error{"the mesh to intersect with encloses nothing"};
  const Solid& tool = b.data().solid();
  CellEditor editor(a);
  return editor.apply(a, a.bounds(), [&](const Cell& cell, const Aabb& box, std::vector<Cell>& out) {
    // What one cell of the tool has claimed is gone for the next, since they may overlap.
    std::vector<Cell> unclaimed{cell};
    tool.for_each_cell(box, [&](const CellId& id) {
      const Cell& keeper = tool.cell(id);
      if (keeper.flat) return true;
      std::vector<Cell> rest;
      for (Cell& part : unclaimed) {
        if (!editor.cutter().subtract(part, keeper, rest)) {
          rest.push_back(std::move(part));
        } else if (const Cell& shared = editor.cutter().intersect(part, keeper.faces); !shared.empty()) {
          out.push_back(shared);
        }
      }
      unclaimed = std::move(rest);
      return editor.spend(tool.block(id.block), unclaimed.size()) && !unclaimed.empty();
    });
    return true;
  });
}

MaybeMesh clip(const Mesh& mesh, const Plane& plane) {
  if (!is_finite(plane.normal) || !std::isfinite(plane.offset) || length(plane.normal) == 0) {
    return Error{"the clipping plane has no normal or is not finite"};
  }
  const Plane unit{normalized(plane.normal), plane.offset / length(plane.normal)};
  CellEditor editor(mesh);
  return editor.apply(mesh, mesh.bounds(), [&](const Cell& cell, const Aabb& /*box*/, std::vector<Cell>& out) {
    const Range range = heights_above(cell.vertices, unit);
    if (range.high <= editor.film()) return false;
    if (range.low < -editor.film()) editor.cutter().clip(cell, unit, out.emplace_back());
    return true;
  });
}

Result<Mesh> unite(std::span<const Mesh> parts) {
  if (parts.empty()) return Error{"there are no meshes to unite"};
  if (parts.size() == 1) return parts[0];
  std::vector<Mesh> flattened;
  for (const Mesh& part : parts) {
    const std::vector<Mesh>& inner = part.data().parts();
    if (inner.empty()) flattened.push_back(part);
    flattened.insert(flattened.end(), inner.begin(), inner.end());
  }
  return Mesh(std::make_shared<const MeshData>(std::move(flattened)));
}

Result<Mesh> transformed(const Mesh& mesh, const Mat3& linear, const Vec3& shift) {
  const double scale = determinant(linear);
  if (!std::isnormal(scale) || !is_finite(shift)) return Error{"the transformation flattens the mesh or is not finite"};
  const MeshData& data = mesh.data();
  const double stretch = std::max({length(linear.x), length(linear.y), length(linear.z)});
  const MeshOptions options{mesh.options().surface_only, mesh.options().precision * stretch};
  if (data.starts_from_cells()) {
    Solid solid = data.solid().deformed(linear, shift);
    if (!is_finite(solid.bounds().size())) return Error{"the transformed mesh is not finite"};
    Resolution resolution = Resolution::of(solid.bounds(), options.precision);
    resolution.seam = std::max(resolution.seam, data.resolution().seam * stretch);
    return Mesh(std::make_shared<const MeshData>(std::move(solid), mesh.kind(), options, resolution));
  }
  if (data.parts().empty()) {
    TriangleMesh triangles = mesh.triangles();
    for (Vec3& vertex : triangles.vertices) vertex = linear * vertex + shift;
    if (scale < 0) {
      for (TriangleIndices& t : triangles.triangles) std::swap(t[1], t[2]);
    }
    return Mesh::create(std::move(triangles), options);
  }
  std::vector<Mesh> parts;
  for (const Mesh& part : data.parts()) {
    Result<Mesh> moved_part = transformed(part, linear, shift);
    if (!moved_part) return moved_part;
    parts.push_back(*moved_part);
  }
  return unite(parts);
}

}  // namespace impinge
