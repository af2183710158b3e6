#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "impinge/load/load.h"
#include "impinge/robot/checker.h"
#include "impinge/scene/scene.h"

// What `impinge robot` reads beside the robot, and what it writes. It is in the library `impinge::clash`.

namespace impinge {

/// What stands around a robot.
struct RobotSurroundings {
  std::vector<Obstacle> obstacles;     ///< for `RobotChecker::create`
  std::vector<std::string> unchecked;  ///< elements that could not be built, each with the reason
  std::vector<std::string> warnings;   ///< from the reading, one line each
};

/// The scene's bodies under their names, but for sensors and rays.
RobotSurroundings surroundings_of(const Scene& scene);

/// The model's elements, but for provisions for voids. An element of an IFC file is always solid.
RobotSurroundings surroundings_of(const Model& model, const Executor& executor = {});

/// Reads scenes (`.json`), and model files as `load_model` does.
Result<RobotSurroundings> read_surroundings(std::span<const std::filesystem::path> paths,
                                            const LoadOptions& options = {}, const Executor& executor = {});

/// The answers for a table of states, or for a path through them.
struct RobotReport {
  RobotChecker checker;                  ///< what was checked
  std::vector<double> states;            ///< one after another
  double clearance = 0;                  ///< metres
  std::vector<StateDistance> distances;  ///< of each state; empty for a path
  std::vector<MotionCheck> segments;     ///< from each state to the next; empty unless it is a path
  std::vector<std::string> unchecked;    ///< see `RobotSurroundings`
  std::vector<std::string> warnings;     ///< one line each

  /// How many states or segments are not known to be free.
  std::size_t failures() const;

  /// The answer for the state or segment at `index`, in one line for people.
  std::string describe(std::size_t index) const;

  /// All the answers in one such line.
  std::string summary() const;
};

/// Measures each state. Like `report_path`, it warns of values beyond their joints' limits.
Result<RobotReport> report_states(const RobotChecker& checker, std::vector<double> states, double clearance = 0,
                                  const Executor& executor = {});

/// Checks the motion from each state to the next.
Result<RobotReport> report_path(const RobotChecker& checker, std::vector<double> states,
                                const MotionOptions& options = {}, const Executor& executor = {});

/// JSON of the format "impinge-robot".
std::string to_json(const RobotReport& report);

/// A page that works offline. It shows each state in turn, or plays the path and stops at the first touch.
Result<std::string> to_html(const RobotReport& report, const std::string& title);

}  // namespace impinge
