#pragma once

#include <gtest/gtest.h>

#include <string>

#include "impinge/world/world.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge::testing {

template <typename T>
std::string problem_of(const Result<T>& result) {
  return result ? "" : result.error().message;
}

template <typename T>
::testing::AssertionResult succeeds(const Result<T>& result) {
  return result ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << result.error().message;
}

template <typename T>
::testing::AssertionResult fails_with(const Result<T>& result, const std::string& words) {
  if (problem_of(result).find(words) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "expected \"" << words << "\" in \"" << problem_of(result) << '"';
}

inline BodyDef ball_at(const Vec3& position, BodyMotion motion = BodyMotion::dynamic) {
  return {.pose = {position}, .shape = Sphere{0.5}, .motion = motion};
}

inline BodyDef cube_at(const Vec3& position, BodyMotion motion = BodyMotion::dynamic) {
  return {.pose = {position}, .shape = Box{{0.5, 0.5, 0.5}}, .motion = motion};
}

/// A static slab whose top is at z = 0.
inline BodyDef floor_slab() { return {.pose = {{0, 0, -1}}, .shape = Box{{50, 50, 1}}, .motion = BodyMotion::fixed}; }

/// Two balls side by side as one body, which gives a pair more than one patch.
inline Shape dumbbell() { return *Compound::create({{Sphere{0.4}, {{-0.4, 0, 0}}}, {Sphere{0.4}, {{0.4, 0, 0}}}}); }

inline Shape random_solid(Random& random) {
  switch (random.integer(0, 3)) {
    case 0:
      return Sphere{random.uniform(0.2, 0.9)};
    case 1:
      return Capsule{random.uniform(0.1, 0.5), random.uniform(0.1, 0.8)};
    case 2:
      return dumbbell();
    default:
      return Box{Vec3{0.5, 0.5, 0.5} + random.point(0.35)};
  }
}

/// Whether two worlds would save the same numbers, shapes and materials aside.
inline bool have_same_state(const World& first, const World& second) {
  const WorldState a = first.state();
  const WorldState b = second.state();
  const auto same_body = [](const BodyState& x, const BodyState& y) {
    return x.id == y.id && x.def.pose == y.def.pose && x.def.awake == y.def.awake && x.fat_box == y.fat_box &&
           x.in_move_set == y.in_move_set && x.changed == y.changed && x.untested == y.untested &&
           x.ignored == y.ignored;
  };
  return std::equal(a.bodies.begin(), a.bodies.end(), b.bodies.begin(), b.bodies.end(), same_body) &&
         a.pairs == b.pairs && a.free_bodies == b.free_bodies && a.free_records == b.free_records &&
         a.pending_events == b.pending_events;
}

}  // namespace impinge::testing
