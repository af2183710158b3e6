#pragma once

#include <cmath>

#include "spatial/quick_arithmetic.h"

#if defined(__SSE2__) || defined(_M_X64)
#define IMPINGE_SSE2
#include <emmintrin.h>
#endif

// The same sum for two things at once. Each lane gets the bits that a plain double would. Every x86-64 has
// SSE2, so this needs no choice at run time; elsewhere it is left to the compiler to pair the lanes.

namespace impinge::detail {

#ifdef IMPINGE_SSE2
struct Two {
  __m128d lanes;

  Two() = default;
  Two(double first, double second) : lanes(_mm_set_pd(second, first)) {}
  explicit Two(__m128d both) : lanes(both) {}

  double operator[](int i) const { return _mm_cvtsd_f64(i == 0 ? lanes : _mm_unpackhi_pd(lanes, lanes)); }
  friend Two operator+(Two a, Two b) { return Two(_mm_add_pd(a.lanes, b.lanes)); }
  friend Two operator-(Two a, Two b) { return Two(_mm_sub_pd(a.lanes, b.lanes)); }
  friend Two operator*(Two a, Two b) { return Two(_mm_mul_pd(a.lanes, b.lanes)); }
  friend Two operator/(Two a, Two b) { return Two(_mm_div_pd(a.lanes, b.lanes)); }
};

inline Two magnitudes(Two v) { return Two(_mm_andnot_pd(_mm_set1_pd(-0.0), v.lanes)); }
inline Two lesser(Two a, Two b) { return Two(_mm_min_pd(a.lanes, b.lanes)); }
inline Two greater(Two a, Two b) { return Two(_mm_max_pd(a.lanes, b.lanes)); }
inline Two swapped(Two v) { return Two(_mm_shuffle_pd(v.lanes, v.lanes, 1)); }

/// A bit for each lane in which `a < b`.
inline unsigned lanes_less(Two a, Two b) {
  return static_cast<unsigned>(_mm_movemask_pd(_mm_cmplt_pd(a.lanes, b.lanes)));
}

/// `a < b ? yes : no` in each lane.
inline Two if_less(Two a, Two b, Two yes, Two no) {
  const __m128d less = _mm_cmplt_pd(a.lanes, b.lanes);
  return Two(_mm_or_pd(_mm_and_pd(less, yes.lanes), _mm_andnot_pd(less, no.lanes)));
}
#else
struct Two {
  double first, second;

  double operator[](int i) const { return i == 0 ? first : second; }
  friend Two operator+(Two a, Two b) { return {a.first + b.first, a.second + b.second}; }
  friend Two operator-(Two a, Two b) { return {a.first - b.first, a.second - b.second}; }
  friend Two operator*(Two a, Two b) { return {a.first * b.first, a.second * b.second}; }
  friend Two operator/(Two a, Two b) { return {a.first / b.first, a.second / b.second}; }
};

inline Two magnitudes(Two v) { return {std::abs(v.first), std::abs(v.second)}; }
inline Two lesser(Two a, Two b) { return {lesser(a.first, b.first), lesser(a.second, b.second)}; }
inline Two greater(Two a, Two b) {
  return {a.first > b.first ? a.first : b.first, a.second > b.second ? a.second : b.second};
}
inline Two swapped(Two v) { return {v.second, v.first}; }
inline unsigned lanes_less(Two a, Two b) { return (a.first < b.first ? 1U : 0U) | (a.second < b.second ? 2U : 0U); }
inline Two if_less(Two a, Two b, Two yes, Two no) {
  return {a.first < b.first ? yes.first : no.first, a.second < b.second ? yes.second : no.second};
}
#endif

inline Two operator-(double a, Two b) { return Two{a, a} - b; }

struct TwoVectors {
  Two x, y, z;

  static TwoVectors of(const Vec3& a, const Vec3& b) { return {Two{a.x, b.x}, Two{a.y, b.y}, Two{a.z, b.z}}; }

  Vec3 lane(int i) const { return {x[i], y[i], z[i]}; }
  Two inner(const TwoVectors& b) const { return x * b.x + y * b.y + z * b.z; }
  TwoVectors sizes() const { return {magnitudes(x), magnitudes(y), magnitudes(z)}; }
};

}  // namespace impinge::detail
