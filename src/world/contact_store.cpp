#include "world/contact_store.h"

namespace impinge {

std::uint32_t ContactStore::claim() {
  const std::size_t taken = claimed_.add(1);
  if (taken >= free_.size()) return no_patch;
  const std::uint32_t patch = free_[free_.size() - 1 - taken];
  next_[patch] = no_patch;
  return patch;
}

void ContactStore::settle_claims() {
  free_.resize(free_.size() - std::min(free_.size(), claimed_.value()));
  claimed_ = {};
}

void ContactStore::release(std::uint32_t head) {
  if (head == no_patch) return;
  settle_claims();
  for (std::uint32_t patch = head; patch != no_patch; patch = next_[patch]) free_.push_back(patch);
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
  std::vector<bool> seen(patches_.size());
  const auto first_sight = [&](std::uint32_t patch) {
    if (patch >= seen.size() || seen[patch]) return false;
    seen[patch] = true;
    return true;
  };
  for (std::size_t i = claimed_.value(); i < free_.size(); ++i) {
    if (!first_sight(free_[free_.size() - 1 - i])) return Error{"a contact patch is free twice"};
  }
  for (const std::uint32_t head : heads) {
    for (std::uint32_t patch = head; patch != no_patch; patch = next_[patch]) {
      if (!first_sight(patch)) return Error{"a contact patch is in a chain and also elsewhere"};
    }
  }
  if (std::find(seen.begin(), seen.end(), false) != seen.end())
    return Error{"a contact patch is neither free nor in a chain"};
  return {};
}

}  // namespace impinge
