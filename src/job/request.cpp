#include "job/check_request.h"

#include "text/phrases.h"

namespace impinge {
namespace {

Result<RuleFile> rules_named(const std::optional<std::string>& name) {
  if (!name) return RuleFile{{}, {}, {Rule{}}};
  if (*name == "disciplines") return RuleFile{{}, {}, discipline_rules()};
  Result<RuleFile> file = read_rule_file(*name);
  if (file || file.error().code != ErrorCode::not_found) return file;
  return Error{file.error().message + suggestion(*name, {"disciplines"}), ErrorCode::not_found};
}

}  // namespace

Result<RuleFile> rules_for(const CheckRequest& request) {
  Result<RuleFile> file = rules_named(request.rules);
  if (!file) return file;
  for (Rule& rule : file->rules) {
    rule.tolerance = request.tolerance.value_or(rule.tolerance);
    rule.touch = rule.touch || request.touch;
    if (!request.clearance || rule.mode == RuleMode::duplicate) continue;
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

}  // namespace impinge
