#pragma once

#include <numbers>

#include "impinge/character/character.h"
#include "impinge/impinge.h"
#include "world/world_support.h"

namespace impinge::testing {

inline constexpr double degree = std::numbers::pi / 180;

/// The ways in which a level's solids can be given.
enum class Form { bodies, compound, mesh, sheets, scaled };
inline constexpr std::array all_forms{Form::bodies, Form::compound, Form::mesh, Form::sheets, Form::scaled};

inline CompoundChild block(const Vec3& low, const Vec3& high) { return {Box{(high - low) / 2}, {(low + high) / 2}}; }

/// Rises along x from `foot`, and is 6 m wide.
inline CompoundChild ramp(const Vec3& foot, double angle, double rise) {
  std::vector<Vec3> corners;
  for (const double y : {-3, 3}) {
    corners.insert(corners.end(), {{0, y, 0}, {rise / std::tan(angle), y, 0}, {rise / std::tan(angle), y, rise}});
  }
  return {*ConvexHull::create(corners), {foot}};
}

/// A world, and one character in it.
struct Course {
  World world;
  Character hero;
  StepSettings settings;
  CharacterMove last;

  BodyId fix(const CompoundChild& solid) {
    return *world.add({.pose = solid.pose, .shape = solid.shape, .motion = BodyMotion::fixed});
  }

  void build(const std::vector<CompoundChild>& solids, Form form, const Pose& pose = {}) {
    if (form == Form::bodies) {
      for (const CompoundChild& solid : solids) fix({solid.shape, pose * solid.pose});
      return;
    }
    Shape shape = *Compound::create(solids);
    const Vec3 scale = form == Form::scaled ? Vec3{-2, 0.5, 4} : Vec3{1, 1, 1};
    if (form != Form::compound) {
      const Mesh mesh = *Mesh::create(*triangles_of(shape), {.surface_only = form == Form::sheets});
      shape = *scaled(*transformed(mesh, inverse(Mat3::diagonal(scale)), {}), scale);
    }
    fix({shape, pose});
  }

  void enter(const Vec3& feet, const CharacterSettings& build = {}) {
    hero = *add_character(world, {feet, build}, settings);
    run(1);
  }

  /// How deep the capsule is in anything, by the world's own query.
  double depth() const {
    const Vec3 up = normalized(hero.settings.up.value_or(-settings.gravity));
    const Capsule capsule{hero.settings.radius, hero.settings.height / 2 - hero.settings.radius};
    const Pose pose{hero.position + up * (hero.settings.height / 2), world.pose(hero.body)->rotation};
    const std::optional<NearestBody> nearest = *world.nearest_body(capsule, pose, 0.01, {.except = hero.body});
    return nearest ? nearest->contact.depth : -1;
  }

  /// Returns for how many steps it had no ground.
  int run(int steps, const CharacterInput& input = {}) {
    int airborne = 0;
    for (int i = 0; i < steps; ++i) {
      EXPECT_TRUE(succeeds(step(world, settings)));
      last = *move_character(world, hero, input, settings);
      airborne += hero.ground ? 0 : 1;
      if (const double sunk = depth(); sunk > 0) {
        ADD_FAILURE() << "it is " << sunk << " deep after step " << i;
        break;
      }
    }
    return airborne;
  }
};

}  // namespace impinge::testing
