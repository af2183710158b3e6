// Finds the clashes that an incoming topic is about, and keeps the topic if it says anything new.

#include <algorithm>
#include <map>
#include <set>

#include "bcf/own_topics.h"
#include "bcf/reply.h"
#include "bcf/sent_texts.h"
#include "bcf/viewpoint.h"
#include "clash/review/stable_id.h"
#include "clash/review/topics.h"
#include "impinge/report/bcf.h"

namespace impinge::detail::bcf {
namespace {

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
    std::set<const Clash*> news = bcf::apply_reply(topic, earlier, match, said, matcher.edits_in(topic, match));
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
