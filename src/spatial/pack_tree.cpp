#include "spatial/pack_tree.h"

#include "spatial/tree_builder.h"
#include "spatial/tree_walks.h"

namespace impinge {

PackTree::PackTree(std::span<const TriangleCorners> triangles, const Aabb& bounds) {
  if (triangles.empty()) return;
  origin_ = bounds.min * 0.5 + bounds.max * 0.5;
  radius_ = reach_from(origin_, bounds);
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

void PackTree::for_each_on_ray(const Vec3& origin, const Vec3& direction, double max_t, BoundedVisitor visit) const {
  const Vec3 size = abs(direction);
  const double rate = max_coordinate(size);
  if (nodes_.empty() || max_t < 0 || !(rate > 1e-300)) return;
  FloatRay ray{.fastest = static_cast<std::size_t>(size.x < rate) << static_cast<int>(size.y < rate), .rate = rate};

  Vec3 local = origin - origin_;
  const double global = max_coordinate(abs(local)) + radius_ + max_coordinate(abs(origin_));
  if (max_coordinate(abs(local)) > 8 * radius_) {
    const double ahead = direction[ray.fastest] > 0 ? -local[ray.fastest] : local[ray.fastest];
    ray.start = time_to_reach(ahead, radius_, global, rate);
    if (ray.start > max_t) return;
    local += direction * ray.start;
  }
  ray.slack = static_cast<float>(rounding_slack(max_coordinate(abs(local)) + radius_, global) + 1e-18);
  ray.origin = {to_tree_coordinate(local.x), to_tree_coordinate(local.y), to_tree_coordinate(local.z)};
  const auto speed = [scale = 1 / rate](double v) {
    const auto share = static_cast<float>(v * scale);
    return std::copysign(std::max(std::abs(share), 1e-18F), share);
  };
  ray.direction = {speed(direction.x), speed(direction.y), speed(direction.z)};
  walk_ray({nodes_.data(), packs_.data()}, ray, max_t, visit);
}

void PackTree::for_each_nearest_pair(const PackTree& b, const Pose& b_in_a, double max_distance,
                                     BoundedPairVisitor visit) const {
  if (nodes_.empty() || b.nodes_.empty() || max_distance < 0) return;
  walk_nearest_triangles({nodes_.data(), packs_.data()}, {b.nodes_.data(), b.packs_.data()},
                         float_frame(origin_, b.origin_, radius_ + b.radius_, b_in_a), max_distance, visit);
}

}  // namespace impinge
