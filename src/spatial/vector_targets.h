#pragma once

// Include this before Highway. It leaves SSE4, AVX2, NEON and the portable fallback: wider targets gain nothing on
// four-wide nodes, and each one lengthens the build.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
