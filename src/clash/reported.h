#pragma once

#include <string>
#include <vector>

#include "clash/select/roles.h"
#include "impinge/clash/report.h"

// How a report and a schedule of openings name the model's elements.
namespace impinge::detail {

ElementRemark remark_on(const ElementLabel& element, const std::string& text);

/// To a tenth of a millimetre, which keeps reports short.
Aabb rounded_outward(const Aabb& box);

/// `index` is as for `Model::element_or_space`.
ReportedElement reported(const Model& model, const std::vector<ElementRole>& roles, std::size_t index);

}  // namespace impinge::detail
