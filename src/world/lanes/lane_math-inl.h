// Vectors, matrices and quaternions, one to a lane. Included once for each Highway target.

#if defined(IMPINGE_WORLD_LANE_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_WORLD_LANE_MATH_INL_H
#undef IMPINGE_WORLD_LANE_MATH_INL_H
#else
#define IMPINGE_WORLD_LANE_MATH_INL_H
#endif

#include <cstdint>
#include <numbers>

#include "world/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

using Mask = hn::Mask<Tag>;

/// Columns.
struct Real33 {
  Real3 x, y, z;
};

struct RealQuat {
  Real3 v;
  Real w;
};

HWY_INLINE Mask no_lane() { return hn::FirstN(Tag{}, 0); }
HWY_INLINE Mask every_lane() { return hn::FirstN(Tag{}, lane_count); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag{}, mask); }
HWY_INLINE Mask both(Mask a, Mask b) { return hn::And(a, b); }
HWY_INLINE Mask either(Mask a, Mask b) { return hn::Or(a, b); }
HWY_INLINE Mask is_positive(Real v) { return v > splat(0); }
HWY_INLINE Real flag(Mask mask) { return hn::IfThenElseZero(mask, splat(1)); }
HWY_INLINE Real within(Real v, Real low, Real high) { return smaller(larger(v, low), high); }
HWY_INLINE Real negated_if(Mask mask, Real v) { return hn::IfThenElse(mask, hn::Neg(v), v); }

HWY_INLINE Real3 splat(double x, double y, double z) { return {splat(x), splat(y), splat(z)}; }
HWY_INLINE Real3 operator+(const Real3& a, const Real3& b) { return add(a, b); }
HWY_INLINE Real3 operator-(const Real3& a, const Real3& b) { return subtract(a, b); }
HWY_INLINE Real3 operator-(const Real3& v) { return {hn::Neg(v.x), hn::Neg(v.y), hn::Neg(v.z)}; }
HWY_INLINE Real3 operator*(const Real3& v, Real k) { return scale(v, k); }
HWY_INLINE Real length(const Real3& v) { return hn::Sqrt(dot(v, v)); }
HWY_INLINE Real3 unit_or_zero(const Real3& v) { return v * ratio_or_zero(splat(1), length(v)); }
HWY_INLINE Real coordinate(const Real3& v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

HWY_INLINE Real33 diagonal(const Real3& d) {
  return {{d.x, splat(0), splat(0)}, {splat(0), d.y, splat(0)}, {splat(0), splat(0), d.z}};
}
HWY_INLINE const Real3& column(const Real33& m, int axis) { return axis == 0 ? m.x : axis == 1 ? m.y : m.z; }
HWY_INLINE Real3 operator*(const Real33& m, const Real3& v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
HWY_INLINE Real3 transposed_times(const Real33& m, const Real3& v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }
HWY_INLINE Real33 operator*(const Real33& a, const Real33& b) { return {a * b.x, a * b.y, a * b.z}; }
HWY_INLINE Real33 operator*(const Real33& m, Real k) { return {m.x * k, m.y * k, m.z * k}; }
HWY_INLINE Real33 operator+(const Real33& a, const Real33& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real33 operator-(const Real33& a, const Real33& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real33 outer(const Real3& a, const Real3& b) { return {a * b.x, a * b.y, a * b.z}; }
HWY_INLINE Real33 transposed(const Real33& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
/// Of a matrix whose determinant is positive.
HWY_INLINE Real33 inverse(const Real33& m) {
  return transposed(Real33{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}) *
         ratio_or_zero(splat(1), dot(m.x, cross(m.y, m.z)));
}

HWY_INLINE RealQuat operator*(const RealQuat& a, const RealQuat& b) {
  const Real3 &p = a.v, &q = b.v;
  // In the order of `Quat`'s product, and so with its bits.
  return {{a.w * q.x + p.x * b.w + p.y * q.z - p.z * q.y, a.w * q.y + p.y * b.w + p.z * q.x - p.x * q.z,
           a.w * q.z + p.z * b.w + p.x * q.y - p.y * q.x},
          a.w * b.w - p.x * q.x - p.y * q.y - p.z * q.z};
}
/// Of the matrices at these indices, each of which is three padded columns.
HWY_INLINE Real33 gather_matrix(const std::array<PaddedVec3, 3>* matrices, const std::uint32_t* indices) {
  return {gather([=](std::size_t lane) -> const PaddedVec3& { return matrices[indices[lane]][0]; }).xyz,
          gather([=](std::size_t lane) -> const PaddedVec3& { return matrices[indices[lane]][1]; }).xyz,
          gather([=](std::size_t lane) -> const PaddedVec3& { return matrices[indices[lane]][2]; }).xyz};
}
/// `place(lane)` is a reference to that lane's `Quat`.
template <typename Place>
HWY_INLINE RealQuat gather_rotation(Place place) {
  const Padded four = gather(place);
  return {four.xyz, four.spare};
}
HWY_INLINE RealQuat inverse(const RealQuat& q) { return {-q.v, q.w}; }
HWY_INLINE RealQuat normalized(const RealQuat& q) {
  const Real factor = splat(1) / hn::Sqrt(dot(q.v, q.v) + q.w * q.w);
  return {q.v * factor, q.w * factor};
}
/// The same turn, with w not negative.
HWY_INLINE RealQuat shorter(const RealQuat& q) {
  const Real sign = negated_if(q.w < splat(0), splat(1));
  return {q.v * sign, q.w * sign};
}
HWY_INLINE Real3 rotate(const RealQuat& q, const Real3& v) {
  const Real3 twice = cross(q.v, v) * splat(2);
  return v + twice * q.w + cross(q.v, twice);
}
HWY_INLINE Real33 to_matrix(const RealQuat& q) {
  const Real3 twice = q.v + q.v;
  const Real3 squares = multiply(q.v, twice);
  const Real3 w = twice * q.w;
  const Real xy = q.v.x * twice.y, xz = q.v.x * twice.z, yz = q.v.y * twice.z;
  return {{splat(1) - squares.y - squares.z, xy + w.z, xz - w.y},
          {xy - w.z, splat(1) - squares.x - squares.z, yz + w.x},
          {xz + w.y, yz - w.x, splat(1) - squares.x - squares.y}};
}

HWY_INLINE Real pick(Mask mask, Real yes, Real no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Real3 pick(Mask mask, const Real3& yes, const Real3& no) {
  return {pick(mask, yes.x, no.x), pick(mask, yes.y, no.y), pick(mask, yes.z, no.z)};
}
HWY_INLINE Real33 pick(Mask mask, const Real33& yes, const Real33& no) {
  return {pick(mask, yes.x, no.x), pick(mask, yes.y, no.y), pick(mask, yes.z, no.z)};
}

/// As `arc_tangent`, to 1e-14.
HWY_INLINE Real angle_of(Real y, Real x) {
  const Real low = smaller(hn::Abs(x), hn::Abs(y));
  const Real high = larger(hn::Abs(x), hn::Abs(y));
  const Mask is_steep = low > splat(std::numbers::sqrt2 - 1) * high;
  const Real t = ratio_or_zero(pick(is_steep, low - high, low), pick(is_steep, low + high, high));
  const Real square = t * t;
  Real sum = splat(0);
  for (int n = 31; n > 0; n -= 2) sum = splat(1.0 / n) - square * sum;
  Real angle = t * sum + flag(is_steep) * splat(std::numbers::pi / 4);
  angle = pick(hn::Abs(y) > hn::Abs(x), splat(std::numbers::pi / 2) - angle, angle);
  return negated_if(y < splat(0), pick(x < splat(0), splat(std::numbers::pi) - angle, angle));
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
