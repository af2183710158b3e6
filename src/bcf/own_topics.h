#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/clash/report.h"
#include "impinge/clash/topic.h"

// Our own topics, as against those that other tools raise. Each stands for a group or, in a narrowed report, for a part
// of one. Other tools store their GUIDs, so how these are made can never change.
namespace impinge::detail::bcf {

/// The clashes of a group, by the list of the report that holds them.
struct Members {
  std::vector<const Clash*> present;  ///< the worst first
  std::vector<const Clash*> not_retested;
  std::vector<const Clash*> resolved;
  std::vector<const Clash*> archived;
  bool has_joined = false;  ///< the group is no more, and `present` are in others now

  /// All but the archived.
  std::vector<const Clash*> listed() const;
};

/// A viewpoint shows no more of a group's clashes than this, the worst first.
inline constexpr std::size_t most_clashes_in_view = 50;

/// A description names no more clashes, notes or elements than this.
inline constexpr std::size_t most_named = 20;

/// By the id of their group, which may be one that has joined others.
std::map<std::string, Members> members_by_group(const Report& report);

/// The GUIDs of a group's topic and of its parts' topics have the same stem, and so have those of its viewpoints.
inline std::string_view stem_of(std::string_view guid) { return guid.substr(0, 24); }

/// A GUID with the stem of `guid`, and an end that follows from `content`.
std::string with_stem_of(std::string_view guid, std::string_view content);

/// The GUID of the topic for `shown`, which are some or all of the members `all` of `group`.
std::string own_topic_guid(const std::string& group, const Members& shown, const Members& all);

/// The clashes whose topic, as a part of `group`, would have `guid`.
std::vector<const Clash*> part_with_guid(std::string_view guid, const Members& group);

/// Closed if all are approved, as also if there are none; otherwise Reopened, In Progress or Open.
std::string own_status(const std::vector<const Clash*>& unresolved);

/// Whether a status, in any tool's words, says that the issue is dealt with.
bool says_closed(std::string_view status);

/// The last line of an own topic's description says what assignee, due date and status it was sent with, so that a
/// reply which only repeats them can be told from one that changes them. Empty if the description has no such line.
std::string sending_line(const Topic& topic);
bool was_sent_with_assignee(std::string_view line, std::string_view assignee);
bool was_sent_with_due(std::string_view line, std::string_view due);

/// The line of an own topic's description that lists its assignees, if it has several.
std::string assignees_line(const Topic& topic);

/// Whether `topic` is one of ours that comes back with the status that it was sent with.
bool has_status_as_sent(const Topic& topic);

/// A text without its line ends and spaces, which tools rewrite.
std::string words_of(std::string_view text);

/// Which of an own topic's texts differ from those that it was sent with.
struct Edits {
  bool title = false;
  bool priority = false;
  bool description = false;

  bool any() const { return title || priority || description; }
};

/// Told by the checksum in its description, since the report may have changed meanwhile. Nothing if there is none.
std::optional<Edits> edits_of(const Topic& topic);

/// The lines of the description of `topic` that `ours` has not.
std::string added_lines(const Topic& topic, const std::string& ours);

/// Every label that `own_topic` may give to a topic of `report`, as it reads back.
std::set<std::string> own_labels(const Report& report);

/// The topic for `members` of `group`, without its viewpoint, its authors and its date of change. It has what
/// `reply`, which came in under the same GUID, added to it.
Topic own_topic(const Group& group, std::string guid, const Members& members, Topic reply);

}  // namespace impinge::detail::bcf
