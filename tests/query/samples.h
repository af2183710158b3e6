#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "impinge/query/pair.h"
#include "support/random.h"

// Seeded shapes of every type, and what is known of them without the library's searches.

namespace impinge::testing {

/// `--gtest_random_seed=N` tries other cases.
Random seeded(std::uint64_t salt);

/// In the order of `Shape`, and then the forms of a mesh.
enum class Type {
  sphere,
  capsule,
  box,
  cylinder,
  cone,
  ellipsoid,
  hull,
  triangle,
  half_space,
  ray,
  height_field,
  mesh,
  compound,
  cloud,
  scaled,
  shells,
  sheet,
};

inline const std::vector<Type> convex_types{Type::sphere, Type::capsule,   Type::box,  Type::cylinder,
                                            Type::cone,   Type::ellipsoid, Type::hull, Type::triangle};
inline const std::vector<Type> composite_types{Type::height_field, Type::mesh,  Type::compound, Type::shells,
                                               Type::sheet,        Type::cloud, Type::scaled};

/// Every type but the ray.
std::vector<Type> body_types();

struct Sample {
  Shape shape;
  std::vector<CompoundChild> pieces;  ///< convex shapes, or one half-space, whose union it is
};

/// About `size` from its origin to its ends.
Sample sample_of(Type type, Random& random, double size = 1);

/// A convex shape with some of its sizes zero or very small.
Shape degenerate_shape(Type type, Random& random);

/// A multiple of a quarter turn about each axis.
Quat square_turn(Random& random);

/// The depth of the deepest pair of pieces, or minus the distance of the nearest.
double deepest_pieces(const Sample& a, const Pose& pose_a, const Sample& b, const Pose& pose_b);

inline Pose shifted(const Pose& pose, const Vec3& move) { return {pose.position + move, pose.rotation}; }

/// Names a case in a failure's message.
std::string case_name(Type a, Type b, int round);

#define EXPECT_CLOSE(a, b, slack) EXPECT_LE(length((a) - (b)), slack)

}  // namespace impinge::testing
