#pragma once

// Conversions to and from Eigen 3. Nothing else in the library includes this header, or needs Eigen.

#include <Eigen/Geometry>

#include "impinge/base/pose.h"

namespace impinge {

/// The same three coordinates.
inline Eigen::Vector3d to_eigen(const Vec3& v) { return {v.x, v.y, v.z}; }

/// Eigen's constructor takes w first.
inline Eigen::Quaterniond to_eigen(const Quat& q) { return {q.w, q.x, q.y, q.z}; }

/// The same matrix.
inline Eigen::Matrix3d to_eigen(const Mat3& m) {
  Eigen::Matrix3d matrix;
  matrix << to_eigen(m.x), to_eigen(m.y), to_eigen(m.z);
  return matrix;
}

/// The map from the shape's frame to the world's.
inline Eigen::Isometry3d to_eigen(const Pose& pose) {
  return Eigen::Translation3d(to_eigen(pose.position)) * to_eigen(normalized(pose.rotation));
}

/// A `Vec3` from any vector expression of size 3, or a `Mat3` from any 3 by 3 one.
template <typename Derived>
auto from_eigen(const Eigen::MatrixBase<Derived>& expression) {
  const auto value = expression.template cast<double>().eval();
  if constexpr (Derived::SizeAtCompileTime == 3) {
    return Vec3{value(0), value(1), value(2)};
  } else {
    static_assert(Derived::RowsAtCompileTime == 3 && Derived::ColsAtCompileTime == 3, "the size must be 3, or 3 by 3");
    return Mat3{from_eigen(value.col(0)), from_eigen(value.col(1)), from_eigen(value.col(2))};
  }
}

/// The same rotation.
template <typename Derived>
Quat from_eigen(const Eigen::QuaternionBase<Derived>& q) {
  return {q.x(), q.y(), q.z(), q.w()};
}

/// An affine transform is not taken, since it may scale.
template <typename Scalar, int Options>
Pose from_eigen(const Eigen::Transform<Scalar, 3, Eigen::Isometry, Options>& transform) {
  return {from_eigen(transform.translation()), Quat::from_matrix(from_eigen(transform.linear()))};
}

}  // namespace impinge
