#include "impinge/report/openings.h"

#include "files/files.h"
#include "impinge/report/request.h"
#include "impinge/report/write.h"

namespace impinge {

using namespace detail;

OpeningOptions opening_options(const CheckPlan& plan, std::optional<double> margin) {
  OpeningOptions options{margin.value_or(OpeningOptions{}.margin)};
  if (const Rule& rule = plan.options.rules.at(0); rule.b) options.scope = {rule.a, *rule.b};
  return options;
}

Result<> check_openings_path(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs) {
  if (lower_extension(path) == ".ifc" || report_format(path)) return check_output_path(path, inputs);
  return in_file(path, {"the extension picks the format, and must be .json, .csv, .xlsx, .bcf, .html or .ifc"});
}

Result<> write_openings(const std::filesystem::path& path, const OpeningSchedule& schedule, const Model& model,
                        const BcfOptions& bcf, const Executor& executor) {
  if (Result<> usable = check_openings_path(path); !usable) return usable;
  const auto content = [&]() -> Result<std::string> {
    const Result<ReportFormat> format = report_format(path);
    if (!format) return to_ifc(schedule, model);
    if (*format == ReportFormat::json) return to_json(schedule);
    if (*format == ReportFormat::csv) return to_csv(schedule);
    if (*format == ReportFormat::xlsx) return to_xlsx(schedule);
    const Report report = to_report(schedule, model, executor);
    return *format == ReportFormat::bcf ? to_bcf(report, model, bcf, executor) : to_html(report, model, executor);
  };
  const Result<std::string> bytes = content();
  return bytes ? write_output(path, *bytes) : in_file(path, bytes.error());
}

}  // namespace impinge
