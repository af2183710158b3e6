#include "impinge/model/model.h"

#include <strings.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>

namespace impinge {

double precision_floor(double largest_coordinate, StoredPrecision precision) {
  const double share = precision == StoredPrecision::single_precision ? 0x1p-22 : 0x1p-48;
  return std::max(largest_coordinate * share, 1e-6);
}

bool Facts::is_a(const ElementLabel& element, std::string_view class_name) const {
  return ::strcasecmp(element.type.c_str(), std::string(class_name).c_str()) == 0;
}

std::optional<std::string> Facts::attribute(const ElementLabel& element, std::string_view name) const {
  if (name == "GlobalId") return element.id;
  if (name == "Name" && !element.name.empty()) return element.name;
  return std::nullopt;
}

const Facts& Model::facts(const ElementLabel& element) const {
  static const Facts labels_only;
  return element.source < sources.size() && sources[element.source].facts ? *sources[element.source].facts
                                                                          : labels_only;
}

std::optional<Link> Model::link(const ElementLabel& a, const ElementLabel& b) const {
  return a.source == b.source ? facts(a).link(a, b) : std::nullopt;
}

void Model::assign_keys() {
  std::unordered_map<std::string_view, std::size_t> uses(elements.size());
  std::unordered_map<std::string, std::size_t> ordinals;
  // The spaces come second, so that none changes the key of an element.
  for (const auto& [built, unbuilt] : {std::pair(&elements, &unchecked), std::pair(&spaces, &unbuilt_spaces)}) {
    std::vector<ElementLabel*> labels;
    for (Element& element : *built) labels.push_back(&element);
    for (UncheckedElement& element : *unbuilt) labels.push_back(&element);
    for (const ElementLabel* label : labels) ++uses[label->id];
    for (ElementLabel* label : labels) label->key = label->id;
    std::erase_if(labels, [&](const ElementLabel* label) { return uses[label->id] == 1; });

    // In file order, so that a key does not change when its namesake can no longer be built.
    std::stable_sort(labels.begin(), labels.end(), [](const ElementLabel* a, const ElementLabel* b) {
      return std::pair(a->source, a->record) < std::pair(b->source, b->record);
    });
    for (ElementLabel* label : labels) {
      const std::string stem = label->id + '@' + label->file + '#';
      do {
        label->key = stem + std::to_string(++ordinals[stem]);
      } while (uses.contains(label->key));
    }
  }
}

Element make_element(std::string id, Mesh mesh, const Pose& pose, std::string file) {
  const Aabb box = transformed(mesh.bounds(), pose);
  const double reach = max_coordinate(max(abs(box.min), abs(box.max)));
  ElementLabel label{id, "Mesh", id, std::move(file), std::move(id)};
  return {std::move(label), std::move(mesh), pose, precision_floor(reach, StoredPrecision::double_precision)};
}

Model make_model(std::vector<Element> elements) {
  Model model;
  std::map<std::string, std::size_t> source_of_file;
  for (Element& element : elements) {
    const auto [entry, added] = source_of_file.try_emplace(element.file, model.sources.size());
    if (added) model.sources.push_back({element.file, element.file});
    element.source = entry->second;
  }
  std::stable_sort(elements.begin(), elements.end(),
                   [](const Element& a, const Element& b) { return a.source < b.source; });
  model.elements = std::move(elements);
  model.assign_keys();
  return model;
}

}  // namespace impinge
