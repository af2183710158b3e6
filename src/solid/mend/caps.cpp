#include "solid/mend/caps.h"

#include <algorithm>
#include <unordered_map>

#include "base/polygon_triangulation.h"
#include "base/tolerances.h"
#include "solid/cells/cell.h"
#include "solid/cells/polygon.h"
#include "solid/mend/winding.h"

namespace impinge::detail {
namespace {

using Rim = std::vector<std::uint32_t>;

/// Simple loops that run against the open edges. As many of those enter each vertex as leave it, so every walk returns.
std::vector<Rim> trace_rims(std::vector<OpenEdge> open) {
  std::sort(open.begin(), open.end(),
            [](const OpenEdge& a, const OpenEdge& b) { return std::tie(a.to, a.from) < std::tie(b.to, b.from); });
  std::vector<bool> walked(open.size());
  const auto step_from = [&](std::uint32_t vertex) {
    auto edge = static_cast<std::size_t>(
        std::partition_point(open.begin(), open.end(), [&](const OpenEdge& e) { return e.to < vertex; }) -
        open.begin());
    while (edge < open.size() && open[edge].to == vertex && walked[edge]) ++edge;
    return edge < open.size() && open[edge].to == vertex ? edge : open.size();
  };
  std::vector<Rim> rims;
  std::unordered_map<std::uint32_t, std::size_t> place_on_path;
  for (const OpenEdge& start : open) {
    Rim path;
    std::uint32_t vertex = start.to;
    for (std::size_t edge = step_from(vertex); edge < open.size(); edge = step_from(vertex)) {
      walked[edge] = true;
      place_on_path[vertex] = path.size();
      path.push_back(vertex);
      vertex = open[edge].from;
      const auto seen = place_on_path.find(vertex);
      if (seen == place_on_path.end()) continue;
      const std::size_t first = seen->second;
      rims.emplace_back(path.begin() + static_cast<std::ptrdiff_t>(first), path.end());
      for (const std::uint32_t closed : rims.back()) place_on_path.erase(closed);
      path.resize(first);
    }
  }
  return rims;
}

}  // namespace

double cap_rims(TriangleMesh& mesh, std::vector<OpenEdge> open, double seam) {
  double bent_area = 0;
  for (const Rim& rim : trace_rims(std::move(open))) {
    std::vector<Vec3> corners;
    for (const std::uint32_t vertex : rim) corners.push_back(mesh.vertices[vertex]);
    const double bend = extent_along(corners, normalized(area_vector(corners))).length();
    const bool flat = bend <= std::max(seam, tolerance::flat_rim_of_size * length(bounds_of(corners).size()));
    const std::size_t first = mesh.triangles.size();
    if (!triangulate_polygon(rim, mesh)) {
      mesh.triangles.resize(first);
      for (std::size_t i = 2; i < rim.size(); ++i) mesh.triangles.push_back({rim[0], rim[i - 1], rim[i]});
    }
    for (auto t = static_cast<std::uint32_t>(first); t < mesh.triangles.size() && !flat; ++t) {
      bent_area += length(area_vector(corners_of(mesh, t)));
    }
  }
  return bent_area;
}

}  // namespace impinge::detail
