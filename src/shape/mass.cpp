#include "impinge/shape/mass.h"

#include <numbers>

#include "shape/category.h"
#include "shape/checks.h"
#include "shape/hull_data.h"
#include "shape/surface.h"
#include "solid/mesh_data.h"

namespace impinge {

using namespace detail;

namespace {

Mat3 outer_square(const Vec3& v) { return {v * v.x, v * v.y, v * v.z}; }

/// The integrals of 1, x and x xᵀ over a solid, the last about its centre.
struct Moments {
  double volume = 0;
  Vec3 centre;
  Mat3 spread = Mat3::diagonal({});

  /// `variances` are the means of x², y² and z² about the centre.
  static Moments of(double volume, const Vec3& variances, const Vec3& centre = {}) {
    return {volume, centre, Mat3::diagonal(variances * volume)};
  }

  void add(const Moments& other) {
    if (other.volume <= 0) return;
    const double share = other.volume / (volume + other.volume);
    spread = spread + other.spread + outer_square(other.centre - centre) * (volume * share);
    centre = lerp(centre, other.centre, share);
    volume += other.volume;
  }
};

/// Sums the tetrahedra between a point and the outward triangles of a closed surface.
class TetrahedronSum {
 public:
  explicit TetrahedronSum(const Vec3& apex) : apex_(apex) {}

  void add(const TriangleCorners& t) {
    const Mat3 edges{t[0] - apex_, t[1] - apex_, t[2] - apex_};
    const Vec3 sum = edges.x + edges.y + edges.z;
    const double volume = determinant(edges) / 6;
    volume_ += volume;
    first_ += sum * (volume / 4);
    second_ = second_ + (edges * transposed(edges) + outer_square(sum)) * (volume / 20);
  }

  Moments moments() const {
    if (volume_ <= 0) return {};
    const Vec3 centre = first_ / volume_;
    return {volume_, apex_ + centre, second_ - outer_square(centre) * volume_};
  }

 private:
  Vec3 apex_;
  double volume_ = 0;
  Vec3 first_;
  Mat3 second_ = Mat3::diagonal({});
};

Moments moments_of_cells(const Solid& solid) {
  TetrahedronSum sum(solid.bounds().centre());
  for (const Cell& cell : disjoint_cells(solid)) {
    for (std::size_t face = 0; face < cell.faces.size(); ++face) {
      const std::vector<Vec3> corners = face_polygon(cell, face);
      for (std::size_t i = 2; i < corners.size(); ++i) sum.add({corners[0], corners[i - 1], corners[i]});
    }
  }
  return sum.moments();
}

struct MomentsOf {
  static constexpr double pi = std::numbers::pi;

  Moments operator()(const Ellipsoid& s) const {
    return Moments::of(4 * pi / 3 * s.radii.x * s.radii.y * s.radii.z, multiply(s.radii, s.radii) / 5);
  }
  Moments operator()(const Sphere& s) const { return (*this)(Ellipsoid{{s.radius, s.radius, s.radius}}); }
  Moments operator()(const Box& s) const {
    const Vec3& half = s.half_extents;
    return Moments::of(8 * half.x * half.y * half.z, multiply(half, half) / 3);
  }
  Moments operator()(const Cylinder& s) const {
    const double r2 = s.radius * s.radius;
    return Moments::of(2 * pi * r2 * s.half_length, {r2 / 4, r2 / 4, s.half_length * s.half_length / 3});
  }
  Moments operator()(const Cone& s) const {
    const double r2 = s.radius * s.radius;
    return Moments::of(2 * pi / 3 * r2 * s.half_length, Vec3{r2, r2, s.half_length * s.half_length} * 0.15,
                       {0, 0, -s.half_length / 2});
  }
  Moments operator()(const Capsule& s) const {
    Moments ends = (*this)(Sphere{s.radius});
    ends.spread.z.z += ends.volume * s.half_length * (s.half_length + 0.75 * s.radius);
    ends.add((*this)(Cylinder{s.radius, s.half_length}));
    return ends;
  }
  Moments operator()(const ConvexHull& s) const {
    const HullSurface& surface = s.data().surface;
    if (surface.widths.z == 0) return {};
    TetrahedronSum sum(s.data().centre);
    const std::vector<Vec3>& at = surface.mesh.vertices;
    for (const TriangleIndices& t : surface.mesh.triangles) sum.add({at[t[0]], at[t[1]], at[t[2]]});
    return sum.moments();
  }
  Moments operator()(const HeightField& s) const { return of_triangles(s); }
  Moments operator()(const Mesh& s) const { return of_triangles(s); }
  Moments operator()(const Scaled& s) const {
    const Moments given = std::visit(*this, s.shape());
    const Mat3 scale = Mat3::diagonal(s.scale());
    const double growth = std::abs(determinant(scale));
    return {given.volume * growth, scale * given.centre, scale * given.spread * scale * growth};
  }
  Moments operator()(const PointCloud& s) const {
    Moments sum;
    Moments ball = (*this)(Sphere{s.radius()});
    for (const Vec3& point : s.points()) {
      ball.centre = point;
      sum.add(ball);
    }
    return sum;
  }
  Moments operator()(const Compound& s) const {
    Moments sum;
    for (const CompoundPart& part : s.parts()) {
      const Moments own = std::visit(*this, part.shape);
      const Mat3 turn = to_matrix(part.pose.rotation);
      sum.add({own.volume, to_world(part.pose, own.centre), turn * own.spread * transposed(turn)});
    }
    return sum;
  }
  Moments operator()(const OneOf<Triangle, HalfSpace, Ray> auto& /*shape*/) const { return {}; }

  static Moments of_triangles(const Shape& shape) {
    const std::optional<Surface> surface = Surface::of(shape);
    if (!surface || !surface->has_volume()) return {};
    if (!surface->is_simple()) return moments_of_cells(std::get_if<Mesh>(&shape)->data().solid());
    TetrahedronSum sum(surface->tree().bounds().centre());
    for (std::uint32_t i = 0; i < surface->tree().size(); ++i) sum.add(surface->tree().corners(i));
    return sum.moments();
  }
};

}  // namespace

Result<MassProperties> mass_properties(const Shape& shape, double density) {
  if (const Result<> checked = validate(shape); !checked) return checked.error();
  if (!is_size(density)) return unusable("the density", density);
  if (density == 0) return Error{"the density is zero"};
  const Moments moments = std::visit(MomentsOf{}, shape);
  if (!(moments.volume > 0)) {
    const char* lack = std::holds_alternative<HalfSpace>(shape) ? " has no finite volume" : " encloses no volume";
    return Error{"the " + std::string(type_name(shape)) + lack, ErrorCode::unsupported};
  }
  const Mat3& spread = moments.spread;
  Mat3 inertia = Mat3::diagonal({}) - spread;
  inertia.x.x = spread.y.y + spread.z.z;
  inertia.y.y = spread.z.z + spread.x.x;
  inertia.z.z = spread.x.x + spread.y.y;
  return MassProperties{moments.volume, moments.volume * density, moments.centre, inertia * density};
}

}  // namespace impinge
