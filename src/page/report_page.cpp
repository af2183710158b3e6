#include "impinge/report/html.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/assertion.h"
#include "clash/judge/zones.h"
#include "impinge/clash/wording.h"
#include "impinge/query/overlap.h"
#include "impinge/report/json.h"
#include "page/payload.h"
#include "page/properties.h"
#include "page/report_shapes.h"

// viewer/src/report/model.ts reads what this writes.

namespace impinge {

using namespace detail;

namespace {

/// Writes each part after its size, so that the page can put off reading it.
template <typename Write>
void add_deferred_parts(PageBytes& bytes, std::size_t count, const Executor& executor, const Write& write) {
  std::vector<PageBytes> parts(count);
  executor.for_each(count, [&](std::size_t index) {
    if (!executor.stop_requested()) write(parts[index], index);
  });
  bytes.add_count(count);
  for (const PageBytes& part : parts) {
    bytes.add_count(part.view().size());
    bytes.append(part);
  }
}

void add_shapes(PageBytes& bytes, const ReportShapes& shapes, const Executor& executor) {
  bytes.add_point(shapes.bulk.min);
  bytes.add_point(shapes.bulk.max);
  bytes.add_mesh(shapes.outline);

  std::unordered_map<const TriangleMesh*, std::size_t> places;
  std::vector<const TriangleMesh*> distinct;
  PageBytes placings;
  const auto place = [&](const TriangleMesh& mesh, std::size_t source, const Pose& pose) {
    const auto [known, is_new] = places.try_emplace(&mesh, distinct.size());
    if (is_new) distinct.push_back(&mesh);
    placings.add_count(known->second);
    placings.add_count(source);
    placings.add_pose(pose);
  };
  for (const Element* element : shapes.whole) place(element->mesh.triangles(), element->source, element->pose);
  for (const ReportShapes::Part& part : shapes.parts) place(part.faces, part.source, {});
  add_deferred_parts(bytes, distinct.size(), executor,
                     [&](PageBytes& part, std::size_t index) { part.add_mesh(*distinct[index]); });
  bytes.add_count(shapes.whole.size() + shapes.parts.size());
  bytes.append(placings);
}

/// In the frame of `a`. If it is empty, the page marks the clash's point instead.
TriangleMesh drawn_overlap(const Element& a, const Element& b) {
  Result<TriangleMesh> surface =
      overlap_surface(a.mesh, a.pose, b.mesh, b.pose, std::max(a.precision_floor, b.precision_floor));
  return surface ? *std::move(surface) : TriangleMesh{};
}

/// Its triangles and, if it has any, where they stand.
void add_placed_mesh(PageBytes& bytes, const TriangleMesh& mesh, const Element* frame) {
  bytes.add_mesh(mesh);
  if (!mesh.triangles.empty()) bytes.add_pose(frame->pose);
}

/// For each side its element and its zone, and then the overlap.
void add_clashes(PageBytes& bytes, const std::vector<ShownClash>& shown, const Report& report,
                 const std::vector<const Element*>& whole, const Executor& executor) {
  IMPINGE_ASSERT(std::ranges::is_sorted(whole));
  add_deferred_parts(bytes, shown.size(), executor, [&](PageBytes& part, std::size_t index) {
    const Clash& clash = *shown[index].clash;
    std::array sides{shown[index].a, shown[index].b};
    std::array<std::optional<Element>, 2> zones;
    for (std::size_t k = 0; k < 2; ++k) {
      const auto place = std::ranges::lower_bound(whole, sides[k]);
      part.add_integer(place != whole.end() && *place == sides[k] ? place - whole.begin() : -1);
      std::optional<Element>& zone = zones[k];
      if (sides[k] != nullptr) zone = zone_of(*sides[k], clash, report);
      if (zone) sides[k] = &*zone;
      add_placed_mesh(part, zone ? zone->mesh.triangles() : TriangleMesh{}, sides[k]);
    }
    const bool overlaps = index < report.clashes.size() && sides[0] != nullptr && sides[1] != nullptr &&
                          (clash.measurement.status == ClashStatus::hard || zones[0] || zones[1]);
    add_placed_mesh(part, overlaps ? drawn_overlap(*sides[0], *sides[1]) : TriangleMesh{}, sides[0]);
  });
}

void add_named(PageBytes& bytes, const std::vector<const Element*>& named, const std::vector<const Element*>& whole,
               const Model& model, const Executor& executor) {
  std::vector<PageBytes> properties(named.size());
  executor.for_each(named.size(), [&](std::size_t i) {
    if (!executor.stop_requested()) add_properties(properties[i], *named[i], model.facts(*named[i]));
  });
  bytes.add_count(named.size());
  for (std::size_t i = 0; i < named.size(); ++i) {
    bytes.add_text(named[i]->key);
    bytes.add_count(static_cast<std::size_t>(std::ranges::lower_bound(whole, named[i]) - whole.begin()));
    bytes.add_text(properties[i].view());
  }
}

/// What a plan needs: the storeys that the clashes are on, and the grid.
void add_plan(PageBytes& bytes, const std::vector<ShownClash>& shown, const Model& model) {
  std::unordered_set<std::string_view> names;
  for (const ShownClash& one : shown) names.insert(storey_of(*one.clash));
  std::vector<Storey> storeys = model.storeys;
  std::erase_if(storeys, [&](const Storey& storey) { return !names.contains(storey.name); });
  bytes.add_count(storeys.size());
  for (const auto& [name, height] : storeys) {
    bytes.add_text(name);
    bytes.add_double(height);
  }
  bytes.add_count(model.grid_lines.size());
  for (const GridLine& line : model.grid_lines) {
    bytes.add_text(line.tag);
    bytes.add_count(line.points.size());
    for (const Vec3& point : line.points) bytes.add_point(point);
  }
}

}  // namespace

Result<std::string> to_html(const Report& report, const Model& model, const Executor& executor,
                            const HtmlOptions& options) {
  if (report.elements != model.elements.size()) return Error{"the report does not come from this model"};
  const std::vector<ShownClash> shown = shown_clashes(report, model);
  const std::vector<const Element*> named = named_elements(shown, report, model);
  const ReportShapes shapes = shapes_for(shown, named, model, options.whole_model, executor);
  PageBytes bytes;
  add_shapes(bytes, shapes, executor);
  add_clashes(bytes, shown, report, shapes.whole, executor);
  add_named(bytes, named, shapes.whole, model, executor);
  add_plan(bytes, shown, model);
  if (executor.stop_requested()) return Error{"stopped while writing the page", ErrorCode::stopped};
  return make_page("report", "Clash report", to_json(report), bytes);
}

}  // namespace impinge
