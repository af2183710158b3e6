#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "impinge/clash/check.h"
#include "impinge/clash/openings.h"
#include "impinge/load/load.h"

namespace impinge {

/// Some models to check.
struct ModelInputs {
  std::vector<std::filesystem::path> files;  ///< a file that is given twice is read once
  std::vector<Element> elements;             ///< built in memory, as by `make_element`

  /// Whether there is neither.
  bool empty() const { return files.empty() && elements.empty(); }
};

/// What a user asks of a check, as flags of `impinge clash` or as keywords in Python. It wins over a rule file.
struct CheckRequest {
  ModelInputs models;                           ///< if empty, those of the rule file
  ModelInputs against;                          ///< if there are any, `models` are checked only against these
  std::optional<std::string> rules;             ///< a rule file's path, or "disciplines"
  std::optional<std::string> selector_a;        ///< checks only the elements that it matches
  std::optional<std::string> selector_b;        ///< and only against those that this matches
  std::optional<double> tolerance;              ///< for every rule, in metres
  std::optional<double> clearance;              ///< for every rule but those for duplicates, in metres
  bool touch = false;                           ///< makes every rule list pairs that only touch
  bool no_exclusions = false;                   ///< turns every exclusion off
  std::vector<ExcludedPair> excluded_types;     ///< added to `Exclusions::types`
  std::vector<ExcludedPair> excluded_elements;  ///< added to `Exclusions::elements`
  std::optional<double> mesh_unit;              ///< metres in one unit of the mesh files
  Alignment alignment = Alignment::automatic;   ///< how the files' coordinates are brought together
};

/// A request and its rule file together, ready to run: `check(*plan.load(), plan.options)`.
struct CheckPlan {
  ModelInputs inputs;    ///< of both sides, each file once
  LoadOptions reading;   ///< how to read the files
  CheckOptions options;  ///< what to check; it has no earlier report yet

  /// Reads the files, and adds the elements that are in memory.
  Result<Model> load(const Executor& executor = {}) const;
};

/// Reads the rule file, if the request names one. Fails on that, or if there is no model.
Result<CheckPlan> plan_check(const CheckRequest& request);

/// The options for a plan whose request had only models, and perhaps others to take the hosts from.
OpeningOptions opening_options(const CheckPlan& plan, std::optional<double> margin = {});

}  // namespace impinge
