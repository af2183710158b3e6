#include <gtest/gtest.h>

#include <functional>

#include "ifc_geometry/sample.h"

namespace impinge::testing {

using namespace detail;

namespace {

constexpr const char* plan_origin = "Axis2Placement2D(P(0,0),$)";
constexpr const char* unit_line = "Line(P(0,0),Vector(D(1,0),1))";

std::string segment(const std::string& placement, double start, double run, const std::string& parent) {
  return with("CurveSegment(.CONTINUOUS.,{},IfcLengthMeasure({}),IfcLengthMeasure({}),{})",
              {placement, digits(start), digits(run), parent});
}

std::string straight_plan() { return with("CompositeCurve(({}),.F.)", {segment(plan_origin, 0, 100, unit_line)}); }

std::string level_track() {
  return with("GradientCurve(({}),.F.,{},$)",
              {segment("Axis2Placement2D(P(0,10),$)", 0, 100, unit_line), straight_plan()});
}

std::string place(const std::string& curve, double distance, const std::string& offsets = "$,$,$") {
  return with("Axis2PlacementLinear(PointByDistanceExpression(IfcLengthMeasure({}),{},{}),$,$)",
              {digits(distance), offsets, curve});
}

Pose pose_at(const std::string& linear, const std::string& fallback = "$") {
  Sample sample;
  return sample.shape(sample.product(block({}, {1, 1, 1}), with("LinearPlacement($,{},{})", {linear, fallback}))).pose;
}

void expect_pose(const Pose& pose, const Vec3& position, const Vec3& ahead) {
  EXPECT_LT(length(pose.position - position), 1e-6)
      << pose.position.x << ' ' << pose.position.y << ' ' << pose.position.z;
  EXPECT_LT(length(rotate(pose.rotation, {1, 0, 0}) - normalized(ahead)), 1e-6);
}

/// Compares the end of 80 m of a spiral with a fine sum of its curvature.
void expect_spiral(const std::string& spiral, double start, const std::function<double(double)>& curvature) {
  SCOPED_TRACE(spiral);
  constexpr int steps = 20'000;
  constexpr double step = 80.0 / steps;
  Vec3 end;
  double angle = 0;
  for (int i = 0; i < steps; ++i) {
    const double bend = curvature(start + (i + 0.5) * step) * step;
    end += Vec3{std::cos(angle + bend / 2), std::sin(angle + bend / 2), 0} * step;
    angle += bend;
  }
  const std::string curve =
      with("CompositeCurve(({}),.F.)", {segment(plan_origin, start, 80, with(spiral, {plan_origin}))});
  expect_pose(pose_at(place(curve, 80)), end, {std::cos(angle), std::sin(angle), 0});
}

TEST(IfcAlignments, Spirals) {
  const auto term = [](double s, double scale, int power) { return std::pow(s / scale, power) / scale; };
  expect_spiral("Clothoid({},100)", 0, [&](double s) { return term(s, 100, 1); });
  expect_spiral("Clothoid({},-100)", -120, [&](double s) { return -term(s, 100, 1); });
  expect_spiral("SecondOrderPolynomialSpiral({},-150,100,500)", 0,
                [&](double s) { return -term(s, 150, 2) + term(s, 100, 1) + 0.002; });
  expect_spiral("ThirdOrderPolynomialSpiral({},-110,100,$,$)", 0,
                [&](double s) { return -term(s, 110, 3) + term(s, 100, 2); });
  expect_spiral("SeventhOrderPolynomialSpiral({},-90,100,$,120,$,$,$,$)", 0,
                [&](double s) { return -term(s, 90, 7) + term(s, 100, 6) + term(s, 120, 4); });
  expect_spiral("CosineSpiral({},-400,400)", 0, [](double s) { return (1 - std::cos(pi * s / 80)) / 400; });
  expect_spiral("SineSpiral({},-900,100,$)", 0,
                [&](double s) { return term(s, 100, 1) - std::sin(pi * s / 40) / 900; });
}

TEST(IfcAlignments, ArcsTurnRightWhenTheirLengthIsNegative) {
  const std::string curve =
      with("CompositeCurve(({},{}),.F.)",
           {segment(plan_origin, 0, 100, unit_line),
            segment("Axis2Placement2D(P(100,0),$)", 0, -25 * pi, with("Circle({},50)", {plan_origin}))});
  expect_pose(pose_at(place(curve, 100 + 25 * pi, "2,3,1")), {152, -51, 3}, {0, -1, 0});
}

TEST(IfcAlignments, AGradientIsMeasuredInPlan) {
  const std::string parabola = with("PolynomialCurve({},(0,1),(0,0.1,-0.001),$)", {plan_origin});
  const std::string curve = with("GradientCurve(({}),.F.,{},$)",
                                 {segment("Axis2Placement2D(P(0,10),D(1,0.1))", 0, 100.2, parabola), straight_plan()});
  expect_pose(pose_at(place(curve, 25)), {25, 0, 11.875}, {1, 0, 0.05});
}

TEST(IfcAlignments, CantLiftsAndLeans) {
  const std::string ramp = segment("At(0,0,0)", 0, 100, with("Clothoid({},1000)", {plan_origin}));
  const std::string end =
      with("Axis2Placement3D(P(100,0.2,0),D(0,{},{}),$)", {digits(std::sin(0.1)), digits(std::cos(0.1))});
  const Pose pose = pose_at(place(with("SegmentedReferenceCurve(({}),.F.,{},{})", {ramp, level_track(), end}), 50));
  expect_pose(pose, {50, 0, 10.1}, {1, 0, 0.002});
  EXPECT_NEAR(rotate(pose.rotation, {0, 0, 1}).y, std::sin(0.05), 1e-6);
}

TEST(IfcAlignments, ADerivedReferenceLeansWithTheCant) {
  const std::string canted = with("SegmentedReferenceCurve(({}),.F.,{},$)",
                                  {segment("Axis2Placement3D(P(0,0,0),D(0,3,4),$)", 0, 100, unit_line), level_track()});
  const auto swept = [&](const std::string& kind) {
    return with(
        "{}ReferenceSweptAreaSolid(RectangleProfileDef(.AREA.,$,Axis2Placement2D(P(5,0),$),10,1),$,{},IfcLengthMeasure("
        "10),IfcLengthMeasure(30),D(0,0,1))",
        {kind, canted});
  };
  expect_exact(swept("Fixed"), 200, {{10, -0.5, 10}, {30, 0.5, 20}});
  expect_exact(swept("DirectrixDerived"), 200, {{10, -0.4, 9.7}, {30, 6.4, 18.3}});
}

TEST(IfcAlignments, OffsetByDistances) {
  const std::string offset = "PointByDistanceExpression(IfcLengthMeasure({}),{},1,$,{})";
  const std::string curve =
      with("OffsetCurveByDistances({},({},{}),$)",
           {level_track(), with(offset, {"0", "0", level_track()}), with(offset, {"100", "75", level_track()})});
  expect_pose(pose_at(place(curve, 50)), {40, 30, 11}, {4, 3, 0});
}

TEST(IfcAlignments, AGivenFrameStandsInForACurveThatCannotBeRead) {
  expect_pose(pose_at(place("VendorCurve(1)", 5), "At(1,2,3)"), {1, 2, 3}, {1, 0, 0});
}

TEST(IfcAlignments, SectionedSolid) {
  const std::string profile = "ArbitraryClosedProfileDef(.AREA.,$,Polyline((P(0,0),P({},0),P({},1),P(0,1),P(0,0))))";
  expect_exact(with("SectionedSolidHorizontal({},({},{}),({},{}))",
                    {level_track(), with(profile, {"2", "2"}), with(profile, {"4", "4"}),
                     place(level_track(), 10, "1,2,$"), place(level_track(), 30, "1,2,$")}),
               60, {{10, 1, 12}, {30, 5, 13}});
}

TEST(IfcAlignments, SectionedSurface) {
  const std::string slope = digits(std::atan(0.75));
  const std::string profile = with("OpenCrossProfileDef(.CURVE.,$,.T.,(3,4),(0,{}),$,P(0,0))", {slope});
  expect_sheet(with("SectionedSurface({},({},{}),({},{}))",
                    {level_track(), place(level_track(), 10), place(level_track(), 30), profile, profile}),
               160, {{10, 0, 10}, {30, 7, 13}});
}

TEST(IfcAlignments, AClothoidsLengthMayBeWrittenAsAParameter) {
  const auto end_of = [](const std::string& run) {
    const std::string curve =
        with("CompositeCurve((CurveSegment(.CONTINUOUS.,{},IfcLengthMeasure(0),{},Clothoid({},100))),.F.)",
             {plan_origin, run, plan_origin});
    return pose_at(place(curve, 80));
  };
  expect_pose(end_of("IfcParameterValue(80)"), end_of("IfcLengthMeasure(80)").position,
              {std::cos(0.32), std::sin(0.32), 0});
}

TEST(IfcAlignments, TheOriginDoesNotStandInForACurveThatCannotBeRead) {
  Sample sample;
  const std::string placement = with("LinearPlacement($,{},At(0,0,0))", {place("AlignmentCurve($)", 10)});
  expect_error(sample, sample.product(block({}, {1, 1, 1}), placement), "cannot be read as a curve");
}

}  // namespace
}  // namespace impinge::testing
