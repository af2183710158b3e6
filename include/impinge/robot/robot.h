#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/shape/shape.h"

namespace impinge {

namespace detail::robotics {
struct RobotData;
}

/// The rotation that URDF writes as `rpy`: about x by the first of `radians`, then about y, and then about z.
Quat roll_pitch_yaw(const Vec3& radians);

/// How a joint lets its child link move, as in URDF.
enum class RobotJointType : std::uint8_t {
  fixed,       ///< not at all
  revolute,    ///< about the axis, between limits
  continuous,  ///< about the axis, without end. Its value is never wrapped
  prismatic,   ///< along the axis
  planar,      ///< across the axis and about it, by the variables `NAME/x`, `NAME/y` and `NAME/yaw`
  floating,    ///< freely, by `NAME/x`, `/y`, `/z`, `/roll`, `/pitch` and `/yaw`, which mean what they do in URDF
};

/// The name of each `RobotJointType` in URDF and in Python, in the order of its values.
inline constexpr std::array<std::string_view, 6> robot_joint_type_names{"fixed",     "revolute", "continuous",
                                                                        "prismatic", "planar",   "floating"};

/// Makes a joint follow another, so that it has no variable of its own.
struct Mimic {
  std::string joint;      ///< the one that leads
  double multiplier = 1;  ///< the value is the leader's times this, plus `offset`
  double offset = 0;      ///< radians or metres
};

/// Joins a link to its parent.
struct RobotJoint {
  std::string name;                             ///< unique among the joints
  RobotJointType type = RobotJointType::fixed;  ///< how it moves
  std::string parent;                           ///< a link's name
  std::string child;                            ///< likewise
  Pose origin;                                  ///< of the child in the parent's frame, while the joint is at 0
  Vec3 axis{0, 0, 1};                           ///< in the child's frame; any length but zero

  double lower = -Aabb::unbounded;    ///< the least value of a revolute or prismatic joint, in radians or metres
  double upper = Aabb::unbounded;     ///< its greatest
  double effort = Aabb::unbounded;    ///< the most that its motor gives, in N m or N
  double velocity = Aabb::unbounded;  ///< its top speed, in rad/s or m/s
  std::optional<Mimic> mimic;         ///< for a revolute, continuous or prismatic joint
};

/// A rigid piece of a robot.
struct RobotLink {
  std::string name;                   ///< unique among the links
  std::vector<CompoundChild> shapes;  ///< what it collides with, in its own frame; no half-space or ray

  double mass = 0;                    ///< kilograms, or 0 if it is not known
  Vec3 centre_of_mass;                ///< in its own frame
  Mat3 inertia = Mat3::diagonal({});  ///< about that centre and in the link's axes, in kg m²
};

/// An object that a link carries. It is checked against the surroundings, and against every link that can move
/// relative to it.
struct AttachedObject {
  std::string name;                    ///< it becomes a link of this name
  std::string link;                    ///< the one that carries it
  Shape shape;                         ///< no half-space or ray
  Pose pose;                           ///< in that link's frame
  std::vector<std::string> may_touch;  ///< links that it is not checked against, such as the fingers that hold it
};

/// Two links, by name.
struct LinkNames {
  std::string a;  ///< either of them
  std::string b;  ///< the other

  /// Equal in every field.
  friend bool operator==(const LinkNames&, const LinkNames&) = default;
};

/// A robot as plain data: a tree of links and joints, in any order.
struct RobotDef {
  std::string name;                       ///< for people
  std::vector<RobotLink> links;           ///< at least one
  std::vector<RobotJoint> joints;         ///< one for each link but the root
  std::vector<LinkNames> disabled_pairs;  ///< links that are not checked against each other
  std::vector<AttachedObject> attached;   ///< what it carries

  /// What joins the root link to the world: `fixed`, `planar` or `floating`. That joint's name is `base`.
  RobotJointType base = RobotJointType::fixed;
  Pose pose;  ///< of the root link in the world, while the base is at 0
};

/// One number of a robot's state.
struct RobotVariable {
  std::string name;                 ///< its joint's, or such as `base/x` for a joint that has several
  bool is_angle = true;             ///< radians, or else metres
  double lower = -Aabb::unbounded;  ///< the joint's limit. The checks accept values beyond it
  double upper = Aabb::unbounded;   ///< likewise
};

/// A robot's shapes and kinematics. A state is one number for each of `variables()`, and at most 1e6 in size.
/// It is immutable: copies share their data, and any thread may use them.
class Robot {
 public:
  /// The most links, with the attached objects, that a robot may have.
  static constexpr std::size_t max_links = 2048;

  /// Fails unless the links form one tree, every name is known and unique, and every shape and number is valid.
  static Result<Robot> create(RobotDef def);

  /// What it was made from.
  const RobotDef& def() const;

  /// Those of the base, and then those of the joints in their order. Fixed and mimic joints have none.
  const std::vector<RobotVariable>& variables() const;

  /// The links in their order, and after them one for each attached object.
  const std::vector<RobotLink>& links() const;

  /// The place in `variables()`. The error says why a joint has none.
  Result<std::size_t> variable_index(std::string_view name) const;

  /// The place in `links()`.
  Result<std::size_t> link_index(std::string_view name) const;

  /// The links that have no shape, and so can never be found to touch anything.
  std::vector<std::string> shapeless_links() const;

  /// The pairs that are checked against each other: all that have shapes, but for links that fixed joints hold
  /// together, links that one moving joint joins, and the disabled pairs.
  std::vector<LinkNames> checked_pairs() const;

  /// Forward kinematics: where each of `links()` stands in the world.
  Result<std::vector<Pose>> link_poses(std::span<const double> state) const;

  /// Six rows, one after another, with a column for each variable: the velocity of `local_point` of the link, and then
  /// the link's angular velocity, both in the world's axes.
  Result<std::vector<double>> jacobian(std::span<const double> state, std::size_t link,
                                       const Vec3& local_point = {}) const;

  /// This robot, carrying one more object.
  Result<Robot> attach(AttachedObject object) const;

  /// This robot, without the attached object of this name.
  Result<Robot> detach(std::string_view name) const;

  /// For the library's own use.
  const detail::robotics::RobotData& data() const { return *data_; }

 private:
  explicit Robot(std::shared_ptr<const detail::robotics::RobotData> data) : data_(std::move(data)) {}
  static Result<Robot> create(RobotDef def, const Robot* like);

  std::shared_ptr<const detail::robotics::RobotData> data_;
};

}  // namespace impinge
