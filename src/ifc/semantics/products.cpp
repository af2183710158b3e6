#include "ifc/semantics/products.h"

#include "text/characters.h"

namespace impinge::detail::ifc {
namespace {

constexpr std::size_t product_shape_position = 6;

bool is_element_class(Schema schema, spf::TypeId type) {
  const auto is = [&](std::string_view ancestor) { return is_a(schema, type, spf::type_id(ancestor)); };
  return is("IfcProxy") || (is("IfcElement") && !is("IfcFeatureElementSubtraction"));
}

bool is_provision(const spf::Entity& virtual_element) {
  return virtual_element[8].is("PROVISIONFORVOID") ||
         equal_ignoring_case(virtual_element[4].text(), "ProvisionForVoid");
}

}  // namespace

std::vector<spf::Entity> find_elements(const spf::File& file, Schema schema) {
  std::vector<spf::Entity> elements =
      file.all_where([&](spf::TypeId type) { return class_name(type).empty() || is_element_class(schema, type); });
  std::erase_if(elements, [&](const spf::Entity& entity) {
    if (entity.type() == spf::type_id("IfcVirtualElement")) return !is_provision(entity);
    // IfcProxy also stands in for actors and processes, which have no shape.
    const bool needs_shape = class_name(entity.type()).empty() || entity.type() == spf::type_id("IfcProxy");
    return needs_shape && entity[product_shape_position].entity().type() != spf::type_id("IfcProductDefinitionShape");
  });
  return elements;
}

bool should_have_body(const spf::Entity& element) {
  return element.type() != spf::type_id("IfcVirtualElement") &&
         !is_a(Schema::ifc4, element.type(), spf::type_id("IfcFeatureElement"));
}

ElementLabel label_of(const spf::Entity& element) {
  ElementLabel label;
  label.id = element[0].text();
  if (label.id.empty()) label.id = "#" + std::to_string(element.id());
  label.type = class_name(element.type());
  if (label.type.empty()) label.type = element.type_name();
  label.name = element[2].text();
  label.record = element.id();
  return label;
}

std::string explain_missing_body(const spf::Entity& element) {
  return element[product_shape_position].is_null() ? "the file gives it no shape"
                                                   : "the file gives it no body, only such shapes as an axis or a plan";
}

}  // namespace impinge::detail::ifc
