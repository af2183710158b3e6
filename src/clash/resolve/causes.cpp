#include "clash/resolve/causes.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <tuple>

#include "clash/resolve/details.h"
#include "clash/review/stable_id.h"
#include "spatial/box_tree.h"

namespace impinge::detail {
namespace {

std::string cause_id(std::string_view kind, std::string_view key, std::string_view partner_type = {}) {
  return 'g' + stable_id({kind, key, partner_type}).substr(0, 12);
}

class CauseFinder {
 public:
  CauseFinder(const Runs& runs, const std::vector<Clash>& clashes)
      : runs_(runs), clashes_(clashes), taken_(clashes.size()) {}

  std::vector<Cause> find() {
    take_usual();
    for (Detail& detail : find_details(runs_, clashes_)) {
      for (const std::size_t i : detail.clashes) taken_[i] = true;
      causes_.push_back({cause_id("detail", detail.kinds), {}, std::move(detail.clashes), nullptr, true});
    }
    take_hubs(list_runs());
    // A slab that meets both walls and stairs has two faults, so like partners are tried first.
    take_hubs(list_hubs(true));
    take_hubs(list_hubs(false));
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      if (!taken_[i]) causes_.push_back({cause_id("clash", clashes_[i].id), {}, {i}});
    }
    std::sort(causes_.begin(), causes_.end(),
              [](const Cause& a, const Cause& b) { return a.clashes[0] < b.clashes[0]; });
    merge_bundles();
    merge_places();
    return std::move(causes_);
  }

 private:
  /// A run or an element with its clashes, or with those against one class.
  struct Hub {
    std::string_view key;
    std::string_view partner_type;
    const Run* run = nullptr;
    std::vector<std::size_t> clashes;
  };

  IssueKind issue_of(const Cause& cause) const { return clashes_[cause.clashes.front()].harm.issue; }

  void take_usual() {
    std::map<std::string, std::vector<std::size_t>> by_type;
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      const Clash& clash = clashes_[i];
      if (clash.harm.issue != IssueKind::usual) continue;
      const ReportedElement& guest = guest_of(clash);
      // A supplier has a type for each size of piece.
      const bool is_product = is_service(guest.discipline.value_or(Discipline::unknown));
      by_type[is_product ? cause_id("usual", guest.type + '\n' + guest.type_name, host_of(clash).type)
                         : cause_id("usual", runs_.files().of(guest), runs_.files().of(host_of(clash)))]
          .push_back(i);
      taken_[i] = true;
    }
    for (auto& [id, members] : by_type) causes_.push_back({id, {}, std::move(members)});
  }

  /// Hubs are listed in the order of their keys, which then breaks ties whatever the order of the files.
  static std::vector<Hub> in_order(std::map<std::pair<std::string_view, std::string_view>, Hub> hubs) {
    std::vector<Hub> list;
    for (auto& entry : hubs) {
      if (is_enough(entry.second)) list.push_back(std::move(entry.second));
    }
    return list;
  }

  /// A run is moved as a whole, whatever it runs through.
  std::vector<Hub> list_runs() const {
    std::map<std::pair<std::string_view, std::string_view>, Hub> hubs;
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      for (const Run* run : {runs_.of(clashes_[i].a), runs_.of(clashes_[i].b)}) {
        if (run == nullptr || taken_[i]) continue;
        std::vector<std::size_t>& own = hubs.try_emplace({run->key, {}}, Hub{run->key, {}, run}).first->second.clashes;
        if (own.empty() || own.back() != i) own.push_back(i);
      }
    }
    return in_order(std::move(hubs));
  }

  std::vector<Hub> list_hubs(bool by_partner_type) const {
    std::map<std::pair<std::string_view, std::string_view>, Hub> hubs;
    for (std::size_t i = 0; i < clashes_.size(); ++i) {
      if (taken_[i]) continue;
      const auto add = [&](const ReportedElement& element, const ReportedElement& partner) {
        const std::string_view type = by_partner_type ? partner.type : std::string_view();
        hubs.try_emplace({element.key, type}, Hub{element.key, type}).first->second.clashes.push_back(i);
      };
      add(clashes_[i].a, clashes_[i].b);
      add(clashes_[i].b, clashes_[i].a);
    }
    return in_order(std::move(hubs));
  }

  /// Two beams in one wall may be chance. A service is its own cause, and so keeps its id when it goes on to meet more.
  static bool is_enough(const Hub& hub) { return hub.clashes.size() >= (hub.run != nullptr ? 1U : 3U); }

  /// Each clash goes to the busiest hub that it belongs to: a straight run first, and of equals the thinner.
  void take_hubs(std::vector<Hub> hubs) {
    std::priority_queue<std::tuple<bool, std::size_t, double, std::size_t>> queue;
    const auto push = [&](std::size_t i) {
      const Run* run = hubs[i].run;
      queue.emplace(run != nullptr && run->axis, hubs[i].clashes.size(), run != nullptr ? -run->section : 0, i);
    };
    for (std::size_t i = 0; i < hubs.size(); ++i) push(i);
    while (!queue.empty()) {
      const std::size_t index = std::get<3>(queue.top());
      queue.pop();
      Hub& hub = hubs[index];
      if (std::erase_if(hub.clashes, [&](std::size_t i) { return taken_[i]; }) > 0) {
        if (is_enough(hub)) push(index);
        continue;
      }
      for (const std::size_t i : hub.clashes) taken_[i] = true;
      causes_.push_back(
          {cause_id("element", hub.key, hub.partner_type), std::string(hub.key), std::move(hub.clashes), hub.run});
    }
  }

  /// Straight runs that must move stay apart, since each has a fix of its own.
  bool may_join(const Cause& lead, const Cause& other) const {
    const auto must_move = [&](const Cause& cause) {
      return cause.run != nullptr && cause.run->axis && issue_of(cause) == IssueKind::move;
    };
    if (issue_of(lead) == IssueKind::usual || issue_of(other) == IssueKind::usual) return false;
    if (lead.is_repeated || other.is_repeated) return false;
    if (lead.run != nullptr && other.run != nullptr && !other.run->axis) return true;
    return issue_of(lead) == issue_of(other) && !(must_move(lead) && must_move(other));
  }

  /// A service whose every clash lies beside one of a graver service's joins that: pipes side by side through the same
  /// walls, or the elbow at a run's end.
  void merge_bundles() {
    std::vector<Aabb> points(clashes_.size());
    std::vector<std::size_t> cause_of(clashes_.size());
    for (std::size_t c = 0; c < causes_.size(); ++c) {
      for (const std::size_t i : causes_[c].clashes) {
        cause_of[i] = c;
        if (causes_[c].run != nullptr) points[i].add(clashes_[i].measurement.point);
      }
    }
    const BoxTree tree(points);
    for (std::size_t c = 0; c < causes_.size(); ++c) {
      Cause& lead = causes_[c];
      if (lead.run == nullptr || lead.clashes.empty()) continue;
      std::map<std::size_t, std::set<std::size_t>> beside;
      for (const std::size_t own : lead.clashes) {
        const Aabb around = inflated(points[own], place_size);
        tree.for_each_overlap(around, [&](std::uint32_t i) {
          if (cause_of[i] > c && overlaps(around, points[i])) beside[cause_of[i]].insert(i);
          return true;
        });
      }
      for (const auto& [other, clashes] : beside) {
        if (clashes.size() == causes_[other].clashes.size() && may_join(lead, causes_[other]))
          absorb(lead, causes_[other]);
      }
      std::sort(lead.clashes.begin(), lead.clashes.end());
    }
    std::erase_if(causes_, [](const Cause& cause) { return cause.clashes.empty(); });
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
        if (!fits(both) || !may_join(causes_[i], causes_[other])) continue;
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
    if (other.run != nullptr && other.run->axis && (cause.run == nullptr || !cause.run->axis)) cause.run = other.run;
  }

  const Runs& runs_;
  const std::vector<Clash>& clashes_;
  std::vector<bool> taken_;
  std::vector<Cause> causes_;
};

}  // namespace

std::vector<Cause> find_causes(const Runs& runs, const std::vector<Clash>& clashes) {
  return CauseFinder(runs, clashes).find();
}

const ReportedElement& guest_of(const Clash& clash) {
  const auto bulk = [](const ReportedElement& element) {
    const Vec3 size = element.box.size();
    return std::pair(!is_service(element.discipline.value_or(Discipline::unknown)), size.x * size.y * size.z);
  };
  return bulk(clash.a) <= bulk(clash.b) ? clash.a : clash.b;
}

const ReportedElement& host_of(const Clash& clash) { return &guest_of(clash) == &clash.a ? clash.b : clash.a; }

}  // namespace impinge::detail
