#include "clash/resolve/groups.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "clash/resolve/causes.h"
#include "clash/resolve/details.h"
#include "clash/resolve/joined_groups.h"
#include "clash/review/added_keys.h"
#include "clash/review/history.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/wording.h"
#include "spatial/box_tree.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

bool involves(const Clash& clash, const std::string& key) { return clash.a.key == key || clash.b.key == key; }

const std::string& chosen_group(const Clash& clash) {
  static const std::string none;
  return clash.decision ? clash.decision->group : none;
}

/// Gives causes the ids of the earlier groups that they continue.
class Inheritance {
 public:
  Inheritance(const std::vector<Cause>& causes, const std::vector<Clash>& clashes)
      : causes_(causes), clashes_(clashes), ids_(causes.size()) {
    for (const Clash& clash : clashes) chosen_.insert(chosen_group(clash));
  }

  std::vector<std::string> ids(const Report* previous) {
    by_members();
    if (previous != nullptr) by_neighbours(*previous);
    for (std::size_t c = 0; c < causes_.size(); ++c) {
      for (std::string id = causes_[c].id; !give(c, id, false) && ids_[c].empty();)
        id = 'g' + stable_id({id}).substr(0, 12);
    }
    return std::move(ids_);
  }

 private:
  /// A group that somebody chose may take in several causes.
  bool give(std::size_t cause, const std::string& id, bool has_its_members) {
    if (!ids_[cause].empty() || id.empty()) return false;
    if (chosen_.contains(id) ? !has_its_members : !used_.insert(id).second) return false;
    ids_[cause] = id;
    return true;
  }

  bool is_plain(std::size_t cause) const {
    // What somebody has ungrouped falls apart.
    const std::optional<Decision>& made = clashes_[causes_[cause].clashes[0]].decision;
    const bool was_chosen = made && std::any_of(made->history.begin(), made->history.end(),
                                                [](const DecisionChange& change) { return change.group.has_value(); });
    return !was_chosen && causes_[cause].run == nullptr &&
           clashes_[causes_[cause].clashes[0]].harm.issue == IssueKind::move;
  }

  void by_members() {
    std::vector<std::tuple<bool, std::size_t, bool, std::size_t, std::string_view>> claims;
    for (std::size_t c = 0; c < causes_.size(); ++c) {
      std::map<std::string_view, std::size_t> votes;
      for (const std::size_t i : causes_[c].clashes) {
        const std::string& chosen = chosen_group(clashes_[i]);
        ++votes[chosen.empty() ? clashes_[i].group : chosen];
      }
      // The rest of a cause stays apart from what somebody split off it.
      for (const auto& [id, count] : votes) {
        claims.emplace_back(!chosen_.contains(std::string(id)), count, id == causes_[c].id, causes_.size() - c, id);
      }
    }
    std::sort(claims.rbegin(), claims.rend());
    std::map<std::string_view, std::size_t> heirs;
    for (const auto& [is_free, count, is_its_own, from_end, id] : claims) {
      const std::size_t c = causes_.size() - from_end;
      if (give(c, std::string(id), true)) heirs.emplace(id, c);
      // A group that shrinks does not fall apart, unless it holds services or usual results, which have rules of their
      // own.
      const auto heir = heirs.find(id);
      if (ids_[c].empty() && heir != heirs.end() && is_plain(heir->second) && is_plain(c) &&
          2 * count > causes_[c].clashes.size())
        ids_[c] = id;
    }
  }

  /// For a cause whose members are all new: the group of its element, or one that was in its place.
  void by_neighbours(const Report& previous) {
    std::multimap<std::string_view, const Group*> by_element;
    std::set<std::string_view> places;
    for (const Group& group : previous.groups) {
      if (group.kind == GroupKind::element) by_element.emplace(group.element, &group);
      if (group.kind == GroupKind::place) places.insert(group.id);
    }
    std::vector<Aabb> points(previous.clashes.size());
    for (std::size_t i = 0; i < points.size(); ++i) points[i].add(previous.clashes[i].measurement.point);
    const BoxTree tree(points);
    for (std::size_t c = 0; c < causes_.size(); ++c) {
      const auto [first, last] = by_element.equal_range(causes_[c].element);
      if (std::any_of(first, last, [&](const auto& entry) { return entry.second->id == causes_[c].id; }))
        give(c, causes_[c].id, false);
      if (!ids_[c].empty()) continue;
      const Clash& worst = clashes_[causes_[c].clashes[0]];
      std::set<std::uint32_t> near;
      tree.for_each_overlap(
          inflated({worst.measurement.point, worst.measurement.point}, place_size / 2), [&](std::uint32_t i) {
            const Clash& clash = previous.clashes[i];
            if (places.contains(clash.group) || involves(clash, worst.a.key) || involves(clash, worst.b.key))
              near.insert(i);
            return true;
          });
      for (const std::uint32_t i : near) give(c, previous.clashes[i].group, false);
      for (auto entry = first; entry != last; ++entry) give(c, entry->second->id, false);
    }
  }

  const std::vector<Cause>& causes_;
  const std::vector<Clash>& clashes_;
  std::vector<std::string> ids_;
  std::set<std::string> chosen_;
  std::set<std::string> used_;
};

/// "10 IfcBeam", or "10 elements" if they are of several classes.
std::string describe_all(const std::vector<const ReportedElement*>& elements) {
  std::set<std::string_view> keys;
  std::set<std::string_view> types;
  for (const ReportedElement* element : elements) {
    keys.insert(element->key);
    types.insert(element->type);
  }
  if (keys.size() == 1) return describe(*elements.front());
  if (types.size() > 1 || *types.begin() == "Mesh") return counted(keys.size(), "element");
  return with_thousands(keys.size()) + ' ' + std::string(*types.begin());
}

/// "Duplex socket in IfcWall", or by their files where the types or classes differ.
std::string describe_usual(const std::vector<Clash>& clashes, const std::vector<std::size_t>& members,
                           const FileNames& files) {
  const auto name = [&](const auto& side_of, bool by_type) {
    const ReportedElement& first = side_of(clashes[members.front()]);
    const auto all_share = [&](const auto& label) {
      return std::ranges::all_of(members, [&](std::size_t i) { return label(side_of(clashes[i])) == label(first); });
    };
    if (by_type && !first.type_name.empty() && all_share(std::mem_fn(&ReportedElement::type_name)))
      return first.type_name;
    return all_share(class_of) ? class_of(first) : "elements of " + files.of(first);
  };
  return name(guest_of, true) + " in " + name(host_of, false);
}

/// `is_of_run` tells the elements of the run that is behind the group, if one is. A repeated group comes with its kind.
void name_group(Group& group, const std::vector<Clash>& clashes, const FileNames& files,
                FunctionRef<bool(const ReportedElement&)> is_of_run) {
  const Clash& worst = clashes[group.clashes[0]];
  const auto partners_of = [&](const auto& is_it) {
    std::vector<const ReportedElement*> partners;
    for (const std::size_t i : group.clashes) {
      if (!is_it(clashes[i].a) && !is_it(clashes[i].b)) return std::string();
      partners.push_back(is_it(clashes[i].a) ? &clashes[i].b : &clashes[i].a);
    }
    return describe_all(partners);
  };
  const std::string of_a = partners_of([&](const ReportedElement& element) { return element.key == worst.a.key; });
  const std::string of_b = partners_of([&](const ReportedElement& element) { return element.key == worst.b.key; });
  group.element.clear();
  if (!of_a.empty() && !of_b.empty()) {
    group.kind = GroupKind::single;
    group.title = describe(worst.a) + " and " + describe(worst.b);
  } else if (group.kind == GroupKind::repeated) {
    group.title = describe_detail(clashes, group.clashes, files);
  } else if (group.issue == IssueKind::usual) {
    group.kind = GroupKind::type;
    group.title = with_thousands(group.clashes.size()) + " × " + describe_usual(clashes, group.clashes, files);
  } else if (!of_a.empty() || !of_b.empty()) {
    const ReportedElement& shared = of_b.empty() ? worst.a : worst.b;
    group.kind = GroupKind::element;
    group.element = shared.key;
    group.title = describe(shared) + " and " + of_a + of_b;
  } else if (const std::string of_run = partners_of(is_of_run); !of_run.empty()) {
    group.kind = GroupKind::run;
    group.title = "The run of " + describe(is_of_run(worst.a) ? worst.a : worst.b) + " and " + of_run;
  } else {
    group.kind = GroupKind::place;
    group.title = counted(group.clashes.size(), "clash", "clashes") + " around " +
                  describe(is_of_run(worst.b) ? worst.b : worst.a);
  }
}

/// The groups that the clashes name, each in the place of its worst clash. They have no titles yet.
std::vector<Group> gather_groups(const std::vector<Clash>& clashes) {
  std::vector<Group> groups;
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < clashes.size(); ++i) {
    const Clash& clash = clashes[i];
    if (clash.group.empty()) continue;
    const auto [entry, added] = places.try_emplace(clash.group, groups.size());
    if (added)
      groups.push_back(
          {.id = clash.group, .severity = clash.severity, .issue = clash.harm.issue, .location = clash.location});
    Group& group = groups[entry->second];
    group.clashes.push_back(i);
    group.severity = std::min(group.severity, clash.severity);
    group.volume += clash.measurement.overlap.volume;
  }
  return groups;
}

void apply_choices(Group& group, const std::vector<Clash>& clashes) {
  const auto is_chosen = [&](std::size_t i) { return !chosen_group(clashes[i]).empty(); };
  if (std::none_of(group.clashes.begin(), group.clashes.end(), is_chosen)) return;
  if (group.kind == GroupKind::place) group.kind = GroupKind::chosen;
  if (std::string title = title_given(clashes, group); !title.empty()) group.title = std::move(title);
}

}  // namespace

void form_groups(const Runs& runs, const Report* previous, Report& report) {
  const std::vector<Cause> causes = find_causes(runs, report.clashes);
  const std::vector<std::string> ids = Inheritance(causes, report.clashes).ids(previous);
  std::unordered_map<std::string_view, const Cause*> cause_of;
  for (std::size_t c = 0; c < causes.size(); ++c) {
    cause_of.emplace(ids[c], &causes[c]);
    for (const std::size_t i : causes[c].clashes) {
      Clash& clash = report.clashes[i];
      clash.group = chosen_group(clash).empty() ? ids[c] : chosen_group(clash);
    }
  }
  report.groups = gather_groups(report.clashes);
  for (Group& group : report.groups) {
    const Cause* cause = cause_of[group.id];
    const Run* run = cause != nullptr ? cause->run : nullptr;
    if (cause != nullptr && cause->is_repeated) group.kind = GroupKind::repeated;
    name_group(group, report.clashes, runs.files(),
               [&](const ReportedElement& element) { return run != nullptr && runs.of(element) == run; });
    apply_choices(group, report.clashes);
  }
}

void follow_chosen_groups(Report& report) {
  if (std::ranges::all_of(report.clashes, [](const Clash& clash) { return chosen_group(clash).empty(); })) return;
  std::vector<JoinedGroup> before = groups_so_far(report, report.groups, true);
  const std::vector<ArchivedGroup> with_keys = groups_with_keys(report);
  for (Clash& clash : report.clashes) {
    if (!chosen_group(clash).empty()) clash.group = chosen_group(clash);
  }
  std::unordered_map<std::string, Group> earlier;
  std::vector<const Group*> was_in(report.clashes.size());
  for (Group& group : report.groups) {
    const std::string id = group.id;
    const Group& kept = earlier.emplace(id, std::move(group)).first->second;
    for (const std::size_t i : kept.clashes) was_in[i] = &kept;
  }
  report.groups = gather_groups(report.clashes);
  record_joined(std::move(before), report);
  for (Group& group : report.groups) {
    const Group& was = earlier[group.id];
    const bool is_unchanged = was.clashes == group.clashes;
    if (is_unchanged) group = was;
    if (was.kind == GroupKind::repeated && std::ranges::includes(was.clashes, group.clashes)) group.kind = was.kind;
    // A fix holds for its run in whatever group that is.
    for (std::size_t k = 0; k < group.clashes.size() && !group.fix; ++k) {
      const Group* from = was_in[group.clashes[k]];
      const auto is_in_clash = [&](const NamedElement& one) {
        return involves(report.clashes[group.clashes[k]], one.key);
      };
      if (from != nullptr && from->fix &&
          std::any_of(from->fix->elements.begin(), from->fix->elements.end(), is_in_clash))
        group.fix = from->fix;
    }
    // A title that somebody gave may have been taken away again.
    if (!is_unchanged || (group.kind != GroupKind::run && !chosen_group(report.clashes[group.clashes[0]]).empty())) {
      name_group(group, report.clashes, FileNames(), [](const ReportedElement&) { return false; });
    }
    apply_choices(group, report.clashes);
  }
  take_group_keys(report, with_keys);
}

}  // namespace impinge::detail
