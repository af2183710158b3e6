#include "impinge/solid/mesh.h"

#include <string>

#include "solid/mesh_data.h"

namespace impinge {

using namespace detail;

Result<Mesh> Mesh::create(TriangleMesh triangles, const MeshOptions& options) {
  if (triangles.triangles.empty()) return Error{"the mesh has no triangles"};
  if (!std::isfinite(options.precision) || options.precision < 0) {
    return Error{"the mesh's precision is negative or not finite"};
  }
  for (std::size_t v = 0; v < triangles.vertices.size(); ++v) {
    if (!is_finite(triangles.vertices[v])) return Error{"vertex " + std::to_string(v) + " of the mesh is not finite"};
    if (max_coordinate(abs(triangles.vertices[v])) > tolerance::largest_length) {
      return Error{"vertex " + std::to_string(v) + " of the mesh is more than 1e30 from the origin"};
    }
  }
  for (std::size_t t = 0; t < triangles.triangles.size(); ++t) {
    for (const std::uint32_t index : triangles.triangles[t]) {
      if (index < triangles.vertices.size()) continue;
      return Error{"triangle " + std::to_string(t) + " uses vertex " + std::to_string(index) + ", but the mesh has " +
                   std::to_string(triangles.vertices.size())};
    }
  }
  return Mesh(std::make_shared<const MeshData>(std::move(triangles), options));
}

const TriangleMesh& Mesh::triangles() const { return data_->triangles(); }

const MeshOptions& Mesh::options() const { return data_->options(); }

const Aabb& Mesh::bounds() const { return data_->bounds(); }

Aabb Mesh::bounds(const Pose& pose) const {
  const Mat3 rotation = to_matrix(pose.rotation);
  Aabb box;
  data_->for_each_point_list([&](std::span<const Vec3> points) {
    for (const Vec3& point : points) box.add(rotation * point);
  });
  return {box.min + pose.position, box.max + pose.position};
}

MeshKind Mesh::kind() const { return data_->kind(); }

std::optional<double> Mesh::volume() const {
  if (kind() == MeshKind::surface) return std::nullopt;
  return data_->volume();
}

bool Mesh::contains(const Vec3& local_point) const {
  return is_finite(local_point) && data_->solid().contains(local_point);
}

}  // namespace impinge
