#include "dynamics/contacts/seams.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "query/convex/contact_points.h"
#include "query/convex/patch.h"
#include "shape/height_field_data.h"

namespace impinge::detail {
namespace {

/// In `Seams::grounds_`.
constexpr std::uint32_t several = Constraint::none - 1;

/// A normal within about 8 degrees of a face's may be that of a body which lies on the face, but tilts.
constexpr double tilted_cosine = 0.99;

/// Of a convex piece, seen from some direction.
struct Top {
  double reach = Aabb::unbounded;
  Vec3 normal;  ///< of the face that is turned most that way; zero if it has none there
};

Top top_of(const Convex& piece, const Vec3& direction) {
  const Vec3 unit = normalized(direction);
  narrow::Patch face;
  narrow::find_patch(piece, unit, face);
  return {dot(piece.support(unit), direction), face.normal};
}

Top placed_top(const Shape& shape, const Pose& pose, const Feature& feature, const Vec3& direction);

/// Of the piece of `shape` that `feature` names.
Top top_of_piece(const Shape& shape, const Feature& feature, const Vec3& direction) {
  if (is_convex(shape)) return top_of(convex_of(shape), direction);
  if (const auto* scaled = std::get_if<Scaled>(&shape)) {
    const Vec3& scale = scaled->scale();
    const auto [reach, normal] = top_of_piece(scaled->shape(), feature, multiply(direction, scale));
    return {reach, normalized(multiply(normal, {1 / scale.x, 1 / scale.y, 1 / scale.z}), {})};
  }
  TriangleCorners corners;
  if (const auto* compound = std::get_if<Compound>(&shape); compound && feature.child < compound->parts().size()) {
    const CompoundPart& part = compound->parts()[feature.child];
    return placed_top(part.shape, part.pose, feature, direction);
  }
  if (const auto* mesh = std::get_if<Mesh>(&shape); mesh && feature.triangle < mesh->triangles().triangles.size()) {
    const TriangleMesh& given = mesh->triangles();
    for (std::size_t i = 0; i < 3; ++i) corners[i] = given.vertices[given.triangles[feature.triangle][i]];
  } else if (const auto* field = std::get_if<HeightField>(&shape);
             field &&
             feature.triangle < std::size_t{2} * (field->data().grid().columns - 1) * (field->data().grid().rows - 1)) {
    corners = field->data().corners(feature.triangle);
  } else {
    return {};
  }
  return top_of(convex_of_triangle(corners), direction);
}

Top placed_top(const Shape& shape, const Pose& pose, const Feature& feature, const Vec3& direction) {
  const auto [reach, normal] = top_of_piece(shape, feature, rotate(inverse(pose.rotation), direction));
  return {dot(pose.position, direction) + reach, rotate(pose.rotation, normal)};
}

/// A contact, as seen from the one of its bodies that is taken for the ground. All is in the world frame.
class Footing {
 public:
  Footing(WorldData& world, Constraint& contact, bool is_on_a)
      : world_(world), contact_(contact), patch_(world.patches[contact.source]), is_on_a_(is_on_a) {}

  std::uint32_t ground() const { return is_on_a_ ? contact_.a : contact_.b; }
  std::span<const PatchPoint> points() const { return points_of(patch_); }
  const PatchPoint& deepest() const { return *std::ranges::max_element(points(), {}, &PatchPoint::depth); }
  const Feature& feature_of(const PatchPoint& point) const { return is_on_a_ ? point.feature_a : point.feature_b; }
  Vec3 place_of(const PatchPoint& point) const {
    return to_world(world_.poses[ground()], is_on_a_ ? point.local_a : point.local_b);
  }

  /// Out of the ground.
  Vec3 normal() const { return rotate(world_.poses[contact_.a].rotation, is_on_a_ ? patch_.normal : -patch_.normal); }
  void set_normal(const Vec3& normal) {
    patch_.normal = rotate(inverse(world_.poses[contact_.a].rotation), is_on_a_ ? normal : -normal);
  }

  /// Of the piece of the ground that the point is on.
  Top top_at(const PatchPoint& point, const Vec3& direction) const {
    return placed_top(world_.colliders[ground()].shape, world_.poses[ground()], feature_of(point), direction);
  }

  /// Of the face that it lies on, if any. Where the body overhangs that, the contact may have the body's own.
  std::optional<Vec3> face_normal() const {
    const Vec3 own = normal();
    for (const PatchPoint& point : points()) {
      if (const Vec3 face = top_at(point, own).normal; dot(face, own) > tilted_cosine) return face;
    }
    return std::nullopt;
  }

 private:
  WorldData& world_;
  Constraint& contact_;
  ContactPatch& patch_;
  bool is_on_a_;
};

/// Whether the body stays over the plane of `floor` at the points of `edge`, and their pieces do not rise above it.
/// Those of a dynamic body must reach it too, since that may turn any side to the other.
bool is_flush_with(const WorldData& world, const Footing& edge, const Footing& floor, const Vec3& up, double flush) {
  const PatchPoint& bearing = floor.deepest();
  // The triangles of one surface have no seams as it is.
  if (edge.ground() == floor.ground() && edge.feature_of(edge.points()[0]).child == floor.feature_of(bearing).child)
    return false;
  const Vec3 normal = edge.normal();
  if (narrow::is_level_with(normal, up) || edge.deepest().depth > bearing.depth + flush) return false;
  const double level = dot(floor.place_of(bearing), up);
  return std::ranges::all_of(edge.points(), [&](const PatchPoint& point) {
    const Vec3 on_body = edge.place_of(point) - normal * std::min(point.depth, 0.0);
    if (dot(on_body, up) < level - std::max(bearing.depth, 0.0) - flush) return false;
    const Top top = edge.top_at(point, up);
    return top.reach <= level + flush &&
           (!world.is_pushed(edge.ground()) || (top.reach >= level - flush && dot(top.normal, up) > tilted_cosine));
  });
}

/// `contacts` are those of `body` with the ground.
void smooth_among(WorldData& world, auto contacts, auto constraint_of, std::uint32_t body) {
  for (auto& floor_entry : contacts) {
    Constraint& of_floor = constraint_of(floor_entry);
    if (of_floor.size == 0) continue;
    const Footing floor(world, of_floor, of_floor.b == body);
    const std::optional<Vec3> face = floor.face_normal();
    if (!face && world.is_pushed(floor.ground())) continue;
    const Vec3 up = face.value_or(floor.normal());
    const double flush = flush_share * world.kept_gap(world.scale_of(of_floor.a, of_floor.b));
    for (auto& edge_entry : contacts) {
      Constraint& of_edge = constraint_of(edge_entry);
      if (of_edge.size == 0) continue;
      Footing edge(world, of_edge, of_edge.b == body);
      if (!is_flush_with(world, edge, floor, up, flush)) continue;
      // Such a patch bears its part of the body, which would otherwise dip into that tile.
      if (of_edge.size > 1 && dot(edge.normal(), up) > tilted_cosine) {
        edge.set_normal(up);
      } else {
        leave_out(world, of_edge);
      }
    }
  }
}

/// The seams between the parts of a dynamic compound, which lie within one pair.
void smooth_compounds(WorldData& world, std::span<Constraint> constraints) {
  const auto is_compound = [&](std::uint32_t body) {
    return std::holds_alternative<Compound>(world.colliders[body].shape);
  };
  for (std::size_t first = 0, end = 0; first < constraints.size(); first = end) {
    const Constraint& contact = constraints[first];
    for (++end; end < constraints.size() && constraints[end].record == contact.record;) ++end;
    if (end - first == 1) continue;
    const std::span of_pair = constraints.subspan(first, end - first);
    if (contact.two_sided && is_compound(contact.a)) smooth_among(world, of_pair, std::identity(), contact.b);
    if (is_compound(contact.b)) smooth_among(world, of_pair, std::identity(), contact.a);
  }
}

/// Whether all the ground that is touched is one body with no parts, as a terrain is.
bool is_on_one_piece(const WorldData& world, std::span<const Constraint> constraints) {
  const auto first = std::ranges::find(constraints, false, &Constraint::two_sided);
  if (first == constraints.end()) return true;
  return !std::holds_alternative<Compound>(world.colliders[first->a].shape) &&
         std::all_of(first, constraints.end(),
                     [&](const Constraint& one) { return one.two_sided || one.a == first->a; });
}

/// Of two dynamic bodies, the one that moves over the other: the contact is at its foot.
std::optional<std::uint32_t> rider_of(const WorldData& world, const Constraint& contact, const Vec3& up) {
  constexpr double least_speed = 0.005;  // in m/s at full pace
  constexpr double foot_share = 0.1;     // of its size
  const auto foot_of = [&](std::uint32_t body) {
    const Aabb& box = world.boxes[body];
    return (dot(box.min + box.max, up) - dot(box.max - box.min, abs(up))) / 2;
  };
  const double foot_a = foot_of(contact.a);
  const double foot_b = foot_of(contact.b);
  const auto top_of_tile = [&](double foot, std::uint32_t tile) {
    return foot + (2 - foot_share) * world.colliders[tile].half_thickness;
  };
  if (std::max(foot_b - top_of_tile(foot_a, contact.a), foot_a - top_of_tile(foot_b, contact.b)) < 0)
    return std::nullopt;
  const std::uint32_t rider = foot_a > foot_b ? contact.a : contact.b;
  const Movement& a = world.movements[contact.a];
  const Movement& b = world.movements[contact.b];
  const double least = least_speed * pace_of(world.scale_of(rider));
  if (length_squared(a.velocity - b.velocity) < least * least && world.movements[rider].force == Vec3{})
    return std::nullopt;
  const double height = dot(to_world(world.poses[contact.a], world.patches[contact.source].points[0].local_a), up);
  if (height > std::max(foot_a, foot_b) + foot_share * world.scale_of(rider)) return std::nullopt;
  return rider;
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
  grounded_.reserve(2 * world.patches.slot_count());
  grounds_.resize(world.body_slots(), Constraint::none);
  if (is_on_one_piece(world, constraints)) return smooth_compounds(world, constraints);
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
  smooth_grounded(world, constraints);
  smooth_compounds(world, constraints);
}

void Seams::smooth_grounded(WorldData& world, std::span<Constraint> constraints) {
  std::ranges::sort(grounded_);
  const auto constraint_of = [&](std::uint64_t key) -> Constraint& { return constraints[key & 0xffffffff]; };
  for (auto first = grounded_.begin(), end = first; first != grounded_.end(); first = end) {
    const auto body = static_cast<std::uint32_t>(*first >> 32);
    end = std::find_if(first, grounded_.end(), [&](std::uint64_t key) { return key >> 32 != body; });
    grounds_[body] = Constraint::none;
    if (end - first > 1) smooth_among(world, std::span(first, end), constraint_of, body);
  }
}

void Seams::smooth_loose_tiles(WorldData& world, std::span<Constraint> constraints, std::span<const Crowding> crowding,
                               const Vec3& gravity) {
  const Vec3 up = normalized(-gravity, {});
  if (up == Vec3{}) return;
  bool is_any_riding = false;
  for (const Constraint& contact : constraints) {
    if (crowding[contact.b] != Crowding::none || !contact.two_sided || contact.size == 0) continue;
    if (const std::optional<std::uint32_t> rider = rider_of(world, contact, up)) {
      grounds_[*rider] = several;
      is_any_riding = true;
    }
  }
  if (!is_any_riding) return;
  grounded_.clear();
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    for (const std::uint32_t body : {constraints[i].a, constraints[i].b}) {
      if (grounds_[body] == several) grounded_.push_back(std::uint64_t{body} << 32 | i);
    }
  }
  smooth_grounded(world, constraints);
}

}  // namespace impinge::detail
