#include <algorithm>

#include "dynamics/solver/mover_parts.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/mover_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "world/lanes/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

/// `matrix(lane)` is that lane's `Mat3`, which is symmetric.
HWY_INLINE Real33 gather_symmetric(auto matrix) {
  const Real3 x = gather(matrix).xyz;
  const auto [y, corner] = gather([&](std::size_t lane) -> const Vec3& { return matrix(lane).y; });
  const Real last = gather([&](std::size_t lane) -> const double& { return matrix(lane).y.z; }).spare;
  return {x, y, {corner, y.z, last}};
}

/// As `cholesky`.
HWY_INLINE Real33 root_of(const Real33& m) {
  const Real zero = splat(0);
  const auto root = [](Real pivot) __attribute__((always_inline)) HWY_ATTR { return hn::Sqrt(positive_part(pivot)); };
  const Real xx = root(m.x.x);
  const Real per_x = ratio_or_zero(splat(1), xx);
  const Real3 x{xx, m.x.y * per_x, m.x.z * per_x};
  const Real yy = root(m.y.y - x.y * x.y);
  const Real yz = ratio_or_zero(m.y.z - x.y * x.z, yy);
  return {x, {zero, yy, yz}, {zero, zero, root(m.z.z - x.z * x.z - yz * yz)}};
}

HWY_INLINE Real33 crossed(const Real3& v, const Real33& m) { return {cross(v, m.x), cross(v, m.y), cross(v, m.z)}; }

/// What a step of free spinning adds to the angular velocity, in the body's own frame.
///
/// This is the implicit midpoint rule on Euler's equations, which keeps the energy and the size of the momentum. The
/// energy is kept even for a spin too fast for `dt`.
HWY_INLINE Real3 drift_of(const Real33& inertia, const Real33& inverse_inertia, const Real3& spin, Mask tumbles,
                          double dt) {
  const Real3 momentum = inertia * spin;
  const Real square = dot(spin, spin) * splat(dt * dt);
  // Below this, the midpoint is the start to a hundred-millionth.
  const Mask is_brisk = both(tumbles, square >= splat(1e-8));
  Real3 drift = inverse_inertia * cross(momentum, spin) * splat(dt);
  if (any(is_brisk)) {
    // The rule is true to Cayley's rotation, which falls short of its angle by a twelfth of the square.
    const Real half = splat(dt / 2) + smaller(square, splat(1)) * splat(dt / 24);
    const Real33 unit = diagonal(splat(1, 1, 1));
    // One step of Newton's method leaves an error of the fourth order in the angle turned.
    const Mask is_fast = both(tumbles, square >= splat(0.01));
    Real3 middle = spin;
    for (int step = 0; step < (any(is_fast) ? 2 : 1); ++step) {
      const Real3 midway = inertia * middle;
      const Real33 slope = inertia + (crossed(middle, inertia) - crossed(midway, unit)) * half;
      const Real3 next = middle - inverse(slope) * (inertia * (middle - spin) + cross(middle, midway) * half);
      middle = step == 0 ? next : pick(is_fast, next, middle);
    }
    const Real3 after = middle + middle - spin;
    drift = pick(is_brisk, after * hn::Sqrt(dot(spin, momentum) / dot(after, inertia * after)) - spin, drift);
  }
  return pick(both(tumbles, dot(drift, drift) < splat(Aabb::unbounded)), drift, splat(0, 0, 0));
}

/// See tumbling.h. `kick` is what a step of its torque adds to the spin.
HWY_INLINE Mask whirls(const Real33& inertia, const Real3& spin, const Real3& half_drift, const Real3& kick,
                       double dt) {
  // In radians a step: the turn, and the turn times half the drift's share of the spin.
  constexpr double least_turn = 0.25;
  constexpr double least_drift = 0.02;
  constexpr double least_kick = 0.001;  // as a share of the spin
  const Real squared_turn = dot(spin, spin) * splat(dt * dt);
  const Mask drifts = dot(half_drift, inertia * half_drift) * squared_turn >
                      dot(spin, inertia * spin) * splat(least_drift * least_drift);
  return either(either(squared_turn > splat(least_turn * least_turn), drifts),
                dot(kick, kick) > dot(spin, spin) * splat(least_kick * least_kick));
}

HWY_INLINE Mask is_isotropic(const Real33& m) {
  const Real spread =
      hn::Abs(m.x.x - m.y.y) + hn::Abs(m.x.x - m.z.z) + hn::Abs(m.x.y) + hn::Abs(m.x.z) + hn::Abs(m.y.z);
  return spread == splat(0);
}

/// Here the lanes are the coordinates of one vector, from `first` on. Its `spare` is never changed.
struct Coordinates {
  std::size_t first;

  HWY_INLINE Real load(const PaddedVec3& from) const {
    return hn::Load(Tag{}, reinterpret_cast<const double*>(&from) + first);
  }
  HWY_INLINE Mask are_xyz() const { return hn::FirstN(Tag{}, 3 - first); }
  HWY_INLINE void store(Real v, PaddedVec3& to) const {
    hn::Store(pick(are_xyz(), v, load(to)), Tag{}, reinterpret_cast<double*>(&to) + first);
  }
};

/// Returns whether the contacts had changed the velocity. They do the same again, as their warm start.
template <bool IsFirst>
HWY_INLINE bool add_gain(PaddedVec3& velocity, PaddedVec3& before, const PaddedVec3& gain) {
  bool was_pushed = false;
  for (Coordinates at{0}; at.first < 3; at.first += lane_count) {
    const Real from_contacts = IsFirst ? splat(0) : at.load(velocity) - at.load(before);
    const Real free = (at.load(velocity) + at.load(gain)) * splat(gain.spare);
    at.store(free + from_contacts, velocity);
    at.store(free, before);
    was_pushed |= any(hn::AndNot(from_contacts == splat(0), at.are_xyz()));
  }
  return was_pushed;
}

template <bool IsFirst>
HWY_INLINE void add_gains(const MoverRun run) {
  for (std::size_t i = 0; i < run.count; ++i) {
    auto& [gain, before] = run.drives[i];
    const bool was_pushed = add_gain<IsFirst>(run.velocities[i].linear, before.linear, gain.linear);
    add_gain<IsFirst>(run.velocities[i].angular, before.angular, gain.angular);
    before.linear.spare = IsFirst ? 0 : before.linear.spare + static_cast<double>(was_pushed);
  }
}

HWY_INLINE void add_travels(const MoverRun run) {
  for (std::size_t i = 0; i < run.count; ++i) {
    auto& [linear, angular] = run.travels[i];
    for (Coordinates at{0}; at.first < 3; at.first += lane_count) {
      at.store(at.load(linear) + at.load(run.velocities[i].linear) * splat(run.substep), linear);
      at.store(at.load(angular) + at.load(run.velocities[i].angular) * splat(run.substep), angular);
    }
  }
}

}  // namespace

void advance_on_target(MoverPass pass, const MoverRun& run) {
  if (pass == MoverPass::travel) return add_travels(run);
  pass == MoverPass::first_forces ? add_gains<true>(run) : add_gains<false>(run);
}

void movers_on_target(std::span<const std::uint32_t> bodies, const MoverLoad& load) {
  for (std::size_t first = 0; first < bodies.size(); first += lane_count) {
    // The last body fills any spare lanes.
    std::size_t places[lane_count];
    Wide is_flown, frictions;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      places[lane] = std::min(first + lane, bodies.size() - 1);
      is_flown[lane] = load.flown->contains(bodies[places[lane]]) ? 1 : 0;
      frictions[lane] = load.colliders[bodies[places[lane]]].friction;
    }
    const auto pose = [&](std::size_t lane) -> const Pose& { return load.poses[bodies[places[lane]]]; };
    const auto mass = [&](std::size_t lane) -> const BodyMass& { return load.masses[bodies[places[lane]]]; };
    const auto movement = [&](std::size_t lane) -> const Movement& { return load.movements[bodies[places[lane]]]; };
    const auto moving = [&](auto Movement::*part) __attribute__((always_inline)) HWY_ATTR {
      return gather([&](std::size_t lane) -> const auto& { return movement(lane).*part; }).xyz;
    };
    const auto put = [&]<typename Whole>(Whole * to, PaddedVec3 Whole::*part, const Real3& xyz, Real spare)
        __attribute__((always_inline)) HWY_ATTR {
      scatter({xyz, spare}, [&](std::size_t lane) -> PaddedVec3& { return to[places[lane]].*part; });
    };

    const RealQuat turn = gather_rotation([&](std::size_t lane) -> const Quat& { return pose(lane).rotation; });
    const Real33 rotation = to_matrix(turn);
    const auto [local_centre, radius] = gather(mass);
    const Real3 angular_velocity = moving(&Movement::angular_velocity);
    const Real margin =
        pick(is_positive(radius), smaller(splat(margin_share) * radius, splat(load.kept_gap)), splat(load.kept_gap));
    const RealQuat midway = normalized({angular_velocity * splat((load.dt - load.substep) / 4), splat(1)});
    put(load.frames, &BodyFrame::rotation, turn.v, turn.w);
    put(load.frames, &BodyFrame::local_centre, local_centre, margin);
    put(load.frames, &BodyFrame::centre, gather(pose).xyz + rotation * local_centre,
        hn::Sqrt(Lanes{0}.load(frictions)));
    put(load.frames, &BodyFrame::axis, rotation.z, splat(0));
    put(load.frames, &BodyFrame::midway_axis, rotate(midway, rotation.z), splat(-1));

    const Real33 inertia = gather_symmetric([&](std::size_t lane) -> const Mat3& { return mass(lane).inertia; });
    const Real33 inverse_inertia =
        gather_symmetric([&](std::size_t lane) -> const Mat3& { return mass(lane).inverse_inertia; });
    const Real33 root = root_of(inverse_inertia);
    const Real33 factor = rotation * root;
    for (int axis = 0; axis < 3; ++axis) {
      scatter({column(factor, axis), splat(0)},
              [&](std::size_t lane) -> PaddedVec3& { return load.factors[places[lane]][axis]; });
    }
    const Real3 spin = transposed_times(rotation, angular_velocity);
    const Mask tumbles = hn::AndNot(is_isotropic(inertia), Lanes{0}.load(is_flown) == splat(0));
    const Real3 half_drift = drift_of(inertia, inverse_inertia, spin, tumbles, load.dt) * splat(0.5);
    // This makes any -0 a 0. A lane that waits for its neighbours would, and the lanes differ between processors.
    const Real3 start = transposed_times(root, inertia * (spin + half_drift)) + splat(0, 0, 0);
    const Real inverse_mass = gather([&](std::size_t lane) -> const double& { return mass(lane).inverse_mass; }).xyz.x;
    put(load.spins, &StartSpin::start, start, splat(0));
    const Real3 torque = transposed_times(factor, moving(&Movement::torque));
    const Real3 kick = root * torque * splat(load.dt);
    put(load.spins, &StartSpin::half_drift, half_drift,
        flag(both(tumbles, whirls(inertia, spin, half_drift, kick, load.dt))));
    put(load.velocities, &Twist::linear, moving(&Movement::velocity) + splat(0, 0, 0), inverse_mass);
    put(load.velocities, &Twist::angular, start, splat(1));

    const auto [linear_damping, angular_damping, gravity_scale] = moving(&Movement::linear_damping);
    const Real substep = splat(load.substep);
    const Real3 pull =
        splat(load.gravity.x, load.gravity.y, load.gravity.z) * gravity_scale + moving(&Movement::force) * inverse_mass;
    scatter({pull * substep, splat(1) / (splat(1) + substep * linear_damping)},
            [&](std::size_t lane) -> PaddedVec3& { return load.drives[places[lane]].gain.linear; });
    scatter({torque * substep, splat(1) / (splat(1) + substep * angular_damping)},
            [&](std::size_t lane) -> PaddedVec3& { return load.drives[places[lane]].gain.angular; });
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(movers_on_target);
HWY_EXPORT(advance_on_target);

static void dispatch_advance(MoverPass pass, const MoverRun& run) {
  HWY_DYNAMIC_DISPATCH(advance_on_target)(pass, run);
}

static void dispatch_movers(std::span<const std::uint32_t> bodies, const MoverLoad& load) {
  HWY_DYNAMIC_DISPATCH(movers_on_target)(bodies, load);
}
}  // namespace batch_lanes

void advance_movers(MoverPass pass, const MoverRun& run) { batch_lanes::dispatch_advance(pass, run); }

void load_movers(std::span<const std::uint32_t> bodies, const MoverLoad& load) {
  batch_lanes::dispatch_movers(bodies, load);
}

}  // namespace impinge::detail
#endif
