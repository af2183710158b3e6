#pragma once

#include "spatial/wide_node.h"

namespace impinge::detail {

inline constexpr std::uint32_t pack_width = 8;
using PackLanes = std::array<float, pack_width>;

/// A leaf of a `PackTree`: up to eight triangles, a lane each, measured from the tree's origin. Spare lanes repeat the
/// last triangle.
struct alignas(64) TrianglePack {
  std::array<std::array<PackLanes, 3>, 3> corners;  ///< by corner, then by axis
  std::array<std::uint32_t, pack_width> triangles;
};

/// As `WideNode`, with eight lanes. An item is the place of a pack's last triangle, as `pack_width * pack + lane`.
struct alignas(64) PackNode {
  std::array<PackLanes, 6> faces{};  ///< a spare lane runs from infinity back to minus infinity
  std::array<std::uint32_t, pack_width> children{};

  /// The lanes from the nearest to the farthest, with four bits for each octant in which a ray may be heading.
  std::array<std::uint32_t, pack_width> ranking{};

  /// Bits 0, 1 and 2 of an octant say that x, y and z fall.
  std::uint32_t lane_at(std::uint32_t rank, std::uint32_t octant) const { return ranking[rank] >> 4 * octant & 7; }
};

struct PackView {
  const PackNode* nodes;
  const TrianglePack* packs;
};

constexpr unsigned lanes_of_pack(std::uint32_t item) { return (2U << (item % pack_width)) - 1; }

}  // namespace impinge::detail
