#include <gtest/gtest.h>

#include "ifc_geometry/sample.h"

namespace impinge::testing {

using namespace detail;

namespace {

constexpr Aabb cube_box{{0, 0, 0}, {2, 2, 2}};

std::string on_cube(const std::string& operation, const std::string& operand) {
  return with("BooleanResult(.{}.,{},{})", {operation, block(cube_box.min, cube_box.max), operand});
}

TEST(IfcPrimitives, AllFive) {
  expect_exact("CsgSolid(Block(At(1,1,1),1,2,3))", 6, {{1, 1, 1}, {2, 3, 4}});
  expect_exact("CsgSolid(RectangularPyramid(At(0,0,0),1,2,3))", 2, {{0, 0, 0}, {1, 2, 3}});
  expect_curved("CsgSolid(RightCircularCylinder(At(0,0,0),3,1))", 3 * pi, {{-1, -1, 0}, {1, 1, 3}});
  expect_curved("CsgSolid(RightCircularCone(At(0,0,0),3,1))", pi, {{-1, -1, 0}, {1, 1, 3}});
  expect_curved("CsgSolid(Sphere(At(1,0,0),0.1))", 0.004 * pi / 3, {{0.9, -0.1, -0.1}, {1.1, 0.1, 0.1}});
}

TEST(IfcBooleans, AllThreeOperators) {
  const std::string other = block({1, 1, 1}, {3, 3, 3});
  expect_exact(on_cube("UNION", other), 15, {{0, 0, 0}, {3, 3, 3}});
  expect_exact(on_cube("DIFFERENCE", other), 7, cube_box);
  expect_exact(on_cube("INTERSECTION", other), 1, {{1, 1, 1}, {2, 2, 2}});
}

TEST(IfcBooleans, KeepTheirOrder) {
  const std::string hollowed = on_cube("DIFFERENCE", block({1, 0, 0}, {2, 2, 2}));
  const std::string refilled = with("BooleanResult(.UNION.,{},{})", {hollowed, block({1, 0, 0}, {3, 2, 1})});
  expect_exact(with("BooleanResult(.DIFFERENCE.,{},{})", {refilled, block({2.5, 0, 0}, {3, 2, 1})}), 7,
               {{0, 0, 0}, {2.5, 2, 2}});
}

TEST(IfcBooleans, HalfSpaces) {
  const Aabb low{{0, 0, 0}, {2, 2, 0.5}};
  expect_exact(on_cube("DIFFERENCE", "HalfSpaceSolid(Plane(At(0,0,0.5)),.F.)"), 2, low);
  expect_exact(on_cube("DIFFERENCE", "HalfSpaceSolid(Plane(At(0,0,0.5)),.T.)"), 6, {{0, 0, 0.5}, {2, 2, 2}});
  expect_exact(on_cube("INTERSECTION", "HalfSpaceSolid(Plane(At(0,0,0.5)),.T.)"), 2, low);
  expect_exact(on_cube("DIFFERENCE", "BoxedHalfSpace(Plane(At(0,0,0.5)),.F.,BoundingBox(P(0,0,0),2,2,2))"), 2, low);
  expect_exact(with("BooleanResult(.INTERSECTION.,HalfSpaceSolid(Plane(At(0,0,0.5)),.T.),{})", {block({}, {2, 2, 2})}),
               2, low);
}

TEST(IfcBooleans, ABoundedHalfSpaceReachesBothWaysFromItsBoundary) {
  const std::string bounded =
      "PolygonalBoundedHalfSpace(Plane(At(0,0,0.5)),.F.,At(0,0,50),Polyline((P(0,0),P(1,0),P(1,1),P(0,1),P(0,0))))";
  expect_exact(with("BooleanClippingResult(.DIFFERENCE.,{},{})", {block({}, {2, 2, 2}), bounded}), 6.5, cube_box);
  expect_exact(on_cube("INTERSECTION", bounded), 1.5, {{0, 0, 0.5}, {1, 1, 2}});
}

TEST(IfcBooleans, RoundHalfSpaces) {
  expect_curved(on_cube("DIFFERENCE", "HalfSpaceSolid(CylindricalSurface(At(0,0,9),1),.T.)"), 8 - pi / 2, cube_box);
  expect_curved(on_cube("DIFFERENCE", "HalfSpaceSolid(SphericalSurface(At(0,0,0),0.05),.F.)"), 1.25e-4 * pi / 6,
                {{0, 0, 0}, {0.05, 0.05, 0.05}});
}

TEST(IfcBooleans, AChainMayBeLongerThanTheLimitOnNesting) {
  Sample sample;
  std::string solid = sample.add(block({}, {1000, 1, 1}));
  for (int i = 1; i <= 500; ++i) {
    solid = sample.add(
        with("BooleanClippingResult(.DIFFERENCE.,{},HalfSpaceSolid(Plane(Axis2Placement3D(P({},0,0),D(1,0,0),$)),.T.))",
             {solid, digits(i)}));
  }
  expect_shape(sample.shape(sample.product(solid)), 500, {{500, 0, 0}, {1000, 1, 1}});
}

TEST(IfcBooleans, ACutterWithNoInsideIsNoted) {
  Sample sample;
  const ifc::ProductShape shape = sample.shape(
      sample.product(on_cube("DIFFERENCE", prism("ArbitraryOpenProfileDef(.CURVE.,$,Polyline((P(0,0),P(1,1))))"))));
  expect_shape(shape, 8, cube_box);
  ASSERT_EQ(shape.notes.size(), 1U);
  EXPECT_NE(shape.notes[0].find("could not be cut"), std::string::npos);
  EXPECT_EQ(shape.uncut, (std::vector<Aabb>{{{0, 0, 0}, {1, 1, 1}}}));
}

TEST(IfcBooleans, NothingLeftIsAnError) {
  expect_error(on_cube("DIFFERENCE", block({-1, -1, -1}, {3, 3, 3})), "leave nothing");
}

}  // namespace
}  // namespace impinge::testing
