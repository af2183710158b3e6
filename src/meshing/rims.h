#pragma once

#include <cstdint>
#include <vector>

#include "meshing/faces.h"
#include "meshing/surface.h"

namespace impinge::detail::meshing {

/// What the side that leaves a corner of a rim is.
enum class RimSide {
  edge,  ///< one of the face's own, which its neighbour shares and so must stay whole
  cut,   ///< made to open a closed surface, or to end an unbounded one; it follows the surface
  pole,  ///< one point in space
};

struct RimCorner {
  static constexpr std::uint32_t no_vertex = ~std::uint32_t{0};

  Vec2 uv;
  std::uint32_t vertex = no_vertex;
  RimSide side = RimSide::edge;
};

/// A closed polygon in a surface's parameter plane.
using Rim = std::vector<RimCorner>;

/// How a face lies on its surface.
struct FaceSense {
  bool same_sense = true;        ///< the face, left of its loops, looks the way of the surface's normal
  bool has_outer_bound = false;  ///< one loop is said to go round the others
};

/// Lays a face's loops out flat, opening the surface where the face goes round it. The outline comes first, and is
/// anticlockwise if the face looks the way of the surface's normal. Empty if nothing bounds the face.
std::vector<Rim> lay_out_rims(const Surface& surface, const FaceLoops& loops, const std::vector<Vec3>& vertices,
                              const FaceSense& sense);

/// An anticlockwise rectangle of cuts.
Rim rim_of(const Patch& patch);

Patch bounds_of(const Rim& rim);
std::vector<Vec2> parameters_of(const Rim& rim);

}  // namespace impinge::detail::meshing
