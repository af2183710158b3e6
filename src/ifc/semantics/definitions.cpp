#include "ifc/semantics/definitions.h"

#include <algorithm>
#include <unordered_set>

#include "ifc/schema/schema.h"
#include "ifc/semantics/relation_index.h"

namespace impinge::ifc {
namespace {

/// Visits each of `pending`, and each entity in the value that `visit` returns, once.
void walk_definitions(std::vector<spf::Entity> pending, FunctionRef<spf::Value(const spf::Entity&)> visit) {
  std::unordered_set<std::uint32_t> seen;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    if (!seen.insert(pending[next].index()).second) continue;
    const std::vector<spf::Entity> below = entities_in(visit(pending[next]));
    pending.insert(pending.end(), below.begin(), below.end());
  }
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

std::vector<std::string> material_names(std::vector<spf::Entity> definitions) {
  std::vector<std::string> names;
  walk_definitions(std::move(definitions), [&](const spf::Entity& definition) -> spf::Value {
    switch (definition.type()) {
      case spf::type_id("IfcMaterial"):
        add_name(names, definition[0].text());
        add_name(names, definition[2].text());
        return {};
      case spf::type_id("IfcMaterialConstituent"):
      case spf::type_id("IfcMaterialConstituentSet"):
      case spf::type_id("IfcMaterialProfile"):
      case spf::type_id("IfcMaterialProfileSet"):
      case spf::type_id("IfcMaterialProfileWithOffsets"):
        return definition[2];
      default:
        // Lists, layers, layer sets and usages all lead on by their first argument.
        return definition[0];
    }
  });
  return names;
}

std::vector<std::string> classification_names(std::vector<spf::Entity> references) {
  std::vector<std::string> names;
  walk_definitions(std::move(references), [&](const spf::Entity& reference) -> spf::Value {
    switch (reference.type()) {
      case spf::type_id("IfcClassificationReference"):
        add_name(names, reference[1].text());
        add_name(names, reference[2].text());
        return reference[3];
      case spf::type_id("IfcClassificationNotation"):
        return reference[0];
      case spf::type_id("IfcClassificationNotationFacet"):
        add_name(names, reference[0].text());
        return {};
      default:
        return {};
    }
  });
  return names;
}

std::vector<Property> properties_in(const std::vector<spf::Entity>& sets) {
  std::vector<Property> properties;
  for (const spf::Entity& set : sets) {
    PropertyCollector collector(properties, set[2].text());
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

}  // namespace impinge::ifc
