#pragma once

#include <span>
#include <vector>

#include "impinge/base/triangle_mesh.h"
#include "meshing/profile.h"

namespace impinge::detail::meshing {

/// Skins a row of cross-sections. Each layer holds one point in space for each point of the region.
class Loft {
 public:
  Loft(const Region& first, const Fineness& fineness, TriangleMesh& mesh);

  /// Joins a layer to the one before. A point that has not moved keeps its vertex, as on the axis of a revolution.
  void add(std::span<const Vec3> layer);

  /// The layer made by putting the first region at `frame`.
  void add(const Affine& frame);

  /// Caps both ends, or joins them if the last layer is back at the first, and turns the shell outward. `last` must
  /// match the first region.
  void finish(const Region& last);

 private:
  std::size_t steps_for_twist(std::span<const Vec3> layer) const;
  void join(std::span<const Vec3> layer);
  bool join_ends();

  const Region& region_;
  double tolerance_;
  TriangleMesh& mesh_;
  std::size_t first_vertex_;
  std::size_t first_triangle_;
  std::size_t last_band_ = 0;
  std::size_t last_layer_vertex_ = 0;
  std::size_t layers_ = 0;
  std::vector<std::uint32_t> previous_;
  std::vector<std::uint32_t> current_;
  std::vector<Vec3> placed_;
};

}  // namespace impinge::detail::meshing
