#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include "dynamics/joints/joint_batch.h"
#include "dynamics/solver/movers.h"

// From the world into one lane of a batch.

namespace impinge::detail {

template <typename Numbers>
inline constexpr std::size_t numbers_in = sizeof(Numbers) / 8;

/// One lane of an array of `Whole`, whose every number is a vector.
template <typename Whole>
struct LaneOf {
  double* numbers;
  std::size_t lane, width;

  /// `Part` is a base of `Whole`, and so comes first in it.
  template <typename Part>
  void put(std::size_t index, const Part& part) const {
    const auto held = std::bit_cast<std::array<double, numbers_in<Part>>>(part);
    for (std::size_t i = 0; i < held.size(); ++i) first_of(index)[i * width] = held[i];
  }

  template <typename Part>
  Part get(std::size_t index) const {
    std::array<double, numbers_in<Part>> held;
    for (std::size_t i = 0; i < held.size(); ++i) held[i] = first_of(index)[i * width];
    return std::bit_cast<Part>(held);
  }

  double* first_of(std::size_t index) const { return numbers + index * numbers_in<Whole> * width + lane; }
};

struct BatchLane {
  BatchLane(const JointBatch& batch, std::size_t lane, std::size_t width)
      : of(*batch.lanes[lane]),
        links{batch.links, lane, width},
        joints{batch.joints, lane, width},
        rows{batch.rows, lane, width} {}

  const Articulation& of;
  LaneOf<LinkOf<Scalars>> links;
  LaneOf<JointOf<Scalars>> joints;
  LaneOf<RowOf<Scalars>> rows;
};

/// The mass of a link with all that lies beyond it, and its first two moments about the articulation's origin.
struct Heft {
  double mass = 0;
  Vec3 first;
  double second = 0;
};

/// Where a link stands as the step begins, from the articulation's origin.
LinkPlace<Scalars> place_of(const WorldData& world, const Articulation& of, std::size_t link);

/// See `JointGiven::give_a`.
double give_of(const WorldData& world, BodyId body, const Pose& frame);

/// `slots` is the lane's first, and `hefts` has room for its links. `settings` are those of its tier. With no
/// `movers`, the slots count the links and lanes, and hold angular velocities as they are.
void fill_lane(const BatchLane& lane, std::uint32_t* slots, std::span<Heft> hefts, const WorldData& world,
               const Movers* movers, const StepSettings& settings);

}  // namespace impinge::detail
