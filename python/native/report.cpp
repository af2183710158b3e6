#include <algorithm>
#include <array>
#include <unordered_map>

#include "bindings.h"
#include "held_report.h"
#include "impinge/clash/names.h"
#include "impinge/clash/review.h"
#include "impinge/report/json.h"
#include "impinge/report/narrow.h"
#include "impinge/report/write.h"
#include "interruptible.h"

namespace impinge::python {
namespace {

py::object report_json(const HeldReport& held) {
  return py::bytes(without_gil([&] { return to_json(held.report); }));
}

std::vector<std::string> to_texts(Object values, const std::string& name) {
  std::vector<std::string> texts;
  for (const py::handle value : values) texts.push_back(to_text(value, name));
  return texts;
}

void write_to(const HeldReport& held, Object paths, Object bcf_version, Object only, Object whole_model,
              Object threads) {
  std::vector<std::filesystem::path> files;
  for (const py::handle path : paths) files.push_back(to_path(path));
  const WriteOptions options{to_bcf_options(bcf_version), {to_flag(whole_model)}, to_texts(only, "only")};
  checked(narrowed({}, options.only));
  const Interruptible pool(threads);
  checked(pool.run([&]() -> Result<> {
    Report report = held.report;
    for (const WrittenReport& file : write_reports(files, report, held.model.get(), options, pool)) {
      if (!file.outcome) return file.outcome;
    }
    return {};
  }));
}

HeldReport with_decision(const HeldReport& held, Object ids, Object status, const py::dict& given) {
  const auto text = [&](const char* name) {
    return given[name].is_none() ? std::nullopt : std::optional(to_text(given[name], name));
  };
  DecisionChange change{
      {}, text("comment"), text("assignee"), text("time").value_or(""), text("due"), text("author").value_or("")};
  if (!status.is_none()) change.status = checked(from_name<DecisionStatus>(to_text(status, "status")));
  HeldReport changed = held;
  checked(decide(changed.report, to_texts(ids, "an id"), change));
  return changed;
}

HeldReport regrouped(const HeldReport& held, Object ids, Object how, Object title, Object author, Object time) {
  const std::string way = to_text(how, "how");
  constexpr std::array ways{"merge", "split", "name", "reset"};
  const auto* const found = std::find(ways.begin(), ways.end(), way);
  if (found == ways.end()) raise({R"(how must be "merge", "split", "name" or "reset")"});
  DecisionChange change{.time = to_text(time, "time"), .author = to_text(author, "author")};
  if (!title.is_none()) change.title = to_text(title, "title");
  HeldReport changed = held;
  checked(regroup(changed.report, to_texts(ids, "an id"), static_cast<Regrouping>(found - ways.begin()), change));
  return changed;
}

HeldReport merged_with(const HeldReport& held, Object other) {
  HeldReport changed = held;
  if (py::isinstance<HeldReport>(other)) {
    merge_decisions(changed.report, other.cast<const HeldReport&>().report);
  } else {
    checked(merge_file(changed.report, to_path(other)));
  }
  return changed;
}

/// The model's paths and names, its distinct meshes, its elements, and its spaces, storeys and grid lines: all that
/// writing a report needs of it.
py::tuple model_parts(const HeldReport& held) {
  const Model& model = *held.model;
  py::list sources;
  for (const Source& source : model.sources)
    sources.append(py::make_tuple(py::bytes(source.path), from_text(source.name)));
  py::list meshes;
  std::unordered_map<const void*, std::size_t> places;
  const auto place_of = [&](const Mesh& mesh) {
    const auto [place, is_new] = places.try_emplace(&mesh.data(), places.size());
    if (is_new) meshes.append(HeldShape{mesh});
    return py::int_(place->second);
  };
  const auto parts_of = [&](const std::vector<Element>& elements) {
    py::list parts;
    for (const Element& e : elements) {
      const py::object clearance = e.clearance ? py::object(place_of(*e.clearance)) : py::object(py::none());
      parts.append(py::make_tuple(e.id, e.type, e.name, e.file, e.key, e.source, place_of(e.mesh), from_pose(e.pose),
                                  e.precision_floor, clearance));
    }
    return parts;
  };
  const py::list elements = parts_of(model.elements);
  py::list storeys;
  for (const Storey& storey : model.storeys) storeys.append(py::make_tuple(from_text(storey.name), storey.height));
  py::list lines;
  for (const GridLine& line : model.grid_lines)
    lines.append(py::make_tuple(from_text(line.tag), from_points(line.points), line.family, line.grid));
  return py::make_tuple(sources, meshes, elements, py::make_tuple(parts_of(model.spaces), storeys, lines));
}

Model model_from_parts(Object sources, const py::list& meshes, Object elements, const py::tuple& plan) {
  Model model;
  for (const py::handle item : sources) {
    const auto source = item.cast<py::tuple>();
    model.sources.push_back({to_path(source[0]), to_text(source[1], "a source")});
  }
  const auto add_elements = [&](Object parts, std::vector<Element>& list) {
    for (const py::handle item : parts) {
      const auto e = item.cast<py::tuple>();
      const auto text = [&](std::size_t k) { return to_text(e[k], "a label"); };
      const auto mesh = [&](std::size_t k) { return std::get<Mesh>(to_shape(meshes[to_count(e[k], "a mesh")])); };
      list.push_back({{text(0), text(1), text(2), text(3), text(4), to_count(e[5], "a source")},
                      mesh(6),
                      to_pose(e[7], "pose"),
                      to_number(e[8], "a precision floor")});
      if (e.size() > 9 && !e[9].is_none()) list.back().clearance = mesh(9);
    }
  };
  add_elements(elements, model.elements);
  add_elements(plan[0], model.spaces);
  for (const py::handle item : py::object(plan[1])) {
    const auto storey = item.cast<py::tuple>();
    model.storeys.push_back({to_text(storey[0], "a storey"), to_number(storey[1], "a height")});
  }
  for (const py::handle item : py::object(plan[2])) {
    const auto line = item.cast<py::tuple>();
    model.grid_lines.push_back({to_text(line[0], "a tag"), to_points(line[1], "a grid line"),
                                to_count(line[2], "a family"), to_count(line[3], "a grid")});
  }
  return model;
}

HeldReport restore_report(const std::string& json, Object sources, const py::list& meshes, Object elements,
                          const py::tuple& plan) {
  HeldReport held{checked(report_from_json(json)),
                  std::make_shared<Model>(model_from_parts(sources, meshes, elements, plan))};
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < held.model->elements.size() + held.model->spaces.size(); ++i)
    places.emplace(held.model->element_or_space(i).key, i);
  for (Clash& clash : held.report.clashes) {
    for (ReportedElement* side : {&clash.a, &clash.b}) {
      const auto found = places.find(side->key);
      if (found == places.end()) raise({"the report names an element that its model lacks: " + side->key});
      side->index = found->second;
    }
  }
  return held;
}

}  // namespace

void bind_report(py::module_& module) {
  py::class_<HeldReport>(module, "Report")
      .def("json", report_json)
      .def("write", write_to)
      .def("decide", with_decision)
      .def("regroup", regrouped)
      .def("merge", merged_with)
      .def("model_parts", model_parts);
  module.def("restore_report", restore_report);
}

}  // namespace impinge::python
