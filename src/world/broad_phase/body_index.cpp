#include "world/broad_phase/body_index.h"

#include "base/assertion.h"

namespace impinge::detail {
namespace {

// Well short of where a tree's floats are clamped, wherever its origin is. A box that is not a number fails this too.
bool fits_tree(const Aabb& box) { return inflated({{}, {}}, tree_coordinate_limit / 1000).contains(box); }

}  // namespace

void BodyIndex::insert(std::uint32_t body, const Aabb& box) {
  IMPINGE_ASSERT(!contains(body));
  if (fits_tree(box)) return tree_.insert(body, box);
  unbounded_.push_back(body);
}

void BodyIndex::remove(std::uint32_t body) {
  IMPINGE_ASSERT(contains(body));
  if (tree_.contains(body)) return tree_.remove(body);
  std::erase(unbounded_, body);
}

void BodyIndex::move(std::uint32_t body, const Aabb& box) {
  if (tree_.contains(body) && fits_tree(box)) return tree_.move(body, box);
  remove(body);
  insert(body, box);
}

void BodyIndex::for_each_overlap_of(std::span<const Aabb> group, GroupVisitor visit) const {
  for (const std::uint32_t body : unbounded_) {
    for (std::uint32_t place = 0; place < group.size(); ++place) visit(place, body);
  }
  tree_.for_each_overlap_of(group, visit);
}

}  // namespace impinge::detail
