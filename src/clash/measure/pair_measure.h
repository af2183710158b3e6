#pragma once

#include <optional>
#include <vector>

#include "clash/measure/mesh_study.h"
#include "clash/measure/pair_floor.h"
#include "impinge/base/executor.h"
#include "impinge/clash/measurement.h"

namespace impinge::detail {

/// One side of a pair.
struct PlacedMesh {
  const MeshStudy& study;
  Pose pose;
  StoredFloor floor;
};

/// The space that two elements share, as convex cells.
struct SharedSpace {
  std::vector<Cell> cells;
  Pose frame;  ///< of the cells, in the world

  /// The box around it in another frame, whose axes are then turned to the columns of `axes`.
  Aabb box_in(const Pose& other, const Mat3& axes = {}) const;
};

struct PairMeasure {
  std::optional<Measurement> measurement;  ///< empty if the criteria do not list the pair
  bool is_skin = false;
  SharedSpace shared;  ///< for a hard clash
};

/// How much of a pair's measuring is wanted.
struct Effort {
  bool is_verdict_enough = false;   ///< a plain hard clash may come back with no figures and no `shared`
  const Executor* watch = nullptr;  ///< once that asks to stop, the pair is given up and comes back as not listed
};

/// `measure`, with what a check needs besides.
PairMeasure measure_pair(const PlacedMesh& a, const PlacedMesh& b, const Criteria& criteria, const Effort& effort = {});

/// Carries a hard clash, which has its `shared`, to where the same pair stands with its first element at `pose`.
void carry_to(PairMeasure& found, const Pose& pose);

/// Whether the volume `shared` is at least `share` of the mesh's.
bool is_share_of(double shared, double share, const Mesh& mesh);

/// Adds a sentence to the measurement's note.
void add_note(Measurement& measurement, const std::string& sentence);

}  // namespace impinge::detail
