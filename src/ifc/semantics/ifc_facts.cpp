#include "ifc/semantics/ifc_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ifc/semantics/definitions.h"
#include "ifc/semantics/products.h"
#include "ifc/semantics/structure.h"

namespace impinge::ifc {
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
    for (const spf::Entity& place : structure_.places(entity(element))) {
      if (is_of(place.type(), spf::type_id(name))) return place[2].text();
    }
    return {};
  }

  std::vector<std::string> parents(const ElementLabel& element) const override {
    return names_and_ids(structure_.parents(entity(element)));
  }

  std::vector<std::string> locations(const ElementLabel& element) const override {
    return names_and_ids(structure_.places(entity(element)));
  }

  std::vector<std::string> materials(const ElementLabel& element) const override {
    std::vector<spf::Entity> own = material_.of(entity(element));
    return material_names(own.empty() ? material_.of(type_of(element)) : std::move(own));
  }

  std::vector<std::string> groups(const ElementLabel& element) const override {
    return names_and_ids(group_.of(entity(element)));
  }

  std::vector<std::string> systems(const ElementLabel& element) const override {
    std::vector<std::string> names;
    for (const spf::Entity& group : group_.of(entity(element))) {
      if (is_of(group.type(), spf::type_id("IfcSystem"))) add_name(names, group[2].text());
    }
    return names;
  }

  std::vector<std::string> classifications(const ElementLabel& element) const override {
    std::vector<spf::Entity> references = classification_.of(entity(element));
    for (const spf::Entity& inherited : classification_.of(type_of(element))) references.push_back(inherited);
    return classification_names(std::move(references));
  }

  std::vector<Property> properties(const ElementLabel& element) const override {
    std::vector<Property> all = properties_in(sets_.of(entity(element)));
    std::vector<Property> inherited = properties_in(entities_in(type_of(element)[5]));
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
    std::vector<spf::Entity> found = group_.of(entity(element));
    std::erase_if(found, [&](const spf::Entity& group) { return !is_of(group.type(), spf::type_id("IfcSystem")); });
    return labels_of(found, element);
  }

  std::optional<Link> link(const ElementLabel& a, const ElementLabel& b) const override {
    return structure_.link(entity(a), entity(b));
  }

 private:
  spf::Entity entity(const ElementLabel& element) const { return file_->find(element.record); }
  spf::Entity type_of(const ElementLabel& element) const { return type_.first(entity(element)); }
  bool is_of(spf::TypeId type, spf::TypeId ancestor) const { return ifc::is_a(schema_, type, ancestor); }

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

}  // namespace impinge::ifc
