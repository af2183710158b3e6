#pragma once

#include <optional>
#include <string>
#include <vector>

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

  friend bool operator==(const Subset&, const Subset&) = default;
};

/// The elements that are in any of the subsets.
using Selection = std::vector<Subset>;

enum class RuleMode {
  hard,       ///< lists overlaps deeper than the tolerance
  clearance,  ///< lists those, and every other pair that is closer than the clearance
  duplicate,  ///< lists only pairs that share at least 99% of each volume
};

/// How much a rule's results matter, the most first.
enum class Severity { critical, high, medium, low };

/// Which pairs to check, and what counts as a clash between them. Lengths are metres.
struct Rule {
  std::string name = "default";  ///< unique among the rules of a check
  Selection a = {Subset{}};
  std::optional<Selection> b;  ///< without it, `a` is checked against itself
  RuleMode mode = RuleMode::hard;
  double tolerance = 0.002;  ///< an overlap no deeper than this only touches
  double clearance = 0;      ///< for `RuleMode::clearance`, where it must be positive
  bool touch = false;        ///< also lists pairs that only touch
  Severity severity = Severity::medium;
  bool warn_if_empty = true;  ///< off for a rule that is meant for any model, whatever it holds

  friend bool operator==(const Rule&, const Rule&) = default;
};

/// Pairs that the user accepts, in either order.
struct ExcludedPair {
  std::string a;
  std::string b;
  std::string reason;  ///< shown beside the count of results that it hid; may be empty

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

  friend bool operator==(const Exclusions&, const Exclusions&) = default;
};

/// The built-in matrix: every pair of disciplines but structure and architecture against each other and themselves.
/// No pair falls under two of its rules.
std::vector<Rule> discipline_rules();

}  // namespace impinge
