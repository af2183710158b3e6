#include "load/shared_meshes.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "solid/mesh_data.h"

namespace impinge::detail::load {
namespace {

/// Vertices this close, in metres, differ only by the arithmetic that placed them: a thousandth of the least floor.
constexpr double same_vertex = 1e-9;

const Vec3& first_vertex(const Mesh& mesh) {
  return mesh.data().parts().empty() ? mesh.triangles().vertices[0] : first_vertex(mesh.data().parts()[0]);
}

bool has_only_triangles(const Mesh& mesh) {
  return !mesh.data().starts_from_cells() && std::ranges::all_of(mesh.data().parts(), has_only_triangles);
}

/// Of the vertices, from `origin` and to the micrometre.
std::uint64_t shape_hash(const Mesh& mesh, const Vec3& origin) {
  constexpr double to_whole = 0x1.8p52;
  constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 1;
  for (const Mesh& part : mesh.data().parts()) hash = std::rotl(hash, 23) * mixer + shape_hash(part, origin);
  if (!mesh.data().parts().empty()) return hash;
  for (const Vec3& vertex : mesh.triangles().vertices) {
    // The addend keeps a coordinate that is given to a tenth of a micrometre off the edge of its step.
    const Vec3 steps = (vertex - origin) * 1e6 + Vec3{0.03, 0.03, 0.03};
    for (std::size_t k = 0; k < 3; ++k)
      hash = (std::rotl(hash, 23) + std::bit_cast<std::uint64_t>(steps[k] + to_whole)) * mixer;
  }
  return hash;
}

bool is_shifted(const Mesh& mesh, const Mesh& original, const Vec3& shift) {
  const auto are_alike = [&](const Mesh& a, const Mesh& b) { return is_shifted(a, b, shift); };
  const auto is_same = [&](const Vec3& a, const Vec3& b) { return max_coordinate(abs(a - b - shift)) <= same_vertex; };
  if (mesh.options().surface_only != original.options().surface_only ||
      mesh.options().precision != original.options().precision ||
      !std::ranges::equal(mesh.data().parts(), original.data().parts(), are_alike)) {
    return false;
  }
  return !mesh.data().parts().empty() ||
         (mesh.triangles().triangles == original.triangles().triangles &&
          std::ranges::equal(mesh.triangles().vertices, original.triangles().vertices, is_same));
}

}  // namespace

void share_equal_meshes(Model& model, const Executor& executor) {
  std::unordered_map<const MeshData*, std::size_t> places;
  std::vector<std::vector<Element*>> users;
  for (Element& element : model.elements) {
    if (element.clearance || element.gross || !element.uncut.empty() || !has_only_triangles(element.mesh)) continue;
    const auto [place, is_new] = places.try_emplace(&element.mesh.data(), users.size());
    std::vector<Element*>& own = is_new ? users.emplace_back() : users[place->second];
    own.push_back(&element);
    if (element.key < own.front()->key) std::swap(own.front(), own.back());
  }
  std::vector<std::uint64_t> hashes(users.size());
  executor.for_each(users.size(), [&](std::size_t i) {
    hashes[i] = shape_hash(users[i].front()->mesh, first_vertex(users[i].front()->mesh));
  });
  std::unordered_map<std::uint64_t, const Element*> originals;
  for (std::size_t i = 0; i < users.size(); ++i) {
    const Element*& original = originals[hashes[i]];
    if (original == nullptr || users[i].front()->key < original->key) original = users[i].front();
  }
  executor.for_each(users.size(), [&](std::size_t i) {
    const Element& original = *originals.at(hashes[i]);
    if (&original == users[i].front()) return;
    const Vec3 shift = first_vertex(users[i].front()->mesh) - first_vertex(original.mesh);
    if (!is_shifted(users[i].front()->mesh, original.mesh, shift)) return;
    for (Element* element : users[i]) {
      element->mesh = original.mesh;
      element->pose.position = to_world(element->pose, shift);
      for (Seat& seat : element->seats) seat.pose.position -= shift;
    }
  });
}

}  // namespace impinge::detail::load
