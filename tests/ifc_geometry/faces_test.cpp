#include <gtest/gtest.h>

#include <array>

#include "ifc_geometry/sample.h"
#include "support/shells.h"

namespace impinge::testing {

using namespace detail;

namespace {

constexpr Aabb unit_box{{0, 0, 0}, {1, 1, 1}};

std::string flat_face(const std::string& points) {
  return with("Face((FaceOuterBound(PolyLoop(({})),.T.)))", {points});
}

/// The faces of the tetrahedron in a corner of a cube. One is given backwards, and says so.
std::string corner_faces(double low, double high) {
  const std::string l = digits(low);
  const std::string h = digits(high);
  const std::string o = with("P({},{},{})", {l, l, l});
  const std::string x = with("P({},{},{})", {h, l, l});
  const std::string y = with("P({},{},{})", {l, h, l});
  const std::string z = with("P({},{},{})", {l, l, h});
  return with("({},{},{},Face((FaceBound(PolyLoop(({},{},{})),.F.))))",
              {flat_face(with("{},{},{}", {o, y, x})), flat_face(with("{},{},{}", {o, x, z})),
               flat_face(with("{},{},{}", {o, z, y})), z, y, x});
}

TEST(IfcFaces, FacetedBrepsAndSurfaceModels) {
  expect_exact(with("FacetedBrep(ClosedShell({}))", {corner_faces(0, 1)}), 1.0 / 6, unit_box);
  expect_exact(
      with("FacetedBrepWithVoids(ClosedShell({}),(ClosedShell({})))", {corner_faces(0, 1), corner_faces(0.1, 0.6)}),
      0.875 / 6, unit_box);
  expect_exact(with("ShellBasedSurfaceModel((OpenShell({})))", {corner_faces(0, 1)}), 1.0 / 6, unit_box);
  expect_exact(with("FaceBasedSurfaceModel((ConnectedFaceSet({})))", {corner_faces(0, 1)}), 1.0 / 6, unit_box);
}

TEST(IfcFaces, TriangulatedSets) {
  const std::string triangles = "((1,3,2),(1,2,4),(1,4,3),(2,3,4))";
  const std::string points = "CartesianPointList3D(((0,0,0),(1,0,0),(0,1,0),(0,0,1),(9,9,9)))";
  expect_exact(with("TriangulatedFaceSet({},$,.T.,{},$)", {points, triangles}), 1.0 / 6, unit_box);
  expect_exact(
      with("TriangulatedFaceSet(CartesianPointList3D(((9,9,9),(0,0,1),(0,1,0),(1,0,0),(0,0,0))),$,.T.,{},(5,4,3,2))",
           {triangles}),
      1.0 / 6, unit_box);
  expect_sheet(with("TriangulatedIrregularNetwork({},$,.F.,{},$,(0,0,0,-1))", {points, triangles}), 1.5, unit_box);
}

TEST(IfcFaces, SetsThatShareAListAreReadAlikeWhicheverComesFirst) {
  Sample sample;
  const std::string points = "(9,9,9),(0,0,0),(1,0,0),(0,1,0),(0,0,1),(0,0,2),(0,0,3)";
  const auto corner = [&](const std::string& list, const std::string& tip) {
    return sample.product(
        with("TriangulatedFaceSet(CartesianPointList3D(({})),$,.T.,((1,3,2),(1,2,4),(1,4,3),(2,3,4)),(2,3,4,{}))",
             {list, tip}));
  };
  const std::array sound{corner(points, "5"), corner(points, "6"), corner(points, "7")};
  const std::string past_end = corner(points, "8");
  const std::array broken{corner(points + ",()", "5"), corner(points + ",()", "6"), corner(points + ",()", "7")};
  double height = 0;
  for (const std::string& product : sound) {
    const ifc::ProductShape shape = sample.shape(product);
    ++height;
    expect_shape(shape, height / 6, {{0, 0, 0}, {1, 1, height}});
    EXPECT_EQ(shape.largest_coordinate, 9);
  }
  expect_error(sample, past_end, "from 1 to 7");
  for (const std::string& product : broken) {
    expect_error(sample, product, "not one to three coordinates");
    EXPECT_EQ(sample.mesh(product).error().message, sample.mesh(broken[0]).error().message);
  }
}

TEST(IfcFaces, PolygonalSetWithVoids) {
  std::string faces =
      "IndexedPolygonalFaceWithVoids((1,3,2),((4,5,6))),IndexedPolygonalFaceWithVoids((7,8,9),((10,11,12)))";
  for (const char* side : {"1,2,8,7", "2,3,9,8", "3,1,7,9", "5,4,10,11", "6,5,11,12", "4,6,12,10"})
    faces += with(",IndexedPolygonalFace(({}))", {side});
  const std::string points =
      "(0,0,0),(4,0,0),(0,4,0),(1,1,0),(2,1,0),(1,2,0),(0,0,1),(4,0,1),(0,4,1),(1,1,1),(2,1,1),(1,2,1)";
  expect_exact(with("PolygonalFaceSet(CartesianPointList3D(({})),.T.,({}),$)", {points, faces}), 7.5,
               {{0, 0, 0}, {4, 4, 1}});
}

std::string edge(const std::string& from, const std::string& to, const std::string& curve, bool forward = true) {
  return with("OrientedEdge(*,*,EdgeCurve(VertexPoint(P({})),VertexPoint(P({})),{},.T.),{})",
              {from, to, curve, forward ? ".T." : ".F."});
}

/// A whole circle about z, anticlockwise if `forward`.
std::string level_circle(double radius, double z, bool forward) {
  const std::string start = with("{},0,{}", {digits(radius), digits(z)});
  return edge(start, start, with("Circle(At(0,0,{}),{})", {digits(z), digits(radius)}), forward);
}

std::string bound(const std::string& edges) { return with("FaceBound(EdgeLoop(({})),.T.)", {edges}); }

std::string face(const std::string& bounds, const std::string& surface, bool same_sense = true) {
  return with("AdvancedFace(({}),{},{})", {bounds, surface, same_sense ? ".T." : ".F."});
}

std::string lid(double radius, double z, bool upward) {
  return face(bound(level_circle(radius, z, upward)), with("Plane(At(0,0,{}))", {digits(z)}), upward);
}

void expect_brep(const std::string& faces, double volume, const Aabb& box) {
  const std::string brep = with("AdvancedBrep(ClosedShell(({})))", {faces});
  expect_curved(brep, volume, box);
  Sample sample;
  EXPECT_TRUE(is_watertight(sample.shape(sample.product(brep)).mesh.triangles()));
}

std::string revolution(const std::string& curve) {
  return with("SurfaceOfRevolution(ArbitraryOpenProfileDef(.CURVE.,$,{}),At(0,0,0),Axis1Placement(P(0,0,0),D(0,0,1)))",
              {curve});
}

constexpr const char* ball = "SphericalSurface(At(0,0,0),0.1)";
constexpr const char* meridian = "Circle(Axis2Placement3D(P(0,0,0),D(0,-1,0),D(1,0,0)),0.1)";
constexpr double ball_volume = 0.004 * pi / 3;
constexpr Aabb ball_box{{-0.1, -0.1, -0.1}, {0.1, 0.1, 0.1}};

TEST(IfcAdvancedBreps, ACylinderWithOrWithoutASeamOnEachKindOfSurface) {
  const std::string seam = "Polyline((P(1,0,0),P(1,0,2)))";
  const std::string ring =
      "(P(1,0,{}),P(1,1,{}),P(0,1,{}),P(-1,1,{}),P(-1,0,{}),P(-1,-1,{}),P(0,-1,{}),P(1,-1,{}),P(1,0,{}))";
  const auto row = [&](const std::string& z) { return with(ring, {z, z, z, z, z, z, z, z, z}); };
  const std::string w = digits(std::sqrt(0.5));
  const std::string weights = with("(1,{},1,{},1,{},1,{},1)", {w, w, w, w});
  const std::string spline = with(
      "RationalBSplineSurfaceWithKnots(1,2,({},{}),.UNSPECIFIED.,.F.,.T.,.F.,(2,2),(3,2,2,2,3),(0,1),(0,1,2,3,4),."
      "UNSPECIFIED.,({},{}))",
      {row("2"), row("0"), weights, weights});
  const std::string extrusion =
      "SurfaceOfLinearExtrusion(CircleProfileDef(.CURVE.,$,Axis2Placement2D(P(0,0),$),1),At(0,0,0),D(0,0,1),2)";
  for (const std::string& surface :
       {std::string("CylindricalSurface(At(0,0,0),1)"), revolution(seam), extrusion, spline}) {
    for (const std::string& bounds :
         {with("{},{}", {bound(level_circle(1, 0, true)), bound(level_circle(1, 2, false))}),
          bound(with("{},{},{},{}", {level_circle(1, 0, true), edge("1,0,0", "1,0,2", seam), level_circle(1, 2, false),
                                     edge("1,0,0", "1,0,2", seam, false)}))}) {
      expect_brep(with("{},{},{}", {face(bounds, surface), lid(1, 0, false), lid(1, 2, true)}), 2 * pi,
                  {{-1, -1, 0}, {1, 1, 2}});
    }
  }
}

TEST(IfcAdvancedBreps, ACylinderCutOnTheSlant) {
  const auto slant = [](bool forward) {
    return bound(
        edge("1,0,2.75", "1,0,2.75", "Ellipse(Axis2Placement3D(P(0,0,2),D(-3,0,4),D(4,0,3)),1.25,1)", forward));
  };
  const std::string side =
      face(with("{},{}", {bound(level_circle(1, 0, true)), slant(false)}), "CylindricalSurface(At(0,0,0),1)");
  expect_brep(
      with("{},{},{}", {side, lid(1, 0, false), face(slant(true), "Plane(Axis2Placement3D(P(0,0,2),D(-3,0,4),$))")}),
      2 * pi, {{-1, -1, 0}, {1, 1, 2.75}});
}

TEST(IfcAdvancedBreps, AConeClosesAtItsTip) {
  const std::string slope = "Polyline((P(1,0,0),P(0,0,3)))";
  const std::string base = level_circle(1, 0, true);
  for (const std::string& bounds :
       {bound(base), with("{},FaceBound(VertexLoop(VertexPoint(P(0,0,3))),.T.)", {bound(base)}),
        bound(with("{},{},{}", {base, edge("1,0,0", "0,0,3", slope), edge("1,0,0", "0,0,3", slope, false)}))}) {
    expect_brep(with("{},{}", {face(bounds, revolution(slope)), lid(1, 0, false)}), pi, {{-1, -1, 0}, {1, 1, 3}});
  }
}

TEST(IfcAdvancedBreps, WholeSpheres) {
  expect_brep(face("FaceBound(VertexLoop(VertexPoint(P(0,0,0.1))),.T.)", ball), ball_volume, ball_box);
  expect_brep(
      face(bound(with("{},{}", {edge("0,0,-0.1", "0,0,0.1", meridian), edge("0,0,-0.1", "0,0,0.1", meridian, false)})),
           ball),
      ball_volume, ball_box);
}

TEST(IfcAdvancedBreps, ALoopOnASphereKeepsWhatIsOnItsLeft) {
  const double cap = pi * 0.04 * 0.04 * (0.3 - 0.04) / 3;
  // Round a pole, clear of both poles, and right beside one.
  for (const char* axis : {"0,0,1", "1,0,0", "0.79,0,0.61"}) {
    const std::string sphere = with("SphericalSurface(Axis2Placement3D(P(0,0,0),D({}),$),0.1)", {axis});
    expect_brep(with("{},{}", {face(bound(level_circle(0.08, 0.06, true)), sphere), lid(0.08, 0.06, false)}), cap,
                {{-0.08, -0.08, 0.06}, {0.08, 0.08, 0.1}});
    expect_brep(with("{},{}", {face(bound(level_circle(0.08, 0.06, false)), sphere), lid(0.08, 0.06, true)}),
                ball_volume - cap, {{-0.1, -0.1, -0.1}, {0.1, 0.1, 0.06}});
  }
}

TEST(IfcAdvancedBreps, AHemisphereThroughBothPoles) {
  const auto rim = [](bool forward) { return bound(edge("0.1,0,0", "0.1,0,0", meridian, forward)); };
  expect_brep(with("{},{}", {face(rim(true), ball), face(rim(false), "Plane(Axis2Placement3D(P(0,0,0),D(0,1,0),$))")}),
              ball_volume / 2, {{-0.1, -0.1, -0.1}, {0.1, 0, 0.1}});
}

TEST(IfcAdvancedBreps, Tori) {
  const std::string torus = "ToroidalSurface(At(0,0,0),0.15,0.05)";
  const double whole = 7.5e-4 * pi * pi;
  expect_brep(face("FaceBound(VertexLoop(VertexPoint(P(0.2,0,0))),.T.)", torus), whole,
              {{-0.2, -0.2, -0.05}, {0.2, 0.2, 0.05}});
  const auto start = [](bool forward) {
    return bound(edge("0.2,0,0", "0.2,0,0", "Circle(Axis2Placement3D(P(0.15,0,0),D(0,1,0),$),0.05)", forward));
  };
  const auto end = [](bool forward) {
    return bound(edge("0,0.2,0", "0,0.2,0", "Circle(Axis2Placement3D(P(0,0.15,0),D(-1,0,0),$),0.05)", forward));
  };
  const auto bend = [&](bool short_way) {
    return with("{},{},{}", {face(with("{},{}", {start(short_way), end(!short_way)}), torus),
                             face(start(!short_way), "Plane(Axis2Placement3D(P(0,0,0),D(0,1,0),$))", !short_way),
                             face(end(short_way), "Plane(Axis2Placement3D(P(0,0,0),D(-1,0,0),$))", short_way)});
  };
  expect_brep(bend(true), whole / 4, {{0, 0, -0.05}, {0.2, 0.2, 0.05}});
  expect_brep(bend(false), 0.75 * whole, {{-0.2, -0.2, -0.05}, {0.2, 0.2, 0.05}});
}

TEST(IfcAdvancedBreps, Voids) {
  const std::string hollow =
      face("FaceBound(VertexLoop(VertexPoint(P(0.2,0.2,0.23))),.T.)", "SphericalSurface(At(0.2,0.2,0.2),0.03)", false);
  Sample sample;
  const ifc::ProductShape shape = sample.shape(
      sample.product(with("AdvancedBrepWithVoids(ClosedShell({}),(ClosedShell(({}))))", {corner_faces(0, 1), hollow})));
  EXPECT_NEAR(shape.mesh.volume().value_or(0), 1.0 / 6 - 0.027 * ball_volume, 0.5e-3 * 0.0036 * pi);
}

TEST(IfcSurfaces, BoundedPlanes) {
  const std::string plane =
      "CurveBoundedPlane(Plane(At(0,0,1)),Polyline((P(0,0),P(4,0),P(4,4),P(0,4),P(0,0))),(Circle(Axis2Placement2D(P(2,"
      "2),$),1)))";
  expect_sheet(with("GeometricSet((P(9,9,9),Polyline((P(0,0,0),P(9,9,9))),{}))", {plane}), 16 - pi,
               {{0, 0, 1}, {4, 4, 1}});
  expect_sheet("RectangularTrimmedSurface(Plane(At(0,0,0)),1,2,3,5,.T.,.T.)", 6, {{1, 2, 0}, {3, 5, 0}});
}

TEST(IfcSurfaces, TrimmedAndSwept) {
  expect_sheet(with("RectangularTrimmedSurface(CylindricalSurface(At(0,0,0),1),0,0,{},2,.F.,.T.)", {digits(pi)}),
               2 * pi, {{-1, -1, 0}, {1, 0, 2}});
  expect_sheet(
      "SurfaceOfLinearExtrusion(ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(0,0),P(4,0),P(4,3)))),At(0,0,0),D(0,0,1),"
      "2)",
      14, {{0, 0, 0}, {4, 3, 2}});
  expect_sheet(revolution("Polyline((P(3,0,0),P(0,0,4)))"), 15 * pi, {{-3, -3, 0}, {3, 3, 4}});
  expect_sheet(
      "BSplineSurfaceWithKnots(1,1,((P(0,0,0),P(0,4,3)),(P(2,0,0),P(2,4,3))),.UNSPECIFIED.,.F.,.F.,.F.,(2,2),(2,2),(0,"
      "1),(0,1),.UNSPECIFIED.)",
      10, {{0, 0, 0}, {2, 4, 3}});
}

TEST(IfcSurfaces, BoundedByCurvesOnThem) {
  const std::string cylinder = "CylindricalSurface(At(0,0,0),1)";
  const std::string window =
      with("((CompositeCurveSegment(.CONTINUOUS.,.T.,Pcurve({},Polyline((P(0,1),P(1,1),P(1,2),P(0,2),P(0,1)))))),.F.)",
           {cylinder});
  expect_sheet(with("CurveBoundedSurface({},(OuterBoundaryCurve{}),.F.)", {cylinder, window}), 1,
               {{std::cos(1), 0, 1}, {1, std::sin(1), 2}});
  const std::string half =
      with("RectangularTrimmedSurface({},{},0,{},3,.T.,.T.)", {cylinder, digits(-pi / 2), digits(pi / 2)});
  expect_sheet(with("CurveBoundedSurface({},(BoundaryCurve{}),.T.)", {half, window}), 3 * pi - 1,
               {{0, -1, 0}, {1, 1, 3}});
}

TEST(IfcAdvancedBreps, PlainEdgesAndSubedgesOnAFaceSurface) {
  const std::string circle = "EdgeCurve(VertexPoint(P(1,0,0)),VertexPoint(P(1,0,0)),Circle(At(0,0,0),1),.T.)";
  const std::string edges = with(
      "OrientedEdge(*,*,Subedge(VertexPoint(P(1,0,0)),VertexPoint(P(-1,0,0)),{}),.T.),"
      "OrientedEdge(*,*,Edge(VertexPoint(P(-1,0,0)),VertexPoint(P(1,0,0))),.T.)",
      {circle});
  expect_sheet(with("FaceSurface(({}),Plane(At(0,0,0)),.T.)", {bound(edges)}), pi / 2, {{-1, 0, 0}, {1, 1, 0}});
}

TEST(IfcAdvancedBreps, ASweptSurfaceThatIsMisplacedIsFoundFromItsBounds) {
  const std::string bounds = with("{},{}", {bound(level_circle(1, 0, true)), bound(level_circle(1, 2, false))});
  const std::string aside = "Axis2Placement3D(P(7,0,0),D(1,0,0),D(0,1,0))";
  const std::string extrusion =
      "SurfaceOfLinearExtrusion(ArbitraryClosedProfileDef(.CURVE.,$,Circle({},1)),{},D(0,0,1),2)";
  for (const std::string& surface :
       {with(extrusion, {"At(0,0,0)", aside}), with(extrusion, {"At(50,0,0)", "At(0,0,0)"}),
        std::string("SurfaceOfRevolution(ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(0,0),P(2,0)))),"
                    "Axis2Placement3D(P(1,0,0),D(0,1,0),D(0,0,1)),Axis1Placement(P(0,0,0),D(0,0,1)))"),
        with("SurfaceOfRevolution(ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(1,0,0),P(1,0,2)))),{},"
             "Axis1Placement(P(0,0,0),D(0,0,1)))",
             {aside})}) {
    expect_brep(with("{},{},{}", {face(bounds, surface), lid(1, 0, false), lid(1, 2, true)}), 2 * pi,
                {{-1, -1, 0}, {1, 1, 2}});
  }
  expect_error(face(bounds, "CylindricalSurface(At(0,0,0),2)"), "do not lie on its surface");
}

TEST(IfcFaces, AnInwardItemIsACavityOnlyIfItLiesWhollyInAnother) {
  const auto volume_with = [](const std::string& points, const std::string& triangles) {
    Sample sample;
    const std::string items =
        with("TriangulatedFaceSet(CartesianPointList3D(({})),$,.T.,({}),$),FacetedBrep(ClosedShell({}))",
             {points, triangles, corner_faces(0, 12)});
    return sample.shape(sample.product(items)).mesh.volume().value_or(0);
  };
  const std::string inward = "(1,2,3),(1,4,2),(1,3,4),(2,4,3)";
  const std::string within = "(1,1,1),(4,1,1),(1,4,1),(1,1,4)";
  EXPECT_NEAR(volume_with(within, inward), 288 - 4.5, 1e-9);
  EXPECT_NEAR(volume_with(within, "(1,3,2),(1,2,4),(1,4,3),(2,3,4)"), 288, 1e-9);
  EXPECT_NEAR(volume_with("(7,7,7),(10,7,7),(7,10,7),(7,7,10)", inward), 288 + 4.5, 1e-9);
  EXPECT_NEAR(volume_with("(0,0,0),(12,0,0),(0,12,0),(0,0,12)", inward), 288, 1e-9);
}

}  // namespace
}  // namespace impinge::testing
