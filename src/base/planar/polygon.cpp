// Ear clipping (Meisters, "Polygons have ears", 1975), with each hole first joined to the outline by a cut.

#include "base/planar/polygon.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/planar/contacts.h"
#include "base/planar/outline.h"
#include "base/planar/regular_filling.h"

namespace impinge::detail::planar {
namespace {

/// As shares of the polygon's size. Ears that are clear by the wide margin go first, which keeps corners that were
/// meant to be in line from forming slivers. The narrow one is rounding.
constexpr double wide_margin = 1e-5;
constexpr double narrow_margin = 1e-13;

/// Rings this near each other touch: files round a point that is on a side to about so many digits.
constexpr double contact_margin = 1e-6;

/// Finding contacts compares every corner with every side.
constexpr std::size_t max_touching_corners = 20'000;

/// Corners looked at, which takes a few seconds. Only a large outline that crosses itself all over gets near it.
constexpr std::size_t max_clipping_work = 500'000'000;

/// Each hole looks at every side. This allows some 9,000 round holes.
constexpr double max_bridging_work = 2e9;

/// The corners of an outline, sorted into square-ish cells. A small outline has one cell.
class CornerGrid {
 public:
  CornerGrid(const std::vector<OutlineNode>& nodes, const Vec2& low, const Vec2& size) : low_(low) {
    if (nodes.size() <= 48) return;
    side_ = static_cast<std::size_t>(std::sqrt(static_cast<double>(nodes.size())));
    for (std::size_t axis = 0; axis < 2; ++axis) {
      scale_[axis] = size[axis] > 1e-100 ? static_cast<double>(side_) / size[axis] : 0;
    }
    starts_.assign(side_ * side_ + 1, 0);
    for (const OutlineNode& node : nodes) ++starts_[cell(node.at)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(nodes.size());
    for (std::uint32_t i = 0; i < nodes.size(); ++i) members_[--starts_[cell(nodes[i].at)]] = i;
  }

  bool is_used() const { return !members_.empty(); }

  template <typename Test>
  bool any_between(const Vec2& low, const Vec2& high, const Test& test) const {
    const std::size_t left = line(low, 0);
    const std::size_t right = line(high, 0);
    for (std::size_t row = line(low, 1), top = line(high, 1); row <= top; ++row) {
      for (std::uint32_t i = starts_[row * side_ + left]; i < starts_[row * side_ + right + 1]; ++i) {
        if (test(members_[i])) return true;
      }
    }
    return false;
  }

 private:
  std::size_t line(const Vec2& p, std::size_t axis) const {
    const double place = (p[axis] - low_[axis]) * scale_[axis];
    return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(side_ - 1)));
  }
  std::size_t cell(const Vec2& p) const { return line(p, 1) * side_ + line(p, 0); }

  Vec2 low_;
  Vec2 scale_;
  std::size_t side_ = 1;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> members_;
};

class EarClipper {
 public:
  EarClipper(std::vector<OutlineNode> nodes, const Vec2& low, const Vec2& size, std::vector<TriangleIndices>& triangles)
      : nodes_(std::move(nodes)),
        grid_(nodes_, low, size),
        size_(std::max(size.x, size.y)),
        left_(nodes_.size()),
        triangles_(triangles) {
    queue_.reserve(3 * nodes_.size());
  }

  /// Returns the area of the backward triangles.
  std::optional<double> run() {
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) clip_spikes(i);
    double margin = wide_margin;
    while (left_ > 3) {
      if (work_ > max_clipping_work) return std::nullopt;
      if (clip_ears(margin * size_)) continue;
      if (margin == narrow_margin) clip(least_harmful());
      margin = narrow_margin;
    }
    if (left_ == 3) clip(live_);
    return backward_area_;
  }

 private:
  double turn_at(std::uint32_t i) const {
    return turn(nodes_[nodes_[i].before].at, nodes_[i].at, nodes_[nodes_[i].after].at);
  }

  void clip(std::uint32_t i) {
    OutlineNode& node = nodes_[i];
    const TriangleIndices triangle{nodes_[node.before].point, node.point, nodes_[node.after].point};
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0]) {
      triangles_.push_back(triangle);
    }
    backward_area_ -= std::min(turn_at(i), 0.0) / 2;
    node.removed = true;
    nodes_[node.before].after = node.after;
    nodes_[node.after].before = node.before;
    live_ = node.after;
    --left_;
  }

  /// Where the outline doubles back or stands still it has no inside, and would mislead the test for ears.
  bool is_spike(std::uint32_t i) const {
    const Vec2 back = nodes_[nodes_[i].before].at - nodes_[i].at;
    const Vec2 on = nodes_[nodes_[i].after].at - nodes_[i].at;
    const double area = cross(back, on);
    const double slack = narrow_margin * size_;
    return dot(back, on) >= 0 && area * area <= slack * slack * std::max(dot(back, back), dot(on, on));
  }

  void clip_spikes(std::uint32_t i) {
    while (left_ > 3 && !nodes_[i].removed && is_spike(i)) {
      clip(i);
      const std::uint32_t before = nodes_[i].before;
      i = is_spike(before) ? before : nodes_[i].after;
    }
  }

  bool is_ear(std::uint32_t i, double margin) {
    const OutlineNode& node = nodes_[i];
    const Vec2 a = nodes_[node.before].at;
    const Vec2 b = node.at;
    const Vec2 c = nodes_[node.after].at;
    const double clearance = margin * length(c - a);
    if (!(turn(a, b, c) > clearance)) return false;

    const double rounding = narrow_margin * size_ * size_;
    const Vec2 low{std::min({a.x, b.x, c.x}) - margin, std::min({a.y, b.y, c.y}) - margin};
    const Vec2 high{std::max({a.x, b.x, c.x}) + margin, std::max({a.y, b.y, c.y}) + margin};
    const auto enters = [&](std::uint32_t end) {
      return turn(a, b, nodes_[end].at) > rounding && turn(b, c, nodes_[end].at) > rounding;
    };
    const auto blocks = [&](std::uint32_t other) {
      ++work_;
      const OutlineNode& corner = nodes_[other];
      const Vec2& p = corner.at;
      if (p.x < low.x || p.x > high.x || p.y < low.y || p.y > high.y || corner.removed) return false;
      if (other == i || p == a || p == c) return false;
      if (p == b) return enters(corner.before) || enters(corner.after);
      return turn(c, a, p) >= -clearance && turn(a, b, p) >= -rounding && turn(b, c, p) >= -rounding;
    };
    if (grid_.is_used()) return !grid_.any_between(low, high, blocks);
    for (std::uint32_t other = nodes_[node.after].after; other != node.before; other = nodes_[other].after) {
      if (blocks(other)) return false;
    }
    return true;
  }

  /// Tries every corner, and then the neighbours of those clipped. Putting them off keeps the triangles from fanning.
  bool clip_ears(double margin) {
    const std::size_t at_start = left_;
    queue_.clear();
    for (std::uint32_t i = live_; queue_.size() < left_; i = nodes_[i].after) queue_.push_back(i);
    std::uint32_t put_off = std::numeric_limits<std::uint32_t>::max();
    for (std::size_t next = 0; next < queue_.size() && left_ > 3; ++next) {
      const std::uint32_t i = queue_[next];
      if (++work_ > max_clipping_work) break;
      if (std::exchange(put_off, std::numeric_limits<std::uint32_t>::max()) == i && next + 1 < queue_.size()) continue;
      if (nodes_[i].removed || !is_ear(i, margin)) continue;
      clip(i);
      put_off = nodes_[i].after;
      for (const std::uint32_t neighbour : {nodes_[i].before, nodes_[i].after}) {
        clip_spikes(neighbour);
        queue_.push_back(neighbour);
      }
    }
    return left_ < at_start;
  }

  std::uint32_t least_harmful() const {
    std::uint32_t best = live_;
    for (std::uint32_t i = nodes_[live_].after; i != live_; i = nodes_[i].after) {
      if (std::abs(turn_at(i)) < std::abs(turn_at(best))) best = i;
    }
    return best;
  }

  std::vector<OutlineNode> nodes_;
  CornerGrid grid_;
  double size_;
  std::size_t left_;
  std::vector<TriangleIndices>& triangles_;
  std::vector<std::uint32_t> queue_;
  std::uint32_t live_ = 0;
  std::size_t work_ = 0;
  double backward_area_ = 0;
};

bool ring_contains(std::span<const Vec2> ring, const Vec2& p) {
  bool inside = false;
  const Vec2* a = &ring.back();
  for (const Vec2& b : ring) {
    if ((a->y > p.y) != (b.y > p.y) && (turn(*a, b, p) > 0) == (b.y > a->y)) inside = !inside;
    a = &b;
  }
  return inside;
}

std::optional<double> clip_polygon(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                   std::vector<TriangleIndices>& triangles) {
  if (static_cast<double>(ring_ends.size() * points.size()) > max_bridging_work) return std::nullopt;
  Vec2 low = points[0];
  Vec2 high = points[0];
  for (const Vec2& p : points) {
    if (!(std::abs(p.x) < 1e100 && std::abs(p.y) < 1e100)) return std::nullopt;
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  const Vec2 size = high - low;
  if (fill_regularly(points, ring_ends, wide_margin * std::max(size.x, size.y), triangles)) return 0;
  const double slack = 1e3 * narrow_margin * std::max(size.x, size.y);
  return EarClipper(bridged_outline(points, ring_ends, slack), low - points[0], size, triangles).run();
}

std::optional<double> clip_apart(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends, double slack,
                                 std::vector<TriangleIndices>& triangles) {
  const std::vector<IndexedPolygon> polygons = resolve_contacts(points, ring_ends, slack, triangles);
  if (polygons.empty()) return std::nullopt;
  double backward_area = 0;
  for (const IndexedPolygon& polygon : polygons) {
    std::vector<Vec2> own;
    for (const std::uint32_t corner : polygon.corners) own.push_back(points[corner]);
    std::vector<TriangleIndices> filling;
    const std::optional<double> area = clip_polygon(own, polygon.ends, filling);
    if (!area) return std::nullopt;
    backward_area += *area;
    for (const TriangleIndices& t : filling) {
      const TriangleIndices corners{polygon.corners[t[0]], polygon.corners[t[1]], polygon.corners[t[2]]};
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
        triangles.push_back(corners);
    }
  }
  return backward_area;
}

}  // namespace

double signed_area(std::span<const Vec2> ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) twice += turn(ring[0], ring[i - 1], ring[i]);
  return twice / 2;
}

bool encloses(std::span<const Vec2> ring, std::span<const Vec2> inner) {
  if (ring.size() < 3 || inner.size() < 3) return false;
  // A hole may touch its outline, so the samples are taken just inside it.
  const double inward = signed_area(inner) >= 0 ? 1e-4 : -1e-4;
  const std::size_t samples = std::min<std::size_t>(inner.size(), 5);
  std::size_t inside = 0;
  for (std::size_t k = 0; k < samples; ++k) {
    const std::size_t i = k * inner.size() / samples;
    const Vec2 side = inner[(i + 1) % inner.size()] - inner[i];
    inside += ring_contains(ring, inner[i] + side * 0.5 + left_of(side) * inward) ? 1 : 0;
  }
  return 2 * inside > samples;
}

std::optional<double> triangulate(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                  std::vector<TriangleIndices>& triangles) {
  if (ring_ends.empty() || ring_ends[0] < 3) return 0;
  const std::size_t first = triangles.size();
  const std::optional<double> backward_area = clip_polygon(points, ring_ends, triangles);
  if (!backward_area || *backward_area == 0 || points.size() > max_touching_corners) return backward_area;

  // With no backward triangle the answer is exact. Otherwise rings cross, or they touch and misled the clipper.
  double size = 0;
  for (const Vec2& p : points) size = std::max(size, length(p - points[0]));
  if (*backward_area <= narrow_margin * size * size) return backward_area;
  std::vector<TriangleIndices> again;
  const std::optional<double> backward_again = clip_apart(points, ring_ends, contact_margin * size, again);
  if (!backward_again || *backward_again >= *backward_area) return backward_area;
  triangles.resize(first);
  triangles.insert(triangles.end(), again.begin(), again.end());
  return backward_again;
}

}  // namespace impinge::detail::planar
