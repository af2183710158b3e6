#include "base/planar/outline.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "base/planar/polygon.h"

namespace impinge::detail::planar {
namespace {

class Bridger {
 public:
  Bridger(std::span<const Vec2> points, std::size_t rings, double slack) : points_(points), slack_(slack) {
    nodes_.reserve(points.size() + 2 * rings);
  }

  /// Returns the ring's first node.
  std::uint32_t link(std::uint32_t begin, std::uint32_t end, bool anticlockwise) {
    const std::uint32_t count = end - begin;
    const bool keep = (signed_area(points_.subspan(begin, count)) >= 0) == anticlockwise;
    const auto first = static_cast<std::uint32_t>(nodes_.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t point = keep ? begin + i : end - 1 - i;
      nodes_.push_back(
          {points_[point] - points_[0], point, first + (i == 0 ? count : i) - 1, first + (i + 1 == count ? 0 : i + 1)});
    }
    return first;
  }

  /// Every hole that reaches farther right must be joined already.
  void join_hole(std::uint32_t begin, std::uint32_t end) {
    const std::uint32_t first = link(begin, end, false);
    std::uint32_t tip = first;
    for (std::uint32_t i = first; i < nodes_.size(); ++i) {
      if (nodes_[i].at.x > nodes_[tip].at.x) tip = i;
    }
    // A hole that touches itself has the same corner twice, and only one of them faces right.
    const Vec2 rightmost = nodes_[tip].at;
    for (std::uint32_t i = tip + 1; i < nodes_.size(); ++i) {
      if (nodes_[i].at == rightmost && opens_towards(nodes_[i], rightmost + Vec2{1, 0})) tip = i;
    }
    const std::optional<std::uint32_t> seen = visible_from(nodes_[tip].at, first);
    splice(seen ? *seen : nearest_to(nodes_[tip].at, first), tip);
  }

  std::vector<OutlineNode> take() { return std::move(nodes_); }

 private:
  /// Whether the polygon's inside, at this corner, lies towards `target`.
  bool opens_towards(const OutlineNode& node, const Vec2& target) const {
    const Vec2& before = nodes_[node.before].at;
    const Vec2& after = nodes_[node.after].at;
    const bool left_of_arrival = turn(before, node.at, target) >= -slack_ * length(node.at - before);
    const bool left_of_departure = turn(node.at, after, target) >= -slack_ * length(after - node.at);
    return turn(before, node.at, after) >= 0 ? left_of_arrival && left_of_departure
                                             : left_of_arrival || left_of_departure;
  }

  /// Casts a ray to the right, and takes the end of the side that it hits unless another corner hides that end.
  std::optional<std::uint32_t> visible_from(const Vec2& tip, std::uint32_t joined) const {
    Vec2 hit{std::numeric_limits<double>::infinity(), tip.y};
    std::optional<std::uint32_t> best;
    for (std::uint32_t i = 0; i < joined; ++i) {
      const Vec2& a = nodes_[i].at;
      if (a.y > tip.y) continue;
      const Vec2& b = nodes_[nodes_[i].after].at;
      if (b.y < tip.y || a.y == b.y) continue;
      const double x = a.x + (tip.y - a.y) / (b.y - a.y) * (b.x - a.x);
      if (x < tip.x - slack_ || x >= hit.x) continue;
      hit.x = x;
      best = a.y == tip.y || (b.y != tip.y && a.x > b.x) ? i : nodes_[i].after;
    }
    if (!best || hit.x <= tip.x + slack_) return best;

    const Vec2 end = nodes_[*best].at;
    const double side = end.y >= tip.y ? 1 : -1;
    std::pair least{std::numeric_limits<double>::infinity(), 0.0};
    for (std::uint32_t i = 0; i < joined; ++i) {
      const Vec2& p = nodes_[i].at;
      const double rise = (p.y - tip.y) * side;
      if (rise < 0 || rise > (end.y - tip.y) * side || p.x <= tip.x || p.x > end.x + slack_) continue;
      if (p != end && (turn(hit, end, p) * side < 0 || turn(end, tip, p) * side < 0)) continue;
      const std::pair rank{rise / (p.x - tip.x), p.x};
      if (rank < least && opens_towards(nodes_[i], tip)) {
        least = rank;
        best = i;
      }
    }
    return first_in_line(tip, *best, joined);
  }

  /// Rounding can rank a corner ahead of a nearer one that is in line with it.
  std::uint32_t first_in_line(const Vec2& tip, std::uint32_t best, std::uint32_t joined) const {
    const Vec2 way = nodes_[best].at - tip;
    const double width = slack_ * length(way);
    double least = dot(way, way) - width;
    for (std::uint32_t i = 0; i < joined; ++i) {
      const Vec2 p = nodes_[i].at - tip;
      if (std::abs(cross(way, p)) > width || dot(way, p) <= width || dot(way, p) >= least) continue;
      if (!opens_towards(nodes_[i], tip)) continue;
      least = dot(way, p);
      best = i;
    }
    return best;
  }

  std::uint32_t nearest_to(const Vec2& tip, std::uint32_t joined) const {
    const auto nearer = [&](const OutlineNode& a, const OutlineNode& b) {
      return length(a.at - tip) < length(b.at - tip);
    };
    return static_cast<std::uint32_t>(std::min_element(nodes_.begin(), nodes_.begin() + joined, nearer) -
                                      nodes_.begin());
  }

  void splice(std::uint32_t outer, std::uint32_t tip) {
    const auto outer_copy = static_cast<std::uint32_t>(nodes_.size());
    const std::uint32_t tip_copy = outer_copy + 1;
    nodes_.push_back(nodes_[outer]);
    nodes_.push_back(nodes_[tip]);
    const auto connect = [&](std::uint32_t from, std::uint32_t to) {
      nodes_[from].after = to;
      nodes_[to].before = from;
    };
    connect(outer_copy, nodes_[outer].after);
    connect(nodes_[tip].before, tip_copy);
    connect(outer, tip);
    connect(tip_copy, outer_copy);
  }

  std::span<const Vec2> points_;
  double slack_;
  std::vector<OutlineNode> nodes_;
};

}  // namespace

std::vector<OutlineNode> bridged_outline(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                         double slack) {
  std::vector<std::pair<double, std::size_t>> holes;
  for (std::size_t ring = 1; ring < ring_ends.size(); ++ring) {
    if (ring_ends[ring] - ring_ends[ring - 1] < 3) continue;
    double right = points[ring_ends[ring - 1]].x;
    for (std::uint32_t i = ring_ends[ring - 1]; i < ring_ends[ring]; ++i) right = std::max(right, points[i].x);
    holes.emplace_back(-right, ring);
  }
  std::sort(holes.begin(), holes.end());

  Bridger bridger(points, ring_ends.size(), slack);
  bridger.link(0, ring_ends[0], true);
  for (const auto& hole : holes) bridger.join_hole(ring_ends[hole.second - 1], ring_ends[hole.second]);
  return bridger.take();
}

}  // namespace impinge::detail::planar
