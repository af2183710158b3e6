#include "clash/heap.h"

#include <algorithm>
#include <cmath>

#include "spatial/box_tree.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// A heap of this many elements gives half a million clashes, which take minutes and gigabytes.
constexpr std::size_t largest_heap = 1000;

/// So many elements are asked, of each thousand, whether they are in a heap, each by so many pairs of its neighbours.
constexpr std::size_t asked_of_a_heap = 8;
constexpr std::size_t sampled_pairs = 24;

/// The share of the pairs among `near` that would be listed as hard. In a mat of bars, or under a slab, all boxes may
/// meet one, but its neighbours do not clash with each other.
double clashing_share(const std::vector<std::uint32_t>& near, const std::vector<SelectedRule>& rules,
                      const std::vector<Aabb>& boxes, const Excluder& excluder, const PairJudge& judge) {
  std::size_t clashes = 0;
  for (std::size_t k = 0; k < sampled_pairs; ++k) {
    const std::size_t first = k * near.size() / sampled_pairs;
    const std::uint32_t a = near[first];
    const std::uint32_t b = near[(first + 1 + (k + 1) * 7919 % (near.size() - 1)) % near.size()];
    if (!overlaps(boxes[a], boxes[b]) || excluder.hides(a, b, std::nullopt, false)) continue;
    const auto lists = [&](const SelectedRule& rule) {
      return rule.covers(a, b) && judge.status_of(judge.party(a), judge.party(b), *rule.rule) == ClashStatus::hard;
    };
    clashes += std::ranges::any_of(rules, lists) ? 1 : 0;
  }
  return static_cast<double>(clashes) / sampled_pairs;
}

}  // namespace

Result<> refuse_a_heap(const std::vector<SelectedRule>& rules, const std::vector<Aabb>& boxes, const Excluder& excluder,
                       const PairJudge& judge) {
  if (boxes.size() <= largest_heap) return {};
  const std::vector<Element>& elements = judge.model().elements;
  const BoxTree tree(boxes);
  for (std::size_t i = 0; i < boxes.size(); i += largest_heap / asked_of_a_heap) {
    if (boxes[i].is_empty()) continue;
    std::vector<std::uint32_t> near;
    tree.for_each_overlap(boxes[i], [&](std::uint32_t other) {
      if (overlaps(boxes[i], boxes[other])) near.push_back(other);
      return true;
    });
    if (near.size() <= largest_heap) continue;
    std::sort(near.begin(), near.end());
    const double share = clashing_share(near, rules, boxes, excluder, judge);
    if (share < 0.25 || std::sqrt(share) * static_cast<double>(near.size()) <= largest_heap) continue;
    const Vec3 at = boxes[i].centre();
    const auto metres = [&](std::size_t axis) { return std::to_string(std::llround(at[axis])); };
    const Element& one = elements[i];
    return Error{
        with_thousands(near.size()) + " elements lie in one heap near (" + metres(0) + ", " + metres(1) + ", " +
        metres(2) + "), such as " + in_quotes(one.name.empty() ? one.id : one.name) + " of " + one.file +
        ", and the limit is " + with_thousands(largest_heap) +
        ". An export that lost its placements does this: export it again, or leave those elements out of the check"};
  }
  return {};
}

}  // namespace impinge::detail
