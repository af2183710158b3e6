#include "clash/resolve/groups.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "clash/resolve/causes.h"
#include "impinge/clash/wording.h"
#include "spatial/box_tree.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

bool involves(const Clash& clash, const std::string& key) { return clash.a.key == key || clash.b.key == key; }

/// Finds the earlier group that a cause continues, although all of its members are new.
class EarlierGroups {
 public:
  explicit EarlierGroups(const Report& previous) : previous_(previous) {
    std::vector<Aabb> points(previous.clashes.size());
    for (const Group& group : previous.groups) {
      if (group.kind == GroupKind::element) by_element_.emplace(group.element, group.id);
      if (group.kind == GroupKind::place) places_.insert(group.id);
    }
    for (std::size_t i = 0; i < points.size(); ++i) points[i].add(previous.clashes[i].measurement.point);
    tree_ = BoxTree(points);
  }

  /// `may_join` says whether a group that was near the cause's worst clash can stand for the whole cause.
  std::string continued_by(const Cause& cause, const Clash& worst,
                           FunctionRef<bool(const std::string& group)> may_join) const {
    const auto [first, last] = by_element_.equal_range(cause.element);
    const bool keeps_its_own = std::any_of(first, last, [&](const auto& entry) { return entry.second == cause.id; });
    if (keeps_its_own) return cause.id;
    std::size_t earlier = previous_.clashes.size();
    const Vec3& point = worst.measurement.point;
    tree_.for_each_overlap(inflated({point, point}, place_size / 2), [&](std::uint32_t i) {
      const Clash& clash = previous_.clashes[i];
      const bool related =
          places_.contains(clash.group) || involves(clash, worst.a.key) || involves(clash, worst.b.key);
      if (related && !clash.group.empty() && may_join(clash.group)) earlier = std::min<std::size_t>(earlier, i);
      return true;
    });
    if (earlier < previous_.clashes.size()) return previous_.clashes[earlier].group;
    return first != last ? first->second : cause.id;
  }

 private:
  const Report& previous_;
  std::multimap<std::string, std::string> by_element_;
  std::set<std::string> places_;
  BoxTree tree_;
};

bool is_in_one_place(const Cause& cause, const std::vector<Clash>& clashes) {
  Aabb points;
  for (const std::size_t i : cause.clashes) points.add(clashes[i].measurement.point);
  return max_coordinate(points.size()) <= place_size;
}

/// Sets the group of each clash. An earlier group is never split, but one that lies wholly in a cause joins the rest.
void assign_groups(const std::vector<Cause>& causes, const Report* previous, std::vector<Clash>& clashes) {
  std::unordered_map<std::string, std::size_t> survivors;
  for (const Clash& clash : clashes) ++survivors[clash.group];
  const Report nothing;
  const EarlierGroups earlier(previous != nullptr ? *previous : nothing);
  for (const Cause& cause : causes) {
    std::map<std::string, std::size_t> votes;
    for (const std::size_t i : cause.clashes) {
      if (!clashes[i].group.empty()) ++votes[clashes[i].group];
    }
    // A few shared clashes do not make two causes one, or groups would swallow their neighbours week by week.
    std::erase_if(votes, [&](const auto& vote) {
      return 2 * vote.second < std::min(survivors[vote.first], cause.clashes.size());
    });
    const auto may_join = [&](const std::string& group) {
      return survivors[group] == 0 || is_in_one_place(cause, clashes);
    };
    const auto winner = std::max_element(votes.begin(), votes.end(), [&](const auto& a, const auto& b) {
      return std::pair(a.second, survivors[a.first]) < std::pair(b.second, survivors[b.first]);
    });
    const std::string id =
        votes.empty() ? earlier.continued_by(cause, clashes[cause.clashes[0]], may_join) : winner->first;
    for (const std::size_t i : cause.clashes) {
      std::string& group = clashes[i].group;
      if (group.empty() || votes[group] == survivors[group]) group = id;
    }
  }
}

/// "10 IfcBeam", or "10 elements" if they are of several classes.
std::string describe_partners(const Group& group, const std::vector<Clash>& clashes) {
  std::set<std::string_view> keys;
  std::set<std::string_view> types;
  for (const std::size_t i : group.clashes) {
    const ReportedElement& partner = clashes[i].a.key == group.element ? clashes[i].b : clashes[i].a;
    keys.insert(partner.key);
    types.insert(partner.type);
  }
  if (types.size() > 1 || *types.begin() == "Mesh") return counted(keys.size(), "element");
  return with_thousands(keys.size()) + ' ' + std::string(*types.begin());
}

void describe_group(Group& group, const std::vector<Clash>& clashes) {
  const Clash& worst = clashes[group.clashes[0]];
  group.severity = worst.severity;
  for (const std::size_t i : group.clashes) group.volume += clashes[i].measurement.overlap.volume;
  const auto is_in_all = [&](const ReportedElement& element) {
    return std::all_of(group.clashes.begin(), group.clashes.end(),
                       [&](std::size_t i) { return involves(clashes[i], element.key); });
  };
  const bool shares_a = is_in_all(worst.a);
  const bool shares_b = is_in_all(worst.b);
  if (shares_a && shares_b) {
    group.title = describe(worst.a) + " and " + describe(worst.b);
  } else if (shares_a || shares_b) {
    const ReportedElement& shared = shares_a ? worst.a : worst.b;
    group.kind = GroupKind::element;
    group.element = shared.key;
    group.title = describe(shared) + " and " + describe_partners(group, clashes);
  } else {
    group.kind = GroupKind::place;
    group.title = counted(group.clashes.size(), "clash", "clashes") + " around " + describe(worst.a);
  }
}

}  // namespace

void form_groups(const Report* previous, Report& report) {
  assign_groups(find_causes(report.clashes), previous, report.clashes);
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < report.clashes.size(); ++i) {
    const std::string& id = report.clashes[i].group;
    const auto [entry, added] = places.try_emplace(id, report.groups.size());
    if (added) report.groups.push_back({id});
    report.groups[entry->second].clashes.push_back(i);
  }
  for (Group& group : report.groups) describe_group(group, report.clashes);
  const auto rank = [](const Group& group) { return std::tuple(group.severity, -group.volume, group.clashes[0]); };
  std::sort(report.groups.begin(), report.groups.end(),
            [&](const Group& a, const Group& b) { return rank(a) < rank(b); });
}

}  // namespace impinge::detail
