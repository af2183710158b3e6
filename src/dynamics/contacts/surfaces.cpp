#include "dynamics/contacts/surfaces.h"

#include <algorithm>

#include "base/ranges.h"
#include "dynamics/contacts/seams.h"
#include "world/bodies/body_checks.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

SurfaceMaterial material_at(const WorldData& world, std::uint32_t body, const Feature& feature) {
  const ColdDefinition& given = world.definitions[body];
  const SurfaceMaterial own{world.colliders[body].friction, world.colliders[body].restitution};
  if (given.triangle_materials && feature.triangle < given.triangle_materials->indices().size())
    return given.triangle_materials->materials()[given.triangle_materials->indices()[feature.triangle]];
  const auto* compound = std::get_if<Compound>(&given.shape);
  if (compound == nullptr || feature.child >= compound->parts().size()) return own;
  const CompoundPart& part = compound->parts()[feature.child];
  return {part.friction.value_or(own.friction), part.restitution.value_or(own.restitution)};
}

/// A patch that lies on several materials takes their mean, by the load on each point if there is one.
PairSurface surface_between(const WorldData& world, const Constraint& contact) {
  const auto points = points_of(world.patches[contact.source]);
  const bool is_loaded = std::ranges::any_of(points, [](const PatchPoint& point) { return point.normal_impulse > 0; });
  PairSurface surface;
  double total = 0;
  for (const PatchPoint& point : points) {
    const SurfaceMaterial a = material_at(world, contact.a, point.feature_a);
    const SurfaceMaterial b = material_at(world, contact.b, point.feature_b);
    const double weight = is_loaded ? std::max(point.normal_impulse, 0.0) : 1;
    if (weight == 0) continue;
    total += weight;
    surface.friction = std::lerp(surface.friction, std::sqrt(a.friction * b.friction), weight / total);
    surface.restitution = std::lerp(surface.restitution, std::max(a.restitution, b.restitution), weight / total);
  }
  const ColdDefinition& a = world.definitions[contact.a];
  const ColdDefinition& b = world.definitions[contact.b];
  surface.rolling_resistance = std::max(a.rolling_resistance, b.rolling_resistance);
  surface.velocity = rotate(world.poses[contact.a].rotation, a.surface_velocity) -
                     rotate(world.poses[contact.b].rotation, b.surface_velocity);
  return surface;
}

ContactEdit edit_of(const WorldData& world, const Constraint& contact, const PairSurface& surface) {
  const ContactPatch& patch = world.patches[contact.source];
  const PatchPoint& deepest = *std::ranges::max_element(points_of(patch), {}, &PatchPoint::depth);
  const Vec3 normal = rotate(world.poses[contact.a].rotation, patch.normal);
  const Vec3 point = to_world(world.poses[contact.a], deepest.local_a) - normal * (deepest.depth / 2);
  return {.a = world.id_of(contact.a),
          .b = world.id_of(contact.b),
          .user_data_a = world.definitions[contact.a].user_data,
          .user_data_b = world.definitions[contact.b].user_data,
          .feature_a = deepest.feature_a,
          .feature_b = deepest.feature_b,
          .point = point,
          .normal = normal,
          .depth = deepest.depth,
          .speed = dot(world.velocity_at(contact.a, point) - world.velocity_at(contact.b, point), normal),
          .friction = surface.friction,
          .restitution = surface.restitution,
          .rolling_resistance = surface.rolling_resistance,
          .surface_velocity = surface.velocity};
}

Result<> ask_hook(WorldData& world, Constraint& contact, PairSurface& surface, const ContactHook& hook) {
  ContactEdit edit = edit_of(world, contact, surface);
  hook(edit);
  Result<> checked = validate_ranges({{"friction", edit.friction, Allowed::not_negative},
                                      {"restitution", edit.restitution, Allowed::share},
                                      {"rolling_resistance", edit.rolling_resistance, Allowed::not_negative}});
  if (checked) checked = check_vector(edit.surface_velocity, "surface_velocity");
  if (!checked) return within("the contact hook", checked.error());
  surface = {edit.friction, edit.restitution, edit.rolling_resistance, edit.surface_velocity};
  if (edit.enabled) return {};
  leave_out(world, contact);
  world.scratch.refused_records.insert(world.pairs.find(contact.a, contact.b));
  return {};
}

}  // namespace

Result<> assign_surfaces(WorldData& world, std::span<Constraint> contacts, const ContactHook* hook) {
  world.scratch.refused_records.clear();
  if (hook == nullptr && world.textured.empty()) return {};
  grow_to(world.scratch.surfaces, world.patches.slot_count());
  Result<> outcome;
  for (Constraint& contact : contacts) {
    if (contact.size == 0) continue;
    const bool is_textured = world.textured.contains(contact.a) || world.textured.contains(contact.b);
    if (!is_textured && hook == nullptr) continue;
    PairSurface& surface = world.scratch.surfaces[contact.source];
    const PairSurface plain{friction_of(world, contact), restitution_of(world, contact)};
    surface = is_textured ? surface_between(world, contact) : plain;
    if (hook != nullptr) {
      if (Result<> asked = ask_hook(world, contact, surface, *hook); !asked && outcome) outcome = std::move(asked);
    }
    contact.has_surface = surface != plain;
    // A belt may be slower than what counts as rest.
    if (contact.size > 0 && is_conveyed(world, contact)) world.movements[contact.b].rest_time = 0;
  }
  return outcome;
}

}  // namespace impinge::detail
