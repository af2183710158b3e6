#include "world/pair_table.h"

#include <algorithm>

namespace impinge {

std::uint32_t PairTable::find(std::uint32_t a, std::uint32_t b) const {
  if (lists_[b].count < lists_[a].count) std::swap(a, b);
  std::uint32_t record = lists_[a].first;
  while (record != no_record) {
    const PairRecord& pair = records_[record];
    const std::size_t side = pair.side_of(a);
    if (pair.bodies[1 - side] == b) break;
    record = pair.next[side];
  }
  return record;
}

std::uint32_t PairTable::add(std::uint32_t a, std::uint32_t b) {
  if (first_free_ == no_record) {
    first_free_ = static_cast<std::uint32_t>(records_.size());
    records_.emplace_back();
  }
  const std::uint32_t record = first_free_;
  PairRecord& pair = records_[record];
  first_free_ = pair.next[0];
  pair = {{a, b}, {lists_[a].first, lists_[b].first}};
  for (const std::uint32_t body : {a, b}) {
    List& list = lists_[body];
    if (list.first != no_record) records_[list.first].previous[records_[list.first].side_of(body)] = record;
    list = {record, list.count + 1};
  }
  ++live_;
  return record;
}

void PairTable::remove(std::uint32_t record) {
  const PairRecord pair = records_[record];
  for (std::size_t side = 0; side < 2; ++side) {
    const std::uint32_t body = pair.bodies[side];
    const std::uint32_t before = pair.previous[side];
    const std::uint32_t after = pair.next[side];
    (before == no_record ? lists_[body].first : records_[before].next[records_[before].side_of(body)]) = after;
    if (after != no_record) records_[after].previous[records_[after].side_of(body)] = before;
    --lists_[body].count;
  }
  records_[record] = {};
  records_[record].next[0] = first_free_;
  first_free_ = record;
  --live_;
}

std::vector<std::uint32_t> PairTable::free_records() const {
  std::vector<std::uint32_t> order;
  // The bound keeps `validate` out of a loop.
  for (std::uint32_t record = first_free_; record < records_.size() && order.size() <= records_.size();
       record = records_[record].next[0]) {
    order.push_back(record);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

void PairTable::plan_records(const std::vector<std::uint32_t>& order) {
  records_.assign(order.size(), {});
  for (const std::uint32_t record : order) {
    records_[record].next[0] = first_free_;
    first_free_ = record;
  }
}

Result<> PairTable::validate() const {
  const auto is_live = [&](std::uint32_t record) { return records_[record].is_live(); };
  const std::vector<std::uint32_t> free = free_records();
  if (free.size() + live_ != records_.size() || std::any_of(free.begin(), free.end(), is_live)) {
    return Error{"the free list does not hold exactly the free pair records"};
  }
  std::size_t links = 0;
  for (std::uint32_t body = 0; body < lists_.size(); ++body) {
    std::uint32_t before = no_record;
    std::uint32_t record = lists_[body].first;
    std::uint32_t count = 0;
    for (; record < records_.size() && count < lists_[body].count; ++count) {
      const PairRecord& pair = records_[record];
      const std::size_t side = pair.side_of(body);
      if (pair.bodies[side] != body || pair.previous[side] != before) break;
      before = std::exchange(record, pair.next[side]);
    }
    if (record != no_record || count != lists_[body].count) {
      return Error{"the list of pairs of body " + std::to_string(body) + " is broken"};
    }
    links += count;
  }
  if (links != 2 * live_) return Error{"a pair record is missing from the list of one of its bodies"};
  return {};
}

}  // namespace impinge
