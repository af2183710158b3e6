#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/lazy.h"
#include "impinge/solid/mesh.h"
#include "solid/cells/solid.h"
#include "solid/mend/mending.h"
#include "spatial/triangle_tree.h"

namespace impinge::detail {

/// How large a solid is, as for an overlap.
struct SolidSize {
  std::array<double, 3> extents{};
  double thickness = 0;
};

/// All that is known of a mesh. It starts from triangles, from cells or from other meshes, and derives the rest on
/// demand.
class MeshData {
 public:
  MeshData(TriangleMesh triangles, const MeshOptions& options);
  MeshData(Solid solid, MeshKind kind, const MeshOptions& options, const Resolution& resolution);
  explicit MeshData(std::vector<Mesh> parts);

  const MeshOptions& options() const { return options_; }
  const Aabb& bounds() const { return bounds_; }
  const Resolution& resolution() const { return resolution_; }

  /// The meshes that this is the union of, if it is one.
  const std::vector<Mesh>& parts() const { return parts_; }

  bool starts_from_cells() const { return source_ == Source::cells; }

  const TriangleMesh& triangles() const;

  /// The triangles under the same numbers, wound outward wherever they enclose a volume, and after them the caps.
  const TriangleMesh& boundary() const;

  /// The tree of `boundary()`.
  const TriangleTree& tree() const;

  /// Its shells, if it starts from triangles.
  const std::shared_ptr<const MendedMesh>& mended() const;

  const Solid& solid() const { return body().solid; }
  MeshKind kind() const { return body().kind; }
  double volume() const;

  /// Whether every triangle of `boundary()` has the solid behind it and nothing in front.
  bool is_simple() const { return body().is_simple; }

  /// The given triangles as a bare surface, if they face inward or need caps to enclose anything.
  const std::optional<Mesh>& hollow() const;

  /// Of its parts that have volume, of which there must be some.
  const SolidSize& size() const;

  /// Visits lists of points whose hull is the mesh's, without deriving anything.
  void for_each_point_list(FunctionRef<void(std::span<const Vec3>)> visit) const;

 private:
  enum class Source { triangles, cells, parts };

  struct Body {
    Solid solid;
    MeshKind kind = MeshKind::closed;
    bool is_simple = false;
  };

  const Body& body() const;
  Body body_of_parts() const;

  /// Some exporters give each face of a solid as a part of its own. Empty unless several parts are open.
  const std::optional<Mesh>& joined_open_parts() const;

  Source source_;
  MeshOptions options_;
  Aabb bounds_;
  Resolution resolution_;
  TriangleMesh given_;
  std::vector<Vec3> used_vertices_;  ///< empty if the triangles use every vertex
  std::vector<Mesh> parts_;

  Lazy<TriangleMesh> triangles_;
  Lazy<TriangleMesh> boundary_;
  Lazy<std::shared_ptr<const MendedMesh>> mended_;
  Lazy<TriangleTree> tree_;
  Lazy<Body> body_;
  Lazy<double> volume_;
  Lazy<SolidSize> size_;
  Lazy<std::optional<Mesh>> hollow_;
  Lazy<std::optional<Mesh>> joined_open_parts_;
};

}  // namespace impinge::detail
