#include "clash/measure/pair_measure.h"

#include <algorithm>
#include <utility>

#include "base/failure.h"
#include "clash/measure/gap.h"
#include "clash/measure/severing.h"
#include "clash/measure/skin.h"
#include "clash/measure/twin_surfaces.h"
#include "query/cells/depth_search.h"
#include "solid/cells/polygon.h"

namespace impinge {

using namespace detail;

namespace {

constexpr double duplicate_share = 0.99;

/// Few pairs need more than a query's, and a proof is worth some seconds to a check.
constexpr std::uint64_t default_budget = 5 * DepthSearch::default_budget;

/// A part this large has the sizes of the whole, to far better than they are measured.
constexpr double whole_share = 1 - 1e-6;

/// The least overlap of the meshes' own boxes along their axes, which no depth exceeds.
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

/// What taking each solid out of the other shows.
struct Cutting {
  Relation relation = Relation::partial;
  const Mesh* contained = nullptr;
  std::optional<double> crossed;
};

/// An element that is all inside another is the overlap, and its mesh is often that of many more.
SolidSize size_of(const OverlapRegion& region, const Cutting& cutting) {
  const Mesh* mesh = cutting.contained;
  const bool is_whole = mesh != nullptr && !mesh->data().solid().has_surface() &&
                        region.solid_cells == region.cells.size() && is_share_of(region.volume, whole_share, *mesh);
  return is_whole ? mesh->data().size() : size_of(region);
}

const char* why_unproven(const DepthSearch& search, bool is_approximate) {
  if (is_approximate) return "a mesh is too intricate to cut into cells, so part of it was taken as solid";
  return search.is_finished() ? "faces meet at so shallow a slope that the depth is not sharply defined"
                              : "the search for the depth ran out of budget";
}

/// Goes down the table of relations for one pair.
class PairClassifier {
 public:
  PairClassifier(const PlacedMesh& a, const PlacedMesh& b, const Criteria& criteria, const Effort& effort)
      : study_a_(a.study),
        study_b_(b.study),
        a_(a.study.mesh()),
        b_(b.study.mesh()),
        pose_a_(a.pose),
        pose_b_(b.pose),
        b_in_a_(relative(a.pose, b.pose)),
        floors_(a.floor, b.floor, b_in_a_.rotation),
        floor_(floors_.finest()),
        criteria_(criteria),
        effort_(effort) {}

  /// The heartbeat of all that takes long.
  void operator()() const {
    if (effort_.watch != nullptr && effort_.watch->stop_requested()) throw Failure({"stopped", ErrorCode::stopped});
  }

  PairMeasure run() {
    found_.measurement = classify();
    const bool is_only_a_verdict = effort_.is_verdict_enough && found_.shared.cells.empty();
    if (found_.measurement && !is_only_a_verdict && rests_on_a_cap(*found_.measurement)) {
      add_note(*found_.measurement, "it exists only because an open mesh was capped");
    }
    return std::move(found_);
  }

 private:
  std::optional<Measurement> classify() {
    const BoxOverlap boxes = box_overlap(a_, b_, b_in_a_);
    if (boxes.depth < -reach() - floor_) return std::nullopt;
    if (is_one_surface_twice()) return twin_surfaces();
    if (boxes.depth <= floor_) return apart();
    if (!lists_near_pairs() && boxes.depth <= criteria_.tolerance && !boxes.may_be_duplicates) return std::nullopt;

    SolidPair pair(a_.data().solid(), b_.data().solid(), b_in_a_, floor_);
    pair.report_to(*this);
    DepthSearch search(pair, tolerance::proven_depth / 5, budget());
    if (search.upper() == 0) return apart();
    search.run(criteria_.tolerance);
    const bool is_shallow = is_within_tolerance(search, pair);
    if (is_shallow && !boxes.may_be_duplicates) return shallow(search);

    if (effort_.is_verdict_enough && !is_shallow && !is_freed_by_rounding(pair) &&
        deepest_penetration(pair) > 2 * criteria_.tolerance) {
      return Measurement{};
    }

    OverlapRegion region = overlap_region(pair);
    const bool is_duplicate = boxes.may_be_duplicates && is_share_of(region.volume, duplicate_share, a_) &&
                              is_share_of(region.volume, duplicate_share, b_);
    if (is_shallow && !is_duplicate) return shallow(search);
    if (!is_duplicate && is_freed_by_rounding(pair)) return listed(Relation::flush, 0, region.point, region.point);

    const Cutting cutting = is_duplicate ? Cutting{Relation::duplicate} : cut_apart(region);
    SolidSize size = size_of(region, cutting);
    if (cutting.relation == Relation::partial && is_thin_lap(pair, region, size) &&
        is_tight_fit(pair, region, search)) {
      found_.is_skin = true;
      return listed(Relation::skin, 0, region.point, region.point);
    }

    Measurement result{.relation = cutting.relation,
                       .point = to_world(pose_a_, region.point),
                       .overlap = {region.volume, size.thickness, size.extents}};
    search.run();
    add_depth(search, cutting.crossed, pair.is_approximate(), result);
    found_.shared = {std::move(region.cells), pose_a_};
    result.box = found_.shared.box_in({});
    result.box.add(result.point);
    return result;
  }

  bool is_freed_by_rounding(SolidPair& pair) const {
    return std::ranges::any_of(floors_.rounding_moves(), [&](const Vec3& move) { return !pair.overlaps(move); });
  }

  std::uint64_t budget() const { return criteria_.budget > 0 ? criteria_.budget : default_budget; }

  bool is_within_tolerance(const DepthSearch& search, const SolidPair& pair) const {
    return (search.is_finished() && !pair.is_approximate() ? search.lower() : search.upper()) <= criteria_.tolerance;
  }

  bool is_one_surface_twice() const {
    const double margin = std::max(tolerance::proven_depth, 2 * floor_);
    const auto reaches_over = [&](const Mesh& one, const Mesh& other, const Pose& other_in_one) {
      const double allowance = margin + 0.1 * length(one.bounds().size());
      return inflated(transformed(other.bounds(), other_in_one), allowance).contains(one.bounds());
    };
    return reaches_over(a_, b_, b_in_a_) && reaches_over(b_, a_, inverse(b_in_a_)) &&
           are_twin_surfaces(a_.data(), b_.data(), b_in_a_, duplicate_share, margin);
  }

  Measurement twin_surfaces() const {
    return {.relation = Relation::duplicate,
            .point = to_world(pose_a_, mean_of(corners_of(a_.triangles(), 0))),
            .box = a_.bounds(pose_a_)};
  }

  /// Whether the meshes as they were given, with no caps, would not be listed so.
  bool rests_on_a_cap(const Measurement& measured) const {
    const auto has_cap_there = [&](const MeshStudy& study, const Pose& pose) {
      const std::vector<Aabb>& boxes = study.capped_boxes();
      if (boxes.empty() || found_.shared.cells.empty()) return !boxes.empty();
      const Aabb place = found_.shared.box_in(pose);
      return std::any_of(boxes.begin(), boxes.end(), [&](const Aabb& box) { return overlaps(box, place); });
    };
    if (measured.relation == Relation::duplicate ||
        (!has_cap_there(study_a_, pose_a_) && !has_cap_there(study_b_, pose_b_)))
      return false;
    SolidPair pair(study_a_.uncapped(), study_b_.uncapped(), b_in_a_, floor_);
    pair.report_to(*this);
    if (measured.status != ClashStatus::hard) {
      return !pair.overlaps() && !gap_between_cells(pair.a(), pair.b(), b_in_a_, reach() + floor_);
    }
    DepthSearch search(pair, tolerance::proven_depth / 5, budget() / 16);
    search.run(criteria_.tolerance);
    return is_within_tolerance(search, pair);
  }

  bool lists_near_pairs() const { return criteria_.touch || criteria_.clearance.has_value(); }

  /// No pair that is farther apart than this is listed.
  double reach() const {
    return std::max(criteria_.touch ? std::max(criteria_.tolerance, floors_.largest()) : 0,
                    criteria_.clearance.value_or(0));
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
                       .point_b = to_world(pose_a_, point_b),
                       .box = intersection(inflated(a_.bounds(pose_a_), std::abs(distance) + floors_.largest()),
                                           inflated(b_.bounds(pose_b_), std::abs(distance) + floors_.largest()))};
  }

  std::optional<Measurement> apart() const {
    if (!lists_near_pairs()) return std::nullopt;
    const std::optional<SurfaceGap> gap = gap_between(a_.data(), b_.data(), b_in_a_, reach() + floor_);
    if (!gap) return std::nullopt;
    const bool is_flush = gap->distance < floor_ || floors_.explains(gap->point_b - gap->point_a);
    return listed(is_flush ? Relation::flush : Relation::gap, is_flush ? 0 : gap->distance, gap->point_a, gap->point_b);
  }

  std::optional<Measurement> shallow(DepthSearch& search) const {
    if (!lists_near_pairs()) return std::nullopt;
    const ProvenDepth depth = search.result();
    std::optional<Measurement> result =
        listed(Relation::partial, -depth.upper, depth.point_b - depth.separation, depth.point_b);
    if (result && depth.upper - depth.lower > tolerance::proven_depth) {
      result->distance_kind = DistanceKind::estimate;
      result->note = why_unproven(search, false);
    }
    return result;
  }

  Cutting cut_apart(const OverlapRegion& region) const {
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
        sever({a_.data(), b_.data(), b_in_a_, overlaps, box_in_a, region.resolution, criteria_.tolerance, *this});
    if (of_a.leaves_nothing) return {Relation::contained, &a_};
    for (auto& ids : overlaps) std::swap(ids.first, ids.second);
    std::sort(overlaps.begin(), overlaps.end());
    const Severing of_b = sever(
        {b_.data(), a_.data(), inverse(b_in_a_), overlaps, box_in_b, region.resolution, criteria_.tolerance, *this});
    if (of_b.leaves_nothing) return {Relation::contained, &b_};
    if (!of_a.crossed && !of_b.crossed) return {};
    return {Relation::through, nullptr,
            std::min(of_a.crossed.value_or(Aabb::unbounded), of_b.crossed.value_or(Aabb::unbounded))};
  }

  bool is_thin(double thickness) const { return thickness <= criteria_.tolerance + floor_; }

  /// It may raise the thickness in `size`.
  bool is_thin_lap(const SolidPair& pair, const OverlapRegion& region, SolidSize& size) const {
    const auto has_surface = [](const CellPair* cells) { return cells->a->flat || cells->b->flat; };
    if (!is_thin(size.thickness) || pair.is_approximate() ||
        std::any_of(region.pairs.begin(), region.pairs.end(), has_surface) ||
        takes_whole_thickness(pair, region, criteria_.tolerance)) {
      return false;
    }
    // A skin is no clash, so it takes the thorough search to be sure that the overlap is nowhere thicker.
    if (!is_thin(std::min(size.extents[0], region.thickness_limit)))
      size = size_of(region, criteria_.tolerance + floor_);
    return is_thin(size.thickness);
  }

  /// A thin overlap is a skin only where a hole holds the other element. A thin thing that is driven in is none.
  bool is_tight_fit(SolidPair& pair, const OverlapRegion& region, DepthSearch& search) const {
    if (is_share_of(region.volume, 0.5, a_) || is_share_of(region.volume, 0.5, b_)) return false;
    const double penetration = deepest_penetration(pair);
    if (penetration > 2 * criteria_.tolerance) return false;
    if (penetration > criteria_.tolerance) {
      // A lap across a hole's corner is a little deeper than it is thick, but no short move frees it.
      search.run(2 * penetration);
      if (search.lower() <= 2 * penetration) return false;
    }
    return !is_convex(a_.data()) || !is_convex(b_.data());
  }

  void add_depth(DepthSearch& search, std::optional<double> crossed, bool is_approximate, Measurement& result) const {
    const ProvenDepth depth = search.result();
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
      result.note = why_unproven(search, is_approximate);
    }
  }

  const MeshStudy& study_a_;
  const MeshStudy& study_b_;
  const Mesh& a_;
  const Mesh& b_;
  Pose pose_a_;
  Pose pose_b_;
  Pose b_in_a_;
  PairFloor floors_;
  double floor_;  ///< in the finest direction
  const Criteria& criteria_;
  Effort effort_;
  PairMeasure found_;
};

}  // namespace

bool detail::is_share_of(double shared, double share, const Mesh& mesh) {
  // One block's rough volume usually says no without cutting up the rest.
  const auto members = mesh.data().solid().members();
  const auto is_too_large = [&](const Solid::Member& one) {
    return one.block->outline().volume * share > 2.5 * shared;
  };
  return shared > 0 && std::none_of(members.begin(), members.end(), is_too_large) &&
         shared >= share * mesh.data().volume();
}

Aabb SharedSpace::box_in(const Pose& other, const Mat3& axes) const {
  const Pose in_other = relative(other, frame);
  Aabb box;
  for (const Cell& cell : cells) {
    for (const Vec3& vertex : cell.vertices) box.add(transposed_times(axes, to_world(in_other, vertex)));
  }
  return box;
}

void detail::add_note(Measurement& measurement, const std::string& sentence) {
  measurement.note += (measurement.note.empty() ? "" : "; ") + sentence;
}

PairMeasure detail::measure_pair(const PlacedMesh& a, const PlacedMesh& b, const Criteria& criteria,
                                 const Effort& effort) {
  try {
    return PairClassifier(a, b, criteria, effort).run();
  } catch (const Failure&) {
    return {};
  }
}

void detail::carry_to(PairMeasure& found, const Pose& pose) {
  Measurement& measured = *found.measurement;
  const Pose was = std::exchange(found.shared.frame, pose);
  measured.point = to_world(pose, to_local(was, measured.point));
  measured.separation = rotate(pose.rotation, rotate(inverse(was.rotation), measured.separation));
  measured.box = found.shared.box_in({});
  measured.box.add(measured.point);
}

std::optional<Measurement> measure(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                   double precision_floor, const Criteria& criteria) {
  return measure_pair({MeshStudy(a), pose_a, {precision_floor}}, {MeshStudy(b), pose_b, {precision_floor}}, criteria)
      .measurement;
}

}  // namespace impinge
