// The winding number, as the signed crossings of a ray. Ties go by a symbolic shift of the point, as in Edelsbrunner
// and Mücke, "Simulation of Simplicity", 1990.

#include "solid/mend/winding.h"

#include <vector>

namespace impinge::detail {
namespace {

constexpr std::size_t winding_tree_threshold = 128;
constexpr int rays_without_a_tree = 24;

/// The side of the edge that the origin is on. A tie is broken as if the origin had moved a little, so that exactly one
/// of two triangles claims a point on their common edge.
int side_of_edge(double area, double from_u, double from_v, double to_u, double to_v) {
  if (area != 0) return area > 0 ? 1 : -1;
  if (from_v != to_v) return from_v > to_v ? 1 : -1;
  if (from_u != to_u) return to_u > from_u ? 1 : -1;
  return 0;
}

/// 1 if the ray from the origin along the axis leaves through the triangle, -1 if it enters, otherwise 0.
template <std::size_t Axis>
int signed_crossing(const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr std::size_t u = (Axis + 1) % 3;
  constexpr std::size_t v = (Axis + 2) % 3;
  const double ab = a[u] * b[v] - a[v] * b[u];
  const double bc = b[u] * c[v] - b[v] * c[u];
  const double ca = c[u] * a[v] - c[v] * a[u];
  if (std::min({ab, bc, ca}) < 0 && std::max({ab, bc, ca}) > 0) return 0;
  const int side = side_of_edge(ab, a[u], a[v], b[u], b[v]);
  if (side != side_of_edge(bc, b[u], b[v], c[u], c[v]) || side != side_of_edge(ca, c[u], c[v], a[u], a[v])) return 0;
  // A triangle seen edge on has areas that are all rounding, which could put the origin in it from far away.
  if (std::min({a[u], b[u], c[u]}) > 0 || std::max({a[u], b[u], c[u]}) < 0) return 0;
  if (std::min({a[v], b[v], c[v]}) > 0 || std::max({a[v], b[v], c[v]}) < 0) return 0;
  return (bc * a[Axis] + ca * b[Axis] + ab * c[Axis]) * side > 0 ? side : 0;
}

}  // namespace

const BoxTree* Winding::tree() const {
  if (triangles_.size() < winding_tree_threshold) return nullptr;
  if (rays_.load(std::memory_order_relaxed) < rays_without_a_tree) {
    rays_.fetch_add(1, std::memory_order_relaxed);
    return nullptr;
  }
  return &tree_.get([&] {
    std::vector<Aabb> boxes;
    boxes.reserve(triangles_.size());
    for (const std::uint32_t triangle : triangles_) boxes.push_back(bounds_of(corners_of(mesh_, triangle)));
    return BoxTree(boxes);
  });
}

template <std::size_t Axis>
bool Winding::winds_along(const Vec3& point) const {
  int turns = 0;
  const auto count = [&](std::uint32_t item) {
    const TriangleIndices& t = mesh_.triangles[triangles_[item]];
    const std::vector<Vec3>& at = mesh_.vertices;
    turns += signed_crossing<Axis>(at[t[0]] - point, at[t[1]] - point, at[t[2]] - point);
    return true;
  };
  if (const BoxTree* boxes = tree(); boxes == nullptr) {
    for (std::uint32_t item = 0; item < triangles_.size(); ++item) count(item);
  } else {
    Aabb ray{point, point};
    ray.max[Axis] = std::max(point[Axis], boxes->bounds().max[Axis]);
    boxes->for_each_overlap(ray, count);
  }
  return turns != 0;
}

bool Winding::encloses(const Vec3& point) const {
  const bool first = winds_along<2>(point);
  if (watertight_ || first == winds_along<0>(point)) return first;
  return winds_along<1>(point);
}

}  // namespace impinge::detail
