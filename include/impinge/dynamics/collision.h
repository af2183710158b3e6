#pragma once

#include <iosfwd>
#include <optional>
#include <vector>

#include "impinge/world/world.h"

// Contacts as flat records, for a solver of your own.

namespace impinge {

/// Stands in `Collision::body_j` for ground that is no body. It is not the default `BodyId`, and names no body.
inline constexpr BodyId static_world{BodyId::none - 1, 0};

/// What one side of a contact belongs to: a body, or the static world. No `BodyId` ever turns into the world.
class Attachment {
 public:
  /// The static world.
  static constexpr Attachment world() { return Attachment(std::nullopt); }
  /// A body.
  static constexpr Attachment to_body(BodyId body) { return Attachment(body); }

  /// Whether it is the static world.
  constexpr bool is_world() const { return !body_.has_value(); }

  /// Empty for the world.
  constexpr std::optional<BodyId> body() const { return body_; }

  /// Equal in every field.
  friend constexpr bool operator==(const Attachment&, const Attachment&) = default;

 private:
  explicit constexpr Attachment(std::optional<BodyId> body) : body_(body) {}

  std::optional<BodyId> body_;
};

/// One point of contact between the body i and the body or world j.
struct Collision {
  BodyId body_i;                 ///< never `static_world`
  BodyId body_j;                 ///< may be `static_world`
  Vec3 contact_point;            ///< halfway between the two surfaces, in the world frame
  Vec3 contact_normal;           ///< unit: the direction in which i must move to separate from j
  double penetration_depth = 0;  ///< metres, positive when penetrating

  /// Whether j is the static world.
  constexpr bool is_world_j() const { return body_j == static_world; }
  /// Body i, as the Jacobians take it.
  constexpr Attachment attachment_i() const { return Attachment::to_body(body_i); }
  /// Body j or the world, as the Jacobians take it.
  constexpr Attachment attachment_j() const { return is_world_j() ? Attachment::world() : Attachment::to_body(body_j); }

  /// Equal in every field.
  friend constexpr bool operator==(const Collision&, const Collision&) = default;
};

/// Prints "world", or "body" with the index and the generation.
std::ostream& operator<<(std::ostream& out, const Attachment& attachment);
/// Prints every field on one line.
std::ostream& operator<<(std::ostream& out, const Collision& collision);

/// Calls `world.update`, so read `world.events()` after it, and lists each point at which two bodies touch or overlap.
/// Sensors and rays are left out. Of a `BodyPair`, i is B and j is A, so a static body is always j.
std::vector<Collision> find_contacts(World& world, const Executor& executor = {});

/// The points at which the bodies that can move touch or overlap `ground`, which is usually a `HalfSpace` or a
/// `HeightField`, by rising index. Each has `static_world` as j, and a body on level ground gets +z. Sensors and rays
/// are left out. Fails if the ground or its pose is not valid, or it is a ray.
Result<std::vector<Collision>> find_ground_contacts(const World& world, const Shape& ground = HalfSpace{},
                                                    const Pose& ground_pose = {});

}  // namespace impinge
