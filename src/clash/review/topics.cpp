#include "clash/review/topics.h"

#include <algorithm>
#include <tuple>

namespace impinge::detail {
namespace {

template <typename Item, typename Key>
void add_missing(std::vector<Item>& items, const std::vector<Item>& others, Key key) {
  for (const Item& other : others) {
    const auto is_it = [&](const Item& item) { return key(item) == key(other); };
    if (std::none_of(items.begin(), items.end(), is_it)) items.push_back(other);
  }
}

/// Beyond the date it only breaks ties, so that the order of merging does not matter.
auto lateness(const Topic& t) {
  return std::tie(std::max(t.modified, t.created), t.status, t.assignee, t.due, t.title, t.description, t.priority);
}

}  // namespace

bool add_topic(std::vector<Topic>& topics, Topic topic) {
  const auto place = std::lower_bound(topics.begin(), topics.end(), topic,
                                      [](const Topic& a, const Topic& b) { return a.guid < b.guid; });
  if (place == topics.end() || place->guid != topic.guid) {
    topics.insert(place, std::move(topic));
    return true;
  }
  Topic older = *place;
  if (lateness(topic) <= lateness(older)) std::swap(topic, older);
  // An edited comment stands beside what it said before.
  add_missing(topic.comments, older.comments, [](const TopicComment& c) { return std::tie(c.guid, c.text); });
  add_missing(topic.viewpoints, older.viewpoints, [](const TopicViewpoint& v) { return v.guid; });
  add_missing(topic.documents, older.documents, [](const TopicDocument& d) { return std::tie(d.file, d.url); });
  add_missing(topic.files, older.files, [](const TopicFile& file) { return file.name; });
  add_missing(topic.clashes, older.clashes, [](const std::string& id) { return id; });
  std::stable_sort(topic.comments.begin(), topic.comments.end(),
                   [](const TopicComment& a, const TopicComment& b) { return a.time < b.time; });
  if (topic == *place) return false;
  *place = std::move(topic);
  return true;
}

}  // namespace impinge::detail
