#pragma once

#include <coal/math/transform.h>

#include <vector>

#include "impinge/base/pose.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::bench {

inline coal::Transform3s to_coal(const Pose& pose) {
  const Quat& q = pose.rotation;
  return {Eigen::Quaterniond(q.w, q.x, q.y, q.z), coal::Vec3s(pose.position.x, pose.position.y, pose.position.z)};
}

inline std::vector<coal::Vec3s> coal_vertices(const TriangleMesh& mesh) {
  std::vector<coal::Vec3s> vertices;
  for (const Vec3& v : mesh.vertices) vertices.emplace_back(v.x, v.y, v.z);
  return vertices;
}

inline std::vector<coal::Triangle> coal_triangles(const TriangleMesh& mesh) {
  std::vector<coal::Triangle> triangles;
  for (const TriangleIndices& t : mesh.triangles) triangles.emplace_back(t[0], t[1], t[2]);
  return triangles;
}

}  // namespace impinge::bench
