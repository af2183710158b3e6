#include "query/composite.h"
#include "query/part_manifolds.h"

namespace impinge::detail {
namespace narrow {
namespace {

/// A pair is worked in the frame of the shape of higher rank.
int manifold_rank(const Shape& shape) {
  return std::holds_alternative<HalfSpace>(shape) ? 2 : is_composite(shape) ? 1 : 0;
}

/// One of the two is a mesh or a height field, and A's rank is not below B's.
class SurfacePair {
 public:
  SurfacePair(const Shape& a, const Shape& b) : a_(a), b_(b), surface_a_(Surface::of(a)), surface_b_(Surface::of(b)) {}

  void find(const Pose& b_in_a, double margin, ManifoldSink sink) const {
    const Aabb box_b = quick_bounds(b_, b_in_a);
    const Aabb box_a = surface_a_ ? surface_a_->tree().bounds() : box_b;
    const double size = std::min(max_coordinate(box_a.size()), max_coordinate(box_b.size()));
    const double rounding = rounding_of(length(max(box_a.max, -box_a.min)) + length(box_b.size()), b_in_a.position);
    if (!overlaps(inflated(box_a, margin + rounding), box_b)) return;
    PatchSet patches(tolerance::nearby_points * size, rounding);
    const double deepest_pieces = gather(b_in_a, margin, patches);
    if (surface_a_ && patches.deepest() <= rounding && may_overlap(b_in_a, deepest_pieces, rounding)) {
      // Some milliseconds: a step cannot wait for the proof, and any free move leads out.
      constexpr std::uint64_t budget = 2'000'000;
      const Meeting whole = meet_shapes(a_, b_, b_in_a, budget);
      if (whole.depth > whole.rounding + 2 * whole.goal) {
        PatchSet from_outside(tolerance::nearby_points * size, rounding);
        return push_out(whole, b_in_a, margin, from_outside, sink);
      }
      if (patches.deepest() == -Aabb::unbounded && whole.depth >= -margin - whole.rounding) sink(lone_point(whole));
    }
    patches.emit(sink);
  }

 private:
  double gather(const Pose& b_in_a, double margin, PatchSet& patches) const {
    if (const auto* half_space = std::get_if<HalfSpace>(&a_)) {
      add_plane_contacts(plane_of(*half_space), *surface_b_, Frame::of(b_in_a), margin, patches);
      return patches.deepest();
    }
    if (surface_b_) return add_surface_contacts(*surface_a_, *surface_b_, b_in_a, margin, patches);
    return add_convex_contacts(*surface_a_, convex_of(b_), Frame::of(b_in_a), margin, patches);
  }

  /// Two like surfaces can coincide with no triangle going through another, and a flat body can slip between them.
  bool may_overlap(const Pose& b_in_a, double deepest_pieces, double rounding) const {
    return deepest_pieces > (is_full_convex(b_) ? 2 * rounding : -2 * rounding) || is_buried({{&a_}, {&b_}, b_in_a});
  }

  static Manifold lone_point(const Meeting& whole) {
    const double depth = std::abs(whole.depth) <= whole.rounding ? 0 : whole.depth;
    return {whole.normal, 1, {ManifoldPoint{whole.on_a, depth, whole.feature_a, whole.feature_b}}};
  }

  /// The shapes overlap, but no triangle knows the way out. The contacts are then those that remain once the shortest
  /// move has parted them, each made deeper by its share of that move.
  void push_out(const Meeting& whole, const Pose& b_in_a, double margin, PatchSet& patches, ManifoldSink sink) const {
    const double slack = tolerance::push_out_excess * whole.depth + 16 * whole.rounding;
    const double move = whole.depth + slack;
    gather({b_in_a.position + whole.normal * move, b_in_a.rotation}, margin + 2 * slack, patches);
    bool found = false;
    patches.emit([&](Manifold manifold) {
      const double share = dot(manifold.normal, whole.normal);
      if (share < tolerance::edge_on_cosine) return;
      for (std::uint32_t i = 0; i < manifold.count; ++i) manifold.points[i].depth += move * share;
      found = true;
      sink(manifold);
    });
    if (!found) sink(lone_point(whole));
  }

  const Shape& a_;
  const Shape& b_;
  std::optional<Surface> surface_a_;
  std::optional<Surface> surface_b_;
};

void find_ranked_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, const Frame& frame, double margin,
                           ManifoldSink sink) {
  if (is_composite(a) || is_composite(b)) return SurfacePair(a, b).find(b_in_a, margin, sink);
  if (is_convex(b)) plane_manifold(plane_of(*std::get_if<HalfSpace>(&a)), convex_of(b), frame, margin, sink);
}

void find_compound_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink) {
  for_each_part_pair(a, b, b_in_a, margin, [&](const PartPair& parts) {
    detail::find_manifolds(*parts.a.shape, *parts.b.shape, parts.b_in_a, margin, [&](Manifold manifold) {
      manifold.normal = rotate(parts.a.pose.rotation, manifold.normal);
      for (std::uint32_t i = 0; i < manifold.count; ++i) {
        ManifoldPoint& point = manifold.points[i];
        point.on_a = to_world(parts.a.pose, point.on_a);
        point.feature_a.child = parts.a.child;
        point.feature_b.child = parts.b.child;
      }
      sink(manifold);
    });
    return margin;
  });
}

}  // namespace

void find_any_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, const Frame& frame, double margin,
                        ManifoldSink sink) {
  if (is_convex(a) && is_convex(b)) {
    const Convex convex_a = convex_of(a);
    const Convex convex_b = convex_of(b);
    return convex_manifold(ConvexPair(convex_a, convex_b, frame), margin, sink);
  }
  if (std::holds_alternative<Compound>(a) || std::holds_alternative<Compound>(b)) {
    return find_compound_manifolds(a, b, b_in_a, margin, sink);
  }
  if (manifold_rank(a) >= manifold_rank(b)) return find_ranked_manifolds(a, b, b_in_a, frame, margin, sink);
  find_ranked_manifolds(b, a, inverse(b_in_a), frame.inverted(), margin,
                        [&](const Manifold& manifold) { sink(mirrored(manifold, frame)); });
}

}  // namespace narrow

void find_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink) {
  narrow::find_manifolds(a, b, b_in_a, narrow::Frame::of(b_in_a), margin, sink);
}

}  // namespace impinge::detail
