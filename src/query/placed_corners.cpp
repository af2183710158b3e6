#include "query/placed_corners.h"

namespace impinge::detail::narrow {

PlacedCorners::PlacedCorners(const Convex& body, const Frame& frame)
    : centre_(frame.to_outer(body.centre)), size_(body.size) {
  const auto add = [&](const Vec3& own) {
    const Vec3 point = frame.to_outer(own);
    x_[count_] = point.x;
    y_[count_] = point.y;
    z_[count_++] = point.z;
  };
  if (body.kind == Convex::Kind::box) {
    for (int i = 0; i < 8; ++i) add(multiply(body.half, {(i & 1) * 2.0 - 1, (i & 2) - 1.0, (i & 4) / 2.0 - 1}));
  } else if (body.kind == Convex::Kind::hull && body.points.size() <= x_.size()) {
    for (const Vec3& point : body.points) add(point);
  }
}

PlacedCorners::Lowest PlacedCorners::stand_on(const Vec3& origin, const Vec3& normal) {
  normal_ = normal;
  double least = Aabb::unbounded;
  double runner_up = Aabb::unbounded;
  std::size_t lowest = 0;
  for (std::size_t i = 0; i < count_; ++i) {
    const double height = heights_[i] = dot(corner(i) - origin, normal);
    // Which corner is lowest cannot be predicted, so it is chosen by a mask.
    lowest ^= (lowest ^ i) & -static_cast<std::size_t>(height < least);
    runner_up = lesser(runner_up, -lesser(-height, -least));
    least = lesser(least, height);
  }
  lowest_ = lowest;
  return {corner(lowest), static_cast<std::uint32_t>(lowest), runner_up};
}

Separation PlacedCorners::separate_from_edge(const Vec3& start, const Vec3& end, const Vec3& outward,
                                             double rounding) const {
  Column outs, slopes;
  for (std::size_t i = 0; i < count_; ++i) outs[i] = dot(corner(i) - start, outward);
  for (std::size_t from = lowest_;;) {
    double least = Aabb::unbounded;
    for (std::size_t i = 0; i < count_; ++i) {
      // A corner that is no farther in gets a slope that is vast.
      const double run = outs[from] - outs[i];
      slopes[i] =
          (std::abs(heights_[i] - heights_[from]) + (std::abs(run) - run) + 1e-100) / (run > 1e-250 ? run : 1e-250);
      least = lesser(least, slopes[i]);
    }
    std::size_t to = from;
    for (std::size_t i = 0; i < count_; ++i) to = slopes[i] == least ? i : to;
    const double run = outs[from] - outs[to];
    const double rise = heights_[to] - heights_[from];
    const double span = std::sqrt(run * run + rise * rise);
    if (!(run > 0 && span > tolerance::nearby_points * size_)) return {};
    const double share = std::max((outs[from] * run - heights_[from] * rise) / (span * span), 0.0);
    if (share >= 1) {
      from = to;
      continue;
    }

    double out = rise / span, up = run / span;
    if (share == 0) {
      const double apart = std::sqrt(outs[from] * outs[from] + heights_[from] * heights_[from]);
      if (!(std::min(outs[from], heights_[from]) > 0 && apart > tolerance::sharp_direction_roundings * rounding))
        return {};
      out = outs[from] / apart;
      up = heights_[from] / apart;
    }
    const Vec3 on_b = impinge::lerp(corner(from), corner(to), share);
    const Vec3 edge = end - start;
    const double along = dot(on_b - start, edge) / length_squared(edge);
    Separation found{outward * out + normal_ * up, start + edge * along, on_b,
                     -(outs[from] * out + heights_[from] * up)};
    if (!(along >= 0 && along <= 1)) return found;
    if (found.depth > 0) {
      // No other way out is shorter if the two edges cross well away from their ends.
      const Vec3 spine = centre_ - on_b;
      const double sine = span / length(corner(to) - corner(from));
      const double room = std::min(std::min(share, 1 - share) * span, std::min(along, 1 - along) * length(edge) * sine);
      if (!(room * dot(spine, found.normal) >= 2 * found.depth * length(spine))) return found;
    }
    found.lower = found.depth;
    return found;
  }
}

}  // namespace impinge::detail::narrow
