// Forward kinematics and bounding balls with one state in each vector lane, after Thomason, Kingston and Kavraki,
// "Motions in microseconds via vectorized sampling-based planning", 2024. Here the balls only sort out far pairs.

#include <numbers>

#include "robot/checker_data.h"
#include "robot/tolerances.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "robot/robot_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::robotics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, lanes>;
using Real = hn::Vec<Tag>;
constexpr std::size_t width = hn::MaxLanes(Tag());

struct Real3 {
  Real x, y, z;
};

HWY_INLINE Real splat(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Real3 splat(const Vec3& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
HWY_INLINE Real3 plus(const Real3& a, const Real3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Real3 minus(const Real3& a, const Real3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Real3 times(const Real3& v, Real k) { return {v.x * k, v.y * k, v.z * k}; }
HWY_INLINE Real inner(const Real3& a, const Real3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Real3 load(const PointLanes& point, std::size_t lane) {
  return {hn::LoadU(Tag(), &point[0][lane]), hn::LoadU(Tag(), &point[1][lane]), hn::LoadU(Tag(), &point[2][lane])};
}

HWY_INLINE void store(const Real3& v, PointLanes& point, std::size_t lane) {
  hn::StoreU(v.x, Tag(), &point[0][lane]);
  hn::StoreU(v.y, Tag(), &point[1][lane]);
  hn::StoreU(v.z, Tag(), &point[2][lane]);
}

HWY_INLINE Real3 turned(const FrameLanes& frame, std::size_t lane, const Vec3& v) {
  const auto& columns = frame.columns;
  return plus(plus(times(load(columns[0], lane), splat(v.x)), times(load(columns[1], lane), splat(v.y))),
              times(load(columns[2], lane), splat(v.z)));
}

HWY_INLINE Real3 placed(const FrameLanes& frame, std::size_t lane, const Vec3& point) {
  return plus(turned(frame, lane, point), load(frame.columns[3], lane));
}

/// Taylor's series for half the angle, which needs no branch for its quadrant.
HWY_INLINE void sine_and_cosine(Real angle, Real& sine, Real& cosine) {
  // Two pi in two pieces, of which the first times a whole number of turns is exact.
  constexpr double turn_high = 0x1.921fb544p2;
  constexpr double turn_low = 0x1.0b4611a626331p-32;
  const Real rounder = splat(0x1.8p52);
  const Real turns = (angle * splat(0.5 / std::numbers::pi) + rounder) - rounder;
  const Real half = ((angle - turns * splat(turn_high)) - turns * splat(turn_low)) * splat(0.5);
  static constexpr auto inverse_factorials = [] {
    std::array<double, 22> terms{1};
    for (std::size_t n = 1; n < terms.size(); ++n) terms[n] = terms[n - 1] / static_cast<double>(n);
    return terms;
  }();
  const Real squared = half * half;
  Real odd = splat(inverse_factorials[21]);
  Real even = splat(inverse_factorials[20]);
  for (std::size_t n = 20; n > 0; n -= 2) {
    odd = splat(inverse_factorials[n - 1]) - odd * squared;
    even = splat(inverse_factorials[n - 2]) - even * squared;
  }
  odd = odd * half;
  sine = (odd + odd) * even;
  cosine = (even - odd) * (even + odd);
}

/// A bit for each lane in which the vector is no longer than `reach`.
HWY_INLINE std::uint32_t lanes_within(const Real3& v, Real reach, std::size_t lane) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Tag(), inner(v, v) <= reach * reach, bits.data());
  return std::uint32_t{bits[0]} << lane;
}

HWY_INLINE Real beyond(Real value, double low, double high) {
  return hn::Max(hn::Max(splat(low) - value, value - splat(high)), splat(0));
}

}  // namespace

void place_kernel(std::span<const JointAxis> axes, const LaneStates& states, FrameLanes* frames) {
  const Frame still;
  for (std::size_t lane = 0; lane < lanes; lane += width) {
    for (std::size_t i = 0; i < 3; ++i) store(splat(still.rotation[i]), frames[0].columns[i], lane);
    store(splat(still.position), frames[0].columns[3], lane);
  }
  // The values wait in the frames, since a vector is slow to load from numbers that were only just stored.
  for (std::size_t i = 1; i < axes.size(); ++i) {
    for (std::size_t lane = 0; lane < lanes; ++lane) frames[i].columns[0][0][lane] = axes[i].value(states[lane]);
  }
  // The series do not wait for each other, as the frames must.
  for (std::size_t i = 1; i < axes.size(); ++i) {
    for (std::size_t lane = 0; lane < lanes && !axes[i].slides; lane += width) {
      Real3 angle = load(frames[i].columns[0], lane);
      sine_and_cosine(angle.x, angle.y, angle.z);
      store(angle, frames[i].columns[0], lane);
    }
  }
  for (std::size_t i = 1; i < axes.size(); ++i) {
    const auto& [rotation, position] = axes[i].origin;
    const FrameLanes& parent = frames[axes[i].parent];
    auto& columns = frames[i].columns;
    for (std::size_t lane = 0; lane < lanes; lane += width) {
      const auto [value, sine, cosine] = load(columns[0], lane);
      const Real3 x = turned(parent, lane, rotation.x);
      const Real3 y = turned(parent, lane, rotation.y);
      const Real3 z = turned(parent, lane, rotation.z);
      const Real3 origin = placed(parent, lane, position);
      const bool slides = axes[i].slides;
      store(slides ? x : plus(times(x, cosine), times(y, sine)), columns[0], lane);
      store(slides ? y : minus(times(y, cosine), times(x, sine)), columns[1], lane);
      store(z, columns[2], lane);
      store(slides ? plus(origin, times(z, value)) : origin, columns[3], lane);
    }
  }
}

void near_kernel(const CheckerData& checker, const FrameLanes* frames, double clearance, PointLanes* centres,
                 std::vector<NearPair>& near) {
  const RobotData& robot = checker.robot.data();
  const std::span<const LinkData> links = robot.link_data;
  const std::size_t part_count = checker.parts.size() <= CheckerData::few_parts ? checker.parts.size() : 0;
  const double margin = clearance + ball_rounding;
  near.resize(robot.self_pairs.size() + robot.moving_links.size() * part_count);
  NearPair* next = near.data();
  for (std::size_t i = 0; i < links.size(); ++i) {
    for (std::size_t lane = 0; lane < lanes && links[i].shape; lane += width) {
      store(placed(frames[links[i].frame], lane, links[i].ball.centre), centres[i], lane);
    }
  }
  for (std::size_t i = robot.moving_links.size(); i-- > 0;) {
    const std::uint32_t link = robot.moving_links[i];
    const Real reach = splat(links[link].ball.radius + margin);
    for (std::size_t j = 0; j < part_count; ++j) {
      const auto& [rotation, position] = checker.parts[j].frame;
      const Aabb& box = checker.parts[j].box;
      std::uint32_t bits = 0;
      for (std::size_t lane = 0; lane < lanes; lane += width) {
        const Real3 offset = minus(load(centres[link], lane), splat(position));
        bits |= lanes_within({beyond(inner(offset, splat(rotation.x)), box.min.x, box.max.x),
                              beyond(inner(offset, splat(rotation.y)), box.min.y, box.max.y),
                              beyond(inner(offset, splat(rotation.z)), box.min.z, box.max.z)},
                             reach, lane);
      }
      *next = {link, static_cast<std::uint32_t>(links.size() + j), bits};
      next += bits != 0 ? 1 : 0;
    }
  }
  for (const auto& [a, b] : robot.self_pairs) {
    const Real reach = splat(links[a].ball.radius + links[b].ball.radius + margin);
    std::uint32_t bits = 0;
    for (std::size_t lane = 0; lane < lanes; lane += width) {
      bits |= lanes_within(minus(load(centres[a], lane), load(centres[b], lane)), reach, lane);
    }
    *next = {b, a, bits};
    next += bits != 0 ? 1 : 0;
  }
  near.resize(static_cast<std::size_t>(next - near.data()));
}

}  // namespace impinge::detail::robotics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail::robotics {

HWY_EXPORT(place_kernel);
HWY_EXPORT(near_kernel);

void place_frames(std::span<const JointAxis> axes, const LaneStates& states, FrameLanes* frames) {
  HWY_DYNAMIC_DISPATCH(place_kernel)(axes, states, frames);
}

void find_near_pairs(const CheckerData& checker, const FrameLanes* frames, double clearance, PointLanes* centres,
                     std::vector<NearPair>& near) {
  HWY_DYNAMIC_DISPATCH(near_kernel)(checker, frames, clearance, centres, near);
}

}  // namespace impinge::detail::robotics
#endif
