#include "dynamics/contacts/seams.h"

#include <algorithm>

#include "query/convex/contact_points.h"
#include "shape/height_field_data.h"

namespace impinge::detail {
namespace {

/// A lip lower than this share of the pair's margin is flush.
constexpr double flush_share = 0.02;

/// How far the convex piece of `shape` that `feature` names reaches along the unit `direction`.
double reach_of_piece(const Shape& shape, const Feature& feature, const Vec3& direction) {
  if (is_convex(shape)) return dot(convex_of(shape).support(direction), direction);
  if (const auto* scaled = std::get_if<Scaled>(&shape)) {
    return reach_of_piece(scaled->shape(), feature, multiply(direction, scaled->scale()));
  }
  TriangleCorners corners;
  if (const auto* compound = std::get_if<Compound>(&shape); compound && feature.child < compound->parts().size()) {
    const CompoundPart& part = compound->parts()[feature.child];
    return dot(part.pose.position, direction) +
           reach_of_piece(part.shape, feature, rotate(inverse(part.pose.rotation), direction));
  }
  if (const auto* mesh = std::get_if<Mesh>(&shape); mesh && feature.triangle < mesh->triangles().triangles.size()) {
    const TriangleMesh& given = mesh->triangles();
    for (std::size_t i = 0; i < 3; ++i) corners[i] = given.vertices[given.triangles[feature.triangle][i]];
  } else if (const auto* field = std::get_if<HeightField>(&shape);
             field &&
             feature.triangle < std::size_t{2} * (field->data().grid().columns - 1) * (field->data().grid().rows - 1)) {
    corners = field->data().corners(feature.triangle);
  } else {
    return Aabb::unbounded;
  }
  return dot(corners[farthest_index(corners, direction)], direction);
}

const PatchPoint& deepest_point(const ContactPatch& patch) {
  return *std::ranges::max_element(points_of(patch), {}, &PatchPoint::depth);
}

/// Whether the points of `edge` lie in the plane of `floor`, and their pieces do not rise above it.
bool is_flush_with(const WorldData& world, const Constraint& edge, const Constraint& floor) {
  const ContactPatch& of_edge = world.patches[edge.source];
  const ContactPatch& of_floor = world.patches[floor.source];
  const PatchPoint& bearing = deepest_point(of_floor);
  // The triangles of one surface have no seams as it is.
  if (edge.a == floor.a && of_edge.points[0].feature_a.child == bearing.feature_a.child) return false;
  const Pose floor_in_edge = relative(world.poses[edge.a], world.poses[floor.a]);
  const Vec3 up = rotate(floor_in_edge.rotation, of_floor.normal);
  if (narrow::is_level_with(of_edge.normal, up)) return false;
  const double flush = flush_share * world.kept_gap(world.scale_of(edge.b));
  if (deepest_point(of_edge).depth > bearing.depth + flush) return false;
  const double level = dot(to_world(floor_in_edge, bearing.local_a), up);
  return std::ranges::all_of(points_of(of_edge), [&](const PatchPoint& point) {
    return dot(point.local_a, up) >= level - std::max(bearing.depth, 0.0) - flush &&
           reach_of_piece(world.colliders[edge.a].shape, point.feature_a, up) <= level + flush;
  });
}

}  // namespace

void leave_out(WorldData& world, Constraint& contact) {
  contact.size = 0;
  ContactPatch& patch = world.patches[contact.source];
  patch.friction_impulse = patch.rolling_impulse = {};
  patch.twist_impulse = 0;
  for (PatchPoint& point : points_of(patch)) point.normal_impulse = 0;
}

void Seams::smooth(WorldData& world, std::span<Constraint> constraints) {
  grounded_.clear();
  grounded_.reserve(world.patches.slot_count());
  constexpr std::uint32_t several = Constraint::none - 1;
  grounds_.resize(world.body_slots(), Constraint::none);
  for (const Constraint& contact : constraints) {
    if (contact.two_sided) continue;
    std::uint32_t& ground = grounds_[contact.b];
    const bool is_one_piece = (ground == Constraint::none || ground == contact.a) &&
                              !std::holds_alternative<Compound>(world.colliders[contact.a].shape);
    ground = is_one_piece ? contact.a : several;
  }
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    std::uint32_t& ground = grounds_[constraints[i].b];
    if (ground != several) {
      ground = Constraint::none;
    } else if (!constraints[i].two_sided) {
      grounded_.push_back(std::uint64_t{constraints[i].b} << 32 | i);
    }
  }
  std::ranges::sort(grounded_);
  const auto constraint_of = [&](std::uint64_t key) -> Constraint& { return constraints[key & 0xffffffff]; };
  for (auto first = grounded_.begin(), end = first; first != grounded_.end(); first = end) {
    end = std::find_if(first, grounded_.end(), [&](std::uint64_t key) { return key >> 32 != *first >> 32; });
    grounds_[*first >> 32] = Constraint::none;
    for (const std::uint64_t key : std::span(first, end)) {
      Constraint& edge = constraint_of(key);
      const auto hides_it = [&](std::uint64_t other) {
        return constraint_of(other).size > 0 && is_flush_with(world, edge, constraint_of(other));
      };
      if (std::any_of(first, end, hides_it)) leave_out(world, edge);
    }
  }
}

}  // namespace impinge::detail
