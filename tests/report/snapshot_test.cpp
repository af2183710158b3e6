#include <algorithm>

#include "picture/snapshot_scene.h"
#include "solid/mesh_data.h"
#include "support/random.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

SnapshotCamera camera_at(const Pose& pose) {
  const Mat3 axes = to_matrix(pose.rotation);
  return {pose.position, axes * Vec3{0, 0, -1}, axes * Vec3{1, 0, 0}, axes * Vec3{0, 1, 0}};
}

TEST(Snapshots, AProjectionHoldsWhatRaysMeet) {
  const Mesh ring = *Mesh::create(torus_triangles(1, 0.4, 12, 6));
  Random random(1);
  std::size_t met = 0;
  for (int round = 0; round < 60; ++round) {
    // The camera is so close that some triangles reach behind it.
    const Element element = make_element("ring", ring, random.pose(1));
    const SnapshotCamera camera = camera_at(random.pose(1));
    const double cut = round % 2 * 0.5;
    const Projection projection(camera, std::array{&element}, cut);
    for (int ray = 0; ray < 200; ++ray) {
      const double x = random.uniform(0, SnapshotCamera::width + 1);
      const double y = random.uniform(0, SnapshotCamera::height + 1);
      std::vector<std::pair<double, bool>> found;
      projection.for_each_at(x, y, [&](const ProjectedFace& face, double depth) {
        found.emplace_back(depth, face.enters);
        EXPECT_NEAR(-dot(face.normal, camera.ray(x, y)) * depth, face.plane, 1e-9);
      });
      std::vector<std::pair<double, bool>> wanted;
      const auto add = [&](const TriangleHit& hit) {
        if (hit.t > cut) wanted.emplace_back(hit.t, hit.front);
        return true;
      };
      ring.data().tree().for_each_hit(to_local(element.pose, camera.position),
                                      rotate(inverse(element.pose.rotation), camera.ray(x, y)), Aabb::unbounded, add);
      std::sort(found.begin(), found.end());
      std::sort(wanted.begin(), wanted.end());
      ASSERT_EQ(found.size(), wanted.size());
      for (std::size_t i = 0; i < found.size(); ++i, ++met) {
        EXPECT_NEAR(found[i].first, wanted[i].first, 1e-9);
        EXPECT_EQ(found[i].second, wanted[i].second);
      }
    }
  }
  EXPECT_GT(met, 2000U);
}

TEST(Snapshots, AClashLooksAlikeByProjectionAndByRays) {
  const Mesh ring = *Mesh::create(torus_triangles(1, 0.4, 12, 6));
  Random random(2);
  const Model model =
      make_model({make_element("a", ring, random.pose(0.3)), make_element("b", ring, random.pose(0.3))});
  const Report report = checked(model);
  ClashScene scene(model, report, report.groups.at(0));
  const SnapshotCamera camera = choose_camera(model, report, report.groups[0], scene);
  const Projection projection(camera, std::array{&model.elements[0], &model.elements[1]});
  int in_overlap = 0;
  for (int ray = 0; ray < 5000; ++ray) {
    const double x = random.uniform(0, SnapshotCamera::width);
    const double y = random.uniform(0, SnapshotCamera::height);
    const SeenClash looked = scene.look(projection, x, y);
    const SeenClash cast = scene.cast(camera, x, y);
    for (const auto part : {&SeenClash::first, &SeenClash::second, &SeenClash::overlap}) {
      ASSERT_EQ((looked.*part).body, (cast.*part).body);
      EXPECT_NEAR(length((looked.*part).normal - (cast.*part).normal), 0, 1e-9);
      EXPECT_NEAR((looked.*part).plane, (cast.*part).plane, 1e-9);
    }
    in_overlap += looked.overlap ? 1 : 0;
  }
  EXPECT_GT(in_overlap, 100);
}

TEST(Snapshots, ASolidThatIsCutAwayGetsAFlatCap) {
  const Element slab = box_element("slab", {-9, -9, -1}, {9, 9, 0});
  const Element wall = site_wall();
  // The camera looks down, and the cut is in the wall, whose foot lies on the slab.
  const SurroundingsScene scene(camera_at({{0, 0, 5}}), {&slab, &wall}, 4);
  const SeenFace cap = scene.look(400, 243);
  EXPECT_EQ(cap.body, 1U);
  EXPECT_EQ(cap.plane, 4);
  const SeenFace beside = scene.look(400, 100);
  EXPECT_EQ(beside.body, 0U);
  EXPECT_NEAR(beside.plane, 5, 1e-9);
}

}  // namespace
}  // namespace impinge::testing
