#include "spatial/wide_tree.h"

#include "spatial/tree_walks.h"

namespace impinge::detail {
namespace {

double largest_magnitude(const Vec3& v) { return max_coordinate(abs(v)); }

FloatMotion float_motion(const Mat3& rotation, const Vec3& shift) {
  FloatMotion motion;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      motion.rows[row][column] = static_cast<float>(rotation[column][row]);
    }
    motion.shift[row] = to_tree_coordinate(shift[row]);
  }
  return motion;
}

}  // namespace

bool WideTree::for_each_overlap(const Aabb& box, ItemVisitor visit) const {
  return empty() || box.is_empty() || walk_box(nodes_.data(), FloatBox::from(box, origin_), visit);
}

bool WideTree::for_each_self_pair(std::size_t share, std::size_t shares, ItemPairVisitor visit) const {
  const std::size_t first = nodes_.size() * share / shares;
  const std::size_t end = nodes_.size() * (share + 1) / shares;
  return walk_self_pairs(nodes_.data(), std::span(nodes_).subspan(first, end - first), visit);
}

FloatFrame float_frame(const Vec3& origin_a, const Vec3& origin_b, double radii, const Pose& b_in_a) {
  const Mat3 rotation = to_matrix(b_in_a.rotation);
  const Vec3 shift = rotation * origin_b + (b_in_a.position - origin_a);
  return {float_motion(rotation, shift), float_motion(transposed(rotation), -transposed_times(rotation, shift)),
          rounding_slack(2 * (radii + largest_magnitude(shift)),
                         largest_magnitude(origin_a) + largest_magnitude(origin_b))};
}

FloatFrame WideTree::frame_of(const WideTree& b, const Pose& b_in_a) const {
  return float_frame(origin_, b.origin_, radius_ + b.radius_, b_in_a);
}

bool WideTree::for_each_pair(const WideTree& b, const Pose& b_in_a, double margin, ItemPairVisitor visit) const {
  if (empty() || b.empty()) return true;
  return walk_pairs(nodes_.data(), b.nodes_.data(), frame_of(b, b_in_a), std::max(margin, 0.0), visit);
}

void WideTree::for_each_nearest(const Aabb& box, double max_distance, BoundedVisitor visit) const {
  if (empty() || box.is_empty() || max_distance < 0) return;
  // Rounding further out is a share of the distance, which `float_above` allows for.
  const double slack =
      rounding_slack(std::min(radius_, reach_from(origin_, box)), radius_ + largest_magnitude(origin_));
  walk_nearest(nodes_.data(), FloatBox::from(box, origin_), slack, max_distance, visit);
}

void WideTree::for_each_nearest_pair(const WideTree& b, const Pose& b_in_a, double max_distance,
                                     BoundedPairVisitor visit) const {
  if (empty() || b.empty() || max_distance < 0) return;
  walk_nearest_pairs(nodes_.data(), b.nodes_.data(), frame_of(b, b_in_a), max_distance, visit);
}

void WideTree::for_each_on_sweep(const Aabb& box, const Vec3& direction, double max_t, BoundedVisitor visit) const {
  if (empty() || box.is_empty() || max_t < 0) return;
  FloatSweep sweep;
  sweep.rate = largest_magnitude(direction);
  const double reach = reach_from(origin_, box);
  if (!(sweep.rate > least_speed) || !std::isfinite(reach)) {
    for_each_overlap(std::isfinite(reach) ? box : Aabb{Aabb{}.max, Aabb{}.min},
                     [&](std::uint32_t item) { return visit(item) >= 0; });
    return;
  }

  Aabb local{box.min - origin_, box.max - origin_};
  const double global = reach + radius_ + largest_magnitude(origin_);
  if (reach > far_start * radius_) {
    sweep.start = time_to_reach(local, direction, radius_, global);
    if (sweep.start > max_t) return;
    local = {local.min + direction * sweep.start, local.max + direction * sweep.start};
  }

  // Rounding further along is a share of the time, which the kernel allows for. So one stray item blurs nothing.
  const double slack = rounding_slack(reach_from({}, local), global);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float low = to_tree_coordinate(local.min[axis]) - static_cast<float>(slack);
    const float high = to_tree_coordinate(local.max[axis]) + static_cast<float>(slack);
    const bool backward = std::signbit(direction[axis]);
    const double speed = std::max(std::abs(direction[axis]), sweep.rate * least_float);
    sweep.leading[axis] = backward ? low : high;
    sweep.trailing[axis] = backward ? high : low;
    sweep.inverse_direction[axis] = static_cast<float>(std::copysign(sweep.rate / speed, direction[axis]));
  }
  walk_sweep(nodes_.data(), sweep, max_t, visit);
}

}  // namespace impinge::detail
