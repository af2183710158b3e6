#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>

#include "base/tolerances.h"
#include "mesh_file/formats.h"
#include "mesh_file/gltf_constants.h"
#include "mesh_file/gltf_document.h"
#include "text/characters.h"

namespace impinge::detail::mesh_file {
namespace {

/// A node's transform, with z up.
struct NodeTransform {
  Mat3 linear;
  Vec3 shift;

  NodeTransform operator*(const NodeTransform& child) const {
    return {linear * child.linear, linear * child.shift + shift};
  }
};

Vec3 vec3_at(const double* numbers) { return {numbers[0], numbers[1], numbers[2]}; }

NodeTransform from_y_up(const Mat3& linear, const Vec3& shift) {
  return {{gltf::to_z_up(linear.x), -gltf::to_z_up(linear.z), gltf::to_z_up(linear.y)}, gltf::to_z_up(shift)};
}

NodeTransform from_parts(const double* translation, const double* rotation, const double* scale,
                         const JsonPlace& owner) {
  const Quat turn{rotation[0], rotation[1], rotation[2], rotation[3]};
  if (!std::isnormal(dot(turn, turn))) owner.refuse("its rotation is not a unit quaternion");
  return from_y_up(to_matrix(normalized(turn)) * Mat3::diagonal(vec3_at(scale)), vec3_at(translation));
}

constexpr std::array<double, 3> no_translation = {0, 0, 0};
constexpr std::array<double, 4> no_rotation = {0, 0, 0, 1};
constexpr std::array<double, 3> no_scale = {1, 1, 1};

NodeTransform transform_of(const JsonPlace& node) {
  if (const JsonPlace matrix = node["matrix"]) {
    std::array<double, 16> columns{};
    matrix.read_numbers(columns);
    return from_y_up({vec3_at(&columns[0]), vec3_at(&columns[4]), vec3_at(&columns[8])}, vec3_at(&columns[12]));
  }
  auto translation = no_translation;
  auto rotation = no_rotation;
  auto scale = no_scale;
  node["translation"].read_numbers(translation);
  node["rotation"].read_numbers(rotation);
  node["scale"].read_numbers(scale);
  return from_parts(translation.data(), rotation.data(), scale.data(), node);
}

/// Splits `linear` into a rotation and what must be done to the vertices first. That is nothing, if possible, and
/// else a scaling, so that instances can share their mesh.
std::pair<Quat, Mat3> split_rotation(const Mat3& linear) {
  Vec3 scale{length(linear.x), length(linear.y), length(linear.z)};
  if (!std::isnormal(scale.x * scale.y * scale.z)) return {Quat{}, linear};
  if (determinant(linear) < 0) scale.x = -scale.x;
  const Mat3 turn{linear.x / scale.x, linear.y / scale.y, linear.z / scale.z};
  const Vec3 skew{dot(turn.x, turn.y), dot(turn.y, turn.z), dot(turn.z, turn.x)};
  if (max_coordinate(abs(skew)) > tolerance::single_precision_rotation) return {Quat{}, linear};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (std::abs(std::abs(scale[axis]) - 1) <= tolerance::single_precision_rotation)
      scale[axis] = std::round(scale[axis]);
  }
  return {normalized(Quat::from_matrix(turn)), Mat3::diagonal(scale)};
}

void add_triangles(TriangleMesh& mesh, const std::vector<std::uint32_t>& corners, const JsonPlace& primitive) {
  const std::size_t mode = primitive["mode"].count_or(gltf::triangles);
  if (mode == gltf::triangles && corners.size() % 3 != 0) primitive.refuse("its corners are not a multiple of three");
  for (std::size_t last = 2; last < corners.size(); last += mode == gltf::triangles ? 3 : 1) {
    TriangleIndices triangle = {corners[mode == gltf::triangle_fan ? 0 : last - 2], corners[last - 1], corners[last]};
    if (mode == gltf::triangle_strip && last % 2 == 1) std::swap(triangle[0], triangle[1]);
    mesh.triangles.push_back(triangle);
  }
}

bool has_morph_weight(const JsonPlace& weights) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights.item(i).number() != 0) return true;
  }
  return false;
}

class GltfReader {
 public:
  GltfReader(std::string_view bytes, const std::filesystem::path& folder) : document_(bytes, folder) {}

  MeshFile read() {
    check_support();
    const JsonPlace nodes = document_["nodes"];
    std::vector<bool> visited(nodes.size());
    std::vector<std::pair<std::size_t, NodeTransform>> pending;
    // Backwards, so that they come off the stack in the file's order.
    const auto put_off = [&](const std::vector<std::size_t>& indices, const NodeTransform& parent) {
      for (std::size_t i = indices.size(); i-- > 0;) pending.emplace_back(indices[i], parent);
    };
    // Cesium adds this centre once z is up.
    std::array<double, 3> centre{};
    document_["extensions"]["CESIUM_RTC"]["center"].read_numbers(centre);
    put_off(roots(), {{}, vec3_at(centre.data())});

    while (!pending.empty()) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      const JsonPlace node = nodes.item(index);
      if (visited[index]) node.refuse("it has two parents, or is its own ancestor");
      visited[index] = true;
      const NodeTransform world = parent * transform_of(node);
      if (node["mesh"]) add_node(node, index, world);
      put_off(node_list(node["children"]), world);
    }
    if (content_.instances.empty() && content_.skipped.empty()) nodes.refuse("no node of the scene has a mesh");
    return std::move(content_);
  }

 private:
  void check_support() const {
    const JsonPlace version = document_["asset"]["version"];
    if (!version) version.refuse("is missing, so this is no glTF file");
    if (!version.text().starts_with("2.")) version.refuse("only glTF 2 is read", ErrorCode::unsupported);
    const JsonPlace required = document_["extensionsRequired"];
    for (std::size_t i = 0; i < required.size(); ++i) {
      const std::string name = required.item(i).text();
      const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
      if (has("_texture_") || has("_materials_") || has("_lights_") || has("_techniques_")) continue;
      if (name == "KHR_mesh_quantization" || name == "EXT_mesh_gpu_instancing" || name == "CESIUM_RTC") continue;
      // A node that is not drawn still takes up its room.
      if (name == "KHR_node_visibility" || name == "KHR_node_selectability" || name == "KHR_node_hoverability")
        continue;
      required.item(i).refuse(quoted_excerpt(name) + " is not read; export the model without it, and uncompressed",
                              ErrorCode::unsupported);
    }
  }

  std::vector<std::size_t> node_list(const JsonPlace& references) const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < references.size(); ++i) {
      document_["nodes"].item(references.item(i));
      indices.push_back(references.item(i).count());
    }
    return indices;
  }

  /// The nodes of the default scene, or of the first; with no scene, each node that is no other's child.
  std::vector<std::size_t> roots() const {
    const JsonPlace scenes = document_["scenes"];
    if (document_["scene"]) return node_list(scenes.item(document_["scene"])["nodes"]);
    if (scenes.size() > 0) return node_list(scenes.item(0)["nodes"]);

    const JsonPlace nodes = document_["nodes"];
    std::vector<bool> is_child(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const std::size_t child : node_list(nodes.item(i)["children"])) is_child[child] = true;
    }
    std::vector<std::size_t> tops;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (!is_child[i]) tops.push_back(i);
    }
    return tops;
  }

  void add_node(const JsonPlace& node, std::size_t index, const NodeTransform& world) {
    const JsonPlace mesh = document_["meshes"].item(node["mesh"]);
    std::string name = node["name"].text_or("");
    if (name.empty()) name = mesh["name"].text_or("");
    if (name.empty()) name = "node " + std::to_string(index);

    if (node["skin"] || has_morph_weight(node["weights"] ? node["weights"] : mesh["weights"])) {
      content_.skipped.push_back({name, "it is deformed by a skin or by morph targets; apply them before exporting"});
    } else if (const JsonPlace copies = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]) {
      add_copies(node, name, world, copies);
    } else {
      add_instance(node, name, world, 0);
    }
  }

  void add_copies(const JsonPlace& node, const std::string& name, const NodeTransform& world,
                  const JsonPlace& attributes) {
    const auto read = [&](const char* key, std::size_t width) {
      return attributes[key] ? document_.read_accessor(attributes[key], width) : std::vector<double>();
    };
    const std::vector<double> shifts = read("TRANSLATION", 3);
    const std::vector<double> turns = read("ROTATION", 4);
    const std::vector<double> scales = read("SCALE", 3);
    const std::size_t count = std::max({shifts.size() / 3, turns.size() / 4, scales.size() / 3});
    if (count == 0) return add_instance(node, name, world, 0);
    for (const std::size_t given : {shifts.size() / 3, turns.size() / 4, scales.size() / 3}) {
      if (given != 0 && given != count) attributes.refuse("they differ in length");
    }
    for (std::size_t i = 0; i < count; ++i) {
      const NodeTransform copy = from_parts(shifts.empty() ? no_translation.data() : &shifts[3 * i],
                                            turns.empty() ? no_rotation.data() : &turns[4 * i],
                                            scales.empty() ? no_scale.data() : &scales[3 * i], attributes);
      add_instance(node, name + " [" + std::to_string(i) + "]", world * copy,
                   max_coordinate(abs(world.linear) * abs(copy.shift)));
    }
  }

  /// `largest_shift` is how far the instance was moved by numbers in single precision.
  void add_instance(const JsonPlace& node, const std::string& name, const NodeTransform& world, double largest_shift) {
    document_.spend((sizeof(MeshInstance) + name.size()) / sizeof(double), node);
    const auto [rotation, stretch] = split_rotation(world.linear);
    const Variant& variant = mesh_variant(node, stretch);
    const Pose pose{world.shift, rotation};
    if (!is_finite(pose)) node.refuse("its transform is not finite");
    if (variant.fault.empty()) {
      content_.instances.push_back({name, variant.mesh, pose, std::max(variant.largest, largest_shift)});
    } else {
      content_.skipped.push_back({name, variant.fault});
    }
  }

  /// One of the file's meshes at one scale.
  struct Variant {
    std::size_t mesh = 0;
    double largest = 0;
    std::string fault;
  };

  const Variant& mesh_variant(const JsonPlace& node, const Mat3& stretch) {
    if (!is_finite(stretch.x + stretch.y + stretch.z)) node.refuse("its transform is not finite");
    std::array<double, 9> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = stretch[i / 3][i % 3];
    const auto [entry, added] = variants_.try_emplace({node["mesh"].count(), numbers});
    Variant& variant = entry->second;
    if (!added) return variant;

    TriangleMesh mesh = read_mesh(document_["meshes"].item(node["mesh"]));
    for (Vec3& vertex : mesh.vertices) {
      vertex = stretch * vertex;
      if (!is_finite(vertex)) node.refuse("its scale makes a coordinate that is not finite");
    }
    if (determinant(stretch) < 0) {
      for (TriangleIndices& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    }
    if (mesh.triangles.empty()) {
      variant.fault = "it has only lines or points, or no positions";
    } else if (mesh.triangles.size() > max_object_triangles) {
      variant.fault = "it has more than the limit of " + std::to_string(max_object_triangles) + " triangles";
    } else {
      variant = {content_.meshes.size(), largest_coordinate(mesh)};
      content_.meshes.push_back(std::move(mesh));
    }
    return variant;
  }

  TriangleMesh read_mesh(const JsonPlace& source) {
    TriangleMesh mesh;
    const JsonPlace primitives = source["primitives"];
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      const JsonPlace primitive = primitives.item(i);
      document_.spend(64, primitive);
      const std::size_t mode = primitive["mode"].count_or(gltf::triangles);
      if (mode > gltf::triangle_fan) primitive["mode"].refuse("is no mode of glTF");
      if (mode >= gltf::triangles && primitive["attributes"]["POSITION"])
        add_triangles(mesh, add_corners(mesh, primitive), primitive);
    }
    return mesh;
  }

  /// Adds the vertices that `primitive` uses, for many may share one large accessor, and returns its corners.
  std::vector<std::uint32_t> add_corners(TriangleMesh& mesh, const JsonPlace& primitive) {
    const JsonPlace reference = primitive["attributes"]["POSITION"];
    if (reference.count() != positions_accessor_) {
      positions_ = document_.read_accessor(reference, 3);
      positions_accessor_ = reference.count();
      vertex_of_position_.assign(positions_.size() / 3, 0);
    }
    const std::size_t count = vertex_of_position_.size();
    std::vector<double> indices;
    if (primitive["indices"]) {
      indices = document_.read_accessor(primitive["indices"], 1);
    } else {
      for (std::size_t i = 0; i < count; ++i) indices.push_back(static_cast<double>(i));
    }
    document_.spend(3 * indices.size(), primitive);

    std::vector<std::uint32_t> corners;
    corners.reserve(indices.size());
    for (const double index : indices) {
      if (index < 0 || index >= static_cast<double>(count) || index != std::floor(index)) {
        primitive["indices"].refuse("index " + std::to_string(corners.size()) + " is out of range: there are " +
                                    std::to_string(count) + " vertices");
      }
      const auto position = static_cast<std::size_t>(index);
      if (vertex_of_position_[position] == 0) {
        mesh.vertices.push_back(gltf::to_z_up(vec3_at(&positions_[3 * position])));
        vertex_of_position_[position] = static_cast<std::uint32_t>(mesh.vertices.size());
      }
      corners.push_back(vertex_of_position_[position] - 1);
    }
    for (const double index : indices) vertex_of_position_[static_cast<std::size_t>(index)] = 0;
    return corners;
  }

  GltfDocument document_;
  MeshFile content_;
  std::map<std::pair<std::size_t, std::array<double, 9>>, Variant> variants_;

  // The accessor of positions that was read last.
  std::optional<std::size_t> positions_accessor_;
  std::vector<double> positions_;
  std::vector<std::uint32_t> vertex_of_position_;  ///< plus one, within one primitive; otherwise 0
};

}  // namespace

Result<MeshFile> parse_gltf(std::string_view bytes, const std::filesystem::path& folder) {
  try {
    return GltfReader(bytes, folder).read();
  } catch (const Failure& fault) {
    return fault.error;
  }
}

}  // namespace impinge::detail::mesh_file
