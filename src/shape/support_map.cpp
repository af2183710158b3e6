#include "shape/support_map.h"

#include <numeric>

namespace impinge {

SupportMap::SupportMap(std::span<const Vec3> points) {
  constexpr std::size_t quicker_to_scan = 8;
  constexpr std::size_t bins_per_point = 48;
  constexpr std::uint32_t widest = 64;
  if (points.size() <= quicker_to_scan) return;
  side_ = 4;
  while (side_ < widest && 6 * side_ * side_ < bins_per_point * points.size()) side_ *= 2;
  bins_.resize(6 * side_ * side_);
  std::vector<std::uint32_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  for (std::uint32_t face = 0; face < 6; ++face) fill(points, {face, 0, 0, side_}, all);
}

Vec3 SupportMap::direction_at(const Square& square, double u_share, double v_share) const {
  const std::uint32_t axis = square.face / 2;
  Vec3 direction;
  direction[axis] = square.face % 2 == 0 ? 1 : -1;
  direction[(axis + 1) % 3] = 2 * (square.u + u_share * square.side) / side_ - 1;
  direction[(axis + 2) % 3] = 2 * (square.v + v_share * square.side) / side_ - 1;
  return direction;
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

}  // namespace impinge
