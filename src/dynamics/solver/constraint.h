#pragma once

#include <cstddef>
#include <cstdint>

namespace impinge::detail {

/// Each kind has a solver of its own, which `Solver` calls. Islands and colours treat all kinds alike.
enum class ConstraintKind : std::uint8_t { contact };
inline constexpr std::size_t constraint_kinds = 1;

/// The solver's unit: something that acts between two bodies during one step.
struct Constraint {
  static constexpr std::uint32_t none = 0xffffffff;
  static constexpr std::size_t largest_size = 4;

  std::uint32_t source = none;  ///< where its kind keeps it from step to step: for a contact, its patch
  std::uint32_t a = 0;          ///< a body's index
  std::uint32_t b = 0;          ///< a dynamic body's
  std::uint8_t size = 0;        ///< those of one size cost the same, and share batches: for a contact, its points
  bool two_sided = false;       ///< `a` is dynamic too
  ConstraintKind kind = ConstraintKind::contact;
};

}  // namespace impinge::detail
