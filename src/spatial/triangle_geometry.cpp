#include "spatial/triangle_geometry.h"

#include "base/tolerances.h"
#include "spatial/quick_arithmetic.h"

namespace impinge::detail {
namespace {

constexpr std::array<std::size_t, 3> next_corner{1, 2, 0};

inline double largest_coordinate(const TriangleCorners& t) {
  return max_coordinate(max(max(abs(t[0]), abs(t[1])), abs(t[2])));
}

// A triangle's plane as two perpendicular vectors: its longest edge, and the height over that edge. Unlike a cross
// product of two edges, this stays accurate for slivers.
class FaceFrame {
 public:
  explicit FaceFrame(const TriangleCorners& t) {
    const std::array lengths{length_squared(t[1] - t[0]), length_squared(t[2] - t[1]), length_squared(t[0] - t[2])};
    const std::size_t longer = lengths[1] > lengths[0] ? 1 : 0;
    const std::size_t first = lengths[2] > lengths[longer] ? 2 : longer;
    start_ = t[first];
    base_ = t[next_corner[first]] - start_;
    if (!(lengths[first] > 1e-150)) return;

    inverse_base_ = 1 / lengths[first];
    const Vec3 apex = t[next_corner[next_corner[first]]] - start_;
    apex_share_ = dot(apex, base_) * inverse_base_;
    rise_ = apex - base_ * apex_share_;
    rise_ -= base_ * (dot(rise_, base_) * inverse_base_);
    const double rise_squared = length_squared(rise_);
    if (rise_squared > lengths[first] * 0x1p-104) inverse_rise_ = 1 / rise_squared;
  }

  bool has_area() const { return inverse_rise_ > 0; }
  Vec3 normal() const { return cross(base_, rise_); }
  const Vec3& start() const { return start_; }

  // The foot of the perpendicular from `point`, if it is within the triangle.
  std::optional<Vec3> foot(const Vec3& point) const {
    const double along = dot(point - start_, base_) * inverse_base_;
    const double up = dot(point - start_, rise_) * inverse_rise_;
    const double base_weight = along - up * apex_share_;
    if (!has_area() || up < 0 || base_weight < 0 || up + base_weight > 1) return std::nullopt;
    // Stepping down the normal leaves a point over a level face its other two coordinates exactly.
    const Vec3 unit = normalized(normal());
    return point - unit * dot(point - start_, unit);
  }

 private:
  Vec3 start_;
  Vec3 base_;
  Vec3 rise_;
  double apex_share_ = 0;
  double inverse_base_ = 0;
  double inverse_rise_ = 0;
};

// How far all of `b` lies beyond all of `a` along `axis`, times the length of `axis`. Negative if it does not.
inline double lead_along(const Vec3& axis, const TriangleCorners& a, const TriangleCorners& b) {
  const auto height = [&](const Vec3& point) { return dot(axis, point - a[0]); };
  return std::min(std::min(height(b[0]), height(b[1])), height(b[2])) -
         std::max(std::max(0.0, height(a[1])), height(a[2]));
}

// Any axis gives a valid proof, however inaccurately it was computed.
bool parted_along(const Vec3& axis, const TriangleCorners& a, const TriangleCorners& b, double distance) {
  const double lead = lead_along(axis, a, b);
  return lead > 0 && lead * lead > distance * distance * length_squared(axis);
}

bool parted_by_a_face(const TriangleCorners& a, const TriangleCorners& b, const Vec3& between, double distance) {
  const auto normal_toward_b = [&](const TriangleCorners& t) {
    const Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
    return normal * std::copysign(1.0, dot(normal, between));
  };
  return parted_along(normal_toward_b(a), a, b, distance) || parted_along(normal_toward_b(b), a, b, distance);
}

// The corner that starts the edge which lies farthest along `direction`.
std::size_t foremost_edge(const TriangleCorners& t, const Vec3& direction) {
  return next_corner[least_axis({0, dot(t[1] - t[0], direction), dot(t[2] - t[0], direction)})];
}

// A point where an edge of `edges` passes through `face`.
std::optional<Vec3> piercing_point(const FaceFrame& face, const TriangleCorners& edges) {
  if (!face.has_area()) return std::nullopt;
  const Vec3 normal = face.normal();
  const std::array heights{dot(normal, edges[0] - face.start()), dot(normal, edges[1] - face.start()),
                           dot(normal, edges[2] - face.start())};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = next_corner[i];
    if ((heights[i] > 0) == (heights[j] > 0)) continue;
    const auto point = face.foot(point_of_segment(edges[i], edges[j], heights[i] / (heights[i] - heights[j])));
    if (point) return point;
  }
  return std::nullopt;
}

// Looks through the edges and faces of two triangles for their closest points.
class TrianglePairSearch {
 public:
  TrianglePairSearch(const TriangleCorners& a, const TriangleCorners& b, double rounding, double limit)
      : a_(a), b_(b), rounding_(rounding), limit_(limit) {}

  // The edges that face each other along `between` most often settle it.
  NearestPoints run(const Vec3& between) {
    for (std::size_t i = foremost_edge(a_, between), j = foremost_edge(b_, -between), tried = 1; tried <= 9; ++tried) {
      if (settles(nearest_between_segments(a_[i], a_[next_corner[i]], b_[j], b_[next_corner[j]]))) return best_;
      if (tried == 1 && parted_by_a_face(a_, b_, between, limit_)) return best_;
      j = next_corner[j];
      if (tried % 3 == 0) i = next_corner[i];
    }
    const FaceFrame face_a(a_);
    const FaceFrame face_b(b_);
    if (const auto point = piercing_point(face_a, b_)) return {*point, *point, 0};
    if (const auto point = piercing_point(face_b, a_)) return {*point, *point, 0};
    for (std::size_t i = 0; i < 3; ++i) {
      if (const auto foot = face_a.foot(b_[i]); foot && settles({*foot, b_[i], length_squared(b_[i] - *foot)})) break;
      if (const auto foot = face_b.foot(a_[i]); foot && settles({a_[i], *foot, length_squared(a_[i] - *foot)})) break;
    }
    return best_;
  }

 private:
  // Keeps `candidate` if it is the best so far, and tells whether the slab between its points ends the search.
  bool settles(const NearestPoints& candidate) {
    if (candidate.distance_squared >= best_.distance_squared) return false;
    best_ = candidate;
    const double distance = std::sqrt(best_.distance_squared);
    if (distance <= rounding_) return true;
    const double lead = lead_along(best_.on_b - best_.on_a, a_, b_);
    return lead >= best_.distance_squared * (1 - 0x1p-50) || lead > limit_ * distance;
  }

  const TriangleCorners& a_;
  const TriangleCorners& b_;
  double rounding_;
  double limit_;
  NearestPoints best_{{}, {}, Aabb::unbounded};
};

}  // namespace

Vec3 nearest_on_triangle(const TriangleCorners& triangle, const Vec3& point) {
  if (const auto foot = FaceFrame(triangle).foot(point)) return *foot;
  Vec3 best = nearest_on_segment(triangle[0], triangle[1], point);
  for (std::size_t i = 1; i < 3; ++i) {
    const Vec3 candidate = nearest_on_segment(triangle[i], triangle[next_corner[i]], point);
    // The difference of the squared distances, in a form that does not cancel for a far point.
    if (dot(candidate - best, (candidate - point) + (best - point)) < 0) best = candidate;
  }
  return best;
}

NearestPoints nearest_between_segments(const Vec3& a_start, const Vec3& a_end, const Vec3& b_start, const Vec3& b_end) {
  // Cross products keep their accuracy for nearly parallel segments, where the usual dot products cancel.
  const Vec3 along_b = b_end - b_start;
  const Vec3 normal = cross(a_end - a_start, along_b);
  const double reach = dot(cross(b_start - a_start, along_b), normal);
  const double full = length_squared(normal);
  const Vec3 guess = reach <= 0 ? a_start : reach >= full ? a_end : lerp(a_start, a_end, reach / full);
  const Vec3 on_b = nearest_on_segment(b_start, b_end, guess);
  const Vec3 on_a = nearest_on_segment(a_start, a_end, on_b);
  return {on_a, on_b, length_squared(on_b - on_a)};
}

std::optional<NearestPoints> nearest_between_triangles(const TriangleCorners& a, const TriangleCorners& b,
                                                       double max_distance) {
  const double rounding = tolerance::triangle_rounding * std::max(largest_coordinate(a), largest_coordinate(b));
  const double limit = max_distance + 2 * rounding;
  const Vec3 between = (b[0] - a[0]) + (b[1] - a[1]) + (b[2] - a[2]);
  if (parted_along(between, a, b, limit)) return std::nullopt;
  const NearestPoints nearest = TrianglePairSearch(a, b, rounding, limit).run(between);
  const double distance = std::sqrt(nearest.distance_squared);
  if (distance <= rounding) return NearestPoints{nearest.on_a, nearest.on_a, 0};
  if (distance > max_distance) return std::nullopt;
  return nearest;
}

bool triangle_meets_box(const TriangleCorners& triangle, const Aabb& box) {
  // Only the part of the box around the triangle matters, and that part is finite.
  const Aabb part = intersection(box, bounds_of(triangle));
  if (part.is_empty()) return false;
  const Vec3 centre = part.centre();
  const Vec3 half = inflated(part, tolerance::triangle_rounding * largest_coordinate(triangle)).size() * 0.5;
  const TriangleCorners t{triangle[0] - centre, triangle[1] - centre, triangle[2] - centre};
  const auto parts_them = [&](const Vec3& axis) {
    const Vec3 heights{dot(axis, t[0]), dot(axis, t[1]), dot(axis, t[2])};
    const double reach = dot(abs(axis), half);
    return min_coordinate(heights) > reach || max_coordinate(heights) < -reach;
  };
  if (parts_them(cross(t[1] - t[0], t[2] - t[0]))) return false;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 e = t[next_corner[i]] - t[i];
    if (parts_them({0, -e.z, e.y}) || parts_them({e.z, 0, -e.x}) || parts_them({-e.y, e.x, 0})) return false;
  }
  return true;
}

}  // namespace impinge::detail
