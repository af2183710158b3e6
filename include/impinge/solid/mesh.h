#pragma once

#include <memory>
#include <optional>

#include "impinge/base/aabb.h"
#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge {

namespace detail {
class MeshData;
}

/// What a mesh turned out to be.
enum class MeshKind {
  closed,   ///< a solid as given
  mended,   ///< a solid once its windings were made to agree or its open ends were capped
  surface,  ///< it encloses nothing, or was declared a surface
};

/// How triangles are to be understood.
struct MeshOptions {
  /// Treats the triangles as a skin with no inside, even if they enclose a volume.
  bool surface_only = false;

  /// How far a vertex may be from where it was meant to be, in metres; features below it are not told apart.
  /// 0 takes it from the mesh's size and from the rounding of its coordinates as doubles.
  double precision = 0;
};

/// An immutable triangle mesh, taken as a solid wherever it encloses a volume. Overlapping shells, mixed windings,
/// T-junctions, open ends and zero-area triangles are all accepted.
///
/// Copies share their data, and any thread may use them. The box tree and the convex cells are built when a query
/// first needs them.
class Mesh {
 public:
  /// Fails if there is no triangle, a coordinate is not finite or an index is out of range.
  static Result<Mesh> create(TriangleMesh triangles, const MeshOptions& options = {});

  /// The triangles as given; for the result of a boolean, its outer surface.
  const TriangleMesh& triangles() const;

  /// The options as given.
  const MeshOptions& options() const;

  /// The box around the mesh, in its own frame.
  const Aabb& bounds() const;

  /// The tight world box around the mesh at `pose`.
  Aabb bounds(const Pose& pose) const;

  /// Whether it is a solid. The first call mends the mesh.
  MeshKind kind() const;

  /// The volume enclosed, in cubic metres, counting once what shells share. Empty for a surface.
  std::optional<double> volume() const;

  /// Whether `local_point` is in the solid. A surface contains nothing.
  bool contains(const Vec3& local_point) const;

  /// For the library's own use.
  explicit Mesh(std::shared_ptr<const detail::MeshData> data) : data_(std::move(data)) {}
  /// For the library's own use.
  const detail::MeshData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::MeshData> data_;
};

}  // namespace impinge
