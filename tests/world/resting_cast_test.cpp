// Casts of a shape that starts at rest, and casts that list every hit.

#include "world/world_support.h"

namespace impinge::testing {
namespace {

/// A floor at z = 0 and a wall at x = 5: as a body for each tile, as one compound, or as one mesh at a scale.
World tiled_room(int form) {
  std::vector<CompoundChild> boxes{{Box{{0.5, 3, 2}}, {{5.5, 0, 1}}}};
  for (int x = -1; x < 5; ++x) boxes.push_back({Box{{0.5, 3, 0.5}}, {{x + 0.5, 0, -0.5}}});
  World world;
  TriangleMesh mesh;
  for (const CompoundChild& box : boxes) {
    const Aabb extent = bounds(box.shape, box.pose);
    mesh.append(box_triangles(extent.min * 4, extent.max * 4));
    EXPECT_TRUE(form != 0 || world.add({.pose = box.pose, .shape = box.shape, .motion = BodyMotion::fixed}));
  }
  const Shape whole = form == 1 ? Shape(*Compound::create(boxes)) : *scaled(*Mesh::create(mesh), 0.25);
  EXPECT_TRUE(form == 0 || world.add({.shape = whole, .motion = BodyMotion::fixed}));
  return world;
}

TEST(RestingCast, SeesTheWallAheadAndTheFloorBelow) {
  for (int form = 0; form < 3; ++form) {
    const World world = tiled_room(form);
    for (const Shape& shape : {Shape(Box{{0.25, 0.25, 0.25}}), Shape(Sphere{0.25}), Shape(Cylinder{0.25, 0.25})}) {
      for (const double sunk : {0.0, 1e-7, 1e-3}) {
        for (const double x : {0.5, 0.7501, 1.0}) {
          SCOPED_TRACE(::testing::Message() << form << ' ' << type_name(shape) << ' ' << sunk << ' ' << x);
          const Pose pose{{x, 0, 0.25 - sunk}};
          const CastHit ahead = world.cast_shape(shape, pose, {10, 0, 0})->hit;
          EXPECT_EQ(ahead.outcome, CastOutcome::hit);
          EXPECT_NEAR(ahead.time, (4.75 - x) / 10, 1e-8);
          EXPECT_GT(ahead.contact.normal.x, 0.999);
          EXPECT_EQ(world.cast_shape_all(shape, pose, {10, 0, 0})->size(), 1U);
          EXPECT_EQ(world.cast_shape(shape, pose, {2, 0, 0})->hit.outcome, CastOutcome::miss);
          EXPECT_EQ(world.cast_shape(shape, pose, {0, 0, 1})->hit.outcome, CastOutcome::miss);
          const CastHit down = world.cast_shape(shape, pose, {1, 0, -1})->hit;
          EXPECT_EQ(down.outcome, CastOutcome::hit);
          EXPECT_EQ(down.time, 0);
        }
      }
      EXPECT_EQ(world.cast_shape(shape, {{4.7505, 0, 0.249}}, {1, 0, 0})->hit.time, 0);
      EXPECT_EQ(world.cast_shape(shape, {{4.7505, 0, 0.249}}, {0, 1, 0})->hit.outcome, CastOutcome::miss);
      EXPECT_EQ(world.cast_shape(shape, {{0.5, 0, 0.2}}, {1, 0, 0})->hit.outcome, CastOutcome::starts_overlapping);
    }
  }
}

TEST(RestingCast, AllHitsComeInOrder) {
  World world;
  std::vector<BodyId> balls;
  for (const double x : {6.0, 0.0, 4.0, 30.0}) balls.push_back(*world.add(ball_at({x, 0, 0})));
  const std::vector<BodyCastHit> hits = *world.cast_shape_all(Sphere{0.5}, {}, {10, 0, 0});
  ASSERT_EQ(hits.size(), 3U);
  EXPECT_EQ(hits[0].hit.outcome, CastOutcome::starts_overlapping);
  EXPECT_EQ((std::vector{hits[0].body, hits[1].body, hits[2].body}), (std::vector{balls[1], balls[2], balls[0]}));
  EXPECT_NEAR(hits[2].hit.time, 0.5, 1e-9);
  EXPECT_EQ(world.cast_shape_all(Sphere{0.5}, {}, {10, 0, 0}, {.except = balls[2]})->size(), 2U);
  EXPECT_TRUE(fails_with(world.cast_shape_all(Sphere{-1}, {}, {}), "radius"));
}

}  // namespace
}  // namespace impinge::testing
