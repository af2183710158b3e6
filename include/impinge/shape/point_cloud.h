#pragma once

#include <memory>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/base/vec3.h"

namespace impinge {

namespace detail {
class PointCloudData;
}

/// A ball about each of some points, such as those of a depth camera; its solid is their union. For voxels, give their
/// centres and half a voxel's diagonal. `Feature::triangle` is the index of a point.
/// It is immutable: copies share their data, and any thread may use them.
class PointCloud {
 public:
  /// Quick enough to do for each frame. Fails if there is no point or more than 2^26, a number is not finite, or the
  /// radius is negative.
  static Result<PointCloud> create(std::vector<Vec3> points, double radius);

  /// The points as given.
  const std::vector<Vec3>& points() const;

  /// Of each ball, in metres.
  double radius() const;

  /// For the library's own use.
  const detail::PointCloudData& data() const { return *data_; }

 private:
  explicit PointCloud(std::shared_ptr<const detail::PointCloudData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::PointCloudData> data_;
};

}  // namespace impinge
