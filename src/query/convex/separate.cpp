#include "query/convex/box_axes.h"
#include "query/convex/box_segment.h"
#include "query/convex/contact_points.h"

namespace impinge::detail::narrow {
namespace {

/// Boxes that are apart by less than the margin are left to the general search: no separating axis need be their
/// normal.
std::optional<Separation> separate_boxes(const ConvexPair& pair, const Search& search) {
  const BoxPair boxes{pair.a.half, pair.b.half, pair.b_in_a};
  BoxAxis axis = FaceDepths(boxes).best(boxes);
  if (axis.depth >= -pair.rounding) axis = better_edge_axis(boxes, axis.depth).value_or(axis);
  if (axis.depth < -search.margin - pair.rounding) return Separation{.normal = axis.normal, .depth = axis.depth};
  if (axis.depth < pair.rounding) return std::nullopt;
  if (search.stop_on_contact) return Separation{.lower = axis.depth};
  ContactPoints points;
  add_patch_points(pair, axis.normal, pair.rounding - axis.depth, points);
  if (points.empty()) return std::nullopt;
  Vec3 middle;
  for (const ManifoldPoint& point : points) middle += point.on_a / static_cast<double>(points.size());
  return Separation{axis.normal, middle, middle - axis.normal * axis.depth, axis.depth, axis.depth};
}

std::optional<Separation> separate_box_and_segment(const ConvexPair& pair, const Search& search) {
  const Vec3 middle = pair.b_in_a.to_outer(pair.b.centre);
  const Vec3 depths = BoxAndSegment{pair.a.half, middle, pair.b_in_a.rotation * pair.b.half}.face_depths();
  if (least_of(depths) + pair.radii() >= -search.margin - pair.rounding) return closed_form(pair);
  const Vec3& axis = unit_axes[least_axis(depths)];
  return Separation{.normal = axis * std::copysign(1.0, dot(axis, middle)), .depth = least_of(depths)};
}

/// Empty if the pair needs the general search.
[[gnu::always_inline]] inline std::optional<Separation> separate_directly(const ConvexPair& pair,
                                                                          const Search& search) {
  using Kind = Convex::Kind;
  if (pair.a.kind != Kind::box) return closed_form(pair);
  if (pair.b.kind == Kind::box) return separate_boxes(pair, search);
  if (pair.b.kind == Kind::cylinder) return separate_box_and_cylinder(pair, search);
  return pair.b.kind == Kind::segment ? separate_box_and_segment(pair, search) : closed_form(pair);
}

Separation separate_sorted(const ConvexPair& pair, const Search& search) {
  const std::optional<Separation> cores = separate_directly(pair, search);
  Separation whole = cores ? *cores : search_depth(pair, search);
  whole.on_a += whole.normal * pair.a.radius;
  whole.on_b -= whole.normal * pair.b.radius;
  whole.lower = std::min(whole.lower, whole.depth) + pair.radii();
  whole.depth += pair.radii();
  return whole;
}

}  // namespace

double ConvexPair::core_depth_along(const Vec3& normal) const { return dot(support(normal).point, normal); }

Separation separate(const ConvexPair& pair, const Search& search) {
  if (pair.a.kind >= pair.b.kind) return separate_sorted(pair, search);
  const Frame a_in_b = pair.b_in_a.inverted();
  const Search swapped{search.margin, search.stop_on_contact, -(a_in_b.rotation * search.hint)};
  return mirrored(separate_sorted(ConvexPair(pair.b, pair.a, a_in_b), swapped), pair.b_in_a);
}

Separation separate(const Plane& plane, const Convex& b, const Frame& b_in_a) {
  const Vec3 on_b = b_in_a.to_outer(b.support(-transposed_times(b_in_a.rotation, plane.normal)));
  const double depth = -plane.height(on_b);
  return {plane.normal, on_b + plane.normal * depth, on_b, depth, depth};
}

}  // namespace impinge::detail::narrow
