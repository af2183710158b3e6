#include "impinge/report/html.h"

#include <string_view>
#include <unordered_map>
#include <vector>

#include "impinge/query/overlap.h"
#include "impinge/report/json.h"
#include "page/payload.h"

// viewer/src/report/model.ts reads what this writes.

namespace impinge {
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

void add_elements(PageBytes& bytes, const Model& model, const Executor& executor) {
  std::unordered_map<const MeshData*, std::size_t> places;
  std::vector<const Mesh*> distinct;
  for (const Element& element : model.elements) {
    if (places.try_emplace(&element.mesh.data(), distinct.size()).second) distinct.push_back(&element.mesh);
  }
  add_deferred_parts(bytes, distinct.size(), executor,
                     [&](PageBytes& part, std::size_t index) { part.add_mesh(distinct[index]->triangles()); });
  bytes.add_count(model.elements.size());
  for (const Element& element : model.elements) {
    bytes.add_count(places[&element.mesh.data()]);
    bytes.add_count(element.source);
    bytes.add_pose(element.pose);
  }
}

/// In the frame of `a`. If it is empty, the page marks the clash's point instead.
TriangleMesh drawn_overlap(const Element& a, const Element& b) {
  Result<TriangleMesh> surface =
      overlap_surface(a.mesh, a.pose, b.mesh, b.pose, std::max(a.precision_floor, b.precision_floor));
  return surface ? *std::move(surface) : TriangleMesh{};
}

void add_clashes(PageBytes& bytes, const Report& report, const Model& model, const Executor& executor) {
  std::vector<const Clash*> shown;
  for (const auto* list : {&report.clashes, &report.resolved, &report.not_retested}) {
    for (const Clash& clash : *list) shown.push_back(&clash);
  }
  // By key, since a clash that is gone has no index, though its elements may still be there to see.
  std::unordered_map<std::string_view, const Element*> by_key;
  for (const Element& element : model.elements) by_key.emplace(element.key, &element);
  const auto find = [&](const ReportedElement& side) -> const Element* {
    const auto found = by_key.find(side.key);
    return found == by_key.end() ? nullptr : found->second;
  };

  add_deferred_parts(bytes, shown.size(), executor, [&](PageBytes& part, std::size_t index) {
    const Clash& clash = *shown[index];
    const Element* a = find(clash.a);
    const Element* b = find(clash.b);
    for (const Element* side : {a, b}) part.add_integer(side ? side - model.elements.data() : -1);
    const bool overlapping = index < report.clashes.size() && clash.measurement.status == ClashStatus::hard;
    part.add_mesh(overlapping && a && b ? drawn_overlap(*a, *b) : TriangleMesh{});
  });
}

}  // namespace

Result<std::string> to_html(const Report& report, const Model& model, const Executor& executor, const HtmlOptions&) {
  if (report.elements != model.elements.size()) return Error{"the report does not come from this model"};
  PageBytes bytes;
  add_elements(bytes, model, executor);
  add_clashes(bytes, report, model, executor);
  if (executor.stop_requested()) return Error{"stopped while writing the page", ErrorCode::stopped};
  return make_page("report", "Clash report", to_json(report), bytes);
}

}  // namespace impinge
