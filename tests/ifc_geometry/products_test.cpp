#include <gtest/gtest.h>

#include "ifc_geometry/sample.h"
#include "impinge/threads/thread_pool.h"

namespace impinge::testing {

using namespace detail;

namespace {

constexpr Aabb wall_box{{0, 0, 0}, {4, 1, 3}};

std::string wall() { return block(wall_box.min, wall_box.max); }

std::string mapped(const std::string& items, const std::string& transformation,
                   const std::string& origin = "At(0,0,0)") {
  return with("MappedItem(RepresentationMap({},{}),CartesianTransformationOperator{})",
              {origin, body(items), transformation});
}

std::string add_opening(Sample& sample, const std::string& host, const std::string& items,
                        const std::string& placement = "$") {
  std::string opening = sample.product(items, placement, "OpeningElement");
  sample.add(with("RelVoidsElement('',$,$,$,{},{})", {host, opening}));
  return opening;
}

std::string with_representations(Sample& sample, const std::string& representations) {
  return sample.add(with("Wall('',$,$,$,$,$,ProductDefinitionShape($,$,({})),$,$)", {representations}));
}

TEST(IfcProducts, PlacementsNest) {
  Sample sample;
  const std::string storey = "LocalPlacement($,Axis2Placement3D(P(10,0,3),$,D(0,1,0)))";
  expect_shape(sample.shape(sample.product(wall(), with("LocalPlacement({},Axis2Placement2D(P(1,0),$))", {storey}))),
               12, {{9, 1, 3}, {10, 5, 6}});
}

TEST(IfcProducts, MappedItems) {
  expect_exact(mapped(wall(), "3D(D(0,1,0),$,P(0,0,5),$,$)", "At(1,0,0)"), 12, {{-1, 1, 5}, {0, 5, 8}});
  expect_exact(mapped(wall(), "3D($,$,P(0,0,0),2,$)"), 96, {{0, 0, 0}, {8, 2, 6}});
  expect_exact(mapped(wall(), "3D(D(-1,0,0),D(0,1,0),P(0,0,0),$,D(0,0,1))"), 12, {{-4, 0, 0}, {0, 1, 3}});
  expect_exact(mapped(wall(), "3DnonUniform($,$,P(0,0,0),2,$,3,4)"), 288, {{0, 0, 0}, {8, 3, 12}});
  // A stretch across a turned item shears it.
  expect_exact(
      mapped("Block(Axis2Placement3D(P(0,0,0),D(0,3,4),D(4,-2.4,1.8)),5,5,5)", "3DnonUniform($,$,P(0,0,0),1,$,2,1)"),
      250, {{0, -4.8, -2.4}, {7, 12.4, 5.8}});
}

TEST(IfcProducts, AnOperatorsMissingSecondAxisIsY) {
  expect_exact(mapped(wall(), "3D(D(-1,0,0),$,P(0,0,0),$,$)"), 12, {{-4, 0, 0}, {0, 1, 3}});
  expect_exact(mapped(wall(), "3D($,$,P(0,0,0),$,D(0,0,-1))"), 12, {{0, 0, -3}, {4, 1, 0}});
  expect_exact(mapped(wall(), "3D(D(-2.E-16,-1,0),$,P(0,0,0),$,$)"), 12, {{0, -4, 0}, {1, 0, 3}});
}

TEST(IfcProducts, AnEnlargedCurveStaysWithinTheTolerance) {
  expect_curved(mapped("RightCircularCylinder(At(0,0,0),0.01,0.01)", "3D($,$,P(0,0,0),100,$)"), pi,
                {{-1, -1, 0}, {1, 1, 1}});
}

TEST(IfcProducts, InstancesShareOneMeshOnAnyThread) {
  Sample sample;
  const std::string parts = with("{},{}", {wall(), block({0, 0, 3}, {1, 1, 4})});
  std::vector<std::string> products;
  for (int i = 0; i < 64; ++i) {
    const double sign = i % 2 == 0 ? 1 : -1;
    const std::string c = digits(std::cos(i));
    products.push_back(sample.product(mapped(
        parts, with("3D(D({},{},0),D({},{},0),P({},0,0),$,$)",
                    {c, digits(std::sin(i)), digits(-sign * std::sin(i)), digits(sign * std::cos(i)), digits(i)}))));
  }
  const std::string first = sample.product(block({}, {1, 1, 1}));
  ASSERT_TRUE(sample.mesh(first).ok());
  std::vector<const MeshData*> data(products.size());
  const ThreadPool pool(4);
  pool.for_each(products.size(), [&](std::size_t i) { data[i] = &sample.shape(products[i]).mesh.data(); });
  for (std::size_t i = 2; i < data.size(); ++i) EXPECT_EQ(data[i], data[i % 2]);
  EXPECT_NE(data[0], data[1]);
}

TEST(IfcProducts, OnlyTheBodyIsMeshed) {
  const auto other = [](const std::string& identifier, const std::string& type, const std::string& item) {
    return with("ShapeRepresentation($,{},{},({}))", {identifier, type, item});
  };
  const std::string box = other("'Box'", "'BoundingBox'", "BoundingBox(P(0,0,0),9,9,9)");
  const std::string axis = other("'Axis'", "'Curve2D'", "Polyline((P(0,0),P(9,9)))");
  const std::string clearance = other("'Clearance'", "'CSG'", block({}, {9, 9, 9}));
  Sample sample;
  const std::string whole = with_representations(sample, with("{},{},{},{}", {box, axis, clearance, body(wall())}));
  const std::string unnamed = with_representations(sample, with("{},{}", {axis, other("$", "'CSG'", wall())}));
  const std::string bodiless = with_representations(sample, with("{},{},{}", {box, axis, clearance}));
  const std::string drawn = sample.product("Polyline((P(0,0),P(9,9)))");
  expect_shape(sample.shape(whole), 12, wall_box);
  expect_shape(sample.shape(unnamed), 12, wall_box);
  EXPECT_FALSE(sample.mesh(bodiless)->has_value());
  EXPECT_FALSE(sample.mesh(drawn)->has_value());
}

std::string body_in(const std::string& view, const std::string& item, const std::string& identifier = "Body") {
  return with("ShapeRepresentation(GeometricRepresentationSubContext('Body','Model',$,$,$,$,$,{}),'{}','CSG',({}))",
              {view, identifier, item});
}

TEST(IfcProducts, TheFinestLevelOfDetailIsTheBody) {
  const std::string notched = with("BooleanResult(.DIFFERENCE.,{},{})", {wall(), block({1, 0, 0}, {2, 1, 2})});
  const std::pair<std::string, std::string> finer_and_coarser[] = {
      {"$,.MODEL_VIEW.,$", "$,.SKETCH_VIEW.,$"},
      {"$,.MODEL_VIEW.,$", "0.002,.MODEL_VIEW.,$"},
      {"0.02,.MODEL_VIEW.,$", "500,.MODEL_VIEW.,$"},
      {"$,.USERDEFINED.,'LOD400'", "$,.USERDEFINED.,'LOD200'"},
      {"$,.USERDEFINED.,'Fine'", "$,.USERDEFINED.,'Rough'"}};
  for (const auto& [finer, coarser] : finer_and_coarser) {
    Sample sample;
    const std::string both = with("{},{}", {body_in(coarser, block({}, {9, 9, 9})), body_in(finer, notched)});
    expect_shape(sample.shape(with_representations(sample, both)), 10, wall_box);
  }
  Sample sample;
  const std::string parts = with("{},{}", {body(wall()), body_in("1,.MODEL_VIEW.,$", block({0, 0, 3}, {1, 1, 4}))});
  expect_shape(sample.shape(with_representations(sample, parts)), 13, {{0, 0, 0}, {4, 1, 4}});
}

TEST(IfcProducts, TheFallbackServesOnlyWhereTheBodyFails) {
  const std::string fallback = body_in("$,.MODEL_VIEW.,$", block({}, {1, 1, 1}), "Body-FallBack");
  const std::string broken = body(prism("#9999"));
  Sample sample;
  const std::string sound = with_representations(sample, with("{},{}", {fallback, body(wall())}));
  const std::string saved = with_representations(sample, with("{},{}", {broken, fallback}));
  const std::string lost = with_representations(sample, with("{},{}", {broken, body_in("$,.SKETCH_VIEW.,$", wall())}));
  expect_shape(sample.shape(sound), 12, wall_box);
  expect_shape(sample.shape(saved), 1, {{}, {1, 1, 1}});
  EXPECT_NE(sample.shape(saved).notes.at(0).find("so its fallback body is checked"), std::string::npos);
  expect_error(sample, lost, "#9999");
}

TEST(IfcProducts, OpeningsAndProjections) {
  Sample sample;
  const std::string host = sample.product(wall(), "LocalPlacement($,At(10,0,0))");
  add_opening(sample, host, block({0, 0, 0}, {1, 1, 2}), "LocalPlacement($,At(11,0,0))");
  sample.add(with("RelProjectsElement('',$,$,$,{},{})",
                  {host, sample.product(block({10, 1, 0}, {11, 2, 1}), "$", "ProjectionElement")}));
  expect_shape(sample.shape(host), 11, {{10, 0, 0}, {14, 2, 3}});
}

TEST(IfcProducts, AnAssemblysOpeningsCutItsPartsButNotWhatFillsThem) {
  Sample sample;
  const std::string assembly = sample.add("Wall('',$,$,$,$,$,$,$,$)");
  const std::string layer = sample.add("ElementAssembly('',$,$,$,$,$,$,$,$,$)");
  const std::string part = sample.product(wall());
  const std::string door = sample.product(block({1, 0, 0}, {2, 1, 2}));
  const std::string opening = add_opening(sample, assembly, block({1, 0, 0}, {2, 1, 2}));
  sample.add(with("RelAggregates('',$,$,$,{},({},{}))", {assembly, layer, door}));
  sample.add(with("RelAggregates('',$,$,$,{},({},{}))", {layer, part, assembly}));  // and a loop
  sample.add(with("RelFillsElement('',$,$,$,{},{})", {opening, door}));
  expect_shape(sample.shape(part), 10, wall_box);
  expect_shape(sample.shape(door), 2, {{1, 0, 0}, {2, 1, 2}});
}

TEST(IfcProducts, AnOpeningThatCannotBeCutIsNotedAndTheRestAreCut) {
  Sample sample;
  const std::string host = sample.product(wall());
  add_opening(sample, host, prism("#9999"));
  add_opening(sample, host, prism("ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(0,0),P(1,1))))"));
  add_opening(sample, host, block({1, 0, 0}, {2, 1, 2}));
  const ifc::ProductShape shape = sample.shape(host);
  expect_shape(shape, 10, wall_box);
  ASSERT_EQ(shape.notes.size(), 2U);
  EXPECT_NE(shape.notes[0].find("#9999"), std::string::npos);
}

TEST(IfcProducts, FarOutIsAsGoodAsAtTheOrigin) {
  const auto built = [](const std::string& position) {
    Sample sample;
    const std::string site = with("LocalPlacement($,Axis2Placement3D(P({}),$,D(3,1,0)))", {position});
    const std::string host = sample.product(wall(), with("LocalPlacement({},At(0.1,0.2,0.3))", {site}));
    add_opening(sample, host, block({}, {1, 1, 2}), with("LocalPlacement({},At(1.1,0.2,0.3))", {site}));
    return sample.shape(host);
  };
  const ifc::ProductShape far = built("500000.1,5000000.7,0");
  EXPECT_EQ(far.mesh.triangles(), built("0,0,0").mesh.triangles());
  EXPECT_EQ(far.largest_coordinate, 5000000.7);
}

TEST(IfcProducts, FarCoordinatesMoveIntoThePose) {
  Sample sample;
  const ifc::ProductShape shape = sample.shape(
      sample.product(prism("ArbitraryClosedProfileDef(.AREA.,$,Polyline((P(5000000,0),P(5000002,0),P(5000000,1))))")));
  expect_shape(shape, 1, {{5000000, 0, 0}, {5000002, 1, 1}});
  EXPECT_LT(length(shape.mesh.bounds().centre()), 10);
}

TEST(IfcProducts, GridPlacements) {
  Sample sample;
  const std::string radial = "GridAxis('A',Polyline((P(0,0),P(0,2))),.T.)";
  const std::string straight = "GridAxis('1',Line(P(0,7),Vector(D(1,0),1)),.F.)";
  const std::string round =
      "GridAxis('2',TrimmedCurve(Circle(Axis2Placement2D(P(0,0),$),6),(P(6,0)),(P(-6,0)),.T.,.CARTESIAN.),.T.)";
  sample.add(with("Grid('',$,$,$,$,LocalPlacement($,At(100,0,0)),$,({}),({},{}),$,$)", {radial, straight, round}));
  const std::string crossing = with("VirtualGridIntersection(({},{}),(1,2,3))", {radial, straight});
  const std::string on_arc = with("VirtualGridIntersection(({},{}),(3,1))", {radial, round});
  const std::string along_axis = sample.product(wall(), with("GridPlacement({},$)", {crossing}));
  const std::string directed = sample.product(wall(), with("GridPlacement($,{},D(1,0))", {on_arc}));
  const std::string aimed = sample.product(
      wall(), with("GridPlacement({},VirtualGridIntersection(({},{}),(5,2)))", {crossing, radial, straight}));
  expect_box(sample.shape(along_axis), {{98, 5, 3}, {99, 9, 6}});
  expect_box(sample.shape(directed), {{97, 4, 0}, {101, 5, 3}}, 1e-8);
  expect_box(sample.shape(aimed), {{95, 4, 3}, {99, 5, 6}});
}

}  // namespace
}  // namespace impinge::testing
