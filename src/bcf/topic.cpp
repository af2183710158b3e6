#include "bcf/topic.h"

#include <algorithm>

#include "clash/review/stable_id.h"
#include "clash/review/tally.h"
#include "clash/wording.h"
#include "impinge/clash/names.h"
#include "text/phrases.h"

namespace impinge {
namespace {

/// BCF 3.0 refuses blank texts.
void add_once(std::vector<std::string>& list, const std::string& text) {
  if (!trimmed(text).empty() && std::find(list.begin(), list.end(), text) == list.end()) list.push_back(text);
}

std::string topic_status(const Tally& tally) {
  if (tally.approved == tally.total) return "Closed";
  if (tally.reopened > 0) return "Reopened";
  return tally.approved + tally.reviewed == tally.total ? "In Progress" : "Open";
}

std::string member_line(const Clash& clash) {
  const Measurement& measured = clash.measurement;
  std::vector<std::string> facts{describe_distance(measured)};
  if (measured.relation == Relation::duplicate) facts.emplace_back("a duplicate");
  if (measured.relation == Relation::contained) facts.emplace_back("one wholly in the other");
  if (measured.overlap.volume > 0) {
    facts.push_back("overlap " + millimetres(measured.overlap.thickness) + " thick, " +
                    describe_volume(measured.overlap.volume));
  }
  if (clash.state == ClashState::added) facts.emplace_back("new");
  if (describe_decision(clash) != "open") facts.push_back(describe_decision(clash));
  for (std::string& line : reservations(clash)) facts.push_back(std::move(line));
  return describe(clash.a) + " and " + describe(clash.b) + ": " + joined(facts, "; ") + " [" + clash.id + ']';
}

std::string topic_description(const Report& report, const Group& group) {
  constexpr std::size_t most = 20;
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < std::min(most, group.clashes.size()); ++i) {
    lines.push_back(member_line(report.clashes[group.clashes[i]]));
  }
  if (group.clashes.size() > most) lines.push_back("and " + with_thousands(group.clashes.size() - most) + " more");
  lines.push_back("Impinge group " + group.id + ", " + counted(group.clashes.size(), "clash", "clashes"));
  return joined(lines, "\n");
}

}  // namespace

BcfTopic topic_for(const Report& report, const Group& group) {
  const Tally tally = tally_of(report, group);
  BcfTopic topic{stable_guid("topic", group.id), stable_guid("viewpoint", group.id), cut_to(group.title, 200),
                 topic_status(tally), std::string(name_of(group.severity))};
  topic.priority.front() = static_cast<char>(topic.priority.front() - 'a' + 'A');
  const std::vector<std::string> assignees = assignees_of(report, group);
  if (!assignees.empty()) topic.assignee = trimmed(assignees.front());
  topic.description = topic_description(report, group);
  if (assignees.size() > 1) topic.description += "\nAssigned to " + joined(assignees, ", ");
  if (tally.added > 0) topic.labels.emplace_back("New");
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    if (clash.rule != Rule{}.name) add_once(topic.labels, clash.rule);
    add_once(topic.labels, storey_of(clash));
    add_once(topic.files, clash.a.file);
    add_once(topic.files, clash.b.file);
    if (!clash.decision || trimmed(clash.decision->comment).empty()) continue;
    const std::string& text = clash.decision->comment;
    if (std::none_of(topic.comments.begin(), topic.comments.end(),
                     [&](const BcfComment& c) { return c.text == text; })) {
      topic.comments.push_back({stable_guid("comment", group.id + text), clash.decision->time, text});
    }
  }
  return topic;
}

}  // namespace impinge
