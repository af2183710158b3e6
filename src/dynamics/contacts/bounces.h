#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/impulses.h"
#include "dynamics/pull.h"
#include "impinge/dynamics/step.h"

namespace impinge::detail {

/// The closing speed past which the solver would slow a point of one contact. Its last pass looks one sub-step past the
/// end of the step.
class HitSpeed {
 public:
  HitSpeed(const WorldData& world, const Constraint& contact, const StepSettings& settings)
      : time_(settings.dt + settings.dt / settings.substeps),
        fall_(std::sqrt(std::max(squared_pull(world, contact.a, settings.gravity),
                                 squared_pull(world, contact.b, settings.gravity))) *
              settings.dt) {}

  /// It is at least `least`.
  double operator()(const PatchPoint& point, double least) const {
    return std::max(least, -point.depth / time_ - fall_);
  }

 private:
  double time_;
  double fall_;  // the speed that a step adds
};

/// Raises the event, unless the pair touches already.
void begin_to_touch(WorldData& world, std::uint32_t record, const ContactEvent& event);

/// Changes the velocities of the bodies that bounce, one island at a time. It holds only buffers.
class Bounces {
 public:
  void make_room(const WorldData& world);

  /// For each contact that is about to bounce.
  void start_at(const WorldData& world, const Constraint& contact);

  /// `contacts` are those of an island in which some bounce starts. Returns false if some are still closing.
  bool solve(WorldData& world, std::span<const Constraint> contacts, bool has_joints, Impulses& impulses,
             const StepSettings& settings);

 private:
  struct Point {
    std::uint32_t contact = 0;
    Vec3 place;
    ImpulseRow row;          ///< along the normal
    double least_speed = 0;  ///< closing faster than this, it is a hit
    double restitution = 0;  ///< its own
    double speed = 0;        ///< of closing, before this round
    double impulse = 0;      ///< in this round
    bool is_touching = false;
    bool is_active = false;  ///< in this round
  };

  void reach(const Constraint& contact, double restitution);
  double reached(const Constraint& contact) const;
  void list_points(const WorldData& world, std::span<const Constraint> contacts, const StepSettings& settings);
  bool bounce_once(WorldData& world, std::span<const Constraint> contacts, Impulses& impulses, int passes);
  static void rub(WorldData& world, const Constraint& contact, std::span<const Point> points, Impulses& impulses);

  std::vector<Point> points_;
  std::vector<std::uint8_t> takes_part_;  // by place among the island's contacts
  std::vector<double> restitutions_;      // by body index, the most of a hit that reaches it; otherwise 0
};

}  // namespace impinge::detail
