#include "page/report_shapes.h"

#include "impinge/report/html.h"
#include "page/cutout.h"
#include "support/random.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

/// A clash at x = 0, a long pipe that passes close by it, and a safe 15 m away, moved by `shift`.
Model site_with_a_safe(double shift) {
  return make_model({site_wall(), site_beam("beam", 0), box_element("pipe", {-18, 0.5, 1}, {18, 0.6, 1.1}),
                     box_element("safe", {15.2 + shift, 1.2, 0.2}, {15.6 + shift, 1.6, 0.6})});
}

TEST(ReportShapes, HoldTheClashesElementsAndOnlyTheNearPartsOfOthers) {
  const Model model = site_with_a_safe(0);
  const Report report = checked(model);
  const std::vector<ShownClash> shown = shown_clashes(report, model);
  const ReportShapes shapes = shapes_for(shown, named_elements(shown, report, model), model, false, {});
  EXPECT_EQ(shapes.whole, (std::vector{&model.elements[0], &model.elements[1]}));
  ASSERT_EQ(shapes.parts.size(), 1U);
  for (const Vec3& vertex : shapes.parts[0].faces.vertices) {
    EXPECT_LE(max_coordinate(abs(vertex - report.clashes[0].measurement.point)), 1.5 + 1e-5);
  }
  EXPECT_FALSE(shapes.outline.triangles.empty());

  const ReportShapes all = shapes_for(shown, {}, model, true, {});
  EXPECT_EQ(all.whole.size(), 4U);
  EXPECT_TRUE(all.parts.empty() && all.outline.triangles.empty());
}

TEST(ReportShapes, NameTheRunOfAFixButNotWhatFollowsOrBlocksIt) {
  const Model model = site_with_a_safe(0);
  Report report = checked(model);
  report.groups[0].fix =
      Fix{.elements = {{.key = "pipe"}}, .follows = {{.key = "safe"}}, .blocked_by = {{.key = "safe"}}};
  EXPECT_EQ(named_elements(shown_clashes(report, model), report, model),
            (std::vector{&model.elements[0], &model.elements[1], &model.elements[2]}));
}

TEST(ReportShapes, APageDoesNotTellWhereAFarElementIsExactly) {
  const auto page = [](double shift, bool whole_model) {
    const Model model = site_with_a_safe(shift);
    return *to_html(checked(model), model, {}, {whole_model});
  };
  EXPECT_TRUE(page(0, false) == page(0.2, false));
  EXPECT_FALSE(page(0, true) == page(0.2, true));
}

TEST(Cutout, KeepsTheAreaThatSamplingFindsInItsBoxes) {
  Random random(5);
  for (int round = 0; round < 20; ++round) {
    std::vector<Aabb> boxes(12);
    for (Aabb& box : boxes) box = inflated(transformed({{}, {}}, {random.point(2)}), 0.8);
    const Element sheet =
        make_element("sheet", *Mesh::create({{{}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}}), random.pose(1));
    constexpr int samples = 20000;
    double sampled = 0;
    for (int i = 0; i < samples; ++i) {
      const Vec3 point{random.uniform(0, 4), random.uniform(0, 4), 0};
      const auto holds = [&](const Aabb& box) { return box.contains(to_world(sheet.pose, point)); };
      if (point.x + point.y < 4 && std::any_of(boxes.begin(), boxes.end(), holds)) sampled += 16.0 / samples;
    }
    const auto [vertices, triangles] = Cutout(boxes).part_of(sheet);
    double area = 0;
    for (const auto& [i, j, k] : triangles)
      area += length(cross(vertices[j] - vertices[i], vertices[k] - vertices[i])) / 2;
    EXPECT_NEAR(area, sampled, 0.2);
  }
}

}  // namespace
}  // namespace impinge::testing
