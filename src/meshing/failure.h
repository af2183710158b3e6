#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <utility>

#include "impinge/base/result.h"

namespace impinge::meshing {

/// A detailed pump has 200,000.
inline constexpr std::size_t max_triangles = 5'000'000;

/// The points on one curve, or the pieces in it. A railway of 100 km needs 100,000.
inline constexpr std::size_t max_curve_points = 1'000'000;

/// Why a shape cannot be meshed. Nearly every step can fail and none can recover, so this is thrown; whoever asks for
/// a whole shape turns it back into a `Result`.
class Failure : public std::exception {
 public:
  explicit Failure(Error error, bool for_no_size = false) : error_(std::move(error)), for_no_size_(for_no_size) {}

  const Error& error() const { return error_; }
  bool is_for_no_size() const { return for_no_size_; }
  const char* what() const noexcept override { return error_.message.c_str(); }

 private:
  Error error_;
  bool for_no_size_;
};

[[noreturn]] inline void fail(std::string cause) { throw Failure({std::move(cause), ErrorCode::bad_input}); }

/// For a shape that is certain to take up no room.
[[noreturn]] inline void fail_for_no_size(std::string cause) { throw Failure({std::move(cause)}, true); }

/// For valid input that is past a limit.
[[noreturn]] inline void refuse(std::string cause) { throw Failure({std::move(cause), ErrorCode::unsupported}); }

/// Counts are doubles here, so that an absurd one cannot wrap round.
inline void limit_triangles(double count) {
  if (!(count <= max_triangles)) refuse("it needs more than " + std::to_string(max_triangles) + " triangles");
}

inline void limit_curve_points(double count) {
  if (!(count <= max_curve_points)) refuse("a curve needs more than " + std::to_string(max_curve_points) + " points");
}

}  // namespace impinge::meshing
