#pragma once

#include <vector>

#include "impinge/base/triangle_mesh.h"
#include "solid/cells/cell.h"
#include "solid/cells/resolution.h"
#include "solid/cells/solid.h"

namespace impinge::detail {

/// Finds what shows of the faces of cells. It keeps its working memory between calls.
class FaceTrimmer {
 public:
  using Polygon = std::vector<Vec3>;

  explicit FaceTrimmer(const Resolution& resolution) : resolution_(resolution) {}

  /// The convex parts of one face of `cell` that none of `neighbours` lies against. They last until the next call.
  std::span<const Polygon> exposed(const Cell& cell, std::size_t face, std::span<const Cell* const> neighbours);

 private:
  Polygon& add_part();
  bool subtract(std::size_t part, const Vec3& normal, const Cell& cover);

  Resolution resolution_;
  std::vector<Polygon> parts_;  ///< those from `part_count_` on are kept for their memory
  std::size_t part_count_ = 0;
  std::vector<Cell::Edge> steps_;
  Polygon inside_;
  Polygon next_;
};

/// The triangles of each group's cells, without the walls between them. Their edges may meet in T-junctions.
TriangleMesh outer_surface(const Solid& solid, const Resolution& resolution);

}  // namespace impinge::detail
