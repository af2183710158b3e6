#include "scene/world_fields.h"

#include <array>
#include <nlohmann/json.hpp>

#include "impinge/world/body_fields.h"
#include "scene/json_text.h"
#include "shape/category.h"
#include "text/characters.h"

namespace impinge::detail {
namespace {

constexpr std::array<std::string_view, 2> change_names{"begin", "end"};

/// Every file has the keys of a body up to "user_data". Those after it are written only where they are set.
void describe_body_field(Fields& fields, const char* key, auto& field) { fields(key, field); }

void describe_body_field(Fields& fields, const char* key, double& field) {
  std::string_view(key) == "rolling_resistance" ? fields.unless_default(key, field) : fields(key, field);
}

void describe_body_field(Fields& fields, const char* key, Vec3& field) {
  std::string_view(key) == "surface_velocity" ? fields.unless_default(key, field) : fields(key, field);
}

template <OneOf<Vec3, Mat3> Value>
void describe_body_field(Fields& fields, const char* key, std::optional<Value>& field) {
  fields.if_set(key, field, [&](Value& value) { fields(key, value); });
}

void describe_body_field(Fields& fields, const char* key, std::optional<Pose>& field) {
  fields.if_set(key, field,
                [&](Pose& pose) { fields.object(key, [&](Fields& inner) { describe_pose(inner, pose); }); });
}

void describe_body_field(Fields& fields, const char* key, AxisLocks& lock) {
  std::vector<std::string> names;
  for (const auto& [name, axis] : lock_names) {
    if (lock.*axis) names.emplace_back(name);
  }
  fields.unless_default(key, names);
  for (const std::string& name : names) {
    const auto* found = std::ranges::find(lock_names, name, [](const auto& entry) { return entry.first; });
    if (found == lock_names.end())
      return fields.fail(R"(lock: each must be "x", "y", "z", "rx", "ry" or "rz", not )" + quoted_excerpt(name));
    lock.*found->second = true;
  }
}

void describe_body_field(Fields& fields, const char* key, std::optional<TriangleMaterials>& field) {
  if (!fields.wants(key, field.has_value())) return;
  fields.object(key, [&](Fields& inner) {
    std::vector<SurfaceMaterial> materials = field ? field->materials() : std::vector<SurfaceMaterial>{};
    std::vector<std::uint32_t> indices = field ? field->indices() : std::vector<std::uint32_t>{};
    inner.list("materials", materials, [](Fields& of, SurfaceMaterial& material) {
      of("friction", material.friction);
      of("restitution", material.restitution);
    });
    inner("indices", indices);
    if (!inner.is_reading()) return;
    const Result<TriangleMaterials> made = TriangleMaterials::create(std::move(materials), std::move(indices));
    if (!made) return inner.fail(made.error().message);
    field = *made;
  });
}

/// Most points have no feature, so it is written only where there is one.
void describe_feature(Fields& fields, const char* key, Feature& feature) {
  if (fields.has(key) || feature != Feature{}) fields.indices(key, {&feature.child, &feature.triangle});
}

void describe_point(Fields& fields, PatchPoint& point) {
  fields("local_a", point.local_a);
  fields("local_b", point.local_b);
  fields("depth", point.depth);
  fields("normal_impulse", point.normal_impulse);
  describe_feature(fields, "feature_a", point.feature_a);
  describe_feature(fields, "feature_b", point.feature_b);
  fields("id", point.id);
  fields("age", point.age);
}

void describe_patch(Fields& fields, ContactPatch& patch) {
  fields("normal", patch.normal);
  fields("friction_impulse", patch.friction_impulse);
  fields("twist_impulse", patch.twist_impulse);
  fields.unless_default("rolling_impulse", patch.rolling_impulse);
  fields("ray_distance", patch.ray_distance);
  fields("starts_inside", patch.starts_inside);
  fields.objects("points", std::min<std::size_t>(patch.count, patch.points.size()), [&](Fields& inner, std::size_t i) {
    if (i == patch.points.size()) return fields.fail("points: a patch has at most 4");
    describe_point(inner, patch.points[i]);
    patch.count = std::max(patch.count, static_cast<std::uint32_t>(i + 1));
  });
}

void describe_pair(Fields& fields, PairState& pair) {
  fields("record", pair.pair.record);
  fields("a", pair.pair.a);
  fields("b", pair.pair.b);
  fields("touching", pair.touching);
  if (fields.has("cache")) pair.cache.emplace();
  if (pair.cache) {
    fields.object("cache", [&cache = *pair.cache](Fields& inner) {
      inner("centre", cache.centre);
      inner("rotation", cache.rotation);
    });
  }
  fields.list("patches", pair.patches, describe_patch);
}

void describe_event(Fields& fields, ContactEvent& event) {
  fields.choice("change", event.change, change_names);
  describe_id(fields, "a", event.a);
  describe_id(fields, "b", event.b);
  fields("sensor", event.sensor);
  fields.unless_default("user_data_a", event.user_data_a);
  fields.unless_default("user_data_b", event.user_data_b);
}

}  // namespace

void describe_settings(Fields& fields, WorldSettings& settings) {
  fields("box_margin", settings.box_margin);
  fields("contact_margin", settings.contact_margin);
  fields("reuse_distance", settings.reuse_distance);
}

void describe_body(Fields& fields, BodyDef& body) {
  fields.require("shape");
  for_each_body_field(body,
                      Overloaded{[&](const char* key, auto& field) { describe_body_field(fields, key, field); },
                                 [&](const char* key, BodyMotion& motion) { fields.choice(key, motion, motion_names); },
                                 [&](const char* /*key*/, Pose& pose) { describe_pose(fields, pose); }});
}

void describe_pose(Fields& fields, Pose& pose) {
  fields("position", pose.position);
  fields("rotation", pose.rotation);
}

void describe_hidden_body(Fields& fields, BodyState& body) {
  describe_id(fields, "id", body.id);
  fields("box_min", body.fat_box.min);
  fields("box_max", body.fat_box.max);
  fields("force", body.force);
  fields("torque", body.torque);
  fields("rest_time", body.rest_time);
  fields("in_move_set", body.in_move_set);
  fields("changed", body.changed);
  fields("untested", body.untested);
  fields("ignored", body.ignored);
}

void describe_hidden_world(Fields& fields, WorldState& world) {
  fields("impulse_duration", world.impulse_duration);
  fields.list("free_bodies", world.free_bodies, [](Fields& inner, BodyId& id) { describe_id(inner, "id", id); });
  fields.list("pairs", world.pairs, describe_pair);
  fields("free_records", world.free_records);
  fields.list("pending_events", world.pending_events, describe_event);
  if (fields.wants("free_joints", !world.free_joints.empty()))
    fields.list("free_joints", world.free_joints, [](Fields& inner, JointId& id) { describe_id(inner, "id", id); });
}

void seal(nlohmann::ordered_json& object) {
  const std::string digest = digest_of(object, "digest");
  object["digest"] = digest;
}

Result<> check_seal(const nlohmann::ordered_json& object) {
  const auto digest = object.find("digest");
  if (digest == object.end()) return Error{"digest: is missing"};
  if (*digest != digest_of(object, "digest")) return Error{"digest: does not match, so some value has been changed"};
  return {};
}

}  // namespace impinge::detail
