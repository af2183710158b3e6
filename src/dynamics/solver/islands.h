#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/disjoint_sets.h"
#include "dynamics/continuous/paths.h"
#include "dynamics/solver/constraint.h"
#include "impinge/dynamics/step.h"
#include "world/world_data.h"

namespace impinge::detail {

/// Wakes and puts to sleep islands: the groups of dynamic bodies that constraints join. It holds nothing that a result
/// depends on.
class Islands {
 public:
  /// Wakes all that an awake body leans on, however indirectly, and lists the constraints of awake bodies: by kind, and
  /// then by rising record or index.
  std::span<Constraint> wake_and_list(WorldData& world, const Executor& executor);

  /// `awake` is the bodies that this step has moved.
  void put_to_sleep(WorldData& world, std::span<const std::uint32_t> awake, const Paths& paths,
                    const StepSettings& settings);

 private:
  struct Island {
    bool restless = false;  ///< a body of it has not rested, or it leans on a kinematic one that moves
    bool drifting = false;  ///< a body of it has some speed, however little
    bool held_up = false;   ///< it leans on a body that is not dynamic
    double speed = 0;       ///< the sum over its bodies
    double speed_gain = 0;  ///< in this step
  };

  std::size_t draft_contacts(const WorldData& world, std::size_t first, std::size_t end);
  void list_with_care(WorldData& world, const BodyPair& pair);
  void list(const WorldData& world, const BodyPair& pair);
  void wake(WorldData& world, std::uint32_t body);
  void wake_joined(WorldData& world, std::uint32_t body);
  void wake_islands(WorldData& world);
  void list_joints(const WorldData& world);

  std::vector<Constraint> constraints_;
  // Room for each emitted pair. One of no size needs more care: its pair has several patches, or a body asleep.
  std::vector<Constraint> drafts_;
  std::vector<std::size_t> draft_counts_;  // by task
  std::vector<std::uint32_t> woken_;
  IndexSet records_, joints_;

  // The joints' constraints stay the same for as long as the awake bodies and `WorldData::joint_changes` do.
  std::vector<Constraint> joint_list_;
  std::vector<std::uint32_t> listed_awake_;
  std::uint64_t listed_at_ = 0;

  DisjointSets members_;
  std::vector<Island> islands_;  // by the body that names the set
};

}  // namespace impinge::detail
