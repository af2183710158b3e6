#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/tolerances.h"
#include "impinge/base/plane.h"

namespace impinge::detail {

inline constexpr double parallel_sine_squared = tolerance::parallel_planes_sine * tolerance::parallel_planes_sine;

/// The point nearest the origin that is in front of some planes, and the planes that hold it there.
struct NearestPoint {
  Vec3 point;
  std::array<Plane, 3> holding;
  std::size_t held_by = 0;
};

/// The point nearest the origin that is no more than `slack` behind any of `planes`, or nothing if there is none within
/// `limit`. `start` is the answer for a subset of the planes. Each step only adds distance, so even an answer cut short
/// is a lower bound.
std::optional<NearestPoint> nearest_in_front(std::span<const Plane> planes, double slack, double limit,
                                             const NearestPoint& start = {});

/// How far `point` is from the convex hull of `points`; 0 inside it.
double distance_to_hull(const Vec3& point, std::span<const Vec3> points);

}  // namespace impinge::detail
