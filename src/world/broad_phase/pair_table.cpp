#include "world/broad_phase/pair_table.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

namespace impinge::detail {

// Many lists are followed side by side, a link of each in turn, so that their waits for memory overlap.
void PairTable::mark_records_of(const IndexSet& bodies, IndexSet& records) const {
  std::array<End, 64> ends;
  std::size_t count = 0;
  const auto push = [&](End end) {
    prefetch_links(end);
    ends[count] = end;
    count += end != no_end ? 1 : 0;
  };
  const auto advance = [&] {
    for (const End end : std::span(ends).first(std::exchange(count, 0))) {
      records.insert(end / 2);
      push(links_[end].next);
    }
  };
  bodies.for_each([&](std::uint32_t body) {
    push(lists_[body].first);
    while (count == ends.size()) advance();
  });
  while (count > 0) advance();
}

std::uint32_t PairTable::find(std::uint32_t a, std::uint32_t b) const {
  if (lists_[b].count < lists_[a].count) std::swap(a, b);
  for (End end = lists_[a].first; end != no_end; end = links_[end].next) {
    if (body_at(end ^ 1) == b) return end / 2;
  }
  return no_record;
}

std::uint32_t PairTable::add(std::uint32_t a, std::uint32_t b) {
  IMPINGE_ASSERT(a != b && find(a, b) == no_record);
  if (first_free_ == no_record) {
    make_room(records_.size() + 1);
    set_free(static_cast<std::uint32_t>(records_.size() - 1));
  }
  const std::uint32_t record = first_free_;
  first_free_ = links_[2 * record].next;
  link(record, {{a, b}});
  return record;
}

void PairTable::link(std::uint32_t record, const PairRecord& bodies) {
  records_[record] = bodies;
  for (const End end : {2 * record, 2 * record + 1}) {
    List& list = lists_[body_at(end)];
    links_[end] = {.next = list.first};
    if (list.first != no_end) links_[list.first].previous = end;
    list = {end, list.count + 1};
  }
  live_.insert(record);
}

void PairTable::make_room(std::size_t count) { cut_to(std::max(count, records_.size()), first_free_); }

void PairTable::cut_to(std::size_t count, std::uint32_t first_free) {
  records_.resize(count);
  links_.resize(2 * count);
  live_.grow(count);
  first_free_ = first_free;
}

void PairTable::put(std::uint32_t record, const Slot& slot) {
  if (slot.record.bodies[0] != no_record) return link(record, slot.record);
  links_[2 * record].next = slot.next_free;
}

void PairTable::remove(std::uint32_t record) {
  IMPINGE_ASSERT(live_.contains(record));
  for (const End end : {2 * record, 2 * record + 1}) {
    List& list = lists_[body_at(end)];
    const auto [next, previous] = links_[end];
    (previous == no_end ? list.first : links_[previous].next) = next;
    if (next != no_end) links_[next].previous = previous;
    --list.count;
  }
  set_free(record);
  live_.erase(record);
}

void PairTable::set_free(std::uint32_t record) {
  records_[record] = {};
  links_[2 * record].next = std::exchange(first_free_, record);
}

void PairTable::prefetch_to_remove(std::uint32_t later_record, std::uint32_t sooner_record) const {
  prefetch(records_[later_record].bodies[0]);
  prefetch_links(2 * later_record);
  for (const End end : {2 * sooner_record, 2 * sooner_record + 1}) {
    prefetch(lists_[body_at(end)]);
    prefetch_links(links_[end].next);
    prefetch_links(links_[end].previous);
  }
}

std::vector<std::uint32_t> PairTable::free_records() const {
  std::vector<std::uint32_t> order;
  // The bound keeps `validate` out of a loop.
  for (std::uint32_t record = first_free_; record < records_.size() && order.size() <= records_.size();
       record = links_[2 * record].next) {
    order.push_back(record);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

void PairTable::plan_records(const std::vector<std::uint32_t>& order) {
  IMPINGE_ASSERT(records_.empty());
  make_room(order.size());
  for (const std::uint32_t record : order) set_free(record);
}

Result<> PairTable::validate() const {
  const auto is_live = [&](std::uint32_t record) { return body_at(2 * record) != no_record || live_.contains(record); };
  const std::vector<std::uint32_t> free = free_records();
  if (free.size() + size() != records_.size() || std::any_of(free.begin(), free.end(), is_live)) {
    return Error{"the free list does not hold exactly the free pair records"};
  }
  std::size_t listed = 0;
  for (std::uint32_t body = 0; body < lists_.size(); ++body) {
    End before = no_end;
    End end = lists_[body].first;
    std::uint32_t count = 0;
    for (; end < links_.size() && count < lists_[body].count; ++count) {
      if (body_at(end) != body || links_[end].previous != before) break;
      before = std::exchange(end, links_[end].next);
    }
    if (end != no_end || count != lists_[body].count) {
      return Error{"the list of pairs of body " + std::to_string(body) + " is broken"};
    }
    listed += count;
  }
  if (listed != 2 * size()) return Error{"a pair record is missing from the list of one of its bodies"};
  return {};
}

}  // namespace impinge::detail
