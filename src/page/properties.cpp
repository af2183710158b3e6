#include "page/properties.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

#include "text/phrases.h"

namespace impinge::detail {
namespace {

std::string shown_value(const PropertyValue& value) {
  if (const bool* flag = std::get_if<bool>(&value)) return *flag ? "Yes" : "No";
  if (const double* number = std::get_if<double>(&value)) return fmt::format("{:.10g}", *number);
  const std::string* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

}  // namespace

void add_properties(PageBytes& bytes, const Element& element, const Facts& facts) {
  // Thousands of elements may share one set, which the page holds for each.
  constexpr std::size_t most_properties = 300;
  constexpr std::size_t most_characters = 300;
  std::vector<Property> all{{"", "Type", facts.type_name(element)},
                            {"", "Materials", joined(facts.materials(element), ", ")},
                            {"", "Systems", joined(facts.systems(element), ", ")},
                            {"", "Classification", joined(facts.classifications(element), ", ")}};
  for (Property& property : facts.properties(element)) all.push_back(std::move(property));
  std::erase_if(all, [](const Property& property) { return shown_value(property.value).empty(); });
  bytes.add_count(all.size());
  all.resize(std::min(all.size(), most_properties));
  bytes.add_count(all.size());
  for (const auto& [set, name, value] : all) {
    for (const std::string& text : {set, name, shown_value(value)}) bytes.add_text(cut_to(text, most_characters));
  }
}

}  // namespace impinge::detail
