#pragma once

#include <cstdint>
#include <vector>

#include "dynamics/solver/constraint.h"
#include "world/world_data.h"

namespace impinge::detail {

/// Passes weights down through a heap, to foresee how far each body will sink on its springs. It holds only buffers.
class Burdens {
 public:
  /// Begins a step, with no contacts.
  void clear(const WorldData& world);

  /// Counts the contact if one of its bodies lies on the other. `up` is a unit vector.
  void add(const WorldData& world, const Constraint& contact, const Vec3& up);

  /// Calls `visit(body, sinking)` for the bodies that lie on something. The unit is what a body's own weight presses it
  /// into the ground.
  void weigh(FunctionRef<void(std::uint32_t, double)> visit);

 private:
  struct Support {
    double height = 0;  ///< of the upper body
    std::uint32_t upper = 0, lower = 0;
    std::uint32_t order = 0;
    double stiffness = 0;  ///< in proportion to the reduced mass
  };

  struct Burden {
    double mass = 0;       ///< its own, and its share of what lies on it
    double stiffness = 0;  ///< of all its supports
    double sinking = 0;
  };

  std::vector<Support> supports_;
  std::vector<Burden> burdens_;  // by body index
};

}  // namespace impinge::detail
