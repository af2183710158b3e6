#include "clash/review/added_keys.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace impinge::detail {

bool has_key(const std::vector<AddedKey>& keys, const AddedKey& other) {
  return std::ranges::any_of(keys,
                             [&](const AddedKey& key) { return key.within == other.within && key.name == other.name; });
}

void take_keys(std::vector<AddedKey>& keys, const std::vector<AddedKey>& others) {
  for (const AddedKey& other : others) {
    if (!has_key(keys, other)) keys.push_back(other);
  }
}

bool is_about_one_run(const AddedKey& key) { return key.within.rfind('/') + 1 > 1; }

std::vector<ArchivedGroup> groups_with_keys(const Report& report) {
  std::vector<ArchivedGroup> found;
  for (const Group& group : report.groups) {
    if (!group.added.empty()) found.push_back({group.id, group.title, group.added});
  }
  found.insert(found.end(), report.archived_groups.begin(), report.archived_groups.end());
  return found;
}

void take_group_keys(Report& report, const std::vector<ArchivedGroup>& groups) {
  std::vector<ArchivedGroup> all = std::exchange(report.archived_groups, {});
  all.insert(all.end(), groups.begin(), groups.end());
  std::map<std::string, ArchivedGroup> waiting;
  for (const ArchivedGroup& group : all) {
    if (!group.added.empty()) take_keys(waiting.try_emplace(group.id, group).first->second.added, group.added);
  }
  for (Group& group : report.groups) {
    if (const auto found = waiting.extract(group.id)) take_keys(group.added, found.mapped().added);
  }
  for (auto& [id, group] : waiting) report.archived_groups.push_back(std::move(group));
}

void take_report_keys(Report& report, const Report& other) {
  std::vector<AddedKey> own = other.added;
  std::erase_if(own, is_about_one_run);
  take_keys(report.added, own);
  take_group_keys(report, groups_with_keys(other));
}

}  // namespace impinge::detail
