#include "impinge/report/narrow.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "impinge/clash/names.h"
#include "impinge/clash/wording.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

std::string plain_value(std::string_view text) { return lower_ascii(trimmed(text)); }

/// What a clash answers to under `key`. `listed_as` is its state if it has none of its own.
std::vector<std::string> values_under(std::string_view key, const Clash& clash, std::string_view listed_as) {
  if (key == "assignee") return {clash.decision ? clash.decision->assignee : ""};
  if (key == "severity") return {std::string(name_of(clash.severity))};
  if (key == "issue") return {std::string(name_of(clash.harm.issue))};
  if (key == "rule") return {clash.rule};
  if (key == "storey") return {storey_of(clash)};
  if (key == "state") return {std::string(listed_as == "new" && clash.state ? name_of(*clash.state) : listed_as)};
  // One that has reopened is also open.
  const DecisionStatus status = clash.decision ? clash.decision->status : DecisionStatus::open;
  return {describe_decision(clash), std::string(name_of(status))};
}

struct ClashFilter {
  std::map<std::string, std::set<std::string>> wanted;
  std::optional<std::size_t> top;

  Result<> add(std::string_view filter) {
    // The keys, and the words that each takes if it does not take any text.
    static const std::map<std::string, std::vector<std::string>> keys{
        {"assignee", {}},
        {"decision", {"open", "reviewed", "approved", "reopened"}},
        {"issue", {"move", "opening", "usual"}},
        {"rule", {}},
        {"severity", {"critical", "high", "medium", "low"}},
        {"state", {"new", "active", "resolved", "not_retested"}},
        {"storey", {}},
        {"top", {}}};
    const std::size_t sign = filter.find('=');
    const auto key = keys.find(plain_value(filter.substr(0, sign)));
    if (sign == std::string_view::npos || key == keys.end()) {
      return Error{in_quotes(filter) +
                   " is not KEY=VALUE with the key assignee, severity, rule, storey, state, decision, issue or top"};
    }
    const std::string value = plain_value(filter.substr(sign + 1));
    const auto& [name, words] = *key;
    if (name == "top") {
      const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), top.emplace());
      if (error == std::errc{} && end == value.data() + value.size() && *top > 0) return {};
      return Error{"top takes a whole number from 1 up, not " + in_quotes(value)};
    }
    if (!words.empty() && std::find(words.begin(), words.end(), value) == words.end()) {
      return Error{name + " takes " + one_of(words) + ", not " + in_quotes(value)};
    }
    wanted[name].insert(value);
    return {};
  }

  bool passes(const Clash& clash, std::string_view listed_as) const {
    return std::all_of(wanted.begin(), wanted.end(), [&](const auto& entry) {
      const std::vector<std::string> values = values_under(entry.first, clash, listed_as);
      return std::any_of(values.begin(), values.end(),
                         [&](const std::string& value) { return entry.second.contains(plain_value(value)); });
    });
  }

  /// A topic about no clash has no severity, rule or the like, so only its assignee can ask for it.
  bool passes(const Topic& topic) const {
    const auto assignees = wanted.find("assignee");
    return !top && wanted.size() == 1 && assignees != wanted.end() &&
           assignees->second.contains(plain_value(topic.assignee));
  }
};

/// Keeps the clashes that pass and their groups, as many as `top` allows.
void narrow_groups(Report& part, const ClashFilter& filter) {
  std::vector<bool> kept(part.clashes.size());
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = filter.passes(part.clashes[i], "new");
  for (Group& group : part.groups) std::erase_if(group.clashes, [&](std::size_t i) { return !kept[i]; });
  std::erase_if(part.groups, [](const Group& group) { return group.clashes.empty(); });
  for (; filter.top && part.groups.size() > *filter.top; part.groups.pop_back()) {
    for (const std::size_t i : part.groups.back().clashes) kept[i] = false;
  }
  std::vector<Clash> clashes;
  std::vector<std::size_t> places(kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    places[i] = clashes.size();
    if (kept[i]) clashes.push_back(std::move(part.clashes[i]));
  }
  part.clashes = std::move(clashes);
  for (Group& group : part.groups) {
    group.volume = 0;
    group.severity = Severity::low;
    for (std::size_t& i : group.clashes) {
      i = places[i];
      group.volume += part.clashes[i].measurement.overlap.volume;
      group.severity = std::min(group.severity, part.clashes[i].severity);
    }
  }
}

}  // namespace

Result<Report> narrowed(const Report& report, const std::vector<std::string>& filters) {
  ClashFilter filter;
  for (const std::string& text : filters) {
    if (const Result<> added = filter.add(text); !added) return added.error();
  }
  Report part = report;
  if (filters.empty()) return part;
  narrow_groups(part, filter);
  std::erase_if(part.resolved, [&](const Clash& clash) { return filter.top || !filter.passes(clash, "resolved"); });
  std::erase_if(part.not_retested,
                [&](const Clash& clash) { return filter.top || !filter.passes(clash, "not_retested"); });
  std::erase_if(part.topics, [&](const Topic& topic) { return !filter.passes(topic); });
  part.archived.clear();
  part.archived_groups.clear();
  part.runs.clear();  // they count the whole, so beside the part they would show a fall that never was

  std::set<std::string_view> ids;
  for (const std::vector<Clash>* list : {&part.clashes, &part.resolved, &part.not_retested}) {
    for (const Clash& clash : *list) ids.insert(clash.id);
  }
  const auto is_about_others = [&](const auto& about) {
    return std::ranges::none_of(about.clashes, [&](const std::string& id) { return ids.contains(id); });
  };
  std::erase_if(part.replies, is_about_others);
  std::erase_if(part.joined, is_about_others);
  std::map<std::string_view, std::size_t> results;
  for (const Clash& clash : part.clashes) ++results[clash.rule];
  for (RuleOutcome& outcome : part.rules) outcome.results = results[outcome.rule.name];
  part.warnings.push_back("only " + with_thousands(part.clashes.size()) + " of " +
                          counted(report.clashes.size(), "clash", "clashes") + " shown: " + joined(filters, ", "));
  return part;
}

}  // namespace impinge
