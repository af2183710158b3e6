#include "impinge/report/request.h"

#include <algorithm>

#include "impinge/report/rule_file.h"
#include "rules/model_paths.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

Result<RuleFile> rules_named(const std::optional<std::string>& name) {
  if (!name) return RuleFile{{}, {}, {Rule{}}};
  if (*name == "disciplines") return RuleFile{{}, {}, discipline_rules()};
  Result<RuleFile> file = read_rule_file(*name);
  if (file || file.error().code != ErrorCode::not_found) return file;
  return Error{file.error().message + suggestion(*name, {"disciplines"}), ErrorCode::not_found};
}

Result<RuleFile> rules_for(const CheckRequest& request) {
  Result<RuleFile> file = rules_named(request.rules);
  if (!file) return file;
  for (Rule& rule : file->rules) {
    rule.tolerance = request.tolerance.value_or(rule.tolerance);
    rule.touch = rule.touch || request.touch;
    if (!request.clearance || rule.mode == RuleMode::duplicate || rule.mode == RuleMode::zone) continue;
    rule.clearance = *request.clearance;
    rule.mode = rule.clearance != 0 ? RuleMode::clearance : RuleMode::hard;
  }
  Exclusions& exclusions = file->exclusions;
  exclusions.types.insert(exclusions.types.end(), request.excluded_types.begin(), request.excluded_types.end());
  exclusions.elements.insert(exclusions.elements.end(), request.excluded_elements.begin(),
                             request.excluded_elements.end());
  if (request.no_exclusions) exclusions = Exclusions::none();
  return file;
}

/// Narrows the rules to the request's selectors, and to `files` against `against` if there are any of the latter.
CheckOptions options_for(const CheckRequest& request, const RuleFile& rules, const std::vector<std::string>& files,
                         const std::vector<std::string>& against) {
  CheckOptions options{rules.rules, std::nullopt, rules.exclusions};
  Selection a{{request.selector_a.value_or("")}};
  if (!against.empty()) a.front().files = files;
  const Selection b{{request.selector_b.value_or(""), false, against}};
  const bool has_b = request.selector_b || !against.empty();
  if (!request.rules) {
    options.rules.front().a = a;
    if (has_b) options.rules.front().b = b;
  } else if (has_b || request.selector_a) {
    options.scope = Scope{a, has_b ? b : a};
  }
  return options;
}

}  // namespace

Result<CheckPlan> plan_check(const CheckRequest& request) {
  const Result<RuleFile> file = rules_for(request);
  if (!file) return file.error();
  CheckPlan plan{
      .reading = {request.mesh_unit.value_or(file->mesh_unit.value_or(1)), request.alignment, {}, file->sources}};
  ModelPaths paths;
  const auto add_side = [&](const ModelInputs& side) {
    std::vector<std::string> names;
    const auto add_name = [&](const std::string& name) {
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    };
    for (const std::filesystem::path& path : side.files) add_name(paths.add(path));
    for (const Element& element : side.elements) add_name(plan.inputs.elements.emplace_back(element).file);
    return names;
  };
  const std::vector<std::string> first = add_side(request.models.empty() ? ModelInputs{file->models} : request.models);
  if (first.empty()) return Error{"there is no model to check: name one or more files, or list them in the rule file"};
  plan.options = options_for(request, *file, first, add_side(request.against));
  plan.inputs.files = paths.all();
  return plan;
}

Result<Model> CheckPlan::load(const Executor& executor) const {
  Result<Model> model = inputs.files.empty() ? Model{} : load_model(inputs.files, reading, executor);
  if (!model || inputs.elements.empty()) return model;
  Model built = make_model(inputs.elements);
  for (Element& element : built.elements) {
    element.source += model->sources.size();
    model->elements.push_back(std::move(element));
  }
  model->sources.insert(model->sources.end(), built.sources.begin(), built.sources.end());
  model->assign_keys();
  return model;
}

}  // namespace impinge
