#include "spatial/vector_targets.h"
#include "world/narrow_phase/pose_drift.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/narrow_phase/pose_drift_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "world/lanes/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

/// As `WorldData::scale_of`. `body(lane)` is that lane's `BodyMass`.
HWY_INLINE Real scale_of(auto body) {
  const Real3 radius_and_mass = gather([&](std::size_t lane) -> const double& { return body(lane).radius; }).xyz;
  return pick(both(is_positive(radius_and_mass.x), is_positive(radius_and_mass.y)), radius_and_mass.x,
              splat(Aabb::unbounded));
}

}  // namespace

void drifts_on_target(std::span<const BodyPair* const> pairs, PoseDrift* drifts, const DriftContext& context) {
  for (std::size_t first = 0; first < pairs.size(); first += lane_count) {
    const BodyPair* const* batch = &pairs[first];
    const auto pose_a = [&](std::size_t lane) -> const Pose& { return context.poses[batch[lane]->a]; };
    const auto pose_b = [&](std::size_t lane) -> const Pose& { return context.poses[batch[lane]->b]; };
    const auto mass_a = [&](std::size_t lane) -> const BodyMass& { return context.masses[batch[lane]->a]; };
    const auto mass_b = [&](std::size_t lane) -> const BodyMass& { return context.masses[batch[lane]->b]; };
    const auto cache = [&](std::size_t lane) -> const PoseCache& { return context.caches[batch[lane]->record]; };
    const auto rotation_of = [](auto of) __attribute__((always_inline)) HWY_ATTR {
      return gather_rotation([&](std::size_t lane) -> const Quat& { return of(lane).rotation; });
    };
    const RealQuat into_a = inverse(rotation_of(pose_a));
    const Real3 position = rotate(into_a, gather(pose_b).xyz - gather(pose_a).xyz);
    const RealQuat rotation = into_a * rotation_of(pose_b);

    const auto [centre, radius] = gather(mass_b);
    const Real shift = length(rotate(rotation, centre) + position - gather(cache).xyz);
    const Real swing = splat(2) * length((inverse(rotation_of(cache)) * rotation).v) * radius;
    const Real limit =
        smaller(splat(reuse_share) * smaller(scale_of(mass_a), scale_of(mass_b)), splat(context.reuse_distance));
    scatter({position, shift + swing - limit},
            [&](std::size_t lane) -> PaddedVec3& { return drifts[first + lane].position; });
    scatter({rotation.v, rotation.w}, [&](std::size_t lane) -> PaddedVec3& { return drifts[first + lane].rotation; });
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(drifts_on_target);

static void dispatch_drifts(std::span<const BodyPair* const> pairs, PoseDrift* drifts, const DriftContext& context) {
  HWY_DYNAMIC_DISPATCH(drifts_on_target)(pairs, drifts, context);
}
}  // namespace batch_lanes

void measure_drifts(std::span<const BodyPair* const> pairs, PoseDrift* drifts, const DriftContext& context) {
  batch_lanes::dispatch_drifts(pairs, drifts, context);
}

}  // namespace impinge::detail
#endif
