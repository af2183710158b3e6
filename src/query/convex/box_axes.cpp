#include "query/convex/convex_pair.h"

namespace impinge::narrow {
namespace {

/// `v` with its coordinates taken from `First` on.
template <std::size_t First>
Vec3 cycled(const Vec3& v) {
  return {v[First], v[(First + 1) % 3], v[(First + 2) % 3]};
}

/// The best axis across an edge of each box. Depths are compared as signed squares, which spares the roots.
struct EdgeAxes {
  double least_squared = 0;
  int best = -1;

  /// The three axes across A's edge `Edge`. B's reach is projected afresh, not read off the matrix, so that the depth
  /// is right for the axis as computed even when the edges are all but parallel.
  template <std::size_t Edge>
  void consider(const ConvexPair& pair) {
    const Vec3 a = cycled<Edge>(pair.a.half);
    const Vec3& b = pair.b.half;
    const Vec3 offset = cycled<Edge>(pair.b_in_a.position);
    const Vec3 x = cycled<Edge>(pair.b_in_a.rotation.x);
    const Vec3 y = cycled<Edge>(pair.b_in_a.rotation.y);
    const Vec3 z = cycled<Edge>(pair.b_in_a.rotation.z);
    const auto across = [](const Vec3& edge, const Vec3& v) { return std::abs(edge.y * v.z - edge.z * v.y); };
    const auto one = [&](const Vec3& edge, double b_reach, int index) {
      const double depth = a.y * std::abs(edge.z) + a.z * std::abs(edge.y) + b_reach - across(edge, offset);
      const double size_squared = edge.y * edge.y + edge.z * edge.z;
      if (depth * std::abs(depth) < least_squared * size_squared && size_squared > 1e-40) {
        least_squared = depth * std::abs(depth) / size_squared;
        best = static_cast<int>(3 * Edge) + index;
      }
    };
    const double xy = across(x, y);
    const double yz = across(y, z);
    const double zx = across(z, x);
    one(x, b.y * xy + b.z * zx, 0);
    one(y, b.z * yz + b.x * xy, 1);
    one(z, b.x * zx + b.y * yz, 2);
  }
};

std::size_t least_coordinate_axis(const Vec3& v) {
  const double least = min_coordinate(v);
  return static_cast<std::size_t>(v.x > least) << static_cast<int>(v.y > least);
}

}  // namespace

Axis best_box_axis(const ConvexPair& pair, double margin) {
  static constexpr std::array<Vec3, 3> own_axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  const Mat3& turn = pair.b_in_a.rotation;
  const Vec3& offset = pair.b_in_a.position;
  const auto toward_b = [&](const Vec3& axis) { return axis * std::copysign(1.0, dot(axis, offset)); };
  const Mat3 spread = abs(turn);
  const Vec3 of_a = pair.a.half + spread * pair.b.half - abs(offset);
  const Vec3 of_b = pair.b.half + transposed_times(spread, pair.a.half) - abs(transposed_times(turn, offset));
  double depth = std::min(min_coordinate(of_a), min_coordinate(of_b));

  if (depth >= -margin) {
    // A face wins a tie, as its normal is the steadier.
    const double to_beat = depth - pair.rounding / 4;
    EdgeAxes edges{to_beat * std::abs(to_beat)};
    edges.consider<0>(pair);
    edges.consider<1>(pair);
    edges.consider<2>(pair);
    if (edges.best >= 0) {
      depth = std::copysign(std::sqrt(std::abs(edges.least_squared)), edges.least_squared);
      return {toward_b(normalized(cross(own_axes[edges.best / 3], turn[edges.best % 3]))), depth};
    }
  }
  const bool is_of_a = min_coordinate(of_a) == depth;
  return {toward_b(is_of_a ? own_axes[least_coordinate_axis(of_a)] : turn[least_coordinate_axis(of_b)]), depth};
}

}  // namespace impinge::narrow
