#pragma once

#include <filesystem>
#include <string>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"
#include "impinge/report/bcf.h"

namespace impinge {

enum class ReportFormat { json, csv, xlsx, bcf, html };

/// The format that the extension of `path` stands for.
Result<ReportFormat> report_format(const std::filesystem::path& path);

/// Writes `report`, which must come from checking `model`, in the format that the extension of `path` picks. The file
/// is replaced whole or not at all.
Result<> write_report(const std::filesystem::path& path, const Report& report, const Model& model,
                      const BcfOptions& bcf = {}, const Executor& executor = {});

/// The same for JSON, CSV and XLSX, which need no model.
Result<> write_report(const std::filesystem::path& path, const Report& report);

}  // namespace impinge
