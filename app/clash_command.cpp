#include "clash_command.h"

#include <cstdio>

#include "clash/selector.h"
#include "clash/text.h"
#include "common.h"
#include "impinge/clash/names.h"
#include "impinge/report/json.h"
#include "impinge/report/rule_file.h"
#include "impinge/report/write.h"
#include "report/model_paths.h"
#include "summary.h"

namespace impinge::app {
namespace {

Result<RuleFile> rules_for(const ClashArguments& arguments) {
  if (!arguments.rules) return RuleFile{{}, {}, {Rule{}}};
  if (*arguments.rules == "disciplines") return RuleFile{{}, {}, discipline_rules()};
  Result<RuleFile> file = read_rule_file(*arguments.rules);
  if (file || file.error().kind != ErrorKind::io) return file;
  return Error{file.error().message + suggestion(*arguments.rules, {"disciplines"}), ErrorKind::io};
}

/// A flag wins over the rule file.
void apply_flags(const ClashArguments& arguments, RuleFile& file) {
  for (Rule& rule : file.rules) {
    rule.tolerance = arguments.tolerance.value_or(rule.tolerance);
    rule.touch = rule.touch || arguments.touch;
    if (!arguments.clearance || rule.mode == RuleMode::duplicate) continue;
    rule.clearance = *arguments.clearance;
    rule.mode = rule.clearance > 0 ? RuleMode::clearance : RuleMode::hard;
  }
  Exclusions& exclusions = file.exclusions;
  exclusions.types.insert(exclusions.types.end(), arguments.excluded_types.begin(), arguments.excluded_types.end());
  exclusions.elements.insert(exclusions.elements.end(), arguments.excluded_elements.begin(),
                             arguments.excluded_elements.end());
  if (arguments.no_exclusions) exclusions = Exclusions::none();
  if (arguments.mesh_unit) file.mesh_unit = arguments.mesh_unit;
}

/// Settles the models to read, and the two sides that `--against`, `--a` and `--b` make of them.
Result<> choose_sides(const ClashArguments& arguments, std::vector<std::filesystem::path>& models,
                      CheckOptions& options) {
  Subset a{arguments.selector_a.value_or("")};
  Subset b{arguments.selector_b.value_or("")};
  if (const Result<Selector> parsed = Selector::parse(a.selector); !parsed)
    return Error{"--a: " + parsed.error().message};
  if (const Result<Selector> parsed = Selector::parse(b.selector); !parsed)
    return Error{"--b: " + parsed.error().message};
  if (!arguments.files.empty()) models.clear();
  for (const std::string& file : arguments.files) add_model_path(models, file);
  if (models.empty()) return Error{"no model to check: name one or more files, or list them in the rule file"};
  if (models.size() < arguments.files.size()) warn("a file that is given twice is read once");
  if (!arguments.against.empty()) a.files.assign(models.begin(), models.end());
  for (const std::string& file : arguments.against) b.files.push_back(add_model_path(models, file));

  const bool has_b = arguments.selector_b || !arguments.against.empty();
  if (!arguments.rules) {
    options.rules.front().a = {a};
    if (has_b) options.rules.front().b = Selection{b};
  } else if (has_b || arguments.selector_a) {
    options.scope = Scope{{a}, {has_b ? b : a}};
  }
  return {};
}

int apply_gates(const Report& report, const std::vector<Gate>& gates) {
  int status = exit_done;
  for (const Gate gate : gates) {
    const std::size_t failures = count_failures(report, gate);
    if (failures == 0) continue;
    const std::string what =
        gate == Gate::unchecked ? counted(failures, "element") : counted(failures, "clash", "clashes");
    const bool all_new = gate == Gate::added && !report.compared;
    std::fflush(stdout);
    std::fprintf(stderr, "failed on %s: %s%s\n", std::string(name_of(gate)).c_str(), what.c_str(),
                 all_new ? " (without --previous, every clash is new)" : "");
    status = exit_gate_failed;
  }
  return status;
}

}  // namespace

int run_clash(const ClashArguments& arguments) {
  Result<RuleFile> file = rules_for(arguments);
  if (!file) return fail(file.error());
  apply_flags(arguments, *file);
  CheckOptions options{file->rules, std::nullopt, file->exclusions};
  if (const Result<> chosen = choose_sides(arguments, file->models, options); !chosen) return fail(chosen.error());
  if (const Result<> usable = check_outputs(arguments.outputs, file->models); !usable) return fail(usable.error());
  const Result<Report> previous = arguments.previous ? read_report(*arguments.previous) : Report{};
  if (!previous) return fail(previous.error());
  if (arguments.previous) options.previous = &*previous;

  RunOptions run = arguments;
  run.mesh_unit = file->mesh_unit;
  Progress progress(run.threads);
  const Result<FinishedRun> done = load_and_check(file->models, run, options, progress);
  if (!done) return fail(done.error());
  print_summary(done->report, arguments.rows);
  const int written = write_outputs(run.outputs, progress, [&](const std::string& path) {
    return write_report(path, done->report, done->model, {run.bcf_version}, progress);
  });
  return written != exit_done ? written : apply_gates(done->report, arguments.gates);
}

}  // namespace impinge::app
