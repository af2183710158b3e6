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
  void smooth(WorldData& world, std::span<Constraint> constraints, std::span<const Crowding> crowding,
              const Vec3& gravity);

 private:
  /// Marks the bodies that lie with a face on something. Returns the places of the contacts between dynamic bodies.
  std::span<const std::uint32_t> find_faces(const WorldData& world, std::span<const Constraint> constraints);
  bool is_tile(const WorldData& world, std::uint32_t body) const;

  std::vector<std::uint8_t> has_face_;  // by body index; 0 between steps
  std::vector<std::uint32_t> mutual_;
  std::vector<Ride> rides_, in_heaps_;
  IndexSet riders_;  // empty between steps
};

}  // namespace impinge::detail
