// Four floats on every Highway target. Compiled once per target, hence the toggling guard.
#if defined(IMPINGE_FOUR_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_FOUR_LANES_H
#undef IMPINGE_FOUR_LANES_H
#else
#define IMPINGE_FOUR_LANES_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

// Highway's last fallback has a single lane.
struct Four {
  std::array<float, 4> lanes;
};

template <typename Operation>
HWY_INLINE Four each_lane(Four a, Four b, Operation operation) {
  for (std::size_t i = 0; i < 4; ++i) a.lanes[i] = operation(a.lanes[i], b.lanes[i]);
  return a;
}

HWY_INLINE Four load(const std::array<float, 4>& lanes) { return {lanes}; }
HWY_INLINE void store(Four v, std::array<float, 4>& lanes) { lanes = v.lanes; }
HWY_INLINE Four splat(float x) { return {{x, x, x, x}}; }
HWY_INLINE Four operator+(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return x + y; });
}
HWY_INLINE Four operator-(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return x - y; });
}
HWY_INLINE Four operator*(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return x * y; });
}
HWY_INLINE Four operator/(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return x / y; });
}
HWY_INLINE Four least(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return x < y ? x : y; });
}
HWY_INLINE Four most(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return x > y ? x : y; });
}
HWY_INLINE Four magnitude(Four v) {
  return each_lane(v, v, [](float x, float) { return std::abs(x); });
}
HWY_INLINE Four root(Four v) {
  return each_lane(v, v, [](float x, float) { return std::sqrt(x); });
}
HWY_INLINE Four by_sign(Four sign, Four if_negative, Four otherwise) {
  for (std::size_t i = 0; i < 4; ++i) {
    if (std::signbit(sign.lanes[i])) otherwise.lanes[i] = if_negative.lanes[i];
  }
  return otherwise;
}

HWY_INLINE Four least_by_bits(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return std::bit_cast<int>(x) < std::bit_cast<int>(y) ? x : y; });
}
HWY_INLINE Four most_by_bits(Four a, Four b) {
  return each_lane(a, b, [](float x, float y) { return std::bit_cast<int>(x) > std::bit_cast<int>(y) ? x : y; });
}

HWY_INLINE unsigned lanes_at_most(Four a, Four b) {
  unsigned bits = 0;
  for (unsigned i = 0; i < 4; ++i) bits |= static_cast<unsigned>(a.lanes[i] <= b.lanes[i]) << i;
  return bits;
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using FourTag = hn::FixedTag<float, 4>;
using Four = hn::Vec<FourTag>;

HWY_INLINE Four load(const std::array<float, 4>& lanes) { return hn::LoadU(FourTag(), lanes.data()); }
HWY_INLINE void store(Four v, std::array<float, 4>& lanes) { hn::StoreU(v, FourTag(), lanes.data()); }
HWY_INLINE Four splat(float x) { return hn::Set(FourTag(), x); }

// These serve vectors of any width.

HWY_INLINE auto least(auto a, auto b) { return hn::Min(a, b); }
HWY_INLINE auto most(auto a, auto b) { return hn::Max(a, b); }
HWY_INLINE auto magnitude(auto v) { return hn::Abs(v); }
HWY_INLINE auto root(auto v) { return hn::Sqrt(v); }

/// Chooses by the sign bit.
template <typename V>
HWY_INLINE V by_sign(V sign, V if_negative, V otherwise) {
  return hn::IfNegativeThenElse(sign, if_negative, otherwise);
}

template <typename V>
HWY_INLINE auto bits_of(V v) {
  return hn::BitCast(hn::RebindToSigned<hn::DFromV<V> >(), v);
}

/// Comparing floats as integers takes a quarter of the time. It errs only in the order of two negative numbers.
template <typename V>
HWY_INLINE V least_by_bits(V a, V b) {
  return hn::BitCast(hn::DFromV<V>(), hn::Min(bits_of(a), bits_of(b)));
}
template <typename V>
HWY_INLINE V most_by_bits(V a, V b) {
  return hn::BitCast(hn::DFromV<V>(), hn::Max(bits_of(a), bits_of(b)));
}

/// A bit for each lane of `mask` that is set.
HWY_INLINE unsigned lanes_of(auto tag, auto mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(tag, mask, bits.data());
  return bits[0];
}

template <typename V>
HWY_INLINE unsigned lanes_at_most(V a, V b) {
  return lanes_of(hn::DFromV<V>(), a <= b);
}

#endif

/// Removes the lowest set bit of `lanes` and returns its position.
HWY_INLINE std::uint32_t take_lane(unsigned& lanes) {
  const auto lane = static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes));
  lanes &= lanes - 1;
  return lane;
}

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
