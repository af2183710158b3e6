#include "character/gait.h"

namespace impinge::detail::character {
namespace {

using Normals = narrow::FixedList<Vec3, 64>;

/// So little that a move which goes this far against a surface does not hit it.
double slack_of(const Build& build) { return build.graze / 64; }

/// The normal of a curved piece is known only to about 1e-5, so a move along it can hit it again. It then veers off.
Vec3 veer_from(const Build& build, const Touch& touch, const Vec3& move) {
  return dot(touch.normal, move) > -4 * slack_of(build) - 1e-4 * length(move) ? touch.normal * (2 * build.graze)
                                                                              : Vec3{};
}

/// How far a level move must rise to stay on a floor.
double rise_on(const Vec3& floor, const Vec3& move) { return -(floor.x * move.x + floor.y * move.y) / floor.z; }

/// The level move nearest to `wanted` that the stops allow, with the rise that keeps it over all floors. Walls and
/// steep slopes thus never lift it, and no slope slows or turns it.
Vec3 walkable_move(const Build& build, const Vec3& wanted, const Vec3& ground, const Stops& stops) {
  Normals limits;
  const auto limit = [&](const Vec3& wall, const Vec3& floor) {
    const Vec3 along_floor = level_part(wall) - level_part(floor) * (wall.z / floor.z);
    if (length(along_floor) > 1e-6 && !limits.full()) limits.push_back(normalized(along_floor));
  };
  for (const Touch& wall : stops) {
    if (build.is_walkable(wall.normal)) continue;
    limit(wall.normal, ground);
    for (const Touch& floor : stops) {
      if (wall.normal.z < 0 && build.is_walkable(floor.normal)) limit(wall.normal, floor.normal);
    }
  }
  Vec3 move = level_part(nearest_allowed(wanted, {limits.begin(), limits.size()}, slack_of(build)));
  move.z = rise_on(ground, move);
  for (const Touch& floor : stops) {
    if (build.is_walkable(floor.normal)) move.z = std::max(move.z, rise_on(floor.normal, move));
  }
  return move;
}

Vec3 walk_along(Surroundings& around, Vec3 feet, Vec3 wanted, const Vec3& ground, Stops& stops) {
  Vec3 veer;
  while (!stops.full()) {
    Vec3 move = walkable_move(around.build(), wanted, ground, stops);
    if (length(level_part(move)) <= slack_of(around.build())) break;
    move += veer;
    const std::optional<Stop> stop = around.cast(feet, move);
    if (!stop) return feet + move;
    feet += move * stop->share;
    wanted *= 1 - stop->share;
    veer += veer_from(around.build(), stop->touch, move);
    stops.push_back(stop->touch);
  }
  return feet;
}

/// The footing that is found by sinking to no lower than `lowest`, if any is.
std::optional<Stance> sink(Surroundings& around, const Vec3& feet, double lowest, double highest) {
  // Along a steep surface a move loses some of its fall, so it takes a few more.
  constexpr int max_tries = 4;
  Stance stance{feet};
  for (int i = 0; i < max_tries && stance.feet.z - lowest > around.build().skin; ++i) {
    Stops stops;
    stance = slide(around, stance.feet, up * (lowest - stance.feet.z), stops, true, highest);
    if (stance.ground) return stance;
  }
  return std::nullopt;
}

/// How far the ground may rise or fall within the reach of the foot, and a `move` on.
double slope_allowance(const Build& build, const Touch& ground, const Vec3& move) {
  return (build.radius + length(move)) * length(level_part(ground.normal)) / ground.normal.z;
}

/// Rises by `lift`, walks on and comes down again.
std::optional<Stance> step_over(Surroundings& around, const Stance& start, const Vec3& move, double lift,
                                Stops& stops) {
  const Build& build = around.build();
  const std::optional<Stop> ceiling = around.cast(start.feet, up * lift);
  const Vec3 raised = start.feet + up * (lift * (ceiling ? ceiling->share : 1));
  const Vec3 ahead = walk_along(around, raised, move, up, stops);
  if (length(level_part(ahead - raised)) <= build.graze) return std::nullopt;
  const double highest =
      start.ground->point.z + build.step_height + build.skin / 4 + slope_allowance(build, *start.ground, move);
  return sink(around, ahead, start.feet.z - build.step_height - 2 * build.skin, highest);
}

}  // namespace

Stance slide(Surroundings& around, const Vec3& feet, const Vec3& move, Stops& stops, bool lands, double highest) {
  const Build& build = around.build();
  Stance stance{feet};
  Vec3 wanted = move;
  Vec3 veer;
  Normals normals;
  while (!stops.full()) {
    Vec3 allowed = nearest_allowed(wanted, {normals.begin(), normals.size()}, slack_of(build));
    if (length(allowed) <= slack_of(build)) break;
    allowed += veer;
    const std::optional<Stop> stop = around.cast(stance.feet, allowed);
    stance.feet += allowed * (stop ? stop->share : 1);
    if (!stop) break;
    wanted *= 1 - stop->share;
    veer += veer_from(build, stop->touch, allowed);
    stops.push_back(stop->touch);
    normals.push_back(stop->touch.normal);
    if (lands && (stance.ground = find_footing(around, stance.feet, highest))) break;
  }
  return stance;
}

Stance walk(Surroundings& around, const Stance& start, const Vec3& move, Stops& walls,
            FunctionRef<bool(const Touch&)> may_climb) {
  const Build& build = around.build();
  Aabb reach = inflated(build.box_at(start.feet), length(move) + 4 * build.skin);
  reach.min.z -= start.ground ? build.step_height + build.radius : 0;
  reach.max.z += start.ground ? build.step_height : 0;
  around.cover(reach);

  const auto keep_walls = [&](const Stops& stops) {
    walls.clear();
    for (const Touch& stop : stops) {
      if (!build.is_walkable(stop.normal)) walls.push_back(stop);
    }
  };
  Stops stops;
  Stance best{walk_along(around, start.feet, move, start.ground ? start.ground->normal : up, stops)};
  keep_walls(stops);
  if (!start.ground) return best;

  const double lowest =
      start.ground->point.z - build.step_height - build.skin / 4 - slope_allowance(build, *start.ground, move);
  const double slope_fall = length(move) * build.steepest;
  const auto keeps_to_ground = [&](const std::optional<Stance>& stance) {
    return stance && (stance->ground->point.z >= lowest || start.feet.z - stance->feet.z <= slope_fall);
  };
  const double floor = std::min(best.feet.z, start.feet.z) - std::max(build.step_height, slope_fall) - 2 * build.skin;
  if (const std::optional<Stance> landed = sink(around, best.feet, floor, Aabb::unbounded); keeps_to_ground(landed)) {
    best = *landed;
  }
  if (walls.empty() || build.step_height == 0 || !std::all_of(walls.begin(), walls.end(), may_climb)) return best;

  // The full lift may bring the head against a lintel, where a smaller one would do.
  const auto shortfall = [&](const Stance& stance) {
    return length(level_part(stance.feet - start.feet) - move) / length(move);
  };
  for (const double share : {1.0, 0.5, 0.25, 0.125}) {
    constexpr double least_gain = 1e-3;
    if (shortfall(best) < least_gain) break;
    stops.clear();
    const std::optional<Stance> stepped = step_over(around, start, move, share * build.step_height + build.skin, stops);
    if (!keeps_to_ground(stepped) || shortfall(*stepped) > shortfall(best) - least_gain) continue;
    best = *stepped;
    keep_walls(stops);
  }
  return best;
}

}  // namespace impinge::detail::character
