#include "impinge/solid/booleans.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "solid/cells/carver.h"
#include "solid/mesh_data.h"
#include "solid/subtraction.h"

namespace impinge {

using namespace detail;

namespace {

using MaybeMesh = Result<std::optional<Mesh>>;

/// An operation may try this many pairs of cells and make this many cells, and more for each face of what it is given.
constexpr std::uint64_t boolean_budget = 20'000'000;
constexpr std::uint64_t boolean_budget_per_face = 200;
constexpr std::uint64_t boolean_cell_limit = 300'000;
constexpr std::uint64_t boolean_cells_per_face = 4;

/// A subtraction that reaches a limit starts again without the cutters that cost more than the costliest over this:
/// first one bad cutter goes, then a whole tangle. After the last, nothing is cut.
constexpr std::array<std::uint64_t, 4> blame_divisors{2, 16, 128, 128};

Error too_intricate() { return {"the solids are too intricate for a boolean operation", ErrorCode::unsupported}; }

/// Replaces each cell of a mesh by what an operation leaves of it.
class CellEditor {
 public:
  /// Appends what is left of `cell` to `out` and returns true, or returns false to keep it whole.
  using Edit = FunctionRef<bool(const Cell& cell, const Aabb& box, std::vector<Cell>& out)>;

  explicit CellEditor(const Mesh& mesh) : resolution_(coarsened(mesh.data().resolution())) {}

  CellCutter& cutter() { return cutter_; }
  double film() const { return resolution_.film; }

  /// Takes in a block that the operation uses. Returns false if its cells are only approximate.
  bool admit(const Block& block) {
    const BlockCells& cells = block.cells();
    if (admitted_.insert(&block).second) {
      slack_ = std::max(slack_, cells.slack);
      for (const Cell& cell : cells.cells) faces_ += cell.faces.size();
    }
    return !cells.approximate;
  }

  /// Notes pairs tried and cells made. Returns false once the operation has failed.
  bool spend(std::uint64_t work, std::size_t cells = 0) {
    failed_ |= (work_ += work) > boolean_budget + boolean_budget_per_face * faces_;
    failed_ |= (cells_ += cells) > boolean_cell_limit + boolean_cells_per_face * faces_;
    return !failed_;
  }

  void fail() { failed_ = true; }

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
      if (!admit(*member.block)) return too_intricate();
      Partition rest;
      for (std::size_t c = 0; c < block.cells.size() && spend(1); ++c) {
        const bool edited = overlaps(block.boxes[c], reach) && edit(block.cells[c], block.boxes[c], rest.cells);
        if (!edited) rest.cells.push_back(block.cells[c]);
        changed |= edited;
      }
      if (failed_) return too_intricate();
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
  std::unordered_set<const Block*> admitted_;
  std::uint64_t faces_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t cells_ = 0;
  double slack_ = 0;
  bool failed_ = false;
};

/// Takes away the cutters whose outcome is still good. That of one which proves too intricate is changed.
MaybeMesh try_subtracting(const Mesh& mesh, std::span<const Mesh> cutters, std::span<Result<>> outcomes,
                          std::span<std::uint64_t> work) {
  std::vector<const Solid*> solids;
  std::vector<std::size_t> cutter_of_block;
  for (std::size_t c = 0; c < cutters.size(); ++c) {
    if (!outcomes[c]) continue;
    solids.push_back(&cutters[c].data().solid());
    cutter_of_block.insert(cutter_of_block.end(), solids.back()->members().size(), c);
  }
  const Solid tool = Solid::united(solids);
  CellEditor editor(mesh);
  return editor.apply(mesh, tool.bounds(), [&](const Cell& cell, const Aabb& box, std::vector<Cell>& out) {
    std::vector<Chisel> chisels;
    tool.for_each_cell(box, [&](const CellId& id) {
      const std::size_t c = cutter_of_block[id.block];
      if (!editor.admit(tool.block(id.block))) {
        outcomes[c] = too_intricate();
        editor.fail();
      }
      if (!tool.cell(id).flat && !editor.cutter().are_parted(cell, tool.cell(id)))
        chisels.push_back({&tool.cell(id), &tool.box(id), &work[c]});
      return true;
    });
    return carve(cell, std::move(chisels), editor.cutter(), out,
                 [&](std::uint64_t tried, std::size_t made) { return editor.spend(tried, made); });
  });
}

}  // namespace

Subtraction detail::subtract_each(const Mesh& mesh, std::span<const Mesh> cutters) {
  std::vector<Result<>> outcomes(cutters.size());
  for (std::size_t c = 0; c < cutters.size(); ++c) {
    if (cutters[c].kind() == MeshKind::surface) outcomes[c] = Error{"the mesh to subtract encloses nothing"};
  }
  const auto remaining = [&] {
    return std::count_if(outcomes.begin(), outcomes.end(), [](const Result<>& outcome) { return bool(outcome); });
  };
  for (std::size_t attempt = 0; remaining() > 0;) {
    const auto before = remaining();
    std::vector<std::uint64_t> work(cutters.size());
    if (MaybeMesh left = try_subtracting(mesh, cutters, outcomes, work)) return {*std::move(left), std::move(outcomes)};
    if (remaining() < before) continue;
    const std::uint64_t costly =
        attempt < blame_divisors.size() ? std::ranges::max(work) / blame_divisors[attempt++] : 0;
    for (std::size_t c = 0; c < cutters.size(); ++c) {
      if (outcomes[c] && work[c] >= costly) outcomes[c] = too_intricate();
    }
  }
  return {mesh, std::move(outcomes)};
}

MaybeMesh subtract(const Mesh& mesh, std::span<const Mesh> cutters) {
  Subtraction result = subtract_each(mesh, cutters);
  for (const Result<>& outcome : result.outcomes) {
    if (!outcome) return outcome.error();
  }
  return std::move(result.left);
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
      if (!editor.admit(tool.block(id.block))) editor.fail();
      std::vector<Cell> rest;
      for (Cell& part : unclaimed) {
        if (!editor.cutter().subtract(part, keeper, rest)) {
          rest.push_back(std::move(part));
        } else if (const Cell& shared = editor.cutter().intersect(part, keeper.faces); !shared.empty()) {
          out.push_back(shared);
        }
      }
      unclaimed = std::move(rest);
      return editor.spend(unclaimed.size(), 1) && !unclaimed.empty();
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
