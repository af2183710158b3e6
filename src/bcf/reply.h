#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/clash/report.h"
#include "impinge/clash/topic.h"

// What an incoming topic adds to the decisions of its clashes.
namespace impinge::detail::bcf {

using Clashes = std::vector<const Clash*>;

/// What a topic is about.
struct Match {
  Clashes clashes;
  const std::string* group = nullptr;  ///< set if it is an own topic: the id of its group
  std::string status;                  ///< then, the status that it would be sent with now
  Clashes archived;                    ///< and the archived clashes of its group, whose comments went out with it
  Clashes named;                       ///< those whose ids are in its description, in whatever group they are now
};

/// What the clashes of a report had before a merge. A topic went out with that, wherever its clashes have gone since.
struct Said {
  explicit Said(const Report& report);

  /// A comment went out with an author and a date even if it had none.
  bool has(const TopicComment& comment, const std::string& words) const;

  std::set<std::array<std::string, 3>> comments;
  std::set<std::string> values;  ///< the assignees and due dates, as words in lower case
};

/// Version 8 is that of the GUIDs that we make.
inline bool is_own_guid(std::string_view guid) { return guid.size() > 14 && guid[14] == '8'; }

inline bool is_changed_by_another(const Topic& topic) {
  return !topic.modified_by.empty() && topic.modified_by != topic.author;
}

/// Adds what `topic` says to the clashes of `match`, and returns those whose decisions changed. `earlier` is the topic
/// as it last came in, if it has, and `edits` are further comments by their GUIDs.
std::set<const Clash*> apply_reply(const Topic& topic, const Topic* earlier, const Match& match, const Said& said,
                                   const std::map<std::string, std::string>& edits);

}  // namespace impinge::detail::bcf
