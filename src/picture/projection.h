#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "impinge/model/element.h"
#include "picture/snapshot_camera.h"

// Tile binning with homogeneous edge functions, which need no clipping: Olano and Greer, "Triangle scan conversion
// using 2D homogeneous coordinates", 1997.
namespace impinge::detail {

/// A triangle as a camera sees it. Its dot product with a point (x, y, 1) of the picture gives each function's value.
struct ProjectedFace {
  std::array<Vec3, 3> edges;  ///< none is negative inside it
  Vec3 inverse_depth;         ///< one over how far it lies ahead of the camera
  Vec3 normal;                ///< unit, and turned towards the camera
  double plane = 0;           ///< how far its plane is from the camera
  std::uint32_t body = 0;     ///< its element's place among those that were projected
  bool enters = false;        ///< its outside is seen
};

/// The triangles of some elements, sorted into the squares of one camera's picture. A picture has some 100,000 rays
/// from one point, and each then tries only the few triangles of its square.
class Projection {
 public:
  /// With more triangles than this, it would take longer than casting the rays, and too much memory.
  static constexpr std::size_t most_triangles = 200'000;

  /// It leaves out whatever is no more than `cut` metres ahead of the camera.
  Projection(const SnapshotCamera& camera, std::span<const Element* const> elements, double cut = 0);

  /// Calls `visit(face, depth)` for each face at a point of the picture, by rising `body`.
  template <typename Visit>
  void for_each_at(double x, double y, Visit visit) const {
    const auto at = [&](const Vec3& function) { return function.x * x + function.y * y + function.z; };
    const int square = square_of(y, rows) * columns + square_of(x, columns);
    for (std::size_t i = starts_[square]; i < starts_[square + 1]; ++i) {
      const ProjectedFace& face = faces_[members_[i]];
      if (std::min(std::min(at(face.edges[0]), at(face.edges[1])), at(face.edges[2])) < 0) continue;
      if (const double depth = 1 / at(face.inverse_depth); depth > cut_) visit(face, depth);
    }
  }

 private:
  static constexpr int side = 8;  ///< of a square, in pixels
  // Points on the picture's right and lower edges need a square too.
  static constexpr int columns = SnapshotCamera::width / side + 1;
  static constexpr int rows = SnapshotCamera::height / side + 1;

  static int square_of(double pixel, int count) { return static_cast<int>(std::clamp(pixel / side, 0.0, count - 1.0)); }

  /// Neighbouring squares of one row that a face may touch.
  struct Strip {
    std::uint32_t face = 0;
    int first = 0;
    int last = 0;
  };

  void add_face(const SnapshotCamera& camera, const std::array<Vec3, 3>& offsets, std::uint32_t body);
  void add_strips(const Aabb& pixels);
  void sort_into_squares();

  double cut_;
  std::vector<ProjectedFace> faces_;
  std::vector<Strip> strips_;
  std::vector<std::uint32_t> members_;  ///< the faces of each square in turn
  std::vector<std::size_t> starts_;     ///< where each square's begin
};

/// How many triangles a projection takes from the element.
std::size_t triangles_drawn(const Element& element);

}  // namespace impinge::detail
