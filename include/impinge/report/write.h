#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/function_ref.h"
#include "impinge/base/result.h"
#include "impinge/clash/openings.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"
#include "impinge/report/bcf.h"
#include "impinge/report/html.h"

// Writing files so that no decision is lost. Each file is replaced whole or not at all, and is locked from the reading
// of what it holds until it is replaced, so several threads and processes may write to one at once. A JSON report and a
// BCF archive hold decisions; pages and tables only show them. An error names its file.
namespace impinge {

/// What a report can be written as.
enum class ReportFormat {
  json,  ///< the whole report, which can be read back
  csv,   ///< a row for each clash
  xlsx,  ///< a workbook
  bcf,   ///< a topic for each group; it needs the model
  html,  ///< a page with a 3D view; it needs the model
};

/// The format that the extension of `path` stands for.
Result<ReportFormat> report_format(const std::filesystem::path& path);

/// How `write_reports` writes.
struct WriteOptions {
  BcfOptions bcf;                 ///< for BCF archives
  HtmlOptions html;               ///< for pages
  std::vector<std::string> only;  ///< filters for `narrowed`, for every format but JSON

  /// Whether the report takes over the decisions that a file holds. If not, a file that would lose one is refused.
  bool take_over = true;
};

/// How one file fared.
struct WrittenReport {
  std::filesystem::path path;  ///< as it was given
  Result<> outcome;            ///< after an error the file is as it was
  std::size_t decisions = 0;   ///< how many decisions the report took over from it
  std::size_t archived = 0;    ///< how many of those are on clashes that the report lacks
  std::size_t topics = 0;      ///< how many topics about no clash the report took over from it
};

/// Adds the decisions in the files at `paths` to `report`, and writes it to each in the format that its extension
/// picks. A file that is no report is replaced; one that is damaged, or of a later version, is refused. One failure
/// loses no other file. `model` is what was checked; without it, BCF and HTML are refused.
std::vector<WrittenReport> write_reports(const std::vector<std::filesystem::path>& paths, Report& report,
                                         const Model* model, const WriteOptions& options = {},
                                         const Executor& executor = {});

/// The same for one file, which keeps its decisions while `report` stays as it is.
Result<> write_report(const std::filesystem::path& path, const Report& report, const Model& model,
                      const BcfOptions& bcf = {}, const Executor& executor = {});

/// The same for JSON, CSV and XLSX, which need no model.
Result<> write_report(const std::filesystem::path& path, const Report& report);

/// Reads the JSON report at `path`, lets `change` work on it, and stores it unless that fails. `change` runs again, on
/// the new content, if an editor saves the file in the meantime.
Result<> update_report(const std::filesystem::path& path, FunctionRef<Result<>(Report&)> change);

/// What `merge_file` did.
struct MergedFile {
  std::size_t decisions = 0;  ///< how many decisions changed or came in
  std::size_t archived = 0;   ///< how many of those are on clashes that the report lacks
  std::size_t topics = 0;     ///< how many topics about no clash came in
  std::size_t claimed = 0;    ///< how many clashes a BCF reply says are closed, which the next check settles
};

/// Adds what people said in a JSON report or a BCF archive to `report`, by `merge_decisions` or `merge_topics`.
Result<MergedFile> merge_file(Report& report, const std::filesystem::path& path);

/// Writes a file that is no report. Fails if what is there holds decisions, or is a report that cannot be read.
Result<> write_output(const std::filesystem::path& path, std::string_view content);

/// Says before the work starts whether `write_output` would refuse `path`, or it is a folder or one of `inputs`.
Result<> check_output_path(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs = {});

/// Likewise for `write_reports`. A JSON report may take the place of one that is among the `inputs`.
Result<> check_report_path(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs = {});

/// Whether `write_openings` can write a file of this name, and would not replace one of `inputs`.
Result<> check_openings_path(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs = {});

/// Writes `.json`, `.csv`, `.xlsx`, `.bcf`, `.html` or `.ifc`, whole or not at all. It never replaces decisions.
Result<> write_openings(const std::filesystem::path& path, const OpeningSchedule& schedule, const Model& model,
                        const BcfOptions& bcf = {}, const Executor& executor = {});

}  // namespace impinge
