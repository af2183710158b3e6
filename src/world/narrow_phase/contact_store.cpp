#include "world/narrow_phase/contact_store.h"

#include <utility>

#include "base/assertion.h"

namespace impinge::detail {

std::uint32_t ContactStore::claim() {
  const std::size_t taken = fetch_add(claimed_, 1);
  if (taken >= free_.size()) return no_patch;
  const std::uint32_t patch = free_[free_.size() - 1 - taken];
  next_[patch] = no_patch;
  return patch;
}

std::uint32_t ContactStore::store_chain(std::span<const ContactPatch> patches) {
  reserve(patches.size());
  std::uint32_t head = no_patch;
  for (std::size_t i = patches.size(); i-- > 0;) {
    const std::uint32_t place = claim();
    (*this)[place] = patches[i];
    next_[place] = std::exchange(head, place);
  }
  return head;
}

void ContactStore::settle_claims() { free_.resize(free_.size() - std::min(free_.size(), std::exchange(claimed_, 0))); }

void ContactStore::release(std::uint32_t head) {
  if (head == no_patch) return;
  settle_claims();
  for (const std::uint32_t patch : chain(head)) free_.push_back(patch);
  IMPINGE_ASSERT(free_.size() <= patches_.size());
}

void ContactStore::reserve(std::size_t count) {
  settle_claims();
  if (free_.size() >= count) return;
  const std::size_t old_size = patches_.size();
  const std::size_t new_size = old_size + std::max(count, old_size / 2);
  patches_.resize(new_size);
  next_.resize(new_size, no_patch);
  free_.reserve(new_size);
  for (std::size_t patch = new_size; patch-- > old_size;) free_.push_back(static_cast<std::uint32_t>(patch));
}

Result<> ContactStore::validate(std::span<const std::uint32_t> heads) const {
  std::vector<int> uses(patches_.size());
  for (const std::uint32_t patch : std::span(free_).first(free_.size() - std::min(free_.size(), claimed_)))
    ++uses[patch];
  for (const std::uint32_t head : heads) {
    for (const std::uint32_t patch : chain(head)) {
      if (patch >= uses.size() || ++uses[patch] > 1) return Error{"a contact patch is in a chain and also elsewhere"};
    }
  }
  if (std::ranges::count(uses, 1) != std::ssize(uses)) return Error{"a contact patch is lost, or free twice"};
  return {};
}

}  // namespace impinge::detail
