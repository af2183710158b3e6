#include "impinge/query/overlap.h"

#include "query/cells/overlap_region.h"
#include "solid/cells/outer_surface.h"
#include "solid/mesh_data.h"

namespace impinge {

using namespace detail;

namespace {

Result<std::pair<Pose, Pose>> checked_overlap_input(const Pose& a, const Pose& b, double precision_floor) {
  if (!is_finite(a) || !is_finite(b)) return Error{"a pose is not finite"};
  if (!std::isnormal(dot(a.rotation, a.rotation)) || !std::isnormal(dot(b.rotation, b.rotation))) {
    return Error{"a rotation is the zero quaternion"};
  }
  if (!std::isfinite(precision_floor) || precision_floor < 0)
    return Error{"the precision floor is negative or not finite"};
  return std::pair{Pose{a.position, normalized(a.rotation)}, Pose{b.position, normalized(b.rotation)}};
}

}  // namespace

Result<std::optional<Overlap>> overlap(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                       double precision_floor) {
  const auto poses = checked_overlap_input(pose_a, pose_b, precision_floor);
  if (!poses) return poses.error();
  SolidPair pair(a.data().solid(), b.data().solid(), relative(poses->first, poses->second), precision_floor);
  const OverlapRegion region = overlap_region(pair);
  if (region.pairs.empty()) return std::optional<Overlap>();
  const SolidSize size = size_of(region);
  return std::optional(Overlap{region.volume, size.thickness, size.extents, to_world(poses->first, region.point),
                               pair.is_approximate()});
}

Result<TriangleMesh> overlap_surface(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                     double precision_floor) {
  const auto poses = checked_overlap_input(pose_a, pose_b, precision_floor);
  if (!poses) return poses.error();
  SolidPair pair(a.data().solid(), b.data().solid(), relative(poses->first, poses->second), precision_floor);
  OverlapRegion region = overlap_region(pair);
  if (region.cells.empty()) return TriangleMesh{};
  return outer_surface(Solid({{Block::of({std::move(region.cells)}), 0}}), region.resolution);
}

}  // namespace impinge
