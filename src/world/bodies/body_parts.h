#pragma once

#include <optional>
#include <vector>

#include "impinge/world/body.h"

// The parts of a body. Each lies in an array of its own, so that a pass over many bodies loads only what it reads.
// Every field of `BodyDef` has one home: here, in the array of poses, or for `awake` in the world's sets.

namespace impinge::detail {

/// What is read only when a body is edited, saved or filtered.
struct ColdDefinition {
  Shape shape;  ///< as given
  std::optional<double> mass;
  double density = 0;
  std::uint64_t user_data = 0;
  bool sensor = false;
  bool nearest_hit_only = false;
  std::vector<std::uint32_t> ignored;  ///< body indices, rising
  std::vector<std::uint32_t> joints;   ///< joint indices, rising

  std::optional<Vec3> centre_of_mass;
  std::optional<Mat3> inertia;
  double rolling_resistance = 0;
  Vec3 surface_velocity;
  std::optional<TriangleMaterials> triangle_materials;
  std::optional<Pose> target;
};

/// What a body touches others with.
struct Collider {
  Shape shape;  ///< as `contact_shape` gives it
  double friction = 0;
  double restitution = 0;
  double half_thickness = 0;  ///< of its shape, if it is dynamic
};

/// What follows from a body's definition. The masses and inertias are zero unless it is dynamic.
struct alignas(64) BodyMass {
  Vec3 centre;        ///< of mass, in the body's frame; the origin unless it is dynamic
  double radius = 0;  ///< no point of the body is farther from `centre`
  double mass = 0;
  double inverse_mass = 0;
  Mat3 inertia = Mat3::diagonal({});  ///< about `centre`, in the body's frame
  Mat3 inverse_inertia = Mat3::diagonal({});
};

/// A pair's margin and its reuse distance are no more than these shares of its smaller dynamic body's radius.
inline constexpr double margin_share = 0.03;
inline constexpr double reuse_share = 0.0025;

/// A slow body's margin to a static one shrinks as far as this share of the setting.
inline constexpr double slow_margin_share = 0.2;

/// What a step reads and writes of each awake body, beside its pose. Vectors are in the world frame.
struct Movement {
  Vec3 velocity, angular_velocity;
  BodyMotion motion = BodyMotion::fixed;
  bool can_sleep = false;
  AxisLocks lock;  ///< as given
  double linear_damping = 0, angular_damping = 0, gravity_scale = 0;
  Vec3 force, torque;    ///< gathered for the next step
  double rest_time = 0;  ///< seconds for which it has been slow enough to sleep
};

/// Of a `Movement` or a `BodyDef`.
bool has_velocity(const auto& body) { return body.velocity != Vec3{} || body.angular_velocity != Vec3{}; }

/// Decides which body of a pair is A: the lower rank, and then the lower index. A probe is a sensor or a ray: it only
/// reports contacts, and in a pair it is always B.
enum class PairRank : std::uint8_t { fixed, kinematic, dynamic, probe };

/// A Bloom filter of one hash, which spares most pairs a look at their lists.
constexpr std::uint16_t exempt_bit(std::uint32_t body) { return static_cast<std::uint16_t>(1U << body % 16); }

/// All that the broad phase needs to know of a body, in one cache line.
struct alignas(64) BodyProxy {
  Aabb fat_box;  ///< the body's box with room to move: its neighbours are looked up only when it leaves this
  std::uint32_t layers = 0;
  std::uint32_t mask = 0;
  std::uint32_t generation = 0;
  PairRank rank = PairRank::fixed;
  bool alive : 1 = false;
  bool fixed : 1 = false;  ///< it is in the BVH of static bodies
  bool ray : 1 = false;
  bool half_space : 1 = false;
  std::uint16_t exempt = 0;  ///< the `exempt_bit` of each body that it ignores or has a joint with
};

}  // namespace impinge::detail
