#pragma once

#include "meshing/faces.h"
#include "meshing/rims.h"
#include "meshing/surface.h"

namespace impinge::detail::meshing {

/// Adds the part of `surface` within `loops`, which are vertices of `mesh` on the surface. No side of a loop is split,
/// so faces that share their edges' vertices close up. With no loops it adds all of a bounded surface.
void add_curved_face(const Surface& surface, const FaceLoops& loops, const FaceSense& sense, const Fineness& fineness,
                     TriangleMesh& mesh);

/// Adds a rectangle of `surface`, joined to itself where it closes.
void add_patch(const Surface& surface, const Patch& patch, const Fineness& fineness, TriangleMesh& mesh);

}  // namespace impinge::detail::meshing
