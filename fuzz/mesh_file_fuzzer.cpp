// OBJ, STL and glTF. Whatever is read must be sound, and must survive being written and read again.

#include "fuzzing.h"
#include "mesh_file/formats.h"

namespace impinge::fuzzing {

using namespace detail;

namespace {

// A folder that does not exist, so that no input can name a real file as its buffer.
const char* const no_folder = "/nonexistent/impinge";

void check_content(const MeshFile& content) {
  for (const MeshInstance& instance : content.instances) {
    require(instance.mesh < content.meshes.size() && is_finite(instance.pose), "an instance has a mesh and a pose");
  }
  for (const TriangleMesh& mesh : content.meshes) {
    require(!mesh.triangles.empty(), "a mesh has triangles");
    for (const Vec3& vertex : mesh.vertices) require(is_finite(vertex), "vertices are finite");
    for (const TriangleIndices& triangle : mesh.triangles) {
      for (const std::uint32_t corner : triangle) require(corner < mesh.vertices.size(), "indices are in range");
    }
  }
}

void check_round_trip(const MeshFile& content) {
  const Result<std::string> glb = mesh_file::to_glb(content);
  if (!glb || content.instances.empty()) return;
  const Result<MeshFile> from_glb = mesh_file::parse_gltf(*glb, no_folder);
  require(from_glb && from_glb->instances.size() == content.instances.size(), "GLB keeps every instance");
  const Result<MeshFile> from_obj = mesh_file::parse_obj(mesh_file::to_obj(content), "unnamed");
  require(from_obj && from_obj->instances.size() + from_obj->skipped.size() == content.instances.size(),
          "OBJ keeps every instance");
}

void read_as(const std::string& bytes, const char* name) {
  const Result<MeshFile> content = mesh_file::parse(bytes, std::filesystem::path(no_folder) / name);
  if (!content) return check_refusal(content.error());
  check_content(*content);
  check_round_trip(*content);
}

}  // namespace
}  // namespace impinge::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace impinge::fuzzing;
  for (const char* name : {"a.obj", "a.stl", "a.glb"}) read_as(as_text(data, size), name);
  return 0;
}
