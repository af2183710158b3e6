#include "clash/resolve/causes.h"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

#include "clash/review/stable_id.h"
#include "spatial/box_tree.h"

namespace impinge::detail {
namespace {

std::string cause_id(std::string_view kind, std::string_view key, std::string_view partner_type = {}) {
  return 'g' + stable_id({kind, key, partner_type}).substr(0, 12);
}

class CauseFinder {
 public:
  explicit CauseFinder(const std::vector<Clash>& clashes) : clashes_(clashes), taken_(clashes.size()) {}

  std::vector<Cause> find() {
    // A slab that meets both walls and pipes has two faults, so like partners are tried first.
    take_hubs(true);
    take_hubs(false);
    take_singles();
    std::sort(causes_.begin(), causes_.end(),
              [](const Cause& a, const Cause& b) { return a.clashes[0] < b.clashes[0]; });
    merge_places();
    return std::move(causes_);
  }

 private:
  /// An element with its clashes, or with those against one class.
  struct Hub {
    const ReportedElement* element = nullptr;
    std::string_view partner_type;
    std::vector<std::size_t> clashes;
  };

  static bool is_service(const ReportedElement& element) {
    return impinge::is_service(element.discipline.value_or(Discipline::unknown));
  }

  /// In the order of their keys, which then breaks ties whatever the order of the files.
  std::vector<Hub> list_hubs(bool by_partner_type) const {
    std::map<std::pair<std::string_view, std::string_view>, Hub> hubs;
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      if (taken_[i]) continue;
      const auto add = [&](const ReportedElement& element, const ReportedElement& partner) {
        // A duct is moved as a whole, whatever it runs through.
        const std::string_view type = by_partner_type && !is_service(element) ? partner.type : std::string_view();
        hubs.try_emplace({element.key, type}, Hub{&element, type}).first->second.clashes.push_back(i);
      };
      add(clashes_[i].a, clashes_[i].b);
      add(clashes_[i].b, clashes_[i].a);
    }
    std::vector<Hub> list;
    for (auto& entry : hubs) {
      if (is_enough(entry.second)) list.push_back(std::move(entry.second));
    }
    return list;
  }

  /// Two beams in one wall may be chance; one pipe through two walls is not.
  static bool is_enough(const Hub& hub) { return hub.clashes.size() >= (is_service(*hub.element) ? 2U : 3U); }

  /// Each clash goes to the busiest hub that it belongs to.
  void take_hubs(bool by_partner_type) {
    std::vector<Hub> hubs = list_hubs(by_partner_type);
    std::priority_queue<std::tuple<std::size_t, bool, std::size_t>> queue;
    const auto push = [&](std::size_t i) { queue.emplace(hubs[i].clashes.size(), is_service(*hubs[i].element), i); };
    for (std::size_t i = 0; i < hubs.size(); ++i) push(i);
    while (!queue.empty()) {
      const std::size_t index = std::get<2>(queue.top());
      queue.pop();
      Hub& hub = hubs[index];
      if (std::erase_if(hub.clashes, [&](std::size_t i) { return taken_[i]; }) > 0) {
        if (is_enough(hub)) push(index);
        continue;
      }
      for (const std::size_t i : hub.clashes) taken_[i] = true;
      const std::string& key = hub.element->key;
      causes_.push_back({cause_id("element", key, hub.partner_type), key, std::move(hub.clashes)});
    }
  }

  void take_singles() {
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      if (taken_[i]) continue;
      const Clash& clash = clashes_[i];
      // Named after its one service, it keeps its id when that service goes on to meet more.
      if (is_service(clash.a) != is_service(clash.b)) {
        const std::string& key = (is_service(clash.a) ? clash.a : clash.b).key;
        causes_.push_back({cause_id("element", key), key, {i}});
      } else {
        causes_.push_back({cause_id("clash", clash.id), {}, {i}});
      }
    }
  }

  /// Each cause takes in the lesser ones near it, while all still fit in one place. So places never chain.
  void merge_places() {
    const auto fits = [](const Aabb& box) { return max_coordinate(box.size()) <= place_size; };
    std::vector<Aabb> boxes(causes_.size());
    for (std::size_t i = 0; i < causes_.size(); ++i) {
      for (const std::size_t clash : causes_[i].clashes) boxes[i].add(clashes_[clash].measurement.point);
      if (!fits(boxes[i])) boxes[i] = {};
    }
    const BoxTree tree(boxes);
    for (std::size_t i = 0; i < causes_.size(); ++i) {
      if (boxes[i].is_empty() || causes_[i].clashes.empty()) continue;
      std::vector<std::uint32_t> near;
      tree.for_each_overlap(inflated(boxes[i], place_size), [&](std::uint32_t other) {
        if (other > i && !causes_[other].clashes.empty()) near.push_back(other);
        return true;
      });
      std::sort(near.begin(), near.end());
      for (const std::uint32_t other : near) {
        Aabb both = boxes[i];
        both.add(boxes[other]);
        if (!fits(both)) continue;
        boxes[i] = both;
        absorb(causes_[i], causes_[other]);
      }
      std::sort(causes_[i].clashes.begin(), causes_[i].clashes.end());
    }
    std::erase_if(causes_, [](const Cause& cause) { return cause.clashes.empty(); });
  }

  static void absorb(Cause& cause, Cause& other) {
    cause.clashes.insert(cause.clashes.end(), other.clashes.begin(), other.clashes.end());
    other.clashes.clear();
  }

  const std::vector<Clash>& clashes_;
  std::vector<bool> taken_;
  std::vector<Cause> causes_;
};

}  // namespace

std::vector<Cause> find_causes(const std::vector<Clash>& clashes) { return CauseFinder(clashes).find(); }

}  // namespace impinge::detail
