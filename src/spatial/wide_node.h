#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "impinge/base/aabb.h"

namespace impinge::detail {

/// Tree coordinates are clamped to this, so that no square overflows a float and no NaN can arise.
inline constexpr double tree_coordinate_limit = 1e18;

/// No path from a root has more nodes than this, so traversals keep their stacks in fixed arrays.
inline constexpr std::uint32_t max_tree_depth = 48;

/// Rounding and clamping never swap two numbers, so boxes that overlap still do as floats.
inline float to_tree_coordinate(double x) {
  return static_cast<float>(std::min(std::max(x, -tree_coordinate_limit), tree_coordinate_limit));
}

/// The most that a coordinate of `box` differs from that of `origin`.
inline double reach_from(const Vec3& origin, const Aabb& box) {
  return max_coordinate(max(abs(box.min - origin), abs(box.max - origin)));
}

/// A box measured from a tree's origin. The fourth lanes are padding, which lets `add` compile to two instructions.
struct FloatBox {
  static constexpr float far = static_cast<float>(tree_coordinate_limit);

  std::array<float, 4> min{far, far, far, far};
  std::array<float, 4> max{-far, -far, -far, -far};

  static FloatBox from(const Aabb& box, const Vec3& origin) {
    const Vec3 low = box.min - origin;
    const Vec3 high = box.max - origin;
    return {{to_tree_coordinate(low.x), to_tree_coordinate(low.y), to_tree_coordinate(low.z), 0},
            {to_tree_coordinate(high.x), to_tree_coordinate(high.y), to_tree_coordinate(high.z), 0}};
  }

  void add(const FloatBox& other) {
    const FloatBox box = other;  // A copy cannot alias, which the vectoriser needs to know.
    for (std::size_t i = 0; i < 4; ++i) min[i] = box.min[i] < min[i] ? box.min[i] : min[i];
    for (std::size_t i = 0; i < 4; ++i) max[i] = box.max[i] > max[i] ? box.max[i] : max[i];
  }

  float half_area() const {
    const float x = max[0] - min[0];
    const float y = max[1] - min[1];
    const float z = max[2] - min[2];
    return x * y + y * z + z * x;
  }

  friend bool operator==(const FloatBox&, const FloatBox&) = default;
};

/// A child is the index of a node, or an item's number with this bit set.
inline constexpr std::uint32_t item_bit = 0x80000000;

constexpr bool is_item(std::uint32_t child) { return (child & item_bit) != 0; }

/// A lane of a node, as `4 * node + lane`.
using TreeSlot = std::uint32_t;
inline constexpr TreeSlot no_slot = 0xffffffff;

/// Up to four children with their boxes, a lane each. Lanes from `count` on hold an inverted box.
struct alignas(64) WideNode {
  using Lanes = std::array<float, 4>;
  static constexpr Lanes far_lanes{FloatBox::far, FloatBox::far, FloatBox::far, FloatBox::far};
  static constexpr Lanes near_lanes{-FloatBox::far, -FloatBox::far, -FloatBox::far, -FloatBox::far};

  /// The low faces along x, y and z, then the high ones.
  std::array<Lanes, 6> faces{far_lanes, far_lanes, far_lanes, near_lanes, near_lanes, near_lanes};
  std::array<std::uint32_t, 4> children{};
  std::uint32_t count = 0;
  TreeSlot parent = no_slot;

  unsigned used_lanes() const { return (1U << count) - 1; }

  FloatBox box(std::uint32_t lane) const {
    return {{faces[0][lane], faces[1][lane], faces[2][lane], 0}, {faces[3][lane], faces[4][lane], faces[5][lane], 0}};
  }

  void set_box(std::uint32_t lane, const FloatBox& lane_box) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      faces[axis][lane] = lane_box.min[axis];
      faces[axis + 3][lane] = lane_box.max[axis];
    }
  }

  FloatBox bounds() const {
    const auto least = [](const Lanes& v) { return std::min(std::min(v[0], v[1]), std::min(v[2], v[3])); };
    const auto most = [](const Lanes& v) { return std::max(std::max(v[0], v[1]), std::max(v[2], v[3])); };
    return {{least(faces[0]), least(faces[1]), least(faces[2]), 0},
            {most(faces[3]), most(faces[4]), most(faces[5]), 0}};
  }
};

}  // namespace impinge::detail
