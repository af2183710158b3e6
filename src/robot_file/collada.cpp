#include "robot_file/collada.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <map>
#include <set>
#include <span>

#include "files/files.h"
#include "mesh_file/formats.h"
#include "robot_file/xml_file.h"
#include "text/characters.h"

namespace impinge::detail::robot_file {
namespace {

constexpr int deepest_node = 64;
constexpr std::size_t most_nodes = 100'000;
constexpr std::size_t most_triangles = 20'000'000;

/// Assimp unfolds nodes that refer to each other by recursion with no limit, and leaves out what it cannot find or
/// read.
class NodeLimits {
 public:
  explicit NodeLimits(const XmlFile& file) : file_(file) {
    const std::string shown_url = file.root().child("scene").child("instance_visual_scene").attribute("url").value();
    pugi::xml_node shown;
    file.root().find_node([&](pugi::xml_node node) {
      const std::string_view kind = node.name();
      const auto url = [&] { return std::string("#") + node.attribute("id").value(); };
      if (kind == "geometry") geometries_.emplace(url(), node);
      if (kind == "controller") controllers_.insert(url());
      if (kind == "visual_scene" && url() == shown_url) shown = node;
      if (is_node(node)) {
        if (!is_node(node.parent())) in_reach_.insert(node.attribute("id").value());
        nodes_.push_back(node);
        named_.emplace(node.attribute("id").value(), node);
        if (std::string_view(node.attribute("name").value()) != node.attribute("id").value()) {
          named_.emplace(node.attribute("name").value(), node);
        }
      }
      return false;
    });
    shown.find_node([&](pugi::xml_node node) {
      if (is_node(node)) {
        in_reach_.insert(node.attribute("id").value());
        in_reach_.insert(node.attribute("name").value());
      }
      return false;
    });
  }

  void check() {
    for (const pugi::xml_node node : nodes_) {
      if (!is_node(node.parent())) unfold(node, 0);
    }
  }

 private:
  static bool is_node(pugi::xml_node node) {
    return node.name() == std::string_view("node") || node.name() == std::string_view("visual_scene");
  }

  void unfold(pugi::xml_node node, int depth) {
    if (depth > deepest_node) file_.fail(node, {"nodes hold themselves, or lie more than 64 deep"});
    if (++count_ > most_nodes) file_.fail(node, {"the scene has more than 100,000 nodes", ErrorCode::unsupported});
    for (const pugi::xml_node child : node.children("node")) unfold(child, depth + 1);
    for (const pugi::xml_node instance : node.children("instance_geometry")) {
      const std::string name = instance.attribute("url").value();
      const auto found = geometries_.find(name);
      if (found == geometries_.end()) file_.fail(instance, {"there is no geometry " + quoted_excerpt(name)});
      if (found->second.child("convex_mesh") || found->second.child("brep")) {
        file_.fail(found->second, {"a <convex_mesh> or a <brep> is not read; export a <mesh>", ErrorCode::unsupported});
      }
    }
    for (const pugi::xml_node instance : node.children("instance_controller")) {
      const std::string name = instance.attribute("url").value();
      if (!controllers_.contains(name)) file_.fail(instance, {"there is no controller " + quoted_excerpt(name)});
    }
    for (const pugi::xml_node instance : node.children("instance_node")) {
      std::string_view name = instance.attribute("url").value();
      if (name.starts_with('#')) name.remove_prefix(1);
      const auto [first, end] = named_.equal_range(name);
      if (first == end) file_.fail(instance, {"there is no node " + quoted_excerpt(name)});
      if (!in_reach_.contains(name)) {
        file_.fail(instance, {quoted_excerpt(name) + " must be in the scene, or the id of a library's outermost node",
                              ErrorCode::unsupported});
      }
      for (auto next = first; next != end; ++next) unfold(next->second, depth + 1);
    }
  }

  const XmlFile& file_;
  std::vector<pugi::xml_node> nodes_;
  std::multimap<std::string_view, pugi::xml_node> named_;
  std::set<std::string_view> in_reach_;  ///< the names by which Assimp finds a node
  std::map<std::string, pugi::xml_node> geometries_;
  std::set<std::string> controllers_;
  std::size_t count_ = 0;
};

void add_node(const aiScene& scene, const aiNode& node, Mat3 linear, Vec3 shift, TriangleMesh& all) {
  const aiMatrix4x4& own = node.mTransformation;
  shift += linear * Vec3{own.a4, own.b4, own.c4};
  linear = linear * Mat3{{own.a1, own.b1, own.c1}, {own.a2, own.b2, own.c2}, {own.a3, own.b3, own.c3}};
  const bool mirrors = determinant(linear) < 0;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[index];
    if (all.triangles.size() + mesh.mNumFaces > most_triangles) {
      throw Failure({"the scene has more than 20 million triangles", ErrorCode::unsupported});
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const auto first = static_cast<std::uint32_t>(all.vertices.size());
      for (const unsigned corner : std::span(face.mIndices, 3)) {
        const aiVector3D& vertex = mesh.mVertices[corner];
        all.vertices.push_back(linear * Vec3{vertex.x, vertex.y, vertex.z} + shift);
      }
      all.triangles.push_back({first, first + (mirrors ? 2 : 1), first + (mirrors ? 1 : 2)});
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add_node(scene, *child, linear, shift, all);
}

}  // namespace

MeshFile read_collada(const std::filesystem::path& path) {
  const XmlFile file(path, "COLLADA", "a COLLADA file");
  NodeLimits(file).check();
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene =
      importer.ReadFileFromMemory(file.bytes().data(), file.bytes().size(), aiProcess_Triangulate, "dae");
  if (scene == nullptr) throw Failure(in_file(path, {shortened(importer.GetErrorString(), 200)}));
  MeshFile content{.meshes = {{}}, .instances = {{}}};
  if (scene->mRootNode != nullptr) add_node(*scene, *scene->mRootNode, {}, {}, content.meshes[0]);
  content.instances[0].largest_single = mesh_file::largest_coordinate(content.meshes[0]);
  return content;
}

}  // namespace impinge::detail::robot_file
