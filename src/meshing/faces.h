#pragma once

#include "base/polygon_triangulation.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail::meshing {

/// `triangulate_face`, within the limit on triangles.
void add_flat_face(const FaceLoops& loops, TriangleMesh& mesh);

/// The volume of the closed shell made of the triangles from `first` on; negative if it is inside out.
double signed_volume(const TriangleMesh& mesh, std::size_t first = 0);

/// Reverses the triangles from `first` on.
void reverse_triangles(TriangleMesh& mesh, std::size_t first = 0);

}  // namespace impinge::detail::meshing
