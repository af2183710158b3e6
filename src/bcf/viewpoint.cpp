#include "bcf/viewpoint.h"

#include <algorithm>

#include "bcf/xml.h"
#include "json/json_writer.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

constexpr std::array hint_names{"SpacesVisible", "SpaceBoundariesVisible", "OpeningsVisible"};

double read_number(pugi::xml_node node, double otherwise = 0) {
  std::string text = text_of(node);
  std::ranges::replace(text, ',', '.');  // some tools write numbers as their user's language does
  return parse_finite(text).value_or(otherwise);
}

Vec3 read_vector(pugi::xml_node parent, const char* name) {
  const pugi::xml_node node = parent.child(name);
  return {read_number(node.child("X")), read_number(node.child("Y")), read_number(node.child("Z"))};
}

Component read_component(pugi::xml_node node) {
  Component component{text_of(node.attribute("IfcGuid")), text_of(node.child("OriginatingSystem")),
                      text_of(node.child("AuthoringToolId"))};
  if (is_global_id(component.ifc_guid)) return component;
  return {"", component.system, component.tool_id.empty() ? component.ifc_guid : component.tool_id};
}

std::vector<Component> read_components(pugi::xml_node parent) {
  std::vector<Component> components;
  for (const pugi::xml_node node : items_of(parent, "Components", "Component")) {
    components.push_back(read_component(node));
  }
  return components;
}

void colour_in(Viewpoint& viewpoint, pugi::xml_attribute colour, const Component& component) {
  std::string digits = text_of(colour);
  std::erase(digits, '#');
  for (char& c : digits) c = c >= 'a' && c <= 'f' ? static_cast<char>(c - 'a' + 'A') : c;
  if ((digits.size() == 6 || digits.size() == 8) && digits.find_first_not_of("0123456789ABCDEF") == std::string::npos) {
    viewpoint.colours[digits].push_back(component);
  }
}

/// Version 2.0 has one list. By its implementers' agreement, one that hides nothing shows its components alone,
/// unless they are only selected or coloured.
void read_flat_components(pugi::xml_node components, Viewpoint& viewpoint) {
  std::vector<Component> shown;
  bool isolates = false;
  for (const pugi::xml_node node : components.children("Component")) {
    const Component component = read_component(node);
    const bool selected = node.attribute("Selected").as_bool();
    const bool visible = node.attribute("Visible").as_bool(true);
    if (selected) viewpoint.selection.push_back(component);
    colour_in(viewpoint, node.attribute("Color"), component);
    (visible ? shown : viewpoint.exceptions).push_back(component);
    isolates = isolates || (visible && !selected && !node.attribute("Color"));
  }
  if (!isolates || !viewpoint.exceptions.empty()) return;
  viewpoint.shows_all = false;
  viewpoint.exceptions = std::move(shown);
}

std::optional<Camera> read_camera(pugi::xml_node root) {
  const pugi::xml_node perspective = root.child("PerspectiveCamera");
  const pugi::xml_node node = perspective ? perspective : root.child("OrthogonalCamera");
  if (!node) return std::nullopt;
  Camera camera{!perspective, read_vector(node, "CameraViewPoint"), read_vector(node, "CameraDirection"),
                read_vector(node, "CameraUpVector")};
  const double height = read_number(node.child(perspective ? "FieldOfView" : "ViewToWorldScale"));
  if (height > 0 && (height < 180 || !perspective)) camera.height = height;
  if (const double aspect = read_number(node.child("AspectRatio")); aspect > 0) camera.aspect = aspect;
  return camera;
}

void add_number(pugi::xml_node parent, const char* name, double number) {
  std::string digits;
  append_number(digits, number);
  add_text(parent, name, digits);
}

void add_vector(pugi::xml_node parent, const char* name, const Vec3& vector) {
  const pugi::xml_node node = parent.append_child(name);
  add_number(node, "X", vector.x);
  add_number(node, "Y", vector.y);
  add_number(node, "Z", vector.z);
}

void add_components(pugi::xml_node parent, const std::vector<Component>& components) {
  for (const Component& component : components) {
    const pugi::xml_node node = parent.append_child("Component");
    add_attribute(node, "IfcGuid", component.ifc_guid);
    add_text(node, "OriginatingSystem", component.system);
    add_text(node, "AuthoringToolId", component.tool_id);
  }
}

void add_looks(pugi::xml_node components, const Viewpoint& viewpoint, BcfVersion version) {
  if (!viewpoint.selection.empty()) add_components(components.append_child("Selection"), viewpoint.selection);
  pugi::xml_node visibility = components.append_child("Visibility");
  visibility.append_attribute("DefaultVisibility") = viewpoint.shows_all;
  pugi::xml_node hints = (version == BcfVersion::v3_0 ? visibility : components).prepend_child("ViewSetupHints");
  for (std::size_t k = 0; k < hint_names.size(); ++k) hints.append_attribute(hint_names[k]) = viewpoint.hints[k];
  if (!viewpoint.exceptions.empty()) add_components(visibility.append_child("Exceptions"), viewpoint.exceptions);
  pugi::xml_node colouring = viewpoint.colours.empty() ? pugi::xml_node() : components.append_child("Coloring");
  for (const auto& [colour, coloured] : viewpoint.colours) {
    const pugi::xml_node node = colouring.append_child("Color");
    add_attribute(node, "Color", colour);
    add_components(add_list(node, "Components", version), coloured);
  }
}

/// The names of a list of pairs of vectors, of its items, and of an item's two parts.
using PairNames = std::array<const char*, 4>;
constexpr PairNames line_names{"Lines", "Line", "StartPoint", "EndPoint"};
constexpr PairNames plane_names{"ClippingPlanes", "ClippingPlane", "Location", "Direction"};

std::vector<std::array<Vec3, 2>> read_pairs(pugi::xml_node root, const PairNames& names) {
  std::vector<std::array<Vec3, 2>> pairs;
  for (const pugi::xml_node node : root.child(names[0]).children(names[1])) {
    pairs.push_back({read_vector(node, names[2]), read_vector(node, names[3])});
  }
  return pairs;
}

void add_pairs(pugi::xml_node root, const PairNames& names, const std::vector<std::array<Vec3, 2>>& pairs) {
  pugi::xml_node list = pairs.empty() ? pugi::xml_node() : root.append_child(names[0]);
  for (const auto& [first, second] : pairs) {
    const pugi::xml_node node = list.append_child(names[1]);
    add_vector(node, names[2], first);
    add_vector(node, names[3], second);
  }
}

}  // namespace

Result<Viewpoint> parse_viewpoint(std::string_view xml) {
  pugi::xml_document document;
  if (Result<> parsed = parse_xml(xml, document); !parsed) return parsed.error();
  const pugi::xml_node root = document.document_element();
  const pugi::xml_node components = root.child("Components");
  const pugi::xml_node visibility = components.child("Visibility");
  Viewpoint viewpoint{.selection = read_components(components.child("Selection")),
                      .shows_all = visibility.attribute("DefaultVisibility").as_bool(!visibility),
                      .exceptions = read_components(visibility.child("Exceptions")),
                      .camera = read_camera(root),
                      .lines = read_pairs(root, line_names),
                      .clipping_planes = read_pairs(root, plane_names)};
  read_flat_components(components, viewpoint);
  const pugi::xml_node hints = (visibility.child("ViewSetupHints") ? visibility : components).child("ViewSetupHints");
  for (std::size_t k = 0; k < hint_names.size(); ++k) viewpoint.hints[k] = hints.attribute(hint_names[k]).as_bool();
  for (const pugi::xml_node colour : components.child("Coloring").children("Color")) {
    for (const Component& each : read_components(colour)) colour_in(viewpoint, colour.attribute("Color"), each);
  }
  // Before version 3.0 a bitmap's format is called `Bitmap` too, so the two are told apart by their `Reference`.
  for (const pugi::xpath_node& found : root.select_nodes("(Bitmap | Bitmaps | Bitmaps/Bitmap)[Reference]")) {
    const pugi::xml_node node = found.node();
    const bool is_jpeg = lower_ascii(text_of(node.child("Format")) + text_of(node.child("Bitmap"))).starts_with('j');
    viewpoint.bitmaps.push_back({is_jpeg, text_of(node.child("Reference")), read_vector(node, "Location"),
                                 read_vector(node, "Normal"), read_vector(node, "Up"),
                                 read_number(node.child("Height"))});
  }
  return viewpoint;
}

std::string viewpoint_xml(Viewpoint viewpoint, std::string_view guid, std::optional<BcfVersion> version) {
  std::optional<Camera>& camera = viewpoint.camera;
  if (version == BcfVersion::v3_0 && !camera) camera = Camera{};
  const bool is_3 = version != BcfVersion::v2_1;
  if (!is_3 && camera && !camera->is_orthogonal) camera->height = std::clamp(camera->height, 45.0, 60.0);

  pugi::xml_document document;
  pugi::xml_node root = add_with_guid(document, "VisualizationInfo", guid);
  add_looks(root.append_child("Components"), viewpoint, version.value_or(BcfVersion::v3_0));
  if (camera) {
    const pugi::xml_node node = root.append_child(camera->is_orthogonal ? "OrthogonalCamera" : "PerspectiveCamera");
    add_vector(node, "CameraViewPoint", camera->position);
    add_vector(node, "CameraDirection", camera->forward);
    add_vector(node, "CameraUpVector", camera->up);
    add_number(node, camera->is_orthogonal ? "ViewToWorldScale" : "FieldOfView", camera->height);
    if (is_3) add_number(node, "AspectRatio", camera->aspect);
  }
  add_pairs(root, line_names, viewpoint.lines);
  add_pairs(root, plane_names, viewpoint.clipping_planes);
  pugi::xml_node bitmaps = is_3 && !viewpoint.bitmaps.empty() ? root.append_child("Bitmaps") : root;
  for (const Bitmap& bitmap : viewpoint.bitmaps) {
    const pugi::xml_node node = bitmaps.append_child("Bitmap");
    const std::string_view format = bitmap.is_jpeg ? "JPG" : "PNG";
    add_text(node, is_3 ? "Format" : "Bitmap", is_3 ? lower_ascii(format) : format);
    add_text(node, "Reference", plain_file_name(bitmap.file));
    add_vector(node, "Location", bitmap.centre);
    add_vector(node, "Normal", bitmap.normal);
    add_vector(node, "Up", bitmap.up);
    add_number(node, "Height", bitmap.height);
  }
  return xml_bytes(document);
}

}  // namespace impinge::detail::bcf
