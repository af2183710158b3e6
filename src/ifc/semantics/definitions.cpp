#include "ifc/semantics/definitions.h"

#include <algorithm>
#include <unordered_set>

#include "ifc/schema/schema.h"
#include "ifc/semantics/relation_index.h"

namespace impinge::detail::ifc {
namespace {

/// `starts`, and all that `onward` leads to from them, each once and breadth first.
std::vector<spf::Entity> walk_definitions(const std::vector<spf::Entity>& starts,
                                          std::vector<spf::Entity> (*onward)(const spf::Entity&)) {
  std::vector<spf::Entity> found;
  std::unordered_set<std::uint32_t> seen;
  for (std::size_t next = 0; next <= found.size(); ++next) {
    for (const spf::Entity& entity : next == 0 ? starts : onward(found[next - 1])) {
      if (seen.insert(entity.index()).second) found.push_back(entity);
    }
  }
  return found;
}

std::vector<spf::Entity> references_above(const spf::Entity& reference) {
  if (reference.type() == spf::type_id("IfcClassificationReference")) return entities_in(reference[3]);
  return entities_in(reference.type() == spf::type_id("IfcClassificationNotation") ? reference[0] : spf::Value());
}

class PropertyCollector {
 public:
  PropertyCollector(std::vector<Property>& properties, std::string set)
      : properties_(properties), set_(std::move(set)) {}

  void add_all(const spf::Value& members, const std::string& prefix = {}, int depth = 0) {
    constexpr int max_depth = 16;
    if (depth > max_depth) return;
    for (const spf::Entity& member : entities_in(members)) add(member, prefix + member[0].text(), depth);
  }

 private:
  void add(const spf::Entity& property, const std::string& name, int depth) {
    switch (property.type()) {
      case spf::type_id("IfcComplexProperty"):
        return add_complex(property, 3, name, depth);
      case spf::type_id("IfcPhysicalComplexQuantity"):
        return add_complex(property, 2, name, depth);
      case spf::type_id("IfcPropertyBoundedValue"):
        return add_values(name, {property[2], property[3], property[5]});
      case spf::type_id("IfcPropertyTableValue"):
        return add_values(name, {property[3]});
      case spf::type_id("IfcPropertyReferenceValue"):
        return add_values(name, {});
      default:
        const bool is_quantity = is_a(Schema::ifc4, property.type(), spf::type_id("IfcPhysicalSimpleQuantity"));
        return add_values(name, {property[is_quantity ? 3 : 2]});
    }
  }

  void add_complex(const spf::Entity& property, std::size_t members, const std::string& name, int depth) {
    if (opened_.insert(property.index()).second) add_all(property[members], name + '.', depth + 1);
  }

  /// Each argument is one value, a list of them, or null.
  void add_values(const std::string& name, std::initializer_list<spf::Value> arguments) {
    const std::size_t before = properties_.size();
    for (const spf::Value& argument : arguments) {
      if (!argument.is_null() && !argument.is_list()) properties_.push_back({set_, name, property_value(argument)});
      for (const spf::Value item : argument) properties_.push_back({set_, name, property_value(item)});
    }
    if (properties_.size() == before) properties_.push_back({set_, name, {}});
  }

  std::vector<Property>& properties_;
  std::string set_;
  std::unordered_set<std::uint32_t> opened_;
};

}  // namespace

void add_name(std::vector<std::string>& names, std::string name) {
  if (!name.empty() && std::find(names.begin(), names.end(), name) == names.end()) names.push_back(std::move(name));
}

std::vector<spf::Entity> material_members(const spf::Entity& definition) {
  switch (definition.type()) {
    case spf::type_id("IfcMaterialConstituent"):
    case spf::type_id("IfcMaterialConstituentSet"):
    case spf::type_id("IfcMaterialProfile"):
    case spf::type_id("IfcMaterialProfileSet"):
    case spf::type_id("IfcMaterialProfileWithOffsets"):
      return entities_in(definition[2]);
    default:
      // Lists, layers, layer sets and usages all lead on by their first argument.
      return entities_in(definition[0]);
  }
}

std::vector<spf::Entity> materials_in(const std::vector<spf::Entity>& definitions) {
  std::vector<spf::Entity> materials;
  for (const spf::Entity& definition : walk_definitions(definitions, material_members)) {
    if (definition.type() == spf::type_id("IfcMaterial")) materials.push_back(definition);
  }
  return materials;
}

spf::Entity classification_system(const spf::Entity& reference) {
  const spf::Entity top = walk_definitions({reference}, references_above).back();
  return top.type() == spf::type_id("IfcClassification") ? top : spf::Entity();
}

std::vector<std::string> classification_names(const std::vector<spf::Entity>& references) {
  std::vector<std::string> names;
  for (const spf::Entity& reference : walk_definitions(references, references_above)) {
    if (reference.type() == spf::type_id("IfcClassificationNotationFacet")) add_name(names, reference[0].text());
    if (reference.type() != spf::type_id("IfcClassificationReference")) continue;
    add_name(names, reference[1].text());
    add_name(names, reference[2].text());
  }
  return names;
}

std::vector<Property> properties_in(const std::vector<spf::Entity>& sets, std::string_view prefix) {
  std::vector<Property> properties;
  for (const spf::Entity& set : sets) {
    std::string name = set[2].text();
    if (!name.starts_with(prefix)) continue;
    PropertyCollector collector(properties, std::move(name));
    if (set.type() == spf::type_id("IfcPropertySet")) collector.add_all(set[4]);
    if (set.type() == spf::type_id("IfcElementQuantity")) collector.add_all(set[5]);
  }
  return properties;
}

PropertyValue property_value(const spf::Value& value) {
  if (const std::optional<double> number = value.number()) return *number;
  if (const std::optional<bool> flag = value.boolean()) return *flag;
  if (value.kind() == spf::ValueKind::text) return value.text();
  if (value.is("U")) return std::string("UNKNOWN");
  if (value.kind() == spf::ValueKind::enumeration) return std::string(value.enumeration());
  return {};
}

}  // namespace impinge::detail::ifc
