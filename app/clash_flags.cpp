#include <CLI/CLI.hpp>

#include <memory>

#include "clash_command.h"
#include "common.h"
#include "ifcclash_command.h"
#include "impinge/clash/names.h"
#include "openings_command.h"
#include "review_command.h"

// The flags of the three commands for coordinators. They share a file because CLI11 is slow to compile.
namespace impinge::app {
namespace {

constexpr const char* clash_examples = R"(Examples:
  impinge clash structure.ifc services.ifc -o report.html
  impinge clash services.ifc --against structure.ifc --clearance 50mm
  impinge clash model.ifc --a IfcPipeSegment --b "IfcWall, IfcSlab"
  impinge clash *.ifc --rules disciplines -o week1.json -o week1.bcf
  impinge clash --rules rules.toml --previous week1.json -o week2.json --fail-on new
  impinge clash --rules rules.toml --previous week2.json --only assignee=Heating -o heating.bcf

Lengths take a unit: 2mm, 0.05m, 1in.
Exit status: 0 done; 1 a --fail-on condition holds; 2 bad usage or input.)";

constexpr const char* review_examples = R"(Examples:
  impinge review week1.json                     list the groups
  impinge review week1.json g3fa9               list the clashes of one group
  impinge review week1.json g3fa9 --approve --comment "Sleeves are ordered"
  impinge review week1.json c07b2 c91e4 --reviewed --assignee Structure
  impinge review week1.json g3fa9 g71c0 --join --name "Corridor ducts"
  impinge review week1.json --merge decisions.json --merge reply.bcf

Decisions carry over with: impinge clash ... --previous week1.json)";

constexpr const char* ifcclash_examples = R"(Examples:
  impinge ifcclash sets.json -o clashes.json
  impinge ifcclash sets.json -o clashes.bcf -o clashes.html)";

/// Adds a flag whose one value goes to `store`.
CLI::Option* add_text_flag(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                           const std::function<void(const std::string&)>& store) {
  const auto store_all = [store](const CLI::results_t& given) {
    for (const std::string& text : given) store(text);
    return true;
  };
  return command.add_option(name, store_all, help)->type_name(type);
}

CLI::Option* add_text_flag(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                           std::optional<std::string>& value) {
  return add_text_flag(command, name, type, help, [&value](const std::string& text) { value = text; });
}

/// Each use takes one value, so that the files may follow it.
CLI::Option* add_repeated_flag(CLI::App& command, const std::string& name, const std::string& type,
                               const std::string& help, std::vector<std::string>& values) {
  return add_text_flag(command, name, type, help, [&values](const std::string& text) { values.push_back(text); })
      ->take_all();
}

CLI::Option* add_list(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                      std::vector<std::string>& values) {
  return add_repeated_flag(command, name, type, help, values)->expected(1, -1)->allow_extra_args();
}

void add_pair_flag(CLI::App& command, const std::string& name, const std::string& help,
                   std::vector<ExcludedPair>& pairs) {
  const auto store = [&pairs](const CLI::results_t& given) {
    for (std::size_t i = 0; i + 1 < given.size(); i += 2) pairs.push_back({given[i], given[i + 1]});
    return given.size() % 2 == 0;
  };
  command.add_option(name, store, help)->type_name("A B")->type_size(2)->take_all();
}

void add_rows_flag(CLI::App& command, std::size_t& rows, const std::string& help) {
  add_text_flag(command, "--top", "N", help, [&rows](const std::string& text) {
    if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos) {
      throw CLI::ValidationError("--top", in_quotes(text) + " is not a whole number");
    }
    rows = std::stoul(text);
  });
}

void add_only_flag(CLI::App& command, std::vector<std::string>& filters) {
  add_repeated_flag(command, "--only", "KEY=VALUE",
                    "Narrow all but JSON to an assignee, severity, rule, storey, state, decision, issue or top N",
                    filters);
}

void add_file_flags(CLI::App& command, RunOptions& options, const std::string& output_help) {
  add_repeated_flag(command, "-o,--output", "FILE", output_help, options.outputs);
  add_text_flag(command, "--bcf-version", "2.1|3.0", "Version of BCF files (default: 2.1)",
                [&options](const std::string& text) {
                  if (text != "2.1" && text != "3.0" && text != "3") {
                    throw CLI::ValidationError("--bcf-version", in_quotes(text) + " is not 2.1 or 3.0");
                  }
                  options.write.bcf.version = text == "2.1" ? BcfVersion::v2_1 : BcfVersion::v3_0;
                });
  add_units_flag(command, options.mesh_unit);
  add_align_flag(command, options.alignment);
  add_threads_flag(command, options.threads);
}

void add_run_flags(CLI::App& command, RunOptions& options, const std::string& output_help) {
  add_file_flags(command, options, output_help);
  command.add_flag("--whole-model", options.write.html.whole_model,
                   "Put every element's shape in the page, not only those near a clash");
  add_only_flag(command, options.write.only);
}

void add_gate_flag(CLI::App& command, std::vector<Gate>& gates) {
  const auto store = [&gates](const std::string& text) {
    const Result<Gate> gate = from_name<Gate>(text);
    if (!gate) throw CLI::ValidationError("--fail-on", gate.error().message);
    gates.push_back(*gate);
  };
  add_text_flag(command, "--fail-on", "WHAT", "Exit with 1 on hard, clearance, new or unchecked; may be repeated",
                store)
      ->take_all()
      ->delimiter(',');
}

}  // namespace

void add_clash_command(CLI::App& app, int& exit_status) {
  const auto arguments = std::make_shared<ClashArguments>();
  CLI::App& command = *app.add_subcommand("clash", "Find and measure the clashes in IFC, OBJ, STL and glTF models");
  add_list(command, "FILE", "", "Models; every pair of their elements is checked", arguments->files);
  add_list(command, "--against", "FILE", "Check the models only against these", arguments->against);
  add_text_flag(command, "--a", "SELECTOR", "Check only these elements, such as \"IfcPipeSegment, location=Roof\"",
                arguments->request.selector_a);
  add_text_flag(command, "--b", "SELECTOR", "Check them only against these", arguments->request.selector_b);
  add_text_flag(command, "--rules", "FILE", "A TOML rule file, or \"disciplines\" for the built-in matrix",
                arguments->request.rules);
  add_length_flag(
      command, "--tolerance", arguments->request.tolerance,
      "An overlap no deeper than this only touches, and a tight fit no thicker is only counted (default: 2mm)");
  add_length_flag(command, "--clearance", arguments->request.clearance, "Also list pairs that are closer than this");
  command.add_flag("--touch", arguments->request.touch, "Also list pairs that only touch");
  command.add_flag("--no-exclusions", arguments->request.no_exclusions,
                   "List what hosts, assemblies, ports and the like explain");
  add_pair_flag(command, "--exclude-types", "Hide clashes between two classes or selectors",
                arguments->request.excluded_types);
  add_pair_flag(command, "--exclude-elements", "Hide the clash between two ids", arguments->request.excluded_elements);
  add_text_flag(command, "--previous", "FILE", "An earlier JSON report: show changes, keep decisions",
                arguments->previous);
  add_gate_flag(command, arguments->gates);
  add_rows_flag(command, arguments->rows, "Rows in each list of the summary (default: 10)");
  add_run_flags(command, *arguments, "Write .json, .html, .bcf, .csv or .xlsx; may be repeated");
  command.footer(clash_examples);
  command.callback([arguments, &exit_status] { exit_status = run_clash(*arguments); });
}

void add_openings_command(CLI::App& app, int& exit_status) {
  const auto arguments = std::make_shared<OpeningsArguments>();
  CLI::App& command =
      *app.add_subcommand("openings", "List the holes that services need in walls, slabs, roofs and beams");
  add_list(command, "FILE", "", "Models with the services, their hosts and any provisions for voids", arguments->files)
      ->required();
  add_list(command, "--against", "FILE", "Take the hosts only from these, and the services from the others",
           arguments->against);
  add_length_flag(command, "--margin", arguments->margin, "Room around services and their insulation (default: 25mm)");
  add_rows_flag(command, arguments->rows, "Rows in each list of the summary (default: 10)");
  add_file_flags(command, *arguments,
                 "Write .json, .csv, .xlsx, .bcf, .html, or provisions for voids as .ifc; may be repeated");
  command.callback([arguments, &exit_status] { exit_status = run_openings(*arguments); });
}

void add_review_command(CLI::App& app, int& exit_status) {
  const auto arguments = std::make_shared<ReviewArguments>();
  CLI::App& command = *app.add_subcommand("review", "List a report's groups, and record decisions in it");
  add_text_flag(command, "REPORT", "", "A JSON report, changed in place unless -o names another",
                [arguments](const std::string& text) { arguments->report = text; })
      ->required();
  add_list(command, "ID", "", "Clashes or groups; the first four or more characters will do", arguments->ids);
  const auto add_status = [&](const std::string& name, DecisionStatus status, const std::string& help) {
    return command.add_flag_callback(
        name, [arguments, status] { arguments->change.status = status; }, help);
  };
  CLI::Option* approve =
      add_status("--approve", DecisionStatus::approved, "Accept them, until their overlap grows or moves");
  CLI::Option* reviewed =
      add_status("--reviewed", DecisionStatus::reviewed, "Mark them as seen, and still to be mended");
  add_status("--open", DecisionStatus::open, "Take back either")
      ->excludes(approve)
      ->excludes(reviewed->excludes(approve));
  add_text_flag(command, "--comment", "TEXT", "Add a comment", arguments->change.comment);
  add_text_flag(command, "--assignee", "TEXT", "Set who is to act", arguments->change.assignee);
  add_text_flag(command, "--due", "DATE", "Set by when, as 2026-03-20", arguments->change.due);
  add_text_flag(command, "--author", "NAME", "Who decides, for the history", [arguments](const std::string& text) {
    arguments->change.author = text;
  })->envname("IMPINGE_AUTHOR");
  const auto add_regrouping = [&](const std::string& name, Regrouping how, const std::string& help) {
    return command.add_flag_callback(
        name, [arguments, how] { arguments->regrouping = how; }, help);
  };
  CLI::Option* join = add_regrouping("--join", Regrouping::merge, "Merge them into the group of the first");
  CLI::Option* split = add_regrouping("--split", Regrouping::split, "Move them to a new group of their own");
  add_regrouping("--ungroup", Regrouping::reset, "Let the next check group them again")
      ->excludes(join)
      ->excludes(split->excludes(join));
  add_text_flag(command, "--name", "TEXT", "Name their group", arguments->change.title);
  command.add_flag("--all", arguments->all, "Every clash that passes --only, in place of ids");
  add_only_flag(command, arguments->only);
  add_repeated_flag(command, "--merge", "FILE", "Add what another JSON report or a BCF reply says", arguments->merged);
  command.add_flag("--drop-not-retested", arguments->drop_not_retested,
                   "Stop carrying clashes whose elements are gone");
  add_rows_flag(command, arguments->rows, "Groups to list (default: 50)");
  add_repeated_flag(command, "-o,--output", "FILE", "Write .json, .csv or .xlsx; may be repeated", arguments->outputs);
  command.footer(review_examples);
  command.callback([arguments, &exit_status] { exit_status = run_review(*arguments); });
}

void add_ifcclash_command(CLI::App& app, int& exit_status) {
  const auto arguments = std::make_shared<IfcClashArguments>();
  CLI::App& command =
      *app.add_subcommand("ifcclash", "Run a file of IfcClash's clash sets, and write its output format");
  add_text_flag(command, "SETS", "", "IfcClash's JSON; its paths are from the working directory",
                [arguments](const std::string& text) { arguments->sets = text; })
      ->required();
  command.add_flag("--exclusions", arguments->exclusions, "Hide what hosts, assemblies, ports and insulation explain");
  add_run_flags(command, *arguments, "Write IfcClash's .json (default: print it), or .bcf, .html, .csv or .xlsx");
  command.footer(ifcclash_examples);
  command.callback([arguments, &exit_status] { exit_status = run_ifcclash(*arguments); });
}

}  // namespace impinge::app
