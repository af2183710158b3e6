#include <algorithm>

#include "bindings.h"
#include "held_report.h"
#include "impinge/clash/check.h"
#include "impinge/clash/names.h"
#include "impinge/load/load.h"
#include "impinge/report/json.h"
#include "interruptible.h"
#include "job/check_request.h"
#include "rules/model_paths.h"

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

CheckRequest to_request(const py::dict& given) {
  const auto selector = [&](const char* name) {
    return given[name].is_none() ? std::nullopt : std::optional(to_text(given[name], name));
  };
  return {given["rules"].is_none() ? std::nullopt : std::optional(to_path(given["rules"]).string()),
          selector("a"),
          selector("b"),
          to_length(given["tolerance"], "tolerance"),
          to_length(given["clearance"], "clearance"),
          to_flag(given["touch"]),
          !to_flag(given["exclusions"]),
          to_excluded(given["exclude_types"], "exclude_types"),
          to_excluded(given["exclude_elements"], "exclude_elements")};
}

Alignment to_alignment(Object value) {
  const std::string name = to_text(value, "align");
  if (name == "auto") return Alignment::automatic;
  if (name != "local" && name != "map") raise({R"(align must be "auto", "local" or "map")"});
  return name == "local" ? Alignment::local : Alignment::map;
}

/// Everything to check: files to read, and elements that are in memory.
struct Inputs {
  ModelPaths paths;
  std::vector<Element> elements;

  /// Takes paths, and tuples of a name, a mesh, a pose and a file's name. Returns the files that they are in.
  std::vector<std::string> add(Object side) {
    std::vector<std::string> files;
    for (const py::handle item : side) {
      std::string file =
          py::isinstance<py::tuple>(item) ? add_element(item.cast<py::tuple>()) : paths.add(to_path(item));
      if (std::find(files.begin(), files.end(), file) == files.end()) files.push_back(std::move(file));
    }
    return files;
  }

  std::string add_element(const py::tuple& item) {
    const Mesh& mesh = std::get<Mesh>(to_shape(item[1]));
    elements.push_back(
        make_element(to_text(item[0], "name"), mesh, to_pose(item[2], "pose"), to_text(item[3], "file")));
    return elements.back().file;
  }

  Result<Model> load(const LoadOptions& options, const Executor& executor) {
    Result<Model> model = paths.all().empty() ? Model{} : load_model(paths.all(), options, executor);
    if (!model || elements.empty()) return model;
    Model built = make_model(std::move(elements));
    for (Element& element : built.elements) {
      element.source += model->sources.size();
      model->elements.push_back(std::move(element));
    }
    model->sources.insert(model->sources.end(), built.sources.begin(), built.sources.end());
    model->assign_keys();
    return model;
  }
};

std::optional<Report> to_previous(Object previous) {
  if (previous.is_none()) return std::nullopt;
  if (py::isinstance<HeldReport>(previous)) {
    // As if read from a file, so that no element's index points into the earlier model.
    return checked(report_from_json(to_json(previous.cast<const HeldReport&>().report)));
  }
  return checked(read_report(to_path(previous)));
}

HeldReport check_models(const py::list& models, Object against, const py::dict& given) {
  const CheckRequest request = to_request(given);
  RuleFile file = checked(rules_for(request));
  if (!given["units"].is_none()) file.mesh_unit = checked(parse_unit(to_text(given["units"], "units")));
  Inputs inputs;
  std::vector<std::string> files_a = inputs.add(models);
  if (models.empty()) {
    for (const std::filesystem::path& path : file.models) files_a.push_back(inputs.paths.add(path));
  }
  if (files_a.empty()) raise({"there is no model to check"});

  const std::optional<Report> previous = to_previous(given["previous"]);
  CheckOptions options = options_for(request, file, files_a, inputs.add(against));
  if (previous) options.previous = &*previous;
  if (previous && !py::isinstance<HeldReport>(given["previous"])) {
    options.previous_name = to_path(given["previous"]).filename().string();
  }
  const LoadOptions reading{file.mesh_unit.value_or(1), to_alignment(given["align"]), {}, file.sources};

  const Interruptible pool(given["threads"]);
  const auto model = std::make_shared<const Model>(checked(pool.run([&] { return inputs.load(reading, pool); })));
  return {checked(pool.run([&] { return check(*model, options, pool); })), model};
}

}  // namespace

void bind_check(py::module_& module) { module.def("check", check_models); }

}  // namespace impinge::python
