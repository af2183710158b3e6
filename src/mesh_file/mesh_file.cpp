#include "impinge/mesh_file/mesh_file.h"

#include "files/files.h"
#include "files/foreign_formats.h"
#include "mesh_file/formats.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace detail::mesh_file {
namespace {

Result<MeshFile> parse_by_extension(std::string_view bytes, const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  const std::string name = repair_utf8(path.stem().string());
  if (extension == ".obj") return parse_obj(without_byte_order_mark(bytes), name);
  if (extension == ".stl") return parse_stl(bytes, name);
  if (extension == ".gltf" || extension == ".glb") return parse_gltf(bytes, path.parent_path());
  return Error{"a mesh file's name must end in .obj, .stl, .gltf or .glb", ErrorCode::unsupported};
}

}  // namespace

bool is_mesh_extension(std::string_view extension) {
  return extension == ".obj" || extension == ".stl" || extension == ".gltf" || extension == ".glb";
}

double largest_coordinate(const TriangleMesh& mesh) {
  Vec3 reach;
  for (const Vec3& vertex : mesh.vertices) reach = max(reach, abs(vertex));
  return max_coordinate(reach);
}

Result<MeshFile> parse(std::string_view bytes, const std::filesystem::path& path) {
  Result<MeshFile> content = parse_by_extension(bytes, path);
  if (content) return content;
  // A binary STL may begin with anything, so what the file looks like matters only once it has been refused.
  if (const std::optional<std::string> explanation = explain_foreign_format(bytes, lower_extension(path)))
    return Error{*explanation};
  if (looks_like_step(bytes)) return Error{"this is an IFC or STEP file, not what its name says"};
  if (looks_like_zip(bytes)) return Error{"this is a zip archive; unpack it first"};
  return content;
}

}  // namespace detail::mesh_file

TriangleMesh MeshFile::merged() const {
  TriangleMesh all;
  for (const MeshInstance& instance : instances) {
    const std::size_t first = all.vertices.size();
    all.append(meshes[instance.mesh]);
    for (std::size_t i = first; i < all.vertices.size(); ++i)
      all.vertices[i] = to_world(instance.pose, all.vertices[i]);
  }
  return all;
}

Result<MeshFile> read_mesh_file(const std::filesystem::path& path) {
  Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.error();
  Result<MeshFile> content = mesh_file::parse(*bytes, path);
  if (!content) return in_file(path, content.error());
  return content;
}

Result<> write_mesh_file(const std::filesystem::path& path, const MeshFile& content) {
  for (const MeshInstance& instance : content.instances) {
    if (instance.mesh >= content.meshes.size())
      return in_file(path, {"an instance refers to a mesh that is not there"});
  }
  const std::string extension = lower_extension(path);
  if (extension == ".obj") return replace_file(path, mesh_file::to_obj(content));
  if (extension != ".glb") return in_file(path, {"meshes are written as .obj or .glb", ErrorCode::unsupported});
  const Result<std::string> bytes = mesh_file::to_glb(content);
  if (!bytes) return in_file(path, bytes.error());
  return replace_file(path, *bytes);
}

}  // namespace impinge
