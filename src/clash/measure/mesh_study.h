#pragma once

#include <optional>

#include "clash/measure/bore.h"
#include "clash/measure/run_axes.h"
#include "solid/mesh_data.h"

namespace impinge::detail {

/// What only some pairs ask of a mesh. Each answer is derived once, by the first thread that needs it.
class MeshStudy {
 public:
  explicit MeshStudy(Mesh mesh) : mesh_(std::move(mesh)) {}

  const Mesh& mesh() const { return mesh_; }

  /// The solid as its author gave it: a shell that mending closed with a cap is only a surface.
  const Solid& uncapped() const;

  /// The box around each such shell.
  const std::vector<Aabb>& capped_boxes() const;

  const std::optional<Bore>& bore() const {
    return bore_.get([&] { return find_bore(mesh_); });
  }

  /// The mesh taken as full, as one convex cell, if it is a straight length with a convex outside. That needs no
  /// `bore`.
  const std::optional<Mesh>& full_prism() const;

  const RunAxes& axes() const {
    return axes_.get([&] { return run_axes(mesh_.triangles()); });
  }

 private:
  Mesh mesh_;
  Lazy<Solid> uncapped_;
  Lazy<std::vector<Aabb>> capped_boxes_;
  Lazy<std::optional<Bore>> bore_;
  Lazy<std::optional<Mesh>> full_prism_;
  Lazy<RunAxes> axes_;
};

/// The convex hull of `points` as a mesh. Empty if they span no volume.
std::optional<Mesh> hull_mesh(std::vector<Vec3> points);

}  // namespace impinge::detail
