#include <algorithm>

#include "bindings.h"
#include "held_report.h"
#include "impinge/clash/check.h"
#include "impinge/clash/names.h"
#include "impinge/load/load.h"
#include "impinge/report/json.h"
#include "impinge/report/rule_file.h"
#include "interruptible.h"
#include "report/model_paths.h"

namespace impinge::python {
namespace {

/// Metres, or text with a unit.
double to_length(Object value, const std::string& name) {
  if (!py::isinstance<py::str>(value)) return to_number(value, name);
  const Result<double> parsed = parse_length(to_text(value, name));
  if (!parsed) raise({name + ": " + parsed.error().message});
  return *parsed;
}

RuleFile to_rules(const py::dict& given) {
  const py::object rules = given["rules"];
  RuleFile file{{}, {}, {Rule{}}};
  if (rules.equal(py::str("disciplines"))) {
    file.rules = discipline_rules();
  } else if (!rules.is_none()) {
    file = checked(read_rule_file(to_path(rules)));
  }
  for (Rule& rule : file.rules) {
    if (!given["tolerance"].is_none()) rule.tolerance = to_length(given["tolerance"], "tolerance");
    rule.touch = rule.touch || to_flag(given["touch"]);
    if (given["clearance"].is_none() || rule.mode == RuleMode::duplicate) continue;
    rule.clearance = to_length(given["clearance"], "clearance");
    rule.mode = rule.clearance != 0 ? RuleMode::clearance : RuleMode::hard;
  }
  if (!to_flag(given["exclusions"])) file.exclusions = Exclusions::none();
  if (!given["units"].is_none()) file.mesh_unit = checked(parse_unit(to_text(given["units"], "units")));
  return file;
}

Alignment to_alignment(Object value) {
  const std::string name = to_text(value, "align");
  if (name == "auto") return Alignment::automatic;
  if (name != "local" && name != "map") raise({R"(align must be "auto", "local" or "map")"});
  return name == "local" ? Alignment::local : Alignment::map;
}

/// Everything to check: files to read, and elements that are in memory.
struct Inputs {
  std::vector<std::filesystem::path> paths;
  std::vector<Element> elements;

  /// Takes paths, and tuples of a name, a mesh, a pose and a file's name. Returns the files that they are in.
  std::vector<std::string> add(Object side) {
    std::vector<std::string> files;
    for (const py::handle item : side) {
      std::string file = py::isinstance<py::tuple>(item) ? add_element(item.cast<py::tuple>())
                                                         : add_model_path(paths, to_path(item).string());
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
    Result<Model> model = paths.empty() ? Model{} : load_model(paths, options, executor);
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

void set_sides(CheckOptions& options, const py::dict& given, std::vector<std::string> files_a,
               std::vector<std::string> files_b) {
  const auto selector = [&](const char* name) { return given[name].is_none() ? "" : to_text(given[name], name); };
  if (files_b.empty()) files_a.clear();
  const Selection a{{selector("a"), false, std::move(files_a)}};
  const Selection b{{selector("b"), false, std::move(files_b)}};
  const bool has_b = !given["b"].is_none() || !b.front().files.empty();
  if (given["rules"].is_none()) {
    options.rules.front().a = a;
    if (has_b) options.rules.front().b = b;
  } else if (has_b || !given["a"].is_none()) {
    options.scope = Scope{a, has_b ? b : a};
  }
}

std::optional<Report> to_previous(Object previous) {
  if (previous.is_none()) return std::nullopt;
  if (py::isinstance<HeldReport>(previous)) {
    // As if read from a file, so that no element's index points into the earlier model.
    return checked(report_from_json(to_json(previous.cast<const HeldReport&>().report)));
  }
  return checked(read_report(to_path(previous)));
}

HeldReport check_models(const py::list& models, Object against, const py::dict& given) {
  const RuleFile file = to_rules(given);
  Inputs inputs;
  if (models.empty()) inputs.paths = file.models;
  const std::vector<std::string> files_a =
      models.empty() ? std::vector<std::string>(file.models.begin(), file.models.end()) : inputs.add(models);
  if (files_a.empty()) raise({"there is no model to check"});

  const std::optional<Report> previous = to_previous(given["previous"]);
  CheckOptions options{.rules = file.rules, .exclusions = file.exclusions, .previous = previous ? &*previous : nullptr};
  set_sides(options, given, files_a, inputs.add(against));
  const LoadOptions reading{file.mesh_unit.value_or(1), to_alignment(given["align"])};

  const Interruptible pool(given["threads"]);
  const auto model = std::make_shared<const Model>(checked(pool.run([&] { return inputs.load(reading, pool); })));
  return {checked(pool.run([&] { return check(*model, options, pool); })), model};
}

}  // namespace

void bind_check(py::module_& module) { module.def("check", check_models); }

}  // namespace impinge::python
