#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/world/state.h"
#include "world/parallel.h"
#include "world/prefetch.h"

namespace impinge {

inline constexpr std::uint32_t no_patch = 0xffffffff;

/// A pool of contact patches, linked into chains. It knows nothing of who holds the chains' heads.
/// Which place a patch gets depends on the threads, so a result may depend only on the order within a chain.
class ContactStore {
 public:
  ContactPatch& operator[](std::uint32_t patch) { return patches_[patch]; }
  const ContactPatch& operator[](std::uint32_t patch) const { return patches_[patch]; }

  /// The patch after this one in its chain, or `no_patch`.
  std::uint32_t next(std::uint32_t patch) const { return next_[patch]; }
  void set_next(std::uint32_t patch, std::uint32_t following) { next_[patch] = following; }

  /// Prefetches a patch as far as its first `points`.
  void prefetch_patch(std::uint32_t patch, std::uint32_t points) const {
    if (patch != no_patch) prefetch(patches_[patch], offsetof(ContactPatch, points) + points * sizeof(PatchPoint));
  }

  std::size_t slot_count() const { return patches_.size(); }

  /// Takes a free place as a chain of one, or gives `no_patch` if there is none. Threads may do so at once.
  std::uint32_t claim();

  /// Frees a whole chain, which may be empty.
  void release(std::uint32_t head);

  /// Sees to it that `count` places are free.
  void reserve(std::size_t count);

  /// Checks that these chains and the free places cover the pool, each place once.
  Result<> validate(std::span<const std::uint32_t> heads) const;

 private:
  void settle_claims();

  struct alignas(64) Place : ContactPatch {};

  std::vector<Place> patches_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> free_;
  SharedCount claimed_;  // from the back of `free_`
};

}  // namespace impinge
