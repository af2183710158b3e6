#include "query/pieces.h"

#include "shape/compound_data.h"
#include "shape/point_cloud_data.h"
#include "shape/scaled_data.h"

namespace impinge::detail::narrow {
namespace {

Part part_of(const Compound& compound, std::uint32_t child) {
  const CompoundPart& part = compound.parts()[child];
  return {&part.shape, part.pose, child};
}

/// Visits the items of `tree` that may be within `distance` of `other`, a shape at `pose` in the tree's frame.
template <typename Tree>
void for_each_near_shape(const Tree& tree, const Shape& other, const Pose& pose, double distance,
                         BoundedVisitor visit) {
  if (const auto* half_space = std::get_if<HalfSpace>(&other)) {
    const Plane plane = plane_within(Frame::of(pose).inverted(), plane_of(*half_space));
    const Aabb near = box_behind(tree.bounds(), plane, distance + rounding_of(std::abs(plane.offset), pose.position));
    if (!near.is_empty()) tree.for_each_overlap(near, [&](std::uint32_t item) { return visit(item) >= 0; });
    return;
  }
  if constexpr (std::is_same_v<Tree, PointCloudData>) {
    const std::optional<Surface> surface = Surface::of(other);
    tree.for_each_nearest(quick_bounds(other, {}), surface ? &*surface : nullptr, pose, distance, visit);
  } else {
    tree.for_each_nearest(quick_bounds(other, pose), distance, visit);
  }
}

/// The ball about one point of a part that is a cloud.
Part ball_of(const Part& part, const PointCloud& cloud, std::uint32_t point) {
  return {&cloud.data().ball(), {to_world(part.pose, cloud.points()[point]), part.pose.rotation}, part.child, point};
}

/// Visits `parts`, or their balls if they are point clouds. `distance` follows what the visitor returns.
double visit_or_split(const PartPair& parts, double& distance, FunctionRef<double(const PartPair&)> visit) {
  const auto* a = std::get_if<PointCloud>(parts.a.shape);
  const auto* b = std::get_if<PointCloud>(parts.b.shape);
  if (a == nullptr && b == nullptr) return distance = visit(parts);
  const auto visit_balls = [&](std::uint32_t i, std::uint32_t j) {
    PartPair balls = parts;
    if (a != nullptr) {
      balls.a = ball_of(parts.a, *a, i);
      balls.b_in_a.position -= a->points()[i];
    }
    if (b != nullptr) {
      balls.b = ball_of(parts.b, *b, j);
      balls.b_in_a.position += rotate(parts.b_in_a.rotation, b->points()[j]);
    }
    return distance = visit(balls);
  };
  if (a != nullptr && b != nullptr) {
    a->data().for_each_nearest_pair(b->data(), parts.b_in_a, distance, visit_balls);
  } else if (a != nullptr) {
    for_each_near_shape(a->data(), *parts.b.shape, parts.b_in_a, distance,
                        [&](std::uint32_t i) { return visit_balls(i, 0); });
  } else {
    for_each_near_shape(b->data(), *parts.a.shape, inverse(parts.b_in_a), distance,
                        [&](std::uint32_t j) { return visit_balls(0, j); });
  }
  return distance;
}

Meeting meet_plane(const Piece& a, const Piece& b, const Frame& b_in_a) {
  const double rounding = rounding_of(std::abs(a.plane->offset) + b.convex.reach, b_in_a.position);
  return {separate(*a.plane, b.convex, b_in_a), a.feature, b.feature, rounding, rounding};
}

}  // namespace

void for_each_part_pair(const Shape& a, const Shape& b, const Pose& b_in_a, double distance,
                        FunctionRef<double(const PartPair&)> visit) {
  for_each_child_pair(a, b, b_in_a, distance,
                      [&](const PartPair& parts) { return visit_or_split(parts, distance, visit); });
}

void for_each_child_pair(const Shape& a, const Shape& b, const Pose& b_in_a, double distance,
                         FunctionRef<double(const PartPair&)> visit) {
  const auto* compound_a = std::get_if<Compound>(&a);
  const auto* compound_b = std::get_if<Compound>(&b);
  const auto visit_parts = [&](std::uint32_t i, std::uint32_t j) {
    const Part of_a = compound_a != nullptr ? part_of(*compound_a, i) : Part{&a};
    const Part of_b = compound_b != nullptr ? part_of(*compound_b, j) : Part{&b};
    return visit({of_a, of_b, relative(of_a.pose, b_in_a * of_b.pose)});
  };
  if (compound_a != nullptr && compound_b != nullptr) {
    compound_a->data().tree.for_each_nearest_pair(compound_b->data().tree, b_in_a, distance, visit_parts);
  } else if (compound_a != nullptr) {
    for_each_near_shape(compound_a->data().tree, b, b_in_a, distance,
                        [&](std::uint32_t i) { return visit_parts(i, 0); });
  } else if (compound_b != nullptr) {
    for_each_near_shape(compound_b->data().tree, a, inverse(b_in_a), distance,
                        [&](std::uint32_t j) { return visit_parts(0, j); });
  } else {
    visit({{&a}, {&b}, b_in_a});
  }
}

double for_each_piece_pair(const PartPair& parts, double distance,
                           FunctionRef<double(const Piece&, const Piece&)> visit) {
  const std::optional<Surface> a = Surface::of(*parts.a.shape);
  const std::optional<Surface> b = Surface::of(*parts.b.shape);
  if (a && b) {
    a->tree().boxes().for_each_nearest_pair(
        b->tree().boxes(), parts.b_in_a, distance, [&](std::uint32_t i, std::uint32_t j) {
          return distance = visit(TrianglePiece(*a, i, parts.a.child).piece, TrianglePiece(*b, j, parts.b.child).piece);
        });
  } else if (a) {
    const Piece whole = piece_of(*parts.b.shape, parts.b.feature());
    for_each_near_shape(a->tree().boxes(), *parts.b.shape, parts.b_in_a, distance, [&](std::uint32_t i) {
      return distance = visit(TrianglePiece(*a, i, parts.a.child).piece, whole);
    });
  } else if (b) {
    const Piece whole = piece_of(*parts.a.shape, parts.a.feature());
    for_each_near_shape(b->tree().boxes(), *parts.a.shape, inverse(parts.b_in_a), distance, [&](std::uint32_t j) {
      return distance = visit(whole, TrianglePiece(*b, j, parts.b.child).piece);
    });
  } else {
    distance = visit(piece_of(*parts.a.shape, parts.a.feature()), piece_of(*parts.b.shape, parts.b.feature()));
  }
  return distance;
}

Piece piece_of(const Shape& convex_or_half_space, const Feature& feature) {
  if (const auto* half_space = std::get_if<HalfSpace>(&convex_or_half_space)) {
    return {{.size = Aabb::unbounded}, plane_of(*half_space), feature};
  }
  return {convex_of(convex_or_half_space), {}, feature};
}

Meeting meet(const Piece& a, const Piece& b, const Frame& b_in_a, const Search& search) {
  if (a.plane) return meet_plane(a, b, b_in_a);
  if (b.plane) return mirrored(meet_plane(b, a, b_in_a.inverted()), b_in_a);
  const ConvexPair pair(a.convex, b.convex, b_in_a);
  return {separate(pair, search), a.feature, b.feature, pair.rounding, pair.goal()};
}

Meeting mirrored(const Meeting& meeting, const Frame& a_in_b) {
  return {mirrored(static_cast<const Separation&>(meeting), a_in_b), meeting.feature_b, meeting.feature_a,
          meeting.rounding, meeting.goal};
}

Meeting moved(Meeting meeting, const Pose& part_pose) {
  meeting.normal = rotate(part_pose.rotation, meeting.normal);
  meeting.on_a = to_world(part_pose, meeting.on_a);
  meeting.on_b = to_world(part_pose, meeting.on_b);
  meeting.rounding += rounding_of(0, part_pose.position);
  return meeting;
}

Aabb quick_bounds(const Shape& shape, const Pose& pose) {
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return transformed(mesh->bounds(), pose);
  if (const auto* compound = std::get_if<Compound>(&shape)) return transformed(compound->data().tree.bounds(), pose);
  if (const auto* cloud = std::get_if<PointCloud>(&shape)) return transformed(cloud->data().bounds(), pose);
  if (const auto* scaled = std::get_if<Scaled>(&shape)) return transformed(scaled->data().stretch.bounds, pose);
  return bounds(shape, pose);
}

Plane plane_within(const Frame& frame, const Plane& plane) {
  return {transposed_times(frame.rotation, plane.normal), -plane.height(frame.position)};
}

Aabb box_behind(const Aabb& box, const Plane& plane, double margin) {
  const Vec3 size = box.size();
  const double lowest = plane.height(box.centre()) - dot(abs(plane.normal), size) / 2;
  const double room = margin - lowest + rounding_of(length(size), box.centre());
  if (room < 0) return {};
  Aabb near = box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double slope = plane.normal[axis];
    if (std::abs(slope) * size[axis] <= room) continue;
    if (slope > 0) near.max[axis] = box.min[axis] + room / slope;
    if (slope < 0) near.min[axis] = box.max[axis] + room / slope;
  }
  return near;
}

}  // namespace impinge::detail::narrow
