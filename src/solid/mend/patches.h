#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/triangle_mesh.h"

namespace impinge::detail {

/// One triangle's use of an edge.
struct EdgeUse {
  std::uint32_t low;  ///< the lower vertex number
  std::uint32_t high;
  std::uint32_t member;  ///< the triangle's place in the list that was analysed
  bool ascending;        ///< whether the triangle runs from `low` to `high`
};

/// Triangles joined by edges that exactly two of them share, so that one winding decides them all.
struct Patch {
  std::vector<std::uint32_t> triangles;
  std::vector<EdgeUse> rim;  ///< its uses of every other edge
  bool rewound = false;      ///< some of its triangles were turned over
  bool watertight = true;    ///< it was joined through no T-junction
};

/// Splits `triangles` into patches and turns over the lesser area of each, so that its windings agree. With a positive
/// `seam`, an open edge is also joined to the open edges whose ends lie that close to it.
std::vector<Patch> wind_patches(TriangleMesh& mesh, std::span<const std::uint32_t> triangles, double seam);

/// Makes the given triangles share every vertex that is within `seam` of another. Returns whether any moved.
bool weld(TriangleMesh& mesh, std::span<const std::uint32_t> triangles, double seam);

void turn_over(TriangleMesh& mesh, std::span<const std::uint32_t> triangles);

double area_of(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles);

}  // namespace impinge::detail
