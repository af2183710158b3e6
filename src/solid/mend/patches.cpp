#include "solid/mend/patches.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/disjoint_sets.h"
#include "solid/cells/polygon.h"
#include "solid/mend/winding.h"
#include "spatial/box_tree.h"

namespace impinge::detail {
namespace {

bool on_same_edge(const EdgeUse& a, const EdgeUse& b) { return a.low == b.low && a.high == b.high; }

EdgeUse edge_use(std::uint32_t from, std::uint32_t to, std::uint32_t member) {
  return {std::min(from, to), std::max(from, to), member, from < to};
}

/// Brings the uses of each edge together, by a counting sort on the lower vertex.
void sort_by_edge(std::vector<EdgeUse>& uses, std::size_t vertices) {
  const auto by_ends = [](const EdgeUse& a, const EdgeUse& b) {
    return std::tie(a.low, a.high, a.member) < std::tie(b.low, b.high, b.member);
  };
  if (vertices > 8 * uses.size()) return std::sort(uses.begin(), uses.end(), by_ends);
  std::vector<std::uint32_t> ends(vertices + 1);
  for (const EdgeUse& use : uses) ++ends[use.low + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<EdgeUse> sorted(uses.size());
  for (const EdgeUse& use : uses) sorted[ends[use.low]++] = use;
  std::uint32_t start = 0;
  for (const std::uint32_t end : ends) {
    if (end > start + 1) std::sort(sorted.begin() + start, sorted.begin() + end, by_ends);
    start = end;
  }
  uses = std::move(sorted);
}

template <typename Visit>
void for_each_edge(std::span<const EdgeUse> sorted, const Visit& visit) {
  for (std::size_t first = 0, last = 0; first < sorted.size(); first = last) {
    while (last < sorted.size() && on_same_edge(sorted[first], sorted[last])) ++last;
    visit(sorted.subspan(first, last - first));
  }
}

/// Divides each open edge at the open vertices that lie on it. Returns whether there were any.
bool split_t_junctions(const TriangleMesh& mesh, std::vector<EdgeUse>& uses, double seam) {
  std::vector<EdgeUse> kept;
  std::vector<EdgeUse> open;
  std::vector<std::uint32_t> ends;
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    std::vector<EdgeUse>& list = edge.size() % 2 == 0 ? kept : open;
    list.insert(list.end(), edge.begin(), edge.end());
    if (edge.size() % 2 != 0) ends.insert(ends.end(), {edge[0].low, edge[0].high});
  });
  if (open.empty()) return false;
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::vector<Aabb> boxes;
  boxes.reserve(ends.size());
  for (const std::uint32_t end : ends) boxes.push_back(inflated({mesh.vertices[end], mesh.vertices[end]}, seam));
  const BoxTree tree(boxes);

  std::vector<std::pair<double, std::uint32_t>> stops;
  for (const EdgeUse& use : open) {
    const Vec3& start = mesh.vertices[use.low];
    const Vec3& end = mesh.vertices[use.high];
    stops = {{1, use.high}};
    tree.for_each_on_ray(start, end - start, 1, [&](std::uint32_t item) {
      const Vec3& point = mesh.vertices[ends[item]];
      const double share = nearest_share_of_segment(start, end, point);
      if (share > 0 && share < 1 && length(lerp(start, end, share) - point) <= seam)
        stops.emplace_back(share, ends[item]);
      return 1.0;
    });
    std::sort(stops.begin(), stops.end());
    std::uint32_t from = use.low;
    for (const auto& stop : stops) {
      kept.push_back(use.ascending ? edge_use(from, stop.second, use.member) : edge_use(stop.second, from, use.member));
      from = stop.second;
    }
  }
  if (kept.size() == uses.size()) return false;
  uses = std::move(kept);
  sort_by_edge(uses, mesh.vertices.size());
  return true;
}

/// Sets of triangles, each member knowing whether it is wound like its set's root. A triangle has two numbers, the even
/// one as it is and the odd one turned over, and those that agree are joined.
class WindingSets {
 public:
  explicit WindingSets(std::size_t count) : sides_(2 * count) {}

  std::pair<std::uint32_t, bool> find(std::uint32_t member) {
    const std::uint32_t root = sides_.find(2 * member);
    return {root / 2, root % 2 != 0};
  }

  /// Returns false if the two are joined already, with the other winding.
  bool join(std::uint32_t a, std::uint32_t b, bool opposed) {
    const std::uint32_t root_a = sides_.find(2 * a);
    const std::uint32_t root_b = sides_.find(2 * b) ^ static_cast<std::uint32_t>(opposed);
    if (root_a / 2 == root_b / 2) return root_a == root_b;
    sides_.join(root_a, root_b);
    return sides_.join(root_a ^ 1, root_b ^ 1);
  }

 private:
  DisjointSets sides_;
};

}  // namespace

std::vector<Patch> wind_patches(TriangleMesh& mesh, std::span<const std::uint32_t> triangles, double seam) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * triangles.size());
  for (std::uint32_t member = 0; member < triangles.size(); ++member) {
    const TriangleIndices& t = mesh.triangles[triangles[member]];
    for (std::size_t k = 0; k < 3; ++k) uses.push_back(edge_use(t[k], t[(k + 1) % 3], member));
  }
  sort_by_edge(uses, mesh.vertices.size());
  const bool has_t_junctions = seam > 0 && split_t_junctions(mesh, uses, seam);

  WindingSets sets(triangles.size());
  std::vector<EdgeUse> rims;
  for_each_edge(uses, [&](std::span<const EdgeUse> edge) {
    if (edge.size() == 2 && sets.join(edge[0].member, edge[1].member, edge[0].ascending == edge[1].ascending)) return;
    rims.insert(rims.end(), edge.begin(), edge.end());
  });

  // A root is its set's lowest member, so it is met first.
  std::vector<Patch> patches;
  std::vector<std::uint32_t> patch_of(triangles.size());
  std::vector<bool> turned(triangles.size());
  for (std::uint32_t member = 0; member < triangles.size(); ++member) {
    const auto [root, reversed] = sets.find(member);
    patch_of[member] = root == member ? static_cast<std::uint32_t>(patches.size()) : patch_of[root];
    if (root == member) patches.push_back({.watertight = !has_t_junctions});
    patches[patch_of[member]].triangles.push_back(triangles[member]);
    patches[patch_of[member]].rewound |= reversed;
    turned[member] = reversed;
  }
  std::vector<double> reversed_excess(patches.size());
  for (std::uint32_t member = 0; member < triangles.size(); ++member) {
    if (!patches[patch_of[member]].rewound) continue;
    reversed_excess[patch_of[member]] += (turned[member] ? 1 : -1) * area_of(mesh, triangles.subspan(member, 1));
  }
  for (std::uint32_t member = 0; member < triangles.size(); ++member) {
    turned[member] = turned[member] != (reversed_excess[patch_of[member]] > 0);
    if (turned[member]) turn_over(mesh, triangles.subspan(member, 1));
  }
  for (EdgeUse use : rims) {
    use.ascending = use.ascending != turned[use.member];
    patches[patch_of[use.member]].rim.push_back(use);
  }
  return patches;
}

bool weld(TriangleMesh& mesh, std::span<const std::uint32_t> triangles, double seam) {
  constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
  // No model lines its vertices up across this direction, so neighbours in the order are nearly always the same point.
  constexpr Vec3 sweep{0.4472135955, 0.5291502622, 0.7211102551};
  std::vector<std::uint32_t> target(mesh.vertices.size(), unused);
  std::vector<std::pair<double, std::uint32_t>> order;
  for (const std::uint32_t triangle : triangles) {
    for (const std::uint32_t vertex : mesh.triangles[triangle]) {
      if (target[vertex] == unused) order.emplace_back(dot(mesh.vertices[vertex], sweep), vertex);
      target[vertex] = vertex;
    }
  }
  std::sort(order.begin(), order.end());
  bool moved = false;
  std::size_t kept = 0;
  for (const auto& entry : order) {
    const auto [along, vertex] = entry;
    for (std::size_t i = kept; i > 0 && order[i - 1].first >= along - seam && target[vertex] == vertex; --i) {
      const double apart = length(mesh.vertices[order[i - 1].second] - mesh.vertices[vertex]);
      if (apart > seam) continue;
      target[vertex] = order[i - 1].second;
      moved |= apart > 0;
    }
    if (target[vertex] == vertex) order[kept++] = {along, vertex};
  }
  for (const std::uint32_t triangle : triangles) {
    for (std::uint32_t& vertex : mesh.triangles[triangle]) vertex = target[vertex];
  }
  return moved;
}

void turn_over(TriangleMesh& mesh, std::span<const std::uint32_t> triangles) {
  for (const std::uint32_t triangle : triangles) std::swap(mesh.triangles[triangle][1], mesh.triangles[triangle][2]);
}

double area_of(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles) {
  double area = 0;
  for (const std::uint32_t triangle : triangles) area += length(area_vector(corners_of(mesh, triangle)));
  return area;
}

}  // namespace impinge::detail
