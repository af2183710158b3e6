// The round trip: topics go out, another tool changes them, and they come back.
#include "bcf/viewpoint.h"
#include "impinge/clash/review.h"
#include "impinge/report/bcf.h"
#include "impinge/report/json.h"
#include "impinge/report/narrow.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

std::string on_day(int day) { return "2026-03-" + std::to_string(10 + day) + "T09:00:00Z"; }

/// Two beams side by side in one wall, which make one group.
struct BcfRoundTrip : ::testing::Test {
  void recheck(double left_into, double right_into, int day = 0) {
    model = make_model({site_wall(), site_beam("left", 0, left_into), site_beam("right", 0.3, right_into)});
    model.sources.at(0).exported = on_day(day);
    report = report.files.empty() ? checked(model) : checked_after(*report_from_json(to_json(report)), model);
  }
  void SetUp() override { recheck(0.04, 0.03); }

  void change(const std::string& beam, const DecisionChange& made) {
    ASSERT_TRUE(decide(report, {clash_of(report.clashes, beam).id}, made));
  }
  Decision decision(const std::string& beam) const {
    return clash_of(report.clashes, beam).decision.value_or(Decision{});
  }

  std::vector<Topic> sent(int day, const std::vector<std::string>& only = {}) const {
    return *topics_from_bcf(*to_bcf(*narrowed(report, only), model, {.time = on_day(day), .whole = &report}));
  }

  /// Merging it a second time must change nothing.
  TopicsMerged take(const std::vector<Topic>& topics) {
    const TopicsMerged merged = merge_topics(report, topics);
    const std::string once = to_json(report);
    EXPECT_EQ(merge_topics(report, topics).changed, 0U);
    EXPECT_EQ(to_json(report), once);
    return merged;
  }

  static Topic raised_on(const std::vector<std::string>& elements) {
    const std::string guid = "00000000-0000-4000-8000-00000000000" + std::to_string(elements.size());
    bcf::Viewpoint viewpoint;
    for (const std::string& id : elements) viewpoint.selection.push_back({.tool_id = id});
    return {.guid = guid,
            .title = "Seen on site",
            .status = "Open",
            .created = on_day(1),
            .author = "ana",
            .comments = {{guid, on_day(1), "ana", "Too low"}},
            .viewpoints = {{guid, bcf::viewpoint_xml(viewpoint, guid)}}};
  }

  Model model;
  Report report;
};

TEST_F(BcfRoundTrip, OurOwnFileComesBackWithoutChangingAnything) {
  change("left", {DecisionStatus::approved, "one\r\ntwo \x01", "Heating", on_day(0), "2026-04-01"});
  change("right", {.comment = "no date", .assignee = "Steel"});
  const std::string before = to_json(report);
  const std::vector<Topic> topics = sent(1);
  EXPECT_EQ(topics.at(0).comments.size(), 2U);
  EXPECT_EQ(take(topics).matched, 1U);
  EXPECT_EQ(to_json(report), before);
}

TEST_F(BcfRoundTrip, OurOwnClosedIsNoClaimOnceTheApprovalIsWithdrawn) {
  for (const char* beam : {"left", "right"}) change(beam, {DecisionStatus::approved});
  const std::vector<Topic> topics = sent(1);
  EXPECT_EQ(topics.at(0).status, "Closed");
  change("left", {DecisionStatus::open});
  EXPECT_EQ(take(topics).claimed, 0U);
  EXPECT_TRUE(report.replies.empty());
}

TEST_F(BcfRoundTrip, AReplyChangesOnlyWhatItsSenderChanged) {
  change("left", {.assignee = "Heating", .time = on_day(0), .due = "2026-04-01"});
  Topic reply = sent(0).at(0);
  change("left", {.assignee = "Steel", .time = on_day(2)});
  reply.due = "2026-04-09T00:00:00+02:00";
  reply.comments.push_back({"0a1b2c3d-0000-4000-8000-0000000000c1", on_day(3), "ben", "Next week"});
  EXPECT_EQ(take({reply}).changed, 2U);
  EXPECT_EQ(decision("left").assignee + decision("left").due, "Steel2026-04-09") << "its tool left the date alone";
  EXPECT_EQ(decision("right").assignee + decision("right").comment, "Next week");

  reply.assignee = "Roofing";
  reply.modified = on_day(4);
  take({reply});
  EXPECT_EQ(decision("left").assignee, "Roofing");
  change("left", {.assignee = "Steel", .time = on_day(5)});
  reply.modified = on_day(6);
  take({reply});
  EXPECT_EQ(decision("left").assignee, "Steel") << "the same answer again is no new one";
  EXPECT_EQ(sent(7).at(0).comments, reply.comments);
}

TEST_F(BcfRoundTrip, AReplyThatOnlyAddsALabelIsKept) {
  Topic reply = sent(1).at(0);
  reply.labels.emplace_back("Fire");
  take({reply});
  EXPECT_EQ(std::ranges::count(sent(2).at(0).labels, "Fire"), 1);
}

TEST_F(BcfRoundTrip, TheCommentOnAnArchivedClashDoesNotSpreadToItsGroup) {
  change("right", {.comment = "Moved", .time = on_day(0)});
  for (const int day : {1, 2}) recheck(0.04, -0.1, day);
  ASSERT_EQ(report.archived.size(), 1U);
  const std::vector<Topic> topics = sent(3);
  EXPECT_EQ(topics.at(0).comments.size(), 1U);
  EXPECT_EQ(take(topics).changed, 0U);
}

TEST_F(BcfRoundTrip, WhatLeftWithAClashDoesNotComeBackToItsOldGroup) {
  change("right", {.comment = "Moved", .assignee = "Steel", .time = on_day(0), .due = "2026-04-01"});
  const std::vector<Topic> topics = sent(1);
  ASSERT_TRUE(regroup(report, {clash_of(report.clashes, "right").id}, Regrouping::split, {.time = on_day(2)}));
  EXPECT_EQ(take(topics).changed, 0U);
}

TEST_F(BcfRoundTrip, WhatAnotherCopySentIsTakenAndUndoesNothing) {
  change("right", {.assignee = "Steel", .time = on_day(0)});
  const Report older = report;
  change("left", {.assignee = "Heating", .time = on_day(1), .due = "2026-04-01"});
  const std::vector<Topic> topics = sent(2);
  ASSERT_EQ(topics.at(0).assignee, "Heating");
  report = older;
  take(topics);
  EXPECT_EQ(decision("left").assignee + decision("left").due + decision("right").assignee, "Heating2026-04-01Steel");
}

TEST_F(BcfRoundTrip, ADescriptionThatIsWrappedOrCutShortIsNoEdit) {
  change("left", {.assignee = "Heating Team", .time = on_day(0), .due = "2026-04-01"});
  const Topic first = sent(1).at(0);
  const auto changed_by = [&](std::string description) {
    Topic saved = first;
    saved.description = std::move(description);
    saved.modified = on_day(3);
    saved.modified_by = "tool";
    return take({saved}).changed;
  };
  for (const std::size_t length : {std::size_t{70}, first.description.rfind("Team")}) {
    EXPECT_EQ(changed_by(first.description.substr(0, length)), 0U) << length;
  }
  change("left", {.assignee = "Steel", .time = on_day(2), .due = "2026-05-01"});
  std::string wrapped;
  for (const char c : first.description) wrapped += c == ' ' ? std::string("\r\n") : std::string(1, c);
  EXPECT_EQ(changed_by(wrapped), 0U);
}

TEST_F(BcfRoundTrip, AnEditedTextBecomesAComment) {
  const Topic first = sent(1).at(0);
  const auto edit = [&](std::string Topic::*field, const std::string& text) {
    Topic reply = first;
    reply.*field = text;
    EXPECT_EQ(take({reply}).changed, 2U) << text;
  };
  edit(&Topic::description, first.description + "\r\nWe reroute");
  EXPECT_EQ(decision("left").comment, "Description: We reroute");
  edit(&Topic::description, "All in our own words");
  edit(&Topic::title, "By the stairs");
  edit(&Topic::priority, "Urgent");
  recheck(0.08, 0.03, 2);
  EXPECT_EQ(take({first}).changed, 0U) << "what has changed here is no edit";
  EXPECT_EQ(sent(3).at(0).comments.size(), 4U);
  EXPECT_EQ(take(sent(3)).changed, 0U);
}

TEST_F(BcfRoundTrip, ALaterExportDoesNotReplaceAReplyThatItHadNotSeen) {
  Topic reply = sent(1).at(0);
  reply.status = "Closed";
  reply.stage = "Site";
  reply.modified = on_day(2);
  reply.modified_by = "ben";
  const std::vector<Topic> later = sent(3);
  take({reply});
  take(later);
  const Topic next = sent(4).at(0);
  EXPECT_EQ(next.status + next.stage, "ReopenedSite");
}

TEST_F(BcfRoundTrip, ClosedIsAClaimThatTheNextCheckSettles) {
  const Topic first = sent(1).at(0);
  Topic reply = first;
  reply.status = "closed";
  EXPECT_EQ(take({reply}).claimed, 2U);
  EXPECT_EQ(decision("left").status, DecisionStatus::open);
  recheck(-0.1, 0.03, 2);
  EXPECT_EQ(sent(2).at(0).status, "Reopened");
  recheck(-0.1, -0.1, 3);
  const Topic last = sent(3).at(0);
  EXPECT_EQ(last.guid + last.status + last.modified, first.guid + "Closed" + on_day(3));
  EXPECT_EQ(last.viewpoints.size(), 1U);
}

TEST_F(BcfRoundTrip, TheCreationDateOutlastsTheFirstClash) {
  report = {};
  recheck(0.04, -0.1, 1);
  const Topic first = sent(1).at(0);
  for (int day = 2; day < 7; ++day) {
    recheck(day < 3 ? 0.04 : -0.1, day < 6 ? 0.03 : -0.1, day);
    const Topic topic = sent(day).at(0);
    EXPECT_EQ(topic.guid + topic.created, first.guid + on_day(1)) << day;
  }
}

TEST_F(BcfRoundTrip, AViewpointKeepsItsGuidUntilItChanges) {
  const TopicViewpoint first = sent(1).at(0).viewpoints.at(0);
  recheck(0.04, 0.03, 2);
  EXPECT_EQ(sent(2).at(0).viewpoints.at(0), first);
  recheck(0.08, 0.03, 3);
  const TopicViewpoint later = sent(3).at(0).viewpoints.at(0);
  EXPECT_NE(later.guid, first.guid);
  const bcf::Viewpoint view = *bcf::parse_viewpoint(later.xml);
  EXPECT_EQ(view.clipping_planes.size(), 6U);
  for (const auto& [point, hidden] : view.clipping_planes) {
    for (const Clash& clash : report.clashes) EXPECT_LT(dot(clash.measurement.point - point, hidden), -0.1);
  }
}

TEST_F(BcfRoundTrip, AReplyToOneTradesTopicStaysWithItsClashes) {
  change("left", {.assignee = "Heating", .time = on_day(0)});
  const Topic part = sent(1, {"assignee=Heating"}).at(0);
  EXPECT_NE(part.guid, sent(1).at(0).guid);
  for (const bool keeps_viewpoint : {false, true}) {
    Topic reply = part;
    if (!keeps_viewpoint) reply.viewpoints.clear();
    reply.comments.push_back({"0a1b2c3d-0000-4000-8000-0000000000c1", on_day(2), "ben", "Moved"});
    Report copy = report;
    EXPECT_EQ(merge_topics(copy, {reply}).changed, 1U);
    EXPECT_FALSE(clash_of(copy.clashes, "right").decision);
  }
  recheck(-0.1, 0.03, 3);
  const Topic closed = sent(3, {"assignee=Heating"}).at(0);
  EXPECT_EQ(closed.guid + closed.status, part.guid + "Closed");
}

TEST_F(BcfRoundTrip, TheTopicOfAGroupThatJoinedAnotherIsClosedOnce) {
  const std::string right = clash_of(report.clashes, "right").id;
  ASSERT_TRUE(regroup(report, {right}, Regrouping::split, {.time = on_day(0), .title = "Apart"}));
  recheck(0.04, 0.03, 1);
  const std::vector<Topic> apart = sent(1);
  ASSERT_EQ(apart.size(), 2U);
  const std::size_t split_off = apart[0].title == "Apart" ? 0 : 1;

  ASSERT_TRUE(regroup(report, {clash_of(report.clashes, "left").id, right}, Regrouping::merge, {.time = on_day(2)}));
  recheck(0.04, 0.03, 3);
  const std::vector<Topic> together = sent(3);
  ASSERT_EQ(together.size(), 2U);
  for (const Topic& topic : together) {
    const bool has_joined = topic.guid == apart[split_off].guid;
    EXPECT_EQ(topic.status, has_joined ? "Closed" : "Open");
    if (has_joined) {
      EXPECT_EQ(topic.title, "Apart");
      EXPECT_EQ(topic.related, std::vector{apart[1 - split_off].guid});
    }
  }
  const std::string before = to_json(report);
  EXPECT_EQ(take(together).claimed, 0U);
  EXPECT_EQ(to_json(report), before);

  // A reply that was late still finds its clash, and does not bring the closed topic back.
  Topic late = together[together[0].status == "Closed" ? 0 : 1];
  late.comments.push_back({"0a1b2c3d-0000-4000-8000-0000000000c1", on_day(4), "ben", "Seen"});
  take({late});
  EXPECT_EQ(decision("right").comment + '/' + decision("left").comment, "Seen/");
  recheck(0.04, 0.03, 5);
  EXPECT_EQ(sent(5).size(), 1U);
}

TEST_F(BcfRoundTrip, TheTopicOfAGroupThatTheCheckJoinedToAnotherIsClosed) {
  Group other = report.groups.at(0);
  other.id = report.clashes[1].group = "gearlier";
  other.clashes = {1};
  report.groups[0].clashes = {0};
  report.groups.push_back(other);
  std::set<std::string> guids;
  for (const Topic& topic : sent(0)) guids.insert(topic.guid);
  recheck(0.04, 0.03, 1);
  std::multiset<std::string> statuses;
  for (const Topic& topic : sent(1)) {
    if (guids.contains(topic.guid)) statuses.insert(topic.status);
  }
  EXPECT_EQ(statuses, (std::multiset<std::string>{"Closed", "Open"}));
}

TEST_F(BcfRoundTrip, ATopicSaysWhatToDoAndWhere) {
  report.clashes[0].location = {"First floor", "B/3", "Plant room"};
  report.clashes[0].harm.section_taken = 0.25;
  report.groups[0].fix = Fix{.kind = FixKind::move,
                             .words = "lower it 60 mm",
                             .elements = {{"left", "Mesh", "left", "left"}},
                             .follows = {{"id1", "IfcDuctFitting", "Bend"}, {"id2", "IfcValve"}}};
  const Topic topic = sent(1).at(0);
  EXPECT_TRUE(
      topic.description.starts_with("Fix: lower it 60 mm.\nIt leaves 1 clash between other elements.\n"
                                    "The run: left [left]\nMust follow: Bend [id1], IfcValve [id2]\n"
                                    "Kind of issue: must move.\nLocation: First floor, B/3, Plant room\n"));
  EXPECT_TRUE(mentions(topic.description, "cuts 25% of the section"));
  EXPECT_EQ(topic.labels, (std::vector<std::string>{"Must move", "First floor"}));
}

TEST_F(BcfRoundTrip, AVastGroupMakesASmallTopicWhoseReplyReachesAllOfIt) {
  std::vector<Element> elements{site_wall()};
  for (int i = 0; i < 150; ++i) elements.push_back(site_beam(std::to_string(i), 0.25 * i - 19));
  model = make_model(std::move(elements));
  report = checked(model);
  std::vector<std::string> ids;
  for (Clash& clash : report.clashes) {
    ids.push_back(clash.id);
    clash.measurement.note = "a note on " + clash.id;
  }
  ASSERT_TRUE(regroup(report, ids, Regrouping::merge, {.time = on_day(0)}));
  report.joined.clear();
  ids.resize(120);
  ASSERT_TRUE(decide(report, ids, {.assignee = "Heating", .time = on_day(0)}));
  Topic part = sent(1, {"assignee=Heating"}).at(0);
  EXPECT_LT(std::ranges::count(part.description, '\n'), 50);
  EXPECT_EQ(bcf::parse_viewpoint(part.viewpoints.at(0).xml)->selection.size(), 51U);
  part.comments.push_back({"0a1b2c3d-0000-4000-8000-0000000000c1", on_day(2), "ben", "Fine"});
  EXPECT_EQ(take({part}).changed, 120U);
}

TEST_F(BcfRoundTrip, OthersTopicsAreMatchedByTheirElementsOrElseHandedOn) {
  const Topic on_pair = raised_on({"wall", "left"});
  const TopicsMerged merged = take({raised_on({"left"}), on_pair, raised_on({"wall", "right", "a", "b", "c"})});
  EXPECT_EQ(merged.kept, 2U);
  EXPECT_EQ(decision("left").history.size(), 1U);
  EXPECT_TRUE(decision("right").history.empty());
  std::vector<Topic> topics = sent(2);
  ASSERT_EQ(topics.size(), 3U);
  EXPECT_TRUE(topics[0] == raised_on({"left"}));
  EXPECT_EQ(topics[2].related, std::vector{on_pair.guid});
  EXPECT_EQ(take(topics).changed, 0U);

  recheck(-0.1, 0.03, 3);
  topics = sent(3);
  EXPECT_EQ(topics.at(1).guid + topics.at(1).status, on_pair.guid + "Closed");
}

TEST_F(BcfRoundTrip, ATopicThatCameBeforeItsClashJoinsItLater) {
  report = {};
  recheck(-0.1, 0.03);
  EXPECT_EQ(take({raised_on({"wall", "left"})}).kept, 1U);
  recheck(0.04, 0.03, 2);
  Topic again = raised_on({"wall", "left"});
  again.comments.clear();
  take({again});
  EXPECT_TRUE(report.topics.empty());
  EXPECT_EQ(decision("left").comment, "Too low");
}

TEST(BcfViewpoint, NamesAMeshByItsFileThoughItLooksLikeAGlobalId) {
  const Model model = make_model({site_wall(), site_beam("beam_with_22_letters_1", 0)});
  const std::string xml = topics_from_bcf(*to_bcf(checked(model), model))->at(0).viewpoints.at(0).xml;
  EXPECT_TRUE(mentions(xml, "<AuthoringToolId>beam_with_22_letters_1") && !mentions(xml, "IfcGuid"));
}

}  // namespace
}  // namespace impinge::testing
