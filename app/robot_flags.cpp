#include <CLI/CLI.hpp>

#include <memory>

#include "robot_command.h"

namespace impinge::app {
namespace {

constexpr const char* robot_examples =
    R"(The first row of Q.csv names the joints, in any order. Values are radians and metres.

Examples:
  impinge robot arm.urdf --srdf arm.srdf --scene cell.json --states poses.csv -o distances.json
  impinge robot arm.urdf --scene plant.ifc --at 12,4.5,0 --path plan.csv --clearance 20mm --fail-on hit -o plan.html)";

void add_placing_flags(CLI::App& command, RobotArguments& arguments) {
  const auto store_base = [&arguments](const std::string& name) {
    using enum RobotJointType;
    arguments.base = name == "fixed" ? fixed : name == "planar" ? planar : floating;
  };
  command
      .add_option_function<std::string>("--base", store_base,
                                        "fixed (default); planar adds the columns base/x, base/y and base/yaw; "
                                        "floating also base/z, base/roll and base/pitch")
      ->check(CLI::IsMember({"fixed", "planar", "floating"}).description(""))
      ->type_name("KIND");
  // Each use is taken by itself, since CLI11 would join two positions into a position and a turn.
  const auto store_pose = [&arguments, uses = std::make_shared<int>()](std::vector<double> numbers) {
    if (++*uses > 1) throw CLI::ValidationError("--at", "give it only once");
    if (numbers.size() != 3 && numbers.size() != 6) throw CLI::ValidationError("--at", "give 3 numbers, or 6");
    numbers.resize(6);
    arguments.pose = {{numbers[0], numbers[1], numbers[2]}, roll_pitch_yaw({numbers[3], numbers[4], numbers[5]})};
  };
  command
      .add_option_function<std::vector<double>>("--at", store_pose,
                                                "Where the robot stands in the scene, in metres, and then its roll, "
                                                "pitch and yaw if it is turned")
      ->delimiter(',')
      ->trigger_on_parse()
      ->allow_extra_args(false)
      ->type_name("X,Y,Z");
}

}  // namespace

void add_robot_command(CLI::App& app, int& exit_status) {
  const auto arguments = std::make_shared<RobotArguments>();
  CLI::App* command = app.add_subcommand("robot", "Measure a robot's states, or prove its path free");
  const auto add_list = [&](const std::string& name, std::vector<std::string>& list, const std::string& help) {
    return command->add_option(name, list, help)->allow_extra_args(false);
  };
  command->add_option("robot", arguments->urdf, "The robot")->required()->type_name("ROBOT.urdf");
  command->add_option("--srdf", arguments->srdf, "The pairs of links that are not checked")->type_name("FILE");
  add_list("--packages", arguments->packages, "A folder in which to look for package://NAME/")->type_name("DIR");
  add_list("--scene", arguments->scenes, "The surroundings: a scene (.json), or IFC, OBJ, STL or glTF")
      ->type_name("FILE");
  CLI::Option* states =
      command->add_option("--states", arguments->states, "Give each row's distance and gradient")->type_name("Q.csv");
  command->add_option("--path", arguments->path, "Check the straight motion from each row to the next")
      ->type_name("Q.csv")
      ->excludes(states);
  add_length_flag(*command, "--clearance", arguments->clearance, "The gap that every pair must keep (default: 0)");
  add_placing_flags(*command, *arguments);
  add_units_flag(*command, arguments->mesh_unit)
      ->description("Unit of the scene's mesh files: m (default), cm, mm, in or ft");
  add_align_flag(*command, arguments->alignment);
  command->add_option("--fail-on", arguments->fail_on, "hit: exit with 1 unless every state or segment is free")
      ->check(CLI::IsMember({"hit"}).description(""))
      ->type_name("WHAT");
  add_list("-o,--output", arguments->outputs, "Write the answers as .json, or a page that plays them as .html")
      ->type_name("FILE");
  add_threads_flag(*command, arguments->threads);
  command->footer(robot_examples);
  command->callback([arguments, &exit_status] { exit_status = run_robot(*arguments); });
}

}  // namespace impinge::app
