#pragma once

#include <array>
#include <atomic>
#include <unordered_map>
#include <vector>

#include "ifc/geometry/cache.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/shape.h"
#include "meshing/curve.h"

namespace impinge::detail::ifc::geometry {

/// What the products of one file have in common. The tables are keyed by `spf::Entity::index`.
struct Shared {
  Shared(const spf::File& source, const GeometryUnits& scales);

  const spf::File& file;
  GeometryUnits units;
  int revit_release = 0;  ///< the year of the Revit that wrote the file, if one did

  /// The relations that give each product an opening or a projection.
  std::unordered_map<std::uint32_t, std::vector<spf::Entity>> features;
  std::unordered_map<std::uint32_t, spf::Entity> wholes;           ///< of each part, if any product has an opening
  std::unordered_map<std::uint32_t, spf::Entity> filled_openings;  ///< of each door or window
  std::unordered_map<std::uint32_t, spf::Entity> grids;            ///< of each grid axis

  Cache<Shape> shapes;                            ///< by zoom
  Cache<Shape, std::array<double, 7>> stretched;  ///< by zoom and the stretch
  Cache<Placement> placements;
  Cache<meshing::CurvePtr> alignments;
  Cache<std::vector<Vec3>> point_lists;     ///< those that a second face set has wanted
  std::vector<std::atomic<bool>> was_read;  ///< whether a face set has taken the entity for its points
};

}  // namespace impinge::detail::ifc::geometry
