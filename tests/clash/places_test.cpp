#include "clash/resolve/places.h"

#include "support/ifc_site.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

TEST(Places, TheNearestCrossingAndTheStoreyAgreeWithBruteForce) {
  Random random(5);
  std::vector<double> xs;
  std::vector<double> ys;
  for (int i = 0; i < 24; ++i) xs.push_back(random.uniform(-25, 25)), ys.push_back(random.uniform(-25, 25));
  IfcSite house;
  house.put_on_map("500000.,5000000.,40.,0.,1.,$");
  for (const int level : {2, 0, 1}) house.storey("Level " + std::to_string(level), 3.0 * level);
  house.grid(xs, ys);
  house.grid(xs, ys);
  IfcSite services;
  services.put_on_map("500000.,5000000.,30.,1.,0.,$");
  services.storey("Undefined", 0);
  const Model model = model_of_files({services.text(), house.text()});
  EXPECT_EQ(model.grid_lines.size(), 48U);
  const detail::Places places(model);
  for (int i = 0; i < 200; ++i) {
    const Vec3 point{random.uniform(-28, 28), random.uniform(-28, 28), random.uniform(-2, 11)};
    const auto nearest = [](const std::vector<double>& all, double to) {
      return std::ranges::min_element(all, {}, [&](double at) { return std::abs(at - to); }) - all.begin();
    };
    const Vec3 own = IfcSite::placed(point);
    const Location found = places.locate({-own.y, own.x, own.z + 10});
    EXPECT_EQ(found.grid,
              static_cast<char>('A' + nearest(xs, point.x)) + ('/' + std::to_string(nearest(ys, point.y) + 1)));
    EXPECT_EQ(found.storey, "Level " + std::to_string(std::clamp(static_cast<int>(point.z / 3), 0, 2)));
  }
}

TEST(Places, ARoomHoldsThePointOrIsTheOnlyOneBesideOrBelowIt) {
  IfcSite site;
  site.storey("Ground", 0);
  site.storey("First", 3.5);
  site.element("SPACE", "Hall", site.box({0, 0, 0}, {4, 4, 2.5}));
  site.element("SPACE", "Store", site.box({4.2, 0, 0}, {8, 4, 2.5}));
  site.element("SPACE", "Broken", site.add("PRODUCTDEFINITIONSHAPE($,$,(#99999))"));
  site.grid({0, 6}, {0, 5});
  const Model model = site.model();
  EXPECT_TRUE(model.unchecked.empty());
  const detail::Places places(model);
  const auto room = [&](const Vec3& point) { return places.locate(IfcSite::placed(point)).space; };
  EXPECT_EQ(room({1, 1, 1}), "Hall");
  EXPECT_EQ(room({5, 1, 3}), "Store");
  EXPECT_EQ(room({-0.1, 2, 1}), "Hall");
  EXPECT_EQ(room({4.1, 2, 1}), "");
  EXPECT_EQ(room({5, 1, 3.6}), "");
  const Vec3 from = IfcSite::placed({2, 2, 1});
  EXPECT_EQ(places.grid_toward(from, {0.8, 0.6, 0}), "B");
  EXPECT_EQ(places.grid_toward(from, {0.6, -0.8, 0}), "1");
  EXPECT_EQ(places.grid_toward(from, {1, 0, 0}), "");
}

TEST(Places, StoreysWithNoPlacementGoByElevationOrByTheirWalls) {
  for (const bool has_elevations : {true, false}) {
    IfcSite site;
    for (const double z : {4.0, 0.0}) {
      const std::string storey = site.add("BUILDINGSTOREY('s{}',$,'at {}',$,$,$,$,$,$,{})", z, z,
                                          has_elevations ? std::to_string(z + 3) : "$");
      const std::string wall = site.element("WALL", fmt::format("wall {}", z), site.box({0, 0, z}, {5, 0.2, z + 3}));
      site.relate("CONTAINEDINSPATIALSTRUCTURE", '(' + wall + ')', storey);
    }
    const std::vector<Storey> storeys = site.model().storeys;
    ASSERT_EQ(storeys.size(), 2U);
    EXPECT_EQ(storeys[1].name, "at 4");
    EXPECT_NEAR(storeys[1].height, 7, 1e-9);
  }
}

}  // namespace
}  // namespace impinge::testing
