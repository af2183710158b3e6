#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/rule.h"
#include "impinge/load/load.h"

namespace impinge {

/// The content of a TOML file in the format "impinge-rules", version 1, which docs/rules.md describes.
struct RuleFile {
  std::vector<std::filesystem::path> models;  ///< paths, ready to open
  std::optional<double> mesh_unit;            ///< metres in one unit of the mesh files
  std::vector<Rule> rules;                    ///< at least one
  Exclusions exclusions;                      ///< the defaults, with the file's changes
  std::vector<SourceOptions> sources;  ///< for `LoadOptions::sources`: the models that have settings of their own
};

/// Reads a rule file. Its models' paths are taken from its own folder. An error names the file and the line.
Result<RuleFile> read_rule_file(const std::filesystem::path& path);

/// The same for the `text` of a file at `path`.
Result<RuleFile> parse_rule_file(std::string_view text, const std::filesystem::path& path);

}  // namespace impinge
