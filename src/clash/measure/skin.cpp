#include "clash/measure/skin.h"

#include <algorithm>

#include "base/passage.h"
#include "base/tolerances.h"
#include "impinge/shape/convex_hull.h"
#include "query/cells/minkowski.h"
#include "solid/cells/polygon.h"
#include "solid/measure/oriented_box.h"

namespace impinge::detail {
namespace {

/// A solid is convex if it lacks no more than this share of its hull, which rounded coordinates account for.
constexpr double convex_shortfall = 1e-4;

/// The unbroken stretch of `solid` around `origin`, as far as `reach` either way.
Passage material_around(const Solid& solid, const Vec3& origin, const Vec3& direction, double reach,
                        const Resolution& resolution) {
  std::vector<Passage> stretches;
  const Aabb line = bounds_of(std::array{origin - direction * reach, origin + direction * reach});
  solid.for_each_cell(inflated(line, resolution.seam), [&](const CellId& id) {
    const Passage stretch = passage_behind(solid.cell(id).faces, origin, direction, resolution.rounding);
    if (!stretch.is_empty()) stretches.push_back(stretch);
    return true;
  });
  std::stable_sort(stretches.begin(), stretches.end(),
                   [](const Passage& a, const Passage& b) { return a.entry < b.entry; });
  Passage joined = Passage::none();
  for (const Passage& next : stretches) {
    if (next.entry > joined.exit + resolution.seam) {
      if (joined.exit >= 0) break;
      joined = next;
    }
    joined.unite(next);
  }
  return joined;
}

}  // namespace

bool takes_whole_thickness(const SolidPair& pair, const OverlapRegion& region, double limit) {
  const double seam = region.resolution.seam;
  const auto is_taken = [&](const Passage& sheet, const Passage& other, const Vec3& direction) {
    const double squareness = std::min(-dot(sheet.entry_normal, direction), dot(sheet.exit_normal, direction));
    return squareness > tolerance::square_on_cosine && sheet.exit - sheet.entry <= limit + seam &&
           sheet.entry >= other.entry - seam && sheet.exit <= other.exit + seam;
  };
  const Quat back = inverse(pair.b_in_a().rotation);
  for (const Cell& cell : region.with_volume()) {
    const Vec3 centre = mass_of(cell).centroid;
    for (const Vec3& direction : main_normals({&cell, 1}, 3)) {
      const Vec3 direction_in_b = rotate(back, direction);
      // A sheet that enters at a slant is swallowed only toward one end of the overlap.
      for (std::size_t k = 0; k <= cell.vertices.size(); ++k) {
        const Vec3 origin = k == 0 ? centre : lerp(centre, cell.vertices[k - 1], 0.9);
        const Passage in_a = material_around(pair.a(), origin, direction, limit + seam, region.resolution);
        const Passage in_b =
            material_around(pair.b(), to_local(pair.b_in_a(), origin), direction_in_b, limit + seam, region.resolution);
        if (is_taken(in_a, in_b, direction) || is_taken(in_b, in_a, direction_in_b)) return true;
      }
    }
  }
  return false;
}

double deepest_penetration(SolidPair& pair) {
  const CellPair* deepest = pair.deepest({});
  return deepest != nullptr ? depth_within(deepest->facets, {}) - deepest->floor : 0;
}

bool is_convex(const MeshData& mesh) {
  std::vector<Vec3> points;
  mesh.for_each_point_list([&](std::span<const Vec3> list) { points.insert(points.end(), list.begin(), list.end()); });
  const Result<ConvexHull> hull = ConvexHull::create(std::move(points));
  if (!hull) return false;
  const TriangleMesh surface = hull->triangles();
  double volume = 0;
  for (std::uint32_t t = 0; t < surface.triangles.size(); ++t) {
    const TriangleCorners corners = corners_of(surface, t);
    volume += dot(corners[0] - surface.vertices[0], area_vector(corners)) / 3;
  }
  return mesh.volume() >= volume * (1 - convex_shortfall);
}

}  // namespace impinge::detail
