#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "impinge/dynamics/step.h"
#include "world/world_data.h"

namespace impinge {

/// A patch of contact that the solver acts on. `a` and `b` are body indices, and `b` is dynamic.
struct ContactLink {
  std::uint32_t patch = no_patch;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint16_t points = 0;
  bool two_sided = false;  ///< `a` is dynamic too
};

/// Wakes and puts to sleep the groups of dynamic bodies that lean on each other. It holds only buffers.
class Islands {
 public:
  /// Wakes all that an awake body leans on, however indirectly, and lists the links of awake bodies by rising record.
  std::span<const ContactLink> wake_and_link(WorldData& world, const Executor& executor);

  /// `awake` is the bodies that this step has moved.
  void put_to_sleep(WorldData& world, std::span<const std::uint32_t> awake, const StepSettings& settings);

 private:
  struct Member {
    std::uint32_t parent = 0;
    // These are of the whole island, at its root.
    bool restless = false;
    bool drifting = false;
    bool held_up = false;
  };

  /// A link without points stands for a pair that needs more care: it has several patches, or a body asleep.
  struct Draft {
    ContactLink link;
    std::uint32_t record = 0;
  };

  std::size_t draft_links(const WorldData& world, std::size_t first, std::size_t end);
  void link_with_care(WorldData& world, const BodyPair& pair);
  void link(const WorldData& world, const BodyPair& pair);
  void wake(WorldData& world, std::uint32_t body);
  void wake_islands(WorldData& world);
  std::uint32_t root_of(std::uint32_t body);

  std::vector<ContactLink> links_;
  std::vector<Draft> drafts_;              // room for each emitted pair
  std::vector<std::size_t> draft_counts_;  // by task
  std::vector<std::uint32_t> woken_;
  IndexSet records_;
  std::vector<Member> members_;  // by body index
};

}  // namespace impinge
