#include <algorithm>

#include "impinge/clash/names.h"
#include "impinge/clash/wording.h"
#include "impinge/report/json.h"
#include "impinge/threads/thread_pool.h"
#include "support/random.h"
#include "support/sites.h"
#include "text/phrases.h"

namespace impinge::testing {

using namespace detail;

namespace {

std::vector<Element> scattered_boxes(std::uint64_t seed, int count) {
  Random random(seed);
  std::vector<Element> elements;
  for (int i = 0; i < count; ++i) {
    const Vec3 half{random.uniform(0.05, 0.6), random.uniform(0.05, 0.6), random.uniform(0.05, 0.6)};
    elements.push_back(make_element("box" + std::to_string(i), *Mesh::create(box_triangles(-half, half)),
                                    random.pose(3), i % 3 == 0 ? "first.obj" : "second.obj"));
  }
  return elements;
}

CheckOptions with_clearance(double metres) {
  CheckOptions options;
  options.rules[0].mode = RuleMode::clearance;
  options.rules[0].clearance = metres;
  return options;
}

std::string all_warnings(const Report& report) { return joined(report.warnings, "\n"); }

TEST(Check, ListsWhatMeasuringEveryPairLists) {
  const Model model = make_model(scattered_boxes(1, 80));
  Names wanted;
  for (std::size_t i = 0; i < model.elements.size(); ++i) {
    for (std::size_t j = i + 1; j < model.elements.size(); ++j) {
      const Element& a = model.elements[i];
      const Element& b = model.elements[j];
      if (measure(a.mesh, a.pose, b.mesh, b.pose, 1e-6, {0.002, 0.3})) wanted.insert(a.id + '/' + b.id);
    }
  }
  const Report report = checked(model, with_clearance(0.3));
  EXPECT_GT(wanted.size(), 40U);
  EXPECT_EQ(pairs_in(report.clashes), wanted);
  EXPECT_EQ(report.clashes.size(), wanted.size());
}

TEST(Check, TellsFilesOfOneNameApartByTheirFolders) {
  Model model = make_model({site_wall(), site_beam("one", 0, 0.04, "b.obj"), site_beam("other", 2, 0.04, "b.obj")});
  for (Source& source : model.sources) {
    source.path = source.name == "b.obj" ? "/new/steel/model.obj" : "/new/walls/model.obj";
    source.name = "model.obj";
  }
  const auto selected_by = [&](const std::string& file) {
    return checked(model, {{Rule{.a = {{.files = {file}}}}}}).rules.at(0).elements_a;
  };
  EXPECT_EQ(selected_by("/new/walls/model.obj"), 1U);
  EXPECT_EQ(selected_by("walls/model.obj"), 1U);
  EXPECT_EQ(selected_by("../old/steel/model.obj"), 2U);
  EXPECT_EQ(selected_by("model.obj"), 3U);
}

TEST(Check, RefusesAClearanceThatIsNoNumberInAnyMode) {
  CheckOptions options{{Rule{}}};
  options.rules[0].clearance = std::numeric_limits<double>::quiet_NaN();
  EXPECT_FALSE(check(make_model({site_wall(), site_beam("beam", 0)}), options));
}

TEST(Check, GivesTheSameBitsOnAnyNumberOfThreads) {
  const std::string serial = to_json(checked(make_model(scattered_boxes(2, 80)), with_clearance(0.1)));
  EXPECT_EQ(to_json(*check(make_model(scattered_boxes(2, 80)), with_clearance(0.1), ThreadPool(3))), serial);
}

TEST(Check, TheOrderOfTheElementsOnlySwapsTheSides) {
  std::vector<Element> elements = scattered_boxes(3, 60);
  const Report forward = checked(make_model(elements), with_clearance(0.1));
  std::reverse(elements.begin(), elements.end());
  const Report backward = checked(make_model(elements), with_clearance(0.1));
  ASSERT_EQ(forward.clashes.size(), backward.clashes.size());
  for (std::size_t i = 0; i < forward.clashes.size(); ++i) {
    const Clash& one = forward.clashes[i];
    const Clash& other = backward.clashes[i];
    const bool swapped = one.a.id != other.a.id;
    EXPECT_EQ(one.id, other.id);
    EXPECT_EQ(one.group, other.group);
    EXPECT_EQ(one.measurement.distance, other.measurement.distance);
    EXPECT_EQ(one.measurement.separation, other.measurement.separation * (swapped ? -1 : 1));
    EXPECT_EQ(one.measurement.point_a, swapped ? other.measurement.point_b : other.measurement.point_a);
  }
}

TEST(Check, TheSeparationMovesAWhicheverSideThatIs) {
  const Model model = make_model({site_wall(), site_beam("beam", 0, 0.04, "beams.obj")});
  CheckOptions options;
  EXPECT_NEAR(checked(model).clashes.at(0).measurement.separation.y, -0.04, 1e-4);
  options.rules[0].a = {{"", false, {"beams.obj"}}};
  options.rules[0].b = Selection{{"", false, {"elsewhere/site.obj"}}};
  const Report report = checked(model, options);
  EXPECT_EQ(pairs_in(report.clashes), Names{"beam/wall"});
  EXPECT_NEAR(report.clashes.at(0).measurement.separation.y, 0.04, 1e-4);
}

TEST(Check, AScopeNarrowsEveryRuleAndSetsTheSides) {
  const Model model = make_model({site_wall(), site_beam("own", 3), site_beam("beam", 0, 0.04, "beams.obj")});
  CheckOptions options;
  options.scope = Scope{{{"", false, {"beams.obj"}}}, {{"", false, {"site.obj"}}}};
  EXPECT_EQ(pairs_in(checked(model, options).clashes), Names{"beam/wall"});
}

TEST(Check, EachRuleHasItsOwnResultsAndTheSeverestComeFirst) {
  const Model model = make_model({site_wall(), site_beam("slight", 0, 0.01), site_beam("deep", 3, 0.09),
                                  site_beam("near", 6, -0.02), site_beam("flush", 9, 0), site_beam("twin", 6, -0.02)});
  CheckOptions options = with_clearance(0.05);
  options.rules.push_back({"twins", {{}}, {}, RuleMode::duplicate, 0.002, 0, false, Severity::critical});
  options.rules.push_back(
      {"loose", {{"Name=wall"}}, {{{"Name=twin", true}}}, RuleMode::hard, 0.015, 0, true, Severity::low});
  std::vector<std::string> rows;
  for (const Clash& clash : checked(model, options).clashes) {
    rows.push_back(clash.rule + ' ' + clash.b.id + ' ' + std::string(name_of(clash.measurement.status)));
  }
  ASSERT_EQ(rows.size(), 10U);
  EXPECT_EQ(std::vector(rows.begin(), rows.begin() + 5),
            (std::vector<std::string>{"twins twin hard", "default twin hard", "default deep hard",
                                      "default slight hard", "default flush clearance"}));
  EXPECT_EQ(std::vector(rows.begin() + 7, rows.begin() + 10),
            (std::vector<std::string>{"loose deep hard", "loose slight touch", "loose flush touch"}));
}

TEST(Check, ElementsThatShareAnIdGiveDistinctClashes) {
  Element second_wall = site_wall();
  second_wall.file = "copy.obj";
  std::set<std::string> ids;
  const Model model =
      make_model({site_wall(), site_beam("beam", 0), second_wall, site_beam("beam", 0, 0.04, "copy.obj")});
  for (const Clash& clash : checked(model).clashes) ids.insert(clash.id);
  EXPECT_EQ(ids.size(), 6U);
}

TEST(Check, ExclusionsCountWhatTheyHide) {
  // The door is the size of its opening, and overlaps the wall only if that is not cut. The others are duplicates.
  const Model model = load_site(
      "facts.ifc", with_replaced(seed_file("ifc/facts.ifc"), "'opening',$,$,$,$,#19,#15", "'opening',$,$,$,$,#19,$"));
  CheckOptions options;
  options.exclusions.types = {{"IfcMember", "IfcDistributionElement", "hangers"}, {"IfcRail", "IfcWall"}};
  options.exclusions.elements = {{"lagging", "wall"}, {"lagging", "gone"}};
  const Report report = checked(model, options);
  std::vector<std::size_t> hidden;
  for (const ExclusionOutcome& outcome : report.exclusions) hidden.push_back(outcome.hidden);
  EXPECT_EQ(hidden, (std::vector<std::size_t>{1, 0, 0, 0, 0, 2, 0, 1, 0}));
  EXPECT_EQ(report.clashes.size(), 21U - 4);
  EXPECT_TRUE(mentions(all_warnings(report), R"("IfcRail" and "IfcWall" matches nothing)"));
  EXPECT_TRUE(mentions(all_warnings(report), R"("gone" is in no model)"));

  options.exclusions = {};
  options.exclusions.hosts = false;
  EXPECT_TRUE(pairs_in(checked(model, options).clashes).contains("wall/door"));
  options.exclusions = Exclusions::none();
  EXPECT_EQ(checked(model, options).clashes.size(), 21U);
}

TEST(Check, DisciplinesCoverEachPairWithAServiceOnce) {
  for (const char* service : {"IFCPIPESEGMENT(", "IFCDUCTSEGMENT(", "IFCCABLECARRIERSEGMENT(", "IFCFLOWSEGMENT("}) {
    const Model model = load_site("a.ifc", with_replaced(seed_file("ifc/facts.ifc"), "IFCPIPESEGMENT(", service));
    const Report report = checked(model, {discipline_rules(), {}, Exclusions::none()});
    EXPECT_EQ(report.clashes.size(), 15U) << service;
    EXPECT_EQ(pairs_in(report.clashes).size(), 15U) << service;
    EXPECT_EQ(report.warnings, model.warnings);
    EXPECT_TRUE(clash_of(report.clashes, "wall").rule.ends_with("/ Structure")) << "it bears load";
    EXPECT_TRUE(clash_of(report.clashes, "door").rule.ends_with("/ Architecture"));
  }
  EXPECT_EQ(checked(make_model({site_wall(), site_beam("beam", 0)}), {discipline_rules()}).clashes.at(0).rule,
            "Unknown / Unknown");
}

TEST(Check, SaysWhatCouldHideAClash) {
  Element coarse = site_beam("far", 5000, 0.04, "far.stl");
  coarse.precision_floor = 0.005;
  coarse.notes = {"an opening was not cut"};
  Model model = make_model({site_wall(), coarse, site_beam("idle", 0)});
  model.unchecked.push_back({{"bad", "IfcStair", "", "site.obj", "bad"}, "no profile"});
  CheckOptions options;
  options.rules = {{"some", {{"Name!=idle"}}}, {"none", {{"IfcDoor"}}, Selection{{}}}};
  const Report report = checked(model, options);
  EXPECT_TRUE(mentions(all_warnings(report), "far.stl: the precision floor of 1 element is up to 5 mm"));
  EXPECT_TRUE(mentions(all_warnings(report), "far.stl and site.obj do not overlap at all: they are 4,980 m apart"));
  EXPECT_TRUE(mentions(all_warnings(report), R"(rule "none": selection a (IfcDoor) matches no element)"));
  EXPECT_EQ(report.precision_floor, 0.005);
  EXPECT_EQ(report.unselected, 1U);
  EXPECT_EQ(report.unchecked.at(0).text, "no profile");
  EXPECT_EQ(report.notes.at(0).id, "far");
}

TEST(Check, FilesThatMeetThroughAThirdEarnNoWarning) {
  EXPECT_EQ(all_warnings(checked(
                make_model({site_beam("a", -9, 0.04, "a.obj"), site_beam("b", 9, 0.04, "b.obj"), site_wall()}))),
            "");
}

TEST(Check, ManyFilesApartBuryNoOtherWarning) {
  std::vector<Element> parts;
  parts.reserve(30);
  for (int i = 0; i < 30; ++i) parts.push_back(site_beam("part", i, 0.04, std::to_string(i) + ".stl"));
  const Report report = checked(make_model(parts));
  EXPECT_EQ(report.warnings.size(), 6U);
  EXPECT_EQ(report.warnings.back(), "24 more files lie apart from 0.stl");
}

TEST(Check, RefusesRulesThatMakeNoSense) {
  const Model model = make_model({site_wall()});
  EXPECT_TRUE(refused_with(check(model, {{}}), "no rule"));
  EXPECT_TRUE(refused_with(check(model, {{Rule{}, Rule{}}}), "two rules are named"));
  EXPECT_TRUE(refused_with(check(model, with_clearance(0)), "clearance must be"));
  EXPECT_TRUE(refused_with(check(model, {{Rule{"r", {{}}, {}, RuleMode::hard, -1}}}), "tolerance must be"));
  EXPECT_TRUE(refused_with(check(model, {{Rule{"r", {{"", false, {"sight.obj"}}}}}}), R"(did you mean "site.obj"?)"));
}

TEST(Check, StopsWhenAsked) {
  struct Impatient : Executor {
    bool stop_requested() const override { return true; }
  };
  EXPECT_EQ(check(make_model({site_wall(), site_beam("beam", 0)}), {}, Impatient()).error().code, ErrorCode::stopped);
}

TEST(Wording, RoundsTheBoundsOfAnEstimateOutward) {
  const auto words = [](double lower, double upper) {
    return describe_distance({.distance_kind = DistanceKind::estimate, .depth_lower = lower, .depth_upper = upper});
  };
  EXPECT_EQ(words(0.1006, 0.1014), "estimated, between 100 and 102 mm deep");
  EXPECT_EQ(words(0.03007, 0.04501), "estimated, between 30 and 45.1 mm deep");
  EXPECT_EQ(words(0, 0.1 + 0.2), "estimated, between 0 and 300 mm deep");
}

TEST(Lengths, TakeAUnit) {
  const std::pair<const char*, double> lengths[] = {{"2mm", 0.002},  {"0.05m", 0.05},     {"1in", 0.0254},
                                                    {"0", 0},        {" 5 CM ", 0.05},    {".5ft", 0.1524},
                                                    {"1e1mm", 0.01}, {"7\u00a0mm", 0.007}};
  for (const auto& [text, metres] : lengths) EXPECT_EQ(*parse_length(text), metres) << text;
  const std::pair<const char*, const char*> faults[] = {{"2", "needs a unit"},    {"-1mm", "negative"},
                                                        {"2,5mm", "comma"},       {"3 miles", "not a unit"},
                                                        {"nanm", "not a length"}, {"", "not a length"}};
  for (const auto& [text, words] : faults) EXPECT_TRUE(refused_with(parse_length(text), words)) << text;
}

}  // namespace
}  // namespace impinge::testing
