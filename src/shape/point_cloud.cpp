// Points are sorted along a Morton curve and split at the highest bit in which their codes differ (Lauterbach and
// others, "Fast BVH Construction on GPUs", 2009). Only the clusters that this leaves go through the usual BVH builder.

#include <bit>
#include <numeric>
#include <string>

#include "shape/checks.h"
#include "shape/point_cloud_data.h"
#include "shape/surface.h"
#include "spatial/box_gaps.h"

namespace impinge {

using namespace detail;

namespace {

constexpr std::size_t most_cloud_points = std::size_t{1} << 26;
constexpr std::size_t cluster_size = 32;
constexpr std::uint32_t morton_bits = 10;  // along each axis
constexpr std::uint32_t morton_side = 1U << morton_bits;

/// Each number with two zeros put after each of its bits.
constexpr std::array<std::uint32_t, morton_side> spread_bits = [] {
  std::array<std::uint32_t, morton_side> table{};
  for (std::uint32_t i = 1; i < morton_side; ++i) table[i] = table[i / 2] << 3 | (i & 1);
  return table;
}();

class Clustering {
 public:
  Clustering(std::span<const Vec3> points, std::vector<std::uint32_t>& order, std::vector<std::uint32_t>& starts)
      : points_(points), order_(order), starts_(starts), codes_(points.size()), spare_(points.size()) {}

  /// `box` holds the points from `first` to `end` in the order.
  void sort_and_split(std::size_t first, std::size_t end, const Aabb& box) {
    const double cells_per_metre = (morton_side - 0.5) / max_coordinate(box.size());
    if (!std::isfinite(cells_per_metre)) {
      for (; first < end; first += cluster_size) starts_.push_back(static_cast<std::uint32_t>(first));
      return;
    }
    for (std::size_t i = first; i < end; ++i) {
      const Vec3 cell = (points_[order_[i]] - box.min) * cells_per_metre;
      const auto spread = [](double along) { return spread_bits[static_cast<std::uint32_t>(along)]; };
      codes_[i] = spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
    }
    split(first, end);
  }

 private:
  /// Sorts by as many of the leading bits that differ as will leave about a cluster in each bucket, and goes on in
  /// each.
  void split(std::size_t first, std::size_t end) {
    if (end - first <= cluster_size) return starts_.push_back(static_cast<std::uint32_t>(first));
    std::uint32_t differing = 0;
    for (std::size_t i = first; i < end; ++i) differing |= codes_[i] ^ codes_[first];
    if (differing == 0) {
      // A stray point far off leaves all the others in one cell, so that gets a grid of its own.
      Aabb box;
      for (std::size_t i = first; i < end; ++i) box.add(points_[order_[i]]);
      return sort_and_split(first, end, box);
    }
    const auto width = static_cast<std::uint32_t>(std::bit_width(differing));
    const auto wanted = static_cast<std::uint32_t>(std::bit_width((end - first) / 8));
    const std::uint32_t bits = std::min({width, wanted, most_bits});
    const auto bucket = [&](std::uint32_t code) { return code >> (width - bits) & ((1U << bits) - 1); };
    std::array<std::uint32_t, (1U << most_bits) + 2> edges;
    std::fill_n(edges.begin(), (1U << bits) + 2, 0);
    for (std::size_t i = first; i < end; ++i) ++edges[bucket(codes_[i]) + 2];
    edges[0] = edges[1] = static_cast<std::uint32_t>(first);
    std::partial_sum(edges.begin() + 1, edges.begin() + (1U << bits) + 2, edges.begin() + 1);
    for (std::size_t i = first; i < end; ++i) spare_[edges[bucket(codes_[i]) + 1]++] = {codes_[i], order_[i]};
    for (std::size_t i = first; i < end; ++i) {
      codes_[i] = spare_[i][0];
      order_[i] = spare_[i][1];
    }
    split_buckets(std::span(edges).first((1U << bits) + 1));
  }

  /// Neighbouring buckets stay together while they fit in a cluster.
  void split_buckets(std::span<const std::uint32_t> edges) {
    if (edges.front() == edges.back()) return;
    if (edges.size() == 2 || edges.back() - edges.front() <= cluster_size) return split(edges.front(), edges.back());
    split_buckets(edges.first(edges.size() / 2 + 1));
    split_buckets(edges.last(edges.size() / 2 + 1));
  }

  static constexpr std::uint32_t most_bits = 9;

  std::span<const Vec3> points_;
  std::vector<std::uint32_t>& order_;
  std::vector<std::uint32_t>& starts_;
  std::vector<std::uint32_t> codes_;
  std::vector<std::array<std::uint32_t, 2>> spare_;
};

double cloud_rounding(const Aabb& box, const Vec3& offset) {
  return 8 * tolerance::pair_rounding * max_coordinate(max(box.max, -box.min) + abs(offset));
}

}  // namespace

Result<PointCloud> PointCloud::create(std::vector<Vec3> points, double radius) {
  if (points.empty()) return Error{"a point cloud needs at least one point"};
  if (points.size() > most_cloud_points) {
    return Error{"a point cloud may have at most 2^26 points", ErrorCode::unsupported};
  }
  if (!is_size(radius)) return unusable("the radius of the points", radius);
  Aabb centres;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_usable(points[i])) return unusable("point " + std::to_string(i) + " of the cloud", points[i]);
    centres.add(points[i]);
  }
  return PointCloud(std::make_shared<const PointCloudData>(std::move(points), radius, centres));
}

const std::vector<Vec3>& PointCloud::points() const { return data_->points(); }

double PointCloud::radius() const { return data_->radius(); }

PointCloudData::PointCloudData(std::vector<Vec3> points, double radius, const Aabb& centres)
    : points_(std::move(points)),
      radius_(radius),
      ball_(Sphere{radius}),
      bounds_(inflated(centres, radius)),
      order_(points_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  Clustering(points_, order_, starts_).sort_and_split(0, points_.size(), centres);
  starts_.push_back(static_cast<std::uint32_t>(points_.size()));
  std::vector<Aabb> boxes(starts_.size() - 1);
  for (std::uint32_t cluster = 0; cluster < boxes.size(); ++cluster) {
    Aabb box;
    for (const std::uint32_t point : members(cluster)) box.add(points_[point]);
    boxes[cluster] = inflated(box, radius);
  }
  tree_ = BoxTree(boxes);
}

Aabb PointCloudData::bounds(const Pose& pose) const {
  Aabb box = bounds_;
  if (pose.rotation != Quat{}) {
    const Mat3 rotation = to_matrix(pose.rotation);
    box = {};
    for (const Vec3& point : points_) box.add(rotation * point);
    box = inflated(box, radius_);
  }
  return {box.min + pose.position, box.max + pose.position};
}

bool PointCloudData::for_each_overlap(const Aabb& box, ItemVisitor visit) const {
  const Aabb centres = inflated(box, radius_ + cloud_rounding(bounds_, {}));
  return tree_.for_each_overlap(box, [&](std::uint32_t cluster) {
    return std::ranges::all_of(members(cluster),
                               [&](std::uint32_t point) { return !centres.contains(points_[point]) || visit(point); });
  });
}

void PointCloudData::for_each_nearest(const Aabb& box, const Surface* surface, const Pose& pose, double max_distance,
                                      BoundedVisitor visit) const {
  const BoxFrames frames(pose);
  const double reach = radius_ + cloud_rounding(bounds_, pose.position) + cloud_rounding(box, {});
  const auto visit_cluster = [&](std::uint32_t cluster) {
    for (const std::uint32_t point : members(cluster)) {
      const Vec3 seen = frames.point_in_b(points_[point]);
      const double range = max_distance + reach;
      if (length_squared(max(max(box.min - seen, seen - box.max), {})) > range * range) continue;
      max_distance = std::min(max_distance, visit(point));
      if (max_distance < 0) break;
    }
    return max_distance;
  };
  const auto gap = [&](const Aabb& own) {
    const double to_box = frames.gap(own, box);
    const double spread = length(own.size()) / 2 + (reach - radius_);
    if (surface == nullptr || to_box > max_distance || spread > length(box.size()) / 2) return to_box;
    const Vec3 centre = frames.point_in_b(own.centre());
    const std::optional<TrianglePoint> nearest = surface->tree().closest_point(centre, max_distance + spread);
    const double to_surface = nearest ? nearest->distance - spread : Aabb::unbounded;
    return to_surface <= to_box || surface->contains(centre) ? to_box : to_surface;
  };
  tree_.for_each_nearest_by(gap, max_distance, visit_cluster);
}

void PointCloudData::for_each_nearest_pair(const PointCloudData& b, const Pose& b_in_a, double max_distance,
                                           BoundedPairVisitor visit) const {
  const double reach = radius_ + b.radius_ + cloud_rounding(bounds_, b_in_a.position) + cloud_rounding(b.bounds_, {});
  const Mat3 rotation = to_matrix(b_in_a.rotation);
  tree_.for_each_nearest_pair(b.tree_, b_in_a, max_distance, [&](std::uint32_t cluster_a, std::uint32_t cluster_b) {
    for (const std::uint32_t of_b : b.members(cluster_b)) {
      const Vec3 seen = rotation * b.points_[of_b] + b_in_a.position;
      for (const std::uint32_t of_a : members(cluster_a)) {
        if (length_squared(points_[of_a] - seen) > (max_distance + reach) * (max_distance + reach)) continue;
        max_distance = std::min(max_distance, visit(of_a, of_b));
        if (max_distance < 0) return max_distance;
      }
    }
    return max_distance;
  });
}

void PointCloudData::for_each_on_ray(const Vec3& origin, const Vec3& direction, double max_t,
                                     BoundedVisitor visit) const {
  const Vec3 unit = normalized(direction);
  const double reach = radius_ + cloud_rounding(bounds_, origin);
  tree_.for_each_on_ray(origin, direction, max_t, [&](std::uint32_t cluster) {
    for (const std::uint32_t point : members(cluster)) {
      if (length_squared(cross(points_[point] - origin, unit)) > reach * reach) continue;
      max_t = std::min(max_t, visit(point));
      if (max_t < 0) break;
    }
    return max_t;
  });
}

}  // namespace impinge
