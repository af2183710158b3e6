#include "bcf/reply.h"

#include <algorithm>
#include <span>

#include "bcf/own_topics.h"
#include "bcf/sent_texts.h"
#include "clash/review/history.h"
#include "clash/review/pairing.h"
#include "clash/review/stable_id.h"
#include "text/characters.h"
#include "text/dates.h"

namespace impinge::detail::bcf {
namespace {

std::span<const DecisionChange> history_of(const Clash& clash) {
  return clash.decision ? clash.decision->history : std::span<const DecisionChange>();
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
  Reply(const Topic& topic, const Topic* earlier, const Match& match, const Said& said)
      : topic_(topic), earlier_(earlier), match_(match), said_(said) {
    // They point into the report, which is ours to change.
    for (const Clash* clash : match.clashes) record_edits(*clashes_.emplace_back(const_cast<Clash*>(clash)));
  }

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

}  // namespace

Said::Said(const Report& report) {
  for (const Clash* clash : all_clashes(report)) {
    for (const DecisionChange& change : history_of(*clash)) {
      if (change.comment) comments.insert({words_of(*change.comment), change.time, change.author});
      for (const auto* value : {&change.assignee, &change.due}) {
        if (*value) values.insert(lower_ascii(words_of(**value)));
      }
    }
  }
}

bool Said::has(const TopicComment& comment, const std::string& words) const {
  return comments.contains({words, comment.time, comment.author}) || comments.contains({words, comment.time, ""}) ||
         comments.contains({words, "", comment.author}) || comments.contains({words, "", ""});
}

std::set<const Clash*> apply_reply(const Topic& topic, const Topic* earlier, const Match& match, const Said& said,
                                   const std::map<std::string, std::string>& edits) {
  return Reply(topic, earlier, match, said).apply(edits);
}

}  // namespace impinge::detail::bcf
