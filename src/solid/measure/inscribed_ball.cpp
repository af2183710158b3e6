#include "solid/measure/inscribed_ball.h"

#include <algorithm>
#include <array>

#include "impinge/base/aabb.h"
#include "impinge/base/mat3.h"

namespace impinge::detail {
namespace {

constexpr int ball_pivots = 100;

// The normals have unit length, so these are plain numbers.
constexpr double flat_basis = 1e-20;    ///< a determinant that rounding alone can give
constexpr double closed_bounds = 1e-7;  ///< the share by which the radius may fall short of its bound
constexpr double least_pivot = 1e-9;    ///< a smaller weight would make the next basis flat
constexpr double tie_breaker = 1e-12;   ///< settles ties in favour of the steadiest pivot

/// The weights that make `normal` from the normals of `basis`; they add up to 1.
std::array<double, 4> weights_in(const Mat3& undo, const std::array<Plane, 4>& basis, const Vec3& normal) {
  const Vec3 w = undo * (normal - basis[0].normal);
  return {1 - w.x - w.y - w.z, w.x, w.y, w.z};
}

}  // namespace

// The dual simplex method: four planes whose normals surround zero bound the radius, and the plane that the ball
// breaks through most replaces one of them.
Ball largest_ball_behind(std::span<const Plane> planes, const Vec3& near, double reach) {
  const double k = std::sqrt(1.0 / 3);
  std::array<Plane, 4> basis{
      {{{k, k, k}, 4 * reach}, {{k, -k, -k}, 4 * reach}, {{-k, k, -k}, 4 * reach}, {{-k, -k, k}, 4 * reach}}};
  Ball best{near, 0};
  for (int pivot = 0; pivot < ball_pivots; ++pivot) {
    const Mat3 spans{basis[1].normal - basis[0].normal, basis[2].normal - basis[0].normal,
                     basis[3].normal - basis[0].normal};
    if (std::abs(determinant(spans)) < flat_basis) break;
    const Mat3 undo = inverse(spans);
    const Vec3 shift = transposed_times(undo, {basis[1].offset - basis[0].offset, basis[2].offset - basis[0].offset,
                                               basis[3].offset - basis[0].offset});
    const Vec3 centre = near + shift;
    std::size_t highest = 0;
    double radius = Aabb::unbounded;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const double room = -planes[i].height(centre);
      highest = room < radius ? i : highest;
      radius = std::min(radius, room);
    }
    const Plane& tightest = planes[highest];
    if (radius > best.radius) best = {centre, radius};
    if (radius >= -basis[0].height(shift) * (1 - closed_bounds)) break;

    const std::array<double, 4> held = weights_in(undo, basis, {});
    const std::array<double, 4> entering = weights_in(undo, basis, tightest.normal);
    std::size_t leaving = 0;
    double least = Aabb::unbounded;
    for (std::size_t i = 0; i < 4; ++i) {
      const double ratio =
          entering[i] > least_pivot ? (std::max(held[i], 0.0) + tie_breaker) / entering[i] : Aabb::unbounded;
      if (ratio < least) leaving = i;
      least = std::min(least, ratio);
    }
    basis[leaving] = {tightest.normal, -tightest.height(near)};
  }
  return best;
}

}  // namespace impinge::detail
