#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/joints/joint_response.h"
#include "dynamics/solver/constraint.h"
#include "impinge/dynamics/step.h"
#include "world/world_data.h"

namespace impinge::detail {

/// The hits of one step: their bounces, which come before the solver, and their events. It holds only buffers.
class Hits {
 public:
  /// Notes the pairs that are about to meet, and changes the velocities of the bodies that bounce. It leaves out the
  /// contacts of a body in flight with ground that it will only pass close by.
  void begin(WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
             std::span<JointBatch> joints, const StepSettings& settings, const Executor& executor);

  /// After the solver: raises an event for each pair that did meet, and gives this step's begin events their impulses.
  /// `pushed` is by patch.
  void finish(WorldData& world, std::span<const double> pushed);

 private:
  /// One point of contact.
  struct Row {
    std::uint32_t constraint = 0;
    Vec3 point, normal;
    Vec3 turn_a, turn_b;     ///< lever × normal
    Vec3 spin_a, spin_b;     ///< the angular velocity that a unit of impulse gives
    double mass = 0;         ///< along the normal
    double least_speed = 0;  ///< closing faster than this, it is a hit
    double restitution = 0;  ///< its own
    double impulse = 0;      ///< in this round
    bool is_touching = false;
    bool is_active = false;  ///< in this round
  };

  struct Meeting {
    ContactEvent event;
    std::uint32_t record = 0;
  };

  bool note_meeting(WorldData& world, std::span<Constraint> of_pair, const StepSettings& settings);
  void list_rows(const WorldData& world, std::span<const Constraint> constraints, const StepSettings& settings);
  void weigh_linked_rows(WorldData& world, std::span<const Constraint> constraints);
  static double closing_speed(const WorldData& world, const Constraint& contact, const Row& row);
  void exchange(WorldData& world, const Constraint& contact, const Vec3& impulse, const Vec3& spin_a,
                const Vec3& spin_b);
  bool bounce_once(WorldData& world, std::span<const Constraint> constraints, int passes);
  void rub(WorldData& world, const Constraint& contact, std::span<const Row> rows);

  std::vector<std::uint8_t> kinds_;        // by constraint
  std::vector<std::uint8_t> is_stirring_;  // by body index; 0 between steps
  std::vector<Row> rows_;
  std::vector<double> restitutions_;  // by body index, the most of a hit that reaches it; otherwise 0
  std::vector<double> bounced_;       // by record, the impulse so far; 0 between steps
  std::vector<Meeting> meetings_;
  JointResponse joints_;
  bool feels_joints_ = false;
  bool has_bounced_ = false;
};

}  // namespace impinge::detail
