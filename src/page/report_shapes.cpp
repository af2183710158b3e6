#include "page/report_shapes.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "page/cutout.h"
#include "page/massing.h"

namespace impinge::detail {

std::vector<ShownClash> shown_clashes(const Report& report, const Model& model) {
  // By key, since a clash that is gone has no index, though its elements may still be there to see.
  std::unordered_map<std::string_view, const Element*> by_key;
  for (const Element& element : model.elements) by_key.emplace(element.key, &element);
  for (const Element& space : model.spaces) by_key.emplace(space.key, &space);
  std::vector<ShownClash> shown;
  for (const auto* list : {&report.clashes, &report.resolved, &report.not_retested}) {
    for (const Clash& clash : *list) shown.push_back({&clash, by_key[clash.a.key], by_key[clash.b.key]});
  }
  return shown;
}

std::vector<const Element*> named_elements(const std::vector<ShownClash>& clashes, const Report& report,
                                           const Model& model) {
  std::unordered_set<std::string_view> keys;
  for (const ShownClash& shown : clashes) keys.insert({shown.clash->a.key, shown.clash->b.key});
  for (const Group& group : report.groups) {
    if (!group.fix) continue;
    for (const NamedElement& element : group.fix->elements) keys.insert(element.key);
  }
  std::vector<const Element*> named;
  for (const Element& element : model.elements) {
    if (keys.contains(element.key)) named.push_back(&element);
  }
  return named;
}

ReportShapes shapes_for(const std::vector<ShownClash>& clashes, const std::vector<const Element*>& named,
                        const Model& model, bool whole_model, const Executor& executor) {
  ReportShapes shapes{.bulk = bulk_of(model.elements)};
  const double reach = std::min(1.5, length(shapes.bulk.size()) / 8);
  const std::unordered_set<const Element*> involved(named.begin(), named.end());
  std::vector<Aabb> places;
  places.reserve(clashes.size());
  for (const auto& [clash, a, b] : clashes) {
    places.push_back(inflated({clash->measurement.point, clash->measurement.point}, reach));
  }
  const Cutout near(std::move(places));

  std::vector<const Element*> rest;
  for (const Element& element : model.elements) {
    const bool whole =
        whole_model || involved.contains(&element) || near.holds(transformed(element.mesh.bounds(), element.pose));
    (whole ? shapes.whole : rest).push_back(&element);
  }
  shapes.parts.resize(rest.size());
  executor.for_each(rest.size(), [&](std::size_t i) {
    if (!executor.stop_requested()) shapes.parts[i] = {near.part_of(*rest[i]), rest[i]->source};
  });
  std::erase_if(shapes.parts, [](const ReportShapes::Part& part) { return part.faces.triangles.empty(); });
  shapes.outline = massing_of(rest, shapes.bulk);
  return shapes;
}

}  // namespace impinge::detail
