#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "spatial/two_lanes.h"

namespace impinge::detail {

/// The index of the point that lies farthest along `direction`, the first of equals.
inline std::uint32_t farthest_index(std::span<const Vec3> points, const Vec3& direction) {
  std::uint32_t best = 0;
  double most = dot(points[0], direction);
  for (std::uint32_t i = 1; i < points.size(); ++i) {
    const double reach = dot(points[i], direction);
    best = reach > most ? i : best;
    most = std::max(most, reach);
  }
  return best;
}

/// Finds the farthest of many points in constant time. Directions are binned on the faces of a cube, and each bin lists
/// every point that can win in it. Unlike climbing along edges, that needs no topology and cannot stall on a flat face.
/// A few points are scanned instead, which takes less time than the wait for a bin.
class SupportMap {
 public:
  SupportMap() = default;
  explicit SupportMap(std::span<const Vec3> points);

  /// `points` are those that the map was made of.
  [[gnu::always_inline]] std::uint32_t farthest(std::span<const Vec3> points, const Vec3& direction) const {
    if (bins_.empty()) return farthest_of_few(direction.x, direction.y, direction.z);
    const Bin& bin = bins_[bin_of(direction)];
    if (bin[3] == crowded) return farthest_in_crowd(points, bin, unpacked(direction));
    const auto at = [&](std::size_t i) { return reach_of(points, bin[i], direction); };
    return farther(farther(at(0), at(1)), farther(at(2), at(3))).index;
  }

 private:
  /// Four candidates, or the two halves of a place in `crowds_`, where a count is followed by that many. Small bins
  /// keep two hulls in the first-level cache.
  using Bin = std::array<std::uint16_t, 4>;
  static constexpr std::uint16_t crowded = 0xffff;

  static constexpr std::size_t most_scanned = 16;

  /// A square of bins on one face of the cube.
  struct Square {
    std::uint32_t face;
    std::uint32_t u;
    std::uint32_t v;
    std::uint32_t side;
  };

  struct Leader {
    std::uint32_t index;
    double reach;
  };

  static Leader reach_of(std::span<const Vec3> points, std::uint32_t index, const Vec3& direction) {
    return {index, dot(points[index], direction)};
  }

  /// The winner is not predictable, so it is chosen by a mask.
  static Leader farther(const Leader& a, const Leader& b) {
    const auto mask = static_cast<std::uint32_t>(std::bit_cast<std::int64_t>(a.reach - b.reach) >> 63);
    return {a.index ^ ((a.index ^ b.index) & mask), a.reach > b.reach ? a.reach : b.reach};
  }

  static std::uint32_t farthest_of(std::span<const Vec3> points, std::span<const std::uint32_t> among,
                                   const Vec3& direction);
  std::uint32_t farthest_of_few(double x, double y, double z) const;
  std::uint32_t farthest_in_crowd(std::span<const Vec3> points, const Bin& bin, Vec3 direction) const;

  [[gnu::always_inline]] std::size_t bin_of(const Vec3& direction) const {
    const Vec3 size = abs(direction);
    const double largest = max_coordinate(size);
    if (!(largest > 1e-300)) return 0;  // its reciprocal would overflow
    const double cycle[5] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    const std::size_t axis = greatest_axis(size);
    const double scale = reach_ / largest;
    // Beside 2^32 a number keeps twenty bits after its point, and shifting those out is quicker than a conversion.
    const double middle = 0x1p32 + 0.5 * side_;
    const auto place = [&](double value) {
      return std::bit_cast<std::uint64_t>(value * scale + middle) >> 20 & (side_ - 1);
    };
    const std::size_t face = 2 * axis + static_cast<std::size_t>(cycle[axis] < 0);
    return face * side_ * side_ + place(cycle[axis + 2]) + place(cycle[axis + 1]) * side_;
  }

  Vec3 direction_at(const Square& square, double u_share, double v_share) const;
  void fill(std::span<const Vec3> points, const Square& square, const std::vector<std::uint32_t>& candidates);

  std::array<TwoVectors, most_scanned / 2> few_{};  ///< the last of them fills the spare places
  std::uint32_t side_ = 0;
  double reach_ = 0;  ///< how many bins lie between the middle of a face and its edge
  std::vector<Bin> bins_;
  std::vector<std::uint32_t> crowds_;
};

}  // namespace impinge::detail
