#pragma once

#include <optional>
#include <span>

#include "impinge/base/mat3.h"
#include "impinge/base/plane.h"
#include "impinge/base/result.h"
#include "impinge/solid/mesh.h"

// Operations on meshes that share one frame. A result keeps the convex cells that it was computed on, so a chain of
// operations adds no error and builds triangles only if they are asked for. A result holds no mesh if nothing is left.

namespace impinge {

/// What is left of `mesh` outside all of `cutters`. Fails if a cutter encloses nothing, or on too intricate a solid.
Result<std::optional<Mesh>> subtract(const Mesh& mesh, std::span<const Mesh> cutters);

/// What `a` and `b` share. Fails if `b` encloses nothing, or on too intricate a solid.
Result<std::optional<Mesh>> intersect(const Mesh& a, const Mesh& b);

/// The part of `mesh` behind `plane`.
Result<std::optional<Mesh>> clip(const Mesh& mesh, const Plane& plane);

/// All of `parts` as one mesh; they may overlap. It is cheap, and a part's cells are built once however many meshes
/// it is in. Fails if there are no parts.
Result<Mesh> unite(std::span<const Mesh> parts);

/// `mesh` with each point `p` moved to `linear * p + shift`. Mirroring and scaling are allowed; flattening fails.
Result<Mesh> transformed(const Mesh& mesh, const Mat3& linear, const Vec3& shift);

}  // namespace impinge
