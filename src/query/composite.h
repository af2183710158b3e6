#pragma once

#include "query/pieces.h"

// Pairs in which a shape may be a mesh, a height field, a point cloud or a compound. The shapes are valid; a ray is its
// segment.

namespace impinge::detail::narrow {

/// Whether the shapes are at most `margin` apart.
bool shapes_meet(const Shape& a, const Shape& b, const Pose& b_in_a, double margin = 0);

/// The nearest pair of pieces within `distance`, or the deepest if some overlap; its depth is -infinity if there is
/// none. Of two surfaces that meet, it is any pair that does.
Meeting nearest_pieces(const Shape& a, const Shape& b, const Pose& b_in_a, double distance = Aabb::unbounded);

/// Whether the shape is convex and has some thickness. One that has none can enter a solid along the seams between its
/// pieces, and overlap none of them.
bool is_full_convex(const Shape& shape);

/// For parts whose surfaces do not cross: whether some of one lies within the other's solid.
bool is_buried(const PartPair& parts);

/// The signed depth of the whole shapes. If they are more than `cutoff` apart, it may be any depth that says so.
Meeting meet_shapes(const Shape& a, const Shape& b, const Pose& b_in_a, std::uint64_t budget = 0,
                    double cutoff = Aabb::unbounded);

/// The depth of shapes that may overlap, by a search over their convex cells. `lower` is already proven. Empty if they
/// turn out not to overlap.
std::optional<Meeting> search_overlap(const Shape& a, const Shape& b, const Pose& b_in_a, double lower,
                                      std::uint64_t budget);

/// Whether one shape is a point cloud with too many balls near the other for the search over cells.
bool is_in_dense_cloud(const Shape& a, const Shape& b, const Pose& b_in_a, double lower);

/// `search_overlap` for such a pair.
std::optional<Meeting> search_cloud_overlap(const Shape& a, const Shape& b, const Pose& b_in_a, double lower,
                                            std::uint64_t budget);

/// Empty unless one part is a cloud's ball whose centre is inside the other, a mesh or a height field. The ball then
/// goes out through the nearest triangle, which is no farther than its true way out. It is in the frame of A's part.
std::optional<Meeting> meet_buried_ball(const PartPair& parts);

}  // namespace impinge::detail::narrow
