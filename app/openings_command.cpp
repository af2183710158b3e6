#include "openings_command.h"

#include <algorithm>

#include "common.h"
#include "impinge/clash/wording.h"
#include "impinge/report/request.h"
#include "text_table.h"

namespace impinge::app {
namespace {

void print_schedule(const OpeningSchedule& schedule, std::size_t most) {
  print_line(counted(schedule.openings.size(), "opening") + " in " + counted(schedule.files.size(), "file") +
             ", with a margin of " + millimetres(schedule.margin) + '.');
  using enum OpeningStatus;
  for (const OpeningStatus status : {missing, too_small, unused, provided}) {
    std::vector<std::vector<std::string>> rows{
        {"Size", "Depth", "Where", "In", status == unused ? "Provision" : "For"}};
    std::size_t count = 0;
    for (const Opening& one : schedule.openings) {
      if (one.status != status || ++count > most) continue;
      std::string subject = describe(one.services.empty() ? *one.provision : one.services[0]);
      if (one.services.size() > 1) subject.insert(0, with_thousands(one.services.size()) + ": ").append(", …");
      rows.push_back({describe_size(one), millimetres(one.depth), describe(one.location),
                      one.host ? describe(*one.host) : "", subject});
    }
    if (count == 0) continue;
    print_heading(with_thousands(count) + ' ' + std::string(describe(status)));
    if (status == provided || most == 0) continue;
    print_table("rrwww", std::move(rows), 1);
    if (count > most) print_line("  and " + with_thousands(count - most) + " more");
  }
  if (schedule.unchecked.empty()) return;
  print_heading(counted(schedule.unchecked.size(), "element") + " not checked");
  std::vector<std::vector<std::string>> rows;
  for (std::size_t i = 0; i < std::min(most, schedule.unchecked.size()); ++i)
    rows.push_back(
        {schedule.unchecked[i].type, schedule.unchecked[i].id, schedule.unchecked[i].name, schedule.unchecked[i].text});
  if (!rows.empty()) print_table("llww", std::move(rows));
}

}  // namespace

int run_openings(const OpeningsArguments& arguments) {
  const PipeSignalHeld held;
  const Result<CheckPlan> plan = plan_check({.models = {{arguments.files.begin(), arguments.files.end()}},
                                             .against = {{arguments.against.begin(), arguments.against.end()}},
                                             .mesh_unit = arguments.mesh_unit,
                                             .alignment = arguments.alignment});
  if (!plan) return fail(plan.error());
  for (const std::string& output : arguments.outputs) {
    if (const Result<> usable = check_openings_path(output, plan->inputs.files); !usable) return fail(usable.error());
  }
  Progress progress(arguments.threads);
  progress.stage("Reading");
  const Result<Model> model = plan->load(progress);
  progress.stage("Finding openings");
  const Result<OpeningSchedule> schedule =
      model ? find_openings(*model, opening_options(*plan, arguments.margin), progress) : model.error();
  progress.clear();
  if (!schedule) return fail(schedule.error());
  for (const std::string& warning : schedule->warnings) warn(warning);

  progress.stage("Writing");
  std::vector<WrittenReport> files;
  files.reserve(arguments.outputs.size());
  for (const std::string& output : arguments.outputs)
    files.push_back({output, write_openings(output, *schedule, *model, arguments.write.bcf, progress)});
  progress.clear();
  print_schedule(*schedule, arguments.rows);
  return print_written(files);
}

}  // namespace impinge::app
