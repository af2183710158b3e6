// The separating axis test (SAT) for two boxes: Gottschalk, Lin and Manocha, "OBBTree", 1996.

#include "query/convex/box_axes.h"

namespace impinge::detail::narrow {
namespace {

/// `v` with its coordinates taken from `First` on.
template <std::size_t First>
Vec3 cycled(const Vec3& v) {
  return {v[First], v[(First + 1) % 3], v[(First + 2) % 3]};
}

/// The depths along the three axes across A's edge `Edge` and each of B's, as signed squares, which spares the roots.
/// B's reach is projected afresh, not read off the matrix, so that a depth is right for the axis as computed even when
/// the edges are all but parallel.
template <std::size_t Edge>
[[gnu::always_inline]] inline Vec3 squared_edge_depths(const BoxPair& pair) {
  const Vec3 a = cycled<Edge>(pair.half_a);
  const Vec3& b = pair.half_b;
  const Vec3 offset = cycled<Edge>(pair.b_in_a.position);
  const Vec3 x = cycled<Edge>(pair.b_in_a.rotation.x);
  const Vec3 y = cycled<Edge>(pair.b_in_a.rotation.y);
  const Vec3 z = cycled<Edge>(pair.b_in_a.rotation.z);
  const auto across = [](const Vec3& edge, const Vec3& v) { return std::abs(edge.y * v.z - edge.z * v.y); };
  const auto one = [&](const Vec3& edge, double b_reach) {
    // The tiny terms make the depth huge for parallel edges, which have no axis, and change no other.
    const double depth = a.y * std::abs(edge.z) + a.z * std::abs(edge.y) + b_reach - across(edge, offset) + 1e-100;
    return depth * std::abs(depth) / (edge.y * edge.y + edge.z * edge.z + 1e-300);
  };
  const double xy = across(x, y);
  const double yz = across(y, z);
  const double zx = across(z, x);
  return {one(x, b.y * xy + b.z * zx), one(y, b.z * yz + b.x * xy), one(z, b.x * zx + b.y * yz)};
}

}  // namespace

std::optional<BoxAxis> better_edge_axis(const BoxPair& pair, double face_depth) {
  const std::array<Vec3, 3> squares{squared_edge_depths<0>(pair), squared_edge_depths<1>(pair),
                                    squared_edge_depths<2>(pair)};
  const Vec3 by_edge{least_of(squares[0]), least_of(squares[1]), least_of(squares[2])};
  const double least = least_of(by_edge);
  const double to_beat = face_depth - pair.rounding / 4;
  if (least >= to_beat * std::abs(to_beat)) return std::nullopt;
  const std::size_t of_a = least_axis(by_edge);
  const std::size_t of_b = least_axis(squares[of_a]);
  const Vec3 across = cross(unit_axes[of_a], column_of(pair.b_in_a.rotation, of_b));
  return BoxAxis{
      {toward_b(pair, across) * inverse_root(length_squared(across)), std::copysign(std::sqrt(std::abs(least)), least)},
      of_a,
      of_b};
}

}  // namespace impinge::detail::narrow
