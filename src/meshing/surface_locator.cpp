#include <algorithm>

#include "meshing/surface.h"

namespace impinge::detail::meshing {
namespace {

/// The middles and ends of a coarse grid's cells along one axis.
std::vector<double> seed_parameters(const Surface& surface, std::size_t axis, const Patch& whole) {
  std::vector<double> lines{whole.low[axis]};
  surface.divide(axis, whole, Fineness{}.times(100), lines);
  lines.push_back(whole.high[axis]);
  const std::size_t stride = lines.size() / 64 + 1;
  std::vector<double> seeds;
  for (std::size_t i = 0; i + 1 < lines.size(); i += stride) {
    seeds.push_back(0.75 * lines[i] + 0.25 * lines[i + 1]);
    seeds.push_back(0.25 * lines[i] + 0.75 * lines[i + 1]);
  }
  return seeds;
}

}  // namespace

SurfaceLocator::Place SurfaceLocator::locate(const Vec3& point) {
  Place best;
  const auto improve = [&](const Place& place) { best = place.gap < best.gap ? place : best; };
  const std::optional<Vec2> guess = surface_.guess(point);
  if (guess) improve(descend(point, *guess));
  if (best.gap > on_carrier && last_) improve(descend(point, *last_));
  if (best.gap > on_carrier) improve(search(point));
  last_ = best.uv;
  return best;
}

/// Gauss-Newton steps, halved until they gain.
SurfaceLocator::Place SurfaceLocator::descend(const Vec3& point, Vec2 uv) const {
  const std::array ranges{surface_.range(0), surface_.range(1)};
  Vec3 miss = point - surface_.at(uv);
  for (int round = 0; round < 30 && length(miss) > coincident / 10; ++round) {
    const std::array along{surface_.derivative(uv, 0), surface_.derivative(uv, 1)};
    const Vec2 size{length_squared(along[0]), length_squared(along[1])};
    const Vec2 pull{dot(along[0], miss), dot(along[1], miss)};
    const double skew = dot(along[0], along[1]);
    const double area = size.x * size.y - skew * skew;
    const Vec2 apart{size.x > 0 ? pull.x / size.x : 0, size.y > 0 ? pull.y / size.y : 0};
    Vec2 step = area > 1e-12 * size.x * size.y
                    ? Vec2{size.y * pull.x - skew * pull.y, size.x * pull.y - skew * pull.x} * (1 / area)
                    : apart;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const bool blocked = step[axis] < 0 ? uv[axis] <= ranges[axis].first : uv[axis] >= ranges[axis].last;
      if (blocked && !ranges[axis].periodic) step[1 - axis] = apart[1 - axis];
    }
    const double before = length(miss);
    for (int halving = 0; halving < 6 && length(miss) == before; ++halving, step = step * 0.5) {
      Vec2 next = uv;
      for (std::size_t axis = 0; axis < 2; ++axis) {
        const Range& range = ranges[axis];
        const double limit = range.size() / 4;
        next[axis] += std::isnan(step[axis]) ? 0 : std::clamp(step[axis], -limit, limit);
        next[axis] = range.periodic ? range.wrapped(next[axis]) : std::clamp(next[axis], range.first, range.last);
      }
      if (const Vec3 next_miss = point - surface_.at(next); length(next_miss) < before) {
        uv = next;
        miss = next_miss;
      }
    }
    if (!(length(miss) < 0.9999 * before)) break;
  }
  return {uv, length(miss)};
}

SurfaceLocator::Place SurfaceLocator::search(const Vec3& point) {
  const Range u = surface_.range(0);
  const Range v = surface_.range(1);
  if (!u.is_bounded() || !v.is_bounded()) return {};
  if (seeds_.empty()) {
    const Patch whole{{u.first, v.first}, {u.last, v.last}};
    const std::vector<double> vs = seed_parameters(surface_, 1, whole);
    for (const double x : seed_parameters(surface_, 0, whole)) {
      for (const double y : vs) seeds_.emplace_back(Vec2{x, y}, surface_.at({x, y}));
    }
  }
  std::vector<std::pair<double, std::size_t>> ranked;
  ranked.reserve(seeds_.size());
  for (std::size_t i = 0; i < seeds_.size(); ++i) {
    if (const double gap = length_squared(seeds_[i].second - point); !std::isnan(gap)) ranked.emplace_back(gap, i);
  }
  const auto tried = ranked.begin() + std::min<std::ptrdiff_t>(4, std::ssize(ranked));
  std::partial_sort(ranked.begin(), tried, ranked.end());
  Place best;
  for (auto seed = ranked.begin(); seed != tried && best.gap > on_carrier; ++seed) {
    if (const Place place = descend(point, seeds_[seed->second].first); place.gap < best.gap) best = place;
  }
  return best;
}

}  // namespace impinge::detail::meshing
