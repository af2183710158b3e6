#pragma once

#include <optional>
#include <span>
#include <utility>

#include "solid/mesh_data.h"

namespace impinge::detail {

/// What taking one solid out of another does to it.
struct Severing {
  bool leaves_nothing = false;

  /// If a connected piece falls in two, the distance between the two largest parts.
  std::optional<double> crossed;
};

struct SeveringInput {
  const MeshData& victim;
  const MeshData& cutter;
  Pose cutter_in_victim;
  std::span<const std::pair<CellId, CellId>> overlaps;  ///< of the victim and of the cutter, sorted
  Aabb overlap_box;                                     ///< around what they share, in the victim's frame
  Resolution resolution;
  double tolerance;               ///< a part that reaches no farther than this out of the cutter's hull does not count
  FunctionRef<void()> heartbeat;  ///< as for `SolidPair::report_to`

  /// Cells this close hang together.
  double gap() const { return 2 * resolution.seam; }
};

Severing sever(const SeveringInput& input);

}  // namespace impinge::detail
