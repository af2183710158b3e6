// The rings are the layers of a breadth-first search over the vertices, from one end. Each is closed from both sides
// by the same fan, so the bands' winding numbers add up to the shell's.
#include "solid/cells/tube.h"

#include <algorithm>
#include <numeric>

#include "solid/cells/plane_kernels.h"
#include "solid/cells/polygon.h"
#include "spatial/box_tree.h"

namespace impinge::detail {
namespace {

constexpr std::size_t fewest_bands = 3;

/// An end meets the sides at 60 degrees or more. So do some mitres, which is why several faces are tried.
constexpr double end_cosine = 0.5;
constexpr int most_tried_ends = 6;

using RingEdge = std::array<std::uint32_t, 2>;

class TubeFinder {
 public:
  TubeFinder(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, const Resolution& resolution)
      : mesh_(mesh), triangles_(triangles), film_(resolution.film) {
    std::uint32_t last_vertex = 0;
    for (const std::uint32_t triangle : triangles) {
      first_vertex_ = std::min(first_vertex_, std::ranges::min(mesh.triangles[triangle]));
      last_vertex = std::max(last_vertex, std::ranges::max(mesh.triangles[triangle]));
    }
    // A shell whose vertices are strewn among a large mesh's would pay for them all.
    if (last_vertex - first_vertex_ > 16 * triangles.size()) return;
    starts_.resize(last_vertex - first_vertex_ + 3);
    for (const std::uint32_t triangle : triangles) {
      for (const std::uint32_t vertex : mesh.triangles[triangle]) ++starts_[vertex - first_vertex_ + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    users_.resize(3 * triangles.size());
    for (std::uint32_t member = 0; member < triangles.size(); ++member) {
      for (const std::uint32_t vertex : indices(member)) users_[starts_[vertex - first_vertex_ + 1]++] = member;
    }
  }

  std::optional<Tube> find() {
    if (starts_.empty()) return std::nullopt;
    std::vector<char> tried(triangles_.size());
    int tries = 0;
    // Most writers give the ends first or last.
    for (std::size_t k = 0; k < triangles_.size() && tries < most_tried_ends; ++k) {
      const auto member = static_cast<std::uint32_t>(k % 2 == 0 ? triangles_.size() - 1 - k / 2 : k / 2);
      if (tried[member] != 0 || !is_at_a_crease(member)) continue;
      ++tries;
      std::vector<std::uint32_t> end = flat_face_of(member);
      for (const std::uint32_t other : end) tried[other] = 1;
      if (std::optional<Tube> tube = walk_from(end)) return tube;
    }
    return std::nullopt;
  }

 private:
  const TriangleIndices& indices(std::uint32_t member) const { return mesh_.triangles[triangles_[member]]; }
  Vec3 area(std::uint32_t member) const { return area_vector(corners_of(mesh_, triangles_[member])); }

  std::span<const std::uint32_t> users_of(std::uint32_t vertex) const {
    const std::uint32_t first = starts_[vertex - first_vertex_];
    return {users_.data() + first, starts_[vertex - first_vertex_ + 1] - first};
  }

  /// The triangle on the other side of the edge that leaves a corner, or `member` if there is none.
  std::uint32_t across(std::uint32_t member, std::size_t corner) const {
    const std::uint32_t to = indices(member)[(corner + 1) % 3];
    for (const std::uint32_t other : users_of(indices(member)[corner])) {
      const TriangleIndices& t = indices(other);
      if (other != member && (t[0] == to || t[1] == to || t[2] == to)) return other;
    }
    return member;
  }

  bool is_at_a_crease(std::uint32_t member) const {
    const Vec3 own = area(member);
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 other = area(across(member, corner));
      if (dot(own, other) < end_cosine * std::sqrt(length_squared(own) * length_squared(other))) return true;
    }
    return false;
  }

  /// By its normals alone: `ring_of` then asks whether it is flat.
  std::vector<std::uint32_t> flat_face_of(std::uint32_t seed) {
    constexpr double same_face_cosine = 0.999;
    is_taken_.assign(triangles_.size(), 0);
    is_taken_[seed] = 1;
    const Vec3 normal = normalized(area(seed), {});
    std::vector<std::uint32_t> face{seed};
    for (std::size_t k = 0; k < face.size(); ++k) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t other = across(face[k], corner);
        if (is_taken_[other] != 0 || dot(normalized(area(other), normal), normal) < same_face_cosine) continue;
        is_taken_[other] = 1;
        face.push_back(other);
      }
    }
    return face;
  }

  /// Empty unless the edges lie in one plane.
  std::optional<Tube::Ring> ring_of(std::vector<RingEdge> edges) const {
    if (edges.size() < 3) return std::nullopt;
    Tube::Ring ring{.edges = std::move(edges)};
    const Vec3& first = mesh_.vertices[ring.edges[0][0]];
    Vec3 normal;
    for (const auto& [from, to] : ring.edges) {
      ring.centre += mesh_.vertices[from] - first;
      normal += cross(mesh_.vertices[from] - first, mesh_.vertices[to] - first);
    }
    if (length(normal) <= film_ * film_) return std::nullopt;
    ring.centre = first + ring.centre / static_cast<double>(ring.edges.size());
    ring.plane = Plane::through(ring.centre, normalized(normal));
    const Range range = heights(ring, ring.plane);
    return std::max(range.high, -range.low) <= film_ / 2 ? std::optional(std::move(ring)) : std::nullopt;
  }

  Range heights(const Tube::Ring& ring, const Plane& plane) const {
    Range range;
    for (const RingEdge& edge : ring.edges) range.add(plane.height(mesh_.vertices[edge[0]]));
    return range;
  }

  /// The edges between `members`, which are taken, and what is not. `is_open` says which may be.
  template <typename IsOpen>
  std::vector<RingEdge> rim_of(std::span<const std::uint32_t> members, const IsOpen& is_open) const {
    std::vector<RingEdge> rim;
    rim.reserve(members.size() / 2 + 2);
    for (const std::uint32_t member : members) {
      const TriangleIndices& t = indices(member);
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t to = t[k == 2 ? 0 : k + 1];
        if (is_open(t[k]) && is_open(to) && is_taken_[across(member, k)] == 0) rim.push_back({to, t[k]});
      }
    }
    return rim;
  }

  bool lies_in(std::span<const std::uint32_t> members, const Plane& plane) const {
    return std::ranges::all_of(members, [&](std::uint32_t member) {
      const Range range = heights_above(corners_of(mesh_, triangles_[member]), plane);
      return std::max(range.high, -range.low) <= film_;
    });
  }

  /// Takes the triangles that touch `ring`.
  std::vector<std::uint32_t> take_beyond(const Tube::Ring& ring) {
    std::vector<std::uint32_t> members;
    members.reserve(2 * ring.edges.size());
    for (const RingEdge& edge : ring.edges) {
      is_passed_[edge[0] - first_vertex_] = 1;
      for (const std::uint32_t member : users_of(edge[0])) {
        if (std::exchange(is_taken_[member], 1) == 0) members.push_back(member);
      }
    }
    return members;
  }

  std::optional<Tube> walk_from(const std::vector<std::uint32_t>& first_end) {
    Tube tube;
    is_passed_.assign(starts_.size(), 0);
    const auto is_ahead = [&](std::uint32_t vertex) { return is_passed_[vertex - first_vertex_] == 0; };
    std::size_t left = triangles_.size() - first_end.size();
    for (std::vector<std::uint32_t> latest = first_end;;) {
      std::optional<Tube::Ring> ring = ring_of(rim_of(latest, is_ahead));
      if (!ring || (tube.rings.empty() && !lies_in(first_end, ring->plane))) return std::nullopt;
      tube.rings.push_back(*std::move(ring));
      if (tube.rings.size() > 1 && !add_band(latest, tube)) return std::nullopt;
      latest = take_beyond(tube.rings.back());
      left -= latest.size();
      if (!lies_in(latest, tube.rings.back().plane)) continue;
      // An end may have vertices that are not on its rim.
      for (std::uint32_t member = 0; left > 0 && member < triangles_.size(); ++member) {
        if (is_taken_[member] == 0) latest.push_back(member);
      }
      if (tube.bands.size() < fewest_bands || !lies_in(latest, tube.rings.back().plane)) return std::nullopt;
      for (const std::uint32_t member : first_end) tube.bands.front().triangles.push_back(triangles_[member]);
      for (const std::uint32_t member : latest) tube.bands.back().triangles.push_back(triangles_[member]);
      assign_groups(tube);
      return tube;
    }
  }

  /// Returns false unless `members` close up with the last two rings, and lie between them.
  bool add_band(std::span<const std::uint32_t> members, Tube& tube) const {
    const Tube::Ring& from = tube.rings[tube.rings.size() - 2];
    const Tube::Ring& to = tube.rings.back();
    if (members.size() != from.edges.size() + to.edges.size() || heights(to, from.plane).low <= film_ ||
        heights(from, to.plane).high >= -film_) {
      return false;
    }
    Tube::Band band{.sides = members.size()};
    band.triangles.reserve(members.size());
    const auto at = [&](std::uint32_t vertex) { return mesh_.vertices[vertex] - from.centre; };
    for (const std::uint32_t member : members) {
      const TriangleIndices& t = indices(member);
      band.triangles.push_back(triangles_[member]);
      band.volume += dot(at(t[0]), cross(at(t[1]), at(t[2]))) / 6;
    }
    for (const RingEdge& edge : from.edges) band.bounds.add(mesh_.vertices[edge[0]]);
    for (const auto& [start, end] : to.edges) {
      band.bounds.add(mesh_.vertices[start]);
      band.volume += dot(to.centre - from.centre, cross(at(start), at(end))) / 6;
    }
    tube.bands.push_back(std::move(band));
    return tube.bands.back().volume > 0;
  }

  /// A band that may run into an earlier one of its group, as where a stirrup closes, starts a new group.
  void assign_groups(Tube& tube) const {
    std::vector<Aabb> boxes;
    boxes.reserve(tube.bands.size());
    for (const Tube::Band& band : tube.bands) boxes.push_back(band.bounds);
    const BoxTree tree(boxes);
    const auto is_ahead_of = [&](std::size_t band, const Plane& plane) {
      return heights(tube.rings[band], plane).low >= -film_ && heights(tube.rings[band + 1], plane).low >= -film_;
    };
    for (std::uint32_t b = 1; b < tube.bands.size(); ++b) {
      const std::uint32_t group = tube.bands[b - 1].group;
      const bool is_clear = tree.for_each_overlap(boxes[b], [&](std::uint32_t a) {
        return a + 1 >= b || tube.bands[a].group != group || !overlaps(boxes[a], boxes[b]) ||
               is_ahead_of(b, tube.rings[a + 1].plane) || is_ahead_of(a, tube.rings[b].plane.flipped());
      });
      tube.bands[b].group = group + (is_clear ? 0 : 1);
    }
  }

  const TriangleMesh& mesh_;
  std::span<const std::uint32_t> triangles_;
  double film_;
  std::uint32_t first_vertex_ = ~std::uint32_t{0};
  std::vector<std::uint32_t> starts_;  ///< in `users_`, for each vertex
  std::vector<std::uint32_t> users_;   ///< the places in `triangles_` of those that use it
  std::vector<char> is_taken_;
  std::vector<char> is_passed_;
};

/// The vertices in order from `first`, or fewer if the ring is not one loop.
std::vector<std::uint32_t> loop_from(const Tube::Ring& ring, std::uint32_t first) {
  std::vector<RingEdge> edges = ring.edges;
  std::sort(edges.begin(), edges.end());
  std::vector<std::uint32_t> loop;
  loop.reserve(edges.size());
  for (std::uint32_t vertex = first; loop.size() < edges.size() && (loop.empty() || vertex != first);) {
    const auto edge = std::lower_bound(edges.begin(), edges.end(), RingEdge{vertex, 0});
    if (edge == edges.end() || (*edge)[0] != vertex) break;
    loop.push_back(std::exchange(vertex, (*edge)[1]));
  }
  return loop;
}

/// The band as a prism with slanted ends, if its sides are flat and it is convex.
std::optional<Cell> convex_band(const TriangleMesh& mesh, const Tube& tube, std::size_t band, double rounding) {
  const Tube::Ring& from = tube.rings[band];
  const Tube::Ring& to = tube.rings[band + 1];
  const std::size_t count = from.edges.size();
  if (to.edges.size() != count || count + 2 > Cell::max_faces) return std::nullopt;
  const auto side_of = [&](const RingEdge& edge) { return mesh.vertices[edge[1]] - mesh.vertices[edge[0]]; };
  // The edge of the next ring that runs most like the first of this one is across the same side.
  const auto likeness = [&](const RingEdge& edge) {
    const Vec3 outward = cross(side_of(from.edges[0]), to.centre - from.centre);
    return dot(normalized(cross(side_of(edge), to.centre - from.centre), {}), outward);
  };
  const std::vector<std::uint32_t> bottom = loop_from(from, from.edges[0][0]);
  const std::vector<std::uint32_t> top = loop_from(to, (*std::ranges::max_element(to.edges, {}, likeness))[0]);
  if (bottom.size() != count || top.size() != count) return std::nullopt;

  Cell cell{.edges = prism_edges(count)};
  cell.vertices.reserve(2 * count);
  for (const std::uint32_t vertex : bottom) cell.vertices.push_back(mesh.vertices[vertex]);
  for (const std::uint32_t vertex : top) cell.vertices.push_back(mesh.vertices[vertex]);
  const std::vector<Vec3>& at = cell.vertices;
  cell.faces.reserve(count + 2);
  cell.faces.insert(cell.faces.end(), {from.plane.flipped(), to.plane});
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t next = i + 1 < count ? i + 1 : 0;
    const Plane side = Plane::through(at[i], normalized(cross(at[count + next] - at[i], at[count + i] - at[next]), {}));
    if (side.normal == Vec3{} || std::abs(side.height(at[next])) > rounding) return std::nullopt;
    cell.faces.push_back(side);
  }
  std::vector<Range> ranges(cell.faces.size());
  heights_above_each(cell.vertices, cell.faces, ranges.data());
  const bool is_convex = std::ranges::all_of(ranges, [&](const Range& range) { return range.high <= rounding; });
  // The band lies in the cell, so with the same volume it is the cell.
  const double allowance = rounding * length_squared(tube.bands[band].bounds.size());
  if (!is_convex || std::abs(mass_of(cell).volume - tube.bands[band].volume) > allowance) return std::nullopt;
  return cell;
}

}  // namespace

std::optional<Tube> as_tube(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                            const Resolution& resolution) {
  return TubeFinder(mesh, triangles, resolution).find();
}

Partition band_partition(const TriangleMesh& mesh, const Tube& tube, std::size_t band, const Resolution& resolution) {
  if (std::optional<Cell> cell = convex_band(mesh, tube, band, resolution.rounding)) {
    Partition alone;
    alone.cells.push_back(*std::move(cell));
    return alone;
  }
  TriangleMesh closed;
  const auto add = [&](const TriangleCorners& corners) {
    const auto first = static_cast<std::uint32_t>(closed.vertices.size());
    closed.vertices.insert(closed.vertices.end(), corners.begin(), corners.end());
    closed.triangles.push_back({first, first + 1, first + 2});
  };
  const Tube::Band& own = tube.bands[band];
  for (const std::uint32_t triangle : std::span(own.triangles).first(own.sides)) add(corners_of(mesh, triangle));
  std::vector<std::uint32_t> sides(own.sides);
  std::iota(sides.begin(), sides.end(), 0);
  const Tube::Ring& from = tube.rings[band];
  const Tube::Ring& to = tube.rings[band + 1];
  for (const auto& [start, end] : from.edges) add({from.centre, mesh.vertices[end], mesh.vertices[start]});
  for (const auto& [start, end] : to.edges) add({to.centre, mesh.vertices[start], mesh.vertices[end]});
  std::vector<std::uint32_t> all(closed.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  // Both bands at a ring are cut by its one plane, so no crack opens between them.
  const std::array ends{from.plane.flipped(), to.plane};
  Partition cells = partition(closed, sides, Winding(closed, all, true), own.bounds, false, resolution, ends);
  for (const Tube::Ring* ring : {&from, &to}) {
    for (const RingEdge& edge : ring->edges)
      cells.slack = std::max(cells.slack, std::abs(ring->plane.height(mesh.vertices[edge[0]])));
  }
  return cells;
}

}  // namespace impinge::detail
