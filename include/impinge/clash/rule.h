#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/model/discipline.h"

namespace impinge {

/// Some of a model's elements. The default is all of them.
struct Subset {
  /// In IfcClash's selector language, such as "IfcWall, Pset_WallCommon.LoadBearing=TRUE". Empty takes every element.
  std::string selector;

  /// Takes every element but those that `selector` matches.
  bool invert = false;

  /// Takes only elements of these files, each given by its path or its name. Empty means every file.
  std::vector<std::string> files;

  /// Takes only elements of these disciplines. Empty means every discipline.
  std::vector<Discipline> disciplines;

  /// Whether every field is equal.
  friend bool operator==(const Subset&, const Subset&) = default;
};

/// Fails if `text` is no selector, naming the column and what may have been meant.
Result<> check_selector(std::string_view text);

/// The elements that are in any of the subsets.
using Selection = std::vector<Subset>;

/// What a rule lists.
enum class RuleMode {
  hard,       ///< lists overlaps deeper than the tolerance
  clearance,  ///< lists those, and every other pair that is closer than the clearance
  duplicate,  ///< lists only pairs that share at least 99% of each volume
  zone,       ///< lists what of the second side stands in the spaces of the first
};

/// How much a rule's results matter, the most first.
enum class Severity {
  critical,  ///< such as a duct through a beam
  high,      ///< such as two ducts that cross
  medium,    ///< the default
  low,       ///< such as a cable in a finish
};

/// Which pairs to check, and what counts as a clash between them. Lengths are metres.
struct Rule {
  std::string name = "default";          ///< unique among the rules of a check
  Selection a = {Subset{}};              ///< the first side
  std::optional<Selection> b;            ///< without it, `a` is checked against itself, or a zone against everything
  RuleMode mode = RuleMode::hard;        ///< what it lists
  double tolerance = 0.002;              ///< an overlap no deeper than this only touches
  double clearance = 0;                  ///< for `RuleMode::clearance`, where it must be positive
  bool touch = false;                    ///< also lists pairs that only touch
  Severity severity = Severity::medium;  ///< of each of its results
  bool warn_if_empty = true;             ///< off for a rule that is meant for any model, whatever it holds
  std::optional<double> height;          ///< for `RuleMode::zone`: how far above its floor a space must be free
  bool zones = true;                     ///< also lists a pair of which one stands in the other's `Clearance` shape

  /// Whether every field is equal.
  friend bool operator==(const Rule&, const Rule&) = default;
};

/// Pairs that the user accepts, in either order.
struct ExcludedPair {
  std::string a;       ///< one side
  std::string b;       ///< the other
  std::string reason;  ///< shown beside the count of results that it hid; may be empty

  /// Whether every field is equal.
  friend bool operator==(const ExcludedPair&, const ExcludedPair&) = default;
};

/// Which results are counted but not listed. Those that follow relations in the model hide only what the
/// relation explains: see docs/listing.md.
struct Exclusions {
  bool hosts = true;                   ///< a host and what fills its opening
  bool assemblies = true;              ///< the parts of one assembly
  bool connections = true;             ///< elements joined by ports
  bool insulation = true;              ///< a covering and what it covers
  std::vector<ExcludedPair> types;     ///< each side is a class, or any other selector
  std::vector<ExcludedPair> elements;  ///< each side is an element's id
  bool provisions = true;              ///< a service that crosses its host wholly within a provision for a void

  /// Hides nothing.
  static Exclusions none() { return {false, false, false, false, {}, {}, false}; }

  /// Whether every field is equal.
  friend bool operator==(const Exclusions&, const Exclusions&) = default;
};

/// The built-in matrix: every pair of disciplines but structure and architecture against each other and themselves.
/// No pair falls under two of its rules.
std::vector<Rule> discipline_rules();

}  // namespace impinge
