#include "character/surroundings.h"

#include <tuple>

#include "query/rays.h"
#include "spatial/box_gaps.h"

namespace impinge::detail::character {
namespace {

narrow::Piece piece_of(const Obstacle& obstacle) {
  return obstacle.shape != nullptr ? narrow::piece_of(*obstacle.shape)
                                   : narrow::Piece{convex_of_points(obstacle.corners)};
}

}  // namespace

Surroundings::Surroundings(const WorldData& world, const Build& build, const Pose& frame,
                           FunctionRef<bool(std::uint32_t)> is_solid)
    : world_(world),
      build_(build),
      frame_(frame),
      is_solid_(is_solid),
      capsule_{convex_of(Capsule{build.radius, build.height / 2 - build.radius})} {
  obstacles_.reserve(stack_bytes / sizeof(Obstacle) - 1);
}

void Surroundings::narrow_to(const FunctionRef<bool(std::uint32_t)>* wanted) { wanted_ = wanted; }

void Surroundings::for_each_body(const Aabb& box, FunctionRef<void(std::uint32_t, const Pose&)> visit) const {
  const Aabb in_world = transformed(box, frame_);
  for (const BodyIndex* index : {&world_.fixed_bodies, &world_.moving_bodies}) {
    index->for_each_overlap(in_world, [&](std::uint32_t body) {
      if (overlaps(world_.boxes[body], in_world) && is_solid_(body)) visit(body, relative(frame_, world_.poses[body]));
      return true;
    });
  }
}

void Surroundings::cover(const Aabb& box) {
  if (covered_.contains(box)) return;
  covered_ = inflated(box, build_.radius / 8);
  obstacles_.clear();
  const Shape region = Box{covered_.size() / 2};
  for_each_body(covered_, [&](std::uint32_t body, const Pose& pose) {
    const Pose region_in_body = relative(pose, {covered_.centre()});
    narrow::for_each_part_pair(world_.colliders[body].shape, region, region_in_body, 0, [&](const auto& parts) {
      add_part(body, parts.a, pose * parts.a.pose);
      return 0.0;
    });
  });
  // A world's trees are not saved, so their order must decide nothing.
  std::ranges::stable_sort(obstacles_, {}, &Obstacle::body);
}

void Surroundings::add_part(std::uint32_t body, const narrow::Part& part, const Pose& pose) {
  const narrow::Frame frame = narrow::Frame::of(pose);
  const std::optional<Surface> surface = Surface::of(*part.shape);
  if (!surface) return obstacles_.push_back({bounds(*part.shape, pose), frame, part.shape, {}, body, part.feature()});
  surface->tree().for_each_in_box(transformed(covered_, inverse(pose)), [&](std::uint32_t triangle) {
    TriangleCorners corners = surface->tree().corners(triangle);
    for (Vec3& corner : corners) corner = frame.to_outer(corner);
    obstacles_.push_back(
        {bounds_of(corners), {}, nullptr, corners, body, {part.child, surface->given_number(triangle)}});
    return true;
  });
}

Touch Surroundings::touch(const Obstacle& obstacle, const Vec3& feet) const {
  const Vec3 centre = feet + up * (build_.height / 2);
  const narrow::Frame frame{obstacle.frame.rotation, obstacle.frame.position - centre};
  const narrow::Meeting meeting = narrow::meet(capsule_, piece_of(obstacle), frame, {});
  return {-meeting.normal, centre + meeting.on_b, -meeting.depth, obstacle.body, obstacle.feature};
}

void Surroundings::for_each_touch(const Vec3& feet, double gap, FunctionRef<void(const Touch&)> visit) {
  cover(inflated(build_.box_at(feet), gap));
  const Aabb axis{feet + up * build_.radius, feet + up * (build_.height - build_.radius)};
  for (const Obstacle& obstacle : obstacles_) {
    if (gap_between(obstacle.box, axis) > build_.radius + gap || !is_wanted(obstacle)) continue;
    if (const Touch found = touch(obstacle, feet); found.gap <= gap) visit(found);
  }
}

// The gap to a convex piece is a convex function of the move, so Newton's method never passes its first root.
std::optional<Stop> Surroundings::cast(const Obstacle& obstacle, const Vec3& feet, const Vec3& move,
                                       double limit) const {
  constexpr int max_steps = 64;
  Stop now{0, touch(obstacle, feet)};
  // What is nearer than the skin already may not come nearer still.
  const double kept = std::min(now.touch.gap, build_.skin);
  const double graze = build_.graze * std::max(kept / build_.skin, 1.0 / 8);
  std::optional<Stop> arrival;
  for (int step = 0; step < max_steps; ++step) {
    const double closing = -dot(now.touch.normal, move);
    if (now.touch.gap - closing * (1 - now.share) >= kept - graze || closing <= 0) return std::nullopt;
    if (!arrival && now.touch.gap <= kept + graze / 64) arrival = now;
    if (arrival && (now.touch.gap <= kept - graze / 2 || closing * build_.skin > graze * 16 * length(move))) break;
    now.share += (now.touch.gap - (arrival ? kept - graze : kept)) / closing;
    if (!arrival && now.share > limit) return std::nullopt;
    now.touch = touch(obstacle, feet + move * now.share);
  }
  return arrival.value_or(now);
}

std::optional<Stop> Surroundings::cast(const Vec3& feet, const Vec3& move) {
  Aabb swept = build_.box_at(feet);
  swept.add(build_.box_at(feet + move));
  cover(inflated(swept, build_.skin));
  const Aabb axes = inflated(swept, -build_.radius);
  std::optional<Stop> first;
  for (const Obstacle& obstacle : obstacles_) {
    if (gap_between(obstacle.box, axes) > build_.radius + build_.skin || !is_wanted(obstacle)) continue;
    const std::optional<Stop> stop = cast(obstacle, feet, move, first ? first->share : 1);
    if (stop && (!first || std::tie(stop->share, stop->touch.gap) < std::tie(first->share, first->touch.gap)))
      first = stop;
  }
  return first;
}

bool Surroundings::meets(std::span<const Vec3> points) {
  Aabb box;
  for (const Vec3& point : points) box.add(point);
  cover(box);
  const narrow::Piece probe{points.size() == 2 ? convex_of_segment(points[0], points[1]) : convex_of_points(points)};
  return std::ranges::any_of(obstacles_, [&](const Obstacle& obstacle) {
    return overlaps(obstacle.box, box) && is_wanted(obstacle) &&
           narrow::meet(probe, piece_of(obstacle), obstacle.frame, {.margin = 0, .stop_on_contact = true}).depth >= 0;
  });
}

bool Surroundings::is_buried(const Vec3& feet) const {
  const Vec3 centre = feet + up * (build_.height / 2);
  const Shape point = Sphere{};
  bool buried = false;
  for_each_body({centre, centre}, [&](std::uint32_t body, const Pose& pose) {
    narrow::for_each_child_pair(world_.colliders[body].shape, point, {to_local(pose, centre)}, 0,
                                [&](const auto& parts) {
                                  const std::optional<Surface> surface = Surface::of(*parts.a.shape);
                                  buried |= surface && surface->contains(parts.b_in_a.position);
                                  return 0.0;
                                });
  });
  return buried;
}

bool Surroundings::crosses_wall(const Vec3& from, const Vec3& to) const {
  bool crosses = false;
  for_each_body({min(from, to), max(from, to)}, [&](std::uint32_t body, const Pose& pose) {
    if (!world_.proxies[body].fixed) return;
    const auto ray = narrow::LocalRay::of({from, to - from, length(to - from)}).within(narrow::Frame::of(pose));
    crosses |= narrow::first_hit(ray, world_.colliders[body].shape).outcome == RayOutcome::hit;
  });
  return crosses;
}

}  // namespace impinge::detail::character
