#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/impulses.h"
#include "impinge/dynamics/step.h"

namespace impinge::detail {

/// The contacts that a hit with no restitution reaches, and the impulses that stop it there. The region grows outward
/// for as long as the bodies at its rim take on speed. It holds only buffers.
class HitRegion {
 public:
  /// What stays the same during one solve.
  struct Scene {
    WorldData& world;
    std::span<const Constraint> contacts;  ///< of the island, by rising record
    Impulses& impulses;
    const StepSettings& settings;
    bool has_joints = false;  ///< otherwise the region ends short of any link
  };

  struct Member {
    std::uint32_t body = 0;
    Vec3 velocity;          ///< before the hit
    BodyVelocity last;      ///< before the last extrapolation
    bool is_inner = false;  ///< the region has all its contacts
  };

  /// Of one pass.
  struct Progress {
    double largest = 0;  ///< the change of any point's speed
    double moved = 0;    ///< the sum of the changes of the normal impulses
  };

  void make_room(const WorldData& world);

  /// Takes in all the contacts of the bodies of `seeds`.
  void start(const Scene& scene, std::span<const Constraint> seeds);

  /// Takes in those of each body at the rim whose velocity has changed by more than `least`. Returns whether any has.
  bool grow(const Scene& scene, double least);

  /// The highest speed at which a point closes, and the same for the points on kinematic bodies.
  std::array<double, 2> closing_speeds(const WorldData& world) const;

  /// A solve ends on one of these, since `extrapolate` may leave the friction cone.
  Progress relax(const Scene& scene);
  void extrapolate(const Scene& scene);

  /// Each solve ends with one of these two. The events are told `factor` times the impulses.
  void keep(const Scene& scene, double factor);
  void undo(const Scene& scene);

  std::size_t size() const { return points_.size(); }
  std::span<const Member> members() const { return members_; }

 private:
  /// In each `Vec3`, x is along the normal, and y and z are along the tangents.
  struct Point {
    const Constraint* contact = nullptr;
    std::array<ImpulseRow, 3> rows;
    double friction = 0;
    Vec3 aim;  ///< the speeds to reach
    Vec3 impulse;
    Vec3 change;  ///< of the impulse, in the last pass
    Vec3 step;    ///< the same, in the extrapolation before that
  };

  Member& member_for(const WorldData& world, std::uint32_t body);
  void add_contacts_of(const Scene& scene, std::uint32_t body);
  void add_points(const Scene& scene, const Constraint& contact);
  static void push(const Scene& scene, Point& point, const Vec3& impulse);
  static double relax(const Scene& scene, Point& point);

  std::vector<Point> points_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> places_;   // by body index: in `members_`, if that one is of this body
  std::vector<std::uint32_t> records_;  // of one body
  double run_up_ = 0;                   // the passes since the extrapolation last started afresh
};

}  // namespace impinge::detail
