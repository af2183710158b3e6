#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge {

/// The report in the format "impinge-clash", version 1, which docs/reports.md describes.
std::string to_json(const Report& report);

/// The reverse of `to_json`. It keeps the keys that scripts have added.
Result<Report> report_from_json(std::string_view text);

/// Reads a JSON report from a file. An error names the file.
Result<Report> read_report(const std::filesystem::path& path);

}  // namespace impinge
