#pragma once

#include <string>
#include <vector>

#include "clash/select/roles.h"
#include "impinge/clash/report.h"

// How a report and a schedule of openings name the model's elements.
namespace impinge::detail {

ElementRemark remark_on(const ElementLabel& element, const std::string& text);

/// Names files so that no two are alike: each by its name, and by as many of its folders as that takes.
class FileNames {
 public:
  /// With no model, each has its bare name.
  FileNames() = default;
  explicit FileNames(const Model& model);

  const std::string& of_source(std::size_t source) const { return names_[source]; }
  const std::string& of(const ElementLabel& element) const;
  const std::string& of(const ReportedElement& element) const;

 private:
  const Model* model_ = nullptr;
  std::vector<std::string> names_;
};

/// To a tenth of a millimetre, which keeps reports short.
Aabb rounded_outward(const Aabb& box);

/// `index` is as for `Model::element_or_space`.
ReportedElement reported(const Model& model, const std::vector<ElementRole>& roles, std::size_t index);

}  // namespace impinge::detail
