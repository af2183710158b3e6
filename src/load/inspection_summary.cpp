#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "impinge/load/inspect.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

using Figures = std::span<const ElementFigures>;

constexpr std::size_t most_lines_of_a_kind = 10;

struct ElementTally {
  std::size_t elements = 0;
  std::size_t triangles = 0;
  std::size_t mended = 0;
  std::size_t surfaces = 0;
  Aabb bounds;

  void add(const ElementFigures& element) {
    ++elements;
    triangles += element.triangles;
    mended += element.kind == MeshKind::mended ? 1 : 0;
    surfaces += element.kind == MeshKind::surface ? 1 : 0;
    bounds.add(element.bounds);
  }
};

std::string position_text(const Vec3& point) {
  return fmt::format("({:.3f}, {:.3f}, {:.3f})", point.x, point.y, point.z);
}

std::string element_title(const ElementLabel& element) {
  std::string title = shortened(element.type, 40) + " " + shortened(element.id, 40);
  if (!element.name.empty() && element.name != element.id) title += " \"" + shortened(element.name, 40) + "\"";
  return title;
}

std::string file_lines(const Model& model, Figures figures) {
  std::vector<ElementTally> tallies(model.sources.size());
  for (std::size_t i = 0; i < figures.size(); ++i) tallies[model.elements[i].source].add(figures[i]);
  std::string text;
  for (std::size_t source = 0; source < tallies.size(); ++source) {
    const ElementTally& tally = tallies[source];
    text += fmt::format("{}: {}, {}, {}\n", printable(model.sources[source].name), model.sources[source].format,
                        counted(tally.elements, "element"), counted(tally.triangles, "triangle"));
    if (tally.elements == 0) continue;
    text += fmt::format("  from {} to {} m\n", position_text(tally.bounds.min), position_text(tally.bounds.max));
  }
  return text;
}

std::string type_table(const Model& model, Figures figures) {
  if (figures.empty()) return {};
  std::map<std::string, ElementTally> by_type;
  ElementTally all;
  for (std::size_t i = 0; i < figures.size(); ++i) {
    by_type[shortened(model.elements[i].type, 36)].add(figures[i]);
    all.add(figures[i]);
  }
  std::vector<std::pair<std::string, ElementTally>> rows(by_type.begin(), by_type.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.second.elements > b.second.elements; });
  if (rows.size() > 1) rows.emplace_back("All", all);

  constexpr std::string_view layout = "{:<36} {:>9} {:>11} {:>8} {:>9}\n";
  std::string text = "\n" + fmt::format(layout, "Type", "Elements", "Triangles", "Mended", "Surfaces");
  for (const auto& [type, tally] : rows) {
    text += fmt::format(layout, type, with_thousands(tally.elements), with_thousands(tally.triangles),
                        with_thousands(tally.mended), with_thousands(tally.surfaces));
  }
  return text;
}

std::string element_lines(const Model& model, Figures figures) {
  std::string text = "\n";
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const ElementFigures& element = figures[i];
    text +=
        fmt::format("{}: {}, {}{}, at {}\n", element_title(model.elements[i]), counted(element.triangles, "triangle"),
                    name_of(element.kind), element.volume ? fmt::format(", {:.4g} m³", *element.volume) : "",
                    position_text(element.bounds.centre()));
  }
  return text;
}

std::string capped_section(const std::string& heading, const std::vector<std::string>& lines, bool list) {
  if (lines.empty()) return {};
  const std::size_t shown = list ? lines.size() : std::min(lines.size(), most_lines_of_a_kind);
  std::string text = fmt::format("\n{} ({}):\n", heading, with_thousands(lines.size()));
  for (std::size_t i = 0; i < shown; ++i) text += "  " + printable(lines[i]) + "\n";
  if (shown < lines.size())
    text += fmt::format("  and {} more; --list shows all\n", with_thousands(lines.size() - shown));
  return text;
}

}  // namespace

std::string inspection_summary(const Model& model, Figures figures, bool list) {
  std::vector<std::string> notes;
  for (const Element& element : model.elements) {
    for (const std::string& note : element.notes)
      notes.push_back(element_title(element) + " in " + element.file + ": " + note);
  }
  std::vector<std::string> unchecked;
  unchecked.reserve(model.unchecked.size());
  for (const UncheckedElement& element : model.unchecked) {
    unchecked.push_back(element_title(element) + " in " + element.file + ": " + element.reason);
  }
  return file_lines(model, figures) + (list ? element_lines(model, figures) : "") + type_table(model, figures) +
         capped_section("Built only in part", notes, list) +
         capped_section("Not built, so never checked", unchecked, list) +
         (unchecked.empty() ? "\nEvery element was built.\n" : "");
}

}  // namespace impinge
