#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/seams.h"
#include "dynamics/continuous/paths.h"

namespace impinge::detail {

/// Smooths the seams in ground whose tiles are dynamic bodies of their own, such as pallets. Any body might be one, and
/// the test for a seam is slow, so this picks the few contacts that are worth it. It holds only buffers.
class LooseTiles {
 public:
  void smooth(WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
              std::span<const Crowding> crowding, const Vec3& gravity);

 private:
  /// Bits of a body's entry in `roles_`.
  enum Role : std::uint8_t {
    may_move = 1,
    has_face = 2,  ///< it lies with one on something
    rides = 4,     ///< on a dynamic body
  };

  /// Marks the bodies that have a face. Returns the places of the contacts between dynamic bodies that may move.
  std::span<const std::uint32_t> sift(const WorldData& world, std::span<const Constraint> constraints);
  bool is_tile(const WorldData& world, std::uint32_t body) const;
  void find_rides(const WorldData& world, std::span<const Constraint> constraints, std::span<const Crowding> crowding,
                  const Vec3& gravity);

  std::vector<std::uint8_t> roles_;  // by body index, for the awake ones
  std::vector<std::uint32_t> mutual_;
  std::vector<Ride> rides_, in_heaps_;
};

}  // namespace impinge::detail
