// Conservative rasterisation of triangles into a plan of upright columns, each of which keeps one span of heights.

#include "page/massing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "solid/cells/polygon.h"

namespace impinge::detail {
namespace {

/// A power of two, so that it tells little of the model's size.
double block_size(const Aabb& bulk) {
  return std::ldexp(1.0, std::ilogb(std::max(max_coordinate(bulk.size()), 1e-3) / 24));
}

double quantile(std::vector<double> values, double share) {
  const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), chosen, values.end());
  return *chosen;
}

/// The turn about z that most upright faces are square to. Four times a face's angle is the same for all four sides of
/// a box, so those angles are averaged by area, as complex numbers.
Quat heading_of(std::span<const Element* const> elements) {
  const auto doubled = [](const Vec3& v) { return Vec3{v.x * v.x - v.y * v.y, 2 * v.x * v.y, 0}; };
  const auto halved = [](const Vec3& v) {
    const Vec3 between{v.x + length(v), v.y, 0};
    return length(between) > 0 ? normalized(between) : Vec3{0, 1, 0};
  };
  Vec3 sum{1e-12, 0, 0};
  for (const Element* element : elements) {
    const auto& [vertices, triangles] = element->mesh.triangles();
    for (const auto& [i, j, k] : triangles) {
      Vec3 area = rotate(element->pose.rotation, cross(vertices[j] - vertices[i], vertices[k] - vertices[i]));
      area.z = 0;
      if (const double size = length(area); size > 0) sum += doubled(doubled(area / size)) * size;
    }
  }
  const Vec3 half_turn = halved(halved(halved(sum)));
  return {.x = 0, .y = 0, .z = half_turn.y, .w = half_turn.x};
}

using PlanCell = std::array<int, 2>;

/// Its unit of length is one block.
class Columns {
 public:
  explicit Columns(const Aabb& limits) : limits_(limits) {}

  /// Cuts a convex polygon into strips along `axis`, and those along the next.
  void add(std::span<const Vec3> polygon, std::size_t axis = 0, PlanCell cell = {}) {
    Aabb box;
    for (const Vec3& corner : polygon) box.add(corner);
    const Aabb inside = intersection(box, limits_);
    if (inside.is_empty()) return;
    // A face that lies on a block's border fills one block, and not both.
    const int first = static_cast<int>(std::floor(inside.min[axis]));
    const int end = std::max(first + 1, static_cast<int>(std::ceil(inside.max[axis])));
    if (axis == 2) {
      Span& span = spans_.try_emplace(cell, Span{first, end}).first->second;
      span = {std::min(span.first, first), std::max(span.second, end)};
      return;
    }
    cell[axis] = first;
    if (end == first + 1) return add(polygon, axis + 1, cell);
    const Vec3 along = axis == 0 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    for (; cell[axis] < end; ++cell[axis]) {
      std::vector<Vec3> behind, strip;
      append_clipped(polygon, {along, cell[axis] + 1.0}, 0, behind);
      if (!behind.empty()) append_clipped(behind, {-along, -1.0 * cell[axis]}, 0, strip);
      add(strip, axis + 1, cell);
    }
  }

  /// A square for each side of a block that no other block covers.
  TriangleMesh surface() const {
    TriangleMesh mesh;
    for (const auto& [cell, span] : spans_) {
      for (int z = span.first; z < span.second; ++z) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          for (const int way : {-1, 1}) add_side({cell[0], cell[1], z}, axis, way, mesh);
        }
      }
    }
    return mesh;
  }

 private:
  using Span = std::pair<int, int>;

  void add_side(std::array<int, 3> block, std::size_t axis, int way, TriangleMesh& mesh) const {
    const Vec3 middle{block[0] + 0.5, block[1] + 0.5, block[2] + 0.5};
    block[axis] += way;
    const auto beside = spans_.find({block[0], block[1]});
    if (beside != spans_.end() && beside->second.first <= block[2] && block[2] < beside->second.second) return;
    constexpr std::array halves{Vec3{0.5, 0, 0}, Vec3{0, 0.5, 0}, Vec3{0, 0, 0.5}};
    const Vec3 centre = middle + halves[axis] * way;
    const Vec3 u = halves[(axis + 1) % 3] * way;
    const Vec3 v = halves[(axis + 2) % 3];
    mesh.append({{centre - u - v, centre + u - v, centre + u + v, centre - u + v}, {{0, 1, 2}, {0, 2, 3}}});
  }

  Aabb limits_;
  std::map<PlanCell, Span> spans_;
};

}  // namespace

Aabb bulk_of(std::span<const Element> elements) {
  if (elements.empty()) return {{-1, -1, -1}, {1, 1, 1}};
  std::vector<Aabb> boxes;
  for (const Element& element : elements) boxes.push_back(transformed(element.mesh.bounds(), element.pose));
  const auto of_boxes = [&](double share, const auto& measure) {
    std::vector<double> values(boxes.size());
    std::transform(boxes.begin(), boxes.end(), values.begin(), measure);
    return quantile(std::move(values), share);
  };
  const auto median = [&](std::size_t k) { return of_boxes(0.5, [k](const Aabb& box) { return box.centre()[k]; }); };
  const Vec3 middle{median(0), median(1), median(2)};
  const auto reach = [&](const Aabb& box) { return length(max(abs(box.min - middle), abs(box.max - middle))); };
  const double limit = 3 * of_boxes(0.9, reach);
  Aabb bulk;
  for (const Aabb& box : boxes) {
    if (reach(box) <= limit) bulk.add(box);
  }
  const double block = block_size(bulk);
  const auto rounded_down = [block](const Vec3& v) {
    return Vec3{std::floor(v.x / block), std::floor(v.y / block), std::floor(v.z / block)} * block;
  };
  return {rounded_down(bulk.min), -rounded_down(-bulk.max)};
}

TriangleMesh massing_of(std::span<const Element* const> elements, const Aabb& bulk) {
  const double block = block_size(bulk);
  const Pose grid{bulk.min, heading_of(elements)};
  Columns columns(transformed({{}, bulk.size() / block}, {{}, inverse(grid.rotation)}));
  for (const Element* element : elements) {
    const Pose pose = relative(grid, element->pose);
    const TriangleMesh& mesh = element->mesh.triangles();
    const auto placed = [&](std::uint32_t vertex) { return to_world(pose, mesh.vertices[vertex]) / block; };
    for (const auto& [i, j, k] : mesh.triangles) columns.add(std::array{placed(i), placed(j), placed(k)});
  }
  TriangleMesh mesh = columns.surface();
  for (Vec3& vertex : mesh.vertices) vertex = to_world(grid, vertex * block);
  return mesh;
}

}  // namespace impinge::detail
