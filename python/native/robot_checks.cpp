#include <algorithm>

#include "bindings.h"
#include "held_robot.h"
#include "held_world.h"
#include "impinge/files/paths.h"
#include "impinge/report/write.h"
#include "impinge/robot_report/robot_report.h"
#include "interruptible.h"
#include "model_options.h"

namespace impinge::python {
namespace {

struct HeldChecker {
  RobotChecker checker;
};

struct HeldRobotReport {
  RobotReport report;
};

HeldChecker make_checker(const HeldRobot& held, Object given) {
  std::vector<Obstacle> obstacles;
  for (const py::handle item : given) {
    const auto fields = item.cast<py::tuple>();
    obstacles.push_back({to_text(fields[0], "an obstacle's name"), to_shape(fields[1]),
                         to_pose(fields[2], "an obstacle's pose"), to_names(fields[3], "may_touch"),
                         to_flag(fields[4])});
  }
  return {checked(without_gil([&] { return RobotChecker::create(held.robot, std::move(obstacles)); }))};
}

py::list from_obstacles(const std::vector<Obstacle>& obstacles) {
  py::list list;
  for (const Obstacle& one : obstacles) {
    list.append(py::make_tuple(from_text(one.name), HeldShape{one.shape}, from_pose(one.pose),
                               from_names(one.may_touch), one.may_be_hollow));
  }
  return list;
}

py::list world_obstacles(HeldWorld& held, Object mask, Object ignored) {
  std::vector<BodyId> left_out;
  for (const py::handle body : ignored) left_out.push_back(to_body(body));
  const QueryFilter filter{.mask = static_cast<std::uint32_t>(to_count(mask, "mask")),
                           .accept = [&](BodyId id) { return std::ranges::count(left_out, id) == 0; }};
  return from_obstacles(obstacles_of(held.read(), filter));
}

py::tuple file_obstacles(Object given, Object units, Object align, Object threads) {
  std::vector<std::filesystem::path> paths;
  for (const py::handle path : given) paths.push_back(to_path(path));
  const LoadOptions options{.mesh_unit = to_unit(units).value_or(1), .alignment = to_alignment(align)};
  const Interruptible pool(threads);
  const RobotSurroundings found = checked(pool.run([&] { return read_surroundings(paths, options, pool); }));
  return py::make_tuple(from_obstacles(found.obstacles), from_names(found.unchecked), from_names(found.warnings));
}

/// An array of `shape` that `write(answer, next)` fills, a number at a time.
template <typename Number, typename Answer, typename Write>
py::array gathered(const std::vector<Answer>& answers, const std::vector<py::ssize_t>& shape, const Write& write) {
  py::array_t<Number> array(shape);
  Number* next = array.mutable_data();
  for (const Answer& answer : answers) write(answer, next);
  return array;
}

/// Where there is no pair, the numbers are -1.
template <typename Answer>
py::array gathered_pairs(const std::vector<Answer>& answers, const StateArray& states) {
  return gathered<std::int32_t>(answers, states.shape({2}), [](const Answer& answer, std::int32_t*& next) {
    for (const std::uint32_t number : {answer.pair.a, answer.pair.b}) *next++ = static_cast<std::int32_t>(number);
  });
}

py::array checker_is_free(const HeldChecker& held, Object given, Object clearance, Object threads) {
  const StateArray states(held.checker.robot(), given, "states");
  const double gap = to_number(clearance, "clearance");
  const Interruptible pool(threads);
  const auto found = checked(pool.run([&] { return held.checker.check_states(states.all(), gap, pool); }));
  return gathered<bool>(found, states.shape(), [](const StateCheck& state, bool*& next) { *next++ = state.free; });
}

py::tuple checker_distances(const HeldChecker& held, Object given, Object cutoff, Object threads) {
  const StateArray states(held.checker.robot(), given, "states");
  const double reach = to_number(cutoff, "cutoff");
  const Interruptible pool(threads);
  const auto found = checked(pool.run([&] { return held.checker.distances(states.all(), reach, pool); }));
  const auto numbers = [&](double StateDistance::*field) {
    return gathered<double>(found, states.shape(),
                            [&](const StateDistance& one, double*& next) { *next++ = one.*field; });
  };
  const auto vectors = [&](Vec3 StateDistance::*field) {
    return gathered<double>(found, states.shape({3}), [&](const StateDistance& one, double*& next) {
      for (std::size_t axis = 0; axis < 3; ++axis) *next++ = (one.*field)[axis];
    });
  };
  const py::array gradient = gathered<double>(
      found, states.shape({held.checker.robot().variables().size()}),
      [](const StateDistance& one, double*& next) { next = std::ranges::copy(one.gradient, next).out; });
  return py::make_tuple(gathered_pairs(found, states), numbers(&StateDistance::distance),
                        numbers(&StateDistance::lower), numbers(&StateDistance::upper), gradient,
                        vectors(&StateDistance::point_a), vectors(&StateDistance::point_b),
                        vectors(&StateDistance::normal));
}

MotionOptions to_motion_options(Object clearance, Object budget) {
  return {to_number(clearance, "clearance"), to_count(budget, "budget", std::uint64_t{1} << 62)};
}

py::tuple checker_motions(const HeldChecker& held, Object from, Object to, Object clearance, Object budget,
                          Object threads) {
  const StateArray starts(held.checker.robot(), from, "starts");
  const StateArray ends(held.checker.robot(), to, "ends");
  const MotionOptions options = to_motion_options(clearance, budget);
  const Interruptible pool(threads);
  const auto found =
      checked(pool.run([&] { return held.checker.check_motions(starts.all(), ends.all(), options, pool); }));
  return py::make_tuple(
      gathered_pairs(found, starts),
      gathered<int>(found, starts.shape(),
                    [](const MotionCheck& one, int*& next) { *next++ = static_cast<int>(one.verdict); }),
      gathered<double>(found, starts.shape(), [](const MotionCheck& one, double*& next) { *next++ = one.time; }));
}

HeldRobotReport checker_report(const HeldChecker& held, Object given, bool is_path, Object clearance, Object budget,
                               Object unchecked, Object warnings, Object threads) {
  const StateArray states(held.checker.robot(), given, "states");
  const std::vector<double> all(states.all().begin(), states.all().end());
  const MotionOptions options = to_motion_options(clearance, budget);
  const Interruptible pool(threads);
  RobotReport report = checked(pool.run([&] {
    return is_path ? report_path(held.checker, all, options, pool)
                   : report_states(held.checker, all, options.clearance, pool);
  }));
  report.unchecked = to_names(unchecked, "unchecked");
  const std::vector<std::string> of_files = to_names(warnings, "warnings");
  report.warnings.insert(report.warnings.begin(), of_files.begin(), of_files.end());
  return {std::move(report)};
}

void write_robot_report(const HeldRobotReport& held, Object given) {
  const std::filesystem::path path = to_path(given);
  const std::string extension = lower_extension(path);
  if (extension != ".json" && extension != ".html")
    raise(in_file(path, {"a robot's report is written as .json or .html"}));
  checked(without_gil([&]() -> Result<> {
    const Result<std::string> text =
        extension == ".json" ? to_json(held.report) : to_html(held.report, path.stem().string());
    return text ? write_output(path, *text) : text.error();
  }));
}

}  // namespace

void bind_robot_checks(py::module_& module) {
  py::class_<HeldRobotReport>(module, "RobotReport")
      .def("json", [](const HeldRobotReport& held) { return py::bytes(to_json(held.report)); })
      .def("summary", [](const HeldRobotReport& held) { return from_text(held.report.summary()); })
      .def("write", write_robot_report);
  py::class_<HeldChecker>(module, "RobotChecker")
      .def(py::init(&make_checker))
      .def("is_free", checker_is_free)
      .def("distances", checker_distances)
      .def("motions", checker_motions)
      .def("report", checker_report);
  module.def("world_obstacles", world_obstacles);
  module.def("file_obstacles", file_obstacles);
}

}  // namespace impinge::python
