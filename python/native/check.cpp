#include "impinge/clash/check.h"
#include "bindings.h"
#include "held_report.h"
#include "impinge/clash/names.h"
#include "impinge/load/inspect.h"
#include "impinge/load/load.h"
#include "impinge/report/json.h"
#include "impinge/report/openings.h"
#include "impinge/report/request.h"
#include "impinge/report/write.h"
#include "interruptible.h"
#include "model_options.h"

namespace impinge::python {
namespace {

/// Metres, or text with a unit.
std::optional<double> to_length(Object value, const std::string& name) {
  if (value.is_none()) return std::nullopt;
  if (!py::isinstance<py::str>(value)) return to_number(value, name);
  const Result<double> parsed = parse_length(to_text(value, name));
  if (!parsed) raise({name + ": " + parsed.error().message});
  return *parsed;
}

std::vector<ExcludedPair> to_excluded(Object pairs, const std::string& name) {
  std::vector<ExcludedPair> excluded;
  for (const py::handle item : pairs) {
    if ((!PyTuple_Check(item.ptr()) && !PyList_Check(item.ptr())) || py::len(item) != 2) {
      raise({name + " must be a list of pairs"});
    }
    const py::tuple pair(py::reinterpret_borrow<py::object>(item));
    excluded.push_back({to_text(pair[0], "a side in " + name), to_text(pair[1], "a side in " + name)});
  }
  return excluded;
}

/// Takes paths, and tuples of a name, a mesh, a pose and a file's name.
ModelInputs to_inputs(Object side) {
  ModelInputs inputs;
  for (const py::handle item : side) {
    if (!py::isinstance<py::tuple>(item)) {
      inputs.files.push_back(to_path(item));
      continue;
    }
    const auto parts = item.cast<py::tuple>();
    inputs.elements.push_back(make_element(to_text(parts[0], "name"), std::get<Mesh>(to_shape(parts[1])),
                                           to_pose(parts[2], "pose"), to_text(parts[3], "file")));
  }
  return inputs;
}

CheckRequest to_request(Object models, Object against, const py::dict& given) {
  const auto text = [&](const char* name) {
    return given[name].is_none() ? std::nullopt : std::optional(to_text(given[name], name));
  };
  return {to_inputs(models),
          to_inputs(against),
          given["rules"].is_none() ? std::nullopt : std::optional(to_path(given["rules"]).string()),
          text("a"),
          text("b"),
          to_length(given["tolerance"], "tolerance"),
          to_length(given["clearance"], "clearance"),
          to_flag(given["touch"]),
          !to_flag(given["exclusions"]),
          to_excluded(given["exclude_types"], "exclude_types"),
          to_excluded(given["exclude_elements"], "exclude_elements"),
          to_unit(given["units"]),
          to_alignment(given["align"])};
}

std::optional<Report> to_previous(Object previous) {
  if (previous.is_none()) return std::nullopt;
  if (py::isinstance<HeldReport>(previous)) {
    // As if read from a file, so that no element's index points into the earlier model.
    return checked(report_from_json(to_json(previous.cast<const HeldReport&>().report)));
  }
  return checked(read_report(to_path(previous)));
}

HeldReport check_models(Object models, Object against, const py::dict& given) {
  CheckPlan plan = checked(plan_check(to_request(models, against, given)));
  const std::optional<Report> previous = to_previous(given["previous"]);
  if (previous) plan.options.previous = &*previous;
  if (previous && !py::isinstance<HeldReport>(given["previous"])) {
    plan.options.previous_name = to_path(given["previous"]).filename().string();
  }
  const Interruptible pool(given["threads"]);
  const auto model = std::make_shared<const Model>(checked(pool.run([&] { return plan.load(pool); })));
  return {checked(pool.run([&] { return check(*model, plan.options, pool); })), model};
}

/// Something that was found of a model, and the files that no output may replace.
template <typename Found>
struct HeldWithModel {
  std::vector<std::filesystem::path> inputs;
  std::shared_ptr<const Model> model;
  Found found;
};
using HeldSchedule = HeldWithModel<OpeningSchedule>;
using HeldInspection = HeldWithModel<std::vector<ElementFigures>>;

CheckPlan plan_to_read(Object models, Object against, const py::dict& given) {
  return checked(plan_check({.models = to_inputs(models),
                             .against = to_inputs(against),
                             .mesh_unit = to_unit(given["units"]),
                             .alignment = to_alignment(given["align"])}));
}

HeldSchedule schedule_openings(Object models, Object against, const py::dict& given) {
  const CheckPlan plan = plan_to_read(models, against, given);
  const OpeningOptions options = opening_options(plan, to_length(given["margin"], "margin"));
  const Interruptible pool(given["threads"]);
  const auto model = std::make_shared<const Model>(checked(pool.run([&] { return plan.load(pool); })));
  return {plan.inputs.files, model, checked(pool.run([&] { return find_openings(*model, options, pool); }))};
}

void write_schedule(const HeldSchedule& held, Object paths, Object bcf_version, Object threads) {
  const BcfOptions bcf = to_bcf_options(bcf_version);
  const Interruptible pool(threads);
  for (const py::handle given : paths) {
    const std::filesystem::path path = to_path(given);
    checked(check_openings_path(path, held.inputs));
    checked(pool.run([&] { return write_openings(path, held.found, *held.model, bcf, pool); }));
  }
}

HeldInspection inspect_models(Object models, const py::dict& given) {
  const CheckPlan plan = plan_to_read(models, py::list(), given);
  const Interruptible pool(given["threads"]);
  const auto model = std::make_shared<const Model>(checked(pool.run([&] { return plan.load(pool); })));
  return {plan.inputs.files, model, pool.run([&] { return inspect(*model, pool); })};
}

void write_figures(const HeldInspection& held, Object paths) {
  for (const py::handle given : paths) {
    const std::filesystem::path path = to_path(given);
    checked(check_inspection_path(path, held.inputs));
    checked(without_gil([&] { return write_inspection(path, *held.model, held.found); }));
  }
}

}  // namespace

void bind_check(py::module_& module) {
  py::class_<HeldSchedule>(module, "Schedule")
      .def("json", [](const HeldSchedule& held) { return py::bytes(to_json(held.found)); })
      .def("write", write_schedule);
  py::class_<HeldInspection>(module, "Inspection")
      .def("json", [](const HeldInspection& held) { return py::bytes(inspection_json(*held.model, held.found)); })
      .def("summary", [](const HeldInspection& held) { return from_text(inspection_summary(*held.model, held.found)); })
      .def("write", write_figures);
  module.def("check", check_models);
  module.def("openings", schedule_openings);
  module.def("inspect", inspect_models);
}

}  // namespace impinge::python
