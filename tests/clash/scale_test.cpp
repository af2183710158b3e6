#include <atomic>

#include "support/ifc_site.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

TEST(EqualMeshes, AreSharedAndStayWhereTheyWere) {
  IfcSite site;
  const auto add_tetrahedron = [&](const std::string& name, double x, double height) {
    const std::string points = site.add(
        "CARTESIANPOINTLIST3D((({0:f},0.,0.),({1:f},0.,0.),({0:f},1.,0.),({0:f},0.,{2:f})))", x, x + 1, height);
    const std::string set = site.add("TRIANGULATEDFACESET({},$,$,((1,3,2),(1,2,4),(2,3,4),(3,1,4)),$)", points);
    const std::string body = site.add("SHAPEREPRESENTATION($,'Body','Tessellation',({}))", set);
    site.element("COLUMN", name, site.add("PRODUCTDEFINITIONSHAPE($,$,({}))", body));
  };
  add_tetrahedron("b", 7.3, 1);
  add_tetrahedron("a", 0.1, 1);
  add_tetrahedron("c", 4, 1.000001);
  const Model model = site.model();
  ASSERT_EQ(model.elements.size(), 3U);
  const Element& copy = model.elements[0];
  EXPECT_EQ(&copy.mesh.data(), &model.elements[1].mesh.data());
  EXPECT_NE(&copy.mesh.data(), &model.elements[2].mesh.data());
  EXPECT_LT(length(to_world(copy.pose, copy.mesh.triangles().vertices[0]) - IfcSite::placed({7.3, 0, 0})), 1e-9);
}

TEST(TwinPairs, GetTheFiguresThatEachWouldGetAlone) {
  Random random(5);
  const Mesh ring = *Mesh::create(torus_triangles(0.5, 0.1, 12, 6));
  const Mesh bar = *Mesh::create(box_triangles({0.45, -0.03, -1}, {1, 0.04, 1}));
  std::vector<Element> elements;
  for (int i = 0; i < 6; ++i) {
    const Pose pose{{5.0 * i, 0, 0}, random.rotation()};
    elements.push_back(make_element("a" + std::to_string(i), ring, pose));
    elements.push_back(make_element("b" + std::to_string(i), bar, pose * Pose{{i == 5 ? 0.01 : 0, 0, 0}}));
  }
  const Report report = checked(make_model(elements));
  ASSERT_EQ(report.clashes.size(), 6U);
  for (const Clash& clash : report.clashes) {
    const Measurement alone =
        checked(make_model({elements.at(clash.a.index.value_or(0)), elements.at(clash.b.index.value_or(0))}))
            .clashes.at(0)
            .measurement;
    EXPECT_NEAR(clash.measurement.distance, alone.distance, 1e-8);
    EXPECT_LT(length(clash.measurement.separation - alone.separation), 1e-7);
    EXPECT_LT(length(clash.measurement.point - alone.point), 1e-7);
    EXPECT_LT(length(clash.measurement.box.min - alone.box.min), 2e-4);
  }
}

TEST(HiddenPairs, AreCountedAsTheyWouldBeListed) {
  Random random(6);
  IfcSite site;
  site.element("SLAB", "slab", site.box({0, 0, 0}, {9, 9, 0.3}));
  for (int i = 0; i < 40; ++i) {
    const Vec3 at{0.2 * i + 0.1, 1, 0.306 - random.uniform(-0.002, 0.008)};
    site.element("MEMBER", std::to_string(i), site.tube(at, at + Vec3{0, 2, 0}, 0.006));
  }
  const Model model = site.model();
  const Report hidden = checked(model, {.exclusions = {.types = {{"IfcMember", "IfcSlab"}}}});
  EXPECT_TRUE(hidden.clashes.empty());
  EXPECT_EQ(hidden.exclusions.back().hidden, checked(model).clashes.size());
  EXPECT_GT(hidden.exclusions.back().hidden, 10U);
}

TEST(AHeap, IsRefusedButACrowdOnOneSlabIsNot) {
  Random random(7);
  std::vector<Element> heap;
  std::vector<Element> crowd{box_element("slab", {0, 0, 0}, {1200, 1, 1})};
  for (int i = 0; i < 1200; ++i) {
    heap.push_back(box_element(std::to_string(i), {}, Vec3{2, 2, 2} + random.point(1)));
    crowd.push_back(box_element(std::to_string(i), {1.0 * i, 0, 0.9}, {i + 0.5, 1, 2}));
  }
  EXPECT_TRUE(refused_with(check(make_model(heap)), "1,200 elements lie in one heap"));
  EXPECT_EQ(checked(make_model(crowd)).clashes.size(), 1200U);
}

TEST(DeepCurvedOverlaps, GetTheSameDepthFromTheOctreeAsWithout) {
  Random random(8);
  const Mesh ring = *Mesh::create(torus_triangles(0.5, 0.15, 16, 8));
  for (int i = 0; i < 4; ++i) {
    const Pose pose{random.point(0.25), random.rotation()};
    // So large a budget never brings in the octree, and the smaller does almost at once.
    const std::optional<Measurement> plain = measure(ring, {}, ring, pose, 1e-6, {.budget = std::uint64_t{1} << 50});
    const std::optional<Measurement> boxed = measure(ring, {}, ring, pose, 1e-6, {.budget = 30'000'000});
    if (!plain || !boxed) FAIL() << i;
    EXPECT_LE(boxed->depth_lower, plain->depth_upper) << i;
    EXPECT_NEAR(boxed->depth_upper, plain->depth_upper, 1e-4) << i;
    EXPECT_NEAR(boxed->depth_lower, plain->depth_lower, 1e-4) << i;
  }
}

TEST(OneLongPair, HearsOfAStopAsItGoes) {
  struct Impatient : Executor {
    bool stop_requested() const override { return ++asked > patience; }
    mutable std::atomic<int> asked = 0;
    int patience = 1'000'000'000;
  };
  const Mesh ring = *Mesh::create(torus_triangles(0.5, 0.2, 40, 20));
  const Model model = make_model({make_element("a", ring, {}), make_element("b", ring, {{0.05, 0, 0.1}})});
  Impatient patient;
  ASSERT_TRUE(check(model, {.budget = 1'000'000}, patient));
  ASSERT_GT(patient.asked, 50);
  for (const int share : {2, 10}) {
    Impatient executor;
    executor.patience = patient.asked / share;
    EXPECT_EQ(check(model, {.budget = 1'000'000}, executor).error().code, ErrorCode::stopped);
    EXPECT_LT(executor.asked, executor.patience + 5);
  }
}

}  // namespace
}  // namespace impinge::testing
