#pragma once

#include <string>
#include <string_view>

#include "impinge/world/world.h"

// A world as JSON of the format "impinge-world". These are in the library `impinge::scene`.

namespace impinge {

/// Everything that decides the world's future, shapes included.
std::string to_json(const WorldState& state);
/// The same, of `world.state()`.
inline std::string to_json(const World& world) { return to_json(world.state()); }

/// Reads back the same bits. Refuses text that is cut short, lacks a key, has a value out of range, was changed since
/// it was written or is of a later version, and names the place and the cause. Reformatting it does no harm.
Result<WorldState> world_state_from_json(std::string_view text);

/// A world that continues bit for bit, under the same handles. One that had a pair filter must be given it again.
Result<World> world_from_json(std::string_view text, PairFilter filter = {});

}  // namespace impinge
