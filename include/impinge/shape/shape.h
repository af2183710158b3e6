#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/shape/convex_hull.h"
#include "impinge/shape/height_field.h"
#include "impinge/shape/primitives.h"
#include "impinge/solid/mesh.h"

namespace impinge {

struct CompoundChild;
struct CompoundPart;
namespace detail {
struct CompoundData;
}

/// Several shapes that move as one; its solid is their union. Children may overlap, and may be compounds themselves.
/// It is immutable: copies share their data, and any thread may use them.
class Compound {
 public:
  /// Fails if there is no child, a child or its pose is not valid, a child is a half-space or a ray, or there are more
  /// than 64 levels or 2^20 parts.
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

/// Any shape. Copying one is cheap, as the large ones share their data.
using Shape = std::variant<Sphere, Capsule, Box, Cylinder, Cone, Ellipsoid, ConvexHull, Triangle, HalfSpace, Ray,
                           HeightField, Mesh, Compound>;

/// One of the shapes that a compound is made from.
struct CompoundChild {
  Shape shape;  ///< it may be a compound itself
  Pose pose;    ///< in the frame of its parent
};

/// A shape at the end of one of a compound's branches.
struct CompoundPart {
  Shape shape;                      ///< never a compound
  Pose pose;                        ///< in the frame of the outermost compound
  std::vector<std::uint32_t> path;  ///< which child leads to it at each level, outermost first
};

/// The shape's `type` in JSON: "sphere", "convex", "halfspace" and so on.
std::string_view type_name(const Shape& shape);

/// Refuses a negative size, a zero direction, and a number that is not finite or is beyond 1e30, naming which.
Result<> validate(const Shape& shape);

/// Refuses a zero quaternion, and a number that is not finite or is beyond 1e30. Queries normalise the quaternion.
Result<> validate(const Pose& pose);

/// The world box around a valid `shape` at `pose`, whose quaternion has unit length. It is tight, but for a turned
/// height field. A half-space's box is infinite.
Aabb bounds(const Shape& shape, const Pose& pose = {});

/// No point of a valid `shape` is farther than this from `local_point`. Infinite for a half-space.
double bounding_radius(const Shape& shape, const Vec3& local_point = {});

}  // namespace impinge
