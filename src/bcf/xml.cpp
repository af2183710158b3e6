#include "bcf/xml.h"

#include <pugixml.hpp>

#include <cstdio>
#include <set>

#include "clash/wording.h"
#include "json/json_writer.h"
#include "picture/snapshot.h"
#include "text/phrases.h"

namespace impinge {
namespace {

std::string xml_bytes(const pugi::xml_document& document) {
  struct Collector : pugi::xml_writer {
    std::string bytes = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    void write(const void* data, std::size_t size) override { bytes.append(static_cast<const char*>(data), size); }
  } collector;
  document.save(collector, "  ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
  return std::move(collector.bytes);
}

/// Adds nothing for an empty text.
void add_xml_text(pugi::xml_node parent, const char* name, const std::string& text) {
  if (!trimmed(text).empty()) parent.append_child(name).text().set(without_controls(text).c_str());
}

void add_xml_number(pugi::xml_node parent, const char* name, double number) {
  std::string digits;
  append_number(digits, number);
  add_xml_text(parent, name, digits);
}

void add_xml_vector(pugi::xml_node parent, const char* name, const Vec3& vector) {
  const pugi::xml_node node = parent.append_child(name);
  add_xml_number(node, "X", vector.x);
  add_xml_number(node, "Y", vector.y);
  add_xml_number(node, "Z", vector.z);
}

pugi::xml_node add_with_guid(pugi::xml_node parent, const char* name, const std::string& guid) {
  pugi::xml_node node = parent.append_child(name);
  node.append_attribute("Guid") = guid.c_str();
  return node;
}

/// Version 3.0 wraps each list in an element, where 2.1 has the items alone.
pugi::xml_node list_in(pugi::xml_node parent, const char* name, BcfVersion version) {
  return version == BcfVersion::v3_0 ? parent.append_child(name) : parent;
}

void add_components(pugi::xml_node parent, const Model& model, const std::vector<std::size_t>& elements) {
  for (const std::size_t i : elements) {
    const Element& element = model.elements[i];
    pugi::xml_node component = parent.append_child("Component");
    if (is_global_id(element.id)) {
      component.append_attribute("IfcGuid") = element.id.c_str();
    } else {
      add_xml_text(component, "OriginatingSystem", element.file);
      add_xml_text(component, "AuthoringToolId", element.id);
    }
  }
}

void add_coloured(pugi::xml_node colouring, std::uint32_t colour, const Model& model,
                  const std::vector<std::size_t>& elements, BcfVersion version) {
  char digits[12];
  std::snprintf(digits, sizeof digits, "%06X", colour);
  pugi::xml_node node = colouring.append_child("Color");
  node.append_attribute("Color") = digits;
  add_components(list_in(node, "Components", version), model, elements);
}

}  // namespace

std::string bcf_version_xml(BcfVersion version) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("Version");
  root.append_attribute("VersionId") = version == BcfVersion::v2_1 ? "2.1" : "3.0";
  if (version == BcfVersion::v2_1) add_xml_text(root, "DetailedVersion", "2.1");
  return xml_bytes(document);
}

std::string bcf_extensions_xml(const std::vector<BcfTopic>& topics, const BcfOptions& options) {
  std::set<std::string> labels;
  std::set<std::string> users{options.author};
  for (const BcfTopic& topic : topics) {
    labels.insert(topic.labels.begin(), topic.labels.end());
    users.insert(topic.assignee);
  }
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("Extensions");
  const auto add_list = [&](const char* name, const char* item, const std::vector<std::string>& words) {
    const pugi::xml_node list = root.append_child(name);
    for (const std::string& word : words) add_xml_text(list, item, word);
  };
  add_list("TopicTypes", "TopicType", {"Clash"});
  add_list("TopicStatuses", "TopicStatus", {"Open", "In Progress", "Reopened", "Closed"});
  add_list("Priorities", "Priority", {"Critical", "High", "Medium", "Low"});
  add_list("TopicLabels", "TopicLabel", {labels.begin(), labels.end()});
  add_list("Users", "User", {users.begin(), users.end()});
  return xml_bytes(document);
}

std::string bcf_markup_xml(const BcfTopic& topic, const BcfOptions& options) {
  const BcfVersion version = options.version;
  const bool is_3 = version == BcfVersion::v3_0;
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("Markup");
  if (!topic.files.empty()) {
    pugi::xml_node files = list_in(root.append_child("Header"), "Files", version);
    for (const std::string& file : topic.files) add_xml_text(files.append_child("File"), "Filename", file);
  }
  pugi::xml_node node = add_with_guid(root, "Topic", topic.guid);
  node.append_attribute("TopicType") = "Clash";
  node.append_attribute("TopicStatus") = topic.status.c_str();
  add_xml_text(node, "Title", topic.title);
  add_xml_text(node, "Priority", topic.priority);
  const pugi::xml_node labels = list_in(node, "Labels", version);
  for (const std::string& label : topic.labels) add_xml_text(labels, is_3 ? "Label" : "Labels", label);
  add_xml_text(node, "CreationDate", options.time);
  add_xml_text(node, "CreationAuthor", options.author);
  add_xml_text(node, "AssignedTo", topic.assignee);
  add_xml_text(node, "Description", topic.description);

  const pugi::xml_node comments = is_3 ? node.append_child("Comments") : root;
  for (const BcfComment& comment : topic.comments) {
    const pugi::xml_node entry = add_with_guid(comments, "Comment", comment.guid);
    add_xml_text(entry, "Date", is_utc_time(comment.time) ? comment.time : options.time);
    add_xml_text(entry, "Author", options.author);
    add_xml_text(entry, "Comment", comment.text);
  }
  const pugi::xml_node viewpoint =
      is_3 ? add_with_guid(node.append_child("Viewpoints"), "ViewPoint", topic.viewpoint_guid)
           : add_with_guid(root, "Viewpoints", topic.viewpoint_guid);
  add_xml_text(viewpoint, "Viewpoint", "viewpoint.bcfv");
  add_xml_text(viewpoint, "Snapshot", "snapshot.png");
  return xml_bytes(document);
}

std::string bcf_viewpoint_xml(const BcfTopic& topic, const Model& model, const GroupSides& sides,
                              const SnapshotCamera& camera, BcfVersion version) {
  const std::vector<std::size_t> all = sides.both();
  pugi::xml_document document;
  pugi::xml_node root = add_with_guid(document, "VisualizationInfo", topic.viewpoint_guid);
  pugi::xml_node components = root.append_child("Components");
  add_components(components.append_child("Selection"), model, all);
  // Most clashes are inside a building, whose walls would stand between them and the camera.
  pugi::xml_node visibility = components.append_child("Visibility");
  visibility.append_attribute("DefaultVisibility") = false;
  add_components(visibility.append_child("Exceptions"), model, all);
  const pugi::xml_node colouring = components.append_child("Coloring");
  add_coloured(colouring, first_side_colour, model, sides.first, version);
  add_coloured(colouring, second_side_colour, model, sides.second, version);

  const pugi::xml_node lens = root.append_child("PerspectiveCamera");
  add_xml_vector(lens, "CameraViewPoint", camera.position);
  add_xml_vector(lens, "CameraDirection", camera.forward);
  add_xml_vector(lens, "CameraUpVector", camera.up);
  add_xml_number(lens, "FieldOfView", SnapshotCamera::field_of_view);
  if (version == BcfVersion::v3_0)
    add_xml_number(lens, "AspectRatio", 1.0 * SnapshotCamera::width / SnapshotCamera::height);
  return xml_bytes(document);
}

}  // namespace impinge
