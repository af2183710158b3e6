#pragma once

#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "ifc/schema/schema.h"

namespace impinge::testing {

/// Every product class in the IFC reader's table, and their supertypes, in alphabetical order.
inline std::vector<std::string> product_classes() {
  enum : unsigned { in_2x3, in_4, in_4x3, in_all };
  struct Row {
    const char* supertype;
    unsigned schemas;
    const char* subtypes;
  };
  const Row rows[] = {
#include "ifc/schema/class_table.inc"
  };
  constexpr spf::TypeId product = spf::type_id("IfcProduct");
  std::set<std::string> names;
  for (const Row& row : rows) {
    std::istringstream words(row.subtypes);
    for (std::string word; words >> word;) {
      const std::string name = "Ifc" + word.substr(0, word.find(':'));
      const spf::TypeId type = spf::type_id(name);
      if (is_a(ifc::Schema::ifc4, type, product) || is_a(ifc::Schema::ifc4, product, type)) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace impinge::testing
