#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/report/write.h"

namespace impinge::detail {

/// A file that is about to be replaced, or merged. Its content tells what it is, since a name or a link can mislead.
class HeldFile {
 public:
  /// What is at `path` now. A missing file, a device and a pipe hold nothing.
  static Result<HeldFile> at(const std::filesystem::path& path);

  HeldFile(std::filesystem::path path, std::string bytes);

  const std::string& bytes() const { return bytes_; }

  /// Whether it was written as a JSON report or as a BCF archive, though it may since have been damaged.
  bool is(ReportFormat format) const { return format_ == format; }

  /// Fails if it is damaged, or if `replacement` lacks anything that people added to it.
  Result<> check_replacement(const Report& replacement = {}) const;

  /// Adds what it holds to `report`. With `replacing`, the report is about to take its place.
  Result<MergedFile> merge_into(Report& report, bool replacing) const;

 private:
  Error damaged(const Error& cause) const;

  std::filesystem::path path_;
  std::string bytes_;
  std::optional<ReportFormat> format_;
};

}  // namespace impinge::detail
