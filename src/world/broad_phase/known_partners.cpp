#include "world/broad_phase/known_partners.h"

#include "world/buffers/grow_to.h"

namespace impinge::detail {

void KnownPartners::gather(const PairTable& table, const IndexSet& movers, std::span<const BodyPair> pairs) {
  // For a body with more partners, the other's list is likely to be the quicker.
  constexpr std::uint32_t most_copied = 32;
  starts_.resize(table.body_count());
  grow_to(partners_, 2 * table.size() + table.body_count());
  std::uint32_t end = 0;
  movers.for_each([&](std::uint32_t body) {
    starts_[body] = not_copied;
    if (table.count_of(body) > most_copied) return;
    starts_[body] = end += table.count_of(body);
    partners_[end++] = BodyId::none;
  });
  const auto add = [&](std::uint32_t body, std::uint32_t other) {
    if (movers.contains(body) && starts_[body] != not_copied) partners_[--starts_[body]] = other;
  };
  for (const BodyPair& pair : pairs) {
    add(pair.a, pair.b);
    add(pair.b, pair.a);
  }
}

}  // namespace impinge::detail
