#pragma once

namespace impinge::detail {

/// Room for a value whose default constructor would fill a large array for nothing. It is trivially destructible.
template <typename Value>
union Uninitialized {
  Uninitialized() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  Value value;
};

}  // namespace impinge::detail
