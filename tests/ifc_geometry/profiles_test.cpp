#include <gtest/gtest.h>

#include "ifc_geometry/sample.h"

namespace impinge::testing {

using namespace detail;

namespace {

/// What rounding a square corner to a radius of 1 takes away.
constexpr double corner = 1 - pi / 4;

std::string standard(const std::string& kind, const std::string& sizes) {
  return prism(with("{}ProfileDef(.AREA.,$,Axis2Placement2D(P(0,0),$),{})", {kind, sizes}));
}

std::string outlined(const std::string& curve) {
  return prism(with("ArbitraryClosedProfileDef(.AREA.,$,{})", {curve}));
}

Aabb centred(double width, double depth) { return {{-width / 2, -depth / 2, 0}, {width / 2, depth / 2, 1}}; }

/// Whether the solid has material at a place in its profile.
bool has_material(const std::string& item, double x, double y) {
  Sample sample;
  const ifc::ProductShape shape = sample.shape(sample.product(item));
  return shape.mesh.contains(to_local(shape.pose, {x, y, 0.5}));
}

TEST(IfcProfiles, Rectangles) {
  expect_exact(standard("Rectangle", "2,3"), 6, centred(2, 3));
  expect_exact(prism("RectangleProfileDef(.AREA.,$,Axis2Placement2D(P(5,0),D(0,1)),2,4)"), 8, {{3, -1, 0}, {7, 1, 1}});
  expect_exact(standard("RectangleHollow", "2,3,0.25,$,$"), 6 - 1.5 * 2.5, centred(2, 3));
  expect_curved(standard("RectangleHollow", "2,3,0.25,0.25,0.5"), 2.25 - corner + corner / 4, centred(2, 3));
  expect_curved(standard("RoundedRectangle", "2,3,0.5"), 6 - corner, centred(2, 3));
  expect_curved(standard("RoundedRectangle", "2,3,1"), 2 + pi, centred(2, 3));
}

TEST(IfcProfiles, CirclesAndEllipses) {
  expect_curved(standard("Circle", "1"), pi, centred(2, 2));
  expect_curved(standard("CircleHollow", "1,0.5"), 0.75 * pi, centred(2, 2));
  expect_curved(standard("Ellipse", "2,1"), 2 * pi, centred(4, 2));
}

TEST(IfcProfiles, Trapezium) {
  expect_exact(standard("Trapezium", "4,2,1,0.5"), 3, centred(4, 1));
  expect_exact(standard("Trapezium", "4,2,1,3"), 3, centred(5, 1));
}

TEST(IfcProfiles, ISections) {
  expect_exact(standard("IShape", "4,6,1,1,$,$,$"), 12, centred(4, 6));
  expect_curved(standard("IShape", "4,6,1,1,1,0.5,$"), 12 + 4 * corner - corner, centred(4, 6));
  expect_exact(standard("IShape", "4,6,1,1,$,$,0.1"), 12, centred(4, 6));
  EXPECT_FALSE(has_material(standard("IShape", "4,6,1,1,$,$,0.1"), 1.95, -2.03));
  expect_exact(standard("AsymmetricIShape", "4,6,1,1,$,2,2,$,$,$,$,$"), 4 + 3 + 4, centred(4, 6));
  expect_curved(standard("AsymmetricIShape", "4,6,1,1,1,2,$,0.5,0.5,$,0,$"), 10 + 2 * corner, centred(4, 6));
}

TEST(IfcProfiles, ACentreOfGravityIsNoRadius) {
  expect_exact(standard("AsymmetricIShape", "4,6,1,1,$,2,2,$,0.5"), 11, centred(4, 6));
}

TEST(IfcProfiles, Angles) {
  expect_exact(standard("LShape", "4,3,1,$,$,$"), 6, centred(3, 4));
  expect_curved(standard("LShape", "4,$,1,1,0.5,$"), 7 + corner / 2, centred(4, 4));
  EXPECT_TRUE(has_material(standard("LShape", "4,3,1,$,$,$"), -1.4, -1.9));
  const double rise = std::tan(0.1);
  const double heel = (1 + 2 * rise) / (1 + rise);
  expect_exact(standard("LShape", "4,4,1,$,$,0.1"), heel * heel + (4 - heel) * (heel + 1 - 2 * rise), centred(4, 4));
}

TEST(IfcProfiles, Tees) {
  expect_exact(standard("TShape", "6,4,1,1,$,$,$,$,$"), 9, centred(4, 6));
  expect_curved(standard("TShape", "6,4,1,1,1,0.5,0.5,$,$"), 9 + corner, centred(4, 6));
  expect_exact(standard("TShape", "6,4,1,1,$,$,$,0.1,$"), 9 - 5 * std::tan(0.1), centred(4, 6));
  expect_exact(standard("TShape", "6,4,1,1,$,$,$,$,0.1"), 9 - 0.75 * std::tan(0.1), centred(4, 6));
  EXPECT_TRUE(has_material(standard("TShape", "6,4,1,1,$,$,$,$,$"), 1.9, 2.9));
}

TEST(IfcProfiles, Channels) {
  expect_exact(standard("UShape", "6,4,1,1,$,$,$"), 12, centred(4, 6));
  expect_curved(standard("UShape", "6,4,1,1,1,0.5,$"), 12 + 1.5 * corner, centred(4, 6));
  expect_exact(standard("UShape", "6,4,1,1,$,$,0.1"), 12 - 3 * std::tan(0.1), centred(4, 6));
  expect_exact(standard("CShape", "6,4,0.5,2,$"), 24 - 15 - 1, centred(4, 6));
  expect_curved(standard("CShape", "6,4,0.5,2,0.5"), 8 - 3 * corner, centred(4, 6));
  EXPECT_TRUE(has_material(standard("UShape", "6,4,1,1,$,$,$"), -1.9, 0));
}

TEST(IfcProfiles, Zeds) {
  expect_exact(standard("ZShape", "6,3,1,1,$,$"), 10, centred(5, 6));
  expect_curved(standard("ZShape", "6,3,1,1,1,0.5"), 10 + 1.5 * corner, centred(5, 6));
  EXPECT_TRUE(has_material(standard("ZShape", "6,3,1,1,$,$"), -2, 2.5));
}

TEST(IfcProfiles, CraneRails) {
  expect_exact(standard("CraneRailAShape", "10,8,$,4,3,2,2,4,1,2,3,$"), 8 + 6 + 3 + 8 + 3 + 8, centred(8, 10));
  expect_exact(standard("CraneRailFShape", "10,4,$,3,2,2,1,2,$"), 4 + 3 + 10 + 3 + 8, centred(4, 10));
}

TEST(IfcProfiles, Voids) {
  const std::string square = "Polyline((P(0,0),P(0,4),P(4,4),P(4,0),P(0,0)))";
  const auto holed = [&](const std::string& holes) {
    return prism(with("ArbitraryProfileDefWithVoids(.AREA.,$,{},({}))", {square, holes}));
  };
  const Aabb box{{0, 0, 0}, {4, 4, 1}};
  expect_curved(holed("Circle(Axis2Placement2D(P(2,2),$),1)"), 16 - pi, box);
  expect_exact(holed("Polyline((P(3,1),P(5,1),P(5,2),P(3,2),P(3,1)))"), 15, box);
  expect_exact(holed("Polyline((P(6,1),P(7,1),P(7,2),P(6,2),P(6,1)))"), 16, box);
  expect_exact(holed("Polyline((P(1,1),P(3,1),P(3,2),P(1,2),P(1,1))),Polyline((P(1.5,0.5),P(2.5,0.5),P(2.5,3),P(1.5,3),"
                     "P(1.5,0.5)))"),
               12.5, box);
}

TEST(IfcProfiles, DerivedMirroredAndComposite) {
  const std::string triangle = "ArbitraryClosedProfileDef(.AREA.,$,Polyline((P(1,0),P(3,0),P(1,1),P(1,0))))";
  expect_exact(prism(with("MirroredProfileDef(.AREA.,$,{},*,$)", {triangle})), 1, {{-3, 0, 0}, {-1, 1, 1}});
  expect_exact(
      prism(with("DerivedProfileDef(.AREA.,$,{},CartesianTransformationOperator2D(D(0,1),$,P(1,1),2),$)", {triangle})),
      4, {{-1, 3, 0}, {1, 7, 1}});
  expect_exact(
      prism(with(
          "DerivedProfileDef(.AREA.,$,{},CartesianTransformationOperator2DnonUniform(D(1,0),D(0,-1),P(0,0),2,3),$)",
          {triangle})),
      6, {{2, -3, 0}, {6, 0, 1}});
  expect_exact(
      prism(with("CompositeProfileDef(.AREA.,$,({},MirroredProfileDef(.AREA.,$,{},*,$)),$)", {triangle, triangle})), 2,
      {{-3, 0, 0}, {3, 1, 1}});
}

TEST(IfcProfiles, CentreLines) {
  expect_exact(prism("CenterLineProfileDef(.AREA.,$,Polyline((P(0,0),P(4,0),P(4,3))),1)"), 7,
               {{0, -0.5, 0}, {4.5, 3, 1}});
  expect_curved(prism("CenterLineProfileDef(.AREA.,$,Circle(Axis2Placement2D(P(0,0),$),1),0.5)"), pi,
                centred(2.5, 2.5));
  expect_sheet(prism("ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(0,0),P(4,0),P(4,3))))"), 7, {{0, 0, 0}, {4, 3, 1}});
}

TEST(IfcCurves, TrimmedByParameterOrPoint) {
  const auto half = [](const std::string& trims) {
    return outlined(with(
        "CompositeCurve((CompositeCurveSegment(.CONTINUOUS.,.T.,TrimmedCurve(Circle(Axis2Placement2D(P(0,0),$),1),{})),"
        "CompositeCurveSegment(.CONTINUOUS.,.T.,TrimmedCurve(Line(P(-1,0),Vector(D(1,0),4)),(IfcParameterValue(0)),("
        "IfcParameterValue(0.5)),.T.,.PARAMETER.))),.F.)",
        {trims}));
  };
  const Aabb upper{{-1, 0, 0}, {1, 1, 1}};
  expect_curved(half("(P(1,0)),(P(-1,0)),.T.,.CARTESIAN."), pi / 2, upper);
  expect_curved(half("(P(1,0)),(P(-1,0)),.F.,.CARTESIAN."), pi / 2, {{-1, -1, 0}, {1, 0, 1}});
  expect_curved(half("(IfcParameterValue(360)),(IfcParameterValue(180)),.T.,.PARAMETER."), pi / 2, upper,
                {1, pi / 180});
  // A segment that is given the wrong way round.
  expect_curved(half("(P(-1,0)),(P(1,0)),.F.,.CARTESIAN."), pi / 2, upper);
}

TEST(IfcCurves, Ellipse) {
  expect_curved(outlined("Ellipse(Axis2Placement2D(P(0,0),D(0,1)),2,1)"), 2 * pi, centred(2, 4));
}

TEST(IfcCurves, Indexed) {
  const std::string points = "CartesianPointList2D(((0,0),(2,0),(3,1),(2,2),(0,2),(0,0)))";
  expect_exact(outlined(with("IndexedPolyCurve({},$,$)", {points})), 5, {{0, 0, 0}, {3, 2, 1}});
  expect_curved(outlined(with("IndexedPolyCurve({},(IfcLineIndex((1,2)),IfcArcIndex((2,3,4)),IfcLineIndex((4,5,1))),$)",
                              {points})),
                4 + pi / 2, {{0, 0, 0}, {3, 2, 1}});
}

TEST(IfcCurves, Splines) {
  const auto closed = [](const std::string& curve, const std::string& back) {
    return outlined(
        with("CompositeCurve((CompositeCurveSegment(.CONTINUOUS.,.T.,{}),CompositeCurveSegment(.CONTINUOUS.,.T.,"
             "Polyline(({})))),.F.)",
             {curve, back}));
  };
  const std::string parabola = "2,(P(-1,0),P(0,2),P(1,0)),.UNSPECIFIED.,.F.,.F.";
  expect_curved(closed(with("BSplineCurveWithKnots({},(3,3),(0,1),.UNSPECIFIED.)", {parabola}), "P(1,0),P(-1,0)"),
                4.0 / 3, {{-1, 0, 0}, {1, 1, 1}});
  expect_curved(closed(with("BezierCurve({})", {parabola}), "P(1,0),P(-1,0)"), 4.0 / 3, {{-1, 0, 0}, {1, 1, 1}});
  const std::string quarter = "2,(P(1,0),P(1,1),P(0,1)),.UNSPECIFIED.,.F.,.F.";
  const std::string weights = "(1,0.7071067811865476,1)";
  expect_curved(closed(with("RationalBSplineCurveWithKnots({},(3,3),(0,1),.UNSPECIFIED.,{})", {quarter, weights}),
                       "P(0,1),P(0,0),P(1,0)"),
                pi / 4, {{0, 0, 0}, {1, 1, 1}});
  expect_curved(closed(with("RationalBezierCurve({},{})", {quarter, weights}), "P(0,1),P(0,0),P(1,0)"), pi / 4,
                {{0, 0, 0}, {1, 1, 1}});
}

TEST(IfcCurves, Offsets) {
  expect_curved(outlined("OffsetCurve2D(Circle(Axis2Placement2D(P(0,0),$),3),1,.F.)"), 4 * pi, centred(4, 4));
  expect_curved(outlined("OffsetCurve3D(Circle(At(0,0,0),3),1,.F.,D(0,0,1))"), 4 * pi, centred(4, 4));
}

TEST(IfcCurves, PointsOnCurvesAndSurfaces) {
  expect_exact(outlined("Polyline((P(0,0),PointOnCurve(Line(P(0,0),Vector(D(1,0),2)),1.5),PointOnSurface(Plane(At(0,0,"
                        "0)),0,2),P(0,0)))"),
               3, {{0, 0, 0}, {3, 2, 1}});
}

TEST(IfcProfiles, AWholeTurnThatWasRoundedUpIsWhole) {
  expect_curved(
      outlined("TrimmedCurve(Circle(At(0,0,0),1),(IfcParameterValue(0)),(IfcParameterValue(6.28319)),.T.,.PARAMETER.)"),
      pi, centred(2, 2));
}

TEST(IfcProfiles, APolylineTrimmedPastItsEndIsTrimmedByDistance) {
  expect_exact(outlined("TrimmedCurve(Polyline((P(-2,-1),P(2,-1),P(2,9))),(IfcParameterValue(0)),(IfcParameterValue(6))"
                        ",.T.,.PARAMETER.)"),
               4, centred(4, 2));
}

TEST(IfcProfiles, AVoidThatIsRepeatedCountsOnce) {
  const std::string square = "Polyline((P(-1,-1),P(1,-1),P(1,1),P(-1,1),P(-1,-1)))";
  std::string voids = square;
  for (int count = 2; count <= 6; ++count) {
    voids += "," + square;
    Sample sample;
    const std::string profile = with(
        "ArbitraryProfileDefWithVoids(.AREA.,$,Polyline((P(-5,-2),P(5,-2),P(5,2),P(-5,2),P(-5,-2))),({}))", {voids});
    expect_shape(sample.shape(sample.product(prism(profile))), 36, centred(10, 4));
  }
}

}  // namespace
}  // namespace impinge::testing
