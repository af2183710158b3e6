// Contacts with the triangles of a mesh or a height field. A triangle by itself has edges that the surface has not, so
// a normal is believed only if the surface falls away from it on all sides. That needs no adjacency, and so also holds
// across T-junctions and between shells.

#include <tuple>

#include "query/part_manifolds.h"

namespace impinge::detail::narrow {
namespace {

/// Whether `normal` points out of the surface at `point`, which is on `triangle`.
bool is_outward(const Surface& surface, std::uint32_t triangle, const Vec3& point, const Vec3& normal) {
  const double facing = dot(normal, surface.normal(triangle));
  if (facing < -tolerance::level_triangle && surface.has_solid_behind(triangle)) return false;
  if (std::abs(facing) >= 1 - tolerance::same_contact_normal) return true;
  const SurfaceTree& tree = surface.tree();
  const double slack = tolerance::meeting_triangles * length(bounds_of(tree.corners(triangle)).size());
  return tree.boxes().for_each_overlap(inflated({point, point}, slack), [&](std::uint32_t other) {
    const TriangleCorners& corners = tree.corners(other);
    const auto rises = [&](const Vec3& corner) {
      return dot(corner - point, normal) > tolerance::level_triangle * length(corner - point) + slack;
    };
    return std::none_of(corners.begin(), corners.end(), rises) ||
           length(nearest_on_triangle(corners, point) - point) > slack;
  });
}

/// A way to push a convex body off one triangle.
struct Push {
  Separation way;              ///< only its normal and depth, unless `has_point`
  double deepest_point = 0;    ///< no point of it can be deeper
  std::uint32_t triangle = 0;  ///< in the tree
  bool has_point = false;
  Axis shortest;  ///< unless `has_point`: the way off this triangle alone, which the surface does not have
};

class ConvexOnSurface {
 public:
  ConvexOnSurface(const Surface& surface, const Convex& body, const Frame& frame, double margin, PatchSet& patches)
      : surface_(surface),
        body_(body),
        frame_(frame),
        margin_(margin),
        patches_(patches),
        pushes_(patches.memory()),
        walls_(patches.memory()),
        made_(patches.memory()) {}

  double run() {
    const Aabb near = inflated(bounds_of(body_, frame_.rotation, frame_.position), margin_);
    pushes_.reserve(64);
    surface_.tree().boxes().for_each_overlap(near, [&](std::uint32_t triangle) {
      consider(triangle);
      return true;
    });
    std::sort(pushes_.begin(), pushes_.end(), [](const Push& a, const Push& b) {
      return a.way.depth != b.way.depth ? a.way.depth < b.way.depth : a.triangle < b.triangle;
    });
    for (const Push& push : pushes_) {
      if (!is_cleared(push) && !is_sidestepped(push)) add_points(push);
    }
    return deepest_;
  }

 private:
  void consider(std::uint32_t triangle) {
    const TriangleCorners& corners = surface_.tree().corners(triangle);
    Vec3 face_normal = surface_.normal(triangle);
    if (face_normal == Vec3{} && surface_.has_volume()) return;
    const bool is_behind = dot(frame_.to_outer(body_.centre) - corners[0], face_normal) < 0;
    if (is_behind && !surface_.has_solid_behind(triangle)) face_normal = -face_normal;
    const Convex piece = convex_of_points(corners);
    const ConvexPair pair(piece, body_, frame_);
    const double reach = margin_ + pair.rounding;
    const Separation off_face = separate(Plane::through(corners[0], face_normal), body_, frame_);
    if (off_face.depth < -reach) return;

    const bool is_over = face_normal != Vec3{} && !is_behind && face_decides(triangle, off_face);
    if (!is_over && is_beside(corners, reach)) return;
    Separation own = is_over ? off_face : separate(pair, {.margin = margin_, .hint = face_normal});
    if (own.depth < -reach) return;
    deepest_ = std::max(deepest_, own.lower);
    if (is_level_with(own.normal, face_normal)) {
      own.normal = face_normal;
      pushes_.push_back({own, own.depth, triangle, true});
    } else if (is_outward(surface_, triangle, own.on_a, own.normal)) {
      pushes_.push_back({own, own.depth, triangle, true});
    } else if (face_normal != Vec3{}) {
      const bool overlaps = own.depth > pair.rounding;
      pushes_.push_back(
          {off_face, overlaps ? off_face.depth : own.depth + pair.rounding, triangle, false, {own.normal, own.depth}});
    }
  }

  /// Most triangles under the body's box are beyond `reach` along the line from their nearest point to its centre.
  bool is_beside(const TriangleCorners& corners, double reach) const {
    const Vec3 centre = frame_.to_outer(body_.centre);
    const Vec3 axis = normalized(centre - nearest_on_triangle(corners, centre));
    const Plane top = Plane::through(corners[farthest_index(corners, axis)], axis);
    return separate(top, body_, frame_).depth < -reach;
  }

  /// Most often the body's lowest point is well over the triangle, and there is nothing to search for. The line from
  /// there to the body's centre then still goes through the triangle after any shorter move.
  bool face_decides(std::uint32_t triangle, const Separation& off_face) const {
    const Vec3 spine = frame_.to_outer(body_.centre) - off_face.on_b;
    const double inset = off_face.depth > 0 ? 2 * off_face.depth * length(spine) / dot(spine, off_face.normal) : 0;
    const TriangleCorners& t = surface_.tree().corners(triangle);
    const Vec3 up = cross(t[1] - t[0], t[2] - t[0]);
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 inward = cross(up, t[(i + 1) % 3] - t[i]);
      if (!(dot(inward, off_face.on_a - t[i]) >= std::abs(inset) * length(inward))) return false;
    }
    return true;
  }

  /// Whether a shorter push in another direction already takes the body off this triangle, as the top of a table does
  /// for its side.
  bool is_cleared(const Push& push) const {
    const TriangleCorners& corners = surface_.tree().corners(push.triangle);
    const double slack = tolerance::level_triangle * body_.size;
    return std::any_of(walls_.begin(), walls_.end(), [&](const Plane& wall) {
      if (is_level_with(wall.normal, push.way.normal)) return false;
      return wall.height(corners[farthest_index(corners, wall.normal)]) <=
             std::min(slack, std::abs(push.way.depth) / 2);
    });
  }

  /// Whether far shorter pushes lead off this triangle's edge, as the wall of a hole does for the face around it.
  bool is_sidestepped(const Push& push) const {
    constexpr double alike = 0.9;
    if (push.has_point || push.shortest.depth <= 0 || dot(push.shortest.normal, push.way.normal) > alike) return false;
    const TriangleCorners corners = surface_.tree().corners(push.triangle);
    return std::any_of(made_.begin(), made_.end(), [&](const Axis& made) {
      // A crate whose corner just overhangs the table is not pushed off by the table's side.
      const Plane top = Plane::through(corners[farthest_index(corners, made.normal)], made.normal);
      if (separate(top, body_, frame_).depth < std::min(2 * made.depth, push.way.depth / 16)) return true;
      return 2 * made.depth * dot(made.normal, push.shortest.normal) >= push.shortest.depth &&
             2 * made.depth < push.way.depth;
    });
  }

  void add_points(const Push& push) {
    const TriangleCorners corners = surface_.tree().corners(push.triangle);
    const Convex piece = convex_of_points(corners);
    const ConvexPair pair(piece, body_, frame_);
    ContactPoints points;
    add_patch_points(pair, push.way.normal, margin_ + pair.rounding, points);
    if (push.has_point) add_deepest_point(pair, push.way, points);
    // The normal may have been levelled, and a long body then reaches farther along it than the triangle says.
    const double full_depth = pair.core_depth_along(push.way.normal) + pair.radii();
    bool pushes_fully = false;
    bool pushes = false;
    for (ManifoldPoint& point : points) {
      if (point.depth > push.deepest_point + pair.rounding) continue;
      if (is_level_with(push.way.normal, surface_.normal(push.triangle)) &&
          surface_.is_covered(push.triangle, point.on_a)) {
        continue;
      }
      pushes_fully |= point.depth >= full_depth - 4 * pair.goal();
      pushes |= point.depth > 0;
      point.feature_a.triangle = surface_.given_number(push.triangle);
      patches_.add(push.way.normal, point);
    }
    if (pushes) made_.push_back({push.way.normal, push.way.depth});
    const Plane wall = Plane::through(push.way.on_a, push.way.normal);
    if (pushes_fully && (walls_.empty() || !is_level_with(walls_.back().normal, wall.normal))) walls_.push_back(wall);
  }

  const Surface& surface_;
  const Convex& body_;
  const Frame& frame_;
  double margin_;
  PatchSet& patches_;
  std::pmr::vector<Push> pushes_;
  std::pmr::vector<Plane> walls_;  ///< the body is in front of each once the pushes so far are made
  std::pmr::vector<Axis> made_;    ///< the pushes so far that undo an overlap
  double deepest_ = -Aabb::unbounded;
};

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
    const Convex of_a = convex_of_points(corners_a);
    const TriangleCorners corners_b = b_.tree().corners(j);
    const Convex of_b = convex_of_points(corners_b);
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
    const Convex of_a = convex_of_points(corners_a);
    const TriangleCorners corners_b = b_.tree().corners(near.of_b);
    const Convex of_b = convex_of_points(corners_b);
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
  std::pmr::vector<NearTriangles> pairs_;
  std::pmr::vector<Axis> leaders_;  ///< the normals believed so far, each with its deepest pair's depth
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

double add_convex_contacts(const Surface& a, const Convex& b, const Frame& b_in_a, double margin, PatchSet& patches) {
  return ConvexOnSurface(a, b, b_in_a, margin, patches).run();
}

double add_surface_contacts(const Surface& a, const Surface& b, const Pose& b_in_a, double margin, PatchSet& patches) {
  return SurfaceOnSurface(a, b, b_in_a, margin, patches).run();
}

Axis crossing_axis(const Surface& a, const Surface& b, const Pose& b_in_a) {
  const Frame frame = Frame::of(b_in_a);
  Axis sum;
  a.tree().for_each_near_pair(b.tree(), b_in_a, 0, [&](std::uint32_t i, std::uint32_t j) {
    const std::array corners{a.tree().corners(i), b.tree().corners(j)};
    const Convex of_a = convex_of_points(corners[0]);
    const Convex of_b = convex_of_points(corners[1]);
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
