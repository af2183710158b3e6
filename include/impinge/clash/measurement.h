#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "impinge/base/aabb.h"
#include "impinge/base/pose.h"
#include "impinge/base/triangle_mesh.h"
#include "impinge/solid/mesh.h"

namespace impinge {

/// What kind of result a pair is.
enum class ClashStatus {
  hard,       ///< they overlap by more than the tolerance
  clearance,  ///< they do not, but are closer than the rule's clearance
  touch,      ///< they are within the tolerance of touching
};

/// How two elements stand to each other. The first that fits decides.
enum class Relation {
  duplicate,  ///< at least 99% of each volume is shared, or of each area if both are surfaces
  flush,      ///< the overlap or gap is below the precision floor
  gap,        ///< they are apart
  contained,  ///< one lies wholly in the other
  through,    ///< one cuts a connected piece of the other in two
  skin,       ///< a tight fit: the overlap is nowhere thicker than the tolerance, and neither is driven into the other
  partial,    ///< any other overlap
  enclosed,   ///< a service lies in the bore of a hollow element; the figures are those of that element taken as full
  zone,       ///< one stands in the other's `Clearance` shape, or in a space's zone; the distance is minus how deep
};

/// How a distance was obtained. The kinds are not interchangeable.
enum class DistanceKind {
  mesh,      ///< measured: the exact gap, or minus the depth with bounds within 0.1 mm of each other
  crossed,   ///< minus the thickness of material that one element crosses in the other
  estimate,  ///< not proven: it shows the scale only, and the note says why
};

/// What counts as a clash. Lengths are metres.
struct Criteria {
  double tolerance = 0.002;         ///< an overlap no deeper than this only touches
  std::optional<double> clearance;  ///< lists each pair that is not hard and is closer than this
  bool touch = false;               ///< lists pairs that only touch
  std::uint64_t budget = 0;         ///< work allowed for one pair's depth; 0 is the default, some seconds
};

/// The volume that two elements share.
struct OverlapSize {
  double volume = 0;                ///< cubic metres
  double thickness = 0;             ///< the diameter of the largest ball inside it, to within 10%
  std::array<double, 3> extents{};  ///< the sides of a tight oriented box around it, ascending
};

/// One pair, measured. Points and vectors are in the world frame, in metres.
struct Measurement {
  ClashStatus status = ClashStatus::hard;           ///< what kind of result it is
  Relation relation = Relation::partial;            ///< how the two stand
  double distance = 0;                              ///< negative for an overlap
  DistanceKind distance_kind = DistanceKind::mesh;  ///< how `distance` was obtained
  Vec3 point;                                       ///< in the overlap, or halfway across the gap
  std::string note;  ///< why the distance is an estimate, or what guess the clash rests on; or empty

  // For hard clashes only.
  double depth_lower = 0;  ///< no shorter move separates the two
  double depth_upper = 0;  ///< the length of `separation`
  Vec3 separation;         ///< move the first element by this and the pair is clear
  OverlapSize overlap;     ///< what they share

  // For the others only: the closest points.
  Vec3 point_a;  ///< on the first element
  Vec3 point_b;  ///< on the second

  /// Its place: around the overlap or, if it is not hard, where the elements' boxes come that close. May be empty.
  Aabb box;
};

/// Classifies and measures one pair. `precision_floor` is the larger of the two elements' floors, in metres.
/// The poses must be finite, with unit rotations. Empty if `criteria` do not list the pair.
std::optional<Measurement> measure(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                   double precision_floor, const Criteria& criteria);

}  // namespace impinge
