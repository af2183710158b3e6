#include "load/reader.h"

#include "files/files.h"
#include "files/foreign_formats.h"
#include "load/unzip.h"
#include "mesh_file/formats.h"
#include "text/characters.h"

namespace impinge::detail::load {
namespace {

Result<std::unique_ptr<Reader>> open_plain_ifc(std::string bytes, const std::string& extension,
                                               std::optional<double> own_unit) {
  const std::optional<std::string> explanation = explain_foreign_format(bytes, extension);
  if (looks_like_step(bytes)) return open_ifc(std::move(bytes), own_unit);
  if (explanation) return Error{*explanation};

  const std::string start = "it starts with " + quoted_excerpt(bytes);
  if (extension == ".ifczip") return Error{"byte 0: this is no zip archive: " + start};
  if (extension == ".ifc") return Error{"line 1: this is no IFC file: " + start + ", not \"ISO-10303-21;\""};
  return Error{"this kind of file is not read; give an .ifc, .ifczip, .obj, .stl, .gltf or .glb file",
               ErrorCode::unsupported};
}

Result<std::unique_ptr<Reader>> open_zipped_ifc(std::string bytes, std::optional<double> own_unit) {
  Result<ZipEntry> entry = unzip_model(bytes);
  if (!entry) return entry.error();
  std::string().swap(bytes);
  auto reader = open_plain_ifc(std::move(entry->content), ".ifc", own_unit);
  if (!reader) return Error{"in " + quoted_excerpt(entry->name) + ": " + reader.error().message, reader.error().code};
  return reader;
}

}  // namespace

double reach_of(const Aabb& box) { return max_coordinate(max(abs(box.min), abs(box.max))); }

void FileContent::add(Element element) {
  const Aabb box = transformed(element.mesh.bounds(), element.pose);
  if (is_finite(box.min) && is_finite(box.max) && reach_of(box) <= max_coordinate_metres) {
    elements.push_back(std::move(element));
  } else {
    unchecked.push_back({std::move(element), beyond_coordinate_limit});
  }
}

Result<std::unique_ptr<Reader>> open_reader(std::string bytes, const std::filesystem::path& path, double mesh_unit,
                                            std::optional<double> own_unit) {
  const std::string extension = lower_extension(path);
  if (mesh_file::is_mesh_extension(extension)) return open_mesh_file(bytes, path, own_unit.value_or(mesh_unit));
  if (looks_like_zip(bytes) && !explain_foreign_format(bytes, extension))
    return open_zipped_ifc(std::move(bytes), own_unit);
  return open_plain_ifc(std::move(bytes), extension, own_unit);
}

}  // namespace impinge::detail::load
