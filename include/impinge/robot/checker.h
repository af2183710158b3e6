#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/robot/robot.h"
#include "impinge/world/queries.h"

namespace impinge {

class World;
namespace detail::robotics {
struct CheckerData;
}

/// Something that stands still near a robot.
struct Obstacle {
  std::string name;                    ///< for people
  Shape shape;                         ///< any but a ray
  Pose pose;                           ///< in the world
  std::vector<std::string> may_touch;  ///< links that are not checked against it, such as wheels against a floor

  /// As for a static body, a mesh that faces inward or is open at its ends is a room or a tunnel, with nothing inside.
  /// False takes it for a solid, as for a dynamic body.
  bool may_be_hollow = true;
};

/// The bodies that `filter` accepts, where they stand now, by rising index. Each is named `body INDEX`.
std::vector<Obstacle> obstacles_of(const World& world, const QueryFilter& filter = {});

/// A link, and the link or obstacle that it meets. The links are numbered first and the obstacles after them: see
/// `RobotChecker::name`.
struct RobotPair {
  /// Stands in both places where there is no pair to name.
  static constexpr std::uint32_t none = 0xffffffff;

  std::uint32_t a = none;  ///< always a link
  std::uint32_t b = none;  ///< a link or an obstacle

  /// Equal in every field.
  friend constexpr bool operator==(const RobotPair&, const RobotPair&) = default;
};

/// Whether a state is free.
struct StateCheck {
  bool free = false;  ///< every checked pair is more than the clearance apart
  RobotPair pair;     ///< if not, one that is not; it need not be the nearest

  /// Equal in every field.
  friend constexpr bool operator==(const StateCheck&, const StateCheck&) = default;
};

/// The nearest pair of a state, or the one that overlaps most deeply. Points and directions are in the world.
struct StateDistance {
  /// In metres. In overlap it is minus the shortest translation that parts the two. Each point of a cloud
  /// counts by itself: the signed distance of its centre, less the radius. Infinite if no pair is within the cutoff.
  double distance = Aabb::unbounded;
  double lower = Aabb::unbounded;  ///< the pair's true distance is proven to lie between these
  double upper = Aabb::unbounded;  ///< see `lower`

  RobotPair pair;  ///< whose distance it is
  Vec3 point_a;    ///< on `pair.a`
  Vec3 point_b;    ///< on `pair.b`
  Vec3 normal;     ///< unit; moving `pair.b` along it widens the distance

  /// The derivative of `distance` by each variable. Where two pairs or two features tie, it is that of one of them.
  std::vector<double> gradient;

  /// Equal in every field.
  friend bool operator==(const StateDistance&, const StateDistance&) = default;
};

/// What is known of a motion.
enum class MotionVerdict : std::uint8_t {
  free,     ///< proven to keep the clearance at every instant
  hit,      ///< a pair comes to within 0.1 mm of the clearance, or starts inside it
  unknown,  ///< the budget ran out
};

/// The answer for a motion that is straight in joint space.
struct MotionCheck {
  MotionVerdict verdict = MotionVerdict::unknown;  ///< whether it is free
  double time = 0;  ///< from 0 to 1: the motion is proven free before this. A hit's time is never past the first touch
  RobotPair pair;   ///< of a hit

  /// Equal in every field.
  friend constexpr bool operator==(const MotionCheck&, const MotionCheck&) = default;
};

/// What a motion must keep to, and how long the proof may take.
struct MotionOptions {
  double clearance = 0;              ///< metres
  std::uint64_t budget = 1'000'000;  ///< steps of the proof, each about one distance query on a pair of shapes
};

/// Checks a robot against itself and its surroundings, on the real shapes. Links that no joint moves are not checked
/// against the surroundings.
///
/// It is immutable: copies share their data, and any thread may use them. Making one costs little more than the
/// obstacles' boxes, so make another when they change.
///
/// The functions for many states take them one after another in a flat array. They work in vector lanes and on the
/// executor's threads, and give what the functions for one state give, bit for bit.
class RobotChecker {
 public:
  /// Fails if an obstacle is not valid or names an unknown link, or if the robot has no shape at all.
  static Result<RobotChecker> create(Robot robot, std::vector<Obstacle> obstacles = {});

  /// As given.
  const Robot& robot() const;
  /// As given.
  const std::vector<Obstacle>& obstacles() const;

  /// The name of the link or obstacle with this number in a `RobotPair`. Empty for `RobotPair::none`.
  const std::string& name(std::uint32_t number) const;

  /// Whether every pair is more than `clearance` apart. It stops at the first that is not.
  Result<StateCheck> check_state(std::span<const double> state, double clearance = 0) const;
  /// The same for many.
  Result<std::vector<StateCheck>> check_states(std::span<const double> states, double clearance = 0,
                                               const Executor& executor = {}) const;

  /// The signed distance and its gradient. Pairs more than `cutoff` apart are not measured.
  Result<StateDistance> distance(std::span<const double> state, double cutoff = Aabb::unbounded) const;
  /// The same for many.
  Result<std::vector<StateDistance>> distances(std::span<const double> states, double cutoff = Aabb::unbounded,
                                               const Executor& executor = {}) const;

  /// Proves free the motion in which each variable goes evenly from `start` to `end`, or finds its first touch.
  Result<MotionCheck> check_motion(std::span<const double> start, std::span<const double> end,
                                   const MotionOptions& options = {}) const;
  /// The same from each of `starts` to its like in `ends`.
  Result<std::vector<MotionCheck>> check_motions(std::span<const double> starts, std::span<const double> ends,
                                                 const MotionOptions& options = {},
                                                 const Executor& executor = {}) const;
  /// The same from each of `states` to the next. There must be at least two.
  Result<std::vector<MotionCheck>> check_path(std::span<const double> states, const MotionOptions& options = {},
                                              const Executor& executor = {}) const;

 private:
  explicit RobotChecker(std::shared_ptr<const detail::robotics::CheckerData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::robotics::CheckerData> data_;
};

}  // namespace impinge
