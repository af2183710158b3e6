#include "model/ifc_classes.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <unordered_map>

namespace impinge::detail::ifc {
namespace {

constexpr unsigned in_2x3 = 1;
constexpr unsigned in_4 = 2;
constexpr unsigned in_4x3 = 4;
constexpr unsigned in_all = 7;

struct SubtypeRow {
  const char* supertype;
  unsigned schemas;
  const char* subtypes;
};

constexpr SubtypeRow subtype_rows[] = {
#include "model/ifc_class_table.inc"
};

struct AttributeRow {
  const char* owner;
  unsigned schemas;
  std::size_t first;
  const char* names;
};

constexpr AttributeRow attribute_rows[] = {
#include "model/ifc_attribute_table.inc"
};

/// Takes the first word off a list of words.
std::string_view take_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(words.size(), word.size() + 1));
  return word;
}

struct ClassDefinition {
  spf::TypeId supertype = 0;
  std::optional<std::size_t> predefined_type;
};

struct SchemaClass {
  std::string name;
  std::array<std::optional<ClassDefinition>, 3> by_schema;

  /// In `schema`, or else in the newest that has the class.
  const ClassDefinition& definition(Schema schema) const {
    const auto& own = by_schema[static_cast<std::size_t>(schema)];
    return own ? *own : by_schema[2] ? *by_schema[2] : by_schema[1] ? *by_schema[1] : *by_schema[0];
  }
};

using ClassMap = std::unordered_map<spf::TypeId, SchemaClass>;

void add_class(ClassMap& classes, const SubtypeRow& row, std::string_view entry) {
  ClassDefinition definition;
  if (*row.supertype != '\0') definition.supertype = spf::type_id(std::string("Ifc") + row.supertype);
  const std::size_t colon = entry.find(':');
  if (colon != std::string_view::npos) {
    std::from_chars(entry.data() + colon + 1, entry.data() + entry.size(), definition.predefined_type.emplace());
  }
  const std::string name = "Ifc" + std::string(entry.substr(0, colon));
  SchemaClass& added = classes[spf::type_id(name)];
  added.name = name;
  for (std::size_t schema = 0; schema < added.by_schema.size(); ++schema) {
    if ((row.schemas >> schema & 1) != 0) added.by_schema[schema] = definition;
  }
}

const ClassMap& schema_classes() {
  static const ClassMap all = [] {
    ClassMap classes(2048);
    for (const SubtypeRow& row : subtype_rows) {
      for (std::string_view rest = row.subtypes; !rest.empty();) add_class(classes, row, take_word(rest));
    }
    return classes;
  }();
  return all;
}

const SchemaClass* find_class(spf::TypeId type) {
  const auto found = schema_classes().find(type);
  return found != schema_classes().end() ? &found->second : nullptr;
}

bool is_in_family(spf::TypeId type, std::string_view root) {
  return is_a(Schema::ifc4, type, spf::type_id(root)) || is_a(Schema::ifc4, spf::type_id(root), type);
}

}  // namespace

bool is_a(Schema schema, spf::TypeId type, spf::TypeId ancestor) {
  while (type != ancestor) {
    const SchemaClass* known = find_class(type);
    if (known == nullptr) return false;
    type = known->definition(schema).supertype;
    if (type == 0) return false;
  }
  return true;
}

std::string_view class_name(spf::TypeId type) {
  const SchemaClass* known = find_class(type);
  return known != nullptr ? std::string_view(known->name) : std::string_view();
}

std::optional<std::size_t> attribute_position(Schema schema, spf::TypeId type, std::string_view name) {
  const SchemaClass* known = find_class(type);
  if (known == nullptr) type = spf::type_id("IfcElement");
  if (name == "PredefinedType") return known != nullptr ? known->definition(schema).predefined_type : std::nullopt;

  for (const AttributeRow& row : attribute_rows) {
    if ((row.schemas >> static_cast<unsigned>(schema) & 1) == 0) continue;
    std::size_t position = row.first;
    for (std::string_view rest = row.names; !rest.empty(); ++position) {
      if (take_word(rest) == name && is_a(schema, type, spf::type_id(row.owner))) return position;
    }
  }
  return std::nullopt;
}

std::vector<std::string> class_family(std::string_view root) {
  std::set<std::string> names;
  for (const auto& [type, known] : schema_classes()) {
    if (is_in_family(type, root)) names.insert(known.name);
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> attribute_names(std::string_view root) {
  std::set<std::string> names;
  for (const AttributeRow& row : attribute_rows) {
    if (!root.empty() && !is_in_family(spf::type_id(row.owner), root)) continue;
    for (std::string_view rest = row.names; !rest.empty();) names.emplace(take_word(rest));
  }
  return {names.begin(), names.end()};
}

}  // namespace impinge::detail::ifc
