#pragma once

#include <optional>
#include <vector>

#include "query/pieces.h"
#include "robot/frames.h"

// The shapes of links and obstacles, each inside a ball, a box and a convex hull that settle most pairs.

namespace impinge::detail::robotics {

struct BallSearch;

struct Ball {
  Vec3 centre;
  double radius = 0;
};

/// A shape that is no compound. Its carrier is the frame of an axis; for an obstacle that is frame 0.
struct Part {
  Shape shape;
  Pose pose;                ///< of `shape`, in the carrier
  std::uint32_t owner = 0;  ///< its link or obstacle, numbered as in `RobotPair`
  Ball ball;                ///< in the carrier

  Frame frame;  ///< of `box` and `hull`, in the carrier
  Aabb box;     ///< that of a half-space is all below z = 0
  Convex hull;  ///< the shape itself if it is convex; else `wrap`, or failing that `box`
  std::optional<ConvexHull> wrap;

  bool is_half_space() const { return std::holds_alternative<HalfSpace>(shape); }
  bool is_own_hull() const { return !is_composite(shape); }
};

/// Adds the parts of a valid `shape` at `pose`.
void add_parts(const Shape& shape, const Pose& pose, std::uint32_t owner, std::vector<Part>& parts);

/// Gives each mesh among the parts its `wrap`, taken from `known` where that has the same mesh.
void wrap_meshes(std::vector<Part>& parts, std::span<const Part> known);

/// Sets each `hull`. It borrows from its part, so the parts must not move afterwards.
void borrow_hulls(std::vector<Part>& parts);

/// The signed distance from the part's box to a point of the carrier.
inline double box_distance(const Part& part, const Vec3& point) {
  const Vec3 local = part.frame.to_inner(point);
  const Vec3 outside = max(part.box.min - local, local - part.box.max);
  return length(max(outside, {})) + std::min(max_coordinate(outside), 0.0);
}

/// Two parts, with B's carrier placed in A's. Only A may be a half-space. Normals are in `a.frame`, from A to B.
class PlacedParts {
 public:
  PlacedParts(const Part& a, const Part& b, const Frame& carrier_b_in_a)
      : a_(a), b_(b), carrier_(carrier_b_in_a), b_in_a_(relative(a.frame, carrier_b_in_a * b.frame)) {}

  bool hulls_are_exact() const { return a_.is_own_hull() && b_.is_own_hull(); }

  /// From A's box towards the middle of B: a cheap guess at a normal that parts them.
  Vec3 likely_normal() const;

  /// The width of the slab between the hulls that is square to the unit `normal`.
  double hull_gap_along(const Vec3& normal) const;

  /// A quick way to find most hits on walls and tables: whether A is a box or a half-space, and the point of B that is
  /// farthest against `normal` is within `clearance` of it.
  bool tip_is_within(const Vec3& normal, double clearance) const;

  narrow::Separation separate_hulls(const narrow::Search& search) const;

  /// Whether just one is a point cloud, and the other is bounded. Each of its balls then counts by itself.
  bool has_cloud() const;

  /// A lower bound on the gap between the surfaces, which has at least 70% of what that exceeds `floor` by. It is
  /// infinite if the gap is beyond `cutoff`.
  double least_gap(double floor, double cutoff) const;

  /// Where the shapes' surfaces are nearest, in the frame of A's shape. The depth is -infinity beyond `cutoff`.
  /// With a cloud it is the nearest or the deepest ball.
  narrow::Meeting nearest_surfaces(double cutoff) const;

  /// Whether the shapes themselves come within `clearance`, or one holds the other.
  bool are_within(double clearance) const;

  /// No point of B is farther than this from where it is in `other`.
  double travel_to(const PlacedParts& other) const;

  /// Covers the rounding of the kinematics and of a distance, given how far from their origin the frames may be.
  double rounding(double reach) const;

 private:
  narrow::Meeting nearest_of_cloud(const BallSearch& search) const;
  Pose shape_b_in_a() const { return impinge::relative(a_.pose, pose_of(carrier_) * b_.pose); }

  const Part& a_;
  const Part& b_;
  Frame carrier_;
  Frame b_in_a_;
};

}  // namespace impinge::detail::robotics
