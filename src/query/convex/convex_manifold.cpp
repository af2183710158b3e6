#include "query/convex/contact_points.h"

namespace impinge::detail::narrow {
namespace {

/// Of points that are equally deep, the outermost: it is a corner of the patch, and so costs no area.
std::size_t deepest_corner(std::span<const ManifoldPoint> points, double rounding) {
  Vec3 middle;
  for (const ManifoldPoint& point : points) middle += point.on_a;
  middle *= 1.0 / static_cast<double>(points.size());
  const double least_depth = deepest_depth(points) - rounding;
  std::size_t best = 0;
  double most = -1;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double squared = length_squared(points[i].on_a - middle);
    if (points[i].depth >= least_depth && squared > most * (1 + tolerance::same_contact_point)) {
      most = squared;
      best = i;
    }
  }
  return best;
}

/// The largest quadrilateral with a corner at `first`. A corner that would add nothing repeats `first`.
std::array<std::size_t, 4> widest_four(std::span<const ManifoldPoint> points, std::size_t first, const Vec3& normal,
                                       double least_width) {
  const auto offset = [&](std::size_t i) { return points[i].on_a - points[first].on_a; };
  std::size_t farthest = first;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (length_squared(offset(i)) > length_squared(offset(farthest))) farthest = i;
  }
  // Rounding must not choose among equals, or the choice would flicker from frame to frame.
  const double tie = tolerance::same_contact_point * length_squared(offset(farthest));

  const double least_area = least_width * length(offset(farthest));
  if (length(offset(farthest)) <= least_width) return {first, first, first, first};

  // Points in a line have no area; then its two ends are kept.
  std::array<std::size_t, 4> best{first, first, farthest, first};
  double most_behind = tie + least_area;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const double behind = -dot(offset(i), offset(farthest)); behind > most_behind) {
      most_behind = behind;
      best[1] = i;
    }
  }
  double most_area = least_area;
  for (std::size_t opposite = 0; opposite < points.size(); ++opposite) {
    const Vec3 leftward = cross(normal, offset(opposite));
    std::array<std::size_t, 4> corners{first, first, opposite, first};
    double left = 0;
    double right = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double side = dot(leftward, offset(i));
      if (side > left + tie) {
        left = side;
        corners[3] = i;
      } else if (side < right - tie) {
        right = side;
        corners[1] = i;
      }
    }
    if (left <= least_area) corners[3] = first;
    if (-right <= least_area) corners[1] = first;
    if (corners[1] != corners[3] && left - right > most_area + tie) {
      most_area = left - right;
      best = corners;
    }
  }
  // A corner in line with its neighbours ties with the triangle without it, and the points' order would choose.
  const bool has_four = best[1] != first && best[3] != first;
  if (has_four && dot(normal, cross(offset(best[2]) - offset(best[1]), offset(best[3]) - offset(best[1]))) <= tie) {
    best[2] = first;
  }
  return best;
}

void keep_point(const ManifoldPoint& point, double rounding, Manifold& manifold) {
  ManifoldPoint& kept = manifold.points[manifold.count++] = point;
  if (std::abs(kept.depth) <= rounding) kept.depth = 0;
}

/// The error of a curved shape's normal rolls its patch a little. Where an edge grazes that patch beside the deepest
/// point, the crossing then moves far, and would come and go. It is too near and too shallow to carry anything.
void drop_grazing_points(const ConvexPair& pair, const Separation& separation, ContactPoints& points) {
  const double reach = tolerance::grazing_points * pair.smaller_size();
  const auto is_grazing = [&](const ManifoldPoint& point) {
    const double distance = length(point.on_a - separation.on_a);
    const double rise = separation.depth - point.depth;
    return distance < reach && distance > tolerance::nearby_points * pair.smaller_size() &&
           rise > tolerance::edge_on_cosine * distance;
  };
  points.truncate(std::remove_if(points.begin(), points.end(), is_grazing));
}

/// The axis of a cylinder or a cone, if that is as good a normal as the one found. Otherwise the search's error would
/// tilt a level disc, and so choose which points of its rim stand for it.
Vec3 squared_to_discs(const ConvexPair& pair, const Separation& separation) {
  for (const auto& [shape, axis] : {std::pair{&pair.a, &unit_axes[2]}, std::pair{&pair.b, &pair.b_in_a.rotation.z}}) {
    if (shape->kind != Convex::Kind::cylinder && shape->kind != Convex::Kind::cone) continue;
    const Vec3 normal = *axis * std::copysign(1.0, dot(*axis, separation.normal));
    if (is_level_with(normal, separation.normal) &&
        pair.core_depth_along(normal) + pair.radii() <= separation.depth + pair.rounding)
      return normal;
  }
  return separation.normal;
}

}  // namespace

void add_deepest_point(const ConvexPair& pair, const Separation& separation, ContactPoints& points) {
  constexpr std::uint32_t deepest_id = 0;
  if (pair.is_curved()) drop_grazing_points(pair, separation, points);
  for (ManifoldPoint& point : points) point.depth = std::min(point.depth, separation.depth);
  if (deepest_depth(points) >= separation.depth - 2 * pair.goal()) return;
  for (ManifoldPoint& point : points) {
    if (length(point.on_a - separation.on_a) > tolerance::nearby_points * pair.smaller_size()) continue;
    point.on_a = separation.on_a;
    point.depth = separation.depth;
    return;
  }
  points.push_back({.on_a = separation.on_a, .depth = separation.depth, .id = deepest_id});
}

void keep_widest_points(std::span<const ManifoldPoint> points, double least_width, double rounding,
                        Manifold& manifold) {
  manifold.count = 0;
  if (points.size() == 1) return keep_point(points[0], rounding, manifold);
  // A curved shape's depth is known to about the square of the error in its points.
  const double same_depth = rounding + least_width * tolerance::nearby_points * tolerance::nearby_points;
  if (points.size() == 2) {
    const bool is_swapped = points[0].depth < points[1].depth - same_depth;
    keep_point(points[is_swapped ? 1 : 0], rounding, manifold);
    if (length_squared(points[1].on_a - points[0].on_a) > least_width * least_width)
      keep_point(points[is_swapped ? 0 : 1], rounding, manifold);
    return;
  }
  const std::size_t first = deepest_corner(points, same_depth);
  const std::array<std::size_t, 4> corners = widest_four(points, first, manifold.normal, least_width);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (i == 0 || corners[i] != corners[0]) keep_point(points[corners[i]], rounding, manifold);
  }
}

void emit_points(const ContactPoints& points, const Vec3& normal, double rounding, ManifoldSink sink) {
  Manifold manifold;  // braces would have it cleared first, which takes longer than all the rest
  manifold.normal = normal;
  if (points.size() > manifold.points.size()) {
    keep_widest_points(points, 0, rounding, manifold);
  } else {
    for (const ManifoldPoint& point : points) keep_point(point, rounding, manifold);
  }
  sink(manifold);
}

Manifold mirrored(Manifold manifold, const Frame& a_in_b) {
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    ManifoldPoint& point = manifold.points[i];
    point.on_a = a_in_b.to_outer(point.on_a - manifold.normal * point.depth);
    std::swap(point.feature_a, point.feature_b);
  }
  manifold.normal = -(a_in_b.rotation * manifold.normal);
  return manifold;
}

void convex_manifold(const ConvexPair& pair, double margin, ManifoldSink sink) {
  using Kind = Convex::Kind;
  if (pair.a.kind < pair.b.kind) {
    const Frame a_in_b = pair.b_in_a.inverted();
    return convex_manifold(ConvexPair(pair.b, pair.a, a_in_b), margin,
                           [&](const Manifold& manifold) { sink(mirrored(manifold, pair.b_in_a)); });
  }
  const double reach = margin + pair.rounding;
  Separation separation = separate(pair, {.margin = margin});
  if (separation.depth < -reach) return;
  if (pair.is_curved()) separation.normal = squared_to_discs(pair, separation);
  ContactPoints points;
  const auto is_smooth = [](const Convex& shape) { return shape.kind == Kind::point || shape.kind == Kind::ellipsoid; };
  if (!is_smooth(pair.a) && !is_smooth(pair.b)) add_patch_points(pair, separation.normal, reach, points);
  add_deepest_point(pair, separation, points);
  emit_points(points, separation.normal, pair.rounding, sink);
}

void plane_manifold(const Plane& plane, const Convex& b, const Frame& b_in_a, double margin, ManifoldSink sink) {
  const double rounding = rounding_of(std::abs(plane.offset) + b.reach, b_in_a.position);
  ContactPoints points;
  add_plane_points(plane, b, b_in_a, margin + rounding, points);
  if (!points.empty()) emit_points(points, plane.normal, rounding, sink);
}

}  // namespace impinge::detail::narrow
