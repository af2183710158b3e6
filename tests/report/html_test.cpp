#include "impinge/report/html.h"

#include <gtest/gtest.h>

#include "impinge/clash/check.h"
#include "impinge/page/playback.h"
#include "impinge/report/json.h"
#include "impinge/threads/thread_pool.h"
#include "page/payload.h"
#include "support/meshes.h"

// What the pages do in a browser is tested in viewer/test.

namespace impinge {

using namespace detail;

namespace {

/// Rings in a row, of which the first two overlap.
Model row_of_rings(int count, const std::string& first_name) {
  const Mesh ring = *Mesh::create(testing::torus_triangles(1, 0.2, 12, 6));
  std::vector<Element> elements{make_element(first_name, ring, Pose{{-2.2, 0, 0}})};
  for (int i = 1; i < count; ++i) elements.push_back(make_element(std::to_string(i), ring, Pose{{3.0 * i - 3, 0, 0}}));
  return make_model(std::move(elements));
}

std::string page_of(const Model& model, const Executor& executor = {}) {
  return *to_html(*check(model), model, executor);
}

TEST(HtmlReport, KeepsNamesOutOfTheMarkup) {
  EXPECT_EQ(page_of(row_of_rings(2, "</script><img src=x>")).find("<img src=x"), std::string::npos);
}

TEST(HtmlReport, IsTheSameOnAnyThreads) {
  const Model model = row_of_rings(5, "first");
  EXPECT_TRUE(page_of(model) == page_of(model, ThreadPool(3)));
}

TEST(HtmlReport, HoldsASharedMeshOnce) {
  EXPECT_LT(page_of(row_of_rings(502, "first")).size() - page_of(row_of_rings(2, "first")).size(), 500 * 8);
}

TEST(HtmlReport, FindsElementsByTheirKeysAndNeverByTheirPlaces) {
  const Model model = row_of_rings(3, "first");
  const Model reversed = make_model({model.elements.rbegin(), model.elements.rend()});
  const Report report = *check(model);
  EXPECT_TRUE(*to_html(report, reversed) == *to_html(*report_from_json(to_json(report)), reversed));
}

TEST(HtmlReport, RefusesAnotherModelAndStopsWhenAsked) {
  struct Stopping : Executor {
    bool stop_requested() const override { return true; }
  };
  const Model model = row_of_rings(2, "first");
  EXPECT_FALSE(to_html(*check(model), row_of_rings(3, "first")));
  EXPECT_EQ(to_html(*check(model), model, Stopping()).error().code, ErrorCode::stopped);
}

TEST(PageBytes, WeldsAMeshAndIsAsExactFarOut) {
  const auto packed = [](const TriangleMesh& mesh) {
    PageBytes bytes;
    bytes.add_mesh(mesh);
    return std::string(bytes.view());
  };
  const TriangleMesh box = testing::box_triangles({0, 0, 0}, {1, 2, 0.001});
  TriangleMesh loose;
  for (const auto& [i, j, k] : box.triangles)
    loose.append({{box.vertices[i], box.vertices[j], box.vertices[k]}, {{0, 1, 2}}});
  EXPECT_EQ(packed(loose), packed(box));

  constexpr std::size_t count_and_centre = 1 + 3 * 8;
  const TriangleMesh far = testing::box_triangles({5e6, 5e6, 0}, {5e6 + 1, 5e6 + 2, 0.001});
  EXPECT_EQ(packed(far).substr(count_and_centre), packed(box).substr(count_and_centre));
}

TEST(Playback, ThinsALongRunButKeepsItsEnds) {
  constexpr std::uint64_t last = 1999;
  Playback playback("<b>", std::vector<PlaybackBody>(1000, {"ball", Sphere{1}}), 0.01, last);
  EXPECT_FALSE(playback.to_html());
  EXPECT_TRUE(playback.wants(1));
  for (std::uint64_t step = 0; step <= last; ++step) {
    if (playback.wants(step)) playback.record({step, std::vector<Pose>(1000), {}});
  }
  EXPECT_FALSE(playback.wants(1));
  EXPECT_TRUE(playback.wants(0) && playback.wants(2) && playback.wants(last));
}

TEST(Playback, EscapesItsTitleAndRefusesAShortFrame) {
  Playback playback("</title>\xff", {{"\xff", Box{{1, 1, 1}}}}, 0.01, 1);
  playback.record({0, {Pose{}}, {}});
  EXPECT_NE(playback.to_html()->find("<title>&lt;/title>"), std::string::npos);
  playback.record({1, {}, {}});
  EXPECT_FALSE(playback.to_html());
}

}  // namespace
}  // namespace impinge
