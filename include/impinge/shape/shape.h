#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/shape/convex_hull.h"
#include "impinge/shape/height_field.h"
#include "impinge/shape/point_cloud.h"
#include "impinge/shape/primitives.h"
#include "impinge/solid/mesh.h"

namespace impinge {

struct CompoundChild;
struct CompoundPart;
class Compound;
class Scaled;
namespace detail {
struct CompoundData;
struct ScaledData;
}  // namespace detail

/// Any shape. Copying one is cheap, as the large ones share their data.
using Shape = std::variant<Sphere, Capsule, Box, Cylinder, Cone, Ellipsoid, ConvexHull, Triangle, HalfSpace, Ray,
                           HeightField, Mesh, Compound, PointCloud, Scaled>;

/// Several shapes that move as one; its solid is their union. Children may overlap, and may be compounds themselves.
/// It is immutable: copies share their data, and any thread may use them.
class Compound {
 public:
  /// Fails if there is no child, a child, its pose or its material is not valid, a child is a half-space or a ray, or
  /// there are more than 64 levels or 2^20 parts.
  static Result<Compound> create(std::vector<CompoundChild> children);

  /// The children as given, their quaternions normalised.
  const std::vector<CompoundChild>& children() const;

  /// The shapes at the ends of all branches, depth first. `Feature::child` is an index into these.
  const std::vector<CompoundPart>& parts() const;

  /// For the library's own use.
  const detail::CompoundData& data() const { return *data_; }

 private:
  explicit Compound(std::shared_ptr<const detail::CompoundData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::CompoundData> data_;
};

/// A mesh or a height field at a scale, as `scaled` makes it. It shares the triangles and the trees of the original.
class Scaled {
 public:
  /// The original: a `Mesh` or a `HeightField`.
  const Shape& shape() const;

  /// Along each axis.
  const Vec3& scale() const;

  /// For the library's own use.
  explicit Scaled(std::shared_ptr<const detail::ScaledData> data) : data_(std::move(data)) {}
  /// For the library's own use.
  const detail::ScaledData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::ScaledData> data_;
};

/// One of the shapes that a compound is made from.
struct CompoundChild {
  Shape shape;  ///< it may be a compound itself
  Pose pose;    ///< in the frame of its parent

  /// In a world, these replace the body's for contacts with this child.
  std::optional<double> friction = {};
  std::optional<double> restitution = {};  ///< from 0 to 1; see `friction`
};

/// A shape at the end of one of a compound's branches.
struct CompoundPart {
  Shape shape;                      ///< never a compound
  Pose pose;                        ///< in the frame of the outermost compound
  std::vector<std::uint32_t> path;  ///< which child leads to it at each level, outermost first

  std::optional<double> friction = {};     ///< that of the innermost child on the path that has one
  std::optional<double> restitution = {};  ///< likewise
};

/// The shape's `type` in JSON: "sphere", "convex", "halfspace" and so on. A `Scaled` has that of its original.
std::string_view type_name(const Shape& shape);

/// Refuses a negative size, a zero direction, and a number that is not finite or is beyond 1e30, naming which.
Result<> validate(const Shape& shape);

/// Refuses a zero quaternion, and a number that is not finite or is beyond 1e30. Queries normalise the quaternion.
Result<> validate(const Pose& pose);

/// `shape` with each coordinate multiplied by that of `scale`; a negative one mirrors it. A mesh or a height field,
/// also in a compound, becomes a `Scaled`, which copies nothing. Any other shape becomes a plain one of the new size.
/// Fails for a scale that is zero or not finite, and with `ErrorCode::unsupported` for an uneven one that would leave a
/// capsule, cylinder, cone or point cloud out of round, or shear a compound's child.
Result<Shape> scaled(const Shape& shape, const Vec3& scale);

/// The same scale along all axes.
Result<Shape> scaled(const Shape& shape, double scale);

/// The world box around a valid `shape` at `pose`, whose quaternion has unit length. It is tight, but for a turned
/// height field. A half-space's box is infinite.
Aabb bounds(const Shape& shape, const Pose& pose = {});

/// No point of a valid `shape` is farther than this from `local_point`. Infinite for a half-space.
double bounding_radius(const Shape& shape, const Vec3& local_point = {});

}  // namespace impinge
