#pragma once

#include "query/manifold.h"
#include "world/narrow_phase/contact_store.h"

// Following contact points from one update to the next.

namespace impinge::detail {

/// An age one update later. It stops at its largest value.
constexpr std::uint32_t older(std::uint32_t age) { return std::max(age, age + 1); }

/// Makes `patch` a new patch with the points of `manifold`.
void fill_patch(ContactPatch& patch, const Manifold& manifold, const Pose& b_in_a);

/// Measures the depths again from the points' local coordinates.
void refresh_depths(ContactPatch& patch, const Pose& b_in_a);

/// Hands ages and impulses to the patch `first` and the chain `rest` from the chain `old_head`, which is then spent.
/// Points match by identity, or else by lying within `reach` of each other.
void inherit_history(ContactPatch& first, std::uint32_t rest, ContactStore& store, std::uint32_t old_head,
                     double reach);

}  // namespace impinge::detail
