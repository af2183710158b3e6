// The depth of an overlap that no pair of pieces decides. `DepthSearch` proves it for unions of polytopes. A polytope
// inside a curved part is freed by no longer a move than the part, so its depth is a lower bound; that move, corrected
// until the true pieces are clear, is an upper bound. The polytopes grow where they fell short until the two meet.

#include <deque>

#include "query/cells/depth_search.h"
#include "query/composite.h"
#include "query/whole/shape_cells.h"

namespace impinge::detail::narrow {
namespace {

/// Two pieces near each other, for some move of B.
struct NearPieces {
  PartPair parts;
  Piece a;
  Piece b;
  Meeting meeting;  ///< in the frame of A's part
};

/// Moves are of B, in A's frame.
class OverlapSearch {
 public:
  OverlapSearch(const Shape& a, const Shape& b, const Pose& b_in_a, double lower, std::uint64_t budget)
      : a_(a), b_(b), b_in_a_(b_in_a), budget_(budget), lower_(lower) {
    const Aabb box_a = quick_bounds(a, {});
    const Aabb box_b = quick_bounds(b, {});
    smaller_size_ = std::min(max_coordinate(box_a.size()), max_coordinate(box_b.size()));
    floor_ = 4 * std::max(Resolution::of(box_a).rounding, Resolution::of(box_b).rounding);
  }

  std::optional<Meeting> run() {
    constexpr int max_rounds = 200;
    if (floor_ == 0) return std::nullopt;
    include_parts(4 * lower_);
    if (has_stand_in()) grow_stand_ins(near_pieces({}, 0));
    for (int round = 0; round < max_rounds && search_again(); ++round) {
    }
    if (upper_ == Aabb::unbounded) slide_out();
    if (upper_ == 0) return std::nullopt;

    Meeting meeting = nearest_pieces(a_, b_, placed(best_));
    if (meeting.depth < -2 * goal() && lower_ < upper_ - goal()) {
      offer_touch(best_ / upper_, lower_, upper_);
      meeting = nearest_pieces(a_, b_, placed(best_));
    }
    meeting.normal = best_ / upper_;
    meeting.on_b = meeting.on_a - best_;
    meeting.depth = upper_;
    meeting.lower = std::min(lower_, upper_);
    meeting.rounding = floor_;
    meeting.goal = 0;
    return meeting;
  }

 private:
  static constexpr int max_halvings = 60;

  Pose placed(const Vec3& move) const { return {b_in_a_.position + move, b_in_a_.rotation}; }
  bool has_stand_in() const { return cells_a_.has_stand_in() || cells_b_.has_stand_in(); }
  bool is_padded() const { return cells_a_.is_padded() || cells_b_.is_padded(); }
  double padding() const { return 4 * (floor_ + slack_); }

  /// The most that padding adds to a depth.
  double padded_depth() const { return is_padded() ? 2 * padding() : 0; }
  double goal() const {
    return tolerance::curved_composite_depth * smaller_size_ + 4 * floor_ + 2 * slack_ + padded_depth();
  }

  std::uint64_t work_left() const { return budget_ - std::min(budget_, work_ + cells_a_.work() + cells_b_.work()); }

  /// Takes in the parts that a move as long as `reach` could bring together. Returns whether any is new.
  bool include_parts(double reach) {
    reach_ = reach;
    bool is_new = false;
    for_each_part_pair(a_, b_, b_in_a_, reach + floor_, [&](const PartPair& parts) {
      is_new |= cells_a_.include(parts.a);
      is_new |= cells_b_.include(parts.b);
      return reach + floor_;
    });
    return is_new;
  }

  /// Searches the cells as they are. Returns whether they have since changed, and there is reason to go on.
  bool search_again() {
    const Solid& a = cells_a_.solid(padding());
    const Solid& b = cells_b_.solid(padding());
    SolidPair pair(a, b, b_in_a_, floor_);
    DepthSearch search(pair, 0, work_left());
    search.run();
    const ProvenDepth found = search.result();
    work_ += pair.work();
    last_ = -found.separation;
    lower_ = std::max(lower_, found.lower - padded_depth());
    if (2 * found.upper > reach_ && include_parts(4 * found.upper)) return work_left() > 0;
    if (!is_padded() && !has_stand_in()) {
      offer(last_);
      return false;
    }

    const double slack = std::max(pair.slack(), slack_near(a, b));
    if (slack > 1.25 * slack_ + floor_ / 4) {
      slack_ = slack;
      if (is_padded()) return work_left() > 0;
    }
    SolidPair lenient(a, b, b_in_a_, floor_ + padded_depth());
    const std::vector<NearPieces> overlapping = near_pieces(last_, 0);
    const double deepest = overlapping.empty() ? 0 : std::max(overlapping[0].meeting.depth, 0.0);
    if (deepest <= floor_) offer(last_);
    if (upper_ > 0) settle(last_, 2 * deepest + goal(), lenient);
    work_ += lenient.work();
    return upper_ - lower_ > goal() && work_left() > 0 && grow_stand_ins(overlapping);
  }

  /// How far the cells around the contact may be off their meshes.
  double slack_near(const Solid& a, const Solid& b) const {
    const auto slack_in = [](const Solid& solid, const Aabb& region) {
      double slack = 0;
      solid.for_each_cell(region, [&](const CellId& id) {
        slack = std::max(slack, solid.block(id.block).cells().slack);
        return true;
      });
      return slack;
    };
    if (!is_padded()) return 0;
    return slack_in(a, transformed(b.bounds(), placed(last_))) +
           slack_in(b, transformed(a.bounds(), inverse(placed(last_))));
  }

  /// A piece that outlasts its visit.
  Piece kept(Piece piece) {
    const std::span<const Vec3> points = piece.convex.points;
    if (piece.convex.kind == Convex::Kind::points) {
      piece.convex.points = triangles_.emplace_back(TriangleCorners{points[0], points[1], points[2]});
    }
    return piece;
  }

  /// The pairs of pieces within `distance`, the deepest first.
  std::vector<NearPieces> near_pieces(const Vec3& move, double distance) {
    std::vector<NearPieces> near;
    const double reach = distance + padded_depth();
    for_each_part_pair(a_, b_, placed(move), reach, [&](const PartPair& parts) {
      const Frame frame = Frame::of(parts.b_in_a);
      return for_each_piece_pair(parts, reach, [&](const Piece& of_a, const Piece& of_b) {
        Meeting meeting = meet(of_a, of_b, frame, {.margin = reach});
        meeting.depth += cells_a_.thickening(of_a) + cells_b_.thickening(of_b);
        const bool is_near = meeting.depth >= -distance;
        if (is_near) near.push_back({parts, kept(of_a), kept(of_b), meeting});
        work_ += is_near ? 2000 : 200;
        return reach;
      });
    });
    std::stable_sort(near.begin(), near.end(),
                     [](const NearPieces& x, const NearPieces& y) { return x.meeting.depth > y.meeting.depth; });
    return near;
  }

  /// Offers the shortest move near `start` that leaves every pair of pieces on its side of the plane that parts it.
  /// The planes of all pairs within `range` prove that for any move that near. `cells` tells that nothing is buried.
  void settle(Vec3 start, double range, SolidPair& cells) {
    constexpr int max_steps = 6;
    for (int step = 0; step < max_steps; ++step) {
      std::vector<Plane> planes;
      for (const NearPieces& near : near_pieces(start, range)) {
        const Vec3 normal = rotate(near.parts.a.pose.rotation, near.meeting.normal);
        planes.push_back({normal, dot(normal, start) + near.meeting.depth});
      }
      const std::optional<NearestPoint> nearest = nearest_in_front(planes, floor_ / 64, Aabb::unbounded);
      if (!nearest) return;
      Vec3 move = nearest->point;
      const double stride = length(move - start);
      const auto is_kept = [&](const Plane& plane) { return plane.height(move) >= -floor_ / 4; };
      if (stride > range) move = lerp(start, move, range / stride);
      if (std::all_of(planes.begin(), planes.end(), is_kept) && length(move) <= reach_ && !cells.overlaps(-move)) {
        const double gain = upper_ - length(move);
        offer(move);
        // Once a padded part touches, its planes may lead into the wall between two cells.
        if (gain <= floor_ || upper_ == 0 || is_padded()) return;
        start = move;
      }
      if (stride > range) range = std::min(2 * stride, 4 * range);
    }
  }

  /// The true normal finds the point that went deepest. That of the stand-ins finds one that rules their move out.
  bool grow_stand_ins(std::span<const NearPieces> overlapping) {
    constexpr int most_pairs = 4;
    int grown = 0;
    for (const NearPieces& near : overlapping) {
      if (near.meeting.depth <= floor_ || grown == most_pairs) break;
      const Frame frame = Frame::of(near.parts.b_in_a);
      const Meeting inner = meet({cells_a_.inner(near.a)}, {cells_b_.inner(near.b)}, frame, {});
      bool grew = false;
      for (const Vec3& normal : {near.meeting.normal, inner.normal}) {
        const double least_gain = near.meeting.depth / 8;
        grew |= cells_a_.grow(near.a, normal, least_gain);
        grew |= cells_b_.grow(near.b, -transposed_times(frame.rotation, normal), least_gain);
      }
      grown += grew ? 1 : 0;
    }
    return grown > 0;
  }

  /// For when the work ran out before any move was known to be free: goes on the way that the last one went.
  void slide_out() {
    const Vec3 direction = normalized(last_);
    double blocked = length(last_);
    double stride = goal();
    // The floor is a fixed share of the shapes' size, so far fewer steps lead clear of both.
    for (int step = 0; step < max_halvings && shapes_meet(a_, b_, placed(direction * (blocked + stride))); ++step) {
      blocked += stride;
      stride *= 2;
    }
    offer_touch(direction, blocked, blocked + stride);
  }

  /// Offers a move that leaves the shapes touching, between a length that is blocked and one that is free.
  void offer_touch(const Vec3& direction, double blocked, double free) {
    for (int step = 0; step < max_halvings && free - blocked > floor_; ++step) {
      const double middle = (blocked + free) / 2;
      (shapes_meet(a_, b_, placed(direction * middle)) ? blocked : free) = middle;
    }
    offer(direction * free);
  }

  void offer(const Vec3& move) {
    if (length(move) >= upper_) return;
    upper_ = length(move);
    best_ = move;
  }

  const Shape& a_;
  const Shape& b_;
  Pose b_in_a_;
  std::uint64_t budget_;
  std::uint64_t work_ = 0;
  ShapeCells cells_a_;
  ShapeCells cells_b_;
  std::deque<TriangleCorners> triangles_;
  double smaller_size_ = 0;
  double floor_ = 0;  ///< an overlap no deeper than this is none
  double slack_ = 0;  ///< how far the cells met so far may be off their meshes
  double reach_ = 0;  ///< the cells are complete for moves up to this long
  double lower_;
  double upper_ = Aabb::unbounded;
  Vec3 best_;  ///< free, and `upper_` long
  Vec3 last_;  ///< what freed the cells last
};

}  // namespace

std::optional<Meeting> search_overlap(const Shape& a, const Shape& b, const Pose& b_in_a, double lower,
                                      std::uint64_t budget) {
  return OverlapSearch(a, b, b_in_a, lower, budget > 0 ? budget : DepthSearch::default_budget).run();
}

}  // namespace impinge::detail::narrow
