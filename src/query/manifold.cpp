#include "query/cells/nearest_point.h"
#include "query/composite.h"
#include "query/part_manifolds.h"
#include "shape/convex_probes.h"
#include "spatial/prefetch.h"

namespace impinge::detail {
namespace narrow {
namespace {

/// A pair is worked in the frame of the shape of higher rank.
int manifold_rank(const Shape& shape) {
  return std::holds_alternative<HalfSpace>(shape) ? 2 : is_composite(shape) ? 1 : 0;
}

/// An overlap of two surfaces that is shallower than this share of their size is measured from just outside.
constexpr double shallow_share = 0.03;
constexpr double outside_share = 0.01;  // how far outside, as a share of the depth

struct PlacedConvex {
  PlacedConvex(const Shape& shape, const Frame& at)
      : convex(convex_of(shape)), frame(at), probe(placed(bounds_around(convex), at.rotation, at.position)) {}

  Convex convex;
  const Frame& frame;
  ConvexProbe probe;
};

/// One of the two is a mesh or a height field, and A's rank is not below B's.
class SurfacePair {
 public:
  SurfacePair(const Shape& a, const Shape& b) : a_(a), b_(b), surface_a_(Surface::of(a)), surface_b_(Surface::of(b)) {}

  void find(const Pose& b_in_a, const Frame& frame, double margin, ManifoldSink sink) const {
    if (surface_b_) {
      const Aabb box_b = quick_bounds(b_, b_in_a);
      return find_in(box_b, b_in_a, margin, sink, [&](PatchSet& patches) { return gather(b_in_a, margin, patches); });
    }
    PlacedConvex body(b_, frame);
    find_in(Aabb(body.probe.box), b_in_a, margin, sink,
            [&](PatchSet& patches) { return gather_near(body, margin, patches); });
  }

  /// The same for a convex B whose triangles are known.
  void find_among(const NearPart& near, const Pose& b_in_a, double margin, ManifoldSink sink) const {
    find_in(inflated(near.box, -margin), b_in_a, margin, sink, [&](PatchSet& patches) {
      return add_convex_contacts(*surface_a_, near.triangles, convex_of(b_), Frame::of(b_in_a), margin, patches);
    });
  }

 private:
  void find_in(const Aabb& box_b, const Pose& b_in_a, double margin, ManifoldSink sink, auto add_contacts) const {
    const Aabb box_a = surface_a_ ? surface_a_->tree().bounds() : box_b;
    const double size = std::min(max_coordinate(box_a.size()), max_coordinate(box_b.size()));
    const double rounding = rounding_of(length(max(box_a.max, -box_a.min)) + length(box_b.size()), b_in_a.position);
    if (!overlaps(inflated(box_a, margin + rounding), box_b)) return;
    PatchSet patches(tolerance::nearby_points * size, rounding);
    const double deepest_pieces = add_contacts(patches);
    if (deepest_pieces == -Aabb::unbounded && !surface_b_ && !surface_a_->has_volume()) return;
    if (surface_a_ && patches.deepest() <= rounding && may_overlap(b_in_a, deepest_pieces, rounding)) {
      // Some milliseconds: a step cannot wait for the proof, and any free move leads out.
      constexpr std::uint64_t budget = 2'000'000;
      const Meeting whole = meet_shapes(a_, b_, b_in_a, budget);
      if (whole.depth > whole.rounding + 2 * whole.goal) {
        PatchSet from_outside(tolerance::nearby_points * size, rounding);
        const bool is_shallow = surface_b_ && whole.depth < shallow_share * size;
        if (is_shallow &&
            carry_back(whole.normal * (whole.depth * (1 + outside_share)), b_in_a, margin, from_outside, sink))
          return;
        return push_out(whole, b_in_a, margin, from_outside, sink);
      }
      if (patches.deepest() == -Aabb::unbounded && whole.depth >= -margin - whole.rounding) sink(lone_point(whole));
    }
    if (surface_a_ && surface_b_ && patches.deepest() > rounding) {
      if (const std::optional<Vec3> move = truer_move(b_in_a, patches, size, rounding)) {
        PatchSet from_outside(tolerance::nearby_points * size, rounding);
        if (carry_back(*move, b_in_a, margin, from_outside, sink)) return;
      }
    }
    patches.emit(sink);
  }

  double gather(const Pose& b_in_a, double margin, PatchSet& patches) const {
    if (const auto* half_space = std::get_if<HalfSpace>(&a_)) {
      add_plane_contacts(plane_of(*half_space), *surface_b_, Frame::of(b_in_a), margin, patches);
      return patches.deepest();
    }
    if (surface_b_) return add_surface_contacts(*surface_a_, *surface_b_, b_in_a, margin, patches);
    const Frame frame = Frame::of(b_in_a);
    PlacedConvex body(b_, frame);
    return gather_near(body, margin, patches);
  }

  double gather_near(PlacedConvex& body, double margin, PatchSet& patches) const {
    body.probe.grow(margin);
    ScratchList<std::uint32_t> near(patches.memory());
    near.reserve(32);
    surface_a_->tree().for_each_near({&body.probe, 1}, [&](std::uint32_t, std::uint32_t triangle) {
      prefetch(surface_a_->tree().given().corners(triangle));
      near.push_back(triangle);
      return true;
    });
    if (near.empty()) return -Aabb::unbounded;
    return add_convex_contacts(*surface_a_, near, body.convex, body.frame, margin, patches);
  }

  /// Two like surfaces can coincide with no triangle going through another, and a flat body can slip between them.
  bool may_overlap(const Pose& b_in_a, double deepest_pieces, double rounding) const {
    return deepest_pieces > (is_full_convex(b_) ? 2 * rounding : -2 * rounding) || is_buried({{&a_}, {&b_}, b_in_a});
  }

  /// Two narrow triangles part sideways sooner than their surfaces do, so the patches of an overlap may be too shallow.
  /// This goes on from where they lead until the surfaces are clear, by cutting planes (Kelley, 1960). Empty if the
  /// patches were right, or if no small move frees the two.
  std::optional<Vec3> truer_move(const Pose& b_in_a, PatchSet& patches, double size, double rounding) const {
    const double least_width = tolerance::nearby_points * size;
    const double longest = std::min(8 * patches.deepest(), shallow_share * size);
    constexpr int most_rounds = 12;
    FixedList<Plane, 256> walls;
    const auto least_move_with = [&](PatchSet& found, const Vec3& move) -> std::optional<Vec3> {
      found.emit([&](const Manifold& patch) {
        const double depth = patch.points[0].depth;
        if (depth > 0 && !walls.full()) walls.push_back({patch.normal, depth + dot(move, patch.normal)});
      });
      const std::optional<NearestPoint> nearest = nearest_in_front({walls.begin(), walls.end()}, rounding, longest);
      return nearest ? std::optional(nearest->point) : std::nullopt;
    };
    std::optional<Vec3> least = least_move_with(patches, {});
    for (int round = 0; round < most_rounds && least; ++round) {
      const Vec3 move = *least * (1 + outside_share);
      const Pose moved{b_in_a.position + move, b_in_a.rotation};
      const double slack = outside_share * length(move) + rounding;
      PatchSet left(least_width, rounding);
      if (!surfaces_touch(surface_a_->tree(), surface_b_->tree(), moved, 0) || gather(moved, 0, left) <= slack)
        return round > 0 ? std::optional(move) : std::nullopt;
      if (left.deepest() > slack) {
        least = least_move_with(left, move);
        continue;
      }
      const Axis onward = crossing_axis(*surface_a_, *surface_b_, moved);
      if (dot(onward.normal, move) <= 0) break;
      *least += onward.normal * onward.depth;
    }
    return std::nullopt;
  }

  /// Gives the contacts that are near once B has made the free `move`, each deeper by its share of that. Returns
  /// whether there were any.
  bool carry_back(const Vec3& move, const Pose& b_in_a, double margin, PatchSet& patches, ManifoldSink sink) const {
    gather({b_in_a.position + move, b_in_a.rotation}, margin + length(move) / 2, patches);
    bool found = false;
    patches.emit([&](const Manifold& near) {
      Manifold kept{near.normal};
      for (ManifoldPoint point : std::span(near.points).first(near.count)) {
        point.depth += dot(move, near.normal);
        if (point.depth >= -margin) kept.points[kept.count++] = point;
      }
      found |= kept.count > 0;
      if (kept.count > 0) sink(kept);
    });
    return found;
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
  if (is_composite(a) || is_composite(b)) return SurfacePair(a, b).find(b_in_a, frame, margin, sink);
  if (is_convex(b)) plane_manifold(plane_of(*std::get_if<HalfSpace>(&a)), convex_of(b), frame, margin, sink);
}

/// `manifold` is of the two parts, and in the frame of A's.
Manifold in_whole_shapes(Manifold manifold, const PartPair& parts) {
  manifold.normal = rotate(parts.a.pose.rotation, manifold.normal);
  const auto name = [](Feature& feature, const Part& part) {
    feature = {part.child, part.point != Feature::none ? part.point : feature.triangle};
  };
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    ManifoldPoint& point = manifold.points[i];
    point.on_a = to_world(parts.a.pose, point.on_a);
    name(point.feature_a, parts.a);
    name(point.feature_b, parts.b);
  }
  return manifold;
}

void find_manifolds_of(const PartPair& parts, double margin, ManifoldSink sink) {
  // A search of the cells for each of a cloud's buried balls would take seconds.
  if (const std::optional<Meeting> out = meet_buried_ball(parts); out && out->normal != Vec3{}) {
    return sink(in_whole_shapes(
        {out->normal, 1, {ManifoldPoint{out->on_a, out->depth, out->feature_a, out->feature_b}}}, parts));
  }
  detail::find_manifolds(*parts.a.shape, *parts.b.shape, parts.b_in_a, margin,
                         [&](const Manifold& manifold) { sink(in_whole_shapes(manifold, parts)); });
}

/// `a` is the surface. All the parts are sifted in one walk of its tree.
void find_compound_manifolds(const Shape& a, const Surface& surface, const Compound& b, const Pose& b_in_a,
                             double margin, ManifoldSink sink) {
  const Frame frame = Frame::of(b_in_a);
  const Aabb box = transformed(surface.tree().bounds(), inverse(b_in_a));
  const double rounding = rounding_of(reach_from({}, box), b_in_a.position);
  const auto probe_for = [&](const ConvexBounds& own) {
    ConvexProbe probe = placed(own, frame.rotation, frame.position);
    probe.grow(margin + rounding);
    return probe;
  };
  for_each_part_near(b, inflated(box, margin + rounding), surface, probe_for, [&](const NearPart& near) {
    const CompoundPart& part = b.parts()[near.part];
    const Pose pose = b_in_a * part.pose;
    if (near.triangles.empty())
      return find_manifolds_of({{&a}, {&part.shape, part.pose, near.part}, pose}, margin, sink);
    SurfacePair(a, part.shape).find_among(near, pose, margin, [&](Manifold manifold) {
      for (std::uint32_t i = 0; i < manifold.count; ++i) manifold.points[i].feature_b.child = near.part;
      sink(manifold);
    });
  });
}

}  // namespace

void find_part_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink) {
  for_each_part_pair(a, b, b_in_a, margin, [&](const PartPair& parts) {
    find_manifolds_of(parts, margin, sink);
    return margin;
  });
}

void find_any_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, const Frame& frame, double margin,
                        ManifoldSink sink) {
  if (is_convex(a) && is_convex(b)) {
    const Convex convex_a = convex_of(a);
    const Convex convex_b = convex_of(b);
    return convex_manifold(ConvexPair(convex_a, convex_b, frame), margin, sink);
  }
  const auto* compound_a = std::get_if<Compound>(&a);
  const auto* compound_b = std::get_if<Compound>(&b);
  if (compound_a != nullptr || compound_b != nullptr) {
    if (const std::optional<Surface> surface = Surface::of(compound_a != nullptr ? b : a)) {
      if (compound_b != nullptr) return find_compound_manifolds(a, *surface, *compound_b, b_in_a, margin, sink);
      return find_compound_manifolds(b, *surface, *compound_a, inverse(b_in_a), margin,
                                     [&](const Manifold& manifold) { sink(mirrored(manifold, frame)); });
    }
    return for_each_child_pair(a, b, b_in_a, margin, [&](const PartPair& parts) {
      find_manifolds_of(parts, margin, sink);
      return margin;
    });
  }
  if (std::holds_alternative<PointCloud>(a) || std::holds_alternative<PointCloud>(b)) {
    return find_cloud_manifolds(a, b, b_in_a, margin, sink);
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
