#include "load/landmarks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/disjoint_sets.h"

namespace impinge::detail::load {
namespace {

/// Levels that are closer than this many metres are one floor, as two trades name it.
constexpr double least_storey_height = 2;

/// Grid lines of one tag are the same line if they keep within this many metres.
constexpr double same_grid_line = 0.05;

Vec3 in_model(const FileContent& file, const Vec3& point) {
  return to_world(file.source.pose, file.source.stretch * point);
}

/// The files with the most of something first. Of equals, the one with rooms or walls is the architect's.
template <typename List>
std::vector<const FileContent*> richest_first(const std::vector<FileContent>& files, List FileContent::*list) {
  std::vector<const FileContent*> order;
  order.reserve(files.size());
  for (const FileContent& file : files) order.push_back(&file);
  const auto wealth = [&](const FileContent* file) {
    return std::tuple((file->*list).size(), file->spaces.size(), std::ranges::count_if(file->elements, is_wall),
                      std::string_view(file->source.name));
  };
  std::stable_sort(order.begin(), order.end(), [&](const auto* a, const auto* b) { return wealth(a) > wealth(b); });
  return order;
}

/// If `line` is `known` again, lengthens that to hold both.
bool absorb_line(GridLine& known, const GridLine& line) {
  const auto level = [](const Vec3& v) { return Vec3{v.x, v.y, 0}; };
  if (known.points.size() != line.points.size()) return false;
  if (known.points.size() > 2) {
    return std::ranges::equal(known.points, line.points,
                              [&](const Vec3& a, const Vec3& b) { return length(level(a - b)) < same_grid_line; });
  }
  const Vec3 start = known.points[0];
  const Vec3 way = normalized(level(known.points[1] - start), {1, 0, 0});
  const auto is_aside = [&](const Vec3& point) { return std::abs(cross(point - start, way).z) > same_grid_line; };
  if (std::ranges::any_of(line.points, is_aside)) return false;
  const auto [first, last] = std::minmax(
      {0.0, dot(known.points[1] - start, way), dot(line.points[0] - start, way), dot(line.points[1] - start, way)});
  known.points = {start + way * first, start + way * last};
  return true;
}

}  // namespace

std::vector<Storey> storeys_of(const std::vector<FileContent>& files) {
  std::vector<Storey> storeys;
  const std::vector<const FileContent*> order = richest_first(files, &FileContent::storeys);
  for (const FileContent* file : order) {
    if (file->storeys.empty() || file->storeys.size() < order[0]->storeys.size()) break;
    std::vector<Storey> own;
    for (const auto& [name, origin] : file->storeys) own.push_back({name, in_model(*file, origin).z});
    std::ranges::stable_sort(own, {}, &Storey::height);
    const auto above = std::ranges::lower_bound(storeys, own.front().height - least_storey_height, {}, &Storey::height);
    const bool is_apart = above == storeys.end() || above->height > own.back().height + least_storey_height;
    if (is_apart) storeys.insert(above, own.begin(), own.end());
  }
  return storeys;
}

std::vector<GridLine> grid_lines_of(const std::vector<FileContent>& files) {
  std::vector<GridLine> lines;
  std::multimap<std::string, std::size_t> by_tag;
  DisjointSets grids;
  for (const FileContent* file : richest_first(files, &FileContent::grid_lines)) {
    std::map<std::size_t, std::uint32_t> numbers;
    for (GridLine line : file->grid_lines) {
      for (Vec3& point : line.points) point = in_model(*file, point);
      if (!numbers.contains(line.grid)) numbers[line.grid] = grids.add();
      line.grid = numbers[line.grid];
      auto [known, end] = by_tag.equal_range(line.tag);
      while (known != end && !absorb_line(lines[known->second], line)) ++known;
      if (known != end) {
        grids.join(lines[known->second].grid, line.grid);
      } else {
        by_tag.emplace(line.tag, lines.size());
        lines.push_back(std::move(line));
      }
    }
  }
  for (GridLine& line : lines) line.grid = grids.find(line.grid);
  return lines;
}

}  // namespace impinge::detail::load
