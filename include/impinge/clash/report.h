#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/clash/issue.h"
#include "impinge/clash/measurement.h"
#include "impinge/clash/rule.h"
#include "impinge/clash/topic.h"

namespace impinge {

/// A key that a script added to a JSON report. It is written out again where it stood.
struct AddedKey {
  std::string within;  ///< the path of its object from the one that keeps it, such as "/overlap"; empty for that one
  std::string name;    ///< the key
  std::string json;    ///< its value, as JSON
};

/// One side of a clash.
struct ReportedElement {
  std::string id;      ///< its GlobalId, or its name in a mesh file
  std::string type;    ///< its IFC class, or `Mesh`
  std::string name;    ///< may be empty
  std::string file;    ///< the name of its file, without folders
  std::string storey;  ///< empty if the model names none

  std::string type_name;           ///< of its type object, which often says more than `name`; may be empty
  std::vector<std::string> notes;  ///< where its mesh departs from the file

  /// What identifies it in its run: `id`, followed by its file's name and an ordinal if the id occurs twice.
  std::string key;

  /// Its place in the model that was checked, for `Model::element_or_space`. Empty in what was read from a file.
  std::optional<std::size_t> index;

  std::optional<Discipline> discipline;  ///< its trade; empty if the report's file does not say

  /// Around it, in the world frame, to a tenth of a millimetre. It is known by this when its id changes. May be empty.
  Aabb box;
};

/// How far a clash has been judged.
enum class DecisionStatus {
  open,      ///< not judged yet, though it may have a comment or an assignee
  reviewed,  ///< seen, and still to be mended
  approved,  ///< accepted as it is, for as long as its overlap neither grows nor moves away
};

/// What a clash measured when it was approved, in the world frame.
struct DecisionBasis {
  ClashStatus status = ClashStatus::hard;  ///< whether it was an overlap
  double distance = 0;                     ///< in metres; negative for an overlap
  double volume = 0;                       ///< of the overlap, in cubic metres
  double thickness = 0;                    ///< of the overlap, in metres
  Vec3 point;                              ///< where it was, in metres
  Aabb box;                                ///< its `Measurement::box`; empty if its report had none
};

/// A change to a decision, and so an entry of its history. What is not given stays as it was.
struct DecisionChange {
  std::optional<DecisionStatus> status;  ///< the verdict
  std::optional<std::string> comment;    ///< adds to the earlier comments, which stay in the history
  std::optional<std::string> assignee;   ///< empty takes the assignee away
  std::string time;                      ///< in UTC, as "2026-03-01T09:30:00Z"; may be empty
  std::optional<std::string> due;        ///< a date, as "2026-03-20"; empty takes it away
  std::string author;                    ///< who made it; may be empty
  std::string guid;                      ///< of the BCF comment or reply that it came from, or empty
  std::optional<std::string> group;  ///< the id of the group that the clash is put in; empty leaves that to the check
  std::optional<std::string> title;  ///< a name for that group; empty takes it away

  // The library sets the rest.
  std::optional<DecisionBasis> basis;  ///< what an approval is for

  /// Changes are ordered by their time and then by `turn`. If this one followed a change that is dated later, as when
  /// a clock is wrong, this is that date, and it orders this change in place of `time`.
  std::string after;
  std::size_t turn = 0;  ///< how many changes of the same second it followed

  /// It stands for a whole decision that had no history, so which of its fields were set at its time is not known.
  bool whole = false;

  std::vector<AddedKey> added;  ///< what scripts added to it
};

/// What people made of a clash. It carries over from report to report. Each field is the latest that `history` sets;
/// one that a script sets directly joins the history when the report is next read, merged or decided on.
struct Decision {
  DecisionStatus status = DecisionStatus::open;  ///< open again while an approval does not cover the clash
  std::string comment;                           ///< the latest; may be empty
  std::string assignee;                          ///< who is to act; may be empty
  std::string time;                              ///< of the latest change, in UTC; may be empty
  bool reopened = false;                         ///< it was approved, but the overlap has since grown or moved away
  DecisionBasis basis;                           ///< what it was approved for; otherwise the clash as it is
  std::string due;                               ///< a date, as "2026-03-20"; may be empty
  std::vector<DecisionChange> history;           ///< every change, oldest first
  std::string group;                             ///< the id of the group that somebody put the clash in; may be empty
};

/// How a clash stands to the earlier report.
enum class ClashState {
  added,   ///< the earlier report did not list it; "new" in files
  active,  ///< the earlier report listed it too
};

/// One result of one rule.
struct Clash {
  std::string id;    ///< made from the rule's name and the elements' keys when it is first found, and kept from then on
  std::string rule;  ///< the name of the rule that lists it
  Severity severity = Severity::medium;  ///< that rule's
  std::string group;                     ///< the id of its group
  ReportedElement a;                     ///< the element on the rule's first side
  ReportedElement b;                     ///< the other
  Measurement measurement;               ///< how they meet

  std::optional<ClashState> state;             ///< set if there was an earlier report
  std::optional<ClashStatus> previous_status;  ///< set if the earlier report gave it another status
  std::optional<Decision> decision;            ///< set once anybody has decided or said anything
  std::string reason;           ///< why it was not retested, or was archived without being resolved; or empty
  std::size_t absences = 0;     ///< for how many runs in a row one of its elements has been missing
  std::string since;            ///< the `Report::date` of the run that first found it or its group; may be empty
  std::vector<AddedKey> added;  ///< what scripts added to it, its elements and its decision

  Harm harm;          ///< what it calls for, and how much it matters
  Location location;  ///< of its point
};

/// What the members of a group have in common.
enum class GroupKind {
  single,    ///< one clash
  element,   ///< one element clashes with several
  place,     ///< several clashes lie close together
  run,       ///< one straight run of a service, of several elements
  type,      ///< usual results of one type of element
  chosen,    ///< somebody put them together
  repeated,  ///< one detail, such as a grille in a light, that goes wrong in the same way in several places
};

/// One thing to do. Every clash is in exactly one group.
struct Group {
  std::string id;                        ///< stays the same when members come and go
  std::string title;                     ///< the name that somebody gave it, or one line that names its elements
  GroupKind kind = GroupKind::single;    ///< why its members are together
  std::string element;                   ///< for `GroupKind::element`: the key of the element that all members share
  Severity severity = Severity::medium;  ///< the worst of its members'
  double volume = 0;                     ///< the sum of its members' overlaps, in cubic metres
  std::vector<std::size_t> clashes;      ///< places in `Report::clashes`, the worst first
  std::vector<AddedKey> added;           ///< what scripts added to it
  IssueKind issue = IssueKind::move;     ///< the gravest of its members'
  Location location;                     ///< of its worst clash
  std::optional<Fix> fix;                ///< empty if it has no service to move
};

/// A group that is no more, since its clashes are now in others. Its BCF topic is closed.
struct JoinedGroup {
  std::string id;                    ///< the `Group::id` that it had
  std::string title;                 ///< and its title
  std::vector<std::string> clashes;  ///< the ids of its clashes that are still there
  bool since_check = false;          ///< somebody merged it after the check, so the next check lists it too
};

/// What scripts added to a group that is no more. It returns if the group does.
struct ArchivedGroup {
  std::string id;               ///< the `Group::id` that it had
  std::string title;            ///< and its title
  std::vector<AddedKey> added;  ///< what scripts added to it
};

/// A rule as it ran.
struct RuleOutcome {
  Rule rule;                   ///< as it was given
  std::size_t elements_a = 0;  ///< how many elements its first side selected
  std::size_t elements_b = 0;  ///< how many its second side did
  std::size_t results = 0;     ///< how many it listed
};

/// How many results one exclusion hid. A result counts for the first exclusion that fits it.
struct ExclusionOutcome {
  std::string kind;         ///< "hosts", "assemblies", "connections", "insulation", "provisions", "types" or "elements"
  std::string description;  ///< what it hides, in words
  std::size_t hidden = 0;   ///< how many results
};

/// Something to know about one element: why it was not checked, or what was assumed in reading it.
struct ElementRemark {
  std::string id;    ///< its GlobalId, or its name in a mesh file
  std::string type;  ///< its IFC class, or `Mesh`
  std::string name;  ///< may be empty
  std::string file;  ///< the name of its file, without folders
  std::string text;  ///< the remark
};

/// What a report is about.
struct Project {
  std::string id;                  ///< lasts from each report to the next; empty if the report's file has none
  std::string name;                ///< that of its `IfcProject`, or else of its first file
  std::vector<std::string> guids;  ///< the GlobalId of each `IfcProject` in its files, ascending
};

/// How many clashes of each sort one run had. `added` and `active` make up all that it listed.
struct RunCounts {
  std::string date;          ///< its `Report::date`
  std::size_t added = 0;     ///< new in that run, as all are in a first run; "new" in files
  std::size_t active = 0;    ///< listed by the run before it too
  std::size_t resolved = 0;  ///< listed by the run before it, and mended
  std::size_t approved = 0;  ///< how many of those that it listed were approved
};

/// Everything that a run found, and everything that it did not check.
struct Report {
  std::vector<std::string> files;  ///< the models' names, without folders
  std::size_t elements = 0;        ///< how many elements were built
  std::size_t unselected = 0;      ///< how many of those no rule selected
  double precision_floor = 0;      ///< the largest of the selected elements' floors, in metres
  std::size_t too_coarse = 0;  ///< how many selected elements have a floor above the tolerance, and so may hide clashes
  std::size_t skins = 0;       ///< how many overlaps were taken for tight fits, and so not listed
  std::string left_out;        ///< a sentence on the pairs that the matrix of disciplines did not check; or empty

  std::vector<RuleOutcome> rules;            ///< in the order given
  std::vector<ExclusionOutcome> exclusions;  ///< those that applied
  std::vector<std::string> warnings;         ///< one line each
  std::vector<ElementRemark> unchecked;      ///< elements that could not be built, and so may hide clashes
  std::vector<ElementRemark> notes;          ///< elements that were checked, with a reservation

  std::vector<Clash> clashes;  ///< by their kind of issue, then by severity, then by harm
  std::vector<Group> groups;   ///< in the same order

  // These are filled by a comparison with an earlier report, and hold each clash as it was last measured.
  bool compared = false;            ///< whether there was one
  std::vector<Clash> resolved;      ///< checked again, and gone
  std::vector<Clash> not_retested;  ///< not checked this time; they carry on until they are, or are archived
  std::vector<Clash> archived;      ///< long resolved or long absent, and kept for their decisions
  std::vector<RunCounts> runs;      ///< each earlier run, oldest first; `counts_of` gives this one's

  Project project;   ///< what it is about
  std::string date;  ///< when the newest model was exported, as its file says: "2026-03-01T09:30:00Z"; may be empty

  std::vector<Topic> topics;    ///< BCF topics that are about no clash, in the order of their GUIDs
  std::vector<Topic> replies;   ///< likewise, those that came in about clashes
  std::vector<AddedKey> added;  ///< what scripts added to it, outside its clashes and groups

  std::vector<JoinedGroup> joined;             ///< the groups that have joined others since the earlier report
  std::vector<ArchivedGroup> archived_groups;  ///< those that are gone and have scripts' keys, by id
};

}  // namespace impinge
