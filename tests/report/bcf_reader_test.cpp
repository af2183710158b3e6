#include "archive/zip_archive.h"
#include "bcf/archive.h"
#include "bcf/viewpoint.h"
#include "impinge/report/bcf.h"
#include "report/archives.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

const std::string topic_guid = "0a1b2c3d-0000-4000-8000-00000000000a";

Result<std::vector<Topic>> topics_in(const std::vector<ZipEntry>& entries) { return topics_from_bcf(*to_zip(entries)); }

/// Version 2.0 as a tool on Windows might write it, zipped with its folder.
std::vector<ZipEntry> untidy_archive() {
  const std::string folder = "Export\\0A1B2C3D-0000-4000-8000-00000000000A\\";
  return {{"Export\\bcf.version", "<Version VersionId='2.0'/>"},
          {"Export\\Spec.pdf", "%PDF"},
          {"__MACOSX/Export/._markup.bcf", "junk"},
          {folder + "Markup.BCF", "\xef\xbb\xbf" + seed_file("bcf/markup.xml")},
          {folder + "viewpoint.bcfv", seed_file("bcf/viewpoint.xml")},
          {folder + "SNAPSHOT.JPG", "picture"},
          {folder + "logo.png", "logo"},
          {folder + "wall.json", "{}"}};
}

TEST(BcfReader, ReadsAnUntidyArchiveOfVersion2) {
  const Topic topic = topics_in(untidy_archive())->at(0);
  EXPECT_EQ(topic.guid, topic_guid);
  EXPECT_EQ(topic.title, "Duct <&> beam");
  EXPECT_EQ(topic.status, "Closed") << "that of the latest comment";
  EXPECT_EQ(topic.created, "2026-03-02T08:00:00Z");
  EXPECT_EQ(topic.due, "2026-03-20T00:00:00+01:00");
  EXPECT_EQ(topic.labels, (std::vector<std::string>{"Heating", "Roof"}));
  ASSERT_EQ(topic.comments.size(), 2U);
  EXPECT_EQ(topic.comments[0].author + topic.comments[1].text, "ana@example.orgDone");
  EXPECT_EQ(topic.documents.at(0).file + topic.documents.at(1).url, "Spec.pdfhttps://example.org/a");
  EXPECT_EQ(topic.files.size(), 4U);

  const bcf::Viewpoint viewpoint = *bcf::parse_viewpoint(topic.viewpoints.at(0).xml);
  EXPECT_EQ(viewpoint.selection.at(0).ifc_guid, "2O2Fr$t4X7Zf8NOew3FLOH");
  EXPECT_TRUE(viewpoint.shows_all);
  EXPECT_EQ(viewpoint.exceptions.at(0).tool_id, "4711");
  EXPECT_EQ(viewpoint.colours.begin()->first, "FF00AA00");
  EXPECT_EQ(viewpoint.camera.value_or(bcf::Camera{}).position.x, 1.5);
  EXPECT_EQ(viewpoint.bitmaps.at(0).file, "logo.png");
}

TEST(BcfReader, ReadsBackAllThatWasWrittenInEitherVersion) {
  std::vector<Topic> topics = *topics_in(untidy_archive());
  for (const BcfVersion version : {BcfVersion::v3_0, BcfVersion::v2_1}) {
    EXPECT_TRUE(*topics_from_bcf(*bcf::to_archive(topics, {version})) == topics);
  }
}

TEST(BcfReader, ReadsUtf16AndAViewpointThatTheMarkupDoesNotName) {
  std::string wide = "\xff\xfe";
  for (const char c : std::string("<b:Markup xmlns:b='x'><b:Topic><b:Title>\xe9</b:Title></b:Topic></b:Markup>")) {
    wide += {c, '\0'};
  }
  const Topic topic = topics_in({{topic_guid + "/markup.bcf", wide}, {topic_guid + "/snapshot.png", "picture"}})->at(0);
  EXPECT_EQ(topic.guid + topic.title, topic_guid + "é");
  EXPECT_EQ(topic.viewpoints.at(0).snapshot, topic.files.at(0).name);
}

TEST(BcfReader, NamesTheCauseOfARefusal) {
  const auto cause = [](const std::vector<ZipEntry>& entries) { return topics_in(entries).error().message; };
  EXPECT_TRUE(mentions(topics_from_bcf("<Markup/>").error().message, "zip archive"));
  EXPECT_TRUE(mentions(topics_from_bcf(to_zip(untidy_archive())->substr(0, 500)).error().message, "cut short"));
  EXPECT_TRUE(mentions(cause({{"model.ifc", "ISO"}}), "no BCF file"));
  EXPECT_TRUE(mentions(cause({{"a/markup.bcf", "<Markup>\n<Topic></Markup>"}}), "\"a/markup.bcf\": line 2"));
  EXPECT_TRUE(mentions(cause({{"bcf.version", "<Version VersionId='4.0'/>"}}), "BCF 4.0"));
  std::string comments;
  for (int i = 0; i <= 10'000; ++i) comments += "<Comment Guid='a'/>";
  EXPECT_TRUE(mentions(cause({{"a/markup.bcf", "<Markup><Topic/>" + comments + "</Markup>"}}), "more than 10,000"));
  std::string vast;
  vast.resize(32'000'001, ' ');
  EXPECT_TRUE(mentions(cause({{"a/markup.bcf", vast}}), "past the limit of 32000000"));
}

TEST(BcfArchive, KeepsEveryFileInItsTopicsFolder) {
  const Topic topic{.guid = "../up",
                    .documents = {{.file = "../../x.txt"}, {.file = "markup.bcf"}},
                    .files = {{"../../x.txt", "a"}, {"markup.bcf", "b"}}};
  const std::string archive = *bcf::to_archive({topic}, {});
  for (const auto& [name, content] : unzipped(archive)) EXPECT_FALSE(mentions(name, "..")) << name;
  EXPECT_EQ(topics_from_bcf(archive)->at(0).files, (std::vector<TopicFile>{{"x.txt", "a"}, {"_markup.bcf", "b"}}));
}

}  // namespace
}  // namespace impinge::testing
