#include "world/body_index.h"

namespace impinge {
namespace {

// A box that is not a number fails this too, so it cannot upset the tree.
bool fits_tree(const Aabb& box) { return Aabb{{-1e15, -1e15, -1e15}, {1e15, 1e15, 1e15}}.contains(box); }

}  // namespace

void BodyIndex::insert(std::uint32_t body, const Aabb& box) {
  if (fits_tree(box)) return tree_.insert(body, box);
  unbounded_.push_back(body);
}

void BodyIndex::remove(std::uint32_t body) {
  if (tree_.contains(body)) return tree_.remove(body);
  std::erase(unbounded_, body);
}

void BodyIndex::move(std::uint32_t body, const Aabb& box) {
  if (tree_.contains(body) && fits_tree(box)) return tree_.move(body, box);
  remove(body);
  insert(body, box);
}

}  // namespace impinge
