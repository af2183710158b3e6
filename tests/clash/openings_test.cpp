#include "impinge/report/openings.h"

#include "impinge/report/write.h"
#include "impinge/solid/booleans.h"
#include "impinge/threads/thread_pool.h"
#include "support/ifc_site.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

/// A meshed circle may fall this far short on both sides together.
constexpr double facets = 1.1e-3;

std::vector<Opening> openings_in(const Model& model, double margin = 0.025) {
  return find_openings(model, {margin})->openings;
}

/// Each as "status: services".
Names statuses_in(const Model& model) {
  Names found;
  for (const Opening& opening : openings_in(model)) {
    std::string line = std::string(name_of(opening.status)) + ':';
    for (const ReportedElement& service : opening.services) line += ' ' + service.name;
    EXPECT_TRUE(found.insert(line).second) << line;
  }
  return found;
}

std::string pipe_along_y(IfcSite& site, std::string_view name, double x, double z, double radius) {
  return site.element("PIPESEGMENT", name, site.tube({x, -1, z}, {x, 1.5, z}, radius));
}

TEST(Openings, ASlantedInsulatedPipeThroughLayersNeedsItsClosedForm) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const double thickness = random.uniform(0.1, 0.5);
    const double radius = random.uniform(0.02, 0.15);
    const double outer = radius + (trial % 2 == 0 ? random.uniform(0.01, 0.05) : 0);
    const double margin = random.uniform(0, 0.05);
    const double angle = trial % 3 == 0 ? 0 : random.uniform(0.6, 1);
    const bool rises = trial % 3 == 1;
    IfcSite site;
    if (trial % 5 < 2) {
      site.element("WALL", "whole", site.box({-4, 0, -3}, {4, thickness, 3}));
    } else {
      const std::string leaf =
          site.element("BUILDINGELEMENTPART", "leaf", site.box({-4, 0, -3}, {4, thickness / 3, 3}));
      site.assemble("WALL", leaf,
                    site.element("BUILDINGELEMENTPART", "core", site.box({-4, thickness / 2, -3}, {4, thickness, 3})));
    }
    const Vec3 centre{random.uniform(-1, 1), thickness / 2, random.uniform(-1, 1)};
    const Vec3 way{rises ? 0 : std::sin(angle), std::cos(angle), rises ? std::sin(angle) : 0};
    // The pipe has a joint within the wall.
    const std::string pipe = site.element("PIPESEGMENT", "in", site.tube(centre - way * 2, centre, radius, 0.003));
    site.element("PIPESEGMENT", "out", site.tube(centre, centre + way * 2, radius, 0.003));
    if (outer > radius) {
      const std::string shape = site.tube(centre - way * 2, centre + way * 2, outer, outer - radius);
      site.relate("COVERSBLDGELEMENTS", pipe, '(' + site.element("COVERING", "lagging", shape, ".INSULATION.") + ')');
    }
    const std::vector<Opening> found = openings_in(site.model(), margin);
    ASSERT_EQ(found.size(), 1U) << trial;
    const Opening& hole = found[0];
    const double slant = 2 * outer / std::cos(angle) + thickness * std::tan(angle);
    EXPECT_EQ(hole.status, OpeningStatus::missing);
    EXPECT_EQ(hole.host->name, "whole");
    EXPECT_EQ(hole.services.size(), outer > radius ? 3U : 2U);
    EXPECT_EQ(hole.diameter.has_value(), angle == 0);
    EXPECT_NEAR(hole.width, (rises ? 2 * outer : slant) + 2 * margin, 2 * facets) << trial;
    EXPECT_NEAR(hole.height, (rises ? slant : 2 * outer) + 2 * margin, 2 * facets) << trial;
    EXPECT_NEAR(hole.depth, thickness, 1e-5);
    EXPECT_LT(length(hole.centre - IfcSite::placed(centre)), facets);
    EXPECT_NEAR(std::abs(dot(hole.axis, {-0.6, 0.8, 0})), 1, 1e-9);
  }
}

TEST(Openings, HolesMergeIfTheyComeWithin50Millimetres) {
  Random random(2);
  for (int trial = 0; trial < 30; ++trial) {
    const double radius = random.uniform(0.02, 0.2);
    const double web = trial % 2 == 0 ? random.uniform(0, 0.048) : random.uniform(0.052, 0.08);
    const double angle = random.uniform(0, 1.57);
    const double apart = 2 * (radius + 0.025) + web;
    IfcSite site;
    site.element("WALL", "wall", site.box({-4, 0, -3}, {4, 0.2, 3}));
    pipe_along_y(site, "flow", 0, 0, radius);
    pipe_along_y(site, "return", apart * std::cos(angle), apart * std::sin(angle), radius);
    const std::vector<Opening> found = openings_in(site.model());
    ASSERT_EQ(found.size(), web < 0.05 ? 1U : 2U) << trial;
    if (found.size() == 2) continue;
    EXPECT_FALSE(found[0].diameter);
    EXPECT_NEAR(found[0].width, apart * std::cos(angle) + 2 * radius + 0.05, facets);
    EXPECT_NEAR(found[0].height, apart * std::sin(angle) + 2 * radius + 0.05, facets);
  }
}

TEST(Openings, ATurnedDuctInASlabOrASkewWallNeedsItsOwnSection) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const Pose frame = random.pose(1000);
    const Vec3 half{random.uniform(0.3, 0.5), random.uniform(0.1, 0.25), 2};
    const bool is_slab = trial % 2 == 0;
    const Quat stand = Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 6)) *
                       Quat::from_axis_angle({1, 0, 0}, is_slab ? 0 : std::numbers::pi / 2);
    const Quat twist = Quat::from_axis_angle({0, 0, 1}, is_slab ? random.uniform(0.1, 1.4) : 0);
    // The host's own frame says nothing of how it stands.
    const Mesh plate = *transformed(*Mesh::create(box_triangles({-3, -2, -0.1}, {3, 2, 0.1})),
                                    to_matrix(inverse(frame.rotation) * stand), {});
    const Model model = make_model(
        {make_element("duct", *Mesh::create(box_triangles(-half, half)), {frame.position, stand * twist}, "a"),
         make_element("host", plate, frame, "b")});
    const std::vector<Opening> found =
        find_openings(model, {0.03, Scope{{{.files = {"a"}}}, {{.files = {"b"}}}}})->openings;
    ASSERT_EQ(found.size(), 1U) << trial;
    EXPECT_NEAR(found[0].width, 2 * half.x + 0.06, 1e-5);
    EXPECT_NEAR(found[0].height, 2 * half.y + 0.06, 1e-5);
    EXPECT_NEAR(std::abs(dot(found[0].across, rotate(stand * twist, {1, 0, 0}))), 1, 1e-6);
  }
}

TEST(Openings, AHoleInABeamIsAsDeepAsItsWeb) {
  IfcSite site;
  const std::string profile = site.add("ISHAPEPROFILEDEF(.AREA.,$,$,0.15,0.4,0.008,0.012,$,$,$)");
  site.element("BEAM", "beam", site.extruded(profile, {0, -3, 0}, {0, 3, 0}));
  site.element("PIPESEGMENT", "through", site.tube({-1, 0, 0}, {1, 0, 0}, 0.05));
  site.element("PIPESEGMENT", "between the flanges", site.tube({0.05, 1, 0}, {0.05, 4, 0}, 0.02));
  site.element("DUCTSEGMENT", "too high", site.box({-1, -2, -0.45}, {1, -1.6, -0.15}));
  const Model model = site.model();
  ASSERT_EQ(statuses_in(model), Names{"missing: through"});
  EXPECT_NEAR(openings_in(model)[0].depth, 0.008, 1e-6);
  EXPECT_NEAR(openings_in(model)[0].diameter.value(), 0.15, 1e-5);
}

TEST(Openings, BentServicesLaddersAndCurvedWalls) {
  IfcSite site;
  const std::string wall = site.element("WALL", "wall", site.box({0, 0, 0}, {16, 0.2, 3}));
  site.element("PIPESEGMENT", "bent",
               site.both(site.tube({1, -0.3, 1}, {9, -0.3, 1}, 0.03), site.tube({1, -0.3, 1}, {1, 0.5, 1}, 0.03)));
  site.element("CABLECARRIERSEGMENT", "ladder",
               site.both(site.box({3, -2, 2}, {3.02, 2, 2.1}), site.box({3.38, -2, 2}, {3.4, 2, 2.1})));
  site.element("DUCTSEGMENT", "in a notch", site.box({12, -2, 2.7}, {12.5, 2, 3}));
  site.relate("VOIDSELEMENT", wall, site.element("OPENINGELEMENT", "notch", site.box({11.9, -1, 2.6}, {12.6, 1, 3.1})));
  site.element("DUCTSEGMENT", "beside", site.box({5, -0.2, 2}, {10, 0.4, 2.3}));
  site.element("SLAB", "strip", site.box({0, 5, 0}, {6, 5.2, 0.3}));
  site.element("PIPESEGMENT", "riser", site.tube({2, 5.1, -1}, {2, 5.1, 1}, 0.03));
  const Model model = site.model();
  EXPECT_EQ(statuses_in(model), (Names{"missing: bent", "missing: ladder", "provided: in a notch", "missing: riser"}));

  IfcSite tower;
  tower.element("WALL", "tower", tower.tube({0, 0, 0}, {0, 0, 9}, 3, 0.25));
  tower.element("PIPESEGMENT", "across", tower.tube({-4, -3, 2}, {4, 3, 2}, 0.05));
  tower.element("PIPESEGMENT", "inside", tower.tube({1, -1, -1}, {1, -1, 10}, 0.05));
  const std::vector<Opening> found = openings_in(tower.model());
  ASSERT_EQ(found.size(), 2U);
  for (const Opening& hole : found) {
    EXPECT_NEAR(hole.diameter.value(), 0.15, 0.005);
    EXPECT_NEAR(hole.depth, 0.25, 0.003);
  }
}

TEST(Openings, AWallMayBeLowerThanItIsThick) {
  IfcSite site;
  site.element("WALL", "upstand", site.box({0, 0, 0}, {4, 0.3, 0.2}));
  pipe_along_y(site, "across", 1, 0.1, 0.03);
  site.element("PIPESEGMENT", "riser", site.tube({3, 0.15, -1}, {3, 0.15, 1}, 0.03));
  EXPECT_EQ(statuses_in(site.model()), Names{"missing: across"});
}

TEST(Openings, AHostMayBeThickestAlongItsHole) {
  IfcSite site;
  site.element("WALL", "pier", site.box({0, 0, 0}, {0.25, 0.4, 3}));
  pipe_along_y(site, "in the pier", 0.125, 1, 0.03);
  site.element("WALL", "plinth", site.box({2, 0, 0}, {6, 0.9, 0.5}));
  pipe_along_y(site, "in the plinth", 3, 0.25, 0.03);
  site.element("SLAB", "cap", site.box({8, 0, 0}, {8.6, 0.6, 1}));
  site.element("PIPESEGMENT", "in the cap", site.tube({8.3, 0.3, -1}, {8.3, 0.3, 2}, 0.03));
  EXPECT_EQ(statuses_in(site.model()),
            (Names{"missing: in the pier", "missing: in the plinth", "missing: in the cap"}));
}

TEST(Openings, AServiceThatGoesThroughWithNoRowIsListed) {
  IfcSite site;
  site.element("WALL", "wall", site.box({0, 0, 0}, {8, 0.2, 3}));
  site.element("PIPESEGMENT", "lengthwise", site.tube({-1, 0.1, 0.3}, {9, 0.1, 0.3}, 0.03));
  site.element("PIPESEGMENT", "askew", site.tube({0, -0.2, 1}, {4, 0.4, 1}, 0.025));
  site.element("DUCTSEGMENT", "wide", site.box({0.5, -0.2, 2}, {4, 0.4, 2.3}));
  pipe_along_y(site, "square", 5, 1, 0.03);
  site.element("PIPESEGMENT", "ends in it", site.tube({6, -1, 2}, {6, 0.1, 2}, 0.02));
  site.element("DUCTSEGMENT", "clips it", site.box({7, -2, 2.99}, {7.4, 2, 3.3}));
  const Model model = site.model();
  const OpeningSchedule schedule = *find_openings(model);
  Names listed;
  for (const ElementRemark& remark : schedule.unchecked) listed.insert(remark.name);
  EXPECT_EQ(listed, (Names{"lengthwise", "askew", "wide"}));
  EXPECT_EQ(statuses_in(model), Names{"missing: square"});
}

TEST(Openings, AHoleThatIsPartOfTheShapeCounts) {
  const Element wall = site_wall();
  const std::array holes{box_element("", {0, -1, 1}, {1, 1, 2}).mesh, box_element("", {5, -1, 1}, {6, 1, 2}).mesh,
                         box_element("", {10, -1, 1}, {11, 1, 2}).mesh};
  const Model model = make_model({make_element("wall", **subtract(wall.mesh, holes), {}, "b"),
                                  box_element("free", {0.2, -2, 1.2}, {0.8, 2, 1.6}, "a"),
                                  box_element("tight", {5.01, -2, 1.2}, {5.8, 2, 1.6}, "a"),
                                  box_element("aside", {10.5, -2, 1.2}, {11.1, 2, 1.6}, "a"),
                                  box_element("over", {15, -2, 2.99}, {15.5, 2, 3.4}, "a")});
  const OpeningSchedule schedule = *find_openings(model, {0.025, Scope{{{.files = {"a"}}}, {{.files = {"b"}}}}});
  std::map<std::string, OpeningStatus> found;
  for (const Opening& opening : schedule.openings) found[opening.services.at(0).id] = opening.status;
  using enum OpeningStatus;
  EXPECT_EQ(found,
            (std::map<std::string, OpeningStatus>{{"free", provided}, {"tight", too_small}, {"aside", too_small}}));
}

IfcSite wall_with_every_status() {
  IfcSite site;
  site.storey("Level 0", 0);
  const std::string wall = site.element("WALL", "wall", site.box({0, 0, 0}, {16, 0.2, 3}));
  for (const auto& [name, x] : {std::pair("cut", 1.0), {"tight", 2}, {"planned", 3}, {"aside", 5.08}, {"bare", 7}})
    pipe_along_y(site, name, x, 2, 0.05);
  for (const auto& [x, radius] : {std::pair(1.0, 0.075), {2, 0.06}})
    site.relate("VOIDSELEMENT", wall, site.element("OPENINGELEMENT", "hole", site.tube({x, -1, 2}, {x, 1, 2}, radius)));
  for (const double x : {3, 5, 9})
    site.element("BUILDINGELEMENTPROXY", fmt::format("void {}", x), site.box({x - 0.1, 0, 1.9}, {x + 0.1, 0.2, 2.1}),
                 ".PROVISIONFORVOID.");
  site.element("DUCTSEGMENT", "Zuluft ''ü''", site.box({12, -2, 2}, {12.6, 2, 2.3}));
  site.element("PIPESEGMENT", "along", site.tube({1, 0.1, 0.5}, {17, 0.1, 0.5}, 0.02));
  site.element("BUILDINGELEMENTPROXY", "recessed panel", site.box({10, -0.01, 1}, {10.5, 0.21, 2}));
  site.element("PIPESEGMENT", "ends in it", site.tube({14, -1, 2}, {14, 0.1, 2}, 0.02));
  return site;
}

TEST(Openings, EachHasItsStatusOnAnyThreads) {
  const Model model = wall_with_every_status().model();
  EXPECT_EQ(statuses_in(model), (Names{"provided: cut", "too_small: tight", "provided: planned", "too_small: aside",
                                       "missing: bare", "missing: Zuluft 'ü'", "unused:"}));
  EXPECT_EQ(to_json(*find_openings(model)), to_json(*find_openings(model, {}, ThreadPool(3))));
  EXPECT_FALSE(find_openings(model, {-0.01}));
}

TEST(Openings, TheProvisionsStandInTheirHostsCoordinates) {
  for (const std::string_view scale : {"", "0.9996", "1.,0.9996,0.9996,1."}) {
    IfcSite site = wall_with_every_status();
    IfcSite other;
    if (!scale.empty()) {
      site.put_on_map("500000.,5000000.,40.,0.6,0.8," + std::string(scale),
                      scale.size() > 6 ? "MAPCONVERSIONSCALED" : "MAPCONVERSION");
      other.put_on_map("500100.,5000020.,0.,1.,0.,$");
    }
    // The hosts' file is not the one that sets the frame.
    const Model model = model_of_files({other.text(), site.text()});
    const std::string voids = to_ifc(*find_openings(model), model);
    for (const Model& again :
         {model_of_files({site.text(), voids}), model_of_files({other.text(), voids, site.text()})}) {
      const std::vector<Opening> found = openings_in(again);
      EXPECT_EQ(std::ranges::count(found, OpeningStatus::provided, &Opening::status), 6) << scale;
      EXPECT_EQ(found.size(), 7U);
    }
    const Model alone = model_of_files({voids});
    EXPECT_EQ(alone.elements.size(), 4U);
    EXPECT_TRUE(std::ranges::any_of(alone.elements, [](const Element& one) {
      return length(one.mesh.bounds(one.pose).centre() - IfcSite::placed({7, 0.1, 2})) < facets;
    }));
  }
}

TEST(Openings, StoreysOfOneNameStayApartInTheProvisions) {
  Model model = wall_with_every_status().model();
  model.storeys = {{"Level", -20}, {"Level", 0}, {"Level", 20}};
  EXPECT_EQ(model_of_files({to_ifc(*find_openings(model), model)}).storeys.size(), 3U);
}

TEST(Openings, TheProvisionsOfAMeshFileStateTheFrameThatItIsIn) {
  Model model = wall_with_every_status().model();
  const OpeningSchedule schedule = *find_openings(model);
  // The hosts' file is made a mesh file, beside an IFC file with a world coordinate system.
  const Vec3 origin{1, 2, 3};
  model.sources.push_back({.facts = model.sources[0].facts, .world_origin = Pose{origin}});
  model.sources[0].facts = nullptr;
  EXPECT_EQ(model_of_files({to_ifc(schedule, model)}).sources[0].world_origin.position, origin);
}

TEST(Openings, EveryFormatIsWrittenTwiceButNotOverDecisions) {
  IfcSite site = wall_with_every_status();
  site.element("BUILDINGELEMENTPROXY", "in no host", site.box({0, 5, 0}, {1, 6, 1}), ".PROVISIONFORVOID.");
  const Model model = site.model();
  const OpeningSchedule schedule = *find_openings(model);
  const ScratchFolder folder;
  for (const std::string extension : {"json", "csv", "xlsx", "bcf", "html", "ifc", "bcf", "json"})
    EXPECT_TRUE(write_openings(folder / ("holes." + extension), schedule, model)) << extension;
  EXPECT_EQ(topics_from_bcf(*read_file(folder / "holes.bcf"))->size(), schedule.openings.size());
  EXPECT_EQ(std::ranges::count(*read_file(folder / "holes.csv"), '\n'), 9);
  Report report = checked(model);
  report.clashes.at(0).decision = {.comment = "Core it on site"};
  ASSERT_TRUE(write_report(folder / "report.json", report));
  EXPECT_FALSE(write_openings(folder / "report.json", schedule, model));
  EXPECT_FALSE(write_openings(folder / "holes.txt", schedule, model));
}

}  // namespace
}  // namespace impinge::testing
