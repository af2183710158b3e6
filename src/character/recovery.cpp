#include "character/recovery.h"

#include "query/cells/nearest_point.h"
#include "query/convex/fixed_list.h"

namespace impinge::detail::character {
namespace {

/// Dynamic bodies rest against the character's body, which is a little fatter, and so come nearer than the skin.
constexpr double least_share_of_skin = 1.0 / 8;

/// Kelley's cutting planes: only the worst overlap gives a plane, so the edge of a flush neighbour, which that plane
/// clears too, never pushes sideways.
std::optional<Vec3> ease_out_to(Surroundings& around, const Vec3& start, double fixed_gap, bool minds_dynamic) {
  const Build& build = around.build();
  narrow::FixedList<Plane, 32> planes;
  Vec3 shift;
  while (!planes.full()) {
    std::optional<Touch> worst;
    double most_lacking = 2 * build.graze;
    around.for_each_touch(start + shift, fixed_gap, [&](const Touch& touch) {
      const bool is_dynamic = around.world().is_pushed(touch.body);
      const double lacking = (is_dynamic ? least_share_of_skin * build.skin : fixed_gap) - touch.gap;
      if (lacking <= most_lacking || (is_dynamic && !minds_dynamic)) return;
      most_lacking = lacking;
      worst = touch;
    });
    if (!worst) return start + shift;
    // Once the axis itself is in, the normal may lead out on the far side.
    if (worst->gap <= -build.radius * (1 - 1.0 / 64)) return std::nullopt;
    planes.push_back({worst->normal, dot(worst->normal, shift) + most_lacking});
    const auto nearest = nearest_in_front({planes.begin(), planes.size()}, build.graze / 4, 2 * build.radius);
    if (!nearest) return std::nullopt;
    // No longer a step than this can take the axis through anything unseen.
    const Vec3 step = nearest->point - shift;
    shift += step * std::min(1.0, build.stride / length(step));
  }
  return std::nullopt;
}

bool is_free(Surroundings& around, const Vec3& feet) {
  bool touches = false;
  around.for_each_touch(feet, around.build().skin, [&](const Touch&) { touches = true; });
  return !touches && !around.is_buried(feet);
}

/// Up, then level, then slanting up, and only then down. Up reaches farthest, as the top of a thing is the safest
/// place.
std::array<Vec3, 34> ways_out() {
  std::array<Vec3, 34> ways{up * 4};
  for (std::size_t i = 0; i < 32; ++i) {
    const SinCos turn = sin_cos(static_cast<double>(i) * std::numbers::pi / (i < 16 ? 8 : 4));
    ways[i + 1] = normalized(Vec3{turn.cos, turn.sin, i < 16 ? 0.0 : i < 24 ? 1.0 : -1.0});
  }
  ways.back() = -up;
  return ways;
}

}  // namespace

std::optional<Vec3> ease_out(Surroundings& around, const Vec3& feet) {
  if (around.is_buried(feet)) return std::nullopt;
  const double skin = around.build().skin;
  for (const bool minds_dynamic : {true, false}) {
    for (const double gap : {skin, least_share_of_skin * skin}) {
      if (const std::optional<Vec3> eased = ease_out_to(around, feet, gap, minds_dynamic)) return eased;
    }
    // The solver cannot be left with a body that the capsule is deep in: it would throw it.
    bool is_deep = false;
    around.for_each_touch(feet, 0, [&](const Touch& touch) { is_deep |= touch.gap < -around.build().radius / 2; });
    if (is_deep) break;
  }
  return std::nullopt;
}

std::optional<Vec3> find_free_place(Surroundings& around, const Vec3& feet) {
  constexpr double growth = 1.25;
  constexpr int halvings = 12;
  const Build& build = around.build();
  const Vec3 middle = feet + up * (build.height / 2);
  // The floor that it stands on must not rule out every level way.
  const Vec3 lifted = feet + up * (2 * build.skin);
  for (const bool minds_walls : {true, false}) {
    const double farthest = build.height * (minds_walls ? 8 : 1e4);
    double distance = build.radius / 4;
    while (distance < farthest) {
      for (const Vec3& way : ways_out()) {
        if (!is_free(around, lifted + way * distance)) continue;
        if (minds_walls && around.crosses_wall(middle, middle + way * distance)) continue;
        double blocked = distance / growth;
        for (int i = 0; i < halvings; ++i) {
          const double between = (blocked + distance) / 2;
          (is_free(around, lifted + way * between) ? distance : blocked) = between;
        }
        return lifted + way * distance;
      }
      distance *= growth;
    }
  }
  return std::nullopt;
}

}  // namespace impinge::detail::character
