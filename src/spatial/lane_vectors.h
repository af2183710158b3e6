// Points and triangles, one to each lane. Compiled once per target, hence the toggling guard.
#if defined(IMPINGE_LANE_VECTORS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_LANE_VECTORS_H
#undef IMPINGE_LANE_VECTORS_H
#else
#define IMPINGE_LANE_VECTORS_H
#endif

#include "spatial/eight_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {

// `V` is `Four` or `Eight`.
template <typename V>
struct Vectors {
  V x, y, z;

  static HWY_INLINE Vectors all(float of_x, float of_y, float of_z) {
    return {splat_as<V>(of_x), splat_as<V>(of_y), splat_as<V>(of_z)};
  }
  static HWY_INLINE Vectors all(const std::array<float, 3>& v) { return all(v[0], v[1], v[2]); }

  /// From three arrays of lanes in a row.
  template <typename Lanes>
  static HWY_INLINE Vectors of(const Lanes* axes) {
    return {load(axes[0]), load(axes[1]), load(axes[2])};
  }
  template <typename Lanes>
  static HWY_INLINE Vectors of_lane(const Lanes* axes, std::uint32_t lane) {
    return all(axes[0][lane], axes[1][lane], axes[2][lane]);
  }

  HWY_INLINE Vectors operator+(const Vectors& b) const { return {x + b.x, y + b.y, z + b.z}; }
  HWY_INLINE Vectors operator-(const Vectors& b) const { return {x - b.x, y - b.y, z - b.z}; }
  HWY_INLINE Vectors operator*(V k) const { return {x * k, y * k, z * k}; }
  HWY_INLINE V inner(const Vectors& b) const { return x * b.x + y * b.y + z * b.z; }
  HWY_INLINE Vectors outer(const Vectors& b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  HWY_INLINE Vectors magnitudes() const { return {magnitude(x), magnitude(y), magnitude(z)}; }
  HWY_INLINE Vectors positive() const {
    return {most(x, splat_as<V>(0)), most(y, splat_as<V>(0)), most(z, splat_as<V>(0))};
  }
};

template <typename V>
struct Matrices {
  Vectors<V> x, y, z;  // rows

  HWY_INLINE Vectors<V> operator*(const Vectors<V>& v) const { return {x.inner(v), y.inner(v), z.inner(v)}; }
};

using EightVectors = Vectors<Eight>;

struct EightTriangles {
  EightVectors a, b, c;

  HWY_INLINE Eight lowest(const EightVectors& axis) const {
    return least(least(a.inner(axis), b.inner(axis)), c.inner(axis));
  }
  HWY_INLINE Eight highest(const EightVectors& axis) const {
    return most(most(a.inner(axis), b.inner(axis)), c.inner(axis));
  }
  HWY_INLINE EightVectors normal() const { return (b - a).outer(c - a); }
};

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
