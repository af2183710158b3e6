#include "solid/mend/mending.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/assertion.h"
#include "base/disjoint_sets.h"
#include "solid/cells/polygon.h"
#include "solid/mend/caps.h"
#include "solid/mend/nesting.h"
#include "solid/mend/patches.h"
#include "solid/mend/rim_sum.h"
#include "solid/mend/winding.h"

namespace impinge::detail {
namespace {

using TriangleList = std::vector<std::uint32_t>;

/// Gathers the patches that meet at an edge.
std::vector<std::vector<Patch>> group_by_shared_rims(std::vector<Patch> patches) {
  std::vector<std::array<std::uint32_t, 3>> rims;
  for (std::uint32_t p = 0; p < patches.size(); ++p) {
    for (const EdgeUse& use : patches[p].rim) rims.push_back({use.low, use.high, p});
  }
  std::sort(rims.begin(), rims.end());
  DisjointSets sets(patches.size());
  for (std::size_t i = 1; i < rims.size(); ++i) {
    if (rims[i][0] == rims[i - 1][0] && rims[i][1] == rims[i - 1][1]) sets.join(rims[i][2], rims[i - 1][2]);
  }
  std::vector<std::vector<Patch>> groups(patches.size());
  for (std::uint32_t p = 0; p < patches.size(); ++p) groups[sets.find(p)].push_back(std::move(patches[p]));
  std::erase_if(groups, [](const std::vector<Patch>& group) { return group.empty(); });
  return groups;
}

TriangleList triangles_of(std::span<const Patch> patches) {
  TriangleList all;
  for (const Patch& patch : patches) all.insert(all.end(), patch.triangles.begin(), patch.triangles.end());
  return all;
}

/// Whether two patches are one face, given twice. Its two sides need not be cut into the same triangles.
bool are_twins(const TriangleMesh& mesh, const Patch& a, const Patch& b, double film) {
  const auto on_same_edge = [](const EdgeUse& x, const EdgeUse& y) { return x.low == y.low && x.high == y.high; };
  if (!std::equal(a.rim.begin(), a.rim.end(), b.rim.begin(), b.rim.end(), on_same_edge)) return false;
  // A bent quadrilateral that is cut along both its diagonals encloses a little.
  if (a.rim.size() == 4 && a.triangles.size() == 2 && b.triangles.size() == 2) return true;
  const auto cone_under = [&](const Patch& patch) {
    double volume = 0;
    for (const std::uint32_t triangle : patch.triangles) {
      const TriangleCorners corners = corners_of(mesh, triangle);
      volume += dot(corners[0] - mesh.vertices[a.rim[0].low], area_vector(corners)) / 3;
    }
    return patch.rim[0].ascending ? volume : -volume;
  };
  return std::abs(cone_under(a) - cone_under(b)) <= film * area_of(mesh, a.triangles);
}

/// Marks each patch that repeats an earlier one.
std::vector<bool> repeated_patches(const TriangleMesh& mesh, std::span<const Patch> group, double film) {
  std::vector<std::array<std::uint32_t, 3>> by_first_edge;
  for (std::uint32_t p = 0; p < group.size(); ++p) {
    if (!group[p].rim.empty()) by_first_edge.push_back({group[p].rim[0].low, group[p].rim[0].high, p});
  }
  std::sort(by_first_edge.begin(), by_first_edge.end());
  std::vector<bool> repeated(group.size());
  for (auto a = by_first_edge.begin(); a != by_first_edge.end(); ++a) {
    if (repeated[(*a)[2]]) continue;
    for (auto b = a + 1; b != by_first_edge.end() && (*a)[0] == (*b)[0] && (*a)[1] == (*b)[1]; ++b) {
      if (are_twins(mesh, group[(*a)[2]], group[(*b)[2]], film)) repeated[(*b)[2]] = true;
    }
  }
  return repeated;
}

class Mender {
 public:
  Mender(const TriangleMesh& given, const Resolution& resolution) : resolution_(resolution) { result_.mesh = given; }

  MendedMesh run() && {
    TriangleList all(mesh().triangles.size());
    std::iota(all.begin(), all.end(), 0);
    // Shells that are closed as indexed are taken first: welding would fuse those that touch.
    TriangleList open;
    for (Patch& patch : wind_patches(mesh(), without_collapsed(std::move(all)), 0)) {
      if (patch.rim.empty() && add_shell(patch.triangles, true, patch.rewound)) continue;
      open.insert(open.end(), patch.triangles.begin(), patch.triangles.end());
    }
    if (!open.empty()) {
      welded_ = weld(mesh(), open, resolution_.seam);
      close(without_collapsed(std::move(open)), false);
    }
    nest_cavities(result_, resolution_.seam);
    IMPINGE_ASSERT(std::ranges::all_of(result_.shells, [](const Shell& shell) { return shell.volume >= 0; }));
    wind_repeats();
    // Beside a shell, a stray triangle with no area is only noise; alone, it is all there is to hit.
    if (!result_.shells.empty())
      std::erase_if(result_.loose,
                    [&](std::uint32_t triangle) { return is_sliver(corners_of(mesh(), triangle), resolution_.seam); });
    if (result_.shells.empty() && result_.loose.empty()) return as_surface(mesh());
    return std::move(result_);
  }

 private:
  TriangleMesh& mesh() { return result_.mesh; }

  TriangleList without_collapsed(TriangleList triangles) {
    std::erase_if(triangles, [&](std::uint32_t triangle) {
      const TriangleIndices& t = mesh().triangles[triangle];
      return t[0] == t[1] || t[1] == t[2] || t[2] == t[0];
    });
    return triangles;
  }

  TriangleList without_repeats(const TriangleList& triangles) {
    std::vector<std::array<std::uint32_t, 4>> keyed;
    keyed.reserve(triangles.size());
    for (std::uint32_t place = 0; place < triangles.size(); ++place) {
      const auto [a, b, c] = mesh().triangles[triangles[place]];
      keyed.push_back({std::min({a, b, c}), std::clamp(c, std::min(a, b), std::max(a, b)), std::max({a, b, c}), place});
    }
    std::sort(keyed.begin(), keyed.end());
    const auto is_same = [](const auto& a, const auto& b) { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2]; };
    keyed.erase(std::unique(keyed.begin(), keyed.end(), is_same), keyed.end());
    TriangleList unique;
    unique.reserve(keyed.size());
    for (const auto& entry : keyed) unique.push_back(triangles[entry[3]]);
    std::sort(unique.begin(), unique.end());
    return unique;
  }

  /// Returns false, and leaves `triangles` alone, if they enclose nothing.
  bool add_shell(TriangleList& triangles, bool watertight, bool changed) {
    Shell shell{.watertight = watertight};
    const Vec3 origin = corners_of(mesh(), triangles[0])[0];
    double area = 0;
    for (const std::uint32_t triangle : triangles) {
      const TriangleCorners corners = corners_of(mesh(), triangle);
      const Vec3 normal = area_vector(corners);
      shell.bounds.add(bounds_of(corners));
      shell.volume += dot(corners[0] - origin, normal) / 3;
      area += length(normal);
    }
    if (2 * std::abs(shell.volume) <= resolution_.film * area) return false;
    shell.triangles = std::move(triangles);
    result_.shells.push_back(std::move(shell));
    result_.changed |= changed;
    return true;
  }

  void close(const TriangleList& triangles, bool repeats_removed) {
    for (std::vector<Patch>& group : group_by_shared_rims(wind_patches(mesh(), triangles, resolution_.seam))) {
      RimSum sum;
      for (const Patch& patch : group) sum.add(patch, 1);
      TriangleList members = triangles_of(group);
      const bool watertight = group[0].watertight;
      const bool changed = welded_ || repeats_removed || !watertight ||
                           std::any_of(group.begin(), group.end(), [](const Patch& patch) { return patch.rewound; });
      const std::vector<bool> repeated = repeated_patches(mesh(), group, resolution_.film);
      const auto repeats = static_cast<std::size_t>(std::count(repeated.begin(), repeated.end(), true));
      if (2 * repeats != group.size() && sum.open_edges().empty() && add_shell(members, watertight, changed)) {
        result_.has_double_walls |= repeats > 0;
        continue;
      }
      // Faces that are drawn from both sides cancel out, and a face given twice opens its shell.
      TriangleList unique;
      for (std::size_t p = 0; p < group.size(); ++p) {
        if (!repeated[p]) unique.insert(unique.end(), group[p].triangles.begin(), group[p].triangles.end());
      }
      unique = without_repeats(unique);
      if (unique.size() < members.size()) {
        std::sort(members.begin(), members.end());
        std::set_difference(members.begin(), members.end(), unique.begin(), unique.end(), std::back_inserter(repeats_));
        close(unique, true);
        continue;
      }
      for (const Patch& extra : balance(group, sum)) {
        RimSum own;
        own.add(extra, 1);
        cap(extra.triangles, own, watertight);
      }
      cap(triangles_of(group), sum, watertight);
    }
  }

  /// The repeats belong to no shell, yet rays and distances meet them, so they too must face outward.
  void wind_repeats() {
    if (repeats_.empty() || result_.shells.empty()) return;
    TriangleList closed;
    for (const Shell& shell : result_.shells)
      closed.insert(closed.end(), shell.triangles.begin(), shell.triangles.end());
    const Winding winding(mesh(), closed, false);
    for (const std::uint32_t& triangle : repeats_) {
      const TriangleCorners t = corners_of(mesh(), triangle);
      if (is_sliver(t, resolution_.seam)) continue;
      const Vec3 step = normalized(area_vector(t)) * resolution_.film;
      const bool in_front = winding.encloses(off_centre(t) + step);
      if (in_front == winding.encloses(off_centre(t) - step)) {
        result_.has_double_walls = true;
      } else if (in_front) {
        turn_over(mesh(), {&triangle, 1});
      }
    }
  }

  /// Turns patches over, or takes them out and returns them, wherever that closes the edges at which several meet.
  /// Those taken out are fins and partitions.
  std::vector<Patch> balance(std::vector<Patch>& group, RimSum& sum) {
    std::vector<std::pair<double, std::size_t>> by_area;
    for (std::size_t p = 0; p < group.size(); ++p) by_area.emplace_back(area_of(mesh(), group[p].triangles), p);
    std::sort(by_area.begin(), by_area.end());
    for (const auto& entry : by_area) {
      Patch& patch = group[entry.second];
      if (sum.imbalance_with(patch, -2) >= std::min(sum.imbalance_with(patch, 0), sum.imbalance_with(patch, -1)))
        continue;
      sum.shift(patch, -2);
      turn_over(mesh(), patch.triangles);
      for (EdgeUse& use : patch.rim) use.ascending = !use.ascending;
    }
    std::vector<Patch> extras;
    for (const auto& entry : by_area) {
      Patch& patch = group[entry.second];
      if (sum.imbalance_with(patch, -1) >= sum.imbalance_with(patch, 0)) continue;
      sum.add(patch, -1);
      extras.push_back(std::exchange(patch, {}));
    }
    return extras;
  }

  void cap(const TriangleList& triangles, const RimSum& sum, bool watertight) {
    if (triangles.empty()) return;
    const std::size_t before = mesh().triangles.size();
    const double bent_area = cap_rims(mesh(), sum.open_edges(), resolution_.seam);
    TriangleList closed = triangles;
    for (auto t = static_cast<std::uint32_t>(before); t < mesh().triangles.size(); ++t) closed.push_back(t);
    const bool fits = bent_area <= tolerance::bent_cap_of_area * area_of(mesh(), triangles);
    if (fits && add_shell(closed, watertight, true)) return;
    mesh().triangles.resize(before);
    result_.loose.insert(result_.loose.end(), triangles.begin(), triangles.end());
  }

  Resolution resolution_;
  MendedMesh result_;
  TriangleList repeats_;
  bool welded_ = false;
};

}  // namespace

MendedMesh mend(const TriangleMesh& given, const Resolution& resolution) { return Mender(given, resolution).run(); }

MendedMesh as_surface(const TriangleMesh& given) {
  MendedMesh result{.mesh = given, .loose = TriangleList(given.triangles.size())};
  std::iota(result.loose.begin(), result.loose.end(), 0);
  return result;
}

}  // namespace impinge::detail
