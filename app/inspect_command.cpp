#include "inspect_command.h"

#include <filesystem>

#include "common.h"
#include "impinge/files/paths.h"
#include "impinge/report/write.h"
#include "inspect_summary.h"
#include "load/inspection.h"
#include "progress.h"

namespace impinge::app {
namespace {

/// Asked before the reading, which may be long.
Result<> check_inspect_outputs(const InspectRequest& request) {
  for (const std::string& output : request.outputs) {
    const std::string extension = lower_extension(output);
    if (extension != ".json" && extension != ".glb" && extension != ".obj") {
      return in_file(output, {"the name must end in .json, .glb or .obj"});
    }
    const Result<> usable = check_output_path(output, {request.files.begin(), request.files.end()});
    if (!usable) return usable.error();
  }
  return {};
}

}  // namespace

int run_inspect(const InspectRequest& request) {
  if (const Result<> usable = check_inspect_outputs(request); !usable) return fail(usable.error());

  Progress progress(request.threads);
  progress.stage("Reading");
  const std::vector<std::filesystem::path> paths(request.files.begin(), request.files.end());
  const Result<Model> model = load_model(paths, {request.mesh_unit.value_or(1), request.alignment}, progress);
  progress.clear();
  if (!model) return fail(model.error());
  for (const std::string& warning : model->warnings) warn(warning);

  progress.stage("Measuring");
  const std::vector<load::ElementFigures> figures = load::measure_elements(*model, progress);
  progress.clear();

  print(inspect_summary(*model, figures, request.list));
  for (const std::string& output : request.outputs) {
    const Result<> written = lower_extension(output) == ".json"
                                 ? write_output(output, load::inspection_json(*model, figures))
                                 : write_mesh_file(output, load::meshes_of(*model));
    if (!written) return fail(written.error());
    print("Wrote " + printable(output) + "\n");
  }
  return exit_done;
}

}  // namespace impinge::app
