#include "impinge/clash/measurement.h"

#include <algorithm>

#include "clash/measure/gap.h"
#include "clash/measure/severing.h"
#include "clash/measure/skin.h"
#include "query/cells/depth_search.h"
#include "query/cells/inscribed_ball.h"
#include "query/cells/oriented_box.h"

namespace impinge {
namespace {

constexpr double duplicate_share = 0.99;

/// The least overlap of the meshes' own boxes along their axes, which no depth exceeds, and the least side of either.
struct BoxOverlap {
  double depth = Aabb::unbounded;
  bool may_be_duplicates = true;

  void add(const Aabb& own, const Aabb& other) {
    const Vec3 overlap = min(own.max - other.min, other.max - own.min);
    depth = std::min(depth, min_coordinate(overlap));
    // Solids with nearly all their volume in common cannot have only the tips of their boxes in common.
    may_be_duplicates &= min_coordinate(overlap - own.size() * (1 - duplicate_share)) > 0;
  }
};

BoxOverlap box_overlap(const Mesh& a, const Mesh& b, const Pose& b_in_a) {
  BoxOverlap overlap;
  overlap.add(a.bounds(), transformed(b.bounds(), b_in_a));
  overlap.add(b.bounds(), transformed(a.bounds(), inverse(b_in_a)));
  return overlap;
}

/// Whether `shared` is nearly all of the mesh. One block's rough volume usually says no without cutting up the rest.
bool is_nearly_all_of(double shared, const Mesh& mesh) {
  const auto members = mesh.data().solid().members();
  const auto is_too_large = [&](const Solid::Member& member) { return member.block->outline().volume > 2.5 * shared; };
  return shared > 0 && std::none_of(members.begin(), members.end(), is_too_large) &&
         shared >= duplicate_share * mesh.data().volume();
}

/// Goes down the table of relations for one pair.
class PairClassifier {
 public:
  PairClassifier(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b, double floor,
                 const Criteria& criteria)
      : a_(a),
        b_(b),
        pose_a_(pose_a),
        pose_b_(pose_b),
        b_in_a_(relative(pose_a, pose_b)),
        floor_(floor),
        criteria_(criteria) {}

  std::optional<Measurement> run() {
    const BoxOverlap boxes = box_overlap(a_, b_, b_in_a_);
    if (boxes.depth < -reach()) return std::nullopt;
    if (boxes.depth <= floor_) return apart();
    if (!lists_near_pairs() && boxes.depth <= criteria_.tolerance && !boxes.may_be_duplicates) return std::nullopt;

    SolidPair pair(a_.data().solid(), b_.data().solid(), b_in_a_, floor_);
    DepthSearch search(pair, tolerance::proven_depth / 5,
                       criteria_.budget > 0 ? criteria_.budget : DepthSearch::default_budget);
    if (search.upper() == 0) return apart();
    search.run(criteria_.tolerance);
    const bool is_shallow =
        (search.is_finished() && !pair.is_approximate() ? search.lower() : search.upper()) <= criteria_.tolerance;
    if (is_shallow && !boxes.may_be_duplicates) return shallow(search);

    const OverlapRegion region = overlap_region(pair);
    Measurement result{.point = to_world(pose_a_, region.point)};
    const bool is_duplicate =
        boxes.may_be_duplicates && is_nearly_all_of(region.volume, a_) && is_nearly_all_of(region.volume, b_);
    if (is_shallow && !is_duplicate) return shallow(search);
    result.overlap.volume = region.volume;
    result.overlap.extents = tight_extents(region.cells, region.volume);
    const double thickness_limit = std::min(result.overlap.extents[0], region.thickness_limit);
    const auto thickness = [&](double doubt_below) {
      return thickness_of(region.with_volume(), thickness_limit, doubt_below, region.resolution);
    };
    result.overlap.thickness = thickness(0);

    std::optional<double> crossed;
    result.relation = is_duplicate ? Relation::duplicate : relation_by_cutting(region, crossed);
    if (result.relation == Relation::partial && is_skin(pair, region, result.overlap.thickness)) {
      // A skin is no clash, so it takes the thorough search to be sure that the overlap is nowhere thicker.
      if (!is_thin(thickness_limit)) result.overlap.thickness = thickness(criteria_.tolerance);
      if (is_thin(result.overlap.thickness)) return listed(Relation::skin, 0, region.point, region.point);
    }
    search.run();
    add_depth(search.result(), crossed, pair.is_approximate(), result);
    return result;
  }

 private:
  bool lists_near_pairs() const { return criteria_.touch || criteria_.clearance.has_value(); }

  /// No pair that is farther apart than this is listed.
  double reach() const {
    return std::max(criteria_.touch ? std::max(criteria_.tolerance, floor_) : 0, criteria_.clearance.value_or(0));
  }

  /// A pair that is not hard, if the criteria list it. The points are in A's frame.
  std::optional<Measurement> listed(Relation relation, double distance, const Vec3& point_a,
                                    const Vec3& point_b) const {
    const bool is_close = criteria_.clearance && distance < *criteria_.clearance;
    if (!is_close && !(criteria_.touch && distance <= criteria_.tolerance + floor_)) return std::nullopt;
    return Measurement{.status = is_close ? ClashStatus::clearance : ClashStatus::touch,
                       .relation = relation,
                       .distance = distance,
                       .point = to_world(pose_a_, lerp(point_a, point_b, 0.5)),
                       .point_a = to_world(pose_a_, point_a),
                       .point_b = to_world(pose_a_, point_b)};
  }

  std::optional<Measurement> apart() const {
    if (!lists_near_pairs()) return std::nullopt;
    const std::optional<SurfaceGap> gap = gap_between(a_.data(), b_.data(), b_in_a_, reach() + floor_);
    if (!gap) return std::nullopt;
    const bool is_flush = gap->distance < floor_;
    return listed(is_flush ? Relation::flush : Relation::gap, is_flush ? 0 : gap->distance, gap->point_a, gap->point_b);
  }

  std::optional<Measurement> shallow(DepthSearch& search) const {
    if (!lists_near_pairs()) return std::nullopt;
    const ProvenDepth depth = search.result();
    std::optional<Measurement> result =
        listed(Relation::partial, -depth.upper, depth.point_b - depth.separation, depth.point_b);
    if (result && depth.upper - depth.lower > tolerance::proven_depth) {
      result->distance_kind = DistanceKind::estimate;
      result->note = "the search for the depth ran out of budget";
    }
    return result;
  }

  Relation relation_by_cutting(const OverlapRegion& region, std::optional<double>& crossed) const {
    std::vector<std::pair<CellId, CellId>> overlaps;
    for (const CellPair* cells : region.pairs) {
      if (!cells->is_bridge) overlaps.emplace_back(cells->id_a, cells->id_b);
    }
    Aabb box_in_a;
    Aabb box_in_b;
    const Mat3 rotation = to_matrix(b_in_a_.rotation);
    for (const Cell& cell : region.cells) {
      for (const Vec3& vertex : cell.vertices) {
        box_in_a.add(vertex);
        box_in_b.add(transposed_times(rotation, vertex - b_in_a_.position));
      }
    }
    const Severing of_a =
        sever({a_.data(), b_.data(), b_in_a_, overlaps, box_in_a, region.resolution, criteria_.tolerance});
    if (of_a.leaves_nothing) return Relation::contained;
    for (auto& ids : overlaps) std::swap(ids.first, ids.second);
    std::sort(overlaps.begin(), overlaps.end());
    const Severing of_b =
        sever({b_.data(), a_.data(), inverse(b_in_a_), overlaps, box_in_b, region.resolution, criteria_.tolerance});
    if (of_b.leaves_nothing) return Relation::contained;
    if (!of_a.crossed && !of_b.crossed) return Relation::partial;
    crossed = std::min(of_a.crossed.value_or(Aabb::unbounded), of_b.crossed.value_or(Aabb::unbounded));
    return Relation::through;
  }

  bool is_thin(double thickness) const { return thickness <= criteria_.tolerance + floor_; }

  bool is_skin(const SolidPair& pair, const OverlapRegion& region, double thickness) const {
    const auto has_surface = [](const CellPair* cells) { return cells->a->flat || cells->b->flat; };
    return is_thin(thickness) && !pair.is_approximate() &&
           std::none_of(region.pairs.begin(), region.pairs.end(), has_surface) &&
           !takes_whole_thickness(pair, region, criteria_.tolerance);
  }

  void add_depth(const ProvenDepth& depth, std::optional<double> crossed, bool is_approximate,
                 Measurement& result) const {
    result.depth_lower = depth.lower;
    result.depth_upper = depth.upper;
    result.separation = rotate(pose_a_.rotation, depth.separation);
    result.distance = -depth.upper;
    if (crossed && *crossed < depth.lower) {
      result.distance = -*crossed;
      result.distance_kind = DistanceKind::crossed;
    } else if (depth.upper - depth.lower > tolerance::proven_depth) {
      const double boxes = min_coordinate(intersection(a_.bounds(pose_a_), b_.bounds(pose_b_)).size());
      result.distance = -std::clamp(boxes, depth.lower, depth.upper);
      result.distance_kind = DistanceKind::estimate;
      result.note = is_approximate ? "a mesh is too intricate to cut into cells, so part of it was taken as solid"
                                   : "the search for the depth ran out of budget";
    }
  }

  const Mesh& a_;
  const Mesh& b_;
  Pose pose_a_;
  Pose pose_b_;
  Pose b_in_a_;
  double floor_;
  const Criteria& criteria_;
};

}  // namespace

std::optional<Measurement> measure(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                   double precision_floor, const Criteria& criteria) {
  return PairClassifier(a, pose_a, b, pose_b, precision_floor, criteria).run();
}

}  // namespace impinge
