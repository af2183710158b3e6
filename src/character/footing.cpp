#include "character/footing.h"

#include "query/cells/nearest_point.h"
#include "query/convex/fixed_list.h"

namespace impinge::detail::character {
namespace {

/// The round foot meets the edge of a step at a steep angle, however flat the step is. So what counts is that there is
/// room to stand behind the edge, and ground within a step below it.
bool is_step_edge(Surroundings& around, const Vec3& feet, const Touch& touch, double highest) {
  const Build& build = around.build();
  const Vec3 inward = -normalized(level_part(touch.normal));
  const Vec3 edge = touch.point + up * (16 * build.graze);
  const Vec3 behind = edge + inward * build.stride;
  const double rise = std::min(build.stride * build.steepest, build.height);
  // A pipe or a plinth goes on rising steeply for a little way. Any slope that is too steep reaches such a level line.
  const auto is_clear_at = [&](double height) {
    const Vec3 start = edge + up * height;
    return height > 0 && !around.meets(std::array{
                             start, start + inward * std::clamp(height / build.steepest, build.stride, build.height)});
  };
  const double most = std::min(highest - edge.z, build.step_height);
  if (around.meets(std::array{edge, behind + up * rise}) && !is_clear_at(std::min(rise, most)) &&
      !(most > rise && is_clear_at(most))) {
    return false;
  }
  const Vec3 outer = touch.point - inward * (build.skin / 2) - up * build.skin;
  const Vec3 under{feet.x, feet.y, outer.z};
  const Vec3 fall = up * -build.step_height;
  return around.meets(std::array{outer, outer + fall, under + fall}) ||
         around.meets(std::array{outer, under + fall, under});
}

}  // namespace

Vec3 nearest_allowed(const Vec3& wanted, std::span<const Vec3> normals, double slack) {
  narrow::FixedList<Plane, 64> planes;
  for (const Vec3& normal : normals) {
    if (!planes.full()) planes.push_back({normal, -dot(normal, wanted)});
  }
  // Standing still is always allowed, so no answer is farther than that.
  const auto change = nearest_in_front({planes.begin(), planes.size()}, slack, length(wanted));
  return change ? wanted + change->point : Vec3{};
}

std::optional<Touch> find_footing(Surroundings& around, const Vec3& feet, double highest) {
  const Build& build = around.build();
  std::optional<Touch> best;
  narrow::FixedList<Touch, 32> steep;
  around.for_each_touch(feet, build.skin + 4 * build.graze, [&](const Touch& touch) {
    if (!build.is_walkable(touch.normal)) {
      if (!steep.full()) steep.push_back(touch);
    } else if (touch.point.z <= highest && (!best || touch.gap < best->gap)) {
      best = touch;
    }
  });
  if (best) return best;

  // Less than this off the vertical, a wall bears nothing.
  constexpr double least_bearing = 1e-3;
  narrow::FixedList<Vec3, 32> normals;
  for (const Touch& touch : steep) {
    normals.push_back(touch.normal);
    if (touch.normal.z < least_bearing || touch.point.z > highest) continue;
    if (is_step_edge(around, feet, touch, highest)) return Touch{up, touch.point, touch.gap, touch.body, touch.feature};
    if (!best || touch.normal.z > best->normal.z) best = touch;
  }
  if (!best || normals.size() < 2) return std::nullopt;
  // Together, the surfaces push back as one that has this normal.
  const Vec3 push = nearest_allowed(-up, {normals.begin(), normals.size()}, 1e-9) + up;
  best->normal = normalized(push, {});
  return build.is_walkable(best->normal) ? best : std::nullopt;
}

}  // namespace impinge::detail::character
