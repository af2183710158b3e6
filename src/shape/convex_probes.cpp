#include "shape/convex_probes.h"

#include <memory>

#include "base/uninitialized.h"
#include "shape/compound_data.h"
#include "spatial/prefetch.h"

namespace impinge::detail {
namespace {

constexpr std::array<FloatPoint, 8> cube_corners{
    {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}}};
constexpr std::array<FloatPoint, 3> triangle_corners{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
constexpr std::array<FloatPoint, 2> segment_corners{{{0, 0, 0}, {1, 0, 0}}};

CornerPlace stretched(const Vec3& half, const Vec3& centre) {
  return {{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}, centre};
}

ConvexBounds capsule_bounds(const Vec3& start, const Vec3& end, double radius) {
  return {inflated({min(start, end), max(start, end)}, radius), start, end, radius};
}

ConvexBounds boxed(ConvexBounds bounds, const Aabb& box) {
  bounds.box = box;
  bounds.corners = cube_corners;
  bounds.place = stretched(box.size() / 2, box.centre());
  return bounds;
}

/// Some point that lies in all that the bounds are made of. No triangle parts it from the body.
Vec3 point_in(const ConvexBounds& bounds) {
  if (bounds.corners.empty()) return bounds.start;
  Vec3 sum;
  for (const auto& [x, y, z] : bounds.corners) sum += Vec3{x, y, z};
  return bounds.place.axes * (sum / static_cast<double>(bounds.corners.size())) + bounds.place.origin;
}

}  // namespace

ConvexBounds bounds_around(const Convex& shape) {
  using Kind = Convex::Kind;
  const Vec3& half = shape.half;
  switch (shape.kind) {
    case Kind::point:
    case Kind::segment:
      return capsule_bounds(shape.centre - half, shape.centre + half, shape.radius);
    case Kind::points: {
      const Vec3 &a = shape.points[0], &b = shape.points[1], &c = shape.points[2];
      const Aabb box = bounds_of({a, b, c});
      return {box, box.centre(), box.centre(), length(box.size()) / 2, triangle_corners, {{b - a, c - a, {}}, a}};
    }
    case Kind::hull: {
      const HullData& hull = *shape.hull;
      const ConvexBounds bounds{hull.bounds, hull.middle,  hull.middle,
                                hull.radius, hull.in_ball, stretched(Vec3{1, 1, 1} * hull.radius, hull.middle)};
      return hull.in_ball.empty() ? boxed(bounds, hull.bounds) : bounds;
    }
    case Kind::ellipsoid:
      return boxed(capsule_bounds({}, {}, max_coordinate(half)), {-half, half});
    case Kind::cone:
    case Kind::cylinder:
      return boxed(capsule_bounds({0, 0, -half.z}, {0, 0, half.z}, half.x), {-half, half});
    case Kind::box:
      break;
  }
  return boxed(capsule_bounds({}, {}, length(half)), {-half, half});
}

ConvexProbe placed(const ConvexBounds& own, const Mat3& turn, const Vec3& shift) {
  const Vec3 start = turn * own.start + shift;
  const Vec3 end = own.start == own.end ? start : turn * own.end + shift;
  const Aabb of_capsule = inflated({min(start, end), max(start, end)}, own.radius);
  const auto rounded_out = [&](const Aabb& box, const Vec3& reach) {
    return inflated(box, max_coordinate(reach + abs(shift)) * 0x1p-46);
  };
  if (own.corners.empty())
    return {{rounded_out(of_capsule, max(of_capsule.max, -of_capsule.min)), start, end, own.radius}};
  const Vec3 centre = turn * own.box.centre() + shift;
  const Vec3 half = abs(turn) * (own.box.size() * 0.5);
  const Aabb box = intersection(of_capsule, {centre - half, centre + half});
  const CornerPlace place{turn * own.place.axes, turn * own.place.origin + shift};
  return {{rounded_out(box, abs(centre) + half), start, end, own.radius, own.corners, place}};
}

ConvexProbe spanning(const ConvexBounds& first, const ConvexBounds& last) {
  ConvexProbe both{first, last.place};
  both.box.add(last.box);
  both.start = (first.start + first.end) / 2;
  both.end = (last.start + last.end) / 2;
  if (first.start == first.end) return both;
  both.radius += length(first.end - first.start) / 2;
  if (first.corners.empty()) {
    both.corners = segment_corners;
    both.place = {{first.end - first.start, {}, {}}, first.start};
    both.last_place = {{last.end - last.start, {}, {}}, last.start};
    both.padding = first.radius;
  }
  return both;
}

void for_each_part_near(const Compound& compound, const Aabb& box, const Surface& surface,
                        FunctionRef<ConvexProbe(const ConvexBounds&)> probe_for,
                        FunctionRef<void(const NearPart&)> visit) {
  struct Found {
    std::uint32_t part;
    std::size_t count;
    std::array<std::uint32_t, 32> triangles;
  };
  Uninitialized<std::array<ConvexProbe, ConvexProbe::most_together>> probes;
  std::array<Found, ConvexProbe::most_together> found;
  std::size_t count = 0;
  const auto sift = [&] {
    surface.tree().for_each_near(std::span(probes.value).first(count), [&](std::uint32_t i, std::uint32_t triangle) {
      prefetch(surface.tree().given().corners(triangle));
      found[i].triangles[found[i].count++] = triangle;
      return found[i].count < found[i].triangles.size();
    });
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [part, met, triangles] = found[i];
      if (met == 0 && !(surface.has_volume() && surface.contains(point_in(probes.value[i])))) continue;
      visit({part, probes.value[i].box, std::span(triangles).first(met < triangles.size() ? met : 0)});
    }
    count = 0;
  };
  const CompoundData& data = compound.data();
  const auto take = [&](std::uint32_t part) {
    if (data.convex_bounds[part].box.is_empty()) {
      visit({part});
      return true;
    }
    new (&probes.value[count]) ConvexProbe(probe_for(data.convex_bounds[part]));
    found[count].part = part;
    found[count++].count = 0;
    if (count == found.size()) sift();
    return true;
  };
  if (box.contains(data.tree.bounds())) {
    for (std::uint32_t part = 0; part < data.parts.size(); ++part) take(part);
  } else {
    data.tree.for_each_overlap(box, take);
  }
  if (count > 0) sift();
}

}  // namespace impinge::detail
