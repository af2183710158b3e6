#pragma once

// Every tolerance of the library, with its reason. Unless it says otherwise, each is a share of the shapes' size.

namespace impinge::tolerance {

/// Below this share of their radius, the offset between two discs of cars is rounding and gives no direction.
inline constexpr double coincident_discs = 1e-8;

/// Parting two cars leaves an overlap the size of the rounding of their positions, which is worth no further pass.
inline constexpr double settled_discs = 1e-6;

/// Triangles closer than this share of their largest coordinate touch. It is a few roundings: the error of a computed
/// point on an edge, so that triangles which truly meet are never given a gap.
inline constexpr double triangle_rounding = 0x1p-49;

}  // namespace impinge::tolerance
