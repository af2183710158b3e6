#include "query/composite.h"

#include "shape/scaled_data.h"
#include "shape/surface.h"
#include "solid/mesh_data.h"

namespace impinge::detail::narrow {
namespace {

double rounding_between(const Surface& a, const Surface& b, const Pose& b_in_a) {
  const auto reach = [](const Aabb& box) { return length(max(box.max, -box.min)); };
  return rounding_of(reach(a.tree().bounds()) + reach(b.tree().bounds()), b_in_a.position);
}

/// The trees find the two triangles far sooner than a visit to each near pair would.
Meeting nearest_triangles(const Surface& a, const Surface& b, const PartPair& parts, double distance) {
  Meeting meeting{{.depth = -Aabb::unbounded}};
  const std::optional<SurfaceGap> gap = surface_gap(a.tree(), b.tree(), parts.b_in_a, distance);
  if (!gap) return meeting;
  meeting = meet(TrianglePiece(a, gap->triangle_a, parts.a.child).piece,
                 TrianglePiece(b, gap->triangle_b, parts.b.child).piece, Frame::of(parts.b_in_a),
                 {.hint = normalized(gap->point_b - gap->point_a, {})});
  meeting.rounding = rounding_between(a, b, parts.b_in_a);
  return meeting;
}

/// A triangle that speaks for the whole shape, being on the outside of its only piece. Empty if there may be several
/// pieces, as holes can leave of a height field and a boolean of a shell.
std::optional<std::uint32_t> triangle_for_all(const Shape& shape, const Surface& surface) {
  if (!surface.is_simple()) return std::nullopt;
  if (const auto* field = std::get_if<HeightField>(&unscaled(shape))) {
    if (!field->grid().holes.empty()) return std::nullopt;
    return 0;
  }
  const MeshData& mesh = std::get_if<Mesh>(&unscaled(shape))->data();
  if (mesh.starts_from_cells()) return std::nullopt;
  // A shell lists its cavities last, and leaves out stray triangles with no area.
  return mesh.mended()->shells[0].triangles[0];
}

/// Whether `solid` holds some of `other`, whose surface does not cross its own.
bool holds_some_of(const Surface& solid, const Shape& other, const Pose& pose) {
  if (!solid.has_volume() || std::holds_alternative<HalfSpace>(other)) return false;
  const std::optional<Surface> surface = Surface::of(other);
  if (!surface) return solid.contains(to_world(pose, convex_of(other).centre));
  const SurfaceTree& tree = surface->tree();
  const auto holds = [&](std::uint32_t triangle) { return solid.contains(to_world(pose, tree.corners(triangle)[0])); };
  if (const std::optional<std::uint32_t> triangle = triangle_for_all(other, *surface)) return holds(*triangle);
  // Any triangle may be a piece by itself.
  return !tree.boxes().for_each_overlap(transformed(solid.tree().bounds(), inverse(pose)),
                                        [&](std::uint32_t triangle) { return !holds(triangle); });
}

bool surfaces_meet(const PartPair& parts, double margin) {
  const std::optional<Surface> a = Surface::of(*parts.a.shape);
  const std::optional<Surface> b = Surface::of(*parts.b.shape);
  if (a && b)
    return surfaces_touch(a->tree(), b->tree(), parts.b_in_a, margin + rounding_between(*a, *b, parts.b_in_a));
  const Frame frame = Frame::of(parts.b_in_a);
  return for_each_piece_pair(parts, margin, [&](const Piece& of_a, const Piece& of_b) {
           const Meeting meeting = meet(of_a, of_b, frame, {.margin = margin, .stop_on_contact = true});
           return meeting.depth >= -margin - meeting.rounding ? -1 : margin;
         }) < 0;
}

bool any_part_pair(const Shape& a, const Shape& b, const Pose& b_in_a, FunctionRef<bool(const PartPair&)> test,
                   double distance = 0) {
  bool found = false;
  for_each_part_pair(a, b, b_in_a, distance, [&](const PartPair& parts) {
    found = test(parts);
    return found ? -1 : distance;
  });
  return found;
}

/// Whether parts whose pieces do not overlap, and of which neither is buried, are clear of each other. What is flat can
/// lie on the wall between two parts, and a surface on a like surface.
bool pieces_decide(const PartPair& parts) {
  const auto is_full_surface = [](const Shape& shape) {
    const std::optional<Surface> surface = Surface::of(shape);
    return surface && surface->has_volume() && !surface->has_sheets();
  };
  const auto decides = [&](const Part& part, const Shape& other) {
    return is_full_convex(*part.shape) && (part.is_whole() || is_full_convex(other) || is_full_surface(other));
  };
  return decides(parts.a, *parts.b.shape) || decides(parts.b, *parts.a.shape);
}

/// No whole is freed by a shorter move than any of its pieces. So if the move that frees the deepest pair frees all, it
/// is the answer, and no cells are needed.
std::optional<Meeting> freed_with_deepest(const Shape& a, const Shape& b, const Pose& b_in_a, const Meeting& deepest) {
  const Pose freed{b_in_a.position + deepest.normal * deepest.depth, b_in_a.rotation};
  const auto is_in_doubt = [](const PartPair& parts) { return !pieces_decide(parts) || is_buried(parts); };
  if (any_part_pair(a, b, freed, is_in_doubt, 4 * deepest.rounding)) return std::nullopt;
  const Meeting left = deepest.depth <= deepest.rounding ? deepest : nearest_pieces(a, b, freed, 0);
  if (left.lower > 2 * left.rounding) return std::nullopt;
  return deepest;
}

}  // namespace

bool is_full_convex(const Shape& shape) {
  if (!is_convex(shape)) return false;
  const Convex convex = convex_of(shape);
  const double core = convex.hull != nullptr             ? convex.hull->surface.widths.z
                      : convex.kind > Convex::Kind::hull ? min_coordinate(convex.half)
                                                         : 0;
  return core + convex.radius > tolerance::flat_shape * convex.size;
}

bool is_buried(const PartPair& parts) {
  const std::optional<Surface> a = Surface::of(*parts.a.shape);
  const std::optional<Surface> b = Surface::of(*parts.b.shape);
  return (a && holds_some_of(*a, *parts.b.shape, parts.b_in_a)) ||
         (b && holds_some_of(*b, *parts.a.shape, inverse(parts.b_in_a)));
}

std::optional<Meeting> meet_buried_ball(const PartPair& parts) {
  if (parts.b.point == Feature::none) {
    if (parts.a.point == Feature::none) return std::nullopt;
    const std::optional<Meeting> swapped = meet_buried_ball({parts.b, parts.a, inverse(parts.b_in_a)});
    return swapped ? std::optional(mirrored(*swapped, Frame::of(parts.b_in_a))) : std::nullopt;
  }
  const std::optional<Surface> surface = Surface::of(*parts.a.shape);
  const Vec3& centre = parts.b_in_a.position;
  if (!surface || !surface->contains(centre)) return std::nullopt;
  const TrianglePoint exit = *surface->tree().closest_point(centre);
  const bool gives_direction = exit.distance > tolerance::rough_direction_roundings * rounding_of(0, centre);
  const Vec3 normal = gives_direction ? (exit.point - centre) / exit.distance : surface->normal(exit.triangle);
  const double depth = exit.distance + std::get_if<Sphere>(parts.b.shape)->radius;
  return Meeting{{normal, exit.point, exit.point - normal * depth, depth, depth},
                 {parts.a.child, surface->given_number(exit.triangle)},
                 parts.b.feature()};
}

bool shapes_meet(const Shape& a, const Shape& b, const Pose& b_in_a, double margin) {
  const auto meets = [&](const PartPair& parts) { return surfaces_meet(parts, margin) || is_buried(parts); };
  return any_part_pair(a, b, b_in_a, meets, margin);
}

Meeting nearest_pieces(const Shape& a, const Shape& b, const Pose& b_in_a, double distance) {
  Meeting best{{.depth = -Aabb::unbounded}};
  const auto consider = [&](const Meeting& meeting, const Part& part_a) {
    // A search that ended early has no lower bound, and is beyond the distance.
    if (meeting.depth > best.depth && meeting.lower > -Aabb::unbounded) {
      const double lower = best.lower;
      best = moved(meeting, part_a.pose);
      best.lower = std::max(best.lower, lower);
      distance = std::clamp(-best.depth, 0.0, distance);
    }
    return distance;
  };
  for_each_part_pair(a, b, b_in_a, distance, [&](const PartPair& parts) {
    const std::optional<Surface> surface_a = Surface::of(*parts.a.shape);
    const std::optional<Surface> surface_b = Surface::of(*parts.b.shape);
    if (surface_a && surface_b) return consider(nearest_triangles(*surface_a, *surface_b, parts, distance), parts.a);
    const Frame frame = Frame::of(parts.b_in_a);
    return for_each_piece_pair(parts, distance, [&](const Piece& of_a, const Piece& of_b) {
      return consider(meet(of_a, of_b, frame, {.margin = std::min(distance, -best.depth)}), parts.a);
    });
  });
  return best;
}

Meeting meet_shapes(const Shape& a, const Shape& b, const Pose& b_in_a, std::uint64_t budget, double cutoff) {
  const Meeting deepest = nearest_pieces(a, b, b_in_a, cutoff);
  if (std::holds_alternative<HalfSpace>(a) || std::holds_alternative<HalfSpace>(b)) return deepest;
  if (deepest.depth < -deepest.rounding) {
    if (!any_part_pair(a, b, b_in_a, [](const PartPair& parts) { return is_buried(parts); })) return deepest;
  } else if (const std::optional<Meeting> freed = freed_with_deepest(a, b, b_in_a, deepest)) {
    return *freed;
  }
  const double lower = std::max(deepest.lower, 0.0);
  const auto search = is_in_dense_cloud(a, b, b_in_a, lower) ? search_cloud_overlap : search_overlap;
  return search(a, b, b_in_a, lower, budget).value_or(deepest);
}

}  // namespace impinge::detail::narrow
