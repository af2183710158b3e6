#include <gtest/gtest.h>

#include "ifc_geometry/sample.h"

namespace impinge::testing {

using namespace detail;

namespace {

std::string filled(const std::string& curve) { return prism(with("ArbitraryClosedProfileDef(.AREA.,$,{})", {curve})); }

constexpr const char* instance =
    "MappedItem(RepresentationMap(At(0,0,0),{}),CartesianTransformationOperator3D($,$,P(0,0,0),$,$))";

TEST(IfcBrokenGeometry, MissingAndMistypedParts) {
  expect_error(prism("#9999"), "#9999, which is not in the file");
  expect_error(prism("$"), "missing");
  expect_error(prism("P(0,0)"), "cannot be read as a profile");
  expect_error(filled("Plane(At(0,0,0))"), "cannot be read as a curve");
  expect_error(prism("CircleProfileDef(.AREA.,$,$,'wide')"), "number");
  expect_error("FacetedBrep(ClosedShell((P(0,0,0))))", "cannot be read as a face");
  expect_error("TriangulatedFaceSet(CartesianPointList3D(((0,0,0),(1,0,0),(0,1,0))),$,$,((1,2,4)),$)", "index");
}

TEST(IfcBrokenGeometry, OneBadItemFailsTheWholeProduct) {
  expect_error(with("{},VendorSolid(1)", {block({}, {1, 1, 1})}), "cannot be read");
}

TEST(IfcBrokenGeometry, DegenerateShapes) {
  expect_error(filled("Polyline((P(0,0),P(1,1),P(2,2),P(0,0)))"), "no area");
  expect_error(filled("Line(P(0,0),Vector(D(1,0),1))"), "no end");
  expect_error(prism("RectangleProfileDef(.AREA.,$,$,0,1)"), "not positive");
  expect_error(prism("IShapeProfileDef(.AREA.,$,$,1,1,0.1,0.6,$,$,$)"), "thicker");
  expect_error("ExtrudedAreaSolid(CircleProfileDef(.AREA.,$,$,1),$,D(1,0,0),1)", "no depth");
  expect_error("ExtrudedAreaSolid(CircleProfileDef(.AREA.,$,$,1),$,D(0,0,0),1)", "points nowhere");
  expect_error("SweptDiskSolid(Polyline((P(0,0,0),P(0,0,0))),1,$,$,$)", "no length");
  expect_error("FacetedBrep(ClosedShell(()))", "no faces");
  expect_error(
      filled("BSplineCurveWithKnots(2,(P(0,0),P(1,1),P(2,0)),.UNSPECIFIED.,.F.,.F.,(3,3),(1,0),.UNSPECIFIED.)"),
      "knots");
}

TEST(IfcBrokenGeometry, AbsurdSizesAndCounts) {
  expect_error(block({}, {1e300, 1, 1}), "absurdly large");
  expect_error("Sphere(At(0,0,0),1.E6)", "triangles");
  expect_error(
      filled(
          "BSplineCurveWithKnots(2,(P(0,0),P(1,1),P(2,0)),.UNSPECIFIED.,.F.,.F.,(4000000000,3),(0,1),.UNSPECIFIED.)"),
      "index");
  expect_error("SweptDiskSolid(Clothoid(At(0,0,0),0.001),1,$,0,1.E9)", "winds too often");
}

TEST(IfcBrokenGeometry, Loops) {
  const std::pair<std::string, std::string> loops[] = {
      {"@x", with(instance, {body("@x")})},
      {"@x", "BooleanResult(.DIFFERENCE.,BooleanResult(.UNION.,@x,@x),@x)"},
      {"@x", with("BooleanResult(.DIFFERENCE.,{},@x)", {block({}, {1, 1, 1})})},
      {"@x", "RectangularTrimmedSurface(@x,0,0,1,1,.T.,.T.)"},
      {prism("@x"), "MirroredProfileDef(.AREA.,$,@x,*,$)"},
      {filled("@x"), "CompositeCurve((CompositeCurveSegment(.CONTINUOUS.,.T.,@x)),.F.)"},
      {filled("@x"), "Polyline((P(0,0),PointOnCurve(@x,0)))"}};
  for (const auto& loop : loops) {
    Sample sample;
    sample.define("x", loop.second);
    expect_error(sample, sample.product(loop.first), "loop");
  }
  Sample sample;
  sample.define("x", "LocalPlacement(LocalPlacement(@x,At(0,0,0)),At(1,0,0))");
  expect_error(sample, sample.product(block({}, {1, 1, 1}), "@x"), "loop");
}

TEST(IfcBrokenGeometry, DoublingAtEachLevelIsRefused) {
  Sample sample;
  std::string solid = sample.add(prism("CircleProfileDef(.AREA.,$,$,1000)"));
  std::string curve = sample.add("Polyline((P(0,0),P(1,0),P(0,1),P(0,0)))");
  for (int level = 0; level < 60; ++level) {
    solid = sample.add(with(instance, {body(with("{},{}", {solid, solid}))}));
    const std::string segment = with("CompositeCurveSegment(.CONTINUOUS.,.T.,{})", {curve});
    curve = sample.add(with("CompositeCurve(({},{}),.F.)", {segment, segment}));
  }
  const std::string of_solids = sample.product(solid);
  const std::string of_curves = sample.product(filled(curve));
  expect_error(sample, of_solids, "triangles");
  expect_error(sample, of_curves, "too many parts");
}

TEST(IfcBrokenGeometry, TheLimitOnNestingDoesNotDependOnWhatWasMeshedBefore) {
  for (const bool shallow_first : {false, true}) {
    Sample sample;
    std::string placement = "$";
    std::string shallow;
    for (int level = 0; level < 300; ++level) {
      placement = sample.add(with("LocalPlacement({},At(1,0,0))", {placement}));
      if (level == 199) shallow = sample.product(block({}, {1, 1, 1}), placement);
    }
    const std::string deep = sample.product(block({}, {1, 1, 1}), placement);
    if (!shallow_first) expect_error(sample, deep, "nested");
    EXPECT_EQ(sample.shape(shallow).pose.position.x, 200);
    expect_error(sample, deep, "nested");
  }
}

TEST(IfcBrokenGeometry, AnItemOfNoSizeIsLeftOutWithANote) {
  const std::string cube = block({}, {1, 1, 1});
  for (const char* nothing :
       {"SweptDiskSolid(Polyline((P(5,0,0),P(5,0,1.E-9))),1,$,$,$)", "FacetedBrep(ClosedShell(()))",
        "ExtrudedAreaSolid(CircleProfileDef(.AREA.,$,$,1),$,D(0,0,1),0)"}) {
    Sample sample;
    const ifc::ProductShape shape =
        sample.shape(sample.product(with("{},{}", {with(instance, {body(nothing)}), cube})));
    expect_shape(shape, 1, {{0, 0, 0}, {1, 1, 1}});
    ASSERT_EQ(shape.notes.size(), 1U);
    EXPECT_TRUE(shape.notes[0].ends_with("so it is left out"));
    expect_exact(with("BooleanResult(.DIFFERENCE.,{},{})", {cube, nothing}), 1, {{0, 0, 0}, {1, 1, 1}});
  }
  expect_error("FacetedBrep(ClosedShell(())),FacetedBrep(ClosedShell(()))", "no faces");
  expect_error(with("{},BooleanResult(.UNION.,FacetedBrep(ClosedShell(())),{})", {cube, cube}), "no faces");
}

TEST(IfcBrokenGeometry, WhatIsNoShapeIsRefusedByName) {
  for (const std::string name : {"AnnotationSurface", "BoundedSurface", "DefinedSymbol", "LinearDimension", "Loop",
                                 "PlanarExtent", "Vertex", "HalfSpaceSolid"})
    expect_error(name + "($)", "Ifc" + name + ": it cannot be read");
  expect_error(prism("ProfileDef(.AREA.,'IPE200')"), "IfcProfileDef: it cannot be read");
}

TEST(IfcBrokenGeometry, DrawingsAndLightsBesideASolidAreIgnored) {
  for (const std::string name :
       {"AnnotationFillArea", "Edge", "GeometricCurveSet", "LightSourceAmbient", "LightSourceDirectional",
        "LightSourceGoniometric", "LightSourcePositional", "LightSourceSpot", "Path", "PlanarBox", "StyledItem",
        "TextLiteral", "TextLiteralWithExtent"})
    expect_exact(with("{}($),{}", {name, block({}, {1, 1, 1})}), 1, {{0, 0, 0}, {1, 1, 1}});
}

}  // namespace
}  // namespace impinge::testing
