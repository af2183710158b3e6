#include "scene/joint_fields.h"

#include <algorithm>

#include "scene/world_fields.h"
#include "shape/category.h"

namespace impinge::detail {
namespace {

void describe_setting(Fields& fields, const char* key, auto& value) { fields(key, value); }

void describe_setting(Fields& fields, const char* key, JointLimits& limits) {
  fields.numbers(key, {&limits.lower, &limits.upper});
}

void describe_setting(Fields& fields, const char* key, JointMotor& motor) {
  fields.object(key, [&](Fields& inner) {
    inner("speed", motor.speed);
    inner("position", motor.position);
    inner("max_force", motor.max_force);
  });
}

void describe_setting(Fields& fields, const char* key, JointSpring& spring) {
  fields.object(key, [&](Fields& inner) {
    inner("stiffness", spring.stiffness);
    inner("damping", spring.damping);
    inner("rest", spring.rest);
  });
}

bool is_always_written(std::string_view key) {
  return key == "anchor" || key == "axis" || key == "position" || key == "broken" || key == "collide";
}

}  // namespace

void describe_joint(Fields& fields, JointDef& def, FunctionRef<void(const char*, BodyId&)> describe_body) {
  for (const char* key : {"type", "b", "anchor"}) fields.require(key);
  for_each_joint_field(
      def, Overloaded{[&](const char* key, auto& field) {
                        is_always_written(key) ? fields(key, field) : fields.unless_default(key, field);
                      },
                      [&]<typename Value>(const char* key, std::optional<Value>& field) {
                        fields.if_set(key, field, [&](Value& value) { describe_setting(fields, key, value); });
                      },
                      [&](const char* key, JointType& type) { fields.choice(key, type, joint_type_names); },
                      [&](const char* key, BodyId& id) { describe_body(key, id); }});
}

void describe_scene_joint(Fields& fields, SceneJoint& joint) {
  fields.require("name");
  fields("name", joint.name);
  describe_joint(fields, joint.def,
                 [&](const char* key, BodyId& id) { fields(key, &id == &joint.def.a ? joint.a : joint.b); });
  fields("speed", joint.reading.speed);
  fields.unless_default("swing", joint.reading.swing);
  fields("gap", joint.reading.gap);
  fields("force", joint.reading.force);
  fields("torque", joint.reading.torque);
}

void describe_hidden_joint(Fields& fields, JointState& joint) {
  describe_id(fields, "id", joint.id);
  fields.object("frame_a", [&](Fields& inner) { describe_pose(inner, joint.frame_a); });
  fields.object("frame_b", [&](Fields& inner) { describe_pose(inner, joint.frame_b); });
  fields("held", joint.held);
  fields("angle", joint.angle);
  fields("force", joint.force);
  fields("torque", joint.torque);
  std::vector<double> forces(joint.row_forces.begin(), joint.row_forces.end());
  fields("row_forces", forces);
  if (forces.size() != joint.row_forces.size()) return fields.fail("row_forces: has the wrong length");
  std::ranges::copy(forces, joint.row_forces.begin());
}

}  // namespace impinge::detail
