// Contacts with the triangles of a mesh or a height field. A triangle by itself has edges that the surface has not, so
// a normal is believed only if the surface falls away from it on all sides. That needs no adjacency, and so also holds
// across T-junctions and between shells.

#include <tuple>

#include "query/part_manifolds.h"
#include "query/triangle_sieve.h"

namespace impinge::detail::narrow {
namespace {

/// Whether a triangle comes within `slack` of `point`, and rises from there along `normal`.
bool rises_from(const TriangleCorners& corners, const Vec3& point, const Vec3& normal, double slack) {
  const auto rises = [&](const Vec3& corner) {
    const double height = dot(corner - point, normal);
    return height > slack && height > tolerance::level_triangle * length(corner - point) + slack;
  };
  return std::any_of(corners.begin(), corners.end(), rises) && inflated(bounds_of(corners), slack).contains(point) &&
         length(nearest_on_triangle(corners, point) - point) <= slack;
}

double meeting_slack(const TriangleCorners& corners) {
  return tolerance::meeting_triangles * length(bounds_of(corners).size());
}

/// What the triangle alone tells of whether a normal that has this cosine with its own points out of the surface.
std::optional<bool> faces_out(const Surface& surface, std::uint32_t triangle, double facing) {
  if (facing < -tolerance::level_triangle && surface.has_solid_behind(triangle)) return false;
  if (std::abs(facing) >= 1 - tolerance::same_contact_normal) return true;
  return std::nullopt;
}

/// Whether `normal` points out of the surface at `point`, which is on `triangle`.
bool is_outward(const Surface& surface, std::uint32_t triangle, const Vec3& point, const Vec3& normal) {
  if (const std::optional<bool> known = faces_out(surface, triangle, dot(normal, surface.normal(triangle))))
    return *known;
  const SurfaceTree& tree = surface.tree();
  const double slack = meeting_slack(tree.corners(triangle));
  return tree.boxes().for_each_overlap(inflated({point, point}, slack), [&](std::uint32_t other) {
    return !rises_from(tree.corners(other), point, normal, slack);
  });
}

/// A triangle within the margin of a convex body.
struct NearTriangle {
  TriangleCorners corners;
  Vec3 normal;                 ///< its own
  Separation own;              ///< from it alone
  Separation off_face;         ///< from its plane, toward the side that the body belongs on
  double rounding = 0;         ///< of the pair
  std::uint32_t triangle = 0;  ///< in the tree
};

/// A way to push a convex body off one triangle.
struct Push {
  const NearTriangle* near = nullptr;
  const Separation* way = nullptr;  ///< its own, or off its face
  double deepest_point = 0;         ///< no point of it can be deeper

  /// Otherwise its own way is one that the surface does not have.
  bool has_point() const { return way == &near->own; }
};

class ConvexOnSurface {
 public:
  ConvexOnSurface(const Surface& surface, const Convex& body, const Frame& frame, double margin, PatchSet& patches)
      : surface_(surface),
        body_(body),
        frame_(frame),
        margin_(margin),
        patches_(patches),
        sieve_(body, frame, margin, surface.tree().bounds()),
        near_(patches.memory()),
        pushes_(patches.memory()),
        walls_(patches.memory()),
        made_(patches.memory()) {}

  double run(const Aabb& bounds) {
    const SurfaceTree& tree = surface_.tree();
    tree.boxes().for_each_overlap(inflated(bounds, margin_), [&](std::uint32_t triangle) {
      const TriangleCorners corners = tree.corners(triangle);
      if (!sieve_.hides(corners)) consider(triangle, corners);
      return true;
    });
    if (near_.empty()) return deepest_;
    pushes_.reserve(near_.size());
    for (NearTriangle& near : near_) choose_push(near);
    std::sort(pushes_.begin(), pushes_.end(), [](const Push& a, const Push& b) {
      return std::tie(a.way->depth, a.near->triangle) < std::tie(b.way->depth, b.near->triangle);
    });
    for (const Push& push : pushes_) {
      if (!is_cleared(push) && !is_sidestepped(push)) add_points(push);
    }
    return deepest_;
  }

 private:
  [[gnu::noinline]] void consider(std::uint32_t triangle, const TriangleCorners& corners) {
    const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]), {});
    if (normal == Vec3{} && surface_.has_volume()) return;
    const bool is_behind = dot(sieve_.centre() - corners[0], normal) < 0;
    const Vec3 face_normal = is_behind && !surface_.has_solid_behind(triangle) ? -normal : normal;
    const Vec3 lowest = sieve_.lowest_along(face_normal);
    if (sieve_.is_parted(corners, face_normal, dot(lowest, face_normal))) return;
    const double depth = dot(corners[0], face_normal) - dot(lowest, face_normal);
    const Separation off_face{face_normal, lowest + face_normal * depth, lowest, depth, depth};

    const bool is_over = face_normal != Vec3{} && !is_behind && face_decides(corners, off_face);
    Vec3 toward = face_normal;
    if (!is_over) {
      toward = sieve_.way_from(corners, normal);
      if (sieve_.is_parted(corners, toward)) return;
    }
    const Convex piece = convex_of_points(corners);
    const ConvexPair pair(piece, body_, frame_);
    const Separation own = is_over ? off_face : separate_from(pair, corners, toward + face_normal);
    if (own.depth < -margin_ - pair.rounding) {
      if (!is_over)
        sieve_.is_parted(corners, own.normal,
                         dot(corners[farthest_index(corners, own.normal)], own.normal) - own.depth);
      return;
    }
    deepest_ = std::max(deepest_, own.lower);
    if (near_.empty()) near_.reserve(16);
    near_.push_back({corners, normal, own, off_face, pair.rounding, triangle});
  }

  Separation separate_from(const ConvexPair& pair, const TriangleCorners& corners, const Vec3& hint) const {
    if (body_.kind == Convex::Kind::point) {
      const Vec3 nearest = nearest_on_triangle(corners, sieve_.centre());
      if (const double apart = length(sieve_.centre() - nearest);
          apart > tolerance::sharp_direction_roundings * pair.rounding) {
        const Vec3 normal = (sieve_.centre() - nearest) / apart;
        return {normal, nearest, sieve_.centre() - normal * body_.radius, body_.radius - apart, body_.radius - apart};
      }
    }
    return separate(pair, {.margin = margin_, .hint = hint * 0.75});
  }

  /// `is_outward`. A point that lies within the margin can be on no triangle that is not near.
  bool is_believed(const NearTriangle& near) const {
    const Separation& own = near.own;
    const double slack = meeting_slack(near.corners);
    if (std::abs(own.depth) + slack > margin_) return is_outward(surface_, near.triangle, own.on_a, own.normal);
    if (const std::optional<bool> known = faces_out(surface_, near.triangle, dot(own.normal, near.normal)))
      return *known;
    return std::ranges::none_of(
        near_, [&](const NearTriangle& other) { return rises_from(other.corners, own.on_a, own.normal, slack); });
  }

  void choose_push(NearTriangle& near) {
    const bool is_level = is_level_with(near.own.normal, near.off_face.normal);
    if (is_level) near.own.normal = near.off_face.normal;
    if (is_level || is_believed(near)) {
      pushes_.push_back({&near, &near.own, near.own.depth});
    } else if (near.normal != Vec3{}) {
      const bool overlaps = near.own.depth > near.rounding;
      pushes_.push_back({&near, &near.off_face, overlaps ? near.off_face.depth : near.own.depth + near.rounding});
    }
  }

  /// Most often the body's lowest point is well over the triangle, and there is nothing to search for. The line from
  /// there to the body's centre then still goes through the triangle after any shorter move.
  bool face_decides(const TriangleCorners& t, const Separation& off_face) const {
    const Vec3 up = cross(t[1] - t[0], t[2] - t[0]);
    const std::array inward{cross(up, t[1] - t[0]), cross(up, t[2] - t[1]), cross(up, t[0] - t[2])};
    const Vec3 room{dot(inward[0], off_face.on_a - t[0]), dot(inward[1], off_face.on_a - t[1]),
                    dot(inward[2], off_face.on_a - t[2])};
    if (!(min_coordinate(room) >= 0)) return false;
    if (off_face.depth <= 0) return true;
    const Vec3 spine = sieve_.centre() - off_face.on_b;
    const double inset = std::abs(2 * off_face.depth * length(spine) / dot(spine, off_face.normal));
    return room.x >= inset * length(inward[0]) && room.y >= inset * length(inward[1]) &&
           room.z >= inset * length(inward[2]);
  }

  /// Whether a shorter push in another direction already takes the body off this triangle, as the top of a table does
  /// for its side.
  bool is_cleared(const Push& push) const {
    const TriangleCorners& corners = push.near->corners;
    const double slack = tolerance::level_triangle * body_.size;
    return std::any_of(walls_.begin(), walls_.end(), [&](const Plane& wall) {
      if (is_level_with(wall.normal, push.way->normal)) return false;
      return wall.height(corners[farthest_index(corners, wall.normal)]) <=
             std::min(slack, std::abs(push.way->depth) / 2);
    });
  }

  /// Whether far shorter pushes lead off this triangle's edge, as the wall of a hole does for the face around it.
  bool is_sidestepped(const Push& push) const {
    constexpr double alike = 0.9;
    if (push.has_point() || push.near->own.depth <= 0 || dot(push.near->own.normal, push.way->normal) > alike)
      return false;
    const TriangleCorners& corners = push.near->corners;
    return std::any_of(made_.begin(), made_.end(), [&](const Axis& made) {
      // A crate whose corner just overhangs the table is not pushed off by the table's side.
      const Plane top = Plane::through(corners[farthest_index(corners, made.normal)], made.normal);
      if (separate(top, body_, frame_).depth < std::min(2 * made.depth, push.way->depth / 16)) return true;
      return 2 * made.depth * dot(made.normal, push.near->own.normal) >= push.near->own.depth &&
             2 * made.depth < push.way->depth;
    });
  }

  void add_points(const Push& push) {
    const TriangleCorners& corners = push.near->corners;
    const Convex piece = convex_of_points(corners);
    const ConvexPair pair(piece, body_, frame_);
    ContactPoints points;
    if (body_.kind != Convex::Kind::point || !push.has_point())
      add_patch_points(pair, push.way->normal, margin_ + pair.rounding, points);
    if (push.has_point()) add_deepest_point(pair, *push.way, points);
    if (points.empty()) return;
    // The normal may have been levelled, and a long body then reaches farther along it than the triangle says.
    const double full_depth = pair.core_depth_along(push.way->normal) + pair.radii();
    bool pushes_fully = false;
    bool pushes = false;
    for (ManifoldPoint& point : points) {
      if (point.depth > push.deepest_point + pair.rounding) continue;
      if (is_level_with(push.way->normal, push.near->normal) && surface_.is_covered(push.near->triangle, point.on_a)) {
        continue;
      }
      pushes_fully |= point.depth >= full_depth - 4 * pair.goal();
      pushes |= point.depth > 0;
      point.feature_a.triangle = surface_.given_number(push.near->triangle);
      patches_.add(push.way->normal, point);
    }
    if (pushes) made_.push_back({push.way->normal, push.way->depth});
    const Plane wall = Plane::through(push.way->on_a, push.way->normal);
    if (pushes_fully && (walls_.empty() || !is_level_with(walls_.back().normal, wall.normal))) walls_.push_back(wall);
  }

  const Surface& surface_;
  const Convex& body_;
  const Frame& frame_;
  double margin_;
  PatchSet& patches_;
  BodySieve sieve_;
  std::pmr::vector<NearTriangle> near_;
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

double add_convex_contacts(const Surface& a, const Convex& b, const Frame& b_in_a, const Aabb& bounds_b, double margin,
                           PatchSet& patches) {
  return ConvexOnSurface(a, b, b_in_a, margin, patches).run(bounds_b);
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
