#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "impinge/base/result.h"

namespace impinge {

/// How a surface rubs and bounces. The numbers mean what they do in `BodyDef`.
struct SurfaceMaterial {
  double friction = 0.5;   ///< Coulomb's coefficient
  double restitution = 0;  ///< from 0 to 1

  /// Equal in every field.
  friend constexpr bool operator==(const SurfaceMaterial&, const SurfaceMaterial&) = default;
};

/// A material for each triangle of a mesh or a height field. It is immutable, and copies share their data.
class TriangleMaterials {
 public:
  /// `indices` has one entry for each triangle, as `Feature::triangle` numbers them. Fails for a material that is out
  /// of range, or an index that names none.
  static Result<TriangleMaterials> create(std::vector<SurfaceMaterial> materials, std::vector<std::uint32_t> indices);

  /// As given.
  const std::vector<SurfaceMaterial>& materials() const { return data_->materials; }
  /// As given.
  const std::vector<std::uint32_t>& indices() const { return data_->indices; }

  /// Whether the two share their data.
  friend bool operator==(const TriangleMaterials&, const TriangleMaterials&) = default;

 private:
  struct Data {
    std::vector<SurfaceMaterial> materials;
    std::vector<std::uint32_t> indices;
  };

  explicit TriangleMaterials(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

  std::shared_ptr<const Data> data_;
};

}  // namespace impinge
