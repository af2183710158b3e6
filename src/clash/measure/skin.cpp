#include "clash/measure/skin.h"

#include <algorithm>

#include "base/tolerances.h"
#include "solid/measure/oriented_box.h"

namespace impinge {
namespace {

/// A stretch of a line inside material, and how squarely the line meets the face at each end.
struct Stretch {
  Range along{-Aabb::unbounded, Aabb::unbounded};
  double entry_cosine = 0;
  double exit_cosine = 0;

  bool is_square_on() const { return std::min(entry_cosine, exit_cosine) > tolerance::square_on_cosine; }
};

Stretch stretch_in(const Cell& cell, const Vec3& origin, const Vec3& direction, double rounding) {
  Stretch stretch;
  for (const Plane& face : cell.faces) {
    const double rate = dot(face.normal, direction);
    const double height = face.height(origin);
    if (std::abs(rate) < tolerance::parallel_edges_sine) {
      if (height > rounding) return {{}};
    } else if (rate > 0 && -height / rate < stretch.along.high) {
      stretch.along.high = -height / rate;
      stretch.exit_cosine = rate;
    } else if (rate < 0 && -height / rate > stretch.along.low) {
      stretch.along.low = -height / rate;
      stretch.entry_cosine = -rate;
    }
  }
  return stretch;
}

/// The unbroken stretch of `solid` around `origin`, as far as `reach` either way.
Stretch material_around(const Solid& solid, const Vec3& origin, const Vec3& direction, double reach,
                        const Resolution& resolution) {
  std::vector<Stretch> stretches;
  const Aabb line = bounds_of(std::array{origin - direction * reach, origin + direction * reach});
  solid.for_each_cell(inflated(line, resolution.seam), [&](const CellId& id) {
    const Stretch stretch = stretch_in(solid.cell(id), origin, direction, resolution.rounding);
    if (stretch.along.length() > 0) stretches.push_back(stretch);
    return true;
  });
  std::stable_sort(stretches.begin(), stretches.end(),
                   [](const Stretch& a, const Stretch& b) { return a.along.low < b.along.low; });
  Stretch joined{{}};
  for (const Stretch& next : stretches) {
    if (next.along.low > joined.along.high + resolution.seam) {
      if (joined.along.high >= 0) break;
      joined = next;
    } else if (next.along.high > joined.along.high) {
      joined.along.high = next.along.high;
      joined.exit_cosine = next.exit_cosine;
    }
  }
  return joined;
}

}  // namespace

bool takes_whole_thickness(const SolidPair& pair, const OverlapRegion& region, double limit) {
  const double seam = region.resolution.seam;
  const auto is_taken = [&](const Stretch& sheet, const Stretch& other) {
    return sheet.is_square_on() && sheet.along.length() <= limit + seam && sheet.along.low >= other.along.low - seam &&
           sheet.along.high <= other.along.high + seam;
  };
  const Quat back = inverse(pair.b_in_a().rotation);
  for (const Cell& cell : region.with_volume()) {
    const Vec3 centre = mass_of(cell).centroid;
    for (const Vec3& direction : main_normals({&cell, 1}, 3)) {
      // A sheet that enters at a slant is swallowed only toward one end of the overlap.
      for (std::size_t k = 0; k <= cell.vertices.size(); ++k) {
        const Vec3 origin = k == 0 ? centre : lerp(centre, cell.vertices[k - 1], 0.9);
        const Stretch in_a = material_around(pair.a(), origin, direction, limit + seam, region.resolution);
        const Stretch in_b = material_around(pair.b(), to_local(pair.b_in_a(), origin), rotate(back, direction),
                                             limit + seam, region.resolution);
        if (is_taken(in_a, in_b) || is_taken(in_b, in_a)) return true;
      }
    }
  }
  return false;
}

}  // namespace impinge
