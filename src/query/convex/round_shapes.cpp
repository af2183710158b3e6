// Two solids of revolution with parallel axes meet in the plane that holds both axes, where they are polygons.

#include "query/convex/convex_pair.h"
#include "query/convex/fixed_list.h"

namespace impinge::detail::narrow {
namespace {

/// A cross-section in the plane y = 0, anticlockwise or not.
using Section = FixedList<Vec3, 4>;

/// `axis` is the shape's own z along that of the section: 1 or -1.
void cut_section(const Convex& shape, const Vec3& centre, double axis, Section& section) {
  const Vec3 out{shape.half.x, 0, 0};
  const Vec3 up{0, 0, axis * shape.half.z};
  if (shape.kind == Convex::Kind::point) {
    section.push_back(centre);
  } else if (shape.kind == Convex::Kind::segment) {
    for (const double end : {-1.0, 1.0}) section.push_back(centre + Vec3{0, 0, end * length(shape.half)});
  } else if (shape.kind == Convex::Kind::cone) {
    for (const Vec3& corner : {-up - out, out - up, up}) section.push_back(centre + corner);
  } else {
    for (const Vec3& corner : {-up - out, out - up, out + up, up - out}) section.push_back(centre + corner);
  }
}

double section_reach(const Section& section, const Vec3& direction) {
  double most = -Aabb::unbounded;
  for (const Vec3& corner : section) most = std::max(most, dot(corner, direction));
  return most;
}

/// The ends, along `tangent`, of the corner or the edge that lies farthest along `normal`.
std::pair<Vec3, Vec3> facing_ends(const Section& section, const Vec3& normal, const Vec3& tangent, double slack) {
  const double reach = section_reach(section, normal);
  std::optional<std::pair<Vec3, Vec3>> ends;
  for (const Vec3& corner : section) {
    if (dot(corner, normal) < reach - slack) continue;
    if (!ends) ends = {corner, corner};
    if (dot(corner - ends->first, tangent) < 0) ends->first = corner;
    if (dot(corner - ends->second, tangent) > 0) ends->second = corner;
  }
  return ends.value_or(std::pair{section[0], section[0]});
}

Axis best_section_axis(const ConvexPair& pair, const Section& a, const Section& b) {
  Axis best{{}, Aabb::unbounded};
  const auto consider = [&](const Vec3& normal, double lead) {
    const double depth = section_reach(a, normal) + section_reach(b, -normal);
    if (depth < best.depth - lead) best = {normal, depth};
  };
  for (const Vec3& normal : {Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) consider(normal, 0);
  for (const Convex* shape : {&pair.a, &pair.b}) {
    if (shape->kind != Convex::Kind::cone) continue;
    const Vec3 slant = normalized(Vec3{2 * shape->half.z, 0, shape->half.x});
    consider(slant, 0);
    consider({slant.x, 0, -slant.z}, 0);
  }
  if (best.depth > pair.rounding) return best;
  for (const Vec3& from : a) {
    for (const Vec3& to : b) consider(normalized(to - from), pair.rounding / 16);
  }
  return best;
}

bool is_parallel_to_z(const ConvexPair& pair) {
  using Kind = Convex::Kind;
  if (pair.b.kind == Kind::point) return true;
  if (pair.b.kind != Kind::segment && pair.b.kind != Kind::cone && pair.b.kind != Kind::cylinder) return false;
  const Vec3 axis = pair.b_in_a.rotation * (pair.b.kind == Kind::segment ? pair.b.half : Vec3{0, 0, pair.b.size / 2});
  return std::abs(axis.x) + std::abs(axis.y) <= pair.rounding / 4;
}

}  // namespace

std::optional<Separation> parallel_round_shapes(const ConvexPair& pair) {
  if (pair.a.kind != Convex::Kind::cylinder && pair.a.kind != Convex::Kind::cone) return std::nullopt;
  if (!is_parallel_to_z(pair)) return std::nullopt;
  const Vec3 centre = pair.b_in_a.to_outer(pair.b.centre);
  const Vec3 outward = normalized({centre.x, centre.y, 0}, {1, 0, 0});
  Section a;
  Section b;
  cut_section(pair.a, {}, 1, a);
  cut_section(pair.b, {dot(centre, outward), 0, centre.z}, pair.b_in_a.rotation.z.z < 0 ? -1 : 1, b);
  const Axis axis = best_section_axis(pair, a, b);

  const Vec3 tangent{axis.normal.z, 0, -axis.normal.x};
  const std::pair<Vec3, Vec3> on_a = facing_ends(a, axis.normal, tangent, pair.rounding);
  const std::pair<Vec3, Vec3> on_b = facing_ends(b, -axis.normal, tangent, pair.rounding);
  const double middle = (std::max(dot(on_a.first, tangent), dot(on_b.first, tangent)) +
                         std::min(dot(on_a.second, tangent), dot(on_b.second, tangent))) /
                        2;
  const auto in_space = [&](const Vec3& v) { return outward * v.x + Vec3{0, 0, v.z}; };
  const auto at_middle = [&](const std::pair<Vec3, Vec3>& ends) {
    const double span = dot(ends.second - ends.first, tangent);
    const double share = span > 0 ? std::clamp((middle - dot(ends.first, tangent)) / span, 0.0, 1.0) : 0;
    return in_space(impinge::lerp(ends.first, ends.second, share));
  };
  return Separation{in_space(axis.normal), at_middle(on_a), at_middle(on_b), axis.depth, axis.depth};
}

}  // namespace impinge::detail::narrow
