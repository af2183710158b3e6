#pragma once

#include <string>

#include "impinge/base/result.h"
#include "picture/snapshot_scene.h"

namespace impinge::detail {

// As 0xRRGGBB, and as in the report page.
inline constexpr std::uint32_t first_side_colour = 0x2f7fea;
inline constexpr std::uint32_t second_side_colour = 0xf5a623;
inline constexpr std::uint32_t overlap_colour = 0xf0204c;

struct Snapshot {
  SnapshotCamera camera;
  std::string png;
};

/// Draws groups by casting rays: the two sides translucent, their overlap solid, the surroundings faint.
class SnapshotPainter {
 public:
  /// It borrows both, and the report must come from the model. Any thread may paint.
  SnapshotPainter(const Model& model, const Report& report);

  Result<Snapshot> paint(const Group& group) const;

 private:
  std::vector<const Element*> surroundings(const GroupSides& sides, const SnapshotCamera& camera) const;

  const Model& model_;
  const Report& report_;
  std::vector<Aabb> boxes_;
  BoxTree tree_;
};

}  // namespace impinge::detail
