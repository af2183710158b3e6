#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <bit>

#include "impinge/clash/measurement.h"
#include "impinge/spatial/vector_target.h"
#include "impinge/threads/thread_pool.h"
#include "support/box_unions.h"

namespace impinge {
namespace {

/// Every number of many measurements. The meshes are new each time, so threads race to cut them into cells.
std::vector<std::vector<std::uint64_t>> measured_bits(const Executor& executor) {
  testing::Random random(31);
  std::vector<Mesh> meshes{*Mesh::create(testing::torus_triangles(3, 1, 9, 5)),
                           *Mesh::create({{{0, 0, 0}, {7, 1, 0}, {2, 6, 5}}, {{0, 1, 2}}})};
  for (int i = 0; i < 4; ++i) meshes.push_back(*Mesh::create(testing::BoxUnion::random(random, 4).skin()));
  std::vector<Pose> poses(72);
  for (Pose& pose : poses) pose = random.pose(2);

  std::vector<std::vector<std::uint64_t>> bits(poses.size());
  executor.for_each(poses.size(), [&](std::size_t i) {
    const Measurement m = measure(meshes[i % 6], {}, meshes[i / 6 % 6], poses[i], 1e-6, {.clearance = 99}).value();
    for (const double value : {m.distance, m.depth_lower, m.depth_upper, m.overlap.volume, m.overlap.thickness,
                               m.overlap.extents[0], m.overlap.extents[1], m.overlap.extents[2]}) {
      bits[i].push_back(std::bit_cast<std::uint64_t>(value));
    }
    for (const Vec3& vector : {m.separation, m.point, m.point_a, m.point_b}) {
      for (std::size_t k = 0; k < 3; ++k) bits[i].push_back(std::bit_cast<std::uint64_t>(vector[k]));
    }
    bits[i].push_back(static_cast<std::uint64_t>(m.relation));
  });
  return bits;
}

TEST(SameBits, OnEveryVectorTargetAndThreadCount) {
  const auto expected = measured_bits(Executor());
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(measured_bits(Executor()) == expected) << vector_target();
  }
  hwy::SetSupportedTargetsForTest(0);
  for (const std::size_t threads : {2, 5}) EXPECT_TRUE(measured_bits(ThreadPool(threads)) == expected) << threads;
}

}  // namespace
}  // namespace impinge
