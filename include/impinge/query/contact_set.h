#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "impinge/query/contact.h"

namespace impinge {

namespace detail {
struct ContactSetWriter;
}

/// The contacts between two shapes. Up to four are held in place, so a convex pair allocates nothing.
class ContactSet {
 public:
  /// An empty set.
  ContactSet() {}  // NOLINT(modernize-use-equals-default): that would have `ContactSet{}` clear the unused places
  /// Copies the contacts.
  ContactSet(const ContactSet& other) : spilled_(other.spilled_) { copy_held(other); }
  /// Takes the contacts over.
  ContactSet(ContactSet&& other) noexcept : spilled_(std::move(other.spilled_)) { copy_held(other); }
  /// Replaces the contacts.
  ContactSet& operator=(ContactSet other) noexcept {
    spilled_ = std::move(other.spilled_);
    copy_held(other);
    return *this;
  }

  /// Whether there is no contact.
  bool empty() const { return size() == 0; }
  /// How many contacts there are.
  std::size_t size() const { return spilled_.empty() ? held_count_ : spilled_.size(); }
  /// The first contact. They lie in a row.
  const Contact* begin() const { return spilled_.empty() ? held_.contacts : spilled_.data(); }
  /// The place after the last.
  const Contact* end() const { return begin() + size(); }
  /// The contact at `index`, which must be below `size()`.
  const Contact& operator[](std::size_t index) const { return begin()[index]; }

  /// The contact with the greatest `depth`, the first of equals, or null if there is none.
  const Contact* deepest() const;

  /// Adds a contact at the end.
  void push_back(const Contact& contact) {
    add([&] { return contact; });
  }

  /// Keeps the memory for the next use.
  void clear() {
    held_count_ = 0;
    spilled_.clear();
  }

 private:
  friend struct detail::ContactSetWriter;  // the library's own

  static constexpr std::size_t capacity = 4;

  union Held {
    Held() {}  // NOLINT(modernize-use-equals-default): that would be deleted
    Contact contacts[capacity];
  };

  // Builds the contact in its place. Copying one that was only just written waits for each of its stores.
  template <typename Make>
  void add(Make make) {
    if (!spilled_.empty() || held_count_ == capacity) return spill(make());
    ::new (held_.contacts + held_count_++) Contact(make());
  }

  void spill(const Contact& contact);  // not one of its own, which may move
  void copy_held(const ContactSet& other) {
    held_count_ = other.held_count_;
    std::uninitialized_copy_n(other.held_.contacts, held_count_, held_.contacts);
  }

  Held held_;
  std::size_t held_count_ = 0;
  std::vector<Contact> spilled_;  // all of them, once they no longer fit in place
};

}  // namespace impinge
