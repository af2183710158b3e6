#include "query/cells/clearing_move.h"

#include <algorithm>
#include <unordered_set>

#include "base/passage.h"
#include "query/cells/nearest_point.h"

namespace impinge::detail {
namespace {

/// Each round takes in all that the last one's move ran into, so more than a few mean that it is lost among triangles.
constexpr int clearing_rounds = 12;

/// The shortest move within `limits` that takes only the give that it must.
std::optional<Vec3> shortest_within(std::span<const MoveLimit> limits, SolidPair& pair) {
  std::vector<Plane> planes;
  planes.reserve(limits.size());
  for (const MoveLimit& limit : limits) planes.push_back({limit.plane.normal, limit.plane.offset - limit.give});
  std::optional<NearestPoint> nearest = nearest_in_front(planes, pair.rounding(), Aabb::unbounded);
  if (!nearest) return std::nullopt;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const Plane lenient = std::exchange(planes[i], limits[i].plane);
    const double overlap = -planes[i].height(nearest->point);
    if (overlap <= pair.rounding()) continue;
    pair.add_work(8 * planes.size());
    const double way = overlap / tolerance::fit_slope;
    const auto clear = nearest_in_front(planes, pair.rounding(), length(nearest->point) + way, *nearest);
    if (clear && length(clear->point - nearest->point) <= way) {
      nearest = clear;
    } else {
      planes[i] = lenient;
    }
  }
  return nearest->point;
}

/// Adds a limit for each pair that the move leaves overlapping, until there is no new one.
std::optional<ClearingMove> eased_out(SolidPair& pair, std::vector<MoveLimit> limits) {
  std::unordered_set<const CellPair*> known;
  for (const MoveLimit& limit : limits) known.insert(limit.pair);
  const std::size_t given = limits.size();
  for (int round = 0; round < clearing_rounds; ++round) {
    const std::optional<Vec3> move = shortest_within(limits, pair);
    if (!move) break;
    const std::size_t before = limits.size();
    for (const CellPair* crossing : pair.crossing(*move)) {
      if (!known.insert(crossing).second) continue;
      const auto is_deeper = [&](const Plane& a, const Plane& b) { return a.height(*move) < b.height(*move); };
      limits.push_back(
          {*std::max_element(crossing->facets.begin(), crossing->facets.end(), is_deeper), crossing->floor, crossing});
    }
    if (limits.size() > before) continue;
    ClearingMove result{*move};
    for (const MoveLimit& limit : limits) result.overlap = std::max(result.overlap, -limit.plane.height(*move));
    double most = 0;
    for (const MoveLimit& limit : std::span(limits).subspan(given)) {
      if (limit.plane.height(*move) > pair.rounding() || limit.plane.offset <= most) continue;
      most = limit.plane.offset;
      result.touching = limit.pair;
    }
    return result;
  }
  return std::nullopt;
}

/// Goes on the way of `found` until nothing overlaps, unless that is farther than `limit`.
std::optional<ClearingMove> slid_out(SolidPair& pair, const Vec3& found, double limit) {
  const Vec3 direction = normalized(found);
  const CellPair* touching = nullptr;
  // The least stride grows, so that a long way past many triangles takes few steps.
  double stride = pair.rounding();
  for (double along = length(found); along < limit; stride *= 1.25) {
    const std::vector<const CellPair*> crossing = pair.crossing(direction * along);
    if (crossing.empty()) return ClearingMove{direction * along, touching};
    along += stride;
    for (const CellPair* blocker : crossing) {
      const double exit = passage_behind(blocker->facets, {}, direction).exit;
      if (exit <= along) continue;
      along = exit;
      touching = blocker;
    }
  }
  return std::nullopt;
}

}  // namespace

ClearingMove clearing_move(SolidPair& pair, const Vec3& found, std::vector<MoveLimit> limits) {
  const std::optional<ClearingMove> eased = eased_out(pair, std::move(limits));
  if (!eased) return slid_out(pair, found, Aabb::unbounded).value_or(ClearingMove{found});
  // Limits from triangles can be needless, as a triangle has edges that its surface has not. They may have led the move
  // astray, or held it as a fit would.
  const double reached = length(eased->move);
  std::optional<ClearingMove> slid = slid_out(pair, found, reached - tolerance::proven_depth / 2);
  if (!slid && eased->overlap > 4 * pair.rounding())
    slid = slid_out(pair, eased->move, reached + eased->overlap / tolerance::knife_edge_slope);
  return slid.value_or(*eased);
}

}  // namespace impinge::detail
