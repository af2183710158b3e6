#include "files/files.h"
#include "impinge/load/inspect.h"
#include "impinge/report/write.h"

namespace impinge {

using namespace detail;

Result<> check_inspection_path(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs) {
  const std::string extension = lower_extension(path);
  if (extension == ".json" || extension == ".glb" || extension == ".obj") return check_output_path(path, inputs);
  return in_file(path, {"the name must end in .json, .glb or .obj"});
}

Result<> write_inspection(const std::filesystem::path& path, const Model& model,
                          std::span<const ElementFigures> figures) {
  if (lower_extension(path) == ".json") return write_output(path, inspection_json(model, figures));
  if (Result<> usable = check_inspection_path(path); !usable) return usable;
  return write_mesh_file(path, meshes_of(model));
}

}  // namespace impinge
