#include "impinge/robot_report/robot_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "json/json_writer.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

/// A table in degrees is the usual cause.
std::vector<std::string> limit_warnings(const Robot& robot, const std::vector<double>& states) {
  constexpr double written_rounding = 1e-4;
  std::vector<std::string> warnings;
  const std::vector<RobotVariable>& variables = robot.variables();
  for (std::size_t column = 0; column < variables.size(); ++column) {
    const auto& [name, is_angle, lower, upper] = variables[column];
    for (std::size_t i = column; i < states.size(); i += variables.size()) {
      if (states[i] >= lower - written_rounding && states[i] <= upper + written_rounding) continue;
      warnings.push_back(fmt::format("{} is {:g} in state {}, beyond its limits of {:g} to {:g} {}", in_quotes(name),
                                     states[i], i / variables.size() + 1, lower, upper, is_angle ? "rad" : "m"));
      break;
    }
  }
  return warnings;
}

void write_pair(JsonWriter& json, const RobotChecker& checker, const RobotPair& pair) {
  if (pair.a == RobotPair::none) {
    json.member("a", "null");
    json.member("b", "null");
  } else {
    json.key("a").text(checker.name(pair.a));
    json.key("b").text(checker.name(pair.b));
  }
}

void write_state(JsonWriter& json, const RobotReport& report, const StateDistance& state) {
  json.open('{');
  json.key("free").flag(state.distance > report.clearance);
  if (state.pair.a == RobotPair::none) {
    json.member("distance", "null");
  } else {
    json.key("distance").number(state.distance);
    json.key("lower").number(state.lower);
    json.key("upper").number(state.upper);
    json.key("point_a").point(state.point_a);
    json.key("point_b").point(state.point_b);
    json.key("normal").point(state.normal);
  }
  write_pair(json, report.checker, state.pair);
  json.key("gradient").open('{');
  for (std::size_t i = 0; i < state.gradient.size(); ++i) {
    std::string number;
    append_number(number, state.gradient[i]);
    json.member(report.checker.robot().variables()[i].name, number);
  }
  json.close('}');
  json.close('}');
}

}  // namespace

std::size_t RobotReport::failures() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(distances, [&](const StateDistance& state) { return !(state.distance > clearance); }) +
      std::ranges::count_if(segments, [](const MotionCheck& motion) { return motion.verdict != MotionVerdict::free; }));
}

std::string RobotReport::describe(std::size_t index) const {
  const auto names = [&](const RobotPair& pair) { return checker.name(pair.a) + " and " + checker.name(pair.b); };
  if (index < distances.size()) {
    const StateDistance& state = distances[index];
    const std::string start = "State " + with_thousands(index + 1) + (state.distance > clearance ? " is free: " : ": ");
    if (state.pair.a == RobotPair::none) return start + "there is no pair to check";
    if (state.distance < 0) return start + names(state.pair) + " overlap by " + millimetres(-state.distance);
    return start + names(state.pair) +
           (state.distance > 0 ? " are " + millimetres(state.distance) + " apart" : " touch");
  }
  if (index >= segments.size()) return {};
  const auto& [verdict, time, pair] = segments[index];
  const std::string start = "Segment " + with_thousands(index + 1);
  if (verdict == MotionVerdict::free) return start + " is proven free";
  const std::string share = fmt::format("{:.1f}%", std::floor(1000 * time) / 10);
  if (verdict == MotionVerdict::unknown) return start + " is proven free only up to " + share + ": the budget ran out";
  return start + ", at " + share + ": " + names(pair) +
         (clearance > 0 ? " come within " + millimetres(clearance) : " touch");
}

std::string RobotReport::summary() const {
  const std::size_t count = distances.size() + segments.size();
  return with_thousands(count - failures()) + " of " + counted(count, segments.empty() ? "state" : "segment") +
         (segments.empty() ? " free" : " proven free") +
         (clearance > 0 ? ", with a clearance of " + millimetres(clearance) : "");
}

Result<RobotReport> report_states(const RobotChecker& checker, std::vector<double> states, double clearance,
                                  const Executor& executor) {
  if (!(clearance >= 0 && clearance < Aabb::unbounded)) return Error{"the clearance must be finite and not negative"};
  Result<std::vector<StateDistance>> distances = checker.distances(states, Aabb::unbounded, executor);
  if (!distances) return distances.error();
  std::vector<std::string> warnings = limit_warnings(checker.robot(), states);
  return RobotReport{checker, std::move(states), clearance, *std::move(distances), {}, {}, std::move(warnings)};
}

Result<RobotReport> report_path(const RobotChecker& checker, std::vector<double> states, const MotionOptions& options,
                                const Executor& executor) {
  Result<std::vector<MotionCheck>> segments = checker.check_path(states, options, executor);
  if (!segments) return segments.error();
  std::vector<std::string> warnings = limit_warnings(checker.robot(), states);
  return RobotReport{checker, std::move(states), options.clearance, {}, *std::move(segments), {}, std::move(warnings)};
}

std::string to_json(const RobotReport& report) {
  JsonWriter json(2);
  const auto write_text = [&](const std::string& text) { json.text(text); };
  json.open('{');
  json.key("format").text("impinge-robot");
  json.key("version").count(1);
  json.key("robot").text(report.checker.robot().def().name);
  json.key("clearance").number(report.clearance);
  json.key("states").list(report.distances, [&](const StateDistance& state) { write_state(json, report, state); });
  json.key("segments").list(report.segments, [&](const MotionCheck& segment) {
    const bool is_hit = segment.verdict == MotionVerdict::hit;
    json.open('{');
    json.key("verdict").text(is_hit ? "hit" : segment.verdict == MotionVerdict::free ? "free" : "unknown");
    json.key("time").number(segment.time);
    write_pair(json, report.checker, segment.pair);
    json.close('}');
  });
  json.key("shapeless_links").list(report.checker.robot().shapeless_links(), write_text);
  json.key("unchecked").list(report.unchecked, write_text);
  json.key("warnings").list(report.warnings, write_text);
  json.close('}');
  return json.finish();
}

}  // namespace impinge
