// Which topics a report sends out, and their viewpoints.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "bcf/archive.h"
#include "bcf/own_topics.h"
#include "bcf/sent_texts.h"
#include "bcf/viewpoint.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/wording.h"
#include "impinge/report/bcf.h"
#include "picture/snapshot.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

bool was_made_from(const Report& report, const Model& model) {
  const auto is_there = [&](const ReportedElement& element) {
    return element.index && *element.index < model.elements.size() + model.spaces.size() &&
           model.element_or_space(*element.index).key == element.key;
  };
  return std::ranges::all_of(report.clashes,
                             [&](const Clash& clash) { return is_there(clash.a) && is_there(clash.b); });
}

/// The report's groups, then those that have joined others or are resolved. Each holds the clashes that its viewpoint
/// shows: none if it has joined others, and of the resolved only those whose elements are still there.
Report groups_to_send(const Report& report, const Model& model, const std::map<std::string, Members>& groups) {
  Report sent{.rules = report.rules, .clashes = report.clashes, .groups = report.groups};
  for (Group& group : sent.groups) group.clashes.resize(std::min(group.clashes.size(), most_clashes_in_view));
  for (const JoinedGroup& group : report.joined) {
    const auto found = groups.find(group.id);
    if (found != groups.end() && found->second.has_joined && found->second.not_retested.empty()) {
      sent.groups.push_back({group.id, group.title});
    }
  }
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < model.elements.size() + model.spaces.size(); ++i)
    places.emplace(model.element_or_space(i).key, i);
  for (const auto& [id, members] : groups) {
    if (!members.present.empty() || !members.not_retested.empty() || members.resolved.empty()) continue;
    const Clash& worst = *members.resolved.front();
    Group group{id, describe(worst.a) + " and " + describe(worst.b)};
    if (members.resolved.size() > 1) group.title += ", and " + with_thousands(members.resolved.size() - 1) + " more";
    for (const Clash* clash : members.resolved) {
      if (group.clashes.size() == most_clashes_in_view) break;
      if (!places.contains(clash->a.key) || !places.contains(clash->b.key)) continue;
      group.clashes.push_back(sent.clashes.size());
      Clash& drawn = sent.clashes.emplace_back(*clash);
      drawn.a.index = places[clash->a.key];
      drawn.b.index = places[clash->b.key];
      drawn.measurement.overlap.volume = 0;  // so that a ring marks where it was
    }
    sent.groups.push_back(std::move(group));
  }
  return sent;
}

Viewpoint viewpoint_of(const Model& model, const Report& report, const Group& group, const SnapshotCamera& camera) {
  const auto components = [&](const std::vector<std::size_t>& elements) {
    std::vector<Component> named;
    for (const std::size_t i : elements) {
      const Element& element = model.element_or_space(i);
      const bool is_ifc = element.type != "Mesh" && is_global_id(element.id);
      named.push_back(is_ifc ? Component{element.id} : Component{"", element.file, element.id});
    }
    return named;
  };
  const GroupSides sides = sides_of(report, group);
  // Most clashes are inside a building, whose walls would stand between them and the camera.
  Viewpoint viewpoint{
      .selection = components(sides.both()), .shows_all = false, .exceptions = components(sides.both())};
  viewpoint.colours[fmt::format("{:06X}", first_side_colour)] = components(sides.first);
  viewpoint.colours[fmt::format("{:06X}", second_side_colour)] = components(sides.second);
  viewpoint.camera = Camera{false,
                            camera.position,
                            camera.forward,
                            camera.up,
                            SnapshotCamera::field_of_view,
                            1.0 * SnapshotCamera::width / SnapshotCamera::height};
  Aabb places;
  for (const std::size_t i : group.clashes) places.add(report.clashes[i].measurement.point);
  const Aabb section = inflated(places, 1.5 * camera.radius);
  for (std::size_t k = 0; k < 3; ++k) {
    for (const double way : {-1, 1}) {
      auto& [point, outward] = viewpoint.clipping_planes.emplace_back(std::array{section.centre(), Vec3{}});
      point[k] = (way < 0 ? section.min : section.max)[k];
      outward[k] = way;
    }
  }
  return viewpoint;
}

/// BCF lets no viewpoint change, so its GUID follows from all that it shows.
void add_main_viewpoint(Topic& topic, const std::string& group, const Viewpoint& viewpoint, std::string png) {
  std::string xml = viewpoint_xml(viewpoint, topic.guid);
  const std::string guid = with_stem_of(stable_guid("viewpoint", group), xml + png);
  std::erase_if(topic.viewpoints, [&](const TopicViewpoint& other) { return other.guid == guid; });
  topic.viewpoints.insert(topic.viewpoints.begin(), {guid, std::move(xml), guid + ".png"});
  topic.files.push_back({guid + ".png", std::move(png)});
}

/// The topics that others raised on clashes of `report`, and whose status the check has proven wrong.
std::vector<Topic> settled_replies(const Report& report, const Report& whole) {
  std::set<std::string_view> shown;
  std::map<std::string_view, const Clash*> unresolved;
  for (const auto* list : {&report.clashes, &report.resolved}) {
    for (const Clash& clash : *list) shown.insert(clash.id);
  }
  for (const auto* list : {&whole.clashes, &whole.not_retested}) {
    for (const Clash& clash : *list) unresolved.emplace(clash.id, &clash);
  }
  std::vector<Topic> settled;
  for (const Topic& reply : whole.replies) {
    std::vector<const Clash*> left;
    for (const std::string& id : reply.clashes) {
      if (unresolved.contains(id)) left.push_back(unresolved[id]);
    }
    const bool is_closed = own_status(left) == "Closed";
    const auto is_shown = [&](const std::string& id) { return shown.contains(id); };
    if (is_closed == says_closed(reply.status) || std::ranges::none_of(reply.clashes, is_shown)) continue;
    if (!is_closed && has_status_as_sent(reply)) continue;  // we closed it, when its group joined another
    settled.emplace_back(reply).status = is_closed ? "Closed" : "Reopened";
  }
  return settled;
}

Result<std::vector<Topic>> own_topics(const Report& report, const Report& whole, const Model& model,
                                      const Executor& executor) {
  const std::map<std::string, Members> shown = members_by_group(report);
  const std::map<std::string, Members> all = members_by_group(whole);
  std::map<std::string_view, const Topic*> replies;
  std::multimap<std::string_view, const Topic*> replies_by_clash;
  for (const auto* list : {&whole.replies, &whole.topics}) {
    for (const Topic& reply : *list) {
      replies.emplace(reply.guid, &reply);
      for (const std::string& id : reply.clashes) replies_by_clash.emplace(id, &reply);
    }
  }
  std::map<std::string_view, std::string> guids;
  for (const auto& [id, members] : shown) {
    if (members.listed().empty()) continue;
    guids.emplace(id, own_topic_guid(id, members, all.contains(id) ? all.at(id) : members));
  }
  const Report sent = groups_to_send(report, model, shown);
  const SnapshotPainter painter(model, sent);
  std::vector<Result<Topic>> made(sent.groups.size(), Error{"the export was stopped", ErrorCode::stopped});
  executor.for_each(made.size(), [&](std::size_t i) {
    if (executor.stop_requested()) return;
    const Group& group = sent.groups[i];
    const Members& members = shown.at(group.id);
    const std::string& guid = guids.at(group.id);
    Topic topic = own_topic(group, guid, members, replies.contains(guid) ? *replies.at(guid) : Topic{});
    if (topic.created.empty()) topic.created = whole.date;
    std::set<std::string> related(topic.related.begin(), topic.related.end());
    for (const Clash* clash : members.listed()) {
      if (clash->group != group.id && guids.contains(clash->group)) related.insert(guids.at(clash->group));
      for (auto [reply, end] = replies_by_clash.equal_range(clash->id); reply != end; ++reply) {
        if (reply->second->guid != guid) related.insert(reply->second->guid);
      }
    }
    topic.related.assign(related.begin(), related.end());
    if (!group.clashes.empty()) {
      Result<Snapshot> snapshot = painter.paint(group);
      if (!snapshot) {
        made[i] = snapshot.error();
        return;
      }
      add_main_viewpoint(topic, group.id, viewpoint_of(model, sent, group, snapshot->camera), std::move(snapshot->png));
    }
    made[i] = std::move(topic);
  });
  std::vector<Topic> topics;
  for (Result<Topic>& topic : made) {
    if (!topic) return topic.error();
    topics.push_back(*std::move(topic));
  }
  return topics;
}

}  // namespace
}  // namespace impinge::detail::bcf

namespace impinge {

using namespace detail;

Result<std::string> to_bcf(const Report& report, const Model& model, const BcfOptions& options,
                           const Executor& executor) {
  if (!bcf::was_made_from(report, model)) return Error{"BCF needs the report that checking this very model gave"};
  const auto time = parse_time(options.time.empty() ? utc_now() : options.time);
  if (!time) return Error{in_quotes(options.time) + " is not a time such as 2026-03-01T09:30:00Z"};
  const BcfOptions filled{options.version, trimmed(options.author).empty() ? BcfOptions{}.author : options.author};

  const Report& whole = options.whole != nullptr ? *options.whole : report;
  Result<std::vector<Topic>> topics = bcf::own_topics(report, whole, model, executor);
  if (!topics) return topics.error();
  for (Topic& reply : bcf::settled_replies(report, whole)) topics->push_back(std::move(reply));
  for (Topic& topic : *topics) {
    // Importers keep the later of two copies, and this one has all that the other had.
    topic.modified = std::max({utc_text(*time), topic.created, topic.modified});
    topic.modified_by = filled.author;
  }
  topics->insert(topics->end(), report.topics.begin(), report.topics.end());
  return bcf::to_archive(*topics, filled);
}

}  // namespace impinge
