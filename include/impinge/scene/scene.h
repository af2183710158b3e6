#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/character/character.h"
#include "impinge/dynamics/step.h"
#include "impinge/vehicle/vehicle.h"
#include "impinge/world/world.h"

// What `impinge simulate` reads and writes: JSON of the format "impinge-scene". It is in the library `impinge::scene`.

namespace impinge {

/// A character of a scene, and what it is told to do.
struct SceneCharacter {
  std::string name;     ///< all are different
  Character character;  ///< from `add_character`, in the scene's world
  Vec3 walk;            ///< in m/s, at every step
  double jump = 0;      ///< m/s at which it leaves the ground as soon as it has any. It is then set to 0
};

/// Rigid bodies and characters, and vehicles in a plane of their own, where they meet only each other.
struct Scene {
  StepSettings settings;         ///< for each step
  std::uint64_t steps_done = 0;  ///< counted over all runs

  World world;                                 ///< the rigid bodies
  std::map<std::string, BodyId> body_names;    ///< one for each body. A body without one is written as "body <index>"
  std::map<std::string, JointId> joint_names;  ///< likewise for the joints

  vehicle::Shape vehicle_shape;            ///< of every vehicle
  vehicle::FieldOptions vehicle_options;   ///< for the vehicles' contacts
  std::vector<vehicle::Body> vehicles;     ///< the cars
  std::vector<std::string> vehicle_names;  ///< one for each vehicle, all different

  std::vector<SceneCharacter> characters;  ///< they move in this order, after the bodies

  /// From reading: keys that mean nothing here, or a saved state that was set aside because the bodies were edited.
  std::vector<std::string> warnings;
};

/// An event of a scene's world.
struct SceneEvent {
  std::uint64_t step = 0;  ///< `Scene::steps_done` after the step that raised it
  ContactEvent event;      ///< as the world gave it
};

/// A joint of a scene's world that broke.
struct SceneBreak {
  std::uint64_t step = 0;  ///< as in `SceneEvent`
  JointBreak event;        ///< as the world gave it
};

/// A mesh's `file` is taken relative to `folder`. An error names the place and the cause.
Result<Scene> scene_from_json(std::string_view text, const std::filesystem::path& folder = {});

/// The same from a file, with the path at the start of each error.
Result<Scene> read_scene(const std::filesystem::path& path);

/// Every key and all hidden state, so that reading it back continues the run bit for bit. Fails if a setting, a vehicle
/// or a name is not valid, or if the world has a pair filter, which a scene cannot hold.
Result<std::string> to_json(const Scene& scene);

/// The same with the lists `events` and `breaks`, which reading ignores. What has been removed has an empty name there.
Result<std::string> to_json(const Scene& scene, std::span<const SceneEvent> events,
                            std::span<const SceneBreak> breaks = {});

/// Steps the world and moves the characters, then lets the vehicles coast and resolves their contacts, which it
/// returns. Settings that are not valid change nothing. After any other error, such as for a body that had to be
/// stopped, the step has been taken.
Result<vehicle::FieldResult> step(Scene& scene, const Executor& executor = {});

}  // namespace impinge
