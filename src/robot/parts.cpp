#include "robot/parts.h"

#include <map>

#include "query/composite.h"
#include "robot/nearest_ball.h"
#include "robot/tolerances.h"
#include "shape/scaled_data.h"

namespace impinge::detail::robotics {
namespace {

Part part_of(const Shape& shape, const Pose& pose, std::uint32_t owner) {
  Part part{.shape = shape, .pose = pose, .owner = owner, .frame = Frame::of(pose)};
  if (const auto* half_space = std::get_if<HalfSpace>(&shape)) {
    const Plane plane = plane_of(*half_space);
    const Vec3 along = perpendicular(plane.normal);
    part.frame = part.frame * Frame{{along, cross(plane.normal, along), plane.normal}, plane.normal * plane.offset};
    constexpr double far = Aabb::unbounded;
    part.box = {{-far, -far, -far}, {far, far, 0}};
    part.ball = {part.frame.position, far};
    return part;
  }
  part.box = bounds(shape);
  const Vec3 middle = part.box.centre();
  const double radius = part.is_own_hull() ? bounding_radius(shape, middle) : length(part.box.size()) / 2;
  part.ball = {to_world(pose, middle), radius};
  if (!part.is_own_hull()) {
    part.frame.position = part.ball.centre;
    part.box = {part.box.size() * -0.5, part.box.size() * 0.5};
  }
  return part;
}

/// What the copies of a mesh share, at any one scale. Null for any other shape.
const void* mesh_identity(const Shape& shape) {
  const auto* mesh = std::get_if<Mesh>(&unscaled(shape));
  if (mesh == nullptr) return nullptr;
  if (const auto* stretched = std::get_if<Scaled>(&shape)) return &stretched->data();
  return &mesh->data();
}

/// About the middle of the mesh's box. Empty if Qhull fails, and then that box serves.
std::optional<ConvexHull> hull_of_mesh(const Shape& shape) {
  const auto* stretched = std::get_if<Scaled>(&shape);
  const Vec3 scale = stretched != nullptr ? stretched->scale() : Vec3{1, 1, 1};
  const Vec3 middle = bounds(shape).centre();
  const TriangleMesh& surface = std::get<Mesh>(unscaled(shape)).triangles();
  std::vector<bool> is_taken(surface.vertices.size());
  std::vector<Vec3> corners;
  for (const TriangleIndices& triangle : surface.triangles) {
    for (const std::uint32_t corner : triangle) {
      if (!is_taken[corner]) corners.push_back(multiply(surface.vertices[corner], scale) - middle);
      is_taken[corner] = true;
    }
  }
  Result<ConvexHull> hull = ConvexHull::create(std::move(corners));
  return hull ? std::optional(*std::move(hull)) : std::nullopt;
}

}  // namespace

void add_parts(const Shape& shape, const Pose& pose, std::uint32_t owner, std::vector<Part>& parts) {
  const auto* compound = std::get_if<Compound>(&shape);
  if (compound == nullptr) return parts.push_back(part_of(shape, pose, owner));
  for (const CompoundPart& part : compound->parts()) parts.push_back(part_of(part.shape, pose * part.pose, owner));
}

void wrap_meshes(std::vector<Part>& parts, std::span<const Part> known) {
  std::map<const void*, std::optional<ConvexHull>> wraps;
  for (const Part& part : known) wraps[mesh_identity(part.shape)] = part.wrap;
  for (Part& part : parts) {
    const void* identity = mesh_identity(part.shape);
    if (identity == nullptr) continue;
    std::optional<ConvexHull>& wrap = wraps[identity];
    if (!wrap) wrap = hull_of_mesh(part.shape);
    part.wrap = wrap;
    if (wrap) part.ball.radius = wrap->data().reach;
  }
}

void borrow_hulls(std::vector<Part>& parts) {
  for (Part& part : parts) {
    if (part.is_half_space()) continue;
    part.hull = part.is_own_hull() ? convex_of(part.shape)
                : part.wrap        ? convex_of(Shape(*part.wrap))
                                   : convex_of(Box{part.box.max});
  }
}

Vec3 PlacedParts::likely_normal() const {
  const Vec3 middle = b_in_a_.to_outer(b_.box.centre());
  if (a_.is_half_space()) return {0, 0, 1};
  const Vec3 outward = middle - min(max(middle, a_.box.min), a_.box.max);
  return normalized(outward == Vec3{} || a_.wrap ? middle - a_.box.centre() : outward);
}

double PlacedParts::hull_gap_along(const Vec3& normal) const {
  const Vec3 back = -transposed_times(b_in_a_.rotation, normal);
  const double start_of_b = dot(normal, b_in_a_.position) - dot(back, b_.hull.core_support(back)) - b_.hull.radius;
  return a_.is_half_space() ? start_of_b : start_of_b - dot(normal, a_.hull.core_support(normal)) - a_.hull.radius;
}

bool PlacedParts::tip_is_within(const Vec3& normal, double clearance) const {
  const bool fills_its_box = a_.is_half_space() || std::holds_alternative<Box>(a_.shape);
  if (!fills_its_box || !(b_.wrap || b_.is_own_hull())) return false;
  const Vec3 tip = b_in_a_.to_outer(b_.hull.core_support(-transposed_times(b_in_a_.rotation, normal)));
  return length(tip - min(max(tip, a_.box.min), a_.box.max)) - b_.hull.radius <= clearance;
}

narrow::Separation PlacedParts::separate_hulls(const narrow::Search& search) const {
  if (a_.is_half_space()) return narrow::separate(Plane{{0, 0, 1}, 0}, b_.hull, b_in_a_);
  return narrow::separate(narrow::ConvexPair(a_.hull, b_.hull, b_in_a_), search);
}

bool PlacedParts::has_cloud() const {
  return std::holds_alternative<PointCloud>(a_.shape) != std::holds_alternative<PointCloud>(b_.shape) &&
         !a_.is_half_space();
}

narrow::Meeting PlacedParts::nearest_of_cloud(const BallSearch& search) const {
  if (const auto* cloud = std::get_if<PointCloud>(&a_.shape)) {
    const Frame cloud_in_b = relative(carrier_ * b_.frame, Frame::of(a_.pose));
    const narrow::Meeting met = nearest_ball(b_, *cloud, cloud_in_b, search);
    return narrow::mirrored(met, cloud_in_b.inverted());
  }
  const Frame cloud_in_a = relative(a_.frame, carrier_ * Frame::of(b_.pose));
  return narrow::moved(nearest_ball(a_, std::get<PointCloud>(b_.shape), cloud_in_a, search),
                       pose_of(relative(Frame::of(a_.pose), a_.frame)));
}

double PlacedParts::least_gap(double floor, double cutoff) const {
  if (!has_cloud()) return -nearest_surfaces(cutoff).depth;
  // Far from a cloud, finding its very nearest ball would cost more than a shorter step does.
  constexpr double share = 0.7;
  const double gap = -nearest_of_cloud({.cutoff = cutoff, .floor = floor, .share = share}).depth;
  return gap > floor ? floor + (gap - floor) * share : gap;
}

narrow::Meeting PlacedParts::nearest_surfaces(double cutoff) const {
  if (has_cloud()) return nearest_of_cloud({cutoff});
  return narrow::nearest_pieces(a_.shape, b_.shape, shape_b_in_a(), cutoff);
}

bool PlacedParts::are_within(double clearance) const {
  if (has_cloud()) return -nearest_of_cloud({clearance, clearance}).depth <= clearance;
  return narrow::shapes_meet(a_.shape, b_.shape, shape_b_in_a(), clearance);
}

double PlacedParts::travel_to(const PlacedParts& other) const {
  // The difference of two rotations has two equal singular values, and a third that is zero.
  const Mat3 turn = other.carrier_.rotation - carrier_.rotation;
  const double stretch = std::sqrt((length_squared(turn.x) + length_squared(turn.y) + length_squared(turn.z)) / 2);
  return length(other.carrier_.to_outer(b_.ball.centre) - carrier_.to_outer(b_.ball.centre)) + stretch * b_.ball.radius;
}

double PlacedParts::rounding(double reach) const {
  return kinematic_rounding * (reach + a_.hull.reach + max_coordinate(abs(b_in_a_.position)));
}

}  // namespace impinge::detail::robotics
