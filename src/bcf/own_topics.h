#pragma once

#include <map>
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

/// Every label that `own_topic` may give to a topic of `report`, as it reads back.
std::set<std::string> own_labels(const Report& report);

/// The topic for `members` of `group`, without its viewpoint, its authors and its date of change. It has what
/// `reply`, which came in under the same GUID, added to it.
Topic own_topic(const Group& group, std::string guid, const Members& members, Topic reply);

}  // namespace impinge::detail::bcf
