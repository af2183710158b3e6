// Vectors of one pair or constraint to a lane, and the way between them and the bodies. Included once for each Highway
// target.

#if defined(IMPINGE_WORLD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_WORLD_LANES_INL_H
#undef IMPINGE_WORLD_LANES_INL_H
#else
#define IMPINGE_WORLD_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "world/lanes/wide.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, batch_width>;
using Real = hn::Vec<Tag>;
inline constexpr std::size_t lane_count = hn::MaxLanes(Tag{});

struct Real3 {
  Real x, y, z;
};

struct Padded {
  Real3 xyz;
  Real spare;
};

/// Room for a struct of vectors. Its own default constructor would lack the attribute of the vector target.
template <typename Value>
union Unset {
  HWY_INLINE Unset() {}  // NOLINT(modernize-use-equals-default): that would call it
  Value value;
};

HWY_INLINE Real splat(double value) { return hn::Set(Tag{}, value); }

// `Max` and `Min` differ between targets in the sign of a zero.
HWY_INLINE Real positive_part(Real v) { return hn::IfThenElseZero(v > splat(0), v); }
HWY_INLINE Real larger(Real a, Real b) { return hn::IfThenElse(a > b, a, b); }
HWY_INLINE Real smaller(Real a, Real b) { return hn::IfThenElse(a < b, a, b); }

/// `top / bottom`, or 0 unless `bottom` is positive.
HWY_INLINE Real ratio_or_zero(Real top, Real bottom) {
  const auto positive = bottom > splat(0);
  return hn::IfThenElseZero(positive, top / hn::IfThenElse(positive, bottom, splat(1)));
}

HWY_INLINE Real3 add(const Real3& a, const Real3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real3 subtract(const Real3& a, const Real3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real3 scale(const Real3& v, Real k) { return {v.x * k, v.y * k, v.z * k}; }
HWY_INLINE Real3 multiply(const Real3& a, const Real3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE Real dot(const Real3& a, const Real3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Real3 cross(const Real3& a, const Real3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The lanes of a batch that one vector holds, from `first` on.
struct Lanes {
  std::size_t first;

  HWY_INLINE Real load(const Wide& from) const { return hn::Load(Tag{}, from.data() + first); }
  HWY_INLINE Real3 load(const WideVec3& from) const { return {load(from.x), load(from.y), load(from.z)}; }
  HWY_INLINE void store(Real v, Wide& to) const { hn::Store(v, Tag{}, to.data() + first); }
  HWY_INLINE void store(const Real3& v, WideVec3& to) const {
    store(v.x, to.x);
    store(v.y, to.y);
    store(v.z, to.z);
  }
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

HWY_INLINE Padded transposed(Real a, Real b, Real c, Real d) {
  const Tag tag;
  const Real ab_even = hn::InterleaveLower(tag, a, b);
  const Real ab_odd = hn::InterleaveUpper(tag, a, b);
  const Real cd_even = hn::InterleaveLower(tag, c, d);
  const Real cd_odd = hn::InterleaveUpper(tag, c, d);
  return {{hn::ConcatLowerLower(tag, cd_even, ab_even), hn::ConcatLowerLower(tag, cd_odd, ab_odd),
           hn::ConcatUpperUpper(tag, cd_even, ab_even)},
          hn::ConcatUpperUpper(tag, cd_odd, ab_odd)};
}

/// `place(lane)` is a reference to the first of that lane's four numbers, which lie side by side.
template <typename Place>
HWY_INLINE Padded gather(Place place) {
  const Tag tag;
  // Halves are joined as they are loaded, which spares half of the shuffles.
  const auto halves = [&](std::size_t lane, std::size_t first) __attribute__((always_inline)) HWY_ATTR {
    const hn::Half<Tag> half;
    return hn::Combine(tag, hn::LoadU(half, reinterpret_cast<const double*>(&place(lane + 2)) + first),
                       hn::LoadU(half, reinterpret_cast<const double*>(&place(lane)) + first));
  };
  const Real even_xy = halves(0, 0), odd_xy = halves(1, 0), even_zw = halves(0, 2), odd_zw = halves(1, 2);
  return {{hn::InterleaveLower(tag, even_xy, odd_xy), hn::InterleaveUpper(tag, even_xy, odd_xy),
           hn::InterleaveLower(tag, even_zw, odd_zw)},
          hn::InterleaveUpper(tag, even_zw, odd_zw)};
}

template <typename Place>
HWY_INLINE void scatter(const Padded& v, Place place) {
  const Tag tag;
  const Padded rows = transposed(v.xyz.x, v.xyz.y, v.xyz.z, v.spare);
  hn::Store(rows.xyz.x, tag, &place(0).xyz.x);
  hn::Store(rows.xyz.y, tag, &place(1).xyz.x);
  hn::Store(rows.xyz.z, tag, &place(2).xyz.x);
  hn::Store(rows.spare, tag, &place(3).xyz.x);
}

#else

template <typename Place>
HWY_INLINE Padded gather(Place place) {
  WideVec3 xyz;
  Wide spare;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    std::array<double, 4> four;
    std::memcpy(four.data(), &place(lane), sizeof four);
    xyz.set(lane, {four[0], four[1], four[2]});
    spare[lane] = four[3];
  }
  return {Lanes{0}.load(xyz), Lanes{0}.load(spare)};
}

template <typename Place>
HWY_INLINE void scatter(const Padded& v, Place place) {
  WideVec3 xyz;
  Wide spare;
  Lanes{0}.store(v.xyz, xyz);
  Lanes{0}.store(v.spare, spare);
  for (std::size_t lane = 0; lane < lane_count; ++lane) place(lane) = {xyz.get(lane), spare[lane]};
}

#endif

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
