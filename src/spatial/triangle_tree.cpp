#include "spatial/triangle_tree.h"

#include <tuple>

#include "spatial/triangle_ray.h"

namespace impinge::detail {
namespace {

// The triangles of one tree, seen from the frame of another.
class PlacedTriangles {
 public:
  PlacedTriangles(const TriangleTree& tree, const Pose& pose)
      : tree_(tree), rotation_(to_matrix(pose.rotation)), position_(pose.position) {}

  TriangleCorners operator[](std::uint32_t triangle) const {
    const TriangleCorners& t = tree_.corners(triangle);
    return {rotation_ * t[0] + position_, rotation_ * t[1] + position_, rotation_ * t[2] + position_};
  }

 private:
  const TriangleTree& tree_;
  Mat3 rotation_;
  Vec3 position_;
};

}  // namespace

TriangleTree::TriangleTree(const TriangleMesh& mesh) : mesh_(mesh) {
  corners_.reserve(mesh.triangles.size());
  for (const TriangleIndices& t : mesh.triangles) {
    corners_.push_back({mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]});
    bounds_.add(bounds_of(corners_.back()));
  }
}

const BoxTree& TriangleTree::boxes() const {
  return trees_->boxes.get([this] {
    std::vector<Aabb> triangle_boxes;
    triangle_boxes.reserve(corners_.size());
    for (const TriangleCorners& triangle : corners_) triangle_boxes.push_back(bounds_of(triangle));
    return BoxTree(triangle_boxes);
  });
}

// Many rays reach no triangle and few reach two, so none is prepared beforehand.
[[gnu::always_inline]] inline std::optional<RayCrossing> TriangleTree::crossing(std::uint32_t triangle,
                                                                                const Vec3& origin,
                                                                                const Vec3& direction) const {
  return TriangleRay(origin, direction).crossing(vertex(triangle, 0), vertex(triangle, 1), vertex(triangle, 2));
}

std::optional<TriangleHit> TriangleTree::closest_hit(const Vec3& origin, const Vec3& direction, double max_t) const {
  std::optional<TriangleHit> best;
  packs().for_each_on_ray(origin, direction, max_t, [&](std::uint32_t triangle) {
    const auto crossed = crossing(triangle, origin, direction);
    if (crossed && crossed->t >= 0 && crossed->t <= max_t &&
        (!best || crossed->t < max_t || triangle < best->triangle)) {
      best = {triangle, crossed->t, crossed->front};
      max_t = crossed->t;
    }
    return max_t;
  });
  return best;
}

std::optional<TriangleHit> TriangleTree::any_hit(const Vec3& origin, const Vec3& direction, double max_t) const {
  std::optional<TriangleHit> found;
  for_each_hit(origin, direction, max_t, [&](const TriangleHit& hit) {
    found = hit;
    return false;
  });
  return found;
}

void TriangleTree::for_each_hit(const Vec3& origin, const Vec3& direction, double max_t,
                                FunctionRef<bool(const TriangleHit&)> visit) const {
  packs().for_each_on_ray(origin, direction, max_t, [&](std::uint32_t triangle) {
    const auto crossed = crossing(triangle, origin, direction);
    if (!crossed || crossed->t < 0 || crossed->t > max_t) return max_t;
    return visit({triangle, crossed->t, crossed->front}) ? max_t : -1.0;
  });
}

std::optional<TrianglePoint> TriangleTree::closest_point(const Vec3& point, double max_distance) const {
  std::optional<TrianglePoint> best;
  boxes().for_each_nearest({point, point}, max_distance, [&](std::uint32_t triangle) {
    const Vec3 nearest = nearest_on_triangle(corners_[triangle], point);
    const double distance = length(nearest - point);
    if (distance <= max_distance && (!best || distance < max_distance || triangle < best->triangle)) {
      best = {triangle, nearest, distance};
      max_distance = distance;
    }
    return max_distance;
  });
  return best;
}

bool TriangleTree::for_each_in_box(const Aabb& box, ItemVisitor visit) const {
  return boxes().for_each_overlap(
      box, [&](std::uint32_t triangle) { return !triangle_meets_box(corners_[triangle], box) || visit(triangle); });
}

bool surfaces_touch(const TriangleTree& a, const TriangleTree& b, const Pose& b_in_a, double margin) {
  const PlacedTriangles placed(b, b_in_a);
  bool touch = false;
  margin = std::max(margin, 0.0);
  a.packs().for_each_nearest_pair(b.packs(), b_in_a, margin, [&](std::uint32_t of_a, std::uint32_t of_b) {
    touch = nearest_between_triangles(a.corners(of_a), placed[of_b], margin).has_value();
    return touch ? -1 : margin;
  });
  return touch;
}

std::optional<SurfaceGap> surface_gap(const TriangleTree& a, const TriangleTree& b, const Pose& b_in_a,
                                      double max_distance) {
  const PlacedTriangles placed(b, b_in_a);
  std::optional<SurfaceGap> best;
  a.packs().for_each_nearest_pair(b.packs(), b_in_a, max_distance, [&](std::uint32_t of_a, std::uint32_t of_b) {
    const auto nearest = nearest_between_triangles(a.corners(of_a), placed[of_b], max_distance);
    if (!nearest) return max_distance;
    const double distance = std::sqrt(nearest->distance_squared);
    if (!best || std::tie(distance, of_a, of_b) < std::tie(best->distance, best->triangle_a, best->triangle_b)) {
      best = {distance, nearest->on_a, nearest->on_b, of_a, of_b};
      max_distance = distance;
    }
    return distance > 0 ? max_distance : -1.0;
  });
  return best;
}

}  // namespace impinge::detail
