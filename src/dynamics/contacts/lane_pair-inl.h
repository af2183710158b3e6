// The two bodies of each manifold in a batch, and what an impulse does to them. Included once for each Highway target.

#if defined(IMPINGE_CONTACTS_LANE_PAIR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_CONTACTS_LANE_PAIR_INL_H
#undef IMPINGE_CONTACTS_LANE_PAIR_INL_H
#else
#define IMPINGE_CONTACTS_LANE_PAIR_INL_H
#endif

#include "dynamics/contacts/batch.h"
#include "world/lanes/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

struct Row {
  Real3 a, b;
};

/// The velocities or the travels of one side's bodies.
struct Side {
  Padded linear, angular;
};

HWY_INLINE Side gather_side(const Twist* twists, const std::uint32_t* bodies) {
  return {gather([=](std::size_t lane) -> const PaddedVec3& { return twists[bodies[lane]].linear; }),
          gather([=](std::size_t lane) -> const PaddedVec3& { return twists[bodies[lane]].angular; })};
}

/// Bodies that contacts do not move are shared between threads, so their lanes go to `discarded`.
HWY_INLINE void scatter_side(const Side& side, Twist* twists, const std::uint32_t* bodies, Twist& discarded) {
  Twist* places[lane_count];
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < lane_count; ++lane) places[lane] = twists + bodies[lane];
  if (!hn::AllTrue(Tag{}, side.angular.spare > splat(0))) {
#pragma GCC unroll 4
    for (Twist*& place : places) place = place->angular.spare > 0 ? place : &discarded;
  }
  scatter(side.linear, [&](std::size_t lane) -> PaddedVec3& { return places[lane]->linear; });
  scatter(side.angular, [&](std::size_t lane) -> PaddedVec3& { return places[lane]->angular; });
}

/// Unless `IsSided`, every A stands still, and `a` is never set or read.
template <bool IsSided>
struct Pair {
  Side a, b;

  HWY_INLINE void gather(const Twist* twists, const Batch& batch, Lanes at) {
    if constexpr (IsSided) a = gather_side(twists, &batch.body_a[at.first]);
    b = gather_side(twists, &batch.body_b[at.first]);
  }
  HWY_INLINE void scatter(Twist* twists, const Batch& batch, Lanes at, Twist& discarded) const {
    if constexpr (IsSided) scatter_side(a, twists, &batch.body_a[at.first], discarded);
    scatter_side(b, twists, &batch.body_b[at.first], discarded);
  }

  HWY_INLINE Real inverse_mass() const { return IsSided ? a.linear.spare + b.linear.spare : b.linear.spare; }

  /// The speed along the normal that a unit of impulse along it gives the two centres.
  HWY_INLINE Real normal_mobility(const Batch& batch, Lanes at) const {
    if (batch.locks == nullptr) [[likely]] {
      return inverse_mass();
    }
    const Real3 normal = at.load(batch.normal);
    return dot(normal, multiply(normal, add(at.load(batch.locks->a), at.load(batch.locks->b))));
  }

  /// How much an impulse along `two` changes the spin's part of the speed along `one`.
  HWY_INLINE Real coupling(const Row& one, const Row& two) const {
    return IsSided ? a.angular.spare * dot(one.a, two.a) + dot(one.b, two.b) : dot(one.b, two.b);
  }

  HWY_INLINE Real3 relative() const { return IsSided ? subtract(b.linear.xyz, a.linear.xyz) : b.linear.xyz; }
  HWY_INLINE Real spin_along(const Row& row) const {
    return IsSided ? dot(row.b, b.angular.xyz) - dot(row.a, a.angular.xyz) : dot(row.b, b.angular.xyz);
  }

  HWY_INLINE void push(const Batch& batch, Lanes at, const Real3& impulse) {
    if (batch.locks != nullptr) [[unlikely]] {
      if constexpr (IsSided) a.linear.xyz = subtract(a.linear.xyz, multiply(impulse, at.load(batch.locks->a)));
      b.linear.xyz = add(b.linear.xyz, multiply(impulse, at.load(batch.locks->b)));
      return;
    }
    if constexpr (IsSided) a.linear.xyz = subtract(a.linear.xyz, scale(impulse, a.linear.spare));
    b.linear.xyz = add(b.linear.xyz, scale(impulse, b.linear.spare));
  }
  HWY_INLINE void turn(const Row& row, Real impulse) {
    if constexpr (IsSided) a.angular.xyz = subtract(a.angular.xyz, scale(row.a, impulse * a.angular.spare));
    b.angular.xyz = add(b.angular.xyz, scale(row.b, impulse));
  }
};

HWY_INLINE Row load_row(const WideRow& row, Lanes at) { return {at.load(row.a), at.load(row.b)}; }

HWY_INLINE void slide(const Batch& batch, Lanes at, auto& pair, Real along_u, Real along_v) {
  const WideFriction& friction = *batch.friction;
  pair.push(batch, at,
            add(scale(at.load(friction.tangents[0]), along_u), scale(at.load(friction.tangents[1]), along_v)));
  pair.turn(load_row(friction.slide_rows[0], at), along_u);
  pair.turn(load_row(friction.slide_rows[1], at), along_v);
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
