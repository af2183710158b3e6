// Eight floats on every Highway target. Compiled once per target, hence the toggling guard.
#if defined(IMPINGE_EIGHT_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_EIGHT_LANES_H
#undef IMPINGE_EIGHT_LANES_H
#else
#define IMPINGE_EIGHT_LANES_H
#endif

#include <cstring>

#include "spatial/four_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX2

using EightTag = hn::FixedTag<float, 8>;
using Eight = hn::Vec<EightTag>;

HWY_INLINE Eight load(const std::array<float, 8>& lanes) { return hn::LoadU(EightTag(), lanes.data()); }
HWY_INLINE void store(Eight v, std::array<float, 8>& lanes) { hn::StoreU(v, EightTag(), lanes.data()); }
HWY_INLINE Eight splat_eight(float x) { return hn::Set(EightTag(), x); }

/// The largest lane, in all of them.
HWY_INLINE Eight most_of_lanes(Eight v) { return hn::MaxOfLanes(EightTag(), v); }

#else

struct Eight {
  Four low, high;
};

HWY_INLINE Eight load(const std::array<float, 8>& lanes) {
  std::array<std::array<float, 4>, 2> halves;
  std::memcpy(halves.data(), lanes.data(), sizeof halves);
  return {load(halves[0]), load(halves[1])};
}
HWY_INLINE void store(Eight v, std::array<float, 8>& lanes) {
  std::array<std::array<float, 4>, 2> halves;
  store(v.low, halves[0]);
  store(v.high, halves[1]);
  std::memcpy(lanes.data(), halves.data(), sizeof halves);
}
HWY_INLINE Eight splat_eight(float x) { return {splat(x), splat(x)}; }

// Forced inline, eight plain floats make functions that take the compiler a minute.
#undef IMPINGE_EIGHT_INLINE
#if HWY_TARGET == HWY_SCALAR
#define IMPINGE_EIGHT_INLINE HWY_NOINLINE inline
#else
#define IMPINGE_EIGHT_INLINE HWY_INLINE
#endif

IMPINGE_EIGHT_INLINE Eight operator+(Eight a, Eight b) { return {a.low + b.low, a.high + b.high}; }
IMPINGE_EIGHT_INLINE Eight operator-(Eight a, Eight b) { return {a.low - b.low, a.high - b.high}; }
IMPINGE_EIGHT_INLINE Eight operator*(Eight a, Eight b) { return {a.low * b.low, a.high * b.high}; }
IMPINGE_EIGHT_INLINE Eight operator/(Eight a, Eight b) { return {a.low / b.low, a.high / b.high}; }
IMPINGE_EIGHT_INLINE Eight least(Eight a, Eight b) { return {least(a.low, b.low), least(a.high, b.high)}; }
IMPINGE_EIGHT_INLINE Eight most(Eight a, Eight b) { return {most(a.low, b.low), most(a.high, b.high)}; }
IMPINGE_EIGHT_INLINE Eight least_by_bits(Eight a, Eight b) {
  return {least_by_bits(a.low, b.low), least_by_bits(a.high, b.high)};
}
IMPINGE_EIGHT_INLINE Eight most_by_bits(Eight a, Eight b) {
  return {most_by_bits(a.low, b.low), most_by_bits(a.high, b.high)};
}
IMPINGE_EIGHT_INLINE Eight magnitude(Eight v) { return {magnitude(v.low), magnitude(v.high)}; }
IMPINGE_EIGHT_INLINE Eight root(Eight v) { return {root(v.low), root(v.high)}; }
IMPINGE_EIGHT_INLINE Eight by_sign(Eight sign, Eight if_negative, Eight otherwise) {
  return {by_sign(sign.low, if_negative.low, otherwise.low), by_sign(sign.high, if_negative.high, otherwise.high)};
}
IMPINGE_EIGHT_INLINE unsigned lanes_at_most(Eight a, Eight b) {
  return lanes_at_most(a.low, b.low) | lanes_at_most(a.high, b.high) << 4;
}
HWY_INLINE Eight most_of_lanes(Eight v) {
  std::array<float, 4> lanes;
  store(most(v.low, v.high), lanes);
  return splat_eight(std::max(std::max(lanes[0], lanes[1]), std::max(lanes[2], lanes[3])));
}

#endif

template <typename Lanes>
HWY_INLINE Lanes splat_as(float x) {
  if constexpr (sizeof(Lanes) == sizeof(Four)) {
    return splat(x);
  } else {
    return splat_eight(x);
  }
}

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
