#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace impinge::detail {

/// An immutable array whose versions share what they have in common: a radix tree with path copying (Driscoll, Sarnak,
/// Sleator and Tarjan, "Making Data Structures Persistent", 1989). A place may be empty.
template <typename Item>
class PersistentArray {
 public:
  /// A version with `make(index)` at each of the rising `indices`.
  PersistentArray with(std::span<const std::uint32_t> indices, auto make) const {
    PersistentArray next = *this;
    if (!indices.empty())
      next.roots_.resize(std::max<std::size_t>(roots_.size(), indices.back() / span_of(height) + 1));
    for_each_run(indices, span_of(height), [&](std::size_t root, std::span<const std::uint32_t> run) {
      next.roots_[root] = renewed<height>(next.roots_[root].get(), run, make);
    });
    return next;
  }

  /// It must not be empty.
  const Item& operator[](std::uint32_t index) const { return find<height>(*roots_[index / span_of(height)], index); }

  /// Visits each index at which the two do not share their item.
  void for_each_difference(const PersistentArray& other, auto visit) const {
    for (std::uint32_t root = 0; root < std::max(roots_.size(), other.roots_.size()); ++root) {
      const auto of = [&](const PersistentArray& array) {
        return root < array.roots_.size() ? array.roots_[root].get() : nullptr;
      };
      compare<height>(of(*this), of(other), root * span_of(height), visit);
    }
  }

 private:
  static constexpr int height = 3;
  static constexpr std::uint32_t fan = 16;
  static constexpr std::uint32_t span_of(int level) { return level == 0 ? 1 : fan * span_of(level - 1); }

  template <int Level>
  struct Branch;
  template <int Level>
  using Node = std::conditional_t<Level == 0, Item, Branch<Level>>;
  template <int Level>
  struct Branch {
    std::array<std::shared_ptr<const Node<Level - 1>>, fan> children;
  };

  static void for_each_run(std::span<const std::uint32_t> indices, std::uint32_t span, auto visit) {
    while (!indices.empty()) {
      const std::uint32_t place = indices[0] / span;
      const auto count =
          static_cast<std::size_t>(std::ranges::lower_bound(indices, (place + 1) * span) - indices.begin());
      visit(place, indices.first(count));
      indices = indices.subspan(count);
    }
  }

  template <int Level>
  static std::shared_ptr<const Node<Level>> renewed(const Node<Level>* old, std::span<const std::uint32_t> indices,
                                                    auto& make) {
    if constexpr (Level == 0) {
      return std::make_shared<const Item>(make(indices[0]));
    } else {
      auto branch = old != nullptr ? std::make_shared<Branch<Level>>(*old) : std::make_shared<Branch<Level>>();
      for_each_run(indices, span_of(Level - 1), [&](std::size_t place, std::span<const std::uint32_t> run) {
        auto& child = branch->children[place % fan];
        child = renewed<Level - 1>(child.get(), run, make);
      });
      return branch;
    }
  }

  template <int Level>
  static const Item& find(const Node<Level>& node, std::uint32_t index) {
    if constexpr (Level == 0) {
      return node;
    } else {
      return find<Level - 1>(*node.children[index / span_of(Level - 1) % fan], index);
    }
  }

  template <int Level>
  static void compare(const Node<Level>* one, const Node<Level>* two, std::uint32_t first, auto& visit) {
    if (one == two) return;
    if constexpr (Level == 0) {
      visit(first);
    } else {
      for (std::uint32_t i = 0; i < fan; ++i) {
        const auto child = [&](const Node<Level>* node) { return node != nullptr ? node->children[i].get() : nullptr; };
        compare<Level - 1>(child(one), child(two), first + i * span_of(Level - 1), visit);
      }
    }
  }

  std::vector<std::shared_ptr<const Branch<height>>> roots_;
};

}  // namespace impinge::detail
