#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/solver/constraint.h"
#include "dynamics/solver/lanes.h"

namespace impinge::detail {

/// Greedy graph colouring. Sorts constraints of one kind into colours, in none of which a dynamic body occurs twice,
/// and each colour into batches. The constraints of a colour can then be solved in any order, or all at once, with the
/// same bits.
///
/// A colour's batches go by the zones of their bodies, which are runs of the awake ones by index. A thread that takes
/// the same part of each colour then meets much the same bodies, as far as those added together have stayed together,
/// and few pass from one core to another.
class Colouring {
 public:
  /// A run of batches.
  struct Colour {
    std::size_t first = 0;
    std::size_t count = 0;
    bool in_order = false;  ///< these constraints found no colour, so each has a batch to itself and they share bodies
  };

  /// Colours between two dynamic bodies come first, so that the ground has the last word.
  void assign(std::size_t body_count, std::span<const std::uint32_t> awake, std::span<const Constraint> constraints);

  std::span<const Colour> colours() const { return colours_; }
  std::size_t batch_count() const { return batch_count_; }

  /// The first lane always has a constraint. The lanes after the last that has one hold the default.
  std::span<const Constraint, batch_width> batch(std::size_t index) const {
    return std::span<const Constraint, batch_width>(&lanes_[order_[index] * batch_width], batch_width);
  }

 private:
  // A constraint's bin is its colour, its size and its zone, which is also their order in `lanes_`.
  void count_bins(std::span<const Constraint> constraints);
  std::size_t place_bins();  // returns the number of batches
  void order_by_zone(const Colour& colour);

  std::size_t zone_count_ = 1;
  std::size_t batch_count_ = 0;
  std::vector<std::uint64_t> taken_;  // by body index, a bit for each colour
  std::vector<std::uint8_t> zones_;   // by body index
  std::vector<std::uint16_t> bins_;   // by constraint
  std::vector<std::size_t> places_;   // by bin: how many constraints it has, and then the lane for its next
  std::vector<Constraint> lanes_;
  std::vector<std::uint32_t> order_;  // by batch, where it is in `lanes_`
  std::vector<Colour> colours_;
};

}  // namespace impinge::detail
