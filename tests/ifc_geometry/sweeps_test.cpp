#include <gtest/gtest.h>

#include "ifc_geometry/sample.h"

namespace impinge::testing {

using namespace detail;

namespace {

std::string rectangle(double width, double depth, double x = 0) {
  return with("RectangleProfileDef(.AREA.,$,Axis2Placement2D(P({},0),$),{},{})",
              {digits(x), digits(width), digits(depth)});
}

std::string circle(double radius, double x = 0) {
  return with("CircleProfileDef(.AREA.,$,Axis2Placement2D(P({},0),$),{})", {digits(x), digits(radius)});
}

constexpr const char* about_y = "Axis1Placement(P(0,0,0),D(0,1,0))";
constexpr const char* elbow = "Polyline((P(0,0,0),P(4,0,0),P(4,3,0)))";
constexpr const char* quarter_turn = "TrimmedCurve(Circle(At(0,0,0),2),(P(2,0,0)),(P(0,2,0)),.T.,.CARTESIAN.)";

TEST(IfcSweeps, Extrusion) {
  expect_exact(with("ExtrudedAreaSolid({},$,D(0,3,-4),5)", {rectangle(2, 2)}), 16, {{-1, -1, -4}, {1, 4, 0}});
  expect_exact(
      with("ExtrudedAreaSolid({},Axis2Placement3D(P(1000,0,0),D(1,0,0),$),D(0,0,1),3000)", {rectangle(2000, 4000)}), 24,
      {{1, -1, -2}, {4, 1, 2}}, {0.001, 1});
}

TEST(IfcSweeps, TaperedExtrusion) {
  const auto tapered = [](const std::string& start, const std::string& end) {
    return with("ExtrudedAreaSolidTapered({},At(0,0,0),D(0,0,1),3,{})", {start, end});
  };
  expect_exact(tapered(rectangle(2, 2), rectangle(1, 1)), 7, {{-1, -1, 0}, {1, 1, 3}});
  expect_curved(tapered(circle(1), circle(0.1)), 1.11 * pi, {{-1, -1, 0}, {1, 1, 3}});
  // A quarter turn: halfway up, the section is half as large.
  expect_curved(tapered(rectangle(0.2, 0.2),
                        with("DerivedProfileDef(.AREA.,$,{},CartesianTransformationOperator2D(D(0,1),$,P(0,0),$),$)",
                             {rectangle(0.2, 0.2)})),
                0.08, {{-0.1, -0.1, 0}, {0.1, 0.1, 3}});
}

TEST(IfcSweeps, ATaperJoinsCornerToCornerWhateverTheirRadii) {
  const std::string start = "RoundedRectangleProfileDef(.AREA.,$,$,0.2,0.8,0.025)";
  const std::string end = "RoundedRectangleProfileDef(.AREA.,$,$,0.8,0.3,0.1)";
  const char* tapered = "ExtrudedAreaSolidTapered({},At(0,0,0),D(0,0,1),1,{})";
  const double volume = 0.25 - (4 - pi) * 0.004375;
  const Aabb box{{-0.4, -0.4, 0}, {0.4, 0.4, 1}};
  expect_curved(with(tapered, {start, end}), volume, box);
  expect_curved(with("SectionedSpine(Polyline((P(0,0,0),P(0,0,1))),({},{}),(At(0,0,0),At(0,0,1)))", {start, end}),
                volume, box);
  Sample sample;
  EXPECT_EQ(sample.shape(sample.product(with(tapered, {rectangle(0.1, 0.1), circle(0.05)}))).notes.size(), 1U);
}

TEST(IfcSweeps, ATaperFromASquareToACircleIsNotWrung) {
  Sample sample;
  const std::string solid = with("ExtrudedAreaSolidTapered({},$,D(0,0,1),1,{})", {rectangle(1, 1), circle(0.5)});
  EXPECT_NEAR(sample.shape(sample.product(solid)).mesh.volume().value_or(0), (1 + pi / 4) / 2, 0.01);
}

TEST(IfcSweeps, ATaperThatTwistsUnaskedIsNoted) {
  Sample sample;
  const std::string turned =
      "ArbitraryClosedProfileDef(.AREA.,$,Polyline((P(0.1,-0.05),P(0.1,0.05),P(-0.1,0.05),P(-0.1,-0.05),P(0.1,-0.05)))"
      ")";
  const std::string solid = with("ExtrudedAreaSolidTapered({},$,D(0,0,1),1,{})", {rectangle(0.2, 0.1), turned});
  EXPECT_EQ(sample.shape(sample.product(solid)).notes.size(), 1U);
}

TEST(IfcSweeps, Revolution) {
  const auto revolved = [](const std::string& profile, double angle) {
    return with("RevolvedAreaSolid({},At(0,0,0),{},{})", {profile, about_y, digits(angle)});
  };
  expect_curved(revolved(rectangle(1, 2, 1.5), pi / 2), 1.5 * pi, {{0, -1, -2}, {2, 1, 0}});
  expect_curved(revolved(rectangle(1, 2, 0.5), 360), 2 * pi, {{-1, -1, -1}, {1, 1, 1}}, {1, pi / 180});
  expect_curved(revolved(rectangle(1, 2, 0.5), -pi), pi, {{-1, -1, 0}, {1, 1, 1}});
  expect_curved(revolved(circle(0.05, 0.15), 2 * pi), 7.5e-4 * pi * pi, {{-0.2, -0.05, -0.2}, {0.2, 0.05, 0.2}});
}

TEST(IfcSweeps, ARevolutionThatOverlapsItselfIsNoted) {
  const auto notes = [](double x, double angle) {
    Sample sample;
    const std::string solid = with("RevolvedAreaSolid({},$,{},{})", {rectangle(0.2, 0.1, x), about_y, digits(angle)});
    return sample.shape(sample.product(solid)).notes.size();
  };
  EXPECT_EQ(notes(0.1, 6.2832), 0U);
  EXPECT_EQ(notes(0.05, 2 * pi), 1U);
  EXPECT_EQ(notes(0.3, 90), 1U);
}

TEST(IfcSweeps, TaperedRevolution) {
  expect_curved(with("RevolvedAreaSolidTapered({},At(0,0,0),{},{},{})",
                     {rectangle(0.1, 0.2, 0.15), about_y, digits(pi / 2), rectangle(0.1, 0.1, 0.15)}),
                0.015 * 0.075 * pi, {{0, -0.1, -0.2}, {0.2, 0.1, 0}});
}

TEST(IfcSweeps, Disk) {
  const double area = 0.01 * pi;
  const Aabb box{{0, -0.1, -0.1}, {4.1, 3, 0.1}};
  expect_curved(with("SweptDiskSolid({},0.1,$,$,$)", {elbow}), 7 * area, box);
  expect_curved(with("SweptDiskSolid({},0.1,0.05,0,2)", {elbow}), 7 * 0.75 * area, box);
  expect_curved(with("SweptDiskSolid({},0.1,$,0.5,1.5)", {elbow}), 3.5 * area, {{2, -0.1, -0.1}, {4.1, 1.5, 0.1}});
  expect_curved(with("SweptDiskSolid({},0.1,$,0,7)", {elbow}), 7 * area, box);
  expect_curved(with("SweptDiskSolidPolygonal({},0.1,$,$,$,0.2)", {elbow}), (6.6 + 0.1 * pi) * area, box);
  expect_curved("SweptDiskSolid(Line(P(0,0,0),Vector(D(0,0,1),2)),0.1,$,1,3)", 4 * area,
                {{-0.1, -0.1, 2}, {0.1, 0.1, 6}});
  expect_curved("SweptDiskSolid(Circle(At(0,0,0),0.2),0.02,$,$,$)", 1.6e-4 * pi * pi,
                {{-0.22, -0.22, -0.02}, {0.22, 0.22, 0.02}});
  expect_curved("SweptDiskSolid(Polyline((P(0,0,0),P(2,0,0),P(2,2,0),P(0,2,0),P(0,0,0))),0.1,$,$,$)", 8 * area,
                {{-0.1, -0.1, -0.1}, {2.1, 2.1, 0.1}});
}

TEST(IfcSweeps, AHairpinMakesNoSpike) {
  Sample sample;
  expect_box(sample.shape(sample.product("SweptDiskSolid(Polyline((P(0,0,0),P(4,0,0),P(1,0,0))),0.1,$,$,$)")),
             {{0, -0.1, -0.1}, {4, 0.1, 0.1}});
}

TEST(IfcSweeps, ParametersThatMayMeanTheWholePathGiveItAndSaySo) {
  Sample sample;
  const ifc::ProductShape shape = sample.shape(sample.product(with("SweptDiskSolid({},0.1,$,0,1)", {elbow})));
  expect_box(shape, {{0, -0.1, -0.1}, {4.1, 3, 0.1}});
  EXPECT_EQ(shape.notes.size(), 1U);
}

TEST(IfcSweeps, ACompositePathAddsUpItsSegmentsParameters) {
  const std::string path = with(
      "CompositeCurve((CompositeCurveSegment(.CONTINUOUS.,.T.,Polyline((P(2,-3,0),P(2,0,0)))),"
      "ReparametrisedCompositeCurveSegment(.CONTINUOUS.,.T.,{},10)),.F.)",
      {quarter_turn});
  const double slant = std::sqrt(0.5);
  expect_curved(with("FixedReferenceSweptAreaSolid({},$,{},0.5,6,D(0,0,1))", {rectangle(1, 1), path}), 1.5 + pi / 2,
                {{1.5 * slant, -1.5, -0.5}, {2.5, 2.5 * slant, 0.5}});
}

TEST(IfcSweeps, FixedReference) {
  expect_exact(with("FixedReferenceSweptAreaSolid({},At(0,0,0),{},$,$,D(0,0,1))", {rectangle(2, 1, 1), elbow}), 14,
               {{0, -0.5, 0}, {4.5, 3, 2}});
  expect_curved(
      with("DirectrixDerivedReferenceSweptAreaSolid({},At(0,0,0),{},$,$,D(0,0,1))", {rectangle(2, 1, 1), quarter_turn}),
      2 * pi, {{0, 0, 0}, {2.5, 2.5, 2}});
}

TEST(IfcSweeps, SurfaceCurve) {
  expect_curved(
      with("SurfaceCurveSweptAreaSolid({},At(0,0,0),{},$,$,Plane(At(0,0,0)))", {rectangle(2, 1, 1), quarter_turn}),
      2 * pi, {{0, 0, 0}, {2.5, 2.5, 2}});
  expect_curved(with("SurfaceCurveSweptAreaSolid({},At(0,0,0),{},$,$,CylindricalSurface(At(0,0,0),2))",
                     {rectangle(2, 1, 1), quarter_turn}),
                3 * pi, {{0, 0, -0.5}, {4, 4, 0.5}});
  const std::string wall =
      "SurfaceOfLinearExtrusion(ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(0,0),P(4,0),P(4,3)))),At(0,0,0),D(0,0,1),"
      "1)";
  expect_exact(with("SurfaceCurveSweptAreaSolid({},At(0,0,0),{},0,2,{})", {rectangle(2, 1, 1), elbow, wall}), 18,
               {{0, -2, -0.5}, {6, 3, 0.5}});
}

TEST(IfcSweeps, AnElbowFromRevitIsReadAsItsReleaseMeansIt) {
  // The path is the elbow's inner edge. The surface's direction and the sweep's end are as wrong as Revit writes them.
  const auto written_by = [](const std::string& application, const std::string& centre) {
    Sample sample;
    sample.add(with("Application($,{})", {application}));
    return sample.shape(sample.product(
        with("SurfaceCurveSweptAreaSolid(CircleProfileDef(.AREA.,$,Axis2Placement2D(P({}),$),0.1),At(0,0,0),{},0,0.5,"
             "SurfaceOfLinearExtrusion(ArbitraryOpenProfileDef(.CURVE.,$,{}),At(0,0,-1),D(0,0,-1),1.))",
             {centre, quarter_turn, quarter_turn})));
  };
  for (const int year : {2020, 2025, 2026, 2027}) {
    const ifc::ProductShape shape =
        written_by(with("'{}',$,'Revit'", {std::to_string(year)}), year < 2026 ? "0,0.1" : "0.1,0");
    expect_shape(shape, 0.0105 * pi * pi, {{0, 0, -0.1}, {2.2, 2.2, 0.1}}, 0.5e-3);
    EXPECT_EQ(shape.notes.size(), year == 2025 || year == 2026 ? 1U : 0U);
  }
  EXPECT_TRUE(written_by("'2025',$,'Revit'", "0,0").notes.empty());
  const ifc::ProductShape standard = written_by("'2020',$,'Other'", "0.1,0");
  expect_box(standard, {{1.8 * std::cos(0.5), 0, -0.1}, {2, 2 * std::sin(0.5), 0.1}}, 0.5e-3);
}

TEST(IfcSweeps, AnEndThatCountsAnIndexedCurvesSegmentsMeansTheWholePath) {
  const std::string path =
      "IndexedPolyCurve(CartesianPointList3D(((0,0,0),(1,0,0),(2,0,0),(3,1,0),(2,2,0),(-1,2,0))),"
      "(IfcLineIndex((1,2,3)),IfcArcIndex((3,4,5)),IfcLineIndex((5,6))),$)";
  for (const char* end : {"3", "4"}) {
    expect_curved(with("SweptDiskSolid({},0.1,$,0,{})", {path, end}), (5 + pi) * 0.01 * pi,
                  {{-1, -0.1, -0.1}, {3.1, 2.1, 0.1}});
  }
}

TEST(IfcSweeps, ACurveOnASurface) {
  const std::string helix =
      with("Pcurve(CylindricalSurface(At(0,0,0),0.1),Polyline((P(0,0),P({},0.2))))", {digits(2 * pi)});
  const double run = std::hypot(0.2 * pi, 0.2);
  const double tip = 0.01 * 0.2 * pi / run;
  expect_curved(with("SweptDiskSolid(SurfaceCurve({},({}),.CURVE3D.),0.01,$,$,$)", {helix, helix}), 1e-4 * pi * run,
                {{-0.11, -0.11, -tip}, {0.11, 0.11, 0.2 + tip}});
}

TEST(IfcSweeps, SectionedSpine) {
  const std::string spine =
      "CompositeCurve((CompositeCurveSegment(.CONTINUOUS.,.T.,Polyline((P(0,0,0),P(0,0,3)))),CompositeCurveSegment(."
      "DISCONTINUOUS.,.T.,Polyline((P(0,0,3),P(0,0,5))))),.F.)";
  expect_exact(with("SectionedSpine({},({},{},{}),(At(0,0,0),At(0,0,3),At(0,0,5)))",
                    {spine, rectangle(2, 2), rectangle(1, 1), rectangle(1, 1)}),
               9, {{-1, -1, 0}, {1, 1, 5}});
  const std::string bent = with("CompositeCurve((CompositeCurveSegment(.DISCONTINUOUS.,.T.,{})),.F.)", {quarter_turn});
  expect_curved(with("SectionedSpine({},({},{}),(Axis2Placement3D(P(2,0,0),D(0,1,0),D(0,0,1)),Axis2Placement3D(P(0,2,0)"
                     ",D(-1,0,0),D(0,0,1))))",
                     {bent, rectangle(2, 1), rectangle(2, 1)}),
                2 * pi, {{0, 0, -1}, {2.5, 2.5, 1}});
}

TEST(IfcSweeps, SectionsThatDoNotPairUpAreNotedOnlyIfTheirJoinIsAGuess) {
  const auto spine = [](const std::string& start, const std::string& end) {
    return with("SectionedSpine(Polyline((P(0,0,0),P(0,0,3))),({},{}),(At(0,0,0),At(0,0,3)))", {start, end});
  };
  const std::string square_of_five =
      "ArbitraryClosedProfileDef(.AREA.,$,Polyline((P(-1,-1),P(0,-1),P(1,-1),P(1,1),P(-1,1),P(-1,-1))))";
  expect_exact(spine(square_of_five, rectangle(1, 1)), 7, {{-1, -1, 0}, {1, 1, 3}});
  Sample sample;
  const std::string guess = sample.product(spine(rectangle(0.1, 0.1), circle(0.05)));
  const std::string step = sample.product(
      with("SectionedSpine(Polyline((P(0,0,0),P(0,0,2))),({},{},{},{}),(At(0,0,0),At(0,0,1),At(0,0,1),At(0,0,2)))",
           {rectangle(0.1, 0.1), rectangle(0.1, 0.1), circle(0.02), circle(0.1)}));
  EXPECT_EQ(sample.shape(guess).notes.size(), 1U);
  EXPECT_EQ(sample.shape(step).notes.size(), 0U);
}

TEST(IfcSweeps, AnEndThatCountsEachPolylineAsOneMeansTheWholePath) {
  const std::string segment = "CompositeCurveSegment(.CONTINUOUS.,.T.,{})";
  const std::string path = with(
      "CompositeCurve(({},{}),.F.)",
      {with(segment,
            {"TrimmedCurve(Circle(At(0,1,0),1),(IfcParameterValue(180)),(IfcParameterValue(270)),.T.,.PARAMETER.)"}),
       with(segment, {elbow})});
  expect_curved(with("SweptDiskSolid({},0.1,$,0,91)", {path}), (7 + pi / 2) * 0.01 * pi,
                {{-1.1, -0.1, -0.1}, {4.1, 3, 0.1}}, {1, pi / 180});
}

TEST(IfcSweeps, CurvesThatOnlyWrapAnother) {
  const std::string segments = with("((CompositeCurveSegment(.CONTINUOUS.,.T.,{})),.F.)", {elbow});
  const std::string on_surfaces = with("({},(),.CURVE3D.)", {elbow});
  for (const std::string& path : {"2DCompositeCurve" + segments, "CompositeCurveOnSurface" + segments,
                                  "IntersectionCurve" + on_surfaces, "SeamCurve" + on_surfaces})
    expect_curved(with("SweptDiskSolid({},0.1,$,$,$)", {path}), 0.07 * pi, {{0, -0.1, -0.1}, {4.1, 3, 0.1}});
}

}  // namespace
}  // namespace impinge::testing
