// The patch of a box against a box or a capsule. Seen along the normal, A's face is a rectangle about the origin, and
// B's a parallelogram or a segment, so that no outline has to be built.

#include <bit>

#include "query/convex/contact_points.h"
#include "query/convex/point_ids.h"

namespace impinge::detail::narrow {
namespace {

/// The face of a box that is turned most toward a direction, and the two axes along it.
struct BoxFace {
  static constexpr std::array<std::size_t, 5> cycle{0, 1, 2, 0, 1};

  std::size_t axis;
  std::size_t u;
  std::size_t v;
  double side;  ///< 1 or -1

  explicit BoxFace(const Vec3& direction)
      : axis(greatest_axis(abs(direction))),
        u(cycle[axis + 1]),
        v(cycle[axis + 2]),
        side(std::copysign(1.0, coordinate_of(direction, axis))) {}

  /// The number that `find_patch` gives the corner that is on the positive side or not, along `u` and `v`.
  std::uint32_t corner(bool along_u, bool along_v) const {
    return std::uint32_t{side > 0} << axis | std::uint32_t{along_u} << u | std::uint32_t{along_v} << v;
  }

  /// The corners in order round the face.
  std::uint32_t corner(std::size_t i) const { return corner(((i + 1) & 2) != 0, (i & 2) != 0); }
};

/// Points are where they fall on the face, as x and y, with their depth behind it as z.
class FaceClipper {
 public:
  FaceClipper(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points)
      : pair_(pair),
        normal_(normal),
        face_(normal),
        half_{coordinate_of(pair.a.half, face_.u), coordinate_of(pair.a.half, face_.v),
              coordinate_of(pair.a.half, face_.axis) * face_.side},
        least_depth_(-margin - pair.b.radius),
        slack_(tolerance::same_contact_point * pair.smaller_size() + pair.rounding),
        points_(points) {
    gauge_ = Vec3{coordinate_of(normal, face_.u), coordinate_of(normal, face_.v), 1} *
             (-1 / coordinate_of(normal, face_.axis));
  }

  void clip_segment() {
    const Vec3 middle = shadow(pair_.b_in_a.to_outer(pair_.b.centre), half_.z);
    const Vec3 along = shadow(pair_.b_in_a.rotation * pair_.b.half, 0);
    clip_edge(middle - along, middle + along, 0, 1, true);
  }

  void clip_box() {
    const Mat3& turn = pair_.b_in_a.rotation;
    const BoxFace other(-transposed_times(turn, normal_));
    const auto half_edge = [&](std::size_t axis) { return column_of(turn, axis) * coordinate_of(pair_.b.half, axis); };
    const Vec3 centre = shadow(pair_.b_in_a.position + half_edge(other.axis) * other.side, half_.z);
    const Vec3 u = shadow(half_edge(other.u), 0);
    const Vec3 v = shadow(half_edge(other.v), 0);
    const std::array<Vec3, 4> corners{centre - u - v, centre + u - v, centre + u + v, centre - u + v};

    const auto is_deep = [&](std::size_t i) { return static_cast<unsigned>(corners[i].z >= least_depth_) << i; };
    const unsigned deep = is_deep(0) | is_deep(1) | is_deep(2) | is_deep(3);
    for (unsigned edges = (deep | deep >> 1 | deep << 3) & 15; edges != 0; edges &= edges - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(edges));
      clip_edge(corners[i], corners[(i + 1) % 4], other.corner(i), other.corner(i + 1), false);
    }
    add_corners_within(centre, u, v);
  }

 private:
  /// `level` is that of the face for a point, and zero for a direction.
  Vec3 shadow(const Vec3& point, double level) const {
    return Vec3{coordinate_of(point, face_.u), coordinate_of(point, face_.v), 0} +
           gauge_ * (coordinate_of(point, face_.axis) - level);
  }

  /// An end that is on a side of the face, or all but, is taken to be just inside: else rounding would choose where the
  /// edges of two aligned boxes cross.
  double settled(double place, double half) const {
    const double size = std::abs(place);
    return std::abs(size - half) <= slack_ ? std::copysign(half - pair_.rounding / 4, place) : place;
  }

  void clip_edge(Vec3 start, Vec3 end, std::uint32_t start_corner, std::uint32_t end_corner, bool keeps_end) {
    start = {settled(start.x, half_.x), settled(start.y, half_.y), start.z};
    end = {settled(end.x, half_.x), settled(end.y, half_.y), end.z};
    const Vec3 along = end - start;
    const double ahead_x = std::copysign(half_.x, along.x);
    const double ahead_y = std::copysign(half_.y, along.y);
    // No end is exactly on a side, so an edge parallel to one gives an infinite share and never a NaN.
    const double enters_x = (-ahead_x - start.x) / along.x;
    const double enters_y = (-ahead_y - start.y) / along.y;
    const double leaves_x = (ahead_x - start.x) / along.x;
    const double leaves_y = (ahead_y - start.y) / along.y;
    const double from = -least_of({-enters_x, -enters_y, 0});
    const double to = least_of({leaves_x, leaves_y, 1});
    const unsigned crosses = from <= to ? 3 : 0;
    const unsigned deep_from = start.z + along.z * from >= least_depth_ ? 1 : 0;
    const unsigned deep_to = start.z + along.z * to >= least_depth_ ? 2 : 0;
    const unsigned wanted = crosses & (deep_from | deep_to) & (keeps_end || to < 1 ? 3 : 1);
    if (wanted == 0) return;

    const auto crossing_id = [&](bool across_x, double ahead) {
      const std::uint32_t first = face_.corner(across_x && ahead > 0, !across_x && ahead > 0);
      return point_id(edge_code(first, first | 1U << (across_x ? face_.v : face_.u)),
                      edge_code(start_corner, end_corner));
    };
    if ((wanted & 1) != 0) {
      add(start + along * from, from == 0 ? point_id(inside_code, corner_code(start_corner))
                                          : crossing_id(from == enters_x, from == enters_x ? -ahead_x : -ahead_y));
    }
    if ((wanted & 2) != 0) {
      add(start + along * to, to == 1 ? point_id(inside_code, corner_code(end_corner))
                                      : crossing_id(to == leaves_x, to == leaves_x ? ahead_x : ahead_y));
    }
  }

  /// The corners of the face that lie in the parallelogram.
  void add_corners_within(const Vec3& centre, const Vec3& u, const Vec3& v) {
    static constexpr std::array<double, 5> signs{-1, -1, 1, 1, -1};
    const double scale = 1 / (u.x * v.y - u.y * v.x);
    const double slack_u = 1 + slack_ * std::abs(scale) * (std::abs(v.x) + std::abs(v.y));
    const double slack_v = 1 + slack_ * std::abs(scale) * (std::abs(u.x) + std::abs(u.y));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      const double x = signs[i + 1] * half_.x;
      const double y = signs[i] * half_.y;
      const double share_u = ((x - centre.x) * v.y - (y - centre.y) * v.x) * scale;
      const double share_v = ((y - centre.y) * u.x - (x - centre.x) * u.y) * scale;
      const double depth = centre.z + u.z * share_u + v.z * share_v;
      if (std::max({std::abs(share_u) - slack_u, std::abs(share_v) - slack_v, least_depth_ - depth}) > 0) continue;
      add({x, y, depth}, point_id(corner_code(face_.corner(i)), inside_code));
    }
  }

  void add(const Vec3& point, std::uint32_t id) {
    const Vec3 on_a = unit_axes[face_.u] * point.x + unit_axes[face_.v] * point.y + unit_axes[face_.axis] * half_.z;
    const double depth = point.z + pair_.b.radius;
    for (ManifoldPoint& known : points_) {
      if (length_squared(known.on_a - on_a) > 16 * slack_ * slack_) continue;
      if (depth > known.depth + slack_) known = {.on_a = on_a, .depth = depth, .id = id};
      return;
    }
    points_.push_back({.on_a = on_a, .depth = depth, .id = id});
  }

  const ConvexPair& pair_;
  const Vec3& normal_;
  BoxFace face_;
  Vec3 half_;   ///< of the face; z is its own coordinate
  Vec3 gauge_;  ///< how a shadow changes with the coordinate across the face
  double least_depth_;
  double slack_;
  ContactPoints& points_;
};

}  // namespace

void add_box_face_points(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points) {
  FaceClipper clipper(pair, normal, margin, points);
  pair.b.kind == Convex::Kind::box ? clipper.clip_box() : clipper.clip_segment();
}

}  // namespace impinge::detail::narrow
