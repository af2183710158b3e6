#include "bcf/own_topics.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <tuple>

#include "base/assertion.h"
#include "bcf/sent_texts.h"
#include "clash/review/pairing.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/names.h"
#include "impinge/clash/tally.h"
#include "impinge/clash/wording.h"
#include "text/characters.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {
namespace {

/// What a report can be narrowed by. A part that one of these marks out keeps its GUID as its members come and go.
std::array<std::string, 6> traits_of(const Clash& clash) {
  return {"assignee=" + (clash.decision ? lower_ascii(trimmed(clash.decision->assignee)) : ""),
          "severity=" + std::string(name_of(clash.severity)),
          "rule=" + clash.rule,
          "storey=" + storey_of(clash),
          clash.state == ClashState::added ? "state=new" : "state=old",
          "decision=" + describe_decision(clash)};
}

std::vector<const Clash*> with_trait(std::vector<const Clash*> clashes, std::size_t kind, const std::string& trait) {
  std::erase_if(clashes, [&](const Clash* clash) { return traits_of(*clash)[kind] != trait; });
  return clashes;
}

void add_once(std::vector<std::string>& list, std::string_view text) {
  text = trimmed(text);
  if (!text.empty() && std::ranges::find(list, text) == list.end()) list.emplace_back(text);
}

std::string on_one_line(std::string_view text) {
  std::string line = without_controls(trimmed(text));
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return line;
}

std::string member_line(const Clash& clash) {
  const Measurement& measured = clash.measurement;
  std::vector<std::string> facts{describe_distance(measured)};
  if (std::string harm = describe_harm(clash); !harm.empty()) facts.push_back(std::move(harm));
  if (measured.relation == Relation::duplicate) facts.emplace_back("a duplicate");
  if (measured.relation == Relation::contained) facts.emplace_back("one wholly in the other");
  if (measured.relation == Relation::enclosed) facts.emplace_back("one enclosed in the bore of the other");
  if (measured.overlap.volume > 0) {
    facts.push_back("overlap " + millimetres(measured.overlap.thickness) + " thick, " +
                    describe_volume(measured.overlap.volume));
  }
  if (clash.state == ClashState::added) facts.emplace_back("new");
  if (describe_decision(clash) != "open") facts.push_back(describe_decision(clash));
  for (std::string& line : reservations(clash)) facts.push_back(std::move(line));
  if (std::string place = describe(clash.location); !place.empty()) facts.push_back("at " + place);
  return describe(clash.a) + " and " + describe(clash.b) + ": " + joined(facts, "; ") + " [" + clash.id + ']';
}

std::string with_capital(std::string_view words) {
  std::string text(words);
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

/// What to do and where, which is what the reader of a topic wants first.
std::vector<std::string> issue_lines(const std::optional<Fix>& fix, const std::vector<const Clash*>& clashes) {
  const Clash& worst = *clashes.front();
  std::vector<std::string> lines;
  const auto add_elements = [&](std::string lead, const std::vector<NamedElement>& elements) {
    std::vector<std::string> names;
    for (const NamedElement& element : elements) {
      if (names.size() == most_named) break;
      names.push_back((trimmed(element.name).empty() ? element.type : element.name) + " [" + element.id + ']');
    }
    if (elements.size() > most_named) names.push_back("and " + with_thousands(elements.size() - most_named) + " more");
    if (!names.empty()) lines.push_back(lead.append(joined(names, ", ")));
  };
  if (fix) {
    lines.push_back("Fix: " + fix->words + '.');
    std::set<std::string_view> run;
    for (const NamedElement& element : fix->elements) run.insert(element.key);
    const auto left = static_cast<std::size_t>(std::ranges::count_if(
        clashes, [&](const Clash* clash) { return !run.contains(clash->a.key) && !run.contains(clash->b.key); }));
    if (left > 0) lines.push_back("It leaves " + counted(left, "clash", "clashes") + " between other elements.");
    add_elements("The run: ", fix->elements);
    add_elements("Must follow: ", fix->follows);
    add_elements("Needs an opening in: ", fix->hosts);
    add_elements("Blocked by: ", fix->blocked_by);
  }
  lines.push_back("Kind of issue: " + std::string(describe(worst.harm.issue)) + '.');
  if (const std::string place = describe(worst.location); !place.empty()) lines.push_back("Location: " + place);
  return lines;
}

std::vector<std::string> member_lines(const std::vector<const Clash*>& clashes) {
  std::vector<std::string> lines;
  std::map<std::string_view, std::size_t> notes;
  for (const Clash* clash : clashes) {
    if (lines.size() < most_named) {
      lines.push_back(member_line(*clash));
    } else if (!clash->measurement.note.empty()) {
      ++notes[clash->measurement.note];
    }
  }
  if (clashes.size() > most_named) lines.push_back("and " + with_thousands(clashes.size() - most_named) + " more");
  std::size_t unsaid = 0;
  for (const auto& [note, count] : notes) {
    if (lines.size() > 2 * most_named) {
      unsaid += count;
    } else {
      lines.push_back(with_thousands(count) + " of those: " + std::string(note));
    }
  }
  if (unsaid > 0) lines.push_back(with_thousands(unsaid) + " of those have other notes, which are in the report");
  return lines;
}

/// Adds every comment of the clashes that `topic` has not got, once, though several clashes may have it.
void add_history_comments(Topic& topic, const std::string& salt, const std::vector<const Clash*>& clashes) {
  std::set<std::string> guids;
  for (const TopicComment& comment : topic.comments) guids.insert(comment.guid);
  std::set<std::tuple<std::string, std::string, std::string>> said;
  for (const Clash* clash : clashes) {
    if (!clash->decision) continue;
    const Decision& decision = *clash->decision;
    bool is_recorded = false;
    for (const DecisionChange& change : decision.history) {
      if (change.comment && !guids.contains(change.guid)) said.emplace(change.time, change.author, *change.comment);
      is_recorded = is_recorded || change.comment == decision.comment;
    }
    if (!is_recorded) said.emplace(decision.time, "", decision.comment);
  }
  std::set<std::string_view> texts;
  for (const auto& [time, author, text] : said) {
    std::string guid = stable_guid("comment", salt + text + (texts.insert(text).second ? "" : time + author));
    if (!trimmed(text).empty() && !guids.contains(guid))
      topic.comments.push_back({std::move(guid), time, author, text});
  }
  std::ranges::stable_sort(topic.comments, {}, &TopicComment::time);
}

}  // namespace

std::vector<const Clash*> Members::listed() const {
  std::vector<const Clash*> all = present;
  for (const auto* list : {&not_retested, &resolved}) all.insert(all.end(), list->begin(), list->end());
  return all;
}

std::map<std::string, Members> members_by_group(const Report& report) {
  std::map<std::string, Members> groups;
  for (const Group& group : report.groups) {
    for (const std::size_t i : group.clashes) groups[group.id].present.push_back(&report.clashes[i]);
  }
  for (const Clash& clash : report.not_retested) groups[clash.group].not_retested.push_back(&clash);
  for (const Clash& clash : report.resolved) groups[clash.group].resolved.push_back(&clash);
  for (const Clash& clash : report.archived) groups[clash.group].archived.push_back(&clash);
  groups.erase("");
  std::map<std::string_view, const Clash*> present;
  for (const Clash& clash : report.clashes) present.emplace(clash.id, &clash);
  for (const JoinedGroup& group : report.joined) {
    Members& members = groups[group.id];
    for (const std::string& id : group.clashes) {
      if (present.contains(id)) members.present.push_back(present[id]);
    }
    members.has_joined = !members.present.empty();
    if (members.listed().empty() && members.archived.empty()) groups.erase(group.id);
  }
  return groups;
}

std::string with_stem_of(std::string_view guid, std::string_view content) {
  return std::string(stem_of(guid)) + stable_id({content}).substr(0, 12);
}

std::string own_topic_guid(const std::string& group, const Members& shown, const Members& all) {
  std::string guid = stable_guid("topic", group);
  const bool is_live = !shown.present.empty();
  if (shown.present.size() >= all.present.size() && (is_live || all.not_retested.empty())) return guid;
  const std::vector<const Clash*> part = is_live ? shown.present : shown.listed();
  const std::vector<const Clash*> whole = is_live ? all.present : all.listed();
  IMPINGE_ASSERT(!part.empty());
  const std::array traits = traits_of(*part.front());
  for (std::size_t k = 0; k < traits.size(); ++k) {
    if (with_trait(part, k, traits[k]).size() == part.size() && with_trait(whole, k, traits[k]).size() == part.size()) {
      return with_stem_of(guid, traits[k]);
    }
  }
  return with_stem_of(guid, std::ranges::min(part, {}, &Clash::id)->id);
}

std::vector<const Clash*> part_with_guid(std::string_view guid, const Members& group) {
  for (const Clash* clash : group.listed()) {
    const std::array traits = traits_of(*clash);
    for (std::size_t k = 0; k < traits.size(); ++k) {
      if (with_stem_of(guid, traits[k]) == guid) return with_trait(group.listed(), k, traits[k]);
    }
    if (with_stem_of(guid, clash->id) == guid) return {clash};
  }
  return {};
}

std::string own_status(const std::vector<const Clash*>& unresolved) {
  Tally tally;
  for (const Clash* clash : unresolved) tally.add(*clash);
  if (tally.approved == tally.total) return "Closed";
  if (tally.reopened > 0) return "Reopened";
  return tally.approved + tally.reviewed == tally.total ? "In Progress" : "Open";
}

bool says_closed(std::string_view status) {
  constexpr std::string_view words[] = {"closed",   "resolved", "solved",      "done",    "fixed",   "completed",
                                        "finished", "erledigt", "geschlossen", "gelöst",  "behoben", "gesloten",
                                        "opgelost", "fermé",    "résolu",      "cerrado", "resuelto"};
  return std::ranges::count(words, lower_ascii(trimmed(status))) > 0;
}

std::set<std::string> own_labels(const Report& report) {
  std::set<std::string> labels{"New"};
  for (const IssueKind kind : {IssueKind::move, IssueKind::opening, IssueKind::usual}) {
    labels.insert(with_capital(describe(kind)));
  }
  for (const Clash* clash : all_clashes(report)) {
    labels.insert(without_controls(trimmed(clash->rule)));
    labels.insert(without_controls(trimmed(storey_of(*clash))));
  }
  return labels;
}

Topic own_topic(const Group& group, std::string guid, const Members& members, Topic reply) {
  const std::string& id = group.id;
  const bool is_resolved = members.present.empty();
  const std::vector<const Clash*>& clashes = is_resolved ? members.resolved : members.present;
  IMPINGE_ASSERT(!clashes.empty());
  const bool is_claimed = says_closed(reply.status) && !has_status_as_sent(reply);
  Topic topic = std::move(reply);
  topic.guid = std::move(guid);
  topic.title = cut_to(group.title, 200);
  topic.type = "Clash";
  // A reply that called it closed is settled here: the check has found it again.
  const std::string status = members.has_joined ? "Closed" : own_status(members.present);
  const bool is_refuted = is_claimed && status != "Closed";
  topic.status = is_refuted ? "Reopened" : status;
  topic.priority = with_capital(name_of(clashes.front()->severity));

  std::erase(topic.labels, "New");
  for (const IssueKind kind : {IssueKind::move, IssueKind::opening, IssueKind::usual}) {
    std::erase(topic.labels, with_capital(describe(kind)));
  }
  topic.labels.push_back(with_capital(describe(clashes.front()->harm.issue)));
  topic.due.clear();
  std::vector<std::string> assignees;
  std::vector<std::string> files;
  for (const Clash* clash : clashes) {
    if (clash->state == ClashState::added) add_once(topic.labels, "New");
    if (clash->rule != Rule{}.name) add_once(topic.labels, clash->rule);
    add_once(topic.labels, storey_of(*clash));
    add_once(files, clash->a.file);
    add_once(files, clash->b.file);
    if (!clash->decision) continue;
    add_once(assignees, on_one_line(clash->decision->assignee));
    const std::string& due = clash->decision->due;
    if (is_date(due) && (topic.due.empty() || due < topic.due)) topic.due = due;
  }
  topic.assignee = assignees.empty() ? "" : assignees.front();
  topic.models.clear();
  for (std::string& file : files) topic.models.push_back({std::move(file)});

  std::vector<std::string> lines;
  if (is_refuted) lines.emplace_back("A reply called this closed, but the latest check still finds it.");
  if (is_resolved) lines.emplace_back("Resolved: the latest check no longer finds this. As last measured:");
  if (members.has_joined) lines.emplace_back("Not resolved: these clashes go on in the related topics.");
  for (const auto& part : {issue_lines(group.fix, clashes), member_lines(clashes)}) {
    lines.insert(lines.end(), part.begin(), part.end());
  }
  lines.push_back("Impinge group " + id + ", " + counted(clashes.size(), "clash", "clashes"));
  topic.description = description_of(topic, std::move(lines), assignees);

  std::vector<const Clash*> all = members.listed();
  all.insert(all.end(), members.archived.begin(), members.archived.end());
  topic.created =
      std::ranges::min(all, {}, [](const Clash* c) { return std::pair(c->since.empty(), c->since); })->since;
  add_history_comments(topic, topic.guid == stable_guid("topic", id) ? id : topic.guid, all);
  return topic;
}

}  // namespace impinge::detail::bcf
