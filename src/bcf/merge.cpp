// Finds the clashes that an incoming topic is about, and adds what it says to their decisions.

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "bcf/own_topics.h"
#include "bcf/viewpoint.h"
#include "clash/review/history.h"
#include "clash/review/pairing.h"
#include "clash/review/stable_id.h"
#include "clash/review/topics.h"
#include "impinge/report/bcf.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

using Clashes = std::vector<const Clash*>;
using ElementIds = std::set<std::string>;

/// What a viewpoint points at: its selection, or else what it colours, or else what it shows alone.
ElementIds elements_of(const TopicViewpoint& kept) {
  const Result<Viewpoint> viewpoint = parse_viewpoint(kept.xml);
  if (!viewpoint) return {};
  ElementIds ids;
  const auto add = [&](const std::vector<Component>& components) {
    for (const Component& each : components) ids.insert(each.ifc_guid.empty() ? each.tool_id : each.ifc_guid);
  };
  add(viewpoint->selection);
  if (ids.size() < 2) {
    for (const auto& [colour, components] : viewpoint->colours) add(components);
  }
  if (ids.size() < 2 && !viewpoint->shows_all) add(viewpoint->exceptions);
  return ids;
}

/// A report's list of topics while it is being added to. Each stands alone, so that none has to move for another.
class TopicIndex {
 public:
  explicit TopicIndex(std::vector<Topic> topics) {
    for (Topic& topic : topics) add(std::move(topic));
  }

  const Topic* find(const std::string& guid) const { return topics_.contains(guid) ? &topics_.at(guid)[0] : nullptr; }

  void add(Topic topic) {
    std::vector<Topic>& place = topics_[topic.guid];
    add_topic(place, std::move(topic));
  }

  /// Takes out the topic with the GUID of `topic`, if there is one, and returns the two as one.
  Topic take_with(Topic topic) {
    const std::string guid = topic.guid;
    add(std::move(topic));
    return std::move(topics_.extract(guid).mapped()[0]);
  }

  std::vector<Topic> to_list() && {
    std::vector<Topic> list;
    for (auto& [guid, one] : topics_) list.push_back(std::move(one[0]));
    return list;
  }

 private:
  std::map<std::string, std::vector<Topic>> topics_;
};

/// What a topic is about.
struct Match {
  Clashes clashes;
  const std::string* group = nullptr;  ///< set if it is an own topic: the id of its group
  std::string status;                  ///< then, the status that it would be sent with now
  Clashes archived;                    ///< and the archived clashes of its group, whose comments went out with it
  Clashes named;                       ///< those whose ids are in its description, in whatever group they are now
};

class Matcher {
 public:
  explicit Matcher(const Report& report) : groups_(members_by_group(report)) {
    for (const Group& group : report.groups) present_.emplace(group.id, &group);
    for (const auto& [id, members] : groups_) stems_.emplace(stem_of(stable_guid("topic", id)), &id);
    for (const auto* list : {&report.clashes, &report.not_retested, &report.resolved, &report.archived}) {
      for (const Clash& clash : *list) {
        by_id_.emplace(clash.id, &clash);
        by_first_element_.emplace(clash.a.id, &clash);
        if (list == &report.clashes || list == &report.not_retested) unresolved_.insert(&clash);
      }
    }
  }

  /// `earlier` is the topic as it last came in about clashes, if it has.
  Match match(const Topic& topic, const Topic* earlier) const {
    const auto own = stems_.find(stem_of(topic.guid));
    Match found{own != stems_.end() ? of_own_topic(topic, *own->second, earlier != nullptr) : by_elements(topic)};
    if (earlier != nullptr && found.clashes.empty()) {
      for (const std::string& id : earlier->clashes) {
        if (by_id_.contains(id)) found.clashes.push_back(by_id_.at(id));
      }
    }
    if (own != stems_.end()) {
      found.group = own->second;
      found.archived = groups_.at(*found.group).archived;
    }
    const std::string_view text = topic.description;
    for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
      const auto named = by_id_.find(text.substr(at + 1, text.find_first_of("[]", at + 1) - at - 1));
      if (named != by_id_.end()) found.named.push_back(named->second);
    }
    Clashes left = found.clashes;
    std::erase_if(left, [&](const Clash* clash) { return !unresolved_.contains(clash); });
    found.status = found.group != nullptr && groups_.at(*found.group).has_joined ? "Closed" : own_status(left);
    return found;
  }

  /// What the sender wrote into the texts of an own topic, as comments by their GUIDs: the texts are made afresh for
  /// each export, and only so does it last.
  std::map<std::string, std::string> edits_in(const Topic& topic, const Match& match) const {
    const bool is_rewritten = match.group != nullptr && !topic.description.empty() && sending_line(topic).empty();
    const Edits edits = edits_of(topic).value_or(Edits{.description = is_rewritten});
    std::map<std::string, std::string> comments;
    const auto add = [&](const std::string& lead, const std::string& whole, const std::string& text) {
      if (!text.empty()) comments.emplace(stable_guid("edit", topic.guid + lead + words_of(whole)), lead + text);
    };
    if (edits.title) add("Title: ", topic.title, topic.title);
    if (edits.priority) add("Priority: ", topic.priority, topic.priority);
    if (edits.description) add("Description: ", topic.description, added_lines(topic, description_now(match)));
    return comments;
  }

 private:
  std::string description_now(const Match& match) const {
    if (match.group == nullptr || !present_.contains(*match.group)) return {};
    const Members& members = groups_.at(*match.group);
    return members.present.empty() ? "" : own_topic(*present_.at(*match.group), "", members, {}).description;
  }

  Clashes of_own_topic(const Topic& topic, const std::string& group, bool is_known) const {
    const Members& members = groups_.at(group);
    Clashes all = members.listed().empty() ? members.archived : members.listed();
    if (topic.guid == stable_guid("topic", group)) return all;
    // A part is what its viewpoint showed: what marked it out, such as its assignee, may have changed since.
    ElementIds shown;
    for (const TopicViewpoint& viewpoint : topic.viewpoints) {
      if (stem_of(viewpoint.guid) == stem_of(stable_guid("viewpoint", group))) shown.merge(elements_of(viewpoint));
    }
    std::erase_if(all,
                  [&](const Clash* clash) { return !shown.contains(clash->a.id) || !shown.contains(clash->b.id); });
    if (all.size() < most_clashes_in_view) return all.empty() && !is_known ? part_with_guid(topic.guid, members) : all;
    // The viewpoint had no room for the rest of the part.
    const std::set<const Clash*> in_view(all.begin(), all.end());
    for (const Clash* clash : part_with_guid(topic.guid, members)) {
      if (!in_view.contains(clash)) all.push_back(clash);
    }
    return all;
  }

  /// The clashes among the elements, if most of those take part: a view of a whole storey is about something else.
  std::map<std::string_view, const Clash*> clashes_among(const ElementIds& ids) const {
    std::map<std::string_view, const Clash*> clashes;
    std::set<std::string_view> involved;
    for (const std::string& id : ids) {
      for (auto [entry, end] = by_first_element_.equal_range(id); entry != end; ++entry) {
        const Clash& clash = *entry->second;
        if (!ids.contains(clash.b.id)) continue;
        clashes.emplace(clash.id, &clash);
        involved.insert({clash.a.id, clash.b.id});
      }
    }
    if (2 * involved.size() <= ids.size() && ids.size() > 1) clashes.clear();
    return clashes;
  }

  Clashes by_elements(const Topic& topic) const {
    std::map<std::string_view, const Clash*> found;
    ElementIds together;
    for (const TopicViewpoint& viewpoint : topic.viewpoints) {
      ElementIds ids = elements_of(viewpoint);
      found.merge(clashes_among(ids));
      together.merge(ids);
    }
    if (found.empty()) found = clashes_among(together);
    Clashes clashes;
    for (const auto& [id, clash] : found) clashes.push_back(clash);
    return clashes;
  }

  std::map<std::string, Members> groups_;
  std::map<std::string_view, const Group*> present_;
  std::map<std::string, const std::string*, std::less<>> stems_;
  std::map<std::string_view, const Clash*> by_id_;
  std::multimap<std::string_view, const Clash*> by_first_element_;
  std::set<const Clash*> unresolved_;
};

std::span<const DecisionChange> history_of(const Clash& clash) {
  return clash.decision ? clash.decision->history : std::span<const DecisionChange>();
}

/// What the clashes of a report had before a merge. A topic went out with that, wherever its clashes have gone since.
struct Said {
  explicit Said(const Report& report) {
    for (const Clash* clash : all_clashes(report)) {
      for (const DecisionChange& change : history_of(*clash)) {
        if (change.comment) comments.insert({words_of(*change.comment), change.time, change.author});
        for (const auto* value : {&change.assignee, &change.due}) {
          if (*value) values.insert(lower_ascii(words_of(**value)));
        }
      }
    }
  }

  /// A comment went out with an author and a date even if it had none.
  bool has(const TopicComment& comment, const std::string& words) const {
    return comments.contains({words, comment.time, comment.author}) || comments.contains({words, comment.time, ""}) ||
           comments.contains({words, "", comment.author}) || comments.contains({words, "", ""});
  }

  std::set<std::array<std::string, 3>> comments;
  std::set<std::string> values;  ///< the assignees and due dates, as words in lower case
};

/// Version 8 is that of the GUIDs that we make.
bool is_own_guid(std::string_view guid) { return guid.size() > 14 && guid[14] == '8'; }

bool is_changed_by_another(const Topic& topic) {
  return !topic.modified_by.empty() && topic.modified_by != topic.author;
}

std::string time_of_change(const Topic& topic) {
  if (!topic.modified.empty()) return topic.modified;
  return topic.comments.empty() ? topic.created : std::max(topic.created, topic.comments.back().time);
}

std::string author_of_change(const Topic& topic) {
  if (!topic.modified_by.empty()) return topic.modified_by;
  return topic.comments.empty() ? topic.author : topic.comments.back().author;
}

/// Adds what one topic says to the clashes that it is about.
class Reply {
 public:
  /// `earlier` is the topic as it last came in, if it has.
  Reply(const Topic& topic, const Topic* earlier, const Match& match, const Said& said)
      : topic_(topic), earlier_(earlier), match_(match), said_(said) {
    // They point into the report, which is ours to change.
    for (const Clash* clash : match.clashes) record_edits(*clashes_.emplace_back(const_cast<Clash*>(clash)));
  }

  /// Returns the clashes whose decisions changed.
  std::set<const Clash*> apply(const std::map<std::string, std::string>& edits) && {
    add_comments();
    for (const auto& [guid, text] : edits) add_edit(guid, text);
    add_field(&Topic::assignee, std::string::npos, &DecisionChange::assignee, was_sent_with_assignee);
    if (is_date(topic_.due.substr(0, 10))) add_field(&Topic::due, 10, &DecisionChange::due, was_sent_with_due);
    return std::move(changed_);
  }

 private:
  template <typename Visit>
  void for_each_change(const Visit& visit) const {
    for (const Clash* clash : clashes_) {
      std::ranges::for_each(history_of(*clash), visit);
    }
  }

  void add_comments() {
    // A comment that one member has is known to the topic, and so does not spread to the others on its way back.
    std::set<std::array<std::string, 3>> known;
    const auto note = [&](const DecisionChange& change) {
      if (!change.comment) return;
      const std::string words = words_of(*change.comment);
      known.insert(
          {{words, "guid", change.guid}, {words, "author", change.author}, {words, change.time, change.author}});
    };
    for_each_change(note);
    for (const Clash* clash : match_.archived) std::ranges::for_each(history_of(*clash), note);
    const bool was_sent = match_.group != nullptr || !sending_line(topic_).empty();
    std::vector<DecisionChange> changes;
    for (const TopicComment& comment : topic_.comments) {
      const std::string words = words_of(comment.text);
      // One of ours was given an author and a date if it had none.
      const bool is_own = is_own_guid(comment.guid);
      const bool is_known =
          known.contains({words, "guid", comment.guid}) || known.contains({words, comment.time, comment.author}) ||
          known.contains({words, comment.time, ""}) ||
          (is_own && (known.contains({words, "author", comment.author}) || known.contains({words, "author", ""})));
      if (words.empty() || is_known || (is_own && was_sent && said_.has(comment, words))) continue;
      changes.push_back({.comment = comment.text,
                         .time = comment.time,
                         .author = comment.author,
                         .guid = comment.guid,
                         // An edit follows what it replaces.
                         .turn = comment.modified > comment.time ? 1U : 0U});
    }
    for (Clash* clash : clashes_) add(*clash, changes);
  }

  void add_edit(const std::string& guid, const std::string& text) {
    bool is_known = false;
    for_each_change([&](const DecisionChange& other) { is_known = is_known || other.guid == guid; });
    if (is_known) return;
    const DecisionChange change{
        .comment = text, .time = time_of_change(topic_), .author = author_of_change(topic_), .guid = guid};
    for (Clash* clash : clashes_) add(*clash, {change});
  }

  /// Only a value that the sender set is taken: one that is handed back as it was sent must not undo a later change.
  void add_field(std::string Topic::*given, std::size_t length, std::optional<std::string> DecisionChange::*field,
                 bool (*was_sent_with)(std::string_view, std::string_view)) {
    const std::string value = (topic_.*given).substr(0, length);
    const std::string line = sending_line(topic_);
    DecisionChange change{.time = time_of_change(topic_),
                          .author = author_of_change(topic_),
                          .guid = stable_guid("field", stable_id({topic_.guid, line, value}))};
    change.*field = value;
    if (value.empty()) return;
    if (was_sent_with(line, value)) return restore_field(std::move(change), field, value);
    bool is_echo = false;
    bool is_known = false;
    for_each_change([&](const DecisionChange& other) {
      if (other.*field != value) return;
      is_known = is_known || other.guid == change.guid;
      // If the tool dropped the line, any value that we ever gave may be the one that was sent.
      is_echo = is_echo || (match_.group != nullptr && line.empty() && other.guid != change.guid);
    });
    const bool is_set_again = earlier_ != nullptr && sending_line(*earlier_) == line &&
                              (earlier_->*given).substr(0, length) != value && time_of_change(*earlier_) < change.time;
    if (is_echo || (is_known && !is_set_again)) return;
    for (Clash* clash : clashes_) {
      DecisionChange placed = change;
      for (const DecisionChange& other : history_of(*clash)) {
        // It answers what was sent, and so follows that, whatever the tool did with the date.
        const std::string& second = other.after.empty() ? other.time : other.after;
        if (!(other.*field) || !was_sent_with(line, *(other.*field)) || second < change.time) continue;
        placed.after = second > change.time ? second : "";
        placed.turn = other.turn + 1;
      }
      add(*clash, {std::move(placed)});
    }
  }

  /// A value that went out, and that none of the topic's clashes ever had here, was set in another copy of the report.
  /// The topic does not say on which clash, so it goes to those that have none, or else to the worst.
  void restore_field(DecisionChange change, std::optional<std::string> DecisionChange::*field,
                     const std::string& value) {
    const std::string words = lower_ascii(words_of(value));
    const auto sets_it = [&](const DecisionChange& other) {
      return other.*field && lower_ascii(words_of(*(other.*field))) == words;
    };
    const auto had_it = [&](const Clash* clash) { return std::ranges::any_of(history_of(*clash), sets_it); };
    for (const Clashes* list : {&match_.clashes, &match_.archived, &match_.named}) {
      if (std::ranges::any_of(*list, had_it)) return;
    }
    // A full description may have had no room for the clash that had it.
    if (match_.named.size() >= most_named && said_.values.contains(words)) return;
    // The date of a reply is not that of the value, which must not undo a later change.
    if (is_changed_by_another(topic_)) change.time = topic_.created;
    change.author = topic_.author;
    std::vector<Clash*> takers = clashes_;
    std::erase_if(takers, [&](const Clash* clash) {
      return std::ranges::any_of(history_of(*clash),
                                 [&](const DecisionChange& other) { return (other.*field).has_value(); });
    });
    if (takers.empty()) takers.push_back(clashes_.front());
    std::vector<DecisionChange> changes{change};
    if (const std::string all = assignees_line(topic_); change.assignee && !all.empty()) {
      changes.push_back({.comment = all, .time = change.time, .author = change.author});
    }
    for (Clash* clash : takers) add(*clash, changes);
  }

  void add(Clash& clash, std::vector<DecisionChange> changes) {
    if (!changes.empty() && add_changes(clash, std::move(changes))) changed_.insert(&clash);
  }

  const Topic& topic_;
  const Topic* earlier_;
  const Match& match_;
  const Said& said_;
  std::vector<Clash*> clashes_;
  std::set<const Clash*> changed_;
};

/// Our own viewpoints are made afresh for each export, so a report need not hold them.
void drop_own_viewpoints(Topic& topic, const std::string& group) {
  const std::string stem(stem_of(stable_guid("viewpoint", group)));
  std::erase_if(topic.viewpoints, [&](const TopicViewpoint& viewpoint) { return viewpoint.guid.starts_with(stem); });
  std::erase_if(topic.files, [&](const TopicFile& file) { return file.name.starts_with(stem); });
}

}  // namespace
}  // namespace impinge::detail::bcf

namespace impinge {

using namespace detail;

TopicsMerged merge_topics(Report& report, const std::vector<Topic>& topics) {
  const bcf::Matcher matcher(report);
  const bcf::Said said(report);
  const std::set<std::string> labels = bcf::own_labels(report);
  const auto is_own_label = [&](const std::string& label) { return labels.contains(label); };
  bcf::TopicIndex kept(std::move(report.topics));
  bcf::TopicIndex replies(std::move(report.replies));
  TopicsMerged merged;
  std::set<const Clash*> changed;
  std::set<const Clash*> claimed;
  for (Topic topic : topics) {
    const Topic* earlier = replies.find(topic.guid);
    const bcf::Match match = matcher.match(topic, earlier);
    topic.clashes.clear();
    ++(match.clashes.empty() ? merged.kept : merged.matched);
    if (match.clashes.empty()) {
      kept.add(std::move(topic));
      continue;
    }
    topic = kept.take_with(std::move(topic));  // it may have come in before its clash was found
    std::set<const Clash*> news = bcf::Reply(topic, earlier, match, said).apply(matcher.edits_in(topic, match));
    const bool has_own_status = topic.status == match.status || bcf::has_status_as_sent(topic);
    if (bcf::says_closed(topic.status) && match.status != "Closed" && !has_own_status) {
      claimed.insert(match.clashes.begin(), match.clashes.end());
    }
    if (match.group != nullptr) bcf::drop_own_viewpoints(topic, *match.group);
    const auto is_own_relation = [&](const std::string& guid) {
      return bcf::is_own_guid(guid) || replies.find(guid) != nullptr;
    };
    const bool has_own_texts =
        bcf::edits_of(topic) || (!bcf::is_changed_by_another(topic) && !bcf::sending_line(topic).empty());
    // An export that is later than a reply may not have seen it, and must not take its place.
    const bool may_answer =
        earlier != nullptr && (bcf::is_changed_by_another(topic) || !bcf::is_changed_by_another(*earlier));
    const bool is_echo = match.group != nullptr && !may_answer && news.empty() && has_own_status && has_own_texts &&
                         (topic.type.empty() || topic.type == "Clash") && topic.viewpoints.empty() &&
                         topic.documents.empty() && topic.links.empty() && topic.stage.empty() &&
                         std::ranges::all_of(topic.labels, is_own_label) &&
                         std::ranges::all_of(topic.related, is_own_relation);
    for (const Clash* clash : match.clashes) topic.clashes.push_back(clash->id);
    if (!is_echo) replies.add(std::move(topic));
    changed.merge(news);
  }
  report.topics = std::move(kept).to_list();
  report.replies = std::move(replies).to_list();
  merged.changed = changed.size();
  merged.claimed = claimed.size();
  return merged;
}

}  // namespace impinge
