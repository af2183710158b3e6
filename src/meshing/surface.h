#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "meshing/affine.h"
#include "meshing/curve.h"
#include "meshing/sweeps.h"

namespace impinge::detail::meshing {

/// A rectangle of parameters.
struct Patch {
  Vec2 low;
  Vec2 high;
};

class Surface;
using SurfacePtr = std::shared_ptr<const Surface>;

/// An immutable surface. Axis 0 is its parameter u, and axis 1 is v.
class Surface {
 public:
  virtual ~Surface() = default;

  virtual Range range(std::size_t axis) const = 0;
  virtual Vec3 at(const Vec2& uv) const = 0;

  /// Like `Curve::divide`, for the lines of a grid over `patch`.
  virtual void divide(std::size_t axis, const Patch& patch, const Fineness& fineness,
                      std::vector<double>& out) const = 0;

  /// Parameters near those of `point`, if the surface has a quick way to them.
  virtual std::optional<Vec2> guess(const Vec3& /*point*/) const { return std::nullopt; }

  /// The same surface with its poles farther from `points`, if it can move them and they are awkwardly near.
  virtual SurfacePtr clear_of(std::span<const Vec3> /*points*/) const { return nullptr; }

  Vec3 derivative(const Vec2& uv, std::size_t axis) const;

  /// Along the derivative by u crossed with that by v; zero where there is none.
  Vec3 normal(const Vec2& uv) const { return normalized(cross(derivative(uv, 0), derivative(uv, 1)), {}); }

  /// Whether moving along `axis` goes nowhere, as at the tip of a cone.
  bool is_pole(const Vec2& uv, std::size_t axis) const;
};

// Each is given in a rigid `frame`. The round ones have the angle about its z for u, and face outward.

SurfacePtr make_plane(const Affine& frame);
SurfacePtr make_cylinder(const Affine& frame, double radius);
SurfacePtr make_sphere(const Affine& frame, double radius);
SurfacePtr make_torus(const Affine& frame, double ring_radius, double tube_radius);

/// u is the angle about `axis`, and v the curve's parameter.
SurfacePtr make_revolution(const Affine& frame, CurvePtr curve, const Axis& axis);

/// u is the curve's parameter, and v counts `step`s without end.
SurfacePtr make_extrusion(const Affine& frame, CurvePtr curve, const Vec3& step);

/// The curve whose parameters on `surface` are the x and y of `curve`, multiplied by `scale`.
CurvePtr make_curve_on_surface(SurfacePtr surface, CurvePtr curve, const Vec2& scale);

/// Finds the parameters of points on or near one surface, fastest if each is near the one before.
class SurfaceLocator {
 public:
  explicit SurfaceLocator(const Surface& surface) : surface_(surface) {}

  struct Place {
    Vec2 uv;
    double gap = std::numeric_limits<double>::infinity();  ///< from the point to the surface
  };

  Place locate(const Vec3& point);

 private:
  Place descend(const Vec3& point, Vec2 uv) const;
  Place search(const Vec3& point);

  const Surface& surface_;
  std::optional<Vec2> last_;
  std::vector<std::pair<Vec2, Vec3>> seeds_;
};

}  // namespace impinge::detail::meshing
