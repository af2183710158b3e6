#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/batch.h"
#include "dynamics/islands.h"

namespace impinge {

/// Sorts links into colours, in none of which a dynamic body occurs twice, and each colour into batches. The links of a
/// colour can then be solved in any order, or all at once, with the same bits.
///
/// A colour's batches go by the zones of their bodies. A thread that takes the same part of each colour then meets much
/// the same bodies, as far as those added together have stayed together, and few pass from one core to another.
class Colouring {
 public:
  /// A run of batches.
  struct Colour {
    std::size_t first = 0;
    std::size_t count = 0;
    bool in_order = false;  ///< these links found no colour, so each has a batch to itself and they share bodies
  };

  /// Colours between two dynamic bodies come first, so that the ground has the last word.
  void assign(std::size_t body_count, std::span<const std::uint32_t> awake, std::span<const ContactLink> links);

  std::span<const Colour> colours() const { return colours_; }
  std::size_t batch_count() const { return lanes_.size() / batch_width; }

  /// The first lane always has a link. The lanes after the last that has one hold the default.
  std::span<const ContactLink, batch_width> links_of(std::size_t batch) const {
    return std::span<const ContactLink, batch_width>(&lanes_[order_[batch] * batch_width], batch_width);
  }

 private:
  // A link's kind is its colour, its number of points and its zone, which is also their order in `lanes_`.
  void count_kinds(std::span<const ContactLink> links);
  std::size_t place_kinds();  // returns the number of batches
  void order_by_zone(const Colour& colour);

  std::size_t zone_count_ = 1;
  std::vector<std::uint64_t> taken_;  // by body index, a bit for each colour
  std::vector<std::uint8_t> zones_;   // by body index
  std::vector<std::uint16_t> kinds_;  // by link
  std::vector<std::size_t> places_;   // by kind: how many links it has, and then the lane for its next
  std::vector<ContactLink> lanes_;
  std::vector<std::uint32_t> order_;  // by batch, where it is in `lanes_`
  std::vector<Colour> colours_;
};

}  // namespace impinge
