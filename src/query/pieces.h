#pragma once

#include <optional>

#include "impinge/base/function_ref.h"
#include "impinge/query/contact.h"
#include "query/convex/convex_pair.h"
#include "shape/surface.h"

// Any two shapes come down to pairs of parts, which are neither compounds nor point clouds, and those to pairs of
// pieces, which are convex. A visitor returns how far apart the pairs may be from now on; a negative distance ends the
// visit.

namespace impinge::detail::narrow {

static_assert(Surface::added == Feature::none);

struct Part {
  const Shape* shape = nullptr;
  Pose pose;  ///< in the frame of the whole shape
  std::uint32_t child = Feature::none;
  std::uint32_t point = Feature::none;  ///< of a cloud, for one of its balls

  Feature feature() const { return {child, point}; }
  bool is_whole() const { return feature() == Feature{}; }
};

struct PartPair {
  Part a;
  Part b;
  Pose b_in_a;  ///< of the parts
};

/// Visits at least the pairs within `distance`, nearer ones tending to come first.
void for_each_part_pair(const Shape& a, const Shape& b, const Pose& b_in_a, double distance,
                        FunctionRef<double(const PartPair&)> visit);

/// The same, but a point cloud stays one part.
void for_each_child_pair(const Shape& a, const Shape& b, const Pose& b_in_a, double distance,
                         FunctionRef<double(const PartPair&)> visit);

/// A convex shape, a triangle or a half-space, in the frame of its part.
struct Piece {
  Convex convex;
  std::optional<Plane> plane;
  Feature feature;
};

/// Likewise, for the parts' pieces. It sees only the surface of a mesh or a height field, and a triangle lasts
/// only as long as its visit. Returns the last distance.
double for_each_piece_pair(const PartPair& parts, double distance,
                           FunctionRef<double(const Piece& a, const Piece& b)> visit);

/// How two shapes meet, in A's frame.
struct Meeting : Separation {
  Feature feature_a;
  Feature feature_b;
  double rounding = 0;  ///< how far rounding may have moved the bounds
  double goal = 0;      ///< how close the search brings them
};

Piece piece_of(const Shape& convex_or_half_space, const Feature& feature = {});

/// A triangle as a piece, with the corners that the piece borrows.
struct TrianglePiece {
  TrianglePiece(const Surface& surface, std::uint32_t triangle, std::uint32_t child)
      : corners(surface.tree().corners(triangle)),
        piece{convex_of_points(corners), {}, {child, surface.given_number(triangle)}} {}
  TrianglePiece(const TrianglePiece&) = delete;
  TrianglePiece& operator=(const TrianglePiece&) = delete;

  TriangleCorners corners;
  Piece piece;
};

/// At most one piece is a half-space.
Meeting meet(const Piece& a, const Piece& b, const Frame& b_in_a, const Search& search);

/// The same as seen from B.
Meeting mirrored(const Meeting& meeting, const Frame& a_in_b);

/// From the frame of a part to that of its shape.
Meeting moved(Meeting meeting, const Pose& part_pose);

/// A box around `shape` at `pose` that takes no time to find.
Aabb quick_bounds(const Shape& shape, const Pose& pose);

/// `plane`, which is given in the outer frame, in the inner one.
Plane plane_within(const Frame& frame, const Plane& plane);

/// A box around the part of `box` that is less than `margin` in front of `plane`.
Aabb box_behind(const Aabb& box, const Plane& plane, double margin);

}  // namespace impinge::detail::narrow
