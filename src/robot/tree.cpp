// From named links and joints to a tree of frames.

#include <map>

#include "base/ranges.h"
#include "robot/robot_data.h"
#include "robot/tolerances.h"
#include "shape/checks.h"

namespace impinge::detail::robotics {
namespace {

using Type = RobotJointType;
using Numbers = std::map<std::string_view, std::uint32_t>;
constexpr std::uint32_t no_joint = 0xffffffff;

bool has_one_axis(Type type) { return type == Type::revolute || type == Type::continuous || type == Type::prismatic; }

template <typename Named>
Result<Numbers> number_names(const std::vector<Named>& things, const std::string& kind) {
  Numbers numbers;
  for (const Named& thing : things) {
    if (thing.name.empty()) return Error{"a " + kind + " has no name"};
    if (!numbers.emplace(thing.name, numbers.size()).second) {
      return Error{"two " + kind + "s are named " + in_quotes(thing.name)};
    }
  }
  return numbers;
}

Result<> validate_link(const RobotLink& link) {
  for (const auto& [shape, pose, friction, restitution] : link.shapes) {
    if (std::holds_alternative<HalfSpace>(shape) || std::holds_alternative<Ray>(shape)) {
      return Error{"its shape cannot be a half-space or a ray", ErrorCode::unsupported};
    }
    for (const Result<>& checked : {validate(shape), validate(pose)}) {
      if (!checked) return checked;
    }
  }
  for (const Vec3& numbers : {link.centre_of_mass, link.inertia.x, link.inertia.y, link.inertia.z}) {
    if (!is_usable(numbers)) return unusable("its centre of mass or inertia", numbers);
  }
  return validate_ranges({{"mass", link.mass, Allowed::not_negative}});
}

Result<> validate_joint(const RobotJoint& joint) {
  if (const Result<> checked = validate(joint.origin); !checked) return within("origin", checked.error());
  if (joint.type == Type::fixed || joint.type == Type::floating) return {};
  if (!is_usable(joint.axis) || !is_direction(length_squared(joint.axis))) return Error{"its axis has no direction"};
  if (!(joint.lower <= joint.upper)) return Error{"its lower limit must not be above its upper limit"};
  if (!(joint.effort >= 0 && joint.velocity >= 0)) return Error{"its effort and velocity must not be negative"};
  return {};
}

/// A rotation that takes z to the unit `axis`, and leaves x as near to x as it can.
Mat3 along(const Vec3& axis) {
  const Vec3 seed = std::abs(axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
  const Vec3 first = normalized(seed - axis * dot(axis, seed));
  return {first, cross(axis, first), axis};
}

/// One of the axes of a joint. `place` is that of its variable among the joint's.
struct Freedom {
  const char* suffix;
  bool slides;
  Vec3 direction;
  std::uint32_t place;
};

std::vector<Freedom> freedoms_of(const RobotJoint& joint) {
  if (joint.type == Type::fixed) return {};
  if (joint.type == Type::floating) {
    return {{"/x", true, {1, 0, 0}, 0},    {"/y", true, {0, 1, 0}, 1},      {"/z", true, {0, 0, 1}, 2},
            {"/yaw", false, {0, 0, 1}, 5}, {"/pitch", false, {0, 1, 0}, 4}, {"/roll", false, {1, 0, 0}, 3}};
  }
  const Mat3 own = along(normalized(joint.axis));
  if (joint.type == Type::planar) return {{"/x", true, own.x, 0}, {"/y", true, own.y, 1}, {"/yaw", false, own.z, 2}};
  return {{"", joint.type == Type::prismatic, own.z, 0}};
}

class TreeBuilder {
 public:
  explicit TreeBuilder(RobotData& data) : data_(data), joints_(data.def.joints) {}

  Result<> build() {
    for (const auto step : {&TreeBuilder::check_links, &TreeBuilder::check_joints, &TreeBuilder::name_variables,
                            &TreeBuilder::follow_mimics, &TreeBuilder::place_links}) {
      if (Result<> done = (this->*step)(); !done) return done;
    }
    return {};
  }

 private:
  Result<> check_links() {
    const RobotDef& def = data_.def;
    if (def.links.empty()) return Error{"the robot has no link"};
    if (def.links.size() + def.attached.size() > Robot::max_links) {
      return Error{"the robot has more than " + std::to_string(Robot::max_links) + " links", ErrorCode::unsupported};
    }
    if (const Result<> checked = validate(def.pose); !checked) return within("the robot's pose", checked.error());
    if (has_one_axis(def.base)) return Error{"the base must be fixed, planar or floating"};
    data_.pose = with_unit_rotation(def.pose);
    data_.links = def.links;
    for (const AttachedObject& object : def.attached) data_.links.push_back({object.name, {{object.shape, {}}}});
    for (const RobotLink& link : data_.links) {
      if (const Result<> checked = validate_link(link); !checked) {
        return within("link " + in_quotes(link.name), checked.error());
      }
    }
    Result<Numbers> numbers = number_names(data_.links, "link");
    if (!numbers) return numbers.error();
    link_numbers_ = *std::move(numbers);
    return {};
  }

  /// After the given joints come one for each attached object, and last that of the base.
  Result<> check_joints() {
    Result<Numbers> numbers = number_names(data_.def.joints, "joint");
    if (!numbers) return numbers.error();
    joint_numbers_ = *std::move(numbers);
    for (const AttachedObject& object : data_.def.attached) {
      joints_.push_back({object.name, Type::fixed, object.link, object.name, object.pose});
    }
    std::vector<std::uint32_t> joint_above(data_.links.size(), no_joint);
    joints_below_.resize(data_.links.size());
    for (std::uint32_t i = 0; i < joints_.size(); ++i) {
      const RobotJoint& joint = joints_[i];
      const std::string place = (i < data_.def.joints.size() ? "joint " : "attached object ") + in_quotes(joint.name);
      if (const Result<> checked = validate_joint(joint); !checked) return within(place, checked.error());
      for (const std::string* name : {&joint.parent, &joint.child}) {
        if (!link_numbers_.contains(*name)) return Error{place + ": there is no link " + in_quotes(*name)};
      }
      std::uint32_t& above = joint_above[link_numbers_[joint.child]];
      if (above != no_joint) {
        return Error{place + ": link " + in_quotes(joint.child) + " is already the child of joint " +
                     in_quotes(joints_[above].name) + ", and a robot is a tree"};
      }
      above = i;
      joints_below_[link_numbers_[joint.parent]].push_back(i);
    }
    std::vector<std::string> roots;
    for (std::size_t i = 0; i < joint_above.size(); ++i) {
      if (joint_above[i] == no_joint) roots.push_back(data_.links[i].name);
    }
    if (roots.empty()) return Error{"the joints form a loop, so the robot has no root link"};
    if (roots.size() > 1)
      return Error{"no joints join the links " + in_quotes(roots[0]) + " and " + in_quotes(roots[1])};
    joints_.push_back({"base", data_.def.base, "", roots[0]});
    return {};
  }

  Result<> name_variables() {
    drives_.resize(joints_.size());
    for (std::size_t turn = 0; turn < joints_.size(); ++turn) {
      const std::size_t i = (turn == 0 ? joints_.size() : turn) - 1;
      const RobotJoint& joint = joints_[i];
      if (joint.mimic && has_one_axis(joint.type)) continue;
      const std::vector<Freedom> freedoms = freedoms_of(joint);
      const std::size_t first = data_.variables.size();
      drives_[i].variable = static_cast<std::uint32_t>(first);
      data_.variables.resize(first + freedoms.size());
      for (const Freedom& freedom : freedoms) {
        data_.variables[first + freedom.place] = {joint.name + freedom.suffix, !freedom.slides};
      }
      if (joint.type == Type::revolute || joint.type == Type::prismatic) {
        data_.variables.back().lower = joint.lower;
        data_.variables.back().upper = joint.upper;
      }
    }
    const Result<Numbers> unique = number_names(data_.variables, "variable");
    return unique ? Result<>() : unique.error();
  }

  Result<> follow_mimics() {
    for (std::size_t i = 0; i < data_.def.joints.size(); ++i) {
      if (!joints_[i].mimic || !has_one_axis(joints_[i].type)) continue;
      const std::string place = "joint " + in_quotes(joints_[i].name);
      JointAxis& drive = drives_[i];
      std::size_t leader = i;
      for (std::size_t steps = 0; const std::optional<Mimic>& mimic = joints_[leader].mimic; ++steps) {
        const auto found = joint_numbers_.find(mimic->joint);
        if (found == joint_numbers_.end())
          return Error{place + ": there is no joint " + in_quotes(mimic->joint) + " to mimic"};
        if (!has_one_axis(joints_[found->second].type)) {
          return Error{place + ": it mimics " + in_quotes(mimic->joint) +
                       ", which is not revolute, continuous or prismatic"};
        }
        if (steps > joints_.size()) return Error{place + ": the joints that it mimics form a loop"};
        drive.offset += drive.multiplier * mimic->offset;
        drive.multiplier *= mimic->multiplier;
        leader = found->second;
      }
      if (!(std::abs(drive.multiplier) <= largest_variable && std::abs(drive.offset) <= largest_variable)) {
        return Error{place + ": the multiplier and offset of a mimic must be finite and within 1e6"};
      }
      drive.variable = drives_[leader].variable;
    }
    return {};
  }

  Result<> place_links() {
    data_.axes.resize(1);
    data_.link_data.resize(data_.links.size());
    data_.joint_axes.resize(joints_.size());
    std::vector<bool> is_placed(data_.links.size());
    for (std::vector<std::uint32_t> waiting{static_cast<std::uint32_t>(joints_.size() - 1)}; !waiting.empty();) {
      const std::uint32_t joint = waiting.back();
      waiting.pop_back();
      const std::uint32_t child = link_numbers_[joints_[joint].child];
      data_.link_data[child] = hang_child(joint);
      data_.joint_axes[joint].child = child;
      is_placed[child] = true;
      waiting.insert(waiting.end(), joints_below_[child].rbegin(), joints_below_[child].rend());
    }
    const auto stray = std::find(is_placed.begin(), is_placed.end(), false);
    if (stray == is_placed.end()) return {};
    return Error{"the joints above link " + in_quotes(data_.links[stray - is_placed.begin()].name) + " form a loop"};
  }

  LinkData hang_child(std::uint32_t index) {
    const RobotJoint& joint = joints_[index];
    LinkData link = joint.parent.empty() ? LinkData{} : data_.link_data[link_numbers_[joint.parent]];
    link.offset = link.offset * Frame::of(with_unit_rotation(joint.origin));
    JointAxes& made = data_.joint_axes[index] = {link.frame, static_cast<std::uint32_t>(data_.axes.size())};
    for (const Freedom& freedom : freedoms_of(joint)) {
      const Frame onto_axis{along(freedom.direction), {}};
      JointAxis axis = drives_[index];
      axis.parent = link.frame;
      axis.origin = link.offset * onto_axis;
      axis.slides = freedom.slides;
      axis.variable += freedom.place;
      link = {made.first + made.count++, onto_axis.inverted()};
      data_.axes.push_back(axis);
    }
    return link;
  }

  RobotData& data_;
  std::vector<RobotJoint> joints_;
  Numbers link_numbers_;
  Numbers joint_numbers_;
  std::vector<std::vector<std::uint32_t>> joints_below_;
  std::vector<JointAxis> drives_;  ///< of each joint: its first variable, multiplier and offset
};

}  // namespace

Result<> build_tree(RobotData& data) { return TreeBuilder(data).build(); }

}  // namespace impinge::detail::robotics
