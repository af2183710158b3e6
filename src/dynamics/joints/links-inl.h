// The links' inertia and motion, and their way to and from the movers. Included once for each Highway target.

#if defined(IMPINGE_JOINTS_LINKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_LINKS_INL_H
#undef IMPINGE_JOINTS_LINKS_INL_H
#else
#define IMPINGE_JOINTS_LINKS_INL_H
#endif

#include "dynamics/joints/linkage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

inline void measure_inertia(const Linkage& linkage) {
  for_each_link(linkage, [](const LinkLayout& layout, Link& link) {
    const AxisLocks& lock = layout.lock;
    const Real33 axes = to_matrix(link.rotation);
    link.shifting = splat(lock.x ? 0 : 1, lock.y ? 0 : 1, lock.z ? 0 : 1) * link.inverse_mass;
    link.turning = axes * link.inverse_inertia * transposed(axes);
    const bool turn_locks[] = {lock.rx, lock.ry, lock.rz};
    for (int axis = 0; axis < 3; ++axis) {
      if (!turn_locks[axis]) continue;
      const Real3 along = column(link.turning, axis);
      const Real33 rest = diagonal(splat(axis == 0 ? 0 : 1, axis == 1 ? 0 : 1, axis == 2 ? 0 : 1));
      link.turning =
          rest * (link.turning - outer(along, along) * ratio_or_zero(splat(1), coordinate(along, axis))) * rest;
    }
    link.eased = link.turning;
  });
}

HWY_INLINE Real6 velocity_from(const Link& link, const Real6& impulse) {
  return {multiply(link.shifting, impulse.linear), link.eased * impulse.angular};
}

/// Where each link would fly freely in a sub-step, by the midpoint rule on Euler's equations.
inline void look_ahead(const Linkage& linkage) {
  const Real h = splat(linkage.h);
  for_each_link(linkage, [&](const LinkLayout& layout, Link& link) {
    link.ahead.centre = link.centre + link.velocity.linear * h;
    if (layout.is_ground || layout.lock.rx || layout.lock.ry || layout.lock.rz) {
      link.ahead.rotation = normalized(turn_by(link.velocity.angular * h) * link.rotation);
      link.spin_ahead = link.velocity.angular;
      return;
    }
    const Real3 spin = rotate(inverse(link.rotation), link.velocity.angular);
    const Real3 momentum = link.inertia * spin;
    // The iteration converges only below about a radian in a sub-step, so the drift fades out there.
    const Real square = dot(spin, spin) * h * h;
    const Real half = h * splat(0.5) / (splat(1) + square * square);
    Real3 middle = spin + link.inverse_inertia * cross(momentum, spin) * half;
    middle = spin + link.inverse_inertia * cross(link.inertia * middle, middle) * half;
    const Real3 after = middle + middle - spin;
    const Real energy = dot(after, link.inertia * after);
    const Real kept = pick(is_positive(energy), hn::Sqrt(ratio_or_zero(dot(spin, momentum), energy)), splat(1));
    link.ahead.rotation = normalized(link.rotation * turn_by(middle * h));
    link.spin_ahead = rotate(link.ahead.rotation, after * kept);
  });
}

inline void go_ahead(const Linkage& linkage) {
  for_each_link(linkage, [](const LinkLayout&, Link& link) {
    link.centre = link.ahead.centre;
    link.rotation = link.ahead.rotation;
    link.velocity.angular = link.spin_ahead;
  });
}

/// A link's velocity as the movers hold it.
struct MoverVelocity {
  Twist* twists;
  const std::uint32_t* slots;
  Padded linear, angular;
};

HWY_INLINE MoverVelocity mover_of(const Linkage& linkage, std::size_t link) {
  Twist* twists = linkage.context.velocities;
  const std::uint32_t* slots = linkage.batch.slots + link * lane_count;
  return {twists, slots, gather([=](std::size_t lane) -> const PaddedVec3& { return twists[slots[lane]].linear; }),
          gather([=](std::size_t lane) -> const PaddedVec3& { return twists[slots[lane]].angular; })};
}

/// The movers begin a sub-step with all that constraints did in the last. That is a warm start for the contacts, but
/// the joints are solved from nothing, so with `undoes` their part is taken out again.
inline void take_velocities(const Linkage& linkage, bool undoes) {
  for (std::size_t i = 0; i < linkage.shape.links.size(); ++i) {
    Link& link = linkage.links[i];
    const MoverVelocity mover = mover_of(linkage, i);
    Real6 given{mover.linear.xyz, mover.angular.xyz};
    if (undoes) given = minus(given, link.applied);
    link.start = link.velocity = {given.linear, link.from_spin * given.angular};
  }
}

inline void give_velocities(const Linkage& linkage, bool undoes) {
  for (std::size_t i = 0; i < linkage.shape.links.size(); ++i) {
    if (linkage.shape.links[i].is_ground) continue;
    Link& link = linkage.links[i];
    const Real6 gained = minus(link.velocity, link.start);
    const Real6 change{gained.linear, link.to_spin * gained.angular};
    const Real6 added = undoes ? minus(change, link.applied) : change;
    link.applied = undoes ? change : plus(link.applied, change);
    const MoverVelocity mover = mover_of(linkage, i);
    // Adding zero makes any -0 a 0: its sign may depend on the work that other lanes asked for.
    scatter({mover.linear.xyz + added.linear + splat(0, 0, 0), mover.linear.spare},
            [&](std::size_t lane) -> PaddedVec3& { return mover.twists[mover.slots[lane]].linear; });
    scatter({mover.angular.xyz + added.angular + splat(0, 0, 0), mover.angular.spare},
            [&](std::size_t lane) -> PaddedVec3& { return mover.twists[mover.slots[lane]].angular; });
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
