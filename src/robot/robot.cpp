#include "impinge/robot/robot.h"

#include <algorithm>
#include <map>
#include <set>

#include "robot/robot_data.h"
#include "robot/tolerances.h"
#include "shape/checks.h"

namespace impinge {

using namespace detail;
using namespace detail::robotics;

namespace detail::robotics {
namespace {

/// The link's shapes as one, and its parts.
Result<> gather_shapes(RobotData& data, std::uint32_t index) {
  const std::vector<CompoundChild>& shapes = data.links[index].shapes;
  LinkData& link = data.link_data[index];
  link.shape_pose = pose_of(link.offset);
  if (shapes.empty()) return {};
  if (shapes.size() == 1) {
    link.shape = shapes[0].shape;
    link.shape_pose = link.shape_pose * with_unit_rotation(shapes[0].pose);
  } else {
    Result<Compound> whole = Compound::create(shapes);
    if (!whole) return within("link " + in_quotes(data.links[index].name), whole.error());
    link.shape = *std::move(whole);
  }
  add_parts(*link.shape, link.shape_pose, index, data.parts);
  return {};
}

void bound_links(RobotData& data) {
  std::vector<double> distance_of_frame(data.axes.size());
  for (std::size_t i = 1; i < data.axes.size(); ++i) {
    distance_of_frame[i] = distance_of_frame[data.axes[i].parent] + length(data.axes[i].origin.position);
  }
  for (std::uint32_t i = 0; i < data.link_data.size(); ++i) {
    LinkData& link = data.link_data[i];
    if (!link.shape) continue;
    link.parts = {std::ranges::lower_bound(data.parts, i, {}, &Part::owner),
                  std::ranges::upper_bound(data.parts, i, {}, &Part::owner)};
    const Vec3 middle =
        link.parts.size() == 1 ? to_local(link.shape_pose, link.parts[0].ball.centre) : bounds(*link.shape).centre();
    link.ball = {to_world(link.shape_pose, middle), bounding_radius(*link.shape, middle)};
    link.reach = std::max(bounding_radius(*link.shape, to_local(link.shape_pose, {})), length(link.ball.centre));
    for (const Part& part : link.parts) link.reach = std::max(link.reach, length(part.ball.centre));
    data.size = std::max(data.size, distance_of_frame[link.frame] + link.reach);
    if (link.frame != 0) data.moving_links.push_back(i);
  }
}

Result<> choose_pairs(RobotData& data) {
  const std::size_t count = data.links.size();
  std::map<std::string_view, std::size_t> numbers;
  for (const RobotLink& link : data.links) numbers.emplace(link.name, numbers.size());
  std::vector<LinkNames> disabled = data.def.disabled_pairs;
  for (const AttachedObject& object : data.def.attached) {
    for (const std::string& link : object.may_touch) disabled.push_back({object.name, link});
  }
  std::vector<bool> is_disabled(count * count);
  for (const auto& [a, b] : disabled) {
    for (const std::string* name : {&a, &b}) {
      if (!numbers.contains(*name)) return Error{"there is no link " + in_quotes(*name) + " to leave unchecked"};
    }
    is_disabled[numbers[a] * count + numbers[b]] = is_disabled[numbers[b] * count + numbers[a]] = true;
  }
  std::set<LinkPair> joined_frames;
  for (const JointAxes& joint : data.joint_axes) {
    if (joint.count > 0) joined_frames.insert({joint.parent_frame, joint.first + joint.count - 1});
  }
  // The pairs of the outermost links come first, as they are the likeliest to touch.
  for (auto b = static_cast<std::uint32_t>(count); b-- > 0;) {
    for (std::uint32_t a = 0; a < count; ++a) {
      const LinkPair frames{data.link_data[a].frame, data.link_data[b].frame};
      if (frames[0] >= frames[1] || !data.link_data[a].shape || !data.link_data[b].shape) continue;
      const bool is_joined = std::max(a, b) < data.def.links.size() && joined_frames.contains(frames);
      if (!is_joined && !is_disabled[a * count + b]) data.self_pairs.push_back({a, b});
    }
  }
  return {};
}

Result<> validate_values(const RobotData& robot, std::span<const double> values, const char* what, bool is_numbered) {
  const auto wrong = std::ranges::find_if(values, [](double value) { return !(std::abs(value) <= largest_variable); });
  if (wrong == values.end()) return {};
  const auto place = static_cast<std::size_t>(wrong - values.begin());
  const std::size_t width = robot.variables.size();
  return Error{(is_numbered ? std::string(what) + ' ' + std::to_string(place / width) : what) + ": " +
               in_quotes(robot.variables[place % width].name) + " must be finite and within 1e6"};
}

}  // namespace

Result<> validate_state(const RobotData& robot, std::span<const double> state, const char* what) {
  if (state.size() == robot.variables.size()) return validate_values(robot, state, what, false);
  return Error{std::string(what) + " has " + std::to_string(state.size()) + " numbers, and the robot has " +
               std::to_string(robot.variables.size()) + " variables"};
}

Result<std::size_t> count_states(const RobotData& robot, std::span<const double> states, const char* what) {
  const std::size_t width = robot.variables.size();
  if (width == 0) return Error{"no joint of the robot moves, so it has only one state", ErrorCode::unsupported};
  if (states.size() % width != 0) {
    return Error{std::to_string(states.size()) + " numbers are not whole states of " + std::to_string(width) +
                 " variables"};
  }
  if (const Result<> checked = validate_values(robot, states, what, true); !checked) return checked.error();
  return states.size() / width;
}

}  // namespace detail::robotics

Quat roll_pitch_yaw(const Vec3& radians) {
  return Quat::from_axis_angle({0, 0, 1}, radians.z) * Quat::from_axis_angle({0, 1, 0}, radians.y) *
         Quat::from_axis_angle({1, 0, 0}, radians.x);
}

Result<Robot> Robot::create(RobotDef def) { return create(std::move(def), nullptr); }

Result<Robot> Robot::create(RobotDef def, const Robot* like) {
  auto data = std::make_shared<RobotData>();
  data->def = std::move(def);
  if (const Result<> built = build_tree(*data); !built) return built.error();
  for (std::uint32_t i = 0; i < data->links.size(); ++i) {
    if (const Result<> gathered = gather_shapes(*data, i); !gathered) return gathered.error();
  }
  if (const Result<> chosen = choose_pairs(*data); !chosen) return chosen.error();
  wrap_meshes(data->parts, like != nullptr ? like->data_->parts : std::span<const robotics::Part>());
  borrow_hulls(data->parts);
  bound_links(*data);
  return Robot(std::move(data));
}

const RobotDef& Robot::def() const { return data_->def; }
const std::vector<RobotVariable>& Robot::variables() const { return data_->variables; }
const std::vector<RobotLink>& Robot::links() const { return data_->links; }

Result<std::size_t> Robot::variable_index(std::string_view name) const {
  const auto found = std::ranges::find(variables(), name, &RobotVariable::name);
  if (found != variables().end()) return static_cast<std::size_t>(found - variables().begin());
  const auto joint = std::ranges::find(def().joints, name, &RobotJoint::name);
  const std::string place = "joint " + in_quotes(name);
  if (joint == def().joints.end()) return Error{"the robot has no " + place};
  if (joint->type == RobotJointType::fixed) return Error{place + " is fixed, so it takes no value"};
  if (joint->type == RobotJointType::planar || joint->type == RobotJointType::floating) {
    return Error{place + " has several variables, such as " + in_quotes(joint->name + "/x")};
  }
  return Error{place + " mimics " + in_quotes(joint->mimic.value_or(Mimic{}).joint) + ", so it takes no value"};
}

Result<std::size_t> Robot::link_index(std::string_view name) const {
  const auto found = std::ranges::find(links(), name, &RobotLink::name);
  if (found == links().end()) return Error{"the robot has no link " + in_quotes(name)};
  return static_cast<std::size_t>(found - links().begin());
}

std::vector<std::string> Robot::shapeless_links() const {
  std::vector<std::string> names;
  for (const RobotLink& link : links()) {
    if (link.shapes.empty()) names.push_back(link.name);
  }
  return names;
}

std::vector<LinkNames> Robot::checked_pairs() const {
  std::vector<LinkNames> pairs;
  pairs.reserve(data_->self_pairs.size());
  for (const auto& [a, b] : data_->self_pairs) pairs.push_back({links()[a].name, links()[b].name});
  return pairs;
}

Result<std::vector<Pose>> Robot::link_poses(std::span<const double> state) const {
  if (const Result<> checked = validate_state(*data_, state); !checked) return checked.error();
  std::vector<FrameLanes> frames(data_->axes.size());
  place_frames(data_->axes, state.data(), frames.data());
  std::vector<Pose> poses;
  poses.reserve(links().size());
  for (const LinkData& link : data_->link_data)
    poses.push_back(data_->pose * pose_of(frames[link.frame][0] * link.offset));
  return poses;
}

Result<std::vector<double>> Robot::jacobian(std::span<const double> state, std::size_t link,
                                            const Vec3& local_point) const {
  if (const Result<> checked = validate_state(*data_, state); !checked) return checked.error();
  if (link >= links().size()) return Error{"the robot has no link " + std::to_string(link)};
  if (!is_usable(local_point)) return unusable("the point", local_point);
  std::vector<FrameLanes> frames(data_->axes.size());
  place_frames(data_->axes, state.data(), frames.data());
  const LinkData& moved = data_->link_data[link];
  const Vec3 point = frames[moved.frame][0].to_outer(moved.offset.to_outer(local_point));
  std::vector<double> rows(6 * state.size());
  for_each_twist(*data_, frames, moved.frame, [&](std::uint32_t variable, const Twist& twist) {
    const Vec3 linear = rotate(data_->pose.rotation, twist.linear + cross(twist.angular, point));
    const Vec3 angular = rotate(data_->pose.rotation, twist.angular);
    for (std::size_t row = 0; row < 3; ++row) {
      rows[row * state.size() + variable] += linear[row];
      rows[(row + 3) * state.size() + variable] += angular[row];
    }
  });
  return rows;
}

Result<Robot> Robot::attach(AttachedObject object) const {
  RobotDef changed = def();
  changed.attached.push_back(std::move(object));
  return create(std::move(changed), this);
}

Result<Robot> Robot::detach(std::string_view name) const {
  RobotDef changed = def();
  if (std::erase_if(changed.attached, [&](const AttachedObject& object) { return object.name == name; }) == 0) {
    return Error{"no object " + in_quotes(name) + " is attached to the robot"};
  }
  for (AttachedObject& object : changed.attached) std::erase(object.may_touch, name);
  std::erase_if(changed.disabled_pairs, [&](const LinkNames& pair) { return pair.a == name || pair.b == name; });
  return create(std::move(changed), this);
}

}  // namespace impinge
