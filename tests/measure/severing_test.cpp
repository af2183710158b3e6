#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "impinge/clash/measurement.h"
#include "support/box_unions.h"

namespace impinge {
namespace {

using testing::BoxUnion;

/// The unit cubes that pass `keep`, in groups that share at least a corner.
template <typename Keep>
std::vector<std::vector<Vec3>> pieces_of(const Keep& keep) {
  std::vector<Vec3> open;
  BoxUnion::for_each_unit_cube([&](const Vec3& centre) {
    if (keep(centre)) open.push_back(centre);
  });
  std::vector<std::vector<Vec3>> pieces;
  while (!open.empty()) {
    std::vector<Vec3> piece{open.back()};
    open.pop_back();
    for (std::size_t i = 0; i < piece.size(); ++i) {
      const auto near = std::partition(open.begin(), open.end(),
                                       [&](const Vec3& other) { return max_coordinate(abs(other - piece[i])) > 1; });
      piece.insert(piece.end(), near, open.end());
      open.erase(near, open.end());
    }
    pieces.push_back(piece);
  }
  return pieces;
}

/// Whether some piece of `victim` falls into two parts, counting only those that reach out of `cutter`'s box if
/// `surely`. Its hull lies between the solid and that box.
bool falls_apart(const BoxUnion& victim, const BoxUnion& cutter, bool surely) {
  Aabb box;
  for (const Aabb& part : cutter.boxes) box.add(part);
  const auto before = pieces_of([&](const Vec3& p) { return victim.contains(p); });
  std::set<std::size_t> seen;
  for (const auto& part : pieces_of([&](const Vec3& p) { return victim.contains(p) && !cutter.contains(p); })) {
    if (surely && std::all_of(part.begin(), part.end(), [&](const Vec3& p) { return box.contains(p); })) continue;
    for (std::size_t piece = 0; piece < before.size(); ++piece) {
      const bool holds = std::find(before[piece].begin(), before[piece].end(), part[0]) != before[piece].end();
      if (holds && !seen.insert(piece).second) return true;
    }
  }
  return false;
}

TEST(Severing, AgreesWithAFloodOfUnitCubes) {
  testing::Random random(21);
  int severed = 0;
  int whole = 0;
  for (int i = 0; i < 400; ++i) {
    const BoxUnion a = BoxUnion::random(random, 1 + i % 6);
    const BoxUnion b = BoxUnion::random(random, 1 + i % 7);
    const Pose pose = random.pose(10);
    const std::optional<Measurement> result =
        measure(*Mesh::create(i % 2 == 0 ? a.skin() : a.shells()), pose,
                *Mesh::create(i % 3 == 0 ? b.skin() : b.shells()), pose, 1e-6, {});
    if (!result || result->relation == Relation::contained || result->relation == Relation::duplicate) continue;
    if (falls_apart(a, b, true) || falls_apart(b, a, true)) {
      ++severed;
      EXPECT_EQ(result->relation, Relation::through) << i;
    } else if (!falls_apart(a, b, false) && !falls_apart(b, a, false)) {
      ++whole;
      EXPECT_EQ(result->relation, Relation::partial) << i;
    }
  }
  EXPECT_GT(severed, 20);
  EXPECT_GT(whole, 20);
}

TEST(Severing, AnIntricateCutterSeversARodButOnlyDentsASlab) {
  const Mesh ring = *Mesh::create(testing::torus_triangles(3, 1, 48, 24));
  const Mesh rod = *Mesh::create(testing::box_triangles({2.8, -0.2, -4}, {3.2, 0.2, 4}));
  const Mesh slab = *Mesh::create(testing::box_triangles({-9, -9, -3}, {9, 9, -0.5}));
  const Mesh floor = *Mesh::create(testing::box_triangles({-9, -9, -0.2}, {9, 9, 0.2}));
  EXPECT_EQ(measure(rod, {}, ring, {}, 1e-6, {}).value().relation, Relation::through);
  EXPECT_EQ(measure(slab, {}, ring, {}, 1e-6, {}).value().relation, Relation::partial);
  const Measurement halved = measure(floor, {}, ring, {}, 1e-6, {}).value();
  EXPECT_EQ(halved.relation, Relation::through);
  EXPECT_NEAR(halved.distance, -0.4, 1e-6);
}

}  // namespace
}  // namespace impinge
