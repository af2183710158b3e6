#include "report/snapshot_scene.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

TEST(Snapshots, ASolidThatIsCutAwayGetsAFlatCap) {
  const Model model = make_model({box_element("slab", {-9, -9, -1}, {9, 9, 0}), site_wall()});
  const SnapshotScene scene(model, {0, 1});
  const Vec3 down = normalized(Vec3{0.3, 0.01, -1});
  // The cut is in the wall, whose foot lies on the slab.
  const SeenFace cap = scene.first_face({0, 0, 5}, down, {0, 0, -1}, 4);
  EXPECT_EQ(cap.body, 1U);
  EXPECT_EQ(cap.plane, 4);
  const SeenFace beside = scene.first_face({0, 3, 5}, down, {0, 0, -1}, 4);
  EXPECT_EQ(beside.body, 0U);
  EXPECT_NEAR(beside.plane, 5, 1e-9);
}

}  // namespace
}  // namespace impinge::testing
