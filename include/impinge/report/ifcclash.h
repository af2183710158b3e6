#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge {

/// One of IfcClash's files of clash sets, as rules.
struct ClashSets {
  std::string text;                           ///< the file's JSON, which the output repeats
  std::vector<std::filesystem::path> models;  ///< each file once, from the working directory
  std::vector<Rule> rules;                    ///< one for each set, in order
  std::vector<std::string> warnings;          ///< about what the file says to no effect
};

Result<ClashSets> parse_clash_sets(std::string_view text);

/// An error names the file and the place in it.
Result<ClashSets> read_clash_sets(const std::filesystem::path& path);

/// IfcClash's output: the sets, each with its `clashes`. `report` must come from the rules of `sets`.
Result<std::string> to_ifcclash_json(const ClashSets& sets, const Report& report);

}  // namespace impinge
