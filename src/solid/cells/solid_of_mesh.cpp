#include "solid/cells/solid_of_mesh.h"

#include <algorithm>
#include <optional>

#include "solid/cells/polygon.h"
#include "solid/cells/prism.h"
#include "solid/cells/tube.h"

namespace impinge::detail {
namespace {

/// A partition's cost grows faster than its triangles, so a larger shell is divided into regions first.
constexpr std::size_t whole_shell_limit = 1200;
constexpr std::size_t region_triangles = 400;
constexpr std::size_t least_tube_triangles = 96;
constexpr std::size_t surface_block_triangles = 256;

/// So is a smaller one that is curved, since most pairs come near only one end of an elbow or a hose.
constexpr std::size_t curved_shell_limit = 200;
constexpr std::size_t curved_region_triangles = 50;

struct Region {
  Aabb box;
  std::vector<std::uint32_t> triangles;
};

std::array<Region, 2> halves_along(const TriangleMesh& mesh, const Region& region, std::size_t axis) {
  std::vector<double> coordinates;
  coordinates.reserve(region.triangles.size());
  for (const std::uint32_t triangle : region.triangles) coordinates.push_back(corners_of(mesh, triangle)[0][axis]);
  const auto median = coordinates.begin() + static_cast<std::ptrdiff_t>(coordinates.size() / 2);
  std::nth_element(coordinates.begin(), median, coordinates.end());
  const double margin = 0.05 * region.box.size()[axis];
  const double cut = std::clamp(*median, region.box.min[axis] + margin, region.box.max[axis] - margin);

  std::array<Region, 2> halves{Region{region.box}, Region{region.box}};
  halves[0].box.max[axis] = halves[1].box.min[axis] = cut;
  for (const std::uint32_t triangle : region.triangles) {
    const TriangleCorners corners = corners_of(mesh, triangle);
    const Aabb box = bounds_of(corners);
    const bool below = box.min[axis] < cut;
    const bool above = box.max[axis] > cut;
    if (below && (!above || triangle_meets_box(corners, halves[0].box))) halves[0].triangles.push_back(triangle);
    if (above && (!below || triangle_meets_box(corners, halves[1].box))) halves[1].triangles.push_back(triangle);
  }
  return halves;
}

void divide_region(const TriangleMesh& mesh, Region region, std::size_t most_triangles, std::vector<Region>& regions) {
  std::array<std::size_t, 3> axes{0, 1, 2};
  const Vec3 size = region.box.size();
  std::stable_sort(axes.begin(), axes.end(), [&](std::size_t a, std::size_t b) { return size[a] > size[b]; });
  const std::size_t count = region.triangles.size();
  for (std::size_t k = 0; k < 3 && count > most_triangles; ++k) {
    std::array<Region, 2> halves = halves_along(mesh, region, axes[k]);
    const std::size_t below = halves[0].triangles.size();
    const std::size_t above = halves[1].triangles.size();
    if (20 * std::max(below, above) > 19 * count || 2 * (below + above) > 3 * count) continue;
    for (Region& half : halves) divide_region(mesh, std::move(half), most_triangles, regions);
    return;
  }
  regions.push_back(std::move(region));
}

/// A triangle with no area is kept as its longest edge.
Cell flat_cell_of(const TriangleCorners& t, double rounding) {
  const Vec3 normal = area_vector(t);
  if (length(normal) > rounding * max_coordinate(bounds_of(t).size())) return polygon_cell(t, normalized(normal));
  std::size_t start = 0;
  const auto edge = [&](std::size_t k) { return t[(k + 1) % 3] - t[k]; };
  for (std::size_t k = 1; k < 3; ++k) start = length(edge(k)) > length(edge(start)) ? k : start;
  const Vec3 along = normalized(edge(start));
  const Vec3 across = perpendicular(along);
  Cell cell = moved(box_cell({{}, {length(edge(start)), 0, 0}}), {along, across, cross(along, across)}, t[start]);
  cell.flat = true;
  return cell;
}

Partition flat_cells_of(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, double rounding) {
  Partition flat;
  flat.cells.reserve(triangles.size());
  for (const std::uint32_t triangle : triangles)
    flat.cells.push_back(flat_cell_of(corners_of(mesh, triangle), rounding));
  return flat;
}

/// Such a shell falls into about as many cells as it has triangles, whereas a prism or a convex one gives few. A sample
/// of its faces tells: they look every way, and several have some of the shell in front of them.
bool is_curved_and_concave(const TriangleMesh& mesh, const Shell& shell) {
  constexpr std::size_t samples = 24;
  constexpr double same_way = 1 - 1e-6;
  std::array<Plane, samples> planes;
  for (std::size_t k = 0; k < samples; ++k) {
    const TriangleCorners corners = corners_of(mesh, shell.triangles[k * shell.triangles.size() / samples]);
    planes[k] = Plane::through(corners[0], normalized(area_vector(corners)));
  }
  const auto is_alike = [&](const Plane& a, const Plane& b) { return std::abs(dot(a.normal, b.normal)) > same_way; };
  const auto is_axis = [&](const Vec3& axis) {
    const auto fits = [&](const Plane& plane) {
      const double cosine = std::abs(dot(plane.normal, axis));
      return cosine < 1e-3 || cosine > same_way;
    };
    return 2 * std::ranges::count_if(planes, fits) > std::ssize(planes);
  };
  std::size_t concave = 0;
  for (std::size_t k = 0; k < samples; ++k) {
    const Plane& other = planes[(k + 5) % samples];
    if (is_axis(is_alike(planes[k], other) ? other.normal : normalized(cross(planes[k].normal, other.normal))))
      return false;
    const auto is_in_front = [&](std::uint32_t triangle) {
      return planes[k].height(mesh.vertices[mesh.triangles[triangle][0]]) > 1e-3 * length(shell.bounds.size());
    };
    concave += std::ranges::any_of(shell.triangles, is_in_front) ? 1 : 0;
  }
  return concave >= samples / 6;
}

/// A straight one may be convex, and is then better off as the one cell that it is.
bool is_bent(const Tube& tube) {
  const Vec3& first = tube.rings.front().plane.normal;
  return std::ranges::any_of(tube.rings, [&](const Tube::Ring& ring) { return dot(ring.plane.normal, first) < 0.9; });
}

/// Returns false, and adds nothing, unless the shell is a bent tube.
bool add_band_blocks(const std::shared_ptr<const MendedMesh>& mended, const Shell& shell, const Resolution& resolution,
                     std::uint32_t group, std::vector<Solid::Member>& members) {
  if (!shell.watertight || shell.triangles.size() < least_tube_triangles) return false;
  std::optional<Tube> found = as_tube(mended->mesh, shell.triangles, resolution);
  if (!found || !is_bent(*found)) return false;
  const auto tube = std::make_shared<const Tube>(*std::move(found));
  for (std::size_t b = 0; b < tube->bands.size(); ++b) {
    const Tube::Band& band = tube->bands[b];
    const Block::Outline outline{band.bounds, false, band.volume, true, band.sides};
    const auto build = [mended, tube, b, resolution] { return band_partition(mended->mesh, *tube, b, resolution); };
    const auto triangles = [mended, tube, b, resolution] {
      return flat_cells_of(mended->mesh, tube->bands[b].triangles, resolution.rounding);
    };
    members.push_back({std::make_shared<const Block>(outline, build, triangles), group + band.group});
  }
  return true;
}

void add_shell_blocks(const std::shared_ptr<const MendedMesh>& mended, const Shell& shell, const Resolution& resolution,
                      std::uint32_t group, std::vector<Solid::Member>& members) {
  if (add_band_blocks(mended, shell, resolution, group, members)) return;
  const bool is_large = shell.triangles.size() > whole_shell_limit;
  const bool is_curved =
      !is_large && shell.triangles.size() > curved_shell_limit && is_curved_and_concave(mended->mesh, shell);
  if (!is_large && !is_curved) {
    const Block::Outline outline{shell.bounds, false, shell.volume, false, shell.triangles.size()};
    const auto build = [mended, &shell, resolution] {
      if (shell.watertight) {
        if (std::optional<Partition> cells = prism_partition(mended->mesh, shell.triangles, resolution))
          return *std::move(cells);
      }
      const Winding winding(mended->mesh, shell.triangles, shell.watertight);
      return partition(mended->mesh, shell.triangles, winding, shell.bounds, true, resolution);
    };
    const auto triangles = [mended, &shell, resolution] {
      return flat_cells_of(mended->mesh, shell.triangles, resolution.rounding);
    };
    members.push_back({std::make_shared<const Block>(outline, build, triangles), group});
    return;
  }
  std::vector<Region> regions;
  divide_region(mended->mesh, {shell.bounds, shell.triangles}, is_curved ? curved_region_triangles : region_triangles,
                regions);
  const auto shared_winding = std::make_shared<const Winding>(mended->mesh, shell.triangles, shell.watertight);
  double volume = shell.volume;
  for (Region& region : regions) {
    const Block::Outline outline{region.box, false, std::exchange(volume, 0), true, region.triangles.size()};
    const auto own = std::make_shared<const Region>(std::move(region));
    const auto build = [mended, resolution, shared_winding, own] {
      return partition(mended->mesh, own->triangles, *shared_winding, own->box, false, resolution);
    };
    const auto triangles = [mended, own, resolution] {
      return flat_cells_of(mended->mesh, own->triangles, resolution.rounding);
    };
    members.push_back({std::make_shared<const Block>(outline, build, triangles), group});
  }
}

void add_surface_blocks(const std::shared_ptr<const MendedMesh>& mended, std::span<std::uint32_t> triangles,
                        double rounding, std::uint32_t group, std::vector<Solid::Member>& members) {
  const auto box_of = [&](std::uint32_t triangle) { return bounds_of(corners_of(mended->mesh, triangle)); };
  Aabb bounds;
  for (const std::uint32_t triangle : triangles) bounds.add(box_of(triangle));
  if (triangles.size() > surface_block_triangles) {
    const Vec3 size = bounds.size();
    const std::size_t axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = triangles.size() / 2;
    std::nth_element(triangles.begin(), triangles.begin() + static_cast<std::ptrdiff_t>(half), triangles.end(),
                     [&](std::uint32_t a, std::uint32_t b) {
                       return std::pair(box_of(a).centre()[axis], a) < std::pair(box_of(b).centre()[axis], b);
                     });
    add_surface_blocks(mended, triangles.first(half), rounding, group, members);
    add_surface_blocks(mended, triangles.subspan(half), rounding, group, members);
    return;
  }
  // Each standard library leaves a half in an order of its own.
  std::ranges::sort(triangles);
  auto build = [mended, rounding, own = std::vector(triangles.begin(), triangles.end())] {
    return flat_cells_of(mended->mesh, own, rounding);
  };
  members.push_back({std::make_shared<const Block>(Block::Outline{bounds, true}, std::move(build)), group});
}

}  // namespace

Solid solid_of(const std::shared_ptr<const MendedMesh>& mended, const Resolution& resolution) {
  std::vector<Solid::Member> members;
  const auto next_group = [&] { return members.empty() ? 0 : members.back().group + 1; };
  for (const Shell& shell : mended->shells) add_shell_blocks(mended, shell, resolution, next_group(), members);
  std::vector<std::uint32_t> loose = mended->loose;
  if (!loose.empty()) add_surface_blocks(mended, loose, resolution.rounding, next_group(), members);
  return Solid(std::move(members));
}

}  // namespace impinge::detail
