#include "query/cells/inscribed_ball.h"

#include <algorithm>
#include <vector>

#include "solid/outer_surface.h"
#include "spatial/triangle_tree.h"

namespace impinge {
namespace {

constexpr int ball_pivots = 100;
constexpr int climbing_steps = 12;
constexpr std::size_t promising_cells = 4;
constexpr std::size_t doubtful_cells = 400;

/// The weights that make `normal` from the normals of `basis`; they add up to 1.
std::array<double, 4> weights_in(const Mat3& undo, const std::array<Plane, 4>& basis, const Vec3& normal) {
  const Vec3 w = undo * (normal - basis[0].normal);
  return {1 - w.x - w.y - w.z, w.x, w.y, w.z};
}

/// The faces of a union of cells that no other cell covers.
class Exterior {
 public:
  Exterior(std::span<const Cell> cells, const Resolution& resolution) {
    std::vector<Aabb> boxes;
    boxes.reserve(cells.size());
    for (const Cell& cell : cells) boxes.push_back(inflated(bounds_of(cell.vertices), resolution.seam));
    const BoxTree cell_tree(boxes);
    FaceTrimmer trimmer(resolution);
    std::vector<const Cell*> neighbours;
    std::vector<Aabb> face_boxes;
    for (std::size_t c = 0; c < cells.size(); ++c) {
      neighbours.clear();
      cell_tree.for_each_overlap(boxes[c], [&](std::uint32_t other) {
        if (other != c) neighbours.push_back(&cells[other]);
        return true;
      });
      for (std::size_t f = 0; f < cells[c].faces.size(); ++f) {
        for (const FaceTrimmer::Polygon& polygon : trimmer.exposed(cells[c], f, neighbours)) {
          faces_.push_back({cells[c].faces[f], corners_.size(), polygon.size()});
          corners_.insert(corners_.end(), polygon.begin(), polygon.end());
          face_boxes.push_back(bounds_of(polygon));
        }
      }
    }
    tree_ = BoxTree(face_boxes);
  }

  double distance_from(const Vec3& point) const {
    double least = Aabb::unbounded;
    tree_.for_each_nearest({point, point}, least, [&](std::uint32_t face) {
      if (std::abs(faces_[face].plane.height(point)) < least)
        least = std::min(least, length(nearest_on(face, point) - point));
      return least;
    });
    return least < Aabb::unbounded ? least : 0;
  }

  /// Grows `ball` to the largest near it. Each step fences off the faces with planes and fills the convex room left.
  Ball climb(Ball ball) {
    for (int step = 0; step < climbing_steps && ball.radius > 0; ++step) {
      fence(ball.centre, 3 * ball.radius);
      const Ball grown = largest_ball_behind(fences_, ball.centre, 6 * ball.radius);
      if (grown.radius < 1.005 * ball.radius) break;
      ball = grown;
    }
    return ball;
  }

 private:
  struct Face {
    Plane plane;
    std::size_t first;
    std::size_t count;
  };

  struct Obstacle {
    double distance;
    std::uint32_t face;
    Vec3 nearest;
  };

  std::span<const Vec3> corners(std::uint32_t face) const {
    return {&corners_[faces_[face].first], faces_[face].count};
  }

  Vec3 nearest_on(std::uint32_t face, const Vec3& point) const {
    const Plane& plane = faces_[face].plane;
    const std::span<const Vec3> polygon = corners(face);
    Vec3 nearest = point - plane.normal * plane.height(point);
    double least = Aabb::unbounded;
    const Vec3* previous = &polygon.back();
    for (const Vec3& corner : polygon) {
      if (dot(cross(corner - *previous, point - corner), plane.normal) <= 0) {
        const Vec3 on_edge = nearest_on_segment(*previous, corner, point);
        if (length_squared(on_edge - point) < least) nearest = on_edge;
        least = std::min(least, length_squared(on_edge - point));
      }
      previous = &corner;
    }
    return nearest;
  }

  void fence(const Vec3& centre, double reach) {
    obstacles_.clear();
    const Aabb room = inflated({centre, centre}, reach);
    tree_.for_each_overlap(room, [&](std::uint32_t face) {
      const Vec3 nearest = nearest_on(face, centre);
      obstacles_.push_back({length(nearest - centre), face, nearest});
      return true;
    });
    std::sort(obstacles_.begin(), obstacles_.end(), [](const Obstacle& a, const Obstacle& b) {
      return std::tie(a.distance, a.face) < std::tie(b.distance, b.face);
    });
    fences_.clear();
    for (std::size_t k = 0; k < 3; ++k)
      fences_.insert(fences_.end(), {{Mat3{}[k], room.max[k]}, {-Mat3{}[k], -room.min[k]}});
    for (const Obstacle& obstacle : obstacles_) {
      const auto hides = [&](const Plane& fence) {
        return heights_above(corners(obstacle.face), fence).low > -1e-4 * reach;
      };
      if (std::any_of(fences_.rbegin(), fences_.rend(), hides)) continue;
      fences_.push_back(Plane::through(obstacle.nearest, normalized(obstacle.nearest - centre)));
    }
  }

  std::vector<Face> faces_;
  std::vector<Vec3> corners_;
  BoxTree tree_;
  std::vector<Obstacle> obstacles_;
  std::vector<Plane> fences_;
};

}  // namespace

// The dual simplex method: four planes whose normals surround zero bound the radius, and the plane that the ball
// breaks through most replaces one of them.
Ball largest_ball_behind(std::span<const Plane> planes, const Vec3& near, double reach) {
  const double k = std::sqrt(1.0 / 3);
  std::array<Plane, 4> basis{
      {{{k, k, k}, 4 * reach}, {{k, -k, -k}, 4 * reach}, {{-k, k, -k}, 4 * reach}, {{-k, -k, k}, 4 * reach}}};
  Ball best{near, 0};
  for (int pivot = 0; pivot < ball_pivots; ++pivot) {
    const Mat3 spans{basis[1].normal - basis[0].normal, basis[2].normal - basis[0].normal,
                     basis[3].normal - basis[0].normal};
    if (std::abs(determinant(spans)) < 1e-20) break;
    const Mat3 undo = inverse(spans);
    const Vec3 shift = transposed_times(undo, {basis[1].offset - basis[0].offset, basis[2].offset - basis[0].offset,
                                               basis[3].offset - basis[0].offset});
    const Vec3 centre = near + shift;
    const Plane& tightest = *std::max_element(planes.begin(), planes.end(), [&](const Plane& a, const Plane& b) {
      return a.height(centre) < b.height(centre);
    });
    const double radius = -tightest.height(centre);
    if (radius > best.radius) best = {centre, radius};
    if (radius >= -basis[0].height(shift) * (1 - 1e-7)) break;

    const std::array<double, 4> held = weights_in(undo, basis, {});
    const std::array<double, 4> entering = weights_in(undo, basis, tightest.normal);
    std::size_t leaving = 0;
    double least = Aabb::unbounded;
    for (std::size_t i = 0; i < 4; ++i) {
      // The small addend settles ties in favour of the steadiest pivot.
      const double ratio = entering[i] > 1e-9 ? (std::max(held[i], 0.0) + 1e-12) / entering[i] : Aabb::unbounded;
      if (ratio < least) leaving = i;
      least = std::min(least, ratio);
    }
    basis[leaving] = {tightest.normal, -tightest.height(near)};
  }
  return best;
}

double thickness_of(std::span<const Cell> cells, double at_most, double doubt_below, const Resolution& resolution) {
  std::vector<Ball> starts;
  starts.reserve(cells.size());
  double radius = 0;
  const auto is_settled = [&] {
    return 2 * radius >= 0.95 * at_most && (2 * radius > doubt_below || at_most <= doubt_below);
  };
  for (const Cell& cell : cells) {
    starts.push_back({mean_of(cell.vertices), 0});
    const Vec3 size = bounds_of(cell.vertices).size();
    if (min_coordinate(size) <= 2 * radius) continue;
    radius = std::max(radius, largest_ball_behind(cell.faces, starts.back().centre, length(size)).radius);
    if (is_settled()) return 2 * radius;
  }
  if (cells.size() <= 1) return 2 * radius;

  Exterior exterior(cells, resolution);
  for (Ball& start : starts) start.radius = exterior.distance_from(start.centre);
  std::stable_sort(starts.begin(), starts.end(), [](const Ball& a, const Ball& b) { return a.radius > b.radius; });
  for (std::size_t i = 0; i < std::min(starts.size(), doubtful_cells) && !is_settled(); ++i) {
    if (i >= promising_cells && 2 * radius > doubt_below && starts[i].radius < 0.5 * radius) break;
    if (i >= 4 * promising_cells && 2 * radius > doubt_below) break;
    radius = std::max(radius, exterior.climb(starts[i]).radius);
  }
  return std::min(2 * radius, at_most);
}

}  // namespace impinge
