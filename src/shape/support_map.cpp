#include "shape/support_map.h"

#include <numeric>

namespace impinge::detail {
namespace {

/// Bins overlap by this share of their width, which covers the rounding in `bin_of`.
constexpr double bin_overlap = 0x1p-18;

}  // namespace

SupportMap::SupportMap(std::span<const Vec3> points) {
  constexpr std::size_t bins_per_point = 48;
  constexpr std::uint32_t widest = 64;
  if (points.size() <= most_scanned) {
    const auto at = [&](std::size_t i) { return points[std::min(i, points.size() - 1)]; };
    for (std::size_t i = 0; i < few_.size(); ++i) few_[i] = TwoVectors::of(at(2 * i), at(2 * i + 1));
    return;
  }
  side_ = 4;
  while (side_ < widest && 6 * side_ * side_ < bins_per_point * points.size()) side_ *= 2;
  reach_ = 0.5 * side_ - bin_overlap;
  bins_.resize(6 * side_ * side_);
  std::vector<std::uint32_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  for (std::uint32_t face = 0; face < 6; ++face) fill(points, {face, 0, 0, side_}, all);
}

Vec3 SupportMap::direction_at(const Square& square, double u_share, double v_share) const {
  const std::uint32_t axis = square.face / 2;
  Vec3 direction;
  direction[axis] = square.face % 2 == 0 ? 1 : -1;
  const auto coordinate = [&](std::uint32_t start, double share) {
    return (start - bin_overlap + share * (square.side + 2 * bin_overlap) - 0.5 * side_) / reach_;
  };
  direction[(axis + 1) % 3] = coordinate(square.u, u_share);
  direction[(axis + 2) % 3] = coordinate(square.v, v_share);
  return direction;
}

std::uint32_t SupportMap::farthest_of(std::span<const Vec3> points, std::span<const std::uint32_t> among,
                                      const Vec3& direction) {
  Leader best = reach_of(points, among[0], direction);
  for (const std::uint32_t index : among.subspan(1)) best = farther(best, reach_of(points, index, direction));
  return best.index;
}

std::uint32_t SupportMap::farthest_of_few(double x, double y, double z) const {
  const TwoVectors direction{{x, x}, {y, y}, {z, z}};
  std::array<Two, most_scanned / 2> reaches;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < reaches.size(); ++i) reaches[i] = few_[i].inner(direction);
  const auto best_of_four = [&](std::size_t i) {
    return greater(greater(reaches[i], reaches[i + 1]), greater(reaches[i + 2], reaches[i + 3]));
  };
  const Two halves = greater(best_of_four(0), best_of_four(4));
  const Two most = greater(halves, swapped(halves));
  unsigned losers = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < reaches.size(); ++i) losers |= lanes_less(reaches[i], most) << 2 * i;
  return static_cast<std::uint32_t>(std::countr_one(losers));
}

std::uint32_t SupportMap::farthest_in_crowd(std::span<const Vec3> points, const Bin& bin, Vec3 direction) const {
  const std::uint32_t* crowd = crowds_.data() + (bin[0] | std::uint32_t{bin[1]} << 16);
  return farthest_of(points, {crowd + 1, *crowd}, direction);
}

void SupportMap::fill(std::span<const Vec3> points, const Square& square,
                      const std::vector<std::uint32_t>& candidates) {
  const std::array<Vec3, 4> corners{direction_at(square, 0, 0), direction_at(square, 1, 0), direction_at(square, 0, 1),
                                    direction_at(square, 1, 1)};
  std::array<std::uint32_t, 5> rivals{farthest_of(points, candidates, direction_at(square, 0.5, 0.5))};
  for (std::size_t i = 0; i < 4; ++i) rivals[i + 1] = farthest_of(points, candidates, corners[i]);

  // A point that loses to one rival at all four corners loses to it everywhere between them.
  std::vector<std::uint32_t> kept;
  kept.reserve(candidates.size());
  for (const std::uint32_t candidate : candidates) {
    const auto beats = [&](std::uint32_t rival) {
      const Vec3 lead = points[rival] - points[candidate];
      return rival != candidate &&
             std::all_of(corners.begin(), corners.end(), [&](const Vec3& corner) { return dot(lead, corner) >= 0; });
    };
    if (candidate == rivals[0] || std::none_of(rivals.begin(), rivals.end(), beats)) kept.push_back(candidate);
  }

  if (kept.size() > 4 && square.side > 1) {
    const std::uint32_t half = square.side / 2;
    for (std::uint32_t i = 0; i < 4; ++i) {
      fill(points, {square.face, square.u + i % 2 * half, square.v + i / 2 * half, half}, kept);
    }
    return;
  }
  Bin bin{static_cast<std::uint16_t>(crowds_.size()), static_cast<std::uint16_t>(crowds_.size() >> 16), 0, crowded};
  if (kept.size() > 4 || kept.back() >= crowded) {
    crowds_.push_back(static_cast<std::uint32_t>(kept.size()));
    crowds_.insert(crowds_.end(), kept.begin(), kept.end());
  } else {
    for (std::size_t i = 0; i < 4; ++i) bin[i] = static_cast<std::uint16_t>(kept[std::min(i, kept.size() - 1)]);
  }
  for (std::uint32_t u = square.u; u < square.u + square.side; ++u) {
    std::fill_n(bins_.begin() + (square.face * side_ + u) * side_ + square.v, square.side, bin);
  }
}

}  // namespace impinge::detail
