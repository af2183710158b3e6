#pragma once

#include <optional>
#include <span>

#include "base/scratch.h"
#include "character/build.h"
#include "query/pieces.h"
#include "world/world_data.h"

namespace impinge::detail::character {

/// A convex piece of a body near the character, in the mover's frame.
struct Obstacle {
  Aabb box;
  narrow::Frame frame;
  const Shape* shape = nullptr;  ///< null for a triangle
  TriangleCorners corners;
  std::uint32_t body = 0;
  Feature feature;
};

/// How the capsule stands to one obstacle.
struct Touch {
  Vec3 normal;  ///< unit, toward the capsule
  Vec3 point;   ///< on the obstacle
  double gap = 0;
  std::uint32_t body = 0;
  Feature feature;
};

struct Stop {
  double share = 0;  ///< of the move that is free
  Touch touch;
};

/// The convex pieces around a character, and the queries of its capsule on them. The capsule is smooth and the gap to a
/// union is the least gap to a piece, so an inner edge never gives a normal that the whole surface has not.
class Surroundings {
 public:
  /// `frame` places the mover's frame in the world. It borrows its arguments.
  Surroundings(const WorldData& world, const Build& build, const Pose& frame,
               FunctionRef<bool(std::uint32_t)> is_solid);

  const WorldData& world() const { return world_; }
  const Build& build() const { return build_; }
  const Pose& frame() const { return frame_; }

  /// Until this is called again, only bodies for which `wanted` is true are there. Null takes all.
  void narrow_to(const FunctionRef<bool(std::uint32_t)>* wanted);

  /// Visits each obstacle that is within `gap` of the capsule.
  void for_each_touch(const Vec3& feet, double gap, FunctionRef<void(const Touch&)> visit);

  /// Where `move` first brings the capsule within its skin of something that it would go on into.
  std::optional<Stop> cast(const Vec3& feet, const Vec3& move);

  /// Whether anything meets the hull of some points.
  bool meets(std::span<const Vec3> points);

  /// Whether the capsule's middle is inside a mesh or a height field, of which the obstacles are only the surface.
  bool is_buried(const Vec3& feet) const;

  /// Whether a line enters a static body, not counting one that it starts in.
  bool crosses_wall(const Vec3& from, const Vec3& to) const;

  /// Gathers all in `box` now, which spares the queries within it from each doing so.
  void cover(const Aabb& box);

  /// Visits the bodies whose boxes overlap `box`, in an order on which nothing may depend.
  void for_each_body(const Aabb& box, FunctionRef<void(std::uint32_t body, const Pose& pose)> visit) const;

 private:
  void add_part(std::uint32_t body, const narrow::Part& part, const Pose& pose);
  Touch touch(const Obstacle& obstacle, const Vec3& feet) const;
  std::optional<Stop> cast(const Obstacle& obstacle, const Vec3& feet, const Vec3& move, double limit) const;
  bool is_wanted(const Obstacle& obstacle) const { return wanted_ == nullptr || (*wanted_)(obstacle.body); }

  const WorldData& world_;
  const Build& build_;
  Pose frame_;
  FunctionRef<bool(std::uint32_t)> is_solid_;
  const FunctionRef<bool(std::uint32_t)>* wanted_ = nullptr;
  narrow::Piece capsule_;
  Aabb covered_;
  static constexpr std::size_t stack_bytes = 65536;
  StackScratch<stack_bytes> memory_;
  ScratchList<Obstacle> obstacles_{&memory_};
};

}  // namespace impinge::detail::character
