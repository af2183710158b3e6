#pragma once

#include "world/world_data.h"

// The steps from which the functions of `World` are made. Each keeps the world's structures in agreement.

namespace impinge::detail {

/// A slot whose generations have run out is never used again.
inline constexpr std::uint32_t last_generation = 0xffffffff;

inline constexpr Aabb all_of_space{Aabb{}.max, Aabb{}.min};

/// Makes every array that goes by body index this long.
void grow_bodies(WorldData& world, std::size_t count);

/// Gathers a body's parts.
BodyDef read_body(const WorldData& world, std::uint32_t body);

/// Deals a valid definition out to the body's parts. Its boxes, its mass and whether it is awake are left as they were.
void write_body(WorldData& world, std::uint32_t body, const BodyDef& def);

/// The least that a fat box must cover: if two of these are apart, so are the bodies by more than `kept_gap`.
inline Aabb watched_box(const WorldData& world, std::uint32_t body) {
  return inflated(world.boxes[body], world.kept_gap() / 2);
}

/// Brings the tight box up to date, and tells whether it has left the fat one.
bool remeasure_body(WorldData& world, std::uint32_t body);

/// Gives a body that is in no tree its boxes, and puts it in its tree and in the move set.
void place_body(WorldData& world, std::uint32_t body);

/// Gives a body whose shape changed new boxes, and puts it in the move set.
void reshape_body(WorldData& world, std::uint32_t body);

/// Writes a valid pose with a unit quaternion, and renews the fat box if the body left it.
void move_body(WorldData& world, std::uint32_t body, const Pose& pose);

inline void enter_move_set(WorldData& world, std::uint32_t body) {
  world.move_set.insert(body);
  world.changed.insert(body);
}

/// Has the next update decide anew whether these two are tested.
void refilter_pair(WorldData& world, std::uint32_t a, std::uint32_t b);

/// Call it after changing a body's list of ignored bodies, or of joints.
void note_exceptions(WorldData& world, std::uint32_t body);

/// Puts the body in the set of waking or of sleeping bodies, and does nothing else.
void mark_awake(WorldData& world, std::uint32_t body, bool awake);

/// Wakes a body that is about to change, and those that lean on it.
void disturb_body(WorldData& world, std::uint32_t body);

/// Whether `a` is A in its pair with `b`.
inline bool leads_pair(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  const PairRank rank_a = world.proxies[a].rank;
  const PairRank rank_b = world.proxies[b].rank;
  return rank_a != rank_b ? rank_a < rank_b : a < b;
}

/// Makes every array that goes by record as long as the table.
void grow_records(WorldData& world);

/// Replaces `list` by the pairs that have a body in `bodies`, by rising record.
void list_pairs_of(WorldData& world, const IndexSet& bodies, std::vector<BodyPair>& list);

/// Makes a record with no patches and no cache.
std::uint32_t open_pair(WorldData& world, std::uint32_t a, std::uint32_t b);

/// Frees a record and its patches. If the two were touching, an end event waits for the next update.
void close_pair(WorldData& world, std::uint32_t record);

void close_pairs_of(WorldData& world, std::uint32_t body);

/// The broad phase. Consumes the move set: closes the pairs that have parted or are no longer allowed, and opens the
/// new ones.
void discover_pairs(WorldData& world, const Executor& executor);

/// The narrow phase over `emitted`. It appends to `events`.
void test_emitted_pairs(WorldData& world, const Executor& executor);

}  // namespace impinge::detail
