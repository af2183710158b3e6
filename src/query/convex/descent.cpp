// Minimises the depth over the sphere of normals by two nested searches along a line: around an axis, and for each
// bearing up and down its meridian. Each follows the sign of a slope, so neither a crease nor a flat valley stops it.

#include "impinge/base/function_ref.h"
#include "query/convex/convex_pair.h"

namespace impinge::detail::narrow {
namespace {

struct Probe {
  double place = 0;
  double depth = 0;
  double slope = 0;
  Vec3 normal;
  Vertex witness;
};

using Prober = FunctionRef<Probe(double place)>;

/// The slope is negative at `low` and positive at `high`.
Probe least_between(Prober probe, Probe low, Probe high, double goal) {
  constexpr int max_steps = 90;
  constexpr double least_width = 1e-16;  // no narrower angle changes a unit vector
  constexpr double least_share = 1e-3;
  for (int step = 0; step < max_steps; ++step) {
    const double width = high.place - low.place;
    if (std::min(-low.slope, high.slope) * width <= goal || width < least_width) break;
    // Where the two tangents cross is the very place of a crease. Halving keeps the pace when they mislead.
    const double crossing = (high.slope * width + low.depth - high.depth) / ((high.slope - low.slope) * width);
    const double share =
        step % 3 == 2 || !(crossing > 0 && crossing < 1) ? 0.5 : std::clamp(crossing, least_share, 1 - least_share);
    const Probe middle = probe(low.place + share * width);
    if (middle.slope == 0) return middle;
    (middle.slope < 0 ? low : high) = middle;
  }
  Probe best = low.depth < high.depth ? low : high;
  // Across a crease the point is between the two. In a level valley they may still be far apart, and either will do.
  const Vertex between = lerp(low.witness, high.witness, low.slope / (low.slope - high.slope));
  const auto miss = [&](const Vertex& witness) { return length_squared(witness.point - best.normal * best.depth); };
  if (miss(between) < miss(best.witness)) best.witness = between;
  return best;
}

/// A place is the tangent of an angle.
Probe least_near_zero(Prober probe, double goal) {
  constexpr int max_strides = 9;
  constexpr double first_stride = 1e-3;
  Probe last = probe(0);
  double stride = last.slope < 0 ? first_stride : -first_stride;
  for (int i = 0; i < max_strides && last.slope != 0; ++i, stride *= 3) {
    const Probe next = probe(stride);
    if (next.slope * stride > 0) {
      return stride > 0 ? least_between(probe, last, next, goal) : least_between(probe, next, last, goal);
    }
    if (next.depth > last.depth + 16 * goal) break;
    last = next;
  }
  return last;
}

/// A valley runs around the axis of a round shape, if anywhere.
Vec3 descent_axis(const ConvexPair& pair, const Vec3& start) {
  const Vec3 axis = pair.a.is_curved() ? Vec3{0, 0, 1} : pair.b_in_a.rotation.z;
  constexpr double near_pole = 0.9;  // a cosine, beyond which the meridians crowd together
  return std::abs(dot(axis, start)) < near_pole ? axis : perpendicular(start);
}

}  // namespace

Separation descend_from(const ConvexPair& pair, const Vec3& start) {
  const double goal = pair.rounding / 64;
  const Vec3 axis = descent_axis(pair, start);
  const Vec3 sideways = normalized(cross(axis, start));
  const Vec3 outward = cross(sideways, axis);

  const auto along_meridian = [&](double bearing) {
    const Vec3 radial = normalized(outward + sideways * bearing);
    const Vec3 level = radial * dot(start, outward) + axis * dot(start, axis);
    const Vec3 up = axis * dot(start, outward) - radial * dot(start, axis);
    const auto at_height = [&](double height) {
      const Vec3 normal = normalized(level + up * height);
      const Vertex vertex = pair.support(normal);
      const double slope = dot(vertex.point, normalized(up - level * height)) / (1 + height * height);
      return Probe{height, dot(vertex.point, normal), slope, normal, vertex};
    };
    Probe least = least_near_zero(at_height, goal);
    least.place = bearing;
    least.slope = dot(least.witness.point, cross(axis, least.normal)) / (1 + bearing * bearing);
    return least;
  };
  const Probe least = least_near_zero(along_meridian, goal);
  const Vertex& witness = least.witness;
  return {least.normal, witness.on_a, witness.on_a - witness.point, least.depth, -length(witness.point)};
}

}  // namespace impinge::detail::narrow
