#include "ifc/semantics/ifc_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ifc/semantics/definitions.h"
#include "ifc/semantics/products.h"
#include "ifc/semantics/structure.h"

namespace impinge::detail::ifc {
namespace {

bool is_geometry_or_style(Schema schema, spf::TypeId type) {
  static constexpr std::string_view families[] = {"IfcRepresentationItem",
                                                  "IfcRepresentation",
                                                  "IfcProductRepresentation",
                                                  "IfcRepresentationMap",
                                                  "IfcObjectPlacement",
                                                  "IfcProfileDef",
                                                  "IfcPresentationLayerAssignment",
                                                  "IfcPresentationStyleAssignment",
                                                  "IfcPresentationItem",
                                                  "IfcRelSpaceBoundary",
                                                  "IfcConnectionGeometry"};
  return std::any_of(std::begin(families), std::end(families),
                     [&](std::string_view family) { return is_a(schema, type, spf::type_id(family)); });
}

std::optional<std::string> attribute_text(const spf::Value& value) {
  const PropertyValue content = property_value(value);
  if (const auto* text = std::get_if<std::string>(&content)) return *text;
  if (const auto* number = std::get_if<double>(&content)) return fmt::format("{}", *number);
  if (const auto* flag = std::get_if<bool>(&content)) return *flag ? "TRUE" : "FALSE";
  return std::nullopt;
}

std::vector<std::string> names_and_ids(const std::vector<spf::Entity>& objects) {
  std::vector<std::string> names;
  for (const spf::Entity& object : objects) {
    add_name(names, object[2].text());
    add_name(names, object[0].text());
  }
  return names;
}

std::vector<ElementLabel> labels_of(const std::vector<spf::Entity>& objects, const ElementLabel& neighbour) {
  std::vector<ElementLabel> labels;
  for (const spf::Entity& object : objects) {
    ElementLabel& label = labels.emplace_back(label_of(object));
    label.file = neighbour.file;
    label.source = neighbour.source;
  }
  return labels;
}

class IfcFacts final : public Facts {
 public:
  IfcFacts(std::unique_ptr<const spf::File> file, Schema schema)
      : file_(std::move(file)),
        schema_(schema),
        structure_(*file_, schema),
        type_(*file_, "IfcRelDefinesByType", 4, 5),
        sets_(*file_, "IfcRelDefinesByProperties", 4, 5),
        material_(*file_, "IfcRelAssociatesMaterial", 4, 5),
        classification_(*file_, "IfcRelAssociatesClassification", 4, 5),
        group_(*file_, "IfcRelAssignsToGroup", 4, 6) {}

  bool is_a(const ElementLabel& element, std::string_view name) const override {
    const spf::TypeId type = spf::type_id(element.type);
    const spf::TypeId ancestor = spf::type_id(name);
    if (class_name(type).empty()) return type == ancestor || is_of(spf::type_id("IfcElement"), ancestor);
    // IFC4X3 renamed this class, and one rule should serve every schema.
    const spf::TypeId old_name = spf::type_id("IfcBuildingElement");
    const spf::TypeId new_name = spf::type_id("IfcBuiltElement");
    if (ancestor == old_name || ancestor == new_name) return is_of(type, old_name) || is_of(type, new_name);
    return is_of(type, ancestor);
  }

  std::optional<std::string> attribute(const ElementLabel& element, std::string_view name) const override {
    if (name != "PredefinedType") return own_attribute(entity(element), name);
    constexpr std::size_t object_type = 4;
    constexpr std::size_t element_type = 8;
    std::optional<std::string> inherited = predefined_type(type_of(element), element_type);
    return inherited && *inherited != "NOTDEFINED" ? inherited : predefined_type(entity(element), object_type);
  }

  std::string type_name(const ElementLabel& element) const override { return type_of(element)[2].text(); }
  std::string type_id(const ElementLabel& element) const override { return type_of(element)[0].text(); }
  std::string type_class(const ElementLabel& element) const override {
    return std::string(class_name(type_of(element).type()));
  }

  std::string storey(const ElementLabel& element) const override { return container(element, "IfcBuildingStorey"); }

  std::string container(const ElementLabel& element, std::string_view name) const override {
    return place_of(entity(element), name)[2].text();
  }

  std::vector<std::string> parents(const ElementLabel& element) const override {
    return names_and_ids(structure_.parents(entity(element)));
  }

  std::vector<std::string> locations(const ElementLabel& element) const override {
    return names_and_ids(structure_.places(entity(element)));
  }

  std::vector<std::string> materials(const ElementLabel& element) const override {
    std::vector<std::string> names;
    for (const spf::Entity& material : materials_in(material_definitions(entity(element)))) {
      add_name(names, material[0].text());
      add_name(names, material[2].text());
    }
    return names;
  }

  std::vector<std::string> groups(const ElementLabel& element) const override {
    return names_and_ids(group_.of(entity(element)));
  }

  std::vector<std::string> systems(const ElementLabel& element) const override {
    std::vector<std::string> names;
    for (const ElementLabel& system : system_labels(element)) add_name(names, system.name);
    return names;
  }

  std::vector<std::string> classifications(const ElementLabel& element) const override {
    return classification_names(references_of(entity(element)));
  }

  std::vector<Property> properties(const ElementLabel& element) const override {
    return properties_in_sets(element, "");
  }

  std::vector<Property> properties_in_sets(const ElementLabel& element, std::string_view prefix) const override {
    std::vector<Property> all = properties_in(sets_.of(entity(element)), prefix);
    std::vector<Property> inherited = properties_in(entities_in(type_of(element)[5]), prefix);
    if (inherited.empty()) return all;
    std::set<std::pair<std::string, std::string>> overridden;
    for (const Property& own : all) overridden.emplace(own.set, own.name);
    for (Property& property : inherited) {
      if (!overridden.contains({property.set, property.name})) all.push_back(std::move(property));
    }
    return all;
  }

  std::vector<ElementLabel> wholes(const ElementLabel& element) const override {
    return labels_of(structure_.wholes(entity(element)), element);
  }

  std::vector<ElementLabel> covered(const ElementLabel& element) const override {
    return labels_of(structure_.covered(entity(element)), element);
  }

  std::vector<ElementLabel> system_labels(const ElementLabel& element) const override {
    return labels_of(groups_of(entity(element), "IfcSystem"), element);
  }

  std::vector<ElementLabel> related(const ElementLabel& element, std::string_view key) const override {
    std::vector<spf::Entity> found = follow(entity(element), key);
    std::erase(found, spf::Entity());
    return labels_of(found, element);
  }

  std::optional<Link> link(const ElementLabel& a, const ElementLabel& b) const override {
    return structure_.link(entity(a), entity(b));
  }

 private:
  spf::Entity entity(const ElementLabel& element) const { return file_->find(element.record); }
  spf::Entity type_of(const ElementLabel& element) const { return type_of(entity(element)); }
  spf::Entity type_of(const spf::Entity& object) const {
    const spf::Entity type = type_.first(object);
    return !type && is_of(object.type(), spf::type_id("IfcTypeObject")) ? object : type;
  }
  bool is_of(spf::TypeId type, spf::TypeId ancestor) const { return ifc::is_a(schema_, type, ancestor); }

  spf::Entity place_of(const spf::Entity& object, std::string_view name) const {
    for (const spf::Entity& place : structure_.places(object)) {
      if (is_of(place.type(), spf::type_id(name))) return place;
    }
    return {};
  }

  std::vector<spf::Entity> groups_of(const spf::Entity& object, std::string_view name) const {
    std::vector<spf::Entity> found = group_.of(object);
    std::erase_if(found, [&](const spf::Entity& group) { return !is_of(group.type(), spf::type_id(name)); });
    return found;
  }

  /// Its own, or else its type's. The set stands in for a usage.
  std::vector<spf::Entity> material_definitions(const spf::Entity& object) const {
    std::vector<spf::Entity> found = material_.of(object);
    if (found.empty()) found = material_.of(type_of(object));
    for (spf::Entity& definition : found) {
      const bool is_usage = ifc::is_a(Schema::ifc4, definition.type(), spf::type_id("IfcMaterialUsageDefinition"));
      if (is_usage && definition[0].entity()) definition = definition[0].entity();
    }
    return found;
  }

  std::vector<spf::Entity> references_of(const spf::Entity& object) const {
    std::vector<spf::Entity> found = classification_.of(object);
    std::vector<spf::Entity> overridden(found.size());
    std::transform(found.begin(), found.end(), overridden.begin(), classification_system);
    for (const spf::Entity& inherited : classification_.of(type_of(object))) {
      if (std::count(overridden.begin(), overridden.end(), classification_system(inherited)) == 0)
        found.push_back(inherited);
    }
    return found;
  }

  std::vector<spf::Entity> follow(const spf::Entity& object, std::string_view key) const {
    if (key == "type") return {type_of(object)};
    if (key == "material" || key == "mat") return material_definitions(object);
    if (key == "materials" || key == "mats") return materials_in(material_definitions(object));
    if (key == "item" || key == "i")
      return object.type() == spf::type_id("IfcMaterial") ? std::vector{object} : material_members(object);
    if (key == "parent") return {structure_.parent(object)};
    if (key == "container") return {place_of(object, "IfcProduct")};
    if (key == "storey") return {place_of(object, "IfcBuildingStorey")};
    if (key == "space" || key == "building" || key == "site") return {place_of(object, "Ifc" + std::string(key))};
    if (key == "classification") return references_of(object);
    if (key == "group") return group_.of(object);
    if (key == "zone") return groups_of(object, "IfcZone");
    if (key == "system") {
      std::vector<spf::Entity> systems = groups_of(object, "IfcSystem");
      std::erase_if(systems, [](const spf::Entity& system) {
        return system.type() == spf::type_id("IfcZone") || system.type() == spf::type_id("IfcStructuralAnalysisModel");
      });
      return systems;
    }
    const std::optional<std::size_t> position = attribute_position(schema_, object.type(), key);
    return entities_in(position ? object[*position] : spf::Value());
  }

  std::optional<std::string> own_attribute(const spf::Entity& object, std::string_view name) const {
    const std::optional<std::size_t> position = attribute_position(schema_, object.type(), name);
    return position ? attribute_text(object[*position]) : std::nullopt;
  }

  /// `users_word` is the place of the attribute that stands in where it is USERDEFINED or not set.
  std::optional<std::string> predefined_type(const spf::Entity& object, std::size_t users_word) const {
    std::optional<std::string> value = own_attribute(object, "PredefinedType");
    if (value && *value != "USERDEFINED") return value;
    std::string word = object[users_word].text();
    return word.empty() ? std::nullopt : std::optional(std::move(word));
  }

  std::unique_ptr<const spf::File> file_;
  Schema schema_;
  ProductStructure structure_;
  RelationIndex type_;
  RelationIndex sets_;
  RelationIndex material_;
  RelationIndex classification_;
  RelationIndex group_;
};

}  // namespace

std::shared_ptr<const Facts> make_facts(const spf::File& file, Schema schema) {
  return std::make_shared<IfcFacts>(file.subset([&](spf::TypeId type) { return !is_geometry_or_style(schema, type); }),
                                    schema);
}

}  // namespace impinge::detail::ifc
