#include "impinge/robot/checker.h"

#include <atomic>

#include "impinge/world/world.h"
#include "robot/checker_data.h"
#include "shape/checks.h"
#include "world/bodies/contact_shape.h"
#include "world/buffers/parallel.h"

namespace impinge {

using namespace detail;
using namespace detail::robotics;

namespace detail::robotics {
namespace {

Result<ObstacleData> data_of(const Robot& robot, const Obstacle& obstacle) {
  if (std::holds_alternative<Ray>(obstacle.shape)) return Error{"its shape cannot be a ray", ErrorCode::unsupported};
  for (const Result<>& checked : {validate(obstacle.shape), validate(obstacle.pose)}) {
    if (!checked) return checked.error();
  }
  ObstacleData data{obstacle.shape, impinge::relative(robot.data().pose, with_unit_rotation(obstacle.pose))};
  for (const std::string& name : obstacle.may_touch) {
    const Result<std::size_t> link = robot.link_index(name);
    if (!link) return link.error();
    data.may_touch.push_back(static_cast<std::uint32_t>(*link));
  }
  std::ranges::sort(data.may_touch);
  if (obstacle.may_be_hollow) data.shape = hollowed(data.shape).value_or(data.shape);
  return data;
}

Result<> validate_clearance(double clearance) {
  return is_size(clearance) ? Result<>() : unusable("the clearance", clearance);
}

Result<> validate_cutoff(double cutoff) { return cutoff >= 0 ? Result<>() : Error{"the cutoff must not be negative"}; }

/// Calls `fill(first, answers)` for ranges of at most `chunk` answers.
template <typename Answer, typename Fill>
Result<std::vector<Answer>> in_chunks(const Executor& executor, std::size_t count, std::size_t chunk, Fill fill) {
  std::vector<Answer> answers(count);
  std::atomic<bool> stopped = false;
  for_each_range(executor, count, chunk, [&](std::size_t first, std::size_t end) {
    if (stopped || executor.stop_requested()) {
      stopped = true;
    } else {
      fill(first, std::span(answers).subspan(first, end - first));
    }
  });
  if (stopped) return Error{"the check was stopped", ErrorCode::stopped};
  return answers;
}

}  // namespace
}  // namespace detail::robotics

std::vector<Obstacle> obstacles_of(const World& world, const QueryFilter& filter) {
  std::vector<Obstacle> obstacles;
  for (const BodyId id : world.bodies()) {
    const BodyDef body = *world.body(id);
    const bool is_seen = (body.layers & filter.mask) != 0 && (filter.sensors || !body.sensor) && id != filter.except;
    if (!is_seen || std::holds_alternative<Ray>(body.shape) || (filter.accept && !filter.accept(id))) continue;
    const bool may_be_hollow = body.motion != BodyMotion::dynamic && !body.sensor;
    obstacles.push_back({"body " + std::to_string(id.index), body.shape, body.pose, {}, may_be_hollow});
  }
  return obstacles;
}

Result<RobotChecker> RobotChecker::create(Robot robot, std::vector<Obstacle> obstacles) {
  if (robot.data().parts.empty())
    return Error{"no link of the robot has a collision shape, so there is nothing to check"};
  auto data = std::make_shared<CheckerData>(CheckerData{std::move(robot), std::move(obstacles)});
  auto number = static_cast<std::uint32_t>(data->robot.links().size());
  for (const Obstacle& obstacle : data->obstacles) {
    const Result<ObstacleData> placed = data_of(data->robot, obstacle);
    if (!placed) return within("obstacle " + in_quotes(obstacle.name), placed.error());
    add_parts(placed->shape, placed->pose, number++, data->parts);
    data->obstacle_data.push_back(*placed);
  }
  borrow_hulls(data->parts);
  std::vector<Aabb> boxes;
  boxes.reserve(data->parts.size());
  for (const robotics::Part& part : data->parts) {
    boxes.push_back(part.is_own_hull() ? bounds(part.shape, part.pose) : transformed(part.box, pose_of(part.frame)));
  }
  data->tree = BoxTree(boxes);
  return RobotChecker(std::move(data));
}

const Robot& RobotChecker::robot() const { return data_->robot; }
const std::vector<Obstacle>& RobotChecker::obstacles() const { return data_->obstacles; }

const std::string& RobotChecker::name(std::uint32_t number) const {
  static const std::string nameless;
  const std::size_t links = robot().links().size();
  if (number < links) return robot().links()[number].name;
  return number - links < obstacles().size() ? obstacles()[number - links].name : nameless;
}

Result<StateCheck> RobotChecker::check_state(std::span<const double> state, double clearance) const {
  for (const Result<>& checked : {validate_state(robot().data(), state), validate_clearance(clearance)}) {
    if (!checked) return checked.error();
  }
  StateCheck answer;
  StateChecker(*data_, clearance).check(state.data(), 1, &answer);
  return answer;
}

Result<std::vector<StateCheck>> RobotChecker::check_states(std::span<const double> states, double clearance,
                                                           const Executor& executor) const {
  const Result<std::size_t> count = count_states(robot().data(), states);
  if (!count) return count.error();
  if (const Result<> checked = validate_clearance(clearance); !checked) return checked.error();
  const std::size_t width = robot().variables().size();
  return in_chunks<StateCheck>(executor, *count, 64 * lanes, [&](std::size_t first, std::span<StateCheck> answers) {
    StateChecker checker(*data_, clearance);
    for (std::size_t i = 0; i < answers.size(); i += lanes) {
      checker.check(&states[(first + i) * width], answers.size() - i, &answers[i]);
    }
  });
}

Result<StateDistance> RobotChecker::distance(std::span<const double> state, double cutoff) const {
  for (const Result<>& checked : {validate_state(robot().data(), state), validate_cutoff(cutoff)}) {
    if (!checked) return checked.error();
  }
  return measure_state(*data_, state.data(), cutoff);
}

Result<std::vector<StateDistance>> RobotChecker::distances(std::span<const double> states, double cutoff,
                                                           const Executor& executor) const {
  const Result<std::size_t> count = count_states(robot().data(), states);
  if (!count) return count.error();
  if (const Result<> checked = validate_cutoff(cutoff); !checked) return checked.error();
  const std::size_t width = robot().variables().size();
  return in_chunks<StateDistance>(executor, *count, 4, [&](std::size_t next, std::span<StateDistance> answers) {
    for (StateDistance& answer : answers) answer = measure_state(*data_, &states[next++ * width], cutoff);
  });
}

Result<MotionCheck> RobotChecker::check_motion(std::span<const double> start, std::span<const double> end,
                                               const MotionOptions& options) const {
  for (const Result<>& checked :
       {validate_state(robot().data(), start, "the start"), validate_state(robot().data(), end, "the end"),
        validate_clearance(options.clearance)}) {
    if (!checked) return checked.error();
  }
  MotionCheck answer;
  prove_motions(*data_, start.data(), end.data(), options, {&answer, 1});
  return answer;
}

Result<std::vector<MotionCheck>> RobotChecker::check_motions(std::span<const double> starts,
                                                             std::span<const double> ends, const MotionOptions& options,
                                                             const Executor& executor) const {
  const Result<std::size_t> count = count_states(robot().data(), starts, "start");
  if (!count) return count.error();
  const Result<std::size_t> end_count = count_states(robot().data(), ends, "end");
  if (!end_count) return end_count.error();
  if (*count != *end_count) {
    return Error{"there are " + std::to_string(*count) + " starts and " + std::to_string(*end_count) + " ends"};
  }
  if (const Result<> checked = validate_clearance(options.clearance); !checked) return checked.error();
  const std::size_t width = robot().variables().size();
  return in_chunks<MotionCheck>(executor, *count, 4 * lanes, [&](std::size_t first, std::span<MotionCheck> answers) {
    prove_motions(*data_, &starts[first * width], &ends[first * width], options, answers);
  });
}

Result<std::vector<MotionCheck>> RobotChecker::check_path(std::span<const double> states, const MotionOptions& options,
                                                          const Executor& executor) const {
  const Result<std::size_t> count = count_states(robot().data(), states);
  if (!count) return count.error();
  if (*count < 2) return Error{"a path needs at least two states"};
  const std::size_t width = robot().variables().size();
  return check_motions(states.first(states.size() - width), states.subspan(width), options, executor);
}

}  // namespace impinge
