#include "spatial/pack_tree.h"

#include <memory>

#include "base/uninitialized.h"
#include "spatial/box_gaps.h"
#include "spatial/tree_builder.h"
#include "spatial/tree_walks.h"

namespace impinge::detail {

PackTree::PackTree(std::span<const TriangleCorners> triangles, const Aabb& bounds) {
  if (triangles.empty()) return;
  origin_ = bounds.min * 0.5 + bounds.max * 0.5;
  radius_ = reach_from(origin_, bounds);
  walk_ray_ = best_ray_walk();
  near_reach_ = std::min(far_start * radius_, tree_coordinate_limit);
  near_slack_ = ray_slack(near_reach_, near_reach_);
  std::vector<TreeEntry> entries;
  entries.reserve(triangles.size());
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    entries.push_back({FloatBox::from(bounds_of(triangles[i]), origin_), i});
  }
  const std::vector<std::span<const TreeEntry>> leaves = build_pack_nodes(entries, nodes_);
  packs_.resize(leaves.size());
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    for (std::size_t lane = 0; lane < pack_width; ++lane) {
      const std::uint32_t triangle = packs_[i].triangles[lane] = leaves[i][std::min(lane, leaves[i].size() - 1)].item;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3 point = triangles[triangle][corner] - origin_;
        std::array<PackLanes, 3>& axes = packs_[i].corners[corner];
        axes[0][lane] = to_tree_coordinate(point.x);
        axes[1][lane] = to_tree_coordinate(point.y);
        axes[2][lane] = to_tree_coordinate(point.z);
      }
    }
  }
}

float PackTree::ray_slack(double reach, double given_reach) const {
  return static_cast<float>(rounding_slack(reach + radius_, given_reach + radius_ + max_coordinate(abs(origin_))) +
                            least_float);
}

void PackTree::walk_rescaled(const Vec3& local, const Vec3& direction, double max_t, BoundedVisitor visit) const {
  const double speed = max_coordinate(abs(direction));
  if (!(speed > least_speed)) return;
  const double reach = max_coordinate(abs(local));
  const double start =
      time_to_reach({local, local}, direction, radius_, reach + radius_ + max_coordinate(abs(origin_)));
  if (start > max_t) return;
  const Vec3 limit = Vec3{1, 1, 1} * tree_coordinate_limit;
  const Vec3 near = min(max(local + direction * start, -limit), limit);
  const auto rescaled = [&](double t) { return t < 0 ? t : std::max(t - start, 0.0) * speed; };
  walk_ray_({nodes_.data(), packs_.data()}, near, direction / speed, ray_slack(max_coordinate(abs(near)), reach),
            rescaled(max_t), [&](std::uint32_t triangle) { return rescaled(visit(triangle)); });
}

void PackTree::for_each_near(std::span<const ConvexProbe> probes, const Vec3& scale, ProbeVisitor visit) const {
  // The square of a triangle's area must fit a float.
  constexpr double largest = 1e8;
  if (nodes_.empty()) return;
  Uninitialized<std::array<FloatBox, ConvexProbe::most_together>> boxes;
  const bool is_scaled = scale != Vec3{1, 1, 1};
  const Vec3 origin = multiply(origin_, scale);
  double reach = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Aabb& box = probes[i].box;
    std::construct_at(&boxes.value[i], FloatBox::from(is_scaled ? unscaled_box(box, scale) : box, origin_));
    reach = std::max(reach, reach_from(origin, box) + probes[i].radius + probes[i].give);
  }
  const double most = max_coordinate(abs(scale));
  reach += radius_ * most;
  const bool fits = std::max({reach, radius_, most}) < largest && min_coordinate(abs(scale)) > 1 / largest;
  const Vec3 kept = fits ? scale : Vec3{};
  walk_probes({nodes_.data(), packs_.data()}, probes,
              {std::span(boxes.value).first(probes.size()),
               {static_cast<float>(kept.x), static_cast<float>(kept.y), static_cast<float>(kept.z)},
               origin,
               rounding_slack(2 * reach, max_coordinate(abs(origin))),
               fits},
              visit);
}

void PackTree::for_each_nearest_pair(const PackTree& b, const Pose& b_in_a, double max_distance,
                                     BoundedPairVisitor visit) const {
  if (nodes_.empty() || b.nodes_.empty() || max_distance < 0) return;
  walk_nearest_triangles({nodes_.data(), packs_.data()}, {b.nodes_.data(), b.packs_.data()},
                         float_frame(origin_, b.origin_, radius_ + b.radius_, b_in_a), max_distance, visit);
}

}  // namespace impinge::detail
