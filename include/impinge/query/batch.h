#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/query/pair.h"

// One query on a list of pairs, for one placing of the shapes or many. Each answer is that of the single query, bit for
// bit and on any executor. One bad item refuses the whole batch, and the error names it.

namespace impinge {

/// Two shapes of a batch, by their places in its list.
struct ShapePair {
  std::uint32_t a = 0;  ///< the contact's A
  std::uint32_t b = 0;  ///< the contact's B
};

/// Shapes, where they stand, and which are to be tested. It borrows all three lists.
struct PairBatch {
  std::span<const Shape> shapes;  ///< such as the links of a robot, and what stands around it

  /// One for each shape, and then again for each further placing. Answers run likewise: all pairs of the first placing,
  /// then all of the next.
  std::span<const Pose> poses;

  std::span<const ShapePair> pairs;  ///< in any order
};

/// For each pair, 1 if its gap is at most `margin` metres, and otherwise 0.
Result<std::vector<std::uint8_t>> intersects(const PairBatch& batch, double margin = 0, const Executor& executor = {});

/// The contact of each pair. A warm start serves one pair only, so it is refused.
Result<std::vector<Contact>> closest_points(const PairBatch& batch, const ClosestOptions& options = {},
                                            const Executor& executor = {});

}  // namespace impinge
