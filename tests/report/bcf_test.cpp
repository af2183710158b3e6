#include "impinge/report/bcf.h"

#include <png.h>
#include <pugixml.hpp>

#include "clash/review/stable_id.h"
#include "picture/sample_grid.h"
#include "report/archives.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

/// The files of a report's first topic.
struct FirstTopic {
  FirstTopic(const Report& report, const Model& model, BcfVersion version = BcfVersion::v2_1)
      : files(unzipped(*to_bcf(report, model, {version}))), folder(stable_guid("topic", report.groups.at(0).id) + '/') {
    EXPECT_TRUE(markup.load_string(files[folder + "markup.bcf"].c_str()));
    EXPECT_TRUE(view.load_string(files[folder + "viewpoint.bcfv"].c_str()));
  }

  Vec3 camera(const char* part) const {
    const pugi::xml_node node = view.select_node("//PerspectiveCamera").node().child(part);
    return {node.child("X").text().as_double(), node.child("Y").text().as_double(), node.child("Z").text().as_double()};
  }

  /// How many pixels of the snapshot are plainly red, blue and amber.
  std::array<int, 3> colour_counts() const {
    const std::string& bytes = files.at(folder + "snapshot.png");
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    EXPECT_TRUE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
    image.format = PNG_FORMAT_RGB;
    std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(image));
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
    std::array<int, 3> counts{};
    for (std::size_t i = 0; i < pixels.size(); i += 3) {
      const int red = pixels[i];
      const int green = pixels[i + 1];
      const int blue = pixels[i + 2];
      if (red > green + 100) ++counts[0];
      if (blue > red + 30) ++counts[1];
      if (red > blue + 30 && green > blue + 15) ++counts[2];
    }
    return counts;
  }

  std::map<std::string, std::string> files;
  std::string folder;
  pugi::xml_document markup;
  pugi::xml_document view;
};

std::string xml_value(const pugi::xml_document& document, const char* path) {
  return pugi::xpath_query(path).evaluate_string(document);
}

TEST(Bcf, HasATopicForEachGroupInEitherVersion) {
  const std::string guid = "2O2Fr$t4X7Zf8NOew3FLOH";
  Element beam = site_beam(guid, 0);
  beam.type = "IfcBeam";
  beam.name = "A&B <x> \x01";
  const Model model = make_model({site_wall(), beam, site_beam("other", 9, 0.01)});
  Report report = checked(model);
  report.clashes[0].decision = Decision{DecisionStatus::approved, "a < b", "Structure", "2026-02-30T00:00:00Z"};
  for (const BcfVersion version : {BcfVersion::v2_1, BcfVersion::v3_0}) {
    const bool is_3 = version == BcfVersion::v3_0;
    const FirstTopic topic(report, model, version);
    EXPECT_EQ(topic.files.size(), 2 * 4U + (is_3 ? 2 : 1));
    EXPECT_TRUE(topic.files.contains(topic.folder));
    EXPECT_TRUE(mentions(topic.files.at("bcf.version"), is_3 ? "\"3.0\"" : "\"2.1\""));
    EXPECT_EQ(xml_value(topic.markup, "/Markup/Topic/Title"), "wall and A&B <x> \ufffd (IfcBeam)");
    EXPECT_EQ(xml_value(topic.markup, "/Markup/Topic/@TopicStatus"), "Closed");
    EXPECT_EQ(xml_value(topic.markup, "/Markup/Topic/AssignedTo"), "Structure");
    EXPECT_EQ(xml_value(topic.markup, is_3 ? "/Markup/Topic/Comments/Comment/Comment" : "/Markup/Comment/Comment"),
              "a < b");
    EXPECT_EQ(xml_value(topic.markup, "//Comment/Date"), xml_value(topic.markup, "//CreationDate"))
        << "there is no 30 February";
    EXPECT_TRUE(mentions(xml_value(topic.markup, "//Description"), "40 mm deep"));
    EXPECT_EQ(xml_value(topic.view, "//Selection/Component/@IfcGuid"), guid);
    EXPECT_EQ(xml_value(topic.view, "//Selection/Component/AuthoringToolId"), "wall");
    EXPECT_EQ(
        xml_value(topic.view, is_3 ? "//Color[2]/Components/Component/@IfcGuid" : "//Color[2]/Component/@IfcGuid"),
        guid);
    EXPECT_EQ(xml_value(topic.view, "//AspectRatio").empty(), !is_3);
  }
  EXPECT_EQ(unzipped(*to_bcf({}, model)).size(), 1U);
}

TEST(Bcf, TheCameraSeesTheClashFromTheSideThatShowsBothElements) {
  for (const Pose& pose : {Pose{}, Pose{{5e5, 5e6, 100}, {0, 0, 0.8, 0.6}}}) {
    std::vector<Element> elements;
    for (const Element& each : {site_wall(), site_beam("beam", 0)})
      elements.push_back(make_element(each.id, each.mesh, pose));
    const Model model = make_model(elements);
    const Report report = checked(model);
    const FirstTopic topic(report, model);
    const Vec3 sight = report.clashes[0].measurement.point - topic.camera("CameraViewPoint");
    EXPECT_NEAR(dot(normalized(sight), topic.camera("CameraDirection")), 1, 1e-6);
    EXPECT_LT(length(sight), 3);
    EXPECT_GT(topic.camera("CameraUpVector").z, 0.5);
    EXPECT_GT(to_local(pose, topic.camera("CameraViewPoint")).y, 0.1) << "the wall hides the beam";
    for (const int count : topic.colour_counts()) EXPECT_GT(count, 5000);
  }
}

TEST(Bcf, AGapIsMarkedButNotDrawnAsAnOverlap) {
  const Model model = make_model({site_wall(), site_beam("beam", 0, -0.02)});
  const Report report = checked(model, {{Rule{"r", {{}}, {}, RuleMode::clearance, 0.002, 0.05}}});
  const int red = FirstTopic(report, model).colour_counts()[0];
  EXPECT_GT(red, 100);
  EXPECT_LT(red, 500);
}

TEST(SampleGrid, GivesWhatTracingEveryPointGivesForFarFewerRays) {
  struct Wedge {
    using Sample = int;
    int rays = 0;
    int trace(int x, int y) {
      ++rays;
      // A line that only a few of the first rays meet.
      if (std::abs(x - 5 * y + 100) < 5) return 2;
      return 3 * x + y > 300 ? 1 : 0;
    }
    bool alike(int a, int b) const { return a == b; }
  } tracer;
  const SampleGrid grid(tracer, 256, 128);
  EXPECT_LT(tracer.rays, 256 * 128 / 6);
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 256; ++x) ASSERT_EQ(grid.samples()[grid.row(y)[x]], tracer.trace(x, y)) << x << ' ' << y;
  }
}

}  // namespace
}  // namespace impinge::testing
