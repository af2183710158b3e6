#include "dynamics/joints/layout.h"

#include "world/joints/joint_frames.h"

namespace impinge::detail {

JointLayout layout_of(const JointDef& def) {
  using enum Measure;
  JointLayout layout{.type = def.type, .can_break = def.break_force || def.break_torque};
  const auto add = [&](Law law, auto... measures) { ((layout.rows[layout.row_count++] = {measures, law}), ...); };
  const auto add_free = [&](Measure measure) {
    if (def.limits || def.motor) add(def.motor ? Law::driven : Law::limited, measure);
    if (def.spring) add(Law::sprung, measure);
  };
  switch (def.type) {
    case JointType::fixed:
      add(Law::held, point_x, point_y, point_z, tilt_x, tilt_y, tilt_z);
      break;
    case JointType::hinge:
      add(Law::held, point_x, point_y, point_z, tilt_x, tilt_y);
      add_free(turn);
      break;
    case JointType::slider:
      add(Law::held, rail_x, rail_y, tilt_x, tilt_y, tilt_z);
      add_free(rail_z);
      break;
    case JointType::ball:
      add(Law::held, point_x, point_y, point_z);
      if (def.cone) add(Law::limited, swing);
      if (def.twist) add(Law::limited, turn);
      if (def.motor) add(Law::driven, aim_x, aim_y, aim_z);
      if (def.spring) add(Law::sprung, aim_x, aim_y, aim_z);
      break;
    case JointType::distance:
      is_rod(def) ? add(Law::held, length) : add_free(length);
      add(Law::steadied, sway_x, sway_y);
      break;
    case JointType::wheel:
      add(Law::held, rail_x, rail_y, camber);
      add(def.steering ? Law::driven : Law::held, steer);
      if (def.limits) add(Law::limited, rail_z);
      if (def.spring) add(Law::sprung, rail_z);
      if (def.motor) add(Law::driven, turn);
  }
  return layout;
}

JointLimits limits_of(const JointDef& def, Measure measure) {
  const JointLimits none{-no_bound, no_bound};
  if (measure == Measure::swing) return {-no_bound, def.cone.value_or(no_bound)};
  if (def.type == JointType::ball) return measure == Measure::turn ? def.twist.value_or(none) : none;
  if (def.type == JointType::wheel && measure != Measure::rail_z) return none;
  const JointLimits limits = def.limits.value_or(none);
  // A rope's ends may pass each other.
  return {measure == Measure::length && limits.lower == 0 ? -no_bound : limits.lower, limits.upper};
}

}  // namespace impinge::detail
