#include "impinge/world/materials.h"

#include "base/ranges.h"
#include "world/bodies/body_checks.h"

namespace impinge {

using namespace detail;

Result<TriangleMaterials> TriangleMaterials::create(std::vector<SurfaceMaterial> materials,
                                                    std::vector<std::uint32_t> indices) {
  for (std::uint32_t i = 0; i < materials.size(); ++i) {
    const Result<> checked = validate_ranges({{"friction", materials[i].friction, Allowed::not_negative},
                                              {"restitution", materials[i].restitution, Allowed::share}});
    if (!checked) return error_about("material", i, checked.error());
  }
  for (std::uint32_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= materials.size())
      return error_about("triangle", i, {"there is no material " + std::to_string(indices[i])});
  }
  return TriangleMaterials({std::move(materials), std::move(indices)});
}

}  // namespace impinge
