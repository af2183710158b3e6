#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "dynamics/continuous/paths.h"

namespace impinge::detail {

/// Position projection, by nonlinear Gauss-Seidel: shifts the ends of paths out of the overlaps that they would make.
///
/// The solver holds each lever and normal still, so a body that goes far for its size ends the step inside another, and
/// so may one that was carried along. Were it left there, it could stay wedged, and the springs would later lift it at
/// no cost in energy. It holds only buffers.
class Depenetration {
 public:
  /// After the sweep. Crowded bodies are only lifted out of static ones.
  void apply(const WorldData& world, std::span<const std::uint32_t> bodies, Paths& paths, const StepSettings& settings,
             const Executor& executor);

 private:
  struct Suspect {
    std::uint32_t body = 0;
    bool may_be_in_ground = false;
    bool may_be_in_others = false;  ///< that are not static
    bool is_sunk = false;           ///< in one of those
  };

  struct Visits {
    std::uint8_t count = 0;
    bool is_queued = false;
  };

  /// A body's visits so far, its mass and its index: a heavy one moves only if a light one could not.
  using Turn = std::tuple<std::uint8_t, double, std::uint32_t>;

  std::vector<Suspect> suspects_;
  std::vector<Visits> visits_;  // by body index
  std::vector<Turn> queue_;     // a heap
};

}  // namespace impinge::detail
