#pragma once

#include "support/ragdoll.h"
#include "worlds.h"

namespace impinge::testing {

inline const StepSettings kept_awake{.sleep_speed = 0};
inline const StepSettings weightless{.gravity = {}, .sleep_speed = 0};

inline BodyId add_box(World& world, const Vec3& place, const Vec3& half_extents, std::optional<double> mass = {}) {
  return *world.add({.pose = {place}, .shape = Box{half_extents}, .mass = mass});
}

inline JointId join(World& world, const JointDef& def) {
  const Result<JointId> id = world.add_joint(def);
  EXPECT_TRUE(id) << id.error().message;
  return *id;
}

inline double widest_gap(const World& world) {
  double widest = 0;
  for (const JointId id : world.joints()) {
    if (const JointReading reading = *world.joint_reading(id); !reading.broken) widest = std::max(widest, reading.gap);
  }
  return widest;
}

/// Links of 1 kg and 0.2 m, from the origin along the unit `direction`, each on a ball joint. The last is the load.
inline std::vector<BodyId> add_chain(World& world, int count, const Vec3& direction, double load) {
  const Vec3 y = perpendicular(direction);
  const Quat turn = Quat::from_matrix({direction, y, cross(direction, y)});
  std::vector<BodyId> links;
  for (int i = 0; i < count; ++i) {
    const BodyId link = *world.add({.pose = {direction * (0.1 + 0.2 * i), turn},
                                    .shape = Box{{0.1, 0.02, 0.02}},
                                    .mass = i + 1 == count ? load : 1});
    join(world,
         {.type = JointType::ball, .a = i > 0 ? links.back() : BodyId{}, .b = link, .anchor = direction * (0.2 * i)});
    links.push_back(link);
  }
  return links;
}

}  // namespace impinge::testing
