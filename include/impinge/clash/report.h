#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "impinge/clash/measurement.h"
#include "impinge/clash/rule.h"

namespace impinge {

/// One side of a clash.
struct ReportedElement {
  std::string id;
  std::string type;
  std::string name;
  std::string file;
  std::string storey;  ///< empty if the model names none

  std::string type_name;           ///< of its type object, which often says more than `name`; may be empty
  std::vector<std::string> notes;  ///< where its mesh departs from the file

  /// What identifies it from run to run: `id`, followed by its file's name and an ordinal if the id occurs twice.
  std::string key;

  /// Its place among the elements of the model that was checked. Empty in what was read from a file.
  std::optional<std::size_t> index;

  std::optional<Discipline> discipline;  ///< its trade; empty if the report's file does not say
};

enum class DecisionStatus {
  open,      ///< not judged yet, though it may have a comment or an assignee
  reviewed,  ///< seen, and still to be mended
  approved,  ///< accepted as it is, for as long as its overlap does not grow
};

/// What a clash measured when it was decided on. Lengths are metres.
struct DecisionBasis {
  ClashStatus status = ClashStatus::hard;
  double distance = 0;
  double volume = 0;
  double thickness = 0;
};

/// What a coordinator made of a clash. It carries over from report to report.
struct Decision {
  DecisionStatus status = DecisionStatus::open;
  std::string comment;
  std::string assignee;
  std::string time;       ///< when it was made, in UTC, as "2026-03-01T09:30:00Z"; may be empty
  bool reopened = false;  ///< it was approved, and is open again because the overlap grew
  DecisionBasis basis;
};

enum class ClashState {
  added,   ///< the earlier report did not list it; "new" in files
  active,  ///< the earlier report listed it too
};

/// One result of one rule.
struct Clash {
  std::string id;  ///< depends only on the rule's name and the two elements' keys, in either order
  std::string rule;
  Severity severity = Severity::medium;
  std::string group;  ///< the id of its group
  ReportedElement a;
  ReportedElement b;
  Measurement measurement;

  std::optional<ClashState> state;             ///< set if there was an earlier report
  std::optional<ClashStatus> previous_status;  ///< set if the earlier report gave it another status
  std::optional<Decision> decision;
  std::string reason;  ///< under `Report::not_retested`: why not
};

enum class GroupKind {
  single,   ///< one clash
  element,  ///< one element clashes with several
  place,    ///< several clashes lie close together
};

/// Clashes with one cause. Every clash is in exactly one group.
struct Group {
  std::string id;  ///< stays the same when members come and go
  std::string title;
  GroupKind kind = GroupKind::single;
  std::string element;                   ///< for `GroupKind::element`: the key of the element that all members share
  Severity severity = Severity::medium;  ///< the worst of its members'
  double volume = 0;                     ///< the sum of its members' overlaps, in cubic metres
  std::vector<std::size_t> clashes;      ///< places in `Report::clashes`, the worst first
};

/// A rule as it ran.
struct RuleOutcome {
  Rule rule;
  std::size_t elements_a = 0;  ///< how many elements each side selected
  std::size_t elements_b = 0;
  std::size_t results = 0;  ///< how many it listed
};

/// How many results one exclusion hid. A result counts for the first exclusion that fits it.
struct ExclusionOutcome {
  std::string kind;  ///< "hosts", "assemblies", "connections", "insulation", "provisions", "types" or "elements"
  std::string description;
  std::size_t hidden = 0;
};

/// Something to know about one element: why it was not checked, or what was assumed in reading it.
struct ElementRemark {
  std::string id;
  std::string type;
  std::string name;
  std::string file;
  std::string text;
};

/// Everything that a run found, and everything that it did not check.
struct Report {
  std::vector<std::string> files;
  std::size_t elements = 0;    ///< how many elements were built
  std::size_t unselected = 0;  ///< how many of those no rule selected
  double precision_floor = 0;  ///< the largest of the selected elements' floors, in metres
  std::size_t too_coarse = 0;  ///< how many selected elements have a floor above the tolerance, and so may hide clashes
  std::size_t skins = 0;       ///< how many overlaps were taken for tight fits, and so not listed
  std::string left_out;        ///< a sentence on the pairs that the matrix of disciplines did not check; or empty

  std::vector<RuleOutcome> rules;
  std::vector<ExclusionOutcome> exclusions;
  std::vector<std::string> warnings;
  std::vector<ElementRemark> unchecked;  ///< elements that could not be built, and so may hide clashes
  std::vector<ElementRemark> notes;      ///< elements that were checked, with a reservation

  std::vector<Clash> clashes;  ///< by severity, then by the size of the overlap
  std::vector<Group> groups;   ///< in the same order

  // These are filled by a comparison with an earlier report, and hold each clash as it was last measured.
  bool compared = false;
  std::vector<Clash> resolved;      ///< checked again, and gone
  std::vector<Clash> not_retested;  ///< not checked this time; they carry on until they are
  std::vector<Clash> archived;      ///< resolved before the earlier report, and kept for their decisions
};

}  // namespace impinge
