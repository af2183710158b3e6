// Boxes that tumble mostly meet in one point, which needs no clipping. All points of a patch lie in the slab that is
// as thick as the depth and the margin together, so it is enough to see how far the boxes spread within that.

#include "query/convex/box_axes.h"
#include "query/convex/contact_points.h"
#include "query/convex/point_ids.h"

namespace impinge::detail::narrow {
namespace {

inline std::uint32_t corner_number(const Vec3& direction) {
  return std::uint32_t{direction.x > 0} | std::uint32_t{direction.y > 0} << 1 | std::uint32_t{direction.z > 0} << 2;
}

/// The least coordinate other than that along `axis`.
inline double least_across(const Vec3& v, std::size_t axis) { return least_of(v + unit_axes[axis] * 1e100); }

[[gnu::always_inline]] inline void emit_one(const BoxPair& pair, const Axis& axis, const Vec3& on_a, std::uint32_t id,
                                            ManifoldSink sink) {
  sink({axis.normal,
        1,
        {ManifoldPoint{.on_a = on_a, .depth = std::abs(axis.depth) > pair.rounding ? axis.depth : 0, .id = id}}});
}

/// `corner` is in the frame of the face, and `slopes` are those of its three edges.
[[gnu::always_inline]] inline bool is_lone(const Vec3& face_half, std::size_t axis, const Vec3& corner,
                                           const Vec3& corner_half, const Vec3& slopes, double slab) {
  const double room = least_across(face_half - abs(corner), axis) * least_of(slopes);
  return least_of({room, 2 * least_of(multiply(corner_half, slopes)), coordinate_of(face_half, axis)}) > slab;
}

/// A corner that is well within the other box's face. No shorter move takes it out of that box, so no edge can be a
/// better axis.
[[gnu::always_inline]] inline bool emit_lone_corner(const BoxPair& pair, const BoxAxis& face, double margin,
                                                    ManifoldSink sink) {
  const double slab = face.depth + margin;
  if (face.of_a == BoxAxis::none) {
    const Vec3 corner = corner_toward(pair.half_a, face.normal);
    if (!is_lone(pair.half_b, face.of_b, pair.b_in_a.to_inner(corner), pair.half_a, abs(face.normal), slab))
      return false;
    emit_one(pair, face, corner, point_id(corner_code(corner_number(face.normal)), inside_code), sink);
    return true;
  }
  const Vec3 toward_a = -transposed_times(pair.b_in_a.rotation, face.normal);
  const Vec3 corner = pair.b_in_a.to_outer(corner_toward(pair.half_b, toward_a));
  if (!is_lone(pair.half_a, face.of_a, corner, pair.half_b, abs(toward_a), slab)) return false;
  emit_one(pair, face, corner + face.normal * face.depth, point_id(inside_code, corner_code(corner_number(toward_a))),
           sink);
  return true;
}

/// The edge of a box along `axis` that lies farthest along `outward`, in the box's frame.
struct BoxEdge {
  Vec3 middle;
  double half_length;
  double spread;       ///< how far to its sides the box lies in the slab
  double spare_width;  ///< negative if another edge may lie in the slab too
  std::uint32_t code;

  [[gnu::always_inline]] BoxEdge(const Vec3& half, std::size_t axis, const Vec3& outward, double slab)
      : middle(corner_toward(half - multiply(half, unit_axes[axis]), outward)),
        half_length(coordinate_of(half, axis)),
        spread(slab / (least_across(abs(outward), axis) + 1e-100)),
        spare_width(2 * least_across(half, axis) - spread),
        code(edge_code(corner_number(outward) & ~(1U << axis), corner_number(outward) | 1U << axis)) {}
};

/// Two edges that cross well away from their ends.
[[gnu::always_inline]] inline bool emit_lone_crossing(const BoxPair& pair, const BoxAxis& axis, double margin,
                                                      ManifoldSink sink) {
  const double slab = axis.depth + margin;
  const BoxEdge a(pair.half_a, axis.of_a, axis.normal, slab);
  const BoxEdge b(pair.half_b, axis.of_b, -transposed_times(pair.b_in_a.rotation, axis.normal), slab);
  const Vec3& along_b = column_of(pair.b_in_a.rotation, axis.of_b);
  const double cosine = coordinate_of(along_b, axis.of_a);
  const double sine_squared = 1 - cosine * cosine;
  if (sine_squared < tolerance::crossing_sine_squared) return false;
  const Vec3 between = pair.b_in_a.to_outer(b.middle) - a.middle;
  const double place_a = (coordinate_of(between, axis.of_a) - cosine * dot(between, along_b)) * (1 / sine_squared);
  const double place_b = cosine * place_a - dot(between, along_b);
  // What the two wedges share is a tetrahedron, with two corners on each edge.
  const double sine = std::sqrt(sine_squared);
  const double room_a = (a.half_length - std::abs(place_a)) * sine;
  const double room_b = (b.half_length - std::abs(place_b)) * sine;
  const double spare = lesser(lesser(room_a - b.spread, room_a - a.spread * std::abs(cosine)),
                              lesser(room_b - a.spread, room_b - b.spread * std::abs(cosine)));
  if (!(lesser(spare, lesser(a.spare_width, b.spare_width)) > 0)) return false;
  emit_one(pair, axis, a.middle + unit_axes[axis.of_a] * place_a, point_id(a.code, b.code), sink);
  return true;
}

/// An axis is the normal of boxes that are apart only if some point is as near as it says.
bool emit_patch(const BoxPair& pair, const Axis& axis, double margin, ManifoldSink sink) {
  ContactPoints points;
  const Convex a = convex_of(Box{pair.half_a});
  const Convex b = convex_of(Box{pair.half_b});
  add_patch_points(ConvexPair(a, b, pair.b_in_a), axis.normal, margin, points);
  if (deepest_depth(points) < axis.depth - pair.rounding) return false;
  emit_points(points, axis.normal, pair.rounding, sink);
  return true;
}

}  // namespace

bool box_manifold(const Box& a, const Box& b, const Frame& b_in_a, double margin, ManifoldSink sink) {
  const BoxPair pair{a.half_extents, b.half_extents, b_in_a};
  margin += pair.rounding;
  const FaceDepths depths(pair);
  const Vec3 offset = abs(pair.b_in_a.position);
  if (lesser(depths.least + margin, depths.between_centres + margin * (offset.x + offset.y + offset.z)) < 0)
    return true;
  const BoxAxis face = depths.best(pair);
  if (emit_lone_corner(pair, face, margin, sink)) return true;
  const std::optional<BoxAxis> edges = better_edge_axis(pair, face.depth);
  if (!edges) return emit_patch(pair, face, margin, sink);
  return edges->depth < -margin || emit_lone_crossing(pair, *edges, margin, sink) ||
         emit_patch(pair, *edges, margin, sink);
}

}  // namespace impinge::detail::narrow
