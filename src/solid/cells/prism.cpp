#include "solid/cells/prism.h"

#include <algorithm>
#include <vector>

#include "base/planar/convex_parts.h"
#include "solid/cells/polygon.h"

// A closed surface that has only a top, a bottom and sides along one line winds around whatever lies under its top.

namespace impinge::detail {
namespace {

using planar::Delaunay;

/// The walls of a cell with more sides on the outline than this are not searched for a bound on its thickness.
constexpr std::size_t most_compared_walls = 6;

struct Prism {
  Plane top;
  Vec3 rise;  ///< from the bottom to the top
  std::vector<TriangleIndices> top_triangles;
};

/// The two edges of a side triangle that run from the bottom to the top.
using Risers = std::array<Vec3, 2>;

std::optional<Prism> prism_under(const Plane& top, const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                                 double rounding) {
  Prism prism{top};
  double bottom = 0;
  std::array<bool, 2> fits{true, true};
  std::optional<Risers> first;
  for (const std::uint32_t triangle : triangles) {
    TriangleCorners corners = corners_of(mesh, triangle);
    const auto is_on_top = [&](const Vec3& corner) { return std::abs(top.height(corner)) <= rounding; };
    const auto on_top = std::partition(corners.begin(), corners.end(), is_on_top) - corners.begin();
    for (const Vec3& corner : std::span(corners).subspan(static_cast<std::size_t>(on_top))) {
      if (bottom == 0) bottom = top.height(corner);
      if (bottom > 0 || std::abs(top.height(corner) - bottom) > rounding) return std::nullopt;
    }
    if (on_top == 3) prism.top_triangles.push_back(mesh.triangles[triangle]);
    if (on_top == 0 || on_top == 3) continue;
    const Risers risers{corners[0] - corners[2], on_top == 1 ? corners[0] - corners[1] : corners[1] - corners[2]};
    if (!first) first = risers;
    for (std::size_t k = 0; k < 2; ++k) {
      const auto misses = [&](const Vec3& riser) { return length_squared(riser - (*first)[k]) > rounding * rounding; };
      if (misses(risers[0]) && misses(risers[1])) fits[k] = false;
    }
    if (!fits[0] && !fits[1]) return std::nullopt;
  }
  if (!first || prism.top_triangles.empty()) return std::nullopt;
  prism.rise = (*first)[fits[0] ? 0 : 1];
  return prism;
}

/// Every corner of a prism is on one of its ends, so only the triangles around one corner need be tried as the top.
std::optional<Prism> as_prism(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, double rounding) {
  const std::uint32_t corner = mesh.triangles[triangles[0]][0];
  Vec3 tried;
  for (const std::uint32_t triangle : triangles) {
    const TriangleIndices& t = mesh.triangles[triangle];
    if (t[0] != corner && t[1] != corner && t[2] != corner) continue;
    const Vec3 normal = normalized(area_vector(corners_of(mesh, triangle)), tried);
    if (std::exchange(tried, normal) == normal) continue;
    if (auto prism = prism_under(Plane::through(mesh.vertices[corner], normal), mesh, triangles, rounding))
      return prism;
  }
  return std::nullopt;
}

/// The top of a prism, in space and in its own plane.
class PrismProfile {
 public:
  PrismProfile(const TriangleMesh& mesh, Prism prism, const Resolution& resolution)
      : prism_(std::move(prism)), resolution_(resolution), plane_(flattened(mesh)) {}

  /// Whether the triangles cover each point once, with no slit between them.
  bool is_simple() const {
    std::vector<std::uint32_t> outline;
    for (std::uint32_t side = 0; side < plane_.sides(); ++side) {
      const planar::Vec2& from = plane_.start_point(side);
      const planar::Vec2& to = plane_.end_point(side);
      if (turn(from, to, plane_.end_point(Delaunay::next(side))) <= resolution_.rounding * length(to - from))
        return false;
      if (plane_.is_boundary(side)) outline.push_back(side);
    }
    return has_one_outer_ring(outline) && !touches_itself(outline);
  }

  Partition cells() const {
    Partition partition{.thickness = 0};
    std::vector<Vec3> corners;
    planar::for_each_convex_part(plane_, resolution_.rounding, [&](std::span<const std::uint32_t> sides) {
      corners.clear();
      for (std::size_t i = 0; i < sides.size(); ++i) {
        const Vec3& previous = i == 0 ? start(sides.back()) : start(sides[i - 1]);
        if (gap_to(previous, end(sides[i]), start(sides[i])) > resolution_.rounding) corners.push_back(start(sides[i]));
      }
      if (corners.size() < 3) {
        partition.slack = Aabb::unbounded;
        return;
      }
      const Cell& cell = partition.cells.emplace_back(prism_cell(corners, prism_.top.normal, prism_.rise));
      for (std::size_t i = 0; i < sides.size() && corners.size() < sides.size(); ++i) {
        const auto walls = std::span(cell.faces).subspan(2);
        partition.slack = std::max(partition.slack, std::abs(height_above(walls, start(sides[i]))));
      }
      partition.thickness = std::max(partition.thickness, widest_disc_in(sides));
    });
    partition.thickness = std::min(partition.thickness, dot(prism_.rise, prism_.top.normal));
    return partition;
  }

 private:
  const Vec3& start(std::uint32_t side) const { return points_[plane_.start(side)]; }
  const Vec3& end(std::uint32_t side) const { return start(Delaunay::next(side)); }

  static double gap_to(const Vec3& from, const Vec3& to, const Vec3& point) {
    return length(nearest_on_segment(from, to, point) - point);
  }

  Delaunay flattened(const TriangleMesh& mesh) {
    const Vec3 u = perpendicular(prism_.top.normal);
    const Vec3 v = cross(prism_.top.normal, u);
    std::vector<planar::Vec2> flat;
    std::vector<std::uint32_t> vertices;
    for (const TriangleIndices& t : prism_.top_triangles) vertices.insert(vertices.end(), t.begin(), t.end());
    std::sort(vertices.begin(), vertices.end());
    vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
    points_.reserve(vertices.size());
    flat.reserve(vertices.size());
    for (const std::uint32_t vertex : vertices) {
      points_.push_back(mesh.vertices[vertex]);
      flat.push_back({dot(points_.back() - points_[0], u), dot(points_.back() - points_[0], v)});
    }
    for (TriangleIndices& t : prism_.top_triangles) {
      for (std::uint32_t& vertex : t) {
        vertex =
            static_cast<std::uint32_t>(std::lower_bound(vertices.begin(), vertices.end(), vertex) - vertices.begin());
      }
    }
    return {std::move(flat), std::move(prism_.top_triangles)};
  }

  /// Also false unless the outline passes through each point once.
  bool has_one_outer_ring(std::span<const std::uint32_t> outline) const {
    constexpr std::uint32_t none = ~std::uint32_t{0};
    if (outline.size() != points_.size()) return false;
    std::vector<std::uint32_t> leaving(points_.size(), none);
    for (const std::uint32_t side : outline) {
      if (std::exchange(leaving[plane_.start(side)], side) != none) return false;
    }
    int outer_rings = 0;
    for (std::uint32_t first = 0; first < leaving.size(); ++first) {
      double area = 0;
      for (std::uint32_t point = first; leaving[point] != none;) {
        const std::uint32_t side = std::exchange(leaving[point], none);
        area += turn(plane_.points()[first], plane_.start_point(side), plane_.end_point(side));
        point = plane_.start(Delaunay::next(side));
      }
      outer_rings += area > 0 ? 1 : 0;
    }
    return outer_rings == 1;
  }

  bool touches_itself(std::span<const std::uint32_t> outline) const {
    struct Stretch {
      Range x;
      Range y;
      std::uint32_t side;
    };
    const double seam = resolution_.seam;
    std::vector<Stretch> stretches(outline.size());
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const planar::Vec2& from = plane_.start_point(outline[i]);
      const planar::Vec2& to = plane_.end_point(outline[i]);
      stretches[i] = {{std::min(from.x, to.x), std::max(from.x, to.x) + seam},
                      {std::min(from.y, to.y), std::max(from.y, to.y) + seam},
                      outline[i]};
    }
    std::sort(stretches.begin(), stretches.end(), [](const Stretch& a, const Stretch& b) { return a.x.low < b.x.low; });
    for (auto a = stretches.begin(); a != stretches.end(); ++a) {
      for (auto b = a + 1; b != stretches.end() && b->x.low <= a->x.high; ++b) {
        const bool are_neighbours = &start(a->side) == &end(b->side) || &end(a->side) == &start(b->side);
        if (are_neighbours || b->y.low > a->y.high || a->y.low > b->y.high) continue;
        const NearestPoints nearest =
            nearest_between_segments(start(a->side), end(a->side), start(b->side), end(b->side));
        if (nearest.distance_squared <= seam * seam) return true;
      }
    }
    return false;
  }

  /// No disc in the profile that is centred in this part has a larger diameter. Two radii reach no farther than two
  /// walls, and the sum of the distances to those is convex, so it is greatest at a corner.
  double widest_disc_in(std::span<const std::uint32_t> sides) const {
    std::array<std::uint32_t, most_compared_walls> walls;
    std::size_t count = 0;
    for (const std::uint32_t side : sides) {
      if (plane_.is_boundary(side) && count < walls.size()) walls[count++] = side;
    }
    double least = Aabb::unbounded;
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        double most = 0;
        for (const std::uint32_t side : sides) {
          most = std::max(most, gap_to(start(walls[i]), end(walls[i]), start(side)) +
                                    gap_to(start(walls[j]), end(walls[j]), start(side)));
          if (most >= least) break;
        }
        least = std::min(least, most);
      }
    }
    return least;
  }

  Prism prism_;
  Resolution resolution_;
  std::vector<Vec3> points_;
  Delaunay plane_;
};

}  // namespace

std::optional<Partition> prism_partition(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                                         const Resolution& resolution) {
  std::optional<Prism> prism = as_prism(mesh, triangles, resolution.rounding);
  if (!prism) return std::nullopt;
  const PrismProfile profile(mesh, *std::move(prism), resolution);
  if (!profile.is_simple()) return std::nullopt;
  Partition partition = profile.cells();
  if (partition.slack > resolution.film) return std::nullopt;
  return partition;
}

}  // namespace impinge::detail
