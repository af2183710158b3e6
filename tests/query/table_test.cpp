// What must hold for every pair of types.

#include "impinge/query/cast.h"
#include "impinge/query/ray.h"
#include "query/samples.h"

namespace impinge::testing {
namespace {

struct TableCase {
  Sample a;
  Pose pose_a;
  Sample b;
  Pose pose_b;
  bool is_convex = false;

  ClosestPoints closest(const Vec3& move = {}) const {
    return closest_points(a.shape, pose_a, b.shape, shifted(pose_b, move));
  }
  ContactSet all_contacts(const Vec3& move, double margin) const {
    return *contacts(a.shape, pose_a, b.shape, shifted(pose_b, move), margin);
  }

  /// The move of B at which it first touches A, if it comes in along a random line.
  std::optional<std::pair<Vec3, Contact>> first_touch(Random& random) const {
    const Vec3 from = random.direction() * 6;
    const Vec3 path = pose_a.position - pose_b.position - from;
    const CastHit hit = *time_of_impact(a.shape, {pose_a}, b.shape, {shifted(pose_b, from), path});
    if (hit.outcome != CastOutcome::hit) return std::nullopt;
    return std::pair{from + path * hit.time + hit.contact.normal * hit.contact.depth, hit.contact};
  }

  double slack() const { return is_convex ? 1e-9 : 1e-6; }
};

void for_all_pairs(int rounds, std::uint64_t salt, void (*check)(const TableCase&, Random&)) {
  Random random = seeded(salt);
  for (int round = 0; round < rounds; ++round) {
    for (const Type a : body_types()) {
      for (const Type b : body_types()) {
        if (a == Type::half_space && b == a) continue;
        SCOPED_TRACE(case_name(a, b, round));
        check({sample_of(a, random), random.pose(0.7), sample_of(b, random), random.pose(0.7),
               std::max(a, b) <= Type::half_space},
              random);
      }
    }
  }
}

/// Two normals are as good where the depth is the same along both.
void expect_same_answer(const TableCase& c, const Contact& got, double depth, const Vec3& normal) {
  EXPECT_NEAR(depth, got.depth, c.slack());
  if (length(normal - got.normal) > 1e-2) {
    EXPECT_NEAR(deepest_pieces(c.a, c.pose_a, c.b, shifted(c.pose_b, normal * depth)), 0, c.slack());
  }
}

TEST(PairTable, SwappingMirrorsAndARigidMotionCarries) {
  for_all_pairs(1, 11, [](const TableCase& c, Random& random) {
    const ClosestPoints got = c.closest();
    const ClosestPoints swapped = closest_points(c.b.shape, c.pose_b, c.a.shape, c.pose_a);
    expect_same_answer(c, got, swapped.depth, -swapped.normal);
    const Pose motion = random.pose(100);
    const ClosestPoints carried = closest_points(c.a.shape, motion * c.pose_a, c.b.shape, motion * c.pose_b);
    expect_same_answer(c, got, carried.depth, rotate(inverse(motion.rotation), carried.normal));
    if (!c.is_convex) return;
    EXPECT_CLOSE(swapped.point_b, got.point_a, 1e-3);
    EXPECT_CLOSE(carried.local_a, got.local_a, 1e-3);
  });
}

TEST(PairTable, MovingByTheAnswerLeavesThemTouching) {
  for_all_pairs(2, 12, [](const TableCase& c, Random& random) {
    const ClosestPoints got = c.closest();
    ASSERT_TRUE(got.ok());
    EXPECT_TRUE(got.lower <= got.depth && got.depth <= got.upper);
    EXPECT_LE(got.upper - got.lower, 1e-6);
    EXPECT_CLOSE(got.point_a - got.point_b, got.normal * got.depth, 1e-12);
    EXPECT_CLOSE(to_world(c.pose_a, got.local_a), got.point_a, 1e-12);
    EXPECT_CLOSE(to_world(c.pose_b, got.local_b), got.point_b, 1e-12);
    const Sample point{Sphere{}, {{Sphere{}, {}}}};
    EXPECT_NEAR(deepest_pieces(c.a, c.pose_a, point, {got.point_a}), 0, 1e-6);
    EXPECT_NEAR(deepest_pieces(c.b, c.pose_b, point, {got.point_b}), 0, 1e-6);

    const auto pieces_after = [&](const Vec3& move) {
      return deepest_pieces(c.a, c.pose_a, c.b, shifted(c.pose_b, move));
    };
    EXPECT_NEAR(pieces_after(got.normal * got.depth), 0, c.slack());
    EXPECT_NEAR(c.closest(got.normal * got.depth).depth, 0, c.slack());
    EXPECT_EQ(static_cast<bool>(intersects(c.a.shape, c.pose_a, c.b.shape, c.pose_b)), got.depth > 0);
    EXPECT_EQ(c.all_contacts({}, 0).empty(), got.depth < 0);
    if (got.depth < 0) {
      EXPECT_NEAR(pieces_after({}), got.depth, 1e-9);
      return;
    }
    for (double spread = 3; spread > 1e-3; spread /= 4) {
      const Vec3 shorter = normalized(got.normal + random.point(spread)) * (got.lower - 1e-7);
      EXPECT_GT(pieces_after(shorter), 0);
    }
  });
}

TEST(PairTable, DepthAndPointCountAreContinuousThroughZero) {
  for_all_pairs(2, 13, [](const TableCase& c, Random& random) {
    const auto touch = c.first_touch(random);
    if (!touch) return;
    constexpr double step = 1e-7;
    std::vector<std::size_t> counts;
    std::ostringstream found;
    for (const double depth : {-step, 0.0, step}) {
      const Vec3 move = touch->first - touch->second.normal * depth;
      const ContactSet set = c.all_contacts(move, 0.01);
      ASSERT_FALSE(set.empty());
      EXPECT_NEAR(set.deepest()->depth, depth, 1e-8);
      EXPECT_NEAR(c.closest(move).depth, depth, 1e-8);
      counts.push_back(set.size());
      for (const Contact& k : set) {
        found << depth << ": id " << k.id << ", " << k.depth << " deep, " << length(k.point_a - touch->second.point_a)
              << " away, normal off by " << length(k.normal - touch->second.normal) << "\n";
      }
    }
    EXPECT_EQ(counts, std::vector<std::size_t>(3, counts[0])) << found.str();
  });
}

TEST(PairTable, EveryContactJoinsAPointOfEachShape) {
  for_all_pairs(2, 14, [](const TableCase& c, Random& random) {
    const auto touch = c.first_touch(random);
    if (!touch) return;
    const Vec3 move = touch->first + touch->second.normal * random.uniform(-0.01, 0.01);
    const Sample point{Sphere{}, {{Sphere{}, {}}}};
    for (const Contact& contact : c.all_contacts(move, 0.05)) {
      EXPECT_GE(contact.depth, -0.05 - 1e-12);
      EXPECT_CLOSE(contact.point_a - contact.point_b, contact.normal * contact.depth, 1e-12);
      EXPECT_GE(deepest_pieces(c.a, c.pose_a, point, {contact.point_a}), -1e-3);
      EXPECT_GE(deepest_pieces(c.b, shifted(c.pose_b, move), point, {contact.point_b}), -1e-3);
    }
  });
}

TEST(PairTable, ARayIsAShapeOnEitherSide) {
  Random random = seeded(15);
  for (int round = 0; round < 12; ++round) {
    for (const Type type : body_types()) {
      SCOPED_TRACE(case_name(Type::ray, type, round));
      const Sample target = sample_of(type, random);
      const Pose pose = random.pose(0.3);
      const Pose ray_pose = random.pose(1);
      const Vec3 origin = random.point(1);
      const Ray ray{origin, to_local(ray_pose, random.point(0.5)) - origin, 2};
      const RayHit hit =
          *cast_ray({to_world(ray_pose, origin), rotate(ray_pose.rotation, ray.direction), 2}, target.shape, pose);
      const ClosestPoints as_a = closest_points(ray, ray_pose, target.shape, pose);
      const ClosestPoints as_b = closest_points(target.shape, pose, ray, ray_pose);
      const bool hits = hit.outcome != RayOutcome::miss;
      EXPECT_CLOSE(as_a.normal, -as_b.normal, 1e-4);
      EXPECT_EQ(static_cast<bool>(intersects(ray, ray_pose, target.shape, pose)), hits);
      EXPECT_EQ(contacts(target.shape, pose, ray, ray_pose)->size(), hits ? 1U : 0U);
      for (const ClosestPoints& got : {as_a, as_b}) {
        ASSERT_EQ(got.is_ray_hit(), hits);
        if (!hits) {
          EXPECT_EQ(got.kind, ContactKind::separated);
          continue;
        }
        EXPECT_EQ(got.depth, 0);
        EXPECT_NEAR(got.penetration_depth(), hit.distance, 1e-9);
        EXPECT_CLOSE(got.position(), hit.point, 1e-9);
        EXPECT_CLOSE(got.surface_normal(), hit.normal, 1e-4);
        EXPECT_EQ(got.starts_inside, hit.outcome == RayOutcome::starts_inside);
      }
    }
  }
}

}  // namespace
}  // namespace impinge::testing
