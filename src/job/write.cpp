#include "impinge/report/write.h"

#include "files/files.h"
#include "impinge/report/html.h"
#include "impinge/report/json.h"
#include "impinge/report/tables.h"

namespace impinge {
namespace {

Result<> store_bytes(const std::filesystem::path& path, const Result<std::string>& bytes) {
  if (!bytes) return in_file(path, bytes.error());
  return replace_file(path, *bytes);
}

}  // namespace

Result<ReportFormat> report_format(const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  if (extension == ".json") return ReportFormat::json;
  if (extension == ".csv") return ReportFormat::csv;
  if (extension == ".xlsx") return ReportFormat::xlsx;
  if (extension == ".bcf" || extension == ".bcfzip") return ReportFormat::bcf;
  if (extension == ".html" || extension == ".htm") return ReportFormat::html;
  return in_file(path, {"the extension picks a report's format, and must be .json, .csv, .xlsx, .bcf or .html"});
}

Result<> write_report(const std::filesystem::path& path, const Report& report) {
  const Result<ReportFormat> format = report_format(path);
  if (!format) return format.error();
  if (*format == ReportFormat::json) return replace_file(path, to_json(report));
  if (*format == ReportFormat::csv) return replace_file(path, to_csv(report));
  if (*format == ReportFormat::xlsx) return store_bytes(path, to_xlsx(report));
  return in_file(path, {"this format draws the models: check them again, with the report as the previous one",
                        ErrorCode::unsupported});
}

Result<> write_report(const std::filesystem::path& path, const Report& report, const Model& model,
                      const BcfOptions& bcf, const Executor& executor) {
  const Result<ReportFormat> format = report_format(path);
  if (format && *format == ReportFormat::bcf) return store_bytes(path, to_bcf(report, model, bcf, executor));
  if (format && *format == ReportFormat::html) return store_bytes(path, to_html(report, model, executor));
  return write_report(path, report);
}

}  // namespace impinge
