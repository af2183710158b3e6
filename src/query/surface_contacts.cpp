// Contacts of a mesh or a height field with a plane, or with another such surface.

#include <tuple>

#include "query/outward_normals.h"
#include "query/part_manifolds.h"

namespace impinge::detail::narrow {
namespace {

/// Where two faces lie almost flat on each other, only the deepest pairs of triangles part along a normal that the
/// surfaces have. The others part sideways or backwards, so they borrow the normal of a deeper pair.
class SurfaceOnSurface {
 public:
  SurfaceOnSurface(const Surface& a, const Surface& b, const Pose& b_in_a, double margin, PatchSet& patches)
      : a_(a),
        b_(b),
        b_in_a_(b_in_a),
        frame_(Frame::of(b_in_a)),
        margin_(margin),
        patches_(patches),
        pairs_(patches.memory()),
        leaders_(patches.memory()) {}

  double run() {
    pairs_.reserve(64);
    a_.tree().for_each_near_pair(b_.tree(), b_in_a_, margin_, [&](std::uint32_t i, std::uint32_t j) {
      consider(i, j);
      return margin_;
    });
    std::sort(pairs_.begin(), pairs_.end(), [](const NearTriangles& x, const NearTriangles& y) {
      return std::tie(y.is_believed, y.own.depth, x.of_a, x.of_b) <
             std::tie(x.is_believed, x.own.depth, y.of_a, y.of_b);
    });
    double deepest = -Aabb::unbounded;
    for (const NearTriangles& near : pairs_) {
      deepest = std::max(deepest, near.own.depth);
      if (const std::optional<Axis> axis = near.is_believed ? leader_like(near.own) : leader_facing(near)) {
        add_points(near, *axis);
      }
    }
    return deepest;
  }

 private:
  struct NearTriangles {
    Separation own;
    std::uint32_t of_a = 0;
    std::uint32_t of_b = 0;
    bool is_believed = false;  ///< both surfaces fall away from its normal
  };

  void consider(std::uint32_t i, std::uint32_t j) {
    const TriangleCorners corners_a = a_.tree().corners(i);
    const Convex of_a = convex_of_triangle(corners_a);
    const TriangleCorners corners_b = b_.tree().corners(j);
    const Convex of_b = convex_of_triangle(corners_b);
    const ConvexPair pair(of_a, of_b, frame_);
    Separation own = separate(pair, {.margin = margin_});
    if (own.depth < -margin_ - pair.rounding) return;
    // Triangles in one plane part as well to either side of it.
    if (dot(own.normal, a_.normal(i)) < dot(own.normal, frame_.rotation * b_.normal(j)) &&
        pair.core_depth_along(-own.normal) <= own.depth + pair.rounding) {
      own.normal = -own.normal;
    }
    pairs_.push_back(
        {own, i, j,
         is_outward(a_, i, own.on_a, own.normal) &&
             is_outward(b_, j, frame_.to_inner(own.on_b), -transposed_times(frame_.rotation, own.normal))});
  }

  Axis leader_like(const Separation& own) {
    for (const Axis& leader : leaders_) {
      if (dot(leader.normal, own.normal) >= tolerance::same_surface_normal_cosine) return leader;
    }
    return leaders_.emplace_back(Axis{own.normal, own.depth});
  }

  /// The normal that one triangle faces most squarely, while the other does not turn its back.
  std::optional<Axis> leader_facing(const NearTriangles& near) const {
    double most_facing = tolerance::square_facing_cosine;
    const Vec3 normal_a = a_.normal(near.of_a);
    const Vec3 normal_b = -(frame_.rotation * b_.normal(near.of_b));
    const bool a_is_sheet = !a_.has_solid_behind(near.of_a);
    const bool b_is_sheet = !b_.has_solid_behind(near.of_b);
    std::optional<Axis> best;
    for (const Axis& leader : leaders_) {
      const double facing_a = a_is_sheet ? std::abs(dot(normal_a, leader.normal)) : dot(normal_a, leader.normal);
      const double facing_b = b_is_sheet ? std::abs(dot(normal_b, leader.normal)) : dot(normal_b, leader.normal);
      if (std::max(facing_a, facing_b) <= most_facing || std::min(facing_a, facing_b) < -tolerance::edge_on_cosine)
        continue;
      most_facing = std::max(facing_a, facing_b);
      best = leader;
    }
    return best;
  }

  void add_points(const NearTriangles& near, const Axis& axis) {
    const TriangleCorners corners_a = a_.tree().corners(near.of_a);
    const Convex of_a = convex_of_triangle(corners_a);
    const TriangleCorners corners_b = b_.tree().corners(near.of_b);
    const Convex of_b = convex_of_triangle(corners_b);
    const ConvexPair pair(of_a, of_b, frame_);
    ContactPoints points;
    add_patch_points(pair, axis.normal, margin_ + pair.rounding, points);
    if (near.is_believed && (points.empty() || axis.normal == near.own.normal))
      add_deepest_point(pair, near.own, points);
    for (ManifoldPoint& point : points) {
      if (point.depth > axis.depth + 4 * pair.rounding) continue;
      point.feature_a.triangle = a_.given_number(near.of_a);
      point.feature_b.triangle = b_.given_number(near.of_b);
      patches_.add(axis.normal, point);
    }
  }

  const Surface& a_;
  const Surface& b_;
  const Pose& b_in_a_;
  Frame frame_;
  double margin_;
  PatchSet& patches_;
  ScratchList<NearTriangles> pairs_;
  ScratchList<Axis> leaders_;  ///< the normals believed so far, each with its deepest pair's depth
};

}  // namespace

void add_plane_contacts(const Plane& plane, const Surface& b, const Frame& b_in_a, double margin, PatchSet& patches) {
  const Plane local = plane_within(b_in_a, plane);
  const Aabb& box = b.tree().bounds();
  const double reach = margin + rounding_of(length(max(box.max, -box.min)), b_in_a.position);
  const Aabb near = box_behind(box, local, reach);
  if (near.is_empty()) return;
  b.tree().boxes().for_each_overlap(near, [&](std::uint32_t triangle) {
    for (std::uint32_t i = 0; i < 3; ++i) {
      const Vec3 corner = b.tree().corners(triangle)[i];
      const double depth = -local.height(corner);
      if (depth < -reach) continue;
      patches.add(plane.normal, {.on_a = b_in_a.to_outer(corner) + plane.normal * depth,
                                 .depth = depth,
                                 .feature_b = {.triangle = b.given_number(triangle)},
                                 .id = i});
    }
    return true;
  });
}

double add_surface_contacts(const Surface& a, const Surface& b, const Pose& b_in_a, double margin, PatchSet& patches) {
  return SurfaceOnSurface(a, b, b_in_a, margin, patches).run();
}

Axis crossing_axis(const Surface& a, const Surface& b, const Pose& b_in_a) {
  const Frame frame = Frame::of(b_in_a);
  Axis sum;
  a.tree().for_each_near_pair(b.tree(), b_in_a, 0, [&](std::uint32_t i, std::uint32_t j) {
    const std::array corners{a.tree().corners(i), b.tree().corners(j)};
    const Convex of_a = convex_of_triangle(corners[0]);
    const Convex of_b = convex_of_triangle(corners[1]);
    const double depth = separate(ConvexPair(of_a, of_b, frame), {.margin = 0}).depth;
    if (depth <= 0) return 0.0;
    if (a.has_solid_behind(i)) sum.normal += a.normal(i) * depth;
    if (b.has_solid_behind(j)) sum.normal -= frame.rotation * b.normal(j) * depth;
    sum.depth = std::max(sum.depth, depth);
    return 0.0;
  });
  return {normalized(sum.normal, {}), sum.depth};
}

}  // namespace impinge::detail::narrow
