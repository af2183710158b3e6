#include <CLI/CLI.hpp>

#include <charconv>
#include <memory>

#include "simulate_command.h"

namespace impinge::app {

void add_simulate_command(CLI::App& app, int& exit_status) {
  const auto request = std::make_shared<SimulateRequest>();
  CLI::App* command = app.add_subcommand("simulate", "Run a scene of rigid bodies and vehicles");
  command->add_option("scene", request->scene, "A scene, or the JSON output of an earlier run")
      ->required()
      ->type_name("SCENE.json");
  // CLI11 itself would read -1 as the largest count, and 010 as 8.
  const auto store_steps = [request](const CLI::results_t& given) {
    const std::string& text = given.front();
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), request->steps);
    if (error != std::errc{} || end != text.data() + text.size()) {
      throw CLI::ValidationError("--steps", "\"" + text + "\" is not a whole number from 0 up");
    }
    return true;
  };
  command->add_option("--steps", store_steps, "How many steps of the scene's dt to take")->required()->type_name("N");
  command
      ->add_option("-o,--output", request->outputs,
                   "Write the final scene as .json, or a page that plays the run as .html (default: print the JSON)")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command->add_flag("--events", request->events, "List each begin and end of a contact in the JSON");
  add_threads_flag(*command, request->threads);
  command->callback([request, &exit_status] { exit_status = run_simulate(*request); });
}

}  // namespace impinge::app
