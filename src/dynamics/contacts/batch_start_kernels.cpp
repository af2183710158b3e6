// From four patches to the rows of a batch, and their warm start.

#include "dynamics/contacts/batch_source.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/contacts/batch_start_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/contacts/lane_pair-inl.h"
#include "world/lanes/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

/// A point that would move by more than this share of its lever has no lag: the body tumbles, or an edge cuts it there.
constexpr double longest_rolling_shift = 0.2;

HWY_INLINE Padded gather_frames(const BatchSource::Side& side, Lanes at, PaddedVec3 BodyFrame::*part) {
  return gather([&](std::size_t lane) -> const PaddedVec3& { return side.frames[at.first + lane]->*part; });
}

/// A lane with too few points gives its first.
HWY_INLINE const PatchPoint& point_of(const ContactPatch& patch, std::size_t k) {
  return patch.points[k * static_cast<std::size_t>(k < patch.count)];
}

/// With one division and no branch (Duff and others, "Building an Orthonormal Basis, Revisited", 2017).
HWY_INLINE Row tangents_of(const Real3& normal) {
  const Real side = negated_if(normal.z < splat(0), splat(1));
  const Real factor = splat(-1) / (side + normal.z);
  const Real mixed = normal.x * normal.y * factor;
  return {{splat(1) + side * normal.x * normal.x * factor, side * mixed, hn::Neg(side * normal.x)},
          {mixed, side + normal.y * normal.y * factor, hn::Neg(normal.y)}};
}

/// Where one side's bodies bear during this step, from their centres of mass, as far as they are round.
struct Bearing {
  Real3 offset;
  Mask is_round;
};

HWY_NOINLINE void bear_on_curves(const BatchSource& source, const BatchSource::Side& side, Lanes at, std::size_t k,
                                 const Real3& offset, const Real3& outward, Bearing& bearing) {
  WideVec3 offsets, outwards, bearings;
  Wide is_round;
  at.store(offset, offsets);
  at.store(outward, outwards);
  at.store(bearing.offset, bearings);
  at.store(flag(bearing.is_round), is_round);
  for (std::size_t lane = at.first; lane < at.first + lane_count; ++lane) {
    if (side.curves[lane] == nullptr) continue;
    const PatchPoint& point = point_of(*source.patches[lane], k);
    const Feature& feature = &side == &source.a ? point.feature_a : point.feature_b;
    const std::optional<Vec3> found =
        bearing_offset(*side.curves[lane], feature, offsets.get(lane), outwards.get(lane));
    is_round[lane] = found ? 1 : 0;
    bearings.set(lane, found.value_or(Vec3{}));
  }
  bearing.offset = at.load(bearings);
  bearing.is_round = is_positive(at.load(is_round));
}

/// How far across the contact a point must move to lie where the body bears. See rolling.h.
HWY_INLINE Bearing rolling_shift(const BatchSource& source, const BatchSource::Side& side, Lanes at, std::size_t k,
                                 const Real3& offset, const Real3& outward) {
  const auto [axis, half_length] = gather_frames(side, at, &BodyFrame::axis);
  const auto [midway_axis, radius] = gather_frames(side, at, &BodyFrame::midway_axis);
  const Real height = dot(axis, offset) - dot(midway_axis, outward) * radius;
  Bearing bearing{midway_axis * within(height, hn::Neg(half_length), half_length), radius >= splat(0)};
  if (source.has_curves) bear_on_curves(source, side, at, k, offset, outward, bearing);
  const Real3 move = bearing.offset - offset;
  const Real3 across = move - outward * dot(move, outward);
  const Real longest = splat(longest_rolling_shift * longest_rolling_shift) * dot(offset, offset);
  Mask rolls = both(bearing.is_round, dot(across, across) <= longest);
  if (source.bouncing_lanes != 0) [[unlikely]] {
    Wide is_bouncing;
    for (std::size_t lane = 0; lane < batch_width; ++lane) is_bouncing[lane] = source.bouncing_lanes >> lane & 1;
    rolls = both(rolls, at.load(is_bouncing) == splat(0));
  }
  return {pick(rolls, across, splat(0, 0, 0)), rolls};
}

/// Sets the normal, the gaps and the impulses. Gives each point's offsets from the two centres of mass, and returns
/// those of the centre of friction. Each point's `mass` is left at 1, or 0 for a place that holds none.
template <bool IsSided>
HWY_INLINE Row place_points(Batch& batch, const BatchSource& source, Lanes at, Row* offsets) {
  const auto patch = [&](std::size_t lane) -> const ContactPatch& { return *source.patches[at.first + lane]; };
  const Padded turn = gather_frames(source.a, at, &BodyFrame::rotation);
  const Real33 rotation = to_matrix({turn.xyz, turn.spare});
  const Real3 normal = rotation * gather(patch).xyz;
  const Real3 local_centre = gather_frames(source.a, at, &BodyFrame::local_centre).xyz;
  const auto [centre_a, friction_a] = gather_frames(source.a, at, &BodyFrame::centre);
  const auto [centre_b, friction_b] = gather_frames(source.b, at, &BodyFrame::centre);
  at.store(normal, batch.normal);
  at.store(friction_a * friction_b, batch.friction->coefficient);

  Real narrowest = splat(Aabb::unbounded);
  Real load = splat(0);
  for (std::size_t k = 0; k < batch.points.size(); ++k) {
    const auto point = [&](std::size_t lane) -> const PatchPoint& { return point_of(patch(lane), k); };
    const Real3 given = gather([&](std::size_t lane) -> const double& { return point(lane).depth; }).xyz;
    const Real depth = given.x;
    const Real3 from_a = rotation * (gather(point).xyz - local_centre) - normal * (depth * splat(0.5));
    offsets[k] = {from_a, from_a + (centre_a - centre_b)};
    if (source.may_roll) {
      const Bearing a =
          IsSided ? rolling_shift(source, source.a, at, k, offsets[k].a, normal) : Bearing{splat(0, 0, 0), no_lane()};
      const Bearing b = rolling_shift(source, source.b, at, k, offsets[k].b, -normal);
      offsets[k] = {offsets[k].a + pick(a.is_round, a.offset, b.offset),
                    offsets[k].b + pick(b.is_round, b.offset, a.offset)};
    }
    const Mask is_used = at.load(source.counts) > splat(static_cast<double>(k));
    const Real impulse = hn::IfThenElseZero(is_used, given.y * splat(source.carried));
    WidePoint& to = batch.points[k];
    at.store(flag(is_used), to.mass);
    at.store(hn::Neg(depth), to.start_gap);
    at.store(hn::Neg(depth), to.gap);
    at.store(impulse, to.impulse);
    narrowest = smaller(hn::Neg(depth), narrowest);
    load = load + impulse;
  }
  if (batch.points.size() == 1) return offsets[0];

  // Friction acts where the load was in the last step; a new patch goes by which points are nearest.
  const Real near = narrowest + gather_frames(source.b, at, &BodyFrame::local_centre).spare * splat(0.25);
  Row centre{splat(0, 0, 0), splat(0, 0, 0)};
  Real total = splat(0);
  for (std::size_t k = 0; k < batch.points.size(); ++k) {
    const WidePoint& point = batch.points[k];
    const Real weight = pick(is_positive(load), at.load(point.impulse),
                             hn::IfThenElseZero(at.load(point.gap) <= near, at.load(point.mass)));
    centre = {centre.a + offsets[k].a * weight, centre.b + offsets[k].b * weight};
    total = total + weight;
  }
  const Real share = splat(1) / total;
  const Mask is_lone = either(at.load(source.counts) == splat(1), hn::Not(share < splat(Aabb::unbounded)));
  return {pick(is_lone, offsets[0].a, centre.a * share), pick(is_lone, offsets[0].b, centre.b * share)};
}

/// A point that locks all but hold would drive its bodies aside like a fine wedge, so it counts as somewhat freer.
/// One that they hold but for rounding has no mobility, and does nothing.
HWY_INLINE Real within_locks(Real mobility, Real unlocked) {
  constexpr double held_share = 1e-8;
  constexpr double least_share = 1e-2;
  return hn::IfThenElseZero(mobility > unlocked * splat(held_share), larger(mobility, unlocked * splat(least_share)));
}

HWY_INLINE void warm_start(const Batch& batch, Lanes at, auto& pair) {
  Real total = splat(0);
  for (const WidePoint& point : batch.points) {
    const Real impulse = at.load(point.impulse);
    pair.turn(load_row(point.row, at), impulse);
    total = total + impulse;
  }
  pair.push(batch, at, scale(at.load(batch.normal), total));
  const WideFriction& friction = *batch.friction;
  slide(batch, at, pair, at.load(friction.slide_impulses[0]), at.load(friction.slide_impulses[1]));
  if (batch.points.size() > 1) pair.turn(load_row(friction.twist_row, at), at.load(friction.twist_impulse));
}

template <bool IsSided>
HWY_NOINLINE void start(Batch& batch, const BatchSource& source, Lanes at, const BatchContext& context) {
  Unset<Row[std::tuple_size_v<decltype(ContactPatch::points)>]> offsets;
  const Row centre = place_points<IsSided>(batch, source, at, offsets.value);

  Unset<Pair<IsSided>> place;
  Pair<IsSided>& pair = place.value;
  pair.gather(context.velocities, batch, at);
  const Real33 b = gather_matrix(context.factors, &batch.body_b[at.first]);
  const Real33 a = IsSided ? gather_matrix(context.factors, &batch.body_a[at.first]) : b;
  const auto store_row = [&](const Row& axes, WideRow& to) __attribute__((always_inline)) HWY_ATTR {
    const Row row{transposed_times(a, axes.a), transposed_times(b, axes.b)};
    if constexpr (IsSided) at.store(row.a, to.a);
    at.store(row.b, to.b);
    return row;
  };
  const auto axes_of = [](const Row& levers, const Real3& direction) __attribute__((always_inline)) HWY_ATTR {
    return Row{cross(levers.a, direction), cross(levers.b, direction)};
  };
  const Real3 normal = at.load(batch.normal);
  for (std::size_t k = 0; k < batch.points.size(); ++k) {
    WidePoint& point = batch.points[k];
    const Row row = store_row(axes_of(offsets.value[k], normal), point.row);
    Real mobility = pair.normal_mobility(batch, at) + pair.coupling(row, row);
    if (batch.locks != nullptr) mobility = within_locks(mobility, pair.inverse_mass());
    at.store(ratio_or_zero(at.load(point.mass), mobility), point.mass);
    if (batch.points.size() > 1) at.store(length(offsets.value[k].b - centre.b), point.lever);
  }

  WideFriction& friction = *batch.friction;
  const auto [rubbed, twisted] =
      gather([&](std::size_t lane) -> const Vec3& { return source.patches[at.first + lane]->friction_impulse; });
  const Row tangents = tangents_of(normal);
  at.store(tangents.a, friction.tangents[0]);
  at.store(tangents.b, friction.tangents[1]);
  at.store(dot(rubbed, tangents.a) * splat(source.carried), friction.slide_impulses[0]);
  at.store(dot(rubbed, tangents.b) * splat(source.carried), friction.slide_impulses[1]);
  at.store(splat(0), friction.pushed);

  // One mobility for both directions: two would turn the friction away from the direction of slip.
  const Row u = store_row(axes_of(centre, tangents.a), friction.slide_rows[0]);
  const Row v = store_row(axes_of(centre, tangents.b), friction.slide_rows[1]);
  const Real mean = (pair.coupling(u, u) + pair.coupling(v, v)) * splat(0.5);
  const Real skew = pair.coupling(u, u) - mean;
  const Real mixed = pair.coupling(u, v);
  at.store(pair.inverse_mass() + mean + hn::Sqrt(skew * skew + mixed * mixed), friction.slide_mobility);

  if (batch.points.size() > 1) {
    const Row twist = store_row({normal, normal}, friction.twist_row);
    at.store(pair.coupling(twist, twist), friction.twist_mobility);
    const Real along_u = pair.coupling(twist, u);
    const Real along_v = pair.coupling(twist, v);
    at.store(hn::Sqrt(along_u * along_u + along_v * along_v), friction.cross_mobility);
    at.store(hn::IfThenElseZero(at.load(source.counts) > splat(1), twisted * splat(source.carried)),
             friction.twist_impulse);
  }

  Twist discarded;
  warm_start(batch, at, pair);
  pair.scatter(context.velocities, batch, at, discarded);
}

}  // namespace

void start_on_target(Batch& batch, const BatchSource& source, const BatchContext& context) {
  for (Lanes at{0}; at.first < batch_width; at.first += lane_count) {
    batch.is_sided ? start<true>(batch, source, at, context) : start<false>(batch, source, at, context);
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(start_on_target);

static void dispatch_start(Batch& batch, const BatchSource& source, const BatchContext& context) {
  HWY_DYNAMIC_DISPATCH(start_on_target)(batch, source, context);
}
}  // namespace batch_lanes

void start_batch(Batch& batch, const BatchSource& source, const BatchContext& context) {
  batch_lanes::dispatch_start(batch, source, context);
}

}  // namespace impinge::detail
#endif
