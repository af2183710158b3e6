#pragma once

#include <cstdio>
#include <cstdlib>

// IMPINGE_ASSERT states what the code itself guarantees, never what a user must give: bad input gets a `Result`.
// The tests' builds check it. Elsewhere the condition is compiled but never run, so it may be slow.
#ifdef IMPINGE_ASSERTIONS
#define IMPINGE_ASSERT(...) \
  ((__VA_ARGS__) ? void() : ::impinge::detail::assertion::fail(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define IMPINGE_ASSERT(...) static_cast<void>(false && (__VA_ARGS__))
#endif

namespace impinge::detail::assertion {

[[noreturn]] inline void fail(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: a fault in Impinge: this should hold: %s\n", file, line, condition);
  std::abort();
}

}  // namespace impinge::detail::assertion
