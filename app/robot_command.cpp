#include "robot_command.h"

#include <algorithm>

#include "common.h"
#include "impinge/files/paths.h"
#include "impinge/robot_file/robot_file.h"
#include "impinge/robot_report/robot_report.h"
#include "run_options.h"
#include "text_table.h"

namespace impinge::app {
namespace {

using Paths = std::vector<std::filesystem::path>;

Result<> check_robot_outputs(const RobotArguments& arguments, Paths inputs) {
  inputs.insert(inputs.end(), arguments.scenes.begin(), arguments.scenes.end());
  inputs.emplace_back(arguments.states + arguments.path);
  for (const std::string& output : arguments.outputs) {
    const std::string extension = lower_extension(output);
    if (extension != ".json" && extension != ".html") return in_file(output, {"robot writes .json or .html"});
    if (Result<> usable = check_output_path(output, inputs); !usable) return usable;
  }
  return {};
}

Result<RobotReport> check_robot(const RobotArguments& arguments, Progress& progress) {
  const std::string table = arguments.states + arguments.path;
  if (table.empty()) return Error{"give the states to check, with --states or --path"};
  progress.stage("Reading");
  const Paths packages(arguments.packages.begin(), arguments.packages.end());
  const Result<RobotFile> file = read_robot(arguments.urdf, {arguments.srdf, packages, arguments.base, arguments.pose});
  if (!file) return file.error();
  if (const Result<> usable = check_robot_outputs(arguments, file->files); !usable) return usable.error();
  Result<std::vector<double>> states = read_states(table, file->robot);
  if (!states) return states.error();
  Result<RobotSurroundings> around =
      read_surroundings(Paths(arguments.scenes.begin(), arguments.scenes.end()),
                        {.mesh_unit = arguments.mesh_unit.value_or(1), .alignment = arguments.alignment}, progress);
  if (!around) return around.error();

  progress.stage("Checking");
  const Result<RobotChecker> checker = RobotChecker::create(file->robot, std::move(around->obstacles));
  if (!checker) return in_file(arguments.urdf, checker.error());
  const double clearance = arguments.clearance.value_or(0);
  Result<RobotReport> report = arguments.path.empty()
                                   ? report_states(*checker, *std::move(states), clearance, progress)
                                   : report_path(*checker, *std::move(states), {clearance}, progress);
  if (!report) return in_file(table, report.error());
  report->unchecked = around->unchecked;
  report->warnings.insert(report->warnings.begin(), around->warnings.begin(), around->warnings.end());
  report->warnings.insert(report->warnings.begin(), file->warnings.begin(), file->warnings.end());
  return report;
}

void print_some(const std::vector<std::string>& lines, std::size_t count) {
  for (const std::string& line : lines) print_line("  " + line);
  if (count > lines.size()) print_line("  and " + with_thousands(count - lines.size()) + " more");
}

void print_robot_report(const RobotReport& report) {
  constexpr std::size_t most_lines = 10;
  print_line(report.summary() + '.');
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < report.distances.size() + report.segments.size() && lines.size() < most_lines; ++i) {
    const bool is_free = report.segments.empty() ? report.distances[i].distance > report.clearance
                                                 : report.segments[i].verdict == MotionVerdict::free;
    if (!is_free) lines.push_back(report.describe(i));
  }
  print_some(lines, report.failures());
  if (lines.empty() && !report.distances.empty()) {
    const auto nearest = std::ranges::min_element(report.distances, {}, &StateDistance::distance);
    print_line("  Nearest: " + report.describe(static_cast<std::size_t>(nearest - report.distances.begin())));
  }
  if (const std::vector<std::string> links = report.checker.robot().shapeless_links(); !links.empty()) {
    print_heading(counted(links.size(), "link") + " not checked, for want of a collision shape");
    print_line("  " + joined(links, ", "));
  }
  if (report.unchecked.empty()) return;
  print_heading(counted(report.unchecked.size(), "element") + " not checked");
  lines = report.unchecked;
  lines.resize(std::min(lines.size(), most_lines));
  print_some(lines, report.unchecked.size());
}

}  // namespace

int run_robot(const RobotArguments& arguments) {
  const PipeSignalHeld held;
  Progress progress(arguments.threads);
  const Result<RobotReport> report = check_robot(arguments, progress);
  progress.clear();
  if (!report) return fail(report.error());
  for (const std::string& warning : report->warnings) warn(warning);

  const std::string title =
      std::string(file_name_of(arguments.urdf)) + ": " + std::string(file_name_of(arguments.states + arguments.path));
  std::vector<WrittenReport> files;
  for (const std::string& output : arguments.outputs) {
    const Result<std::string> text = lower_extension(output) == ".html" ? to_html(*report, title) : to_json(*report);
    files.push_back({output, text ? write_output(output, *text) : in_file(output, text.error())});
  }
  print_robot_report(*report);
  const int status = print_written(files);
  return status == exit_done && !arguments.fail_on.empty() && report->failures() > 0 ? exit_gate_failed : status;
}

}  // namespace impinge::app
