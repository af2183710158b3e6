#include "clash/select/candidates.h"

#include <algorithm>

#include "spatial/box_tree.h"

namespace impinge::detail {

double SelectedRule::reach() const {
  if (rule->mode == RuleMode::duplicate) return 0;
  return std::max(rule->mode == RuleMode::clearance ? rule->clearance : 0, rule->touch ? rule->tolerance : 0);
}

std::vector<Aabb> element_boxes(const Model& model, const ElementMask& wanted, const Executor& executor) {
  std::vector<Aabb> boxes(model.elements.size());
  executor.for_each(boxes.size(), [&](std::size_t i) {
    const Element& element = model.elements[i];
    if (wanted[i] != 0) boxes[i] = inflated(element.mesh.bounds(element.pose), element.precision_floor);
  });
  return boxes;
}

std::vector<CandidatePair> candidate_pairs(const SelectedRule& rule, const std::vector<Aabb>& boxes,
                                           const Executor& executor) {
  if (rule.is_empty()) return {};
  std::vector<Aabb> boxes_of_b(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (rule.b[i] != 0) boxes_of_b[i] = boxes[i];
  }
  const BoxTree tree(boxes_of_b);

  constexpr std::size_t batch = 256;
  std::vector<std::vector<CandidatePair>> found((boxes.size() + batch - 1) / batch);
  executor.for_each(found.size(), [&](std::size_t part) {
    const std::size_t end = std::min(boxes.size(), (part + 1) * batch);
    for (auto a = static_cast<std::uint32_t>(part * batch); a < end; ++a) {
      if (rule.a[a] == 0) continue;
      const Aabb near = inflated(boxes[a], rule.reach());
      tree.for_each_overlap(near, [&](std::uint32_t b) {
        const bool found_from_b = b <= a && rule.holds(b, a);
        if (found_from_b || !overlaps(near, boxes[b]) || !rule.covers(a, b)) return true;
        const bool in_order = rule.scope == nullptr || rule.scope->holds(a, b);
        found[part].push_back(in_order ? CandidatePair{a, b} : CandidatePair{b, a});
        return true;
      });
    }
  });
  std::vector<CandidatePair> pairs;
  for (const std::vector<CandidatePair>& part : found) pairs.insert(pairs.end(), part.begin(), part.end());
  return pairs;
}

}  // namespace impinge::detail
