#include "query/whole/shape_cells.h"

#include "query/convex/simplex.h"
#include "shape/height_field_data.h"
#include "shape/scaled_data.h"
#include "solid/cells/cell_cutter.h"
#include "solid/mesh_data.h"

namespace impinge::detail::narrow {
namespace {

/// Null for a convex shape.
const Solid* own_solid(const Shape& shape) {
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return &mesh->data().solid();
  if (const auto* field = std::get_if<HeightField>(&shape)) return &field->data().solid();
  if (const auto* scaled = std::get_if<Scaled>(&shape)) return &scaled->data().solid();
  return nullptr;
}

bool needs_stand_in(const Convex& convex) {
  // The cost of a pair of cells grows with the square of their corners.
  constexpr std::size_t most_corners = 64;
  return convex.is_curved() || convex.radius > 0 || convex.points.size() > most_corners;
}

/// The diagonals find every corner of a box and both ends of a segment.
std::vector<Vec3> first_corners(const Convex& convex) {
  if (!convex.points.empty() && !needs_stand_in(convex)) return {convex.points.begin(), convex.points.end()};
  std::vector<Vec3> corners;
  for (const Vec3& diagonal : box_cell({{-1, -1, -1}, {1, 1, 1}}).vertices) {
    corners.push_back(convex.support(normalized(diagonal)));
  }
  if (!needs_stand_in(convex)) return corners;
  for (std::size_t i = 0; i < 6; ++i) corners.push_back(convex.support(unit_axes[i / 2] * (i % 2 == 0 ? 1 : -1)));
  return corners;
}

/// Each plane is placed by the corners, so one that a sliver has tilted cuts nothing off.
Cell cell_of_hull(const TriangleMesh& hull) {
  std::vector<Plane> planes;
  for (const TriangleIndices& t : hull.triangles) {
    const Vec3& origin = hull.vertices[t[0]];
    const Vec3 normal = normalized(steady_normal(hull.vertices[t[1]] - origin, hull.vertices[t[2]] - origin));
    planes.push_back({normal, extent_along(hull.vertices, normal).high});
  }
  const Aabb box = bounds_of(hull.vertices);
  return CellCutter(Resolution::of(box).rounding / 16, 0).intersect(box_cell(box), planes);
}

std::vector<Vec3> padded_points(std::span<const Vec3> points, double padding) {
  std::vector<Vec3> padded;
  for (const Vec3& point : points) {
    for (std::size_t i = 0; i < 6; ++i) padded.push_back(point + unit_axes[i / 2] * (i % 2 == 0 ? padding : -padding));
  }
  return padded;
}

}  // namespace

bool ShapeCells::include(const Part& part) {
  const auto [entry, is_new] = parts_.try_emplace(key_of(part.feature()), PartCells{part});
  if (!is_new || is_composite(*part.shape)) return is_new;
  const Convex convex = convex_of(*part.shape);
  entry->second.corners = first_corners(convex);
  entry->second.is_stand_in = needs_stand_in(convex);
  has_stand_in_ |= entry->second.is_stand_in;
  return true;
}

Solid ShapeCells::build(PartCells& cells) {
  const Frame frame = Frame::of(cells.part.pose);
  if (const Solid* solid = own_solid(*cells.part.shape)) {
    work_ += 200 * solid->members().size();
    return solid->deformed(frame.rotation, frame.position);
  }
  cells.is_padded = false;
  std::vector<Cell> one;
  const auto* box = std::get_if<Box>(cells.part.shape);
  if (box != nullptr && min_coordinate(box->half_extents) >= padding_) {
    one.push_back(box_cell({-box->half_extents, box->half_extents}));
  } else {
    work_ += cells.corners.size() * (2000 + 20 * cells.corners.size());
    Result<HullSurface> hull = hull_surface(cells.corners);
    if (hull && hull->widths.z < 2 * padding_ + tolerance::foil_hull * hull->widths.x) {
      is_padded_ = cells.is_padded = true;
      hull = hull_surface(padded_points(hull->mesh.vertices, padding_));
    }
    if (hull) one.push_back(cell_of_hull(hull->mesh));
  }
  // A cell that is left out can only lower the lower bound.
  if (one.empty() || one[0].empty()) return {};
  one[0] = detail::moved(one[0], frame.rotation, frame.position);
  return Solid::of_cells(std::move(one));
}

const Solid& ShapeCells::solid(double padding) {
  const auto whole = parts_.find(key_of({}));
  if (const Solid* own = whole != parts_.end() ? own_solid(*whole->second.part.shape) : nullptr) return *own;
  const bool is_stale = padding != padding_;
  padding_ = padding;
  std::vector<const Solid*> solids;
  for (auto& [child, cells] : parts_) {
    if (is_stale || !cells.solid) cells.solid = build(cells);
    solids.push_back(&*cells.solid);
  }
  work_ += 200 * solids.size();
  return united_ = Solid::united(solids);
}

Convex ShapeCells::inner(const Piece& piece) const {
  const auto found = parts_.find(key_of(piece.feature));
  return found != parts_.end() && found->second.is_stand_in ? convex_of_points(found->second.corners) : piece.convex;
}

// Padding adds an octahedron, which holds a ball of a little more than half its size.
double ShapeCells::thickening(const Piece& piece) const {
  const auto found = parts_.find(key_of(piece.feature));
  return found != parts_.end() && found->second.is_stand_in && found->second.is_padded ? padding_ / 2 : 0;
}

bool ShapeCells::grow(const Piece& piece, const Vec3& direction, double least_gain) {
  const auto found = parts_.find(key_of(piece.feature));
  if (found == parts_.end() || !found->second.is_stand_in) return false;
  std::vector<Vec3>& corners = found->second.corners;
  const Vec3 farthest = piece.convex.support(direction);
  if (dot(farthest, direction) - extent_along(corners, direction).high <= least_gain) return false;
  corners.push_back(farthest);
  found->second.solid.reset();
  return true;
}

}  // namespace impinge::detail::narrow
