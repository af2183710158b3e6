#pragma once

#include "spatial/wide_node.h"

namespace impinge {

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
  std::array<PackLanes, 6> faces{};
  std::array<std::uint32_t, pack_width> children{};
  std::uint32_t count = 0;

  unsigned used_lanes() const { return (1U << count) - 1; }
};

constexpr unsigned lanes_of_pack(std::uint32_t item) { return (2U << (item % pack_width)) - 1; }

}  // namespace impinge
