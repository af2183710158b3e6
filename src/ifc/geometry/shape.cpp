#include "ifc/geometry/shape.h"

#include <algorithm>

#include "ifc/schema/schema.h"
#include "impinge/solid/booleans.h"
#include "solid/subtraction.h"

namespace impinge::detail::ifc::geometry {
namespace {

using meshing::Affine;

/// A mesh that starts farther out than this, in metres, is moved to its own origin.
constexpr double far_from_origin = 100;

/// In metres. A larger mesh is a mistake, and would meet every other.
constexpr double max_size = 1e7;

bool is_square_to_axes(const Mat3& axes) {
  return max_coordinate(abs(axes.x)) > 1 - 1e-12 && max_coordinate(abs(axes.y)) > 1 - 1e-12;
}

/// Turning there and back leaves rounding where there should be none.
Mat3 without_rounding(Mat3 axes) {
  for (std::size_t i = 0; i < 9; ++i) {
    double& entry = axes[i / 3][i % 3];
    if (std::abs(entry - std::round(entry)) < 1e-15) entry = std::round(entry);
  }
  return axes;
}

}  // namespace

Mesh Shape::in(const Affine& other) const {
  if (frame == other) return *mesh;
  const Affine relative = seen_from(other, frame);
  return checked(transformed(*mesh, without_rounding(relative.linear), relative.shift));
}

Shape make_shape(Context& context, TriangleMesh triangles, const Affine& frame, Fill fill) {
  if (triangles.triangles.empty()) meshing::fail_for_no_size("it has no faces");
  context.count_triangles(triangles.triangles.size());
  const Vec3 start = triangles.vertices[triangles.triangles[0][0]];
  Vec3 origin;
  if (max_coordinate(abs(start)) > far_from_origin) {
    // Whole metres, so that moving loses no digit.
    origin = {std::round(start.x), std::round(start.y), std::round(start.z)};
    for (Vec3& vertex : triangles.vertices) vertex -= origin;
  }
  Mesh mesh = checked(Mesh::create(std::move(triangles), {.surface_only = fill == Fill::surface}));
  if (max_coordinate(mesh.bounds().size()) > max_size) meshing::refuse("it is absurdly large");
  return {std::move(mesh), frame * Affine{{}, origin}};
}

Shape unite(std::span<const Shape> shapes) {
  const Shape* lead = nullptr;
  std::size_t count = 0;
  for (const Shape& shape : shapes) {
    if (!shape.mesh) continue;
    ++count;
    if (lead == nullptr || (!is_square_to_axes(lead->frame.linear) && is_square_to_axes(shape.frame.linear)))
      lead = &shape;
  }
  if (lead == nullptr) {
    return {.is_drawing =
                std::all_of(shapes.begin(), shapes.end(), [](const Shape& shape) { return shape.is_drawing; })};
  }
  if (count == 1) return *lead;
  std::vector<Mesh> parts;
  parts.reserve(count);
  std::vector<Aabb> uncut;
  for (const Shape& shape : shapes) {
    if (!shape.mesh) continue;
    parts.push_back(shape.in(lead->frame));
    for (const Aabb& box : shape.uncut) uncut.push_back(seen_from(lead->frame, shape.frame).around(box));
  }
  return {checked(impinge::unite(parts)), lead->frame, false, std::move(uncut)};
}

void cut(Context& context, Shape& shape, std::span<const Cutter> cutters) {
  if (!shape.mesh || cutters.empty()) return;
  std::vector<Mesh> meshes;
  meshes.reserve(cutters.size());
  for (const Cutter& cutter : cutters) meshes.push_back(cutter.mesh);
  Subtraction result = subtract_each(*shape.mesh, meshes);
  shape.mesh = std::move(result.left);
  for (std::size_t c = 0; c < cutters.size(); ++c) {
    if (result.outcomes[c]) continue;
    note_uncut(context, cutters[c].source, result.outcomes[c].error().message);
    shape.uncut.push_back(meshes[c].bounds());
  }
}

void note_uncut(Context& context, const spf::Entity& source, const std::string& cause) {
  context.note(describe(source) + " could not be cut out: " + cause);
}

}  // namespace impinge::detail::ifc::geometry
