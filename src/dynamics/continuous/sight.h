#pragma once

#include "dynamics/continuous/sweep.h"
#include "world/world_data.h"

// What the solver knew of a pair in this step. A record may be `no_record`.

namespace impinge::detail {

/// The margin of a pair that was kept from the solver, as a share of its usual one.
inline constexpr double awaited_share = 0.2;

inline bool has_patches(const WorldData& world, std::uint32_t record) {
  return record != no_record && world.pair_contacts[record].first_patch != no_patch;
}

inline bool is_refused(const WorldData& world, std::uint32_t record) {
  return record != no_record && world.scratch.refused_records.contains(record);
}

inline Sight sight_of(const WorldData& world, std::uint32_t record, double margin) {
  if (record != no_record && world.scratch.awaited_records.contains(record)) return {awaited_share * margin, false};
  return {margin, has_patches(world, record)};
}

}  // namespace impinge::detail
