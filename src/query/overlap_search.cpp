#include "query/composite.h"

namespace impinge::narrow {

std::optional<Meeting> search_overlap(const Shape& a, const Shape& b, const Pose& b_in_a, double lower,
                                      std::uint64_t /*budget*/) {
  const Aabb box_a = bounds(a);
  const Aabb box_b = bounds(b, b_in_a);
  Meeting best;
  best.lower = lower;
  for (std::size_t i = 0; i < 6; ++i) {
    const double depth = i < 3 ? box_a.max[i] - box_b.min[i] : box_b.max[i - 3] - box_a.min[i - 3];
    if (depth >= best.depth) continue;
    best.depth = depth;
    best.normal = {};
    best.normal[i % 3] = i < 3 ? 1 : -1;
  }
  best.on_a = nearest_pieces(a, b, {b_in_a.position + best.normal * best.depth, b_in_a.rotation}).on_a;
  return best;
}

}  // namespace impinge::narrow
