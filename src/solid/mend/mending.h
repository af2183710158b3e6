#pragma once

#include <cstdint>
#include <vector>

#include "impinge/base/triangle_mesh.h"
#include "solid/cells/resolution.h"

namespace impinge::detail {

/// A closed surface wound outward, together with those of the cavities in it.
struct Shell {
  std::vector<std::uint32_t> triangles;
  Aabb bounds;
  double volume = 0;       ///< by the divergence theorem, so what it overlaps of itself counts twice
  bool watertight = true;  ///< no T-junctions
};

/// A mesh sorted into what encloses a volume and what does not.
struct MendedMesh {
  /// The triangles under their given numbers, wound outward, and after them the caps.
  TriangleMesh mesh;
  std::vector<Shell> shells;
  std::vector<std::uint32_t> loose;  ///< triangles that enclose nothing
  bool changed = false;              ///< a shell needed more than the joining of equal vertices

  /// Some face is given twice, and has a solid on both of its sides or on neither: a wall in a shell, or a fin on it.
  bool has_double_walls = false;
};

/// Joins seams, makes windings agree, caps open ends and finds cavities.
MendedMesh mend(const TriangleMesh& given, const Resolution& resolution);

/// Takes every triangle as loose.
MendedMesh as_surface(const TriangleMesh& given);

}  // namespace impinge::detail
