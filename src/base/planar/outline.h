#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/planar/vec2.h"

namespace impinge::detail::planar {

/// A corner in a doubly linked ring.
struct OutlineNode {
  Vec2 at;
  std::uint32_t point = 0;  ///< its place in the input; the two ends of a bridge each appear twice
  std::uint32_t before = 0;
  std::uint32_t after = 0;
  bool removed = false;
};

/// One anticlockwise ring around a polygon with holes: it crosses to each hole and back by a bridge of no width.
/// The arguments are those of `triangulate`. Points within `slack` of a line are on it.
std::vector<OutlineNode> bridged_outline(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                         double slack);

}  // namespace impinge::detail::planar
