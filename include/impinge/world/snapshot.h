#pragma once

#include <memory>

namespace impinge {

namespace detail {
struct SnapshotData;
}

/// A world as it was, for `World::roll_back`. It is immutable and cheap to copy, and shares all that has not changed
/// with the snapshots before it. The default is of an empty world. To store a world, use `World::state`.
class WorldSnapshot {
  friend class World;

  std::shared_ptr<const detail::SnapshotData> data_;
};

}  // namespace impinge
