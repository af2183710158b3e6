#include "solid/caps.h"

#include <algorithm>
#include <unordered_map>

#include "base/tolerances.h"
#include "solid/cell.h"
#include "solid/polygon.h"

namespace impinge {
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

Caps cap_rims(const std::vector<Vec3>& vertices, std::vector<OpenEdge> open, double seam) {
  Caps caps;
  for (const Rim& rim : trace_rims(std::move(open))) {
    std::vector<Vec3> corners;
    for (const std::uint32_t vertex : rim) corners.push_back(vertices[vertex]);
    const double bend = extent_along(corners, normalized(area_vector(corners))).length();
    const bool flat = bend <= std::max(seam, tolerance::flat_rim_of_size * length(bounds_of(corners).size()));
    for (std::size_t i = 2; i < rim.size(); ++i) {
      caps.triangles.push_back({rim[0], rim[i - 1], rim[i]});
      if (!flat) caps.bent_area += length(area_vector(std::array{corners[0], corners[i - 1], corners[i]}));
    }
  }
  return caps;
}

}  // namespace impinge
