#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>

#include "impinge/base/aabb.h"
#include "mesh_file/formats.h"
#include "mesh_file/gltf_constants.h"
#include "mesh_file/little_endian.h"
#include "text/characters.h"

namespace impinge::detail::mesh_file {
namespace {

std::string json_vector(const Vec3& v) { return fmt::format("[{},{},{}]", v.x, v.y, v.z); }

/// A member that holds an array, with its leading comma; glTF forbids empty arrays.
std::string json_array(std::string_view key, const std::vector<std::string>& items) {
  return items.empty() ? "" : fmt::format(",\"{}\":[{}]", key, fmt::join(items, ","));
}

class GlbWriter {
 public:
  Result<std::string> write(const MeshFile& content) {
    std::vector<std::optional<StoredMesh>> stored(content.meshes.size());
    for (const MeshInstance& instance : content.instances) {
      if (content.meshes[instance.mesh].triangles.empty()) continue;
      if (!stored[instance.mesh]) stored[instance.mesh] = add_mesh(content.meshes[instance.mesh]);
      add_node(instance, *stored[instance.mesh]);
    }
    if (!finite_) return Error{"a coordinate does not fit single precision", ErrorCode::unsupported};

    std::string text = json();
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::size_t size = gltf::header_bytes + gltf::chunk_header_bytes + text.size() +
                             (binary_.empty() ? 0 : gltf::chunk_header_bytes + binary_.size());
    if (size > std::numeric_limits<std::uint32_t>::max())
      return Error{"a GLB file cannot exceed 4 GB", ErrorCode::unsupported};

    std::string bytes = "glTF";
    store<std::uint32_t>(bytes, 2);
    store(bytes, static_cast<std::uint32_t>(size));
    add_chunk(bytes, gltf::json_chunk, text);
    if (!binary_.empty()) add_chunk(bytes, gltf::binary_chunk, binary_);
    return bytes;
  }

 private:
  struct StoredMesh {
    std::size_t index;
    Vec3 origin;
  };

  static void add_chunk(std::string& bytes, std::uint32_t type, const std::string& content) {
    store(bytes, static_cast<std::uint32_t>(content.size()));
    store(bytes, type);
    bytes += content;
  }

  /// Vertices are single precision, so they are stored about the mesh's centre, and the node holds the rest.
  StoredMesh add_mesh(const TriangleMesh& mesh) {
    Aabb bounds;
    for (const Vec3& vertex : mesh.vertices) bounds.add(vertex);
    const Vec3 origin = bounds.centre();

    std::size_t start = binary_.size();
    Aabb written;
    for (const Vec3& vertex : mesh.vertices) {
      Vec3 point = gltf::to_y_up(vertex - origin);
      finite_ = finite_ && is_finite(point) && max_coordinate(abs(point)) <= std::numeric_limits<float>::max();
      for (std::size_t axis = 0; finite_ && axis < 3; ++axis) {
        store(binary_, static_cast<float>(point[axis]));
        point[axis] = load<float>(binary_.data() + binary_.size() - sizeof(float));
      }
      written.add(point);
    }
    const std::size_t positions = add_accessor(
        start, gltf::vertex_data, gltf::single_float, mesh.vertices.size(),
        fmt::format(R"("type":"VEC3","min":{},"max":{})", json_vector(written.min), json_vector(written.max)));

    start = binary_.size();
    for (const TriangleIndices& triangle : mesh.triangles) store(binary_, triangle);
    const std::size_t indices =
        add_accessor(start, gltf::index_data, gltf::unsigned_int, 3 * mesh.triangles.size(), R"("type":"SCALAR")");

    meshes_.push_back(fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}}},"indices":{},"material":0}}]}})",
                                  positions, indices));
    return {meshes_.size() - 1, origin};
  }

  /// Describes the bytes from `start` on.
  std::size_t add_accessor(std::size_t start, std::size_t target, std::size_t component, std::size_t count,
                           std::string_view members) {
    accessors_.push_back(fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},{}}})", views_.size(),
                                     component, count, members));
    views_.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{},"target":{}}})", start,
                                 binary_.size() - start, target));
    return accessors_.size() - 1;
  }

  void add_node(const MeshInstance& instance, const StoredMesh& mesh) {
    const Quat& turn = instance.pose.rotation;
    const Vec3 axis = gltf::to_y_up({turn.x, turn.y, turn.z});
    finite_ = finite_ && is_finite(instance.pose);
    roots_.push_back(std::to_string(nodes_.size()));
    nodes_.push_back(fmt::format(
        R"({{"name":{},"mesh":{},"translation":{},"rotation":[{},{},{},{}]}})", json_string(instance.name), mesh.index,
        json_vector(gltf::to_y_up(to_world(instance.pose, mesh.origin))), axis.x, axis.y, axis.z, turn.w));
  }

  std::string json() const {
    std::vector<std::string> buffers;
    if (!binary_.empty()) buffers.push_back(fmt::format(R"({{"byteLength":{}}})", binary_.size()));
    // glTF's default material is bare metal, which viewers draw almost black.
    return R"({"asset":{"version":"2.0","generator":"Impinge"},"materials":[{"doubleSided":true,)"
           R"("pbrMetallicRoughness":{"baseColorFactor":[0.7,0.7,0.7,1],"metallicFactor":0}}],)"
           R"("scene":0,"scenes":[{"name":"Model")" +
           json_array("nodes", roots_) + "}]" + json_array("nodes", nodes_) + json_array("meshes", meshes_) +
           json_array("accessors", accessors_) + json_array("bufferViews", views_) + json_array("buffers", buffers) +
           "}";
  }

  std::string binary_;
  std::vector<std::string> roots_;
  std::vector<std::string> nodes_;
  std::vector<std::string> meshes_;
  std::vector<std::string> accessors_;
  std::vector<std::string> views_;
  bool finite_ = true;
};

}  // namespace

std::string to_obj(const MeshFile& content) {
  std::string text = "# Written by Impinge, with z up.\n";
  std::size_t first = 1;
  for (const MeshInstance& instance : content.instances) {
    // A line end in a name would start a statement, and a final backslash would swallow one.
    std::string name = instance.name;
    std::replace_if(
        name.begin(), name.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    if (const std::size_t last = name.find_last_not_of(' '); last != std::string::npos && name[last] == '\\')
      name[last] = '/';
    text += "o " + name + '\n';

    const TriangleMesh& mesh = content.meshes[instance.mesh];
    for (const Vec3& vertex : mesh.vertices) {
      const Vec3 point = to_world(instance.pose, vertex);
      fmt::format_to(std::back_inserter(text), "v {} {} {}\n", point.x, point.y, point.z);
    }
    for (const TriangleIndices& corners : mesh.triangles) {
      fmt::format_to(std::back_inserter(text), "f {} {} {}\n", first + corners[0], first + corners[1],
                     first + corners[2]);
    }
    first += mesh.vertices.size();
  }
  return text;
}

Result<std::string> to_glb(const MeshFile& content) { return GlbWriter().write(content); }

}  // namespace impinge::detail::mesh_file
