#include "impinge/scene/query_lines.h"

#include <gtest/gtest.h>

namespace impinge {
namespace {

/// The answer for `shape` against a ball of radius 0.5 at (0.25, 0.5, 1.25).
std::string answer_beside_ball(const std::string& shape) {
  return QueryLines()
      .answer(R"({"name": "x", "b": {"shape": {"type": "sphere", "radius": 0.5}, "position": [0.25, 0.5, 1.25]},)"
              R"("a": {"shape": )" +
              shape + "}}")
      .json;
}

void expect_in_answer(const std::string& shape, const std::string& part) {
  const std::string answer = answer_beside_ball(shape);
  EXPECT_NE(answer.find(part), std::string::npos) << answer;
}

TEST(QueryLines, ReadsEveryKindOfShape) {
  const std::string corners = "[[0, 0, 1], [2, 0, 1], [0, 2, 1]]";
  for (const std::string& shape : std::vector<std::string>{
           R"({"type": "box", "half_extents": [1, 1, 1], "colour": "red"})",
           R"({"type": "cylinder", "radius": 2, "half_length": 1})",
           R"({"type": "halfspace", "normal": [0, 0, 4], "offset": 1})",
           R"({"type": "triangle", "points": )" + corners + "}",
           R"({"type": "convex", "points": )" + corners + "}",
           R"({"type": "mesh", "triangles": [[0, 1, 2]], "vertices": )" + corners + "}",
       }) {
    expect_in_answer(shape, R"({"name":"x","depth":0.25,)");
  }
  expect_in_answer(R"({"type": "heightfield", "heights": [[1, 1, 1], [1, 1, 1]], "holes": [[1, 0]]})",
                   R"("triangle_a":1)");
  expect_in_answer(R"({"type": "compound", "children": [{"shape": {"type": "sphere", "radius": 1}}]})",
                   R"("child_a":0)");
  expect_in_answer(R"({"type": "ray", "origin": [0.25, 0.5, 0], "length": 2})",
                   R"("kind":"ray_hit","ray_distance":0.75)");
}

TEST(QueryLines, NamesThePlaceAndTheCauseOfAFault) {
  expect_in_answer(R"({"type": "sphere"})", R"({"name":"x","error":"a.shape.radius: is missing"})");
  expect_in_answer(R"({"type": "egg"})", "is none of sphere");
  expect_in_answer(R"({"type": "heightfield", "heights": [[1, 1], [1]]})", "heights[1]: must be a list of 2 numbers");
  expect_in_answer(R"({"type": "mesh", "vertices": [], "triangles": [[0, 1, -2]]})",
                   "triangles[0][2]: must be a whole");
  expect_in_answer(R"({"type": "compound", "children": [{"shape": {"type": "sphere", "radius": -1}}]})",
                   "a.shape.children[0].shape: the sphere's radius is negative");
  expect_in_answer(R"({"type": "sphere", "radius": 1e999})", "not valid JSON");
  expect_in_answer(std::string(1000, '[') + std::string(1000, ']'), "nested more than 256 deep");
}

}  // namespace
}  // namespace impinge
