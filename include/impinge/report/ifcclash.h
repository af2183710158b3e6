#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/load/load.h"

namespace impinge {

/// One of IfcClash's files of clash sets, as rules.
struct ClashSets {
  std::string text;                           ///< the file's JSON, which the output repeats
  std::vector<std::filesystem::path> models;  ///< each file once, from the working directory
  std::vector<Rule> rules;                    ///< one for each set, in order
  std::vector<std::string> warnings;          ///< about what the file says to no effect

  /// By a set's name, the id and the reason of each element of its files that was not built. `load_clash_sets` fills
  /// it, since a report names files without their folders.
  std::map<std::string, std::set<std::pair<std::string, std::string>>> unbuilt;
};

/// Reads the JSON `text`. An error names the place in it.
Result<ClashSets> parse_clash_sets(std::string_view text);

/// The same from a file. An error names the file and the place in it.
Result<ClashSets> read_clash_sets(const std::filesystem::path& path);

/// Reads the models, with each set in the frame that it would have alone. Where two sets need one file in different
/// frames it becomes two sources, and each of `sets.rules` is made to name its own.
Result<Model> load_clash_sets(ClashSets& sets, const LoadOptions& options = {}, const Executor& executor = {});

/// IfcClash's output: the sets, each with its `clashes`. `report` must come from the rules of `sets`.
Result<std::string> to_ifcclash_json(const ClashSets& sets, const Report& report);

}  // namespace impinge
