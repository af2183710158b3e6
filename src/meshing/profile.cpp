#include "meshing/profile.h"

#include <algorithm>

#include "base/arc_tangent.h"
#include "base/planar/polygon.h"
#include "base/sin_cos.h"

namespace impinge::detail::meshing {
namespace {

void drop_repeats(Ring& ring, bool closed) {
  const auto same = [](const Vec2& a, const Vec2& b) { return dot(a - b, a - b) <= same_point * same_point; };
  ring.erase(std::unique(ring.begin(), ring.end(), same), ring.end());
  while (closed && ring.size() > 1 && same(ring.front(), ring.back())) ring.pop_back();
}

/// Keeps the first point first. Returns false if the ring has no area.
bool wind(Ring& ring, bool anticlockwise) {
  drop_repeats(ring, true);
  const double area = signed_area(ring);
  double reach = 0;
  for (const Vec2& p : ring) reach = std::max(reach, std::abs(p.x - ring[0].x) + std::abs(p.y - ring[0].y));
  if (!(std::abs(area) > coincident * reach)) return false;
  if ((area > 0) != anticlockwise) std::reverse(ring.begin() + 1, ring.end());
  return true;
}

/// How far round the ring each point is, from 0 to 1. A closed ring must repeat its first point.
std::vector<double> shares_round(const Ring& ring) {
  std::vector<double> shares{0};
  for (std::size_t i = 1; i < ring.size(); ++i) shares.push_back(shares.back() + length(ring[i] - ring[i - 1]));
  const double total = shares.back();
  for (double& share : shares) share /= total;
  return shares;
}

/// Each point's place in the ring's box, from 0 to 1 either way. The ring must have an area.
Ring in_own_box(Ring ring) {
  const auto [left, right] = std::ranges::minmax(ring, {}, &Vec2::x);
  const auto [bottom, top] = std::ranges::minmax(ring, {}, &Vec2::y);
  for (Vec2& p : ring) p = {(p.x - left.x) / (right.x - left.x), (p.y - bottom.y) / (top.y - bottom.y)};
  return ring;
}

/// A rectangle starts at a corner and a circle at its right, and joining those would wring the solid. So a ring that
/// starts far from where the simplest does is made to start near it.
void align_starts(std::vector<Ring>& rings) {
  const Vec2 start = in_own_box(*std::ranges::min_element(rings, {}, [](const Ring& ring) { return ring.size(); }))[0];
  const auto gap = [&](const Vec2& p) { return length(p - start); };
  for (Ring& ring : rings) {
    const Ring places = in_own_box(ring);
    if (gap(places[0]) <= 0.25) continue;
    std::rotate(ring.begin(), ring.begin() + (std::ranges::min_element(places, {}, gap) - places.begin()), ring.end());
  }
}

/// Gives each ring a point wherever, by share of the way round, any of them has one.
void match_rings(std::vector<Ring>& rings, bool open) {
  const auto like_first = [&](const Ring& ring) { return ring.size() == rings[0].size(); };
  if (std::all_of(rings.begin(), rings.end(), like_first)) return;
  if (!open) align_starts(rings);
  std::vector<double> all;
  for (Ring& ring : rings) {
    if (!open) ring.push_back(ring.front());
    for (const double share : shares_round(ring)) all.push_back(share);
  }
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end(), [](double a, double b) { return b - a < 1e-9; }), all.end());
  if (!open) all.pop_back();
  limit_triangles(static_cast<double>(all.size()) * static_cast<double>(rings.size()));
  for (Ring& ring : rings) {
    const std::vector<double> own = shares_round(ring);
    Ring resampled;
    std::size_t i = 0;
    for (const double share : all) {
      while (i + 2 < own.size() && own[i + 1] <= share) ++i;
      resampled.push_back(own[i + 1] > own[i] ? lerp(ring[i], ring[i + 1], (share - own[i]) / (own[i + 1] - own[i]))
                                              : ring[i]);
    }
    ring = std::move(resampled);
  }
}

Vec2 unit_or_zero(const Vec2& v) { return length(v) > 0 ? v * (1 / length(v)) : Vec2{}; }

}  // namespace

Region::Region(const std::vector<Ring>& rings, bool open) : open_(open) {
  for (const Ring& ring : rings) {
    points_.insert(points_.end(), ring.begin(), ring.end());
    ring_ends_.push_back(static_cast<std::uint32_t>(points_.size()));
  }
  limit_triangles(4 * static_cast<double>(points_.size()));
  if (open) return;
  caps_.reserve(points_.size() + 2 * rings.size());
  const std::optional<double> backward_area = triangulate(points_, ring_ends_, caps_);
  if (!backward_area) refuse("its profile is too intricate to fill");
  tangled_ = *backward_area > 1e-6 * signed_area(rings[0]);
}

Region Region::area(Ring outline, std::vector<Ring> holes) {
  if (!wind(outline, true)) fail("its profile has no area");
  std::vector<Ring> rings;
  rings.push_back(std::move(outline));
  for (Ring& hole : holes) {
    if (wind(hole, false)) rings.push_back(std::move(hole));
  }
  return {rings, false};
}

Region Region::line(Ring points) {
  drop_repeats(points, false);
  if (points.size() < 2) fail("its profile has no length");
  return {{std::move(points)}, true};
}

Ring Region::ring(std::size_t index) const {
  return {points_.begin() + (index == 0 ? 0 : ring_ends_[index - 1]), points_.begin() + ring_ends_[index]};
}

Region Region::mapped(const Affine& map) const {
  const double stretch = cross(flat(map.linear.x), flat(map.linear.y));
  if (!(std::abs(stretch) > 0)) fail("its profile has no area");
  Region result = *this;
  for (Vec2& p : result.points_) p = flat(map(p));
  if (stretch > 0 || open_) return result;
  std::vector<Ring> holes;
  for (std::size_t i = 1; i < ring_ends_.size(); ++i) holes.push_back(result.ring(i));
  return area(result.ring(0), std::move(holes));
}

void Region::match(std::span<Region> regions) {
  bool alike = true;
  for (const Region& region : regions) {
    if (region.open_ != regions[0].open_ || region.ring_ends_.size() != regions[0].ring_ends_.size()) {
      fail("its profiles have different numbers of outlines");
    }
    alike = alike && region.ring_ends_ == regions[0].ring_ends_;
  }
  if (alike) return;
  std::vector<std::vector<Ring>> matched(regions.size());
  for (std::size_t index = 0; index < regions[0].ring_ends_.size(); ++index) {
    std::vector<Ring> rings;
    for (const Region& region : regions) rings.push_back(region.ring(index));
    match_rings(rings, regions[0].open_);
    for (std::size_t i = 0; i < regions.size(); ++i) matched[i].push_back(std::move(rings[i]));
  }
  for (std::size_t i = 0; i < regions.size(); ++i) regions[i] = Region(matched[i], regions[i].open_);
}

Ring rounded_ring(std::span<const RoundedCorner> corners, const Fineness& fineness) {
  const std::size_t count = corners.size();
  const auto side = [&](std::size_t i) { return corners[(i + 1) % count].at - corners[i % count].at; };
  std::vector<double> bends(count);
  std::vector<double> setbacks(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(corners[i].radius > 0)) continue;
    bends[i] = arc_tangent(cross(side(i + count - 1), side(i)), dot(side(i + count - 1), side(i)));
    setbacks[i] = corners[i].radius * tangent_of(std::abs(bends[i]) / 2);
  }
  Ring ring;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t before = (i + count - 1) % count;
    const double fit = setbacks[i] > 0 ? std::min({1.0, length(side(before)) / (setbacks[before] + setbacks[i]),
                                                   length(side(i)) / (setbacks[i] + setbacks[(i + 1) % count])})
                                       : 0;
    if (!(setbacks[i] * fit > coincident)) {
      ring.push_back(corners[i].at);
      continue;
    }
    const Vec2 arrival = unit_or_zero(side(before));
    const Vec2 start = corners[i].at - arrival * (setbacks[i] * fit);
    const Vec2 to_centre = left_of(arrival) * std::copysign(corners[i].radius * fit, bends[i]);
    const std::size_t steps = fineness.steps(corners[i].radius * fit, bends[i]);
    ring.push_back(start);
    for (std::size_t k = 1; k < steps; ++k) {
      const Vec2 by = heading(bends[i] * static_cast<double>(k) / static_cast<double>(steps));
      ring.push_back(start + to_centre * (1 - by.x) - left_of(to_centre) * by.y);
    }
    ring.push_back(corners[i].at + unit_or_zero(side(i)) * (setbacks[i] * fit));
  }
  return ring;
}

Ring ellipse_ring(double x_radius, double y_radius, const Fineness& fineness) {
  const std::size_t quarter = fineness.steps(std::max(x_radius, y_radius), full_turn) / 4;
  Ring ring(4 * quarter);
  for (std::size_t i = 0; i < quarter; ++i) {
    Vec2 unit = heading(pi / 2 * static_cast<double>(i) / static_cast<double>(quarter));
    for (std::size_t k = 0; k < 4; ++k, unit = left_of(unit))
      ring[k * quarter + i] = {x_radius * unit.x, y_radius * unit.y};
  }
  return ring;
}

Ring traced_ring(const Curve& curve, const Fineness& fineness) {
  const Range all = curve.range();
  std::vector<double> ts = divisions(curve, all.first, all.last, fineness);
  // A circle's start is no corner unless it falls in step with the others.
  if (all.periodic && ts[1] - ts[0] < 0.98 * (ts[2] - ts[1])) {
    ts.front() = ts[ts.size() - 2];
    ts.pop_back();
  }
  Ring ring;
  ring.reserve(ts.size());
  for (const double t : ts) ring.push_back(flat(curve.at(t)));
  // Ends that miss each other by rounding would leave a tiny side, which may point backwards.
  if (ring.size() > 3 && length(ring.back() - ring.front()) < fineness.tolerance / 50) ring.back() = ring.front();
  return ring;
}

Region thickened(const Curve& centre_line, double thickness, const Fineness& fineness) {
  const Range all = centre_line.range();
  std::vector<Station> stations = trace_stations(centre_line, all.first, all.last, fineness.times(0.5));
  const bool closed = centre_line.is_closed();
  if (closed) {
    stations.front().arriving = stations.back().arriving;
    stations.pop_back();
  }
  Ring left;
  Ring right;
  for (const Station& station : stations) {
    const double mitre = 1 + dot(station.arriving, station.leaving);
    if (mitre < 1e-3) fail("its centre line doubles back");
    const Vec2 offset = left_of(flat(station.arriving + station.leaving)) * (thickness / 2 / mitre);
    left.push_back(flat(station.point) + offset);
    right.push_back(flat(station.point) - offset);
  }
  if (closed) {
    if (std::abs(signed_area(left)) > std::abs(signed_area(right))) left.swap(right);
    return Region::area(std::move(right), {std::move(left)});
  }
  right.insert(right.end(), left.rbegin(), left.rend());
  return Region::area(std::move(right));
}

}  // namespace impinge::detail::meshing
