#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ifc/step/file.h"
#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/model/element.h"

namespace impinge::detail::ifc {

namespace geometry {
struct Shared;
}

/// What one of the file's units is worth.
struct GeometryUnits {
  double metres = 1;
  double radians = 1;
};

/// The body of a product, with its openings cut and its projections added.
struct ProductShape {
  Mesh mesh;  ///< in metres; instances share it
  Pose pose;  ///< in the file's own coordinates, in metres, before any map conversion

  /// The largest coordinate in the file that the shape depends on, in metres. It sets the precision floor.
  double largest_coordinate = 0;

  /// Where the mesh is larger than the product, such as an opening that could not be cut. One line each.
  std::vector<std::string> notes;

  std::vector<Aabb> uncut;    ///< a box around each opening that could not be cut, in the mesh's frame
  std::optional<Mesh> gross;  ///< before its openings were cut, if any was
};

/// Meshes the products of one file, which must outlive it. Any number of threads may call it at once, and the answers
/// do not depend on their order.
class ProductMesher {
 public:
  /// Finds the openings, projections and assemblies from the file's relations.
  ProductMesher(const spf::File& file, const GeometryUnits& units);
  ~ProductMesher();

  /// The shape of the product `#id`, nothing if it has no body, or why its body cannot be built.
  Result<std::optional<ProductShape>> mesh(std::uint64_t id) const;

  /// Where an opening or a port is, in the file's own coordinates; nothing if the file does not tell.
  std::optional<Seat> seat(const spf::Entity& feature) const;

  /// The product's `Clearance` shape, nothing if it has none, or why it cannot be built.
  Result<std::optional<ProductShape>> clearance(const spf::Entity& product) const;

  /// Where a product is placed, in the file's own coordinates; nothing if that cannot be read.
  std::optional<Pose> placement(const spf::Entity& product) const;

  /// Points along an axis of a grid, in the file's own coordinates; none if it cannot be read.
  std::vector<Vec3> grid_axis(const spf::Entity& grid, const spf::Entity& axis) const;

 private:
  std::unique_ptr<geometry::Shared> shared_;
};

}  // namespace impinge::detail::ifc
