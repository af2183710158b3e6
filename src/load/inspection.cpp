#include "impinge/load/inspect.h"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "base/assertion.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

std::string label_members(const Model& model, const ElementLabel& label) {
  std::string members = fmt::format(R"("id": {}, "type": {}, "name": {}, "file": {})", json_string(label.id),
                                    json_string(label.type), json_string(label.name), json_string(label.file));
  if (label.key != label.id) members += R"(, "key": )" + json_string(label.key);
  const std::string storey = model.facts(label).storey(label);
  return storey.empty() ? members : members + R"(, "storey": )" + json_string(storey);
}

std::string element_object(const Model& model, const Element& element, const ElementFigures& figures) {
  const auto point = [](const Vec3& p) { return fmt::format("[{}, {}, {}]", p.x, p.y, p.z); };
  std::string object =
      fmt::format(R"({{{}, "triangles": {}, "mesh": "{}", "volume": {}, "min": {}, "max": {}, "precision_floor": {})",
                  label_members(model, element), figures.triangles, name_of(figures.kind),
                  figures.volume && std::isfinite(*figures.volume) ? fmt::format("{}", *figures.volume) : "null",
                  point(figures.bounds.min), point(figures.bounds.max), element.precision_floor);
  for (std::size_t i = 0; i < element.notes.size(); ++i) {
    object += (i == 0 ? R"(, "notes": [)" : ", ") + json_string(element.notes[i]);
  }
  return object + (element.notes.empty() ? "}" : "]}");
}

void append_array(std::string& text, const char* key, std::size_t count, FunctionRef<std::string(std::size_t)> item) {
  text += fmt::format(",\n \"{}\": [", key);
  for (std::size_t i = 0; i < count; ++i) text.append(i == 0 ? "\n  " : ",\n  ").append(item(i));
  text += ']';
}

}  // namespace

std::vector<ElementFigures> inspect(const Model& model, const Executor& executor) {
  std::vector<ElementFigures> figures(model.elements.size());
  executor.for_each(figures.size(), [&](std::size_t i) {
    const Mesh& mesh = model.elements[i].mesh;
    figures[i] = {mesh.triangles().triangles.size(), mesh.kind(), mesh.volume(), mesh.bounds(model.elements[i].pose)};
  });
  return figures;
}

std::string_view name_of(MeshKind kind) {
  return kind == MeshKind::closed ? "closed" : kind == MeshKind::mended ? "mended" : "surface";
}

std::string inspection_json(const Model& model, std::span<const ElementFigures> figures) {
  IMPINGE_ASSERT(figures.size() == model.elements.size());
  std::string text = R"({"format": "impinge-inspect", "version": 1)";
  append_array(text, "files", model.sources.size(), [&](std::size_t i) {
    const Source& source = model.sources[i];
    return fmt::format(R"({{"name": {}, "path": {}, "format": {}}})", json_string(source.name),
                       json_string(source.path), json_string(source.format));
  });
  append_array(text, "warnings", model.warnings.size(), [&](std::size_t i) { return json_string(model.warnings[i]); });
  append_array(text, "elements", figures.size(),
               [&](std::size_t i) { return element_object(model, model.elements[i], figures[i]); });
  append_array(text, "unchecked", model.unchecked.size(), [&](std::size_t i) {
    const UncheckedElement& element = model.unchecked[i];
    return fmt::format(R"({{{}, "reason": {}}})", label_members(model, element), json_string(element.reason));
  });
  text += "}\n";
  return text;
}

MeshFile meshes_of(const Model& model) {
  MeshFile content;
  std::unordered_map<const MeshData*, std::size_t> places;
  for (const Element& element : model.elements) {
    const auto [place, added] = places.try_emplace(&element.mesh.data(), content.meshes.size());
    if (added) content.meshes.push_back(element.mesh.triangles());
    content.instances.push_back({element.key, place->second, element.pose});
  }
  return content;
}

}  // namespace impinge
