#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "dynamics/contacts/hit_region.h"
#include "dynamics/solver/tiers.h"
#include "impinge/dynamics/step.h"

namespace impinge::detail {

/// Stops the hits with no restitution on a body that something else holds, one island at a time.
///
/// The solver would take several sub-steps to pass such a hit on, and warm-start each with an impulse that is no longer
/// needed. The striker would leave with a seventh of its speed, and a heavy one with more. It holds only buffers.
class PlasticHits {
 public:
  void make_room(const WorldData& world);

  /// Such an island is solved whole, with its joints.
  static bool is_small(const Tiers::Island& island);

  /// In a heap that churns only a ram's hit is, and on a link only one in a small island.
  static bool is_affordable(const WorldData& world, const Constraint& hit, const Tiers& tiers);

  /// From 0 to 1: how squarely a joint or another contact holds one of the two bodies against the hit. The solver's
  /// rebound grows with it. `normal` is the hit's, in the world frame.
  static double backing(const WorldData& world, const Constraint& hit, const Vec3& normal);

  /// `contacts` are the island's, by rising record, and `hits` those of them that are due.
  void solve(WorldData& world, std::span<const Constraint> contacts, std::span<const Constraint> hits,
             const Tiers::Island& island, Impulses& impulses, const StepSettings& settings);

 private:
  /// A body that hits a much lighter one, which something holds; and its true mass.
  using Ram = std::pair<std::uint32_t, BodyMass>;

  /// Of the bodies of the region.
  struct Momenta {
    double of_rams = 0;    ///< the sum of the sizes of their changes
    double of_others = 0;  ///< likewise
    Vec3 taken;            ///< by the others, in all
  };

  double find_rams(const WorldData& world, std::span<const Constraint> hits);
  Momenta momenta(const WorldData& world) const;
  bool stop(const HitRegion::Scene& scene, std::span<const Constraint> seeds, bool is_driven, double lightening);
  bool stop_lightened(const HitRegion::Scene& scene, std::span<const Constraint> seeds, bool is_driven,
                      double lightening);

  HitRegion region_;
  std::vector<Ram> rams_;                         // by rising index
  std::vector<Constraint> of_rams_, plain_hits_;  // an island's hits
  std::vector<Constraint> others_;                // an island's contacts, but for the hits of its rams
};

}  // namespace impinge::detail
