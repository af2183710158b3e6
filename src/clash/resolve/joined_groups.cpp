#include "clash/resolve/joined_groups.h"

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "impinge/clash/wording.h"

namespace impinge::detail {

std::vector<JoinedGroup> groups_so_far(const Report& report, const std::vector<Group>& titled, bool since_check) {
  std::vector<JoinedGroup> groups;
  std::map<std::string_view, std::size_t> places;
  for (const Clash& clash : report.clashes) {
    if (clash.group.empty()) continue;
    const auto [place, is_new] = places.try_emplace(clash.group, groups.size());
    if (is_new) groups.push_back({clash.group, describe(clash.a) + " and " + describe(clash.b), {}, since_check});
    groups[place->second].clashes.push_back(clash.id);
  }
  for (const Group& group : titled) {
    if (places.contains(group.id)) groups[places[group.id]].title = group.title;
  }
  return groups;
}

void record_joined(std::vector<JoinedGroup> candidates, Report& report) {
  std::set<std::string> taken;
  for (const Group& group : report.groups) taken.insert(group.id);
  candidates.insert(candidates.end(), report.joined.begin(), report.joined.end());
  report.joined.clear();
  for (JoinedGroup& group : candidates) {
    if (taken.insert(group.id).second) report.joined.push_back(std::move(group));
  }
}

}  // namespace impinge::detail
