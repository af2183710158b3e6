#pragma once

#include <functional>
#include <optional>

#include "impinge/base/result.h"
#include "impinge/dynamics/step.h"
#include "impinge/world/world.h"

// A player or a creature that walks through a world: an upright capsule that goes where it is told unless something is
// in the way. Step the world, and then move each character once.

namespace impinge {

/// What a character is like. The defaults are an adult's.
struct CharacterSettings {
  double radius = 0.3;        ///< of the capsule, in metres. It keeps 1/128 of this clear of everything
  double height = 1.8;        ///< from its feet to the top of its head; at least twice the radius
  double step_height = 0.35;  ///< the highest step that it walks up or down, in metres
  double max_slope = 0.875;   ///< the steepest ground that it stands on, in radians (50°); from 0 to 1.55
  double mass = 80;           ///< kilograms that weigh on a dynamic body under it
  double push_force = 500;    ///< the most newtons with which it pushes a dynamic body

  /// Any length but zero. If empty it is against gravity, or along z where there is none.
  std::optional<Vec3> up;

  /// Equal in every field.
  friend bool operator==(const CharacterSettings&, const CharacterSettings&) = default;
};

/// Where a character touches a body, in the world frame.
struct CharacterTouch {
  BodyId body;      ///< what it touches
  Vec3 point;       ///< on that body
  Vec3 normal;      ///< unit, toward the character. As the ground, the edge of a step faces straight up
  Feature feature;  ///< the piece of the body's shape, for the sound of a footstep

  /// Equal in every field.
  friend bool operator==(const CharacterTouch&, const CharacterTouch&) = default;
};

/// All that there is to a character, as plain data: copy it with its world, and both continue bit for bit. You may
/// change any field between moves. When you change `position` or `velocity`, clear `ground` too.
struct Character {
  Vec3 position;               ///< of its feet: the lowest point of the capsule
  CharacterSettings settings;  ///< its size and its limits

  /// In m/s, without its walking: its fall or jump, and what the ground gives it or last gave it.
  Vec3 velocity;

  /// The way it looks, which only a turning platform changes. It is kept level and at unit length.
  Vec3 facing{1, 0, 0};

  /// The kinematic capsule that others collide with, and that sensors and rays find. Its layers, mask and ignored
  /// bodies, and the world's pair filter, also decide what stops the character. Each move sets its pose, shape and
  /// velocity. Remove it from the world to remove the character.
  BodyId body;

  std::optional<CharacterTouch> ground;  ///< what it stands on; empty in the air, or on too steep a slope
  Pose ground_pose;                      ///< where that body stood at the last move
  BodyId pushed;                         ///< the dynamic body that it pushed in the last move, if any

  /// Equal in every field.
  friend bool operator==(const Character&, const Character&) = default;
};

/// What a character is told to do in one move.
struct CharacterInput {
  /// In m/s in the world frame, over the ground or in the air. Only its level part counts, and slopes do not change it.
  Vec3 walk;

  double jump = 0;  ///< m/s upward at which it leaves the ground; it does nothing in the air

  /// If given, it passes through each body for which this is false, as through a one-way platform from below.
  std::function<bool(BodyId)> collides_with;
};

/// What happened in a move.
struct CharacterMove {
  Vec3 velocity;                          ///< its whole change of position over the time, in m/s
  std::optional<CharacterTouch> wall;     ///< the first thing that held back its walk
  std::optional<CharacterTouch> ceiling;  ///< what stopped its jump
  double landing_speed = 0;               ///< m/s at which it hit the ground, if it landed
  bool jumped = false;                    ///< it had ground to jump from, and did

  /// It had no room where it was, and was put in the nearest free place that could be found.
  bool crushed = false;
};

/// Refuses a number that is not finite or is out of its range, naming which.
Result<> validate(const Character& character);

/// Gives `character` a body in `world`. If it stands in something, its first move puts it outside.
Result<Character> add_character(World& world, Character character, const StepSettings& settings = {});

/// Moves a character on by `settings.dt`, under `settings.gravity`. It rides its ground, walks, falls and pushes, and
/// ends outside every body. The result has the same bits on every processor. Bad input changes nothing.
Result<CharacterMove> move_character(World& world, Character& character, const CharacterInput& input = {},
                                     const StepSettings& settings = {});

/// Whether there is room for `character` as it stands. To rise from a crouch, ask this of a copy that has the full
/// height.
Result<bool> has_room(const World& world, const Character& character, const StepSettings& settings = {});

}  // namespace impinge
