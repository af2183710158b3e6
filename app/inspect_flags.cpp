#include <CLI/CLI.hpp>

#include <memory>

#include "inspect_command.h"

namespace impinge::app {

void add_inspect_command(CLI::App& app, int& exit_status) {
  const auto request = std::make_shared<InspectRequest>();
  CLI::App* command = app.add_subcommand("inspect", "Show what was read from model files, and what could not be");
  command->add_option("files", request->files, "IFC, IFCZIP, OBJ, STL, glTF or GLB files")
      ->required()
      ->type_name("FILE");
  command->add_option("-o,--output", request->outputs, "Write the elements as .json, or their meshes as .glb or .obj")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command->add_flag("--list", request->list, "Print a line for each element");
  add_units_flag(*command, request->mesh_unit);
  add_align_flag(*command, request->alignment);
  add_threads_flag(*command, request->threads);
  command->callback([request, &exit_status] { exit_status = run_inspect(*request); });
}

}  // namespace impinge::app
