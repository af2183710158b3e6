#include "dynamics/continuous/least_gap.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/continuous/least_gap_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "world/lanes/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

struct Capsules {
  Real3 centre, half, translation;
  Real radius;  ///< with how far the turn can move either end
};

HWY_INLINE Capsules gather_capsules(const std::array<SweptCapsule, 2>* pairs, std::size_t side) {
  const auto [centre, radius] =
      gather([&](std::size_t lane) -> const CapsuleAround& { return *pairs[lane][side].capsule; });
  const Real3 half = gather([&](std::size_t lane) -> const Vec3& { return pairs[lane][side].capsule->half; }).xyz;
  const Real3 translation = gather([&](std::size_t lane) -> const Vec3& { return *pairs[lane][side].translation; }).xyz;
  const Real3 rotation = gather([&](std::size_t lane) -> const Vec3& { return *pairs[lane][side].rotation; }).xyz;
  return {centre, half, translation, radius + length(cross(rotation, half))};
}

}  // namespace

void gaps_on_target(std::span<const std::array<SweptCapsule, 2>> pairs, double* gaps) {
  for (std::size_t first = 0; first < pairs.size(); first += lane_count) {
    const Capsules a = gather_capsules(&pairs[first], 0);
    const Capsules b = gather_capsules(&pairs[first], 1);
    // Any axis gives a bound. Two rounds of nearest points give a good one.
    const Real3 apart = b.centre - a.centre;
    const Real shared = dot(a.half, b.half);
    const Real along_a = dot(apart, a.half), along_b = dot(apart, b.half);
    const Real per_a = ratio_or_zero(splat(1), dot(a.half, a.half)),
               per_b = ratio_or_zero(splat(1), dot(b.half, b.half));
    Real on_a = splat(0), on_b = splat(0);
    for (int round = 0; round < 2; ++round) {
      on_a = within((along_a + on_b * shared) * per_a, splat(-1), splat(1));
      on_b = within((on_a * shared - along_b) * per_b, splat(-1), splat(1));
    }
    const Real3 axis = apart + b.half * on_b - a.half * on_a;
    const Real room = dot(axis, apart) - hn::Abs(dot(axis, a.half)) - hn::Abs(dot(axis, b.half)) +
                      smaller(dot(axis, b.translation - a.translation), splat(0));
    const Real size = length(axis);
    hn::StoreU(pick(is_positive(size), ratio_or_zero(room, size) - a.radius - b.radius, splat(-1)), Tag{},
               gaps + first);
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(gaps_on_target);

static void dispatch_gaps(std::span<const std::array<SweptCapsule, 2>> pairs, double* gaps) {
  HWY_DYNAMIC_DISPATCH(gaps_on_target)(pairs, gaps);
}
}  // namespace batch_lanes

void find_least_gaps(std::span<const std::array<SweptCapsule, 2>> pairs, double* gaps) {
  batch_lanes::dispatch_gaps(pairs, gaps);
}

}  // namespace impinge::detail
#endif
