#include "impinge/clash/names.h"
#include "impinge/clash/review.h"
#include "support/ifc_site.h"

namespace impinge::testing {
namespace {

/// The relation of each clash, and the kind of each exclusion that hid a result.
std::string listing_of(const IfcSite& site, const CheckOptions& options = {}) {
  const Report report = checked(site.model(), options);
  std::string text;
  for (const Clash& clash : report.clashes) text += name_of(clash.measurement.relation);
  for (const ExclusionOutcome& outcome : report.exclusions) text += outcome.hidden > 0 ? outcome.kind : "";
  return text;
}

IfcSite wall_with_door(double shift) {
  IfcSite site;
  const std::string wall = site.element("WALL", "wall", site.box({0, 0, 0}, {6, 0.2, 3}));
  const std::string door = site.element("DOOR", "door", site.box({0.96 + shift, 0.05, 0}, {2.04 + shift, 0.15, 2.14}));
  site.fill(wall, site.box({1, -0.1, 0}, {2, 0.3, 2.1}), door);
  return site;
}

TEST(Exclusions, AFillerIsExplainedOnlyAtItsOpening) {
  EXPECT_EQ(listing_of(wall_with_door(0)), "hosts");
  EXPECT_EQ(listing_of(wall_with_door(0.3)), "partial");
  EXPECT_EQ(listing_of(wall_with_door(0), {.exclusions = {.hosts = false}}), "partial");
  IfcSite site;
  const std::string wall = site.element("WALL", "wall", site.box({0, 0, 0}, {6, 0.2, 3}));
  const std::string pipe = site.element("PIPESEGMENT", "pipe", site.tube({1.04, -1, 2}, {1.04, 1, 2}, 0.05));
  site.fill(wall, site.tube({1, -0.1, 2}, {1, 0.3, 2}, 0.06), pipe);
  EXPECT_EQ(listing_of(site), "partial");
}

TEST(Exclusions, AnOpeningWithNoShapeExplainsOnlyAFillerThatStandsFlatInItsHost) {
  for (const bool is_flat : {true, false}) {
    IfcSite site;
    const std::string wall = site.element("WALL", "wall", site.box({0, 0, 0}, {6, 0.2, 3}));
    const std::string door = site.box({1, 0.05, 0}, is_flat ? Vec3{2, 0.1, 2} : Vec3{1.05, 1.05, 2});
    site.fill(wall, "$", site.element("DOOR", "door", door));
    EXPECT_EQ(listing_of(site), is_flat ? "hosts" : "partial");
  }
}

TEST(Exclusions, PortsExplainOnlyTheirJoint) {
  const auto lapped = [](double lap, const Vec3& port) {
    IfcSite site;
    const std::string one = site.element("PIPESEGMENT", "one", site.tube({0, 0, 2}, {4, 0, 2}, 0.06));
    site.connect(one, site.element("PIPESEGMENT", "two", site.tube({4 - lap, 0, 2}, {8 - lap, 0, 2}, 0.06)), port);
    return listing_of(site);
  };
  for (const Vec3& port : {Vec3{4, 0, 2}, Vec3{50, 50, 0}}) {
    EXPECT_EQ(lapped(0.05, port), "connections");
    EXPECT_EQ(lapped(0.6, port), "partial");
    EXPECT_EQ(lapped(4, port), "duplicate");
  }
}

TEST(Exclusions, AnAssemblyExplainsOnlyFabrication) {
  const auto with_main = [](std::string_view main_type, std::string_view type, double from, double to) {
    IfcSite site;
    const std::string main = site.element(main_type, "main", site.box({0, 0, 2}, {5, 0.5, 2.4}));
    site.assemble("ELEMENTASSEMBLY", main, site.element(type, "other", site.tube({2, from, 2.2}, {2, to, 2.2}, 0.12)));
    return listing_of(site);
  };
  EXPECT_EQ(with_main("BEAM", "MECHANICALFASTENER", -0.1, 0.6), "assemblies");
  EXPECT_EQ(with_main("BEAM", "PIPESEGMENT", -1, 2), "through");
  EXPECT_EQ(with_main("DUCTSEGMENT", "PIPESEGMENT", -1, 2), "through");
  EXPECT_EQ(with_main("DUCTSEGMENT", "DUCTSEGMENT", -2, 0.05), "assemblies") << "a branch";
  IfcSite twice;
  const std::string plate = twice.element("PLATE", "one", twice.box({0, 0, 0}, {1, 1, 0.02}));
  twice.assemble("ELEMENTASSEMBLY", plate, twice.element("PLATE", "two", twice.box({0.05, 0, 0}, {1.05, 1, 0.02})));
  EXPECT_EQ(listing_of(twice), "partial");
}

TEST(Exclusions, StopShortOfALongLapANotchAndStrayInsulation) {
  IfcSite site;
  const std::string wide = site.element("DUCTSEGMENT", "wide", site.box({0, 0, 2}, {4, 0.8, 2.5}));
  site.connect(wide, site.element("DUCTSEGMENT", "runs back", site.box({3.3, 0, 2}, {8, 0.8, 2.5})), {4, 0.4, 2.25});
  const std::string beam = site.element("BEAM", "beam", site.box({0, 5, 0}, {3, 5.2, 0.3}));
  site.assemble("ELEMENTASSEMBLY", beam, site.element("DUCTSEGMENT", "notch", site.box({1, 4, 0.25}, {1.5, 6, 0.55})));
  const std::string pipe = site.element("PIPESEGMENT", "pipe", site.tube({0, 9, 2}, {4.2, 9, 2}, 0.02));
  site.connect(pipe, site.element("BOILER", "boiler", site.box({4, 8.5, 1}, {5, 9.5, 2.5})), {4.2, 9, 2});
  const std::string lagging = site.element("COVERING", "lagging", site.tube({0, 9, 2}, {3, 9, 2}, 0.05));
  const std::string stray = site.element("COVERING", "stray", site.tube({3.5, 8, 2}, {3.5, 10, 2}, 0.05));
  site.relate("COVERSBLDGELEMENTS", pipe, '(' + lagging + ',' + stray + ')');
  EXPECT_EQ(pairs_in(checked(site.model()).clashes), (Names{"wide/runs back", "beam/notch", "pipe/stray"}));
}

TEST(Exclusions, ProvisionsAreNoMatterAndExplainWhatIsWhollyInThem) {
  const auto crossing = [](std::string_view type, double x, double gap = 0) {
    IfcSite site;
    site.element("WALL", "wall", site.box({0, 0, 0}, {6, 0.2, 3}));
    site.element("BUILDINGELEMENTPROXY", "left", site.box({0.9, -0.05, 1.9}, {1, 0.25, 2.1}), ".PROVISIONFORVOID.");
    site.element("BUILDINGELEMENTPROXY", "right", site.box({1 + gap, 0, 1.9}, {1.1, 0.2, 2.1}), ".PROVISIONFORVOID.");
    site.element(type, "run", site.tube({x, -1, 2}, {x, 1, 2}, 0.05, 0.001));
    return listing_of(site);
  };
  EXPECT_EQ(crossing("PIPESEGMENT", 1), "provisions");
  EXPECT_EQ(crossing("PIPESEGMENT", 1.051), "provisions");
  EXPECT_EQ(crossing("PIPESEGMENT", 1.06), "through");
  EXPECT_EQ(crossing("PIPESEGMENT", 1, 0.02), "through");
  EXPECT_EQ(crossing("BEAM", 1), "through");
}

TEST(Enclosed, AServiceInABoreIsListedUnlessItBelongsThere) {
  const auto in_hollow = [](std::string_view type, double from, double to, double radius = 0.03,
                            bool connected = false) {
    IfcSite site;
    const std::string outer = site.element(type, "outer", site.tube({from, 0, 2}, {to, 0, 2}, 0.1, 0.004));
    const std::string inner = site.element("PIPESEGMENT", "inner", site.tube({0, 0, 2}, {3, 0, 2}, radius));
    if (connected) site.connect(outer, inner, {3, 0, 2});
    return listing_of(site);
  };
  for (const char* type : {"DUCTSEGMENT", "PIPESEGMENT", "COLUMN"})
    EXPECT_EQ(in_hollow(type, -1, 5), "enclosed") << type;
  for (const char* type : {"CABLECARRIERSEGMENT", "COVERING"}) EXPECT_EQ(in_hollow(type, -1, 5), "") << type;
  EXPECT_EQ(in_hollow("PIPESEGMENT", 1, 1.9), "") << "a sleeve";
  EXPECT_EQ(in_hollow("PIPESEGMENT", 1, 2.1), "enclosed");
  EXPECT_EQ(in_hollow("PIPESEGMENT", 2.7, 3.2), "enclosed") << "it ends in the sleeve";
  EXPECT_EQ(in_hollow("PIPESEGMENT", 2.7, 3.2, 0.03, true), "");
  EXPECT_EQ(in_hollow("PIPESEGMENT", 2.92, 6, 0.095), "") << "a spigot";
}

TEST(Enclosed, TheFiguresAreThoseOfTheHollowTakenAsFull) {
  IfcSite site;
  site.element("DUCTSEGMENT", "outer", site.tube({-1, 0, 2}, {5, 0, 2}, 0.1, 0.004));
  site.element("PIPESEGMENT", "inner", site.tube({0, 0, 2}, {3, 0, 2}, 0.03));
  EXPECT_NEAR(checked(site.model()).clashes.at(0).measurement.distance, -0.13, 0.001);
}

TEST(Guesses, AClashInAnUncutOpeningIsAnEstimate) {
  Element wall = site_wall();
  wall.uncut = {{{-0.5, -1, 1}, {0.5, 1, 2.5}}};
  const Report report = checked(make_model({wall, site_beam("in", 0), site_beam("out", 3)}));
  const Measurement& doubtful = clash_of(report.clashes, "in").measurement;
  EXPECT_EQ(std::pair(doubtful.distance_kind, doubtful.depth_lower), std::pair(DistanceKind::estimate, 0.0));
  EXPECT_EQ(clash_of(report.clashes, "out").measurement.distance_kind, DistanceKind::mesh);
}

TEST(Guesses, ThePrecisionFloorDependsOnDirection) {
  const auto coarse_along = [](const Vec3& floor) {
    Element beam = site_beam("beam", 0);
    beam.precision_floor = 0.05;
    beam.floor_by_axis = floor;
    return checked(make_model({site_wall(), beam}));
  };
  EXPECT_EQ(coarse_along({0.05, 1e-6, 1e-6}).clashes.size(), 1U);
  const Report blind = coarse_along({1e-6, 0.05, 1e-6});
  EXPECT_EQ(blind.clashes.size(), 0U);
  EXPECT_EQ(count_failures(blind, Gate::unchecked), 1U);
}

TEST(Guesses, TightFitsAreCounted) {
  IfcSite site;
  site.element("PIPEFITTING", "socket", site.tube({0, 0, 0}, {0.1, 0, 0}, 0.06, 0.01));
  site.element("PIPESEGMENT", "pipe", site.tube({0.02, 0, 0}, {2, 0, 0}, 0.0508));
  const Report report = checked(site.model());
  EXPECT_EQ(std::pair(report.clashes.size(), report.skins), std::pair(std::size_t{0}, std::size_t{1}));
  EXPECT_EQ(checked(site.model(), {{Rule{.touch = true}}}).skins, 0U);
}

}  // namespace
}  // namespace impinge::testing
