#include "clash/reported.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace impinge::detail {

ElementRemark remark_on(const ElementLabel& element, const std::string& text) {
  return {element.id, element.type, element.name, element.file, text};
}

FileNames::FileNames(const Model& model) : model_(&model) {
  std::map<std::string_view, std::vector<std::string_view>> namesakes;
  std::vector<std::string_view> paths;
  for (const Source& source : model.sources) {
    std::vector<std::string_view>& alike = namesakes[source.name];
    // A copy in another frame has its original's path, with some words after it.
    const auto original =
        std::ranges::find_if(alike, [&](std::string_view path) { return source.path.starts_with(path); });
    paths.push_back(original != alike.end() ? *original : alike.emplace_back(source.path));
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::string_view path = paths[i];
    const std::vector<std::string_view>& alike = namesakes[model.sources[i].name];
    auto own = path.rbegin();  // the last character that tells it from all the others
    for (const std::string_view other : alike) {
      if (other != path)
        own = std::max(own, std::mismatch(path.rbegin(), path.rend(), other.rbegin(), other.rend()).first);
    }
    const auto lead = static_cast<std::size_t>(path.rend() - own);
    const std::size_t start = lead < 2 ? 0 : path.find_last_of("/\\", lead - 2) + 1;
    names_.push_back(alike.size() == 1 ? model.sources[i].name : std::string(path.substr(start)));
  }
}

const std::string& FileNames::of(const ElementLabel& element) const {
  const bool is_known = element.source < names_.size() && model_->sources[element.source].name == element.file;
  return is_known ? names_[element.source] : element.file;
}

const std::string& FileNames::of(const ReportedElement& element) const {
  return model_ != nullptr && element.index ? of(model_->element_or_space(*element.index)) : element.file;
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
