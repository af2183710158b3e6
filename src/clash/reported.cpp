#include "clash/reported.h"

#include <cmath>

namespace impinge::detail {

ElementRemark remark_on(const ElementLabel& element, const std::string& text) {
  return {element.id, element.type, element.name, element.file, text};
}

Aabb rounded_outward(const Aabb& box) {
  Aabb rounded = box;
  for (std::size_t k = 0; k < 3 && !box.is_empty(); ++k) {
    rounded.min[k] = std::floor(box.min[k] * 1e4 + 1e-3) / 1e4;
    rounded.max[k] = std::ceil(box.max[k] * 1e4 - 1e-3) / 1e4;
  }
  return rounded;
}

ReportedElement reported(const Model& model, const std::vector<ElementRole>& roles, std::size_t index) {
  const Element& element = model.element_or_space(index);
  const Facts& facts = model.facts(element);
  return {element.id,
          element.type,
          element.name,
          element.file,
          facts.storey(element),
          facts.type_name(element),
          element.notes,
          element.key,
          index,
          (index < roles.size() ? roles[index] : role_of_a_space).discipline,
          rounded_outward(element.mesh.bounds(element.pose))};
}

}  // namespace impinge::detail
