#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ifc/geometry/record.h"
#include "impinge/solid/mesh.h"
#include "meshing/affine.h"

namespace impinge::detail::ifc::geometry {

/// A mesh, kept near its own origin and square to its own axes, and the rigid frame that puts it in place.
struct Shape {
  std::optional<Mesh> mesh;  ///< none if booleans left nothing, or the item is only curves, points or text
  meshing::Affine frame;
  bool is_drawing = false;  ///< it is only curves, points, text or bounding boxes
  std::vector<Aabb> uncut;  ///< around each cut that failed, in the mesh's frame

  /// The mesh as seen from another rigid frame. There must be one.
  Mesh in(const meshing::Affine& other) const;
};

enum class Fill { solid, surface };

/// Fails if there are no triangles.
Shape make_shape(Context& context, TriangleMesh triangles, const meshing::Affine& frame, Fill fill = Fill::solid);

/// All of `shapes` as one.
Shape unite(std::span<const Shape> shapes);

/// A mesh that is to be taken away, and the entity to name if it cannot be.
struct Cutter {
  Mesh mesh;  ///< in the frame of the mesh that it cuts
  spf::Entity source;
};

/// Takes away each cutter that can be, and leaves a note and a box for any other.
void cut(Context& context, Shape& shape, std::span<const Cutter> cutters);

/// Notes that `source` was left uncut.
void note_uncut(Context& context, const spf::Entity& source, const std::string& cause);

/// The value of a result, or a failure with its error.
template <typename T>
T checked(Result<T> result) {
  if (!result) throw Failure(result.error());
  return std::move(*result);
}

}  // namespace impinge::detail::ifc::geometry
