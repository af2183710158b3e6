#include "impinge/report/write.h"

#include <algorithm>

#include "files/files.h"
#include "impinge/report/json.h"
#include "impinge/report/narrow.h"
#include "impinge/report/tables.h"
#include "job/held.h"

namespace impinge {

using namespace detail;

namespace {

namespace fs = std::filesystem;

bool is_named_json(const fs::path& path) { return lower_extension(path) == ".json"; }

bool may_hold_decisions(const WrittenReport* file) {
  const Result<ReportFormat> format = report_format(file->path);
  return format && (*format == ReportFormat::json || *format == ReportFormat::bcf);
}

Result<> check_not_input(const fs::path& path, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (is_same_file(input, path)) return in_file(path, {"it is an input, which the output would replace"});
  }
  return {};
}

/// One call of `write_reports`.
class ReportFiles {
 public:
  ReportFiles(Report& report, const Model* model, const WriteOptions& options, const Executor& executor)
      : report_(report), model_(model), options_(options), executor_(executor) {}

  /// Takes in what a file holds ahead of its turn, so that the files before it show that too.
  void look_ahead(WrittenReport& file) {
    if (!may_hold_decisions(&file)) return;
    const Result<HeldFile> held = HeldFile::at(file.path);
    if (held && can_take_over(*held, *report_format(file.path))) file.outcome = take_in(*held, file);
  }

  Result<> write(WrittenReport& file) {
    const Result<ReportFormat> format = report_format(file.path);
    if (!format) return format.error();
    Result<std::string> bytes = std::string();
    Result<> written = update_file(file.path, [&]() -> Result<std::string_view> {
      bytes = next_content(*format, file);
      return bytes ? Result<std::string_view>(*bytes) : bytes.error();
    });
    stored_whole_ = stored_whole_ || (written && *format == ReportFormat::json);
    return written;
  }

  /// Whether a JSON report is among the files, and has not failed.
  void expect_json(bool expected) { stored_whole_ = expected; }

 private:
  /// What is taken over must go into a file that holds it all, which a narrowed archive does not.
  bool can_take_over(const HeldFile& held, ReportFormat format) const {
    return options_.take_over && held.is(format) &&
           (format == ReportFormat::json || options_.only.empty() || stored_whole_);
  }

  Result<> take_in(const HeldFile& held, WrittenReport& file) {
    const Result<MergedFile> merged = held.merge_into(report_, true);
    if (!merged) return merged.error();
    file.decisions += merged->decisions;
    file.archived += merged->archived;
    file.topics += merged->topics;
    return {};
  }

  Result<std::string> next_content(ReportFormat format, WrittenReport& file) {
    const Result<HeldFile> held = HeldFile::at(file.path);
    if (!held) return held.error();
    // A run that is repeated need not parse its own output.
    if (format == ReportFormat::json && !held->bytes().empty() && held->bytes() == to_json(report_)) {
      return held->bytes();
    }
    if (!can_take_over(*held, format) && file.decisions + file.topics > 0) {
      return in_file(file.path, {"it was not replaced, since the JSON report that was to keep its decisions failed"});
    }
    const Result<> safe = can_take_over(*held, format) ? take_in(*held, file)
                          : held->is(format)           ? held->check_replacement(report_)
                                                       : held->check_replacement();
    if (!safe) return safe.error();
    if (format == ReportFormat::json) return to_json(report_);
    const Result<Report> part = options_.only.empty() ? Report{} : narrowed(report_, options_.only);
    if (!part) return part.error();
    Result<std::string> bytes = view_of(options_.only.empty() ? report_ : *part, format);
    if (!bytes) return in_file(file.path, bytes.error());
    return bytes;
  }

  Result<std::string> view_of(const Report& shown, ReportFormat format) const {
    if (format == ReportFormat::csv) return to_csv(shown);
    if (format == ReportFormat::xlsx) return to_xlsx(shown);
    if (model_ == nullptr) {
      return Error{"this format draws the models: check them again, with the report as the previous one",
                   ErrorCode::unsupported};
    }
    if (format == ReportFormat::html) return to_html(shown, *model_, executor_, options_.html);
    BcfOptions bcf = options_.bcf;
    if (&shown != &report_) bcf.whole = &report_;
    return to_bcf(shown, *model_, bcf, executor_);
  }

  Report& report_;
  const Model* model_;
  const WriteOptions& options_;
  const Executor& executor_;
  bool stored_whole_ = false;
};

}  // namespace

Result<ReportFormat> report_format(const fs::path& path) {
  const std::string extension = lower_extension(path);
  if (extension == ".json") return ReportFormat::json;
  if (extension == ".csv") return ReportFormat::csv;
  if (extension == ".xlsx") return ReportFormat::xlsx;
  if (extension == ".bcf" || extension == ".bcfzip") return ReportFormat::bcf;
  if (extension == ".html" || extension == ".htm") return ReportFormat::html;
  return in_file(path, {"the extension picks a report's format, and must be .json, .csv, .xlsx, .bcf or .html"});
}

std::vector<WrittenReport> write_reports(const std::vector<fs::path>& paths, Report& report, const Model* model,
                                         const WriteOptions& options, const Executor& executor) {
  std::vector<WrittenReport> files;
  files.reserve(paths.size());
  for (const fs::path& path : paths) files.push_back({path});
  // JSON goes first: the others then show what was decided up to the last moment.
  std::vector<WrittenReport*> order;
  for (const bool json : {true, false}) {
    for (WrittenReport& file : files) {
      if (is_named_json(file.path) == json) order.push_back(&file);
    }
  }
  ReportFiles writer(report, model, options, executor);
  writer.expect_json(std::any_of(paths.begin(), paths.end(), is_named_json));
  if (!order.empty() && std::any_of(order.begin() + 1, order.end(), may_hold_decisions)) {
    // The first file too: only by a report's ids and histories is an archive's news told from what was sent.
    for (WrittenReport* file : order) writer.look_ahead(*file);
  }
  writer.expect_json(false);
  for (WrittenReport* file : order) file->outcome = writer.write(*file);
  return files;
}

Result<> write_report(const fs::path& path, const Report& report, const Model& model, const BcfOptions& bcf,
                      const Executor& executor) {
  Report written = report;
  return write_reports({path}, written, &model, {bcf}, executor).front().outcome;
}

Result<> write_report(const fs::path& path, const Report& report) {
  Report written = report;
  return write_reports({path}, written, nullptr).front().outcome;
}

Result<> update_report(const fs::path& path, FunctionRef<Result<>(Report&)> change) {
  std::string text;
  return update_file(path, [&]() -> Result<std::string_view> {
    Result<Report> report = read_report(path);
    if (!report) return report.error();
    if (const Result<> changed = change(*report); !changed) return changed.error();
    text = to_json(*report);
    return std::string_view(text);
  });
}

Result<MergedFile> merge_file(Report& report, const fs::path& path) {
  const Result<ReportFormat> named = report_format(path);
  if (named && *named != ReportFormat::json && *named != ReportFormat::bcf) {
    return in_file(path, {"only a JSON report or a BCF archive can be merged; a report's page can download its "
                          "decisions as JSON"});
  }
  Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.error();
  if (named && *named == ReportFormat::bcf && !bytes->starts_with("PK")) {
    return in_file(path, {"it is not a BCF archive, which is a zip file"});
  }
  return HeldFile(path, *std::move(bytes)).merge_into(report, false);
}

Result<> write_output(const fs::path& path, std::string_view content) {
  return update_file(path, [&]() -> Result<std::string_view> {
    const Result<> safe = check_output_path(path);
    return safe ? Result<std::string_view>(content) : safe.error();
  });
}

Result<> check_output_path(const fs::path& path, const std::vector<fs::path>& inputs) {
  if (const Result<> apart = check_not_input(path, inputs); !apart) return apart.error();
  const Result<HeldFile> held = HeldFile::at(path);
  return held ? held->check_replacement() : held.error();
}

Result<> check_report_path(const fs::path& path, const std::vector<fs::path>& inputs) {
  const Result<ReportFormat> format = report_format(path);
  if (!format) return format.error();
  const Result<HeldFile> held = HeldFile::at(path);
  if (!held) return held.error();
  if (!held->is(*format)) {
    const Result<> apart = check_not_input(path, inputs);
    return apart ? held->check_replacement() : apart;
  }
  // Parsing is slow, so a whole report of this version with no decision waits until it is replaced.
  const std::string& bytes = held->bytes();
  if (bytes.find(R"("version": 1,)") < 64 && bytes.ends_with("\n}\n") && bytes.find(R"("decision")") == bytes.npos) {
    return {};
  }
  Report trial;
  const Result<MergedFile> merged = held->merge_into(trial, true);
  return merged ? Result<>() : merged.error();
}

}  // namespace impinge
