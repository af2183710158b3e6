#include "inspect_command.h"

#include <filesystem>

#include "common.h"
#include "impinge/load/inspect.h"
#include "progress.h"

namespace impinge::app {

int run_inspect(const InspectRequest& request) {
  const std::vector<std::filesystem::path> paths(request.files.begin(), request.files.end());
  for (const std::string& output : request.outputs) {
    if (const Result<> usable = check_inspection_path(output, paths); !usable) return fail(usable.error());
  }

  Progress progress(request.threads);
  progress.stage("Reading");
  const Result<Model> model = load_model(paths, {request.mesh_unit.value_or(1), request.alignment}, progress);
  progress.clear();
  if (!model) return fail(model.error());
  for (const std::string& warning : model->warnings) warn(warning);

  progress.stage("Measuring");
  const std::vector<ElementFigures> figures = inspect(*model, progress);
  progress.clear();

  print(inspection_summary(*model, figures, request.list));
  for (const std::string& output : request.outputs) {
    if (const Result<> written = write_inspection(output, *model, figures); !written) return fail(written.error());
    print("Wrote " + printable(output) + "\n");
  }
  return exit_done;
}

}  // namespace impinge::app
