#include "impinge/clash/review.h"
#include "impinge/report/json.h"
#include "support/ifc_site.h"
#include "support/random.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

/// A duct along x through the joists from `first` up to `last`, which stand 0.6 m apart.
std::vector<Element> duct_and_joists(int first, int last) {
  std::vector<Element> elements{box_element("duct", {-1, 10, 2.4}, {30, 10.4, 2.8})};
  for (int i = first; i < last; ++i) {
    elements.push_back(box_element("joist" + std::to_string(i), {0.6 * i, 8, 2.7}, {0.6 * i + 0.05, 12, 2.9}));
  }
  return elements;
}

/// Separate pairs of small cubes, 0.2 m apart.
std::vector<Element> cluster_of_pairs(int first, int last, double spacing = 0.2) {
  std::vector<Element> elements;
  for (int i = first; i < last; ++i) {
    const Vec3 at{spacing * i, 20, 0};
    elements.push_back(box_element("p" + std::to_string(i), at, at + Vec3{0.1, 0.1, 0.1}));
    elements.push_back(box_element("q" + std::to_string(i), at + Vec3{0, 0.05, 0}, at + Vec3{0.1, 0.2, 0.1}));
  }
  return elements;
}

TEST(Groups, OneCauseIsOneGroupAndTheMostHarmfulComesFirst) {
  std::vector<Element> elements = duct_and_joists(0, 10);
  for (Element& element : cluster_of_pairs(0, 4)) elements.push_back(element);
  elements.insert(elements.end(), {site_wall(), site_beam("left", -9), site_beam("right", 9, 0.01)});
  const Report report = checked(make_model(elements));
  ASSERT_EQ(report.groups.size(), 4U);
  EXPECT_EQ(report.groups[0].title, "duct and 10 elements");
  EXPECT_EQ(report.groups[0].kind, GroupKind::element);
  EXPECT_NEAR(report.groups[0].volume, 10 * 0.05 * 0.4 * 0.1, 1e-9);
  EXPECT_EQ(report.groups[2].title, "wall and left");
  EXPECT_EQ(report.groups[2].kind, GroupKind::single);
  EXPECT_EQ(report.groups[1].clashes.size(), 4U);
  EXPECT_EQ(report.groups[1].kind, GroupKind::place);
}

TEST(Groups, TellFilesOfOneNameApart) {
  IfcSite site;
  for (const double x : {0, 5, 10})
    site.element("COLUMN", fmt::format("at {}", x), site.box({x, 0, 0}, {x + 0.3, 0.3, 3}));
  Model model = model_of_files({site.text(), site.text()});
  model.sources[0].path = "/job/arch/model.ifc";
  model.sources[1].path = "/job/steel/model.ifc";
  for (Source& source : model.sources) source.name = "model.ifc";
  for (Element& element : model.elements) element.file = "model.ifc";
  const std::string title = checked(model).groups.at(0).title;
  for (const char* words : {"3 elements are in both ", " arch/model.ifc", " steel/model.ifc"})
    EXPECT_TRUE(mentions(title, words)) << title;
}

TEST(Groups, PlacesDoNotChain) {
  const Report report = checked(make_model(cluster_of_pairs(0, 30, 0.3)));
  for (const Group& group : report.groups) EXPECT_LE(group.clashes.size(), 4U);
  EXPECT_LT(report.groups.size(), 16U);
}

TEST(Groups, AnElementsGroupKeepsItsIdEvenWithoutTheEarlierReport) {
  EXPECT_EQ(checked(make_model(duct_and_joists(0, 10))).groups.at(0).id,
            checked(make_model(duct_and_joists(12, 16))).groups.at(0).id);
}

TEST(Groups, KeepTheirIdsAsMembersComeAndGo) {
  Report report = checked(make_model(duct_and_joists(0, 1)));
  const std::string duct_id = report.groups.at(0).id;
  for (const auto& [first, last] : {std::pair(0, 10), {8, 10}, {9, 20}, {30, 40}, {39, 40}}) {
    report = checked_after(report, make_model(duct_and_joists(first, last)));
    ASSERT_EQ(report.groups.size(), 1U);
    EXPECT_EQ(report.groups[0].id, duct_id) << first;
  }
  report = checked(make_model(cluster_of_pairs(0, 3, 0.15)));
  const std::string place_id = report.groups.at(0).id;
  for (const auto& [first, last] : {std::pair(2, 4), {4, 6}, {5, 6}}) {
    report = checked_after(report, make_model(cluster_of_pairs(first, last, 0.15)));
    ASSERT_EQ(report.groups.size(), 1U);
    EXPECT_EQ(report.groups[0].id, place_id) << first;
  }
}

TEST(Groups, DoNotSwallowANewCauseThatSharesOneClash) {
  std::vector<Element> elements = duct_and_joists(0, 10);
  const Report first = checked(make_model(elements));
  // The first joist goes on, and now meets more things than the duct does.
  elements[1] = box_element("joist0", {0, 8, 2.7}, {0.05, 60, 2.9});
  for (int i = 0; i < 20; ++i) {
    elements.push_back(box_element("hanger" + std::to_string(i), {-0.1, 14.0 + i, 2.8}, {0.1, 14.1 + i, 3}));
  }
  const Report second = checked_after(first, make_model(elements));
  ASSERT_EQ(second.groups.size(), 2U);
  EXPECT_EQ(second.groups[0].id, first.groups.at(0).id);
  EXPECT_EQ(second.groups[0].title, "duct and 9 elements");
  EXPECT_EQ(second.groups[1].title, "joist0 and 21 elements");
}

TEST(Groups, WhatPeopleMergeSplitAndNameLasts) {
  const auto site = [](int joists) {
    std::vector<Element> elements = duct_and_joists(0, joists);
    elements.insert(elements.end(), {site_wall(), site_beam("left", -9)});
    return make_model(elements);
  };
  const auto sizes = [](const Report& report) {
    std::string text;
    for (const Group& group : report.groups) text += group.title + ' ' + std::to_string(group.clashes.size()) + "; ";
    return text;
  };
  const Report untouched = checked(site(5));
  Report report = untouched;
  ASSERT_TRUE(regroup(report, {clash_of(report.clashes, "joist4").id}, Regrouping::split, {.title = "Last joist"}));
  EXPECT_TRUE(
      refused_with(regroup(report, {report.groups[0].id, report.groups[1].id}, Regrouping::name, {}), "one group"));
  const std::string duct = clash_of(report.clashes, "joist0").group;
  EXPECT_EQ(*regroup(report, {duct, clash_of(report.clashes, "left").id}, Regrouping::merge, {.title = "Corridor"}),
            duct);
  const auto has_groups = [&](const Report& of, const char* corridor) {
    return of.groups.size() == 2 && mentions(sizes(of), corridor) && mentions(sizes(of), "Last joist 1");
  };
  EXPECT_TRUE(has_groups(*report_from_json(to_json(report)), "Corridor 5"));
  Report copy = untouched;
  merge_decisions(copy, report);
  EXPECT_TRUE(has_groups(copy, "Corridor 5")) << sizes(copy);
  report = checked_after(report, site(7));
  EXPECT_TRUE(has_groups(report, "Corridor 7")) << sizes(report);
  ASSERT_TRUE(regroup(report, {report.groups[0].id, report.groups[1].id}, Regrouping::reset, {}));
  EXPECT_EQ(sizes(checked_after(report, site(5))), sizes(untouched));
}

TEST(Groups, HoldEachClashOnceAndStayPutWhenNothingChanges) {
  Random random(7);
  std::vector<Element> elements;
  Report report;
  for (int week = 0; week < 4; ++week) {
    std::erase_if(elements, [&](const Element&) { return random.integer(0, 3) == 0; });
    for (int i = 0; i < 30; ++i) {
      const Vec3 low = random.point(2.5);
      Vec3 size{0.5, 0.5, 0.5};
      size[random.integer(0, 2)] = random.uniform(0.5, 5);
      elements.push_back(box_element(std::to_string(week * 100 + i), low, low + size));
    }
    const Model model = make_model(elements);
    report = checked_after(report, model);
    std::multiset<std::size_t> members;
    for (const Group& group : report.groups) {
      members.insert(group.clashes.begin(), group.clashes.end());
      for (const std::size_t i : group.clashes) EXPECT_EQ(report.clashes[i].group, group.id);
    }
    ASSERT_EQ(members.size(), report.clashes.size());
    EXPECT_EQ(std::set(members.begin(), members.end()).size(), members.size());
    const Report again = checked_after(report, model);
    for (std::size_t i = 0; i < report.clashes.size(); ++i) EXPECT_EQ(again.clashes[i].group, report.clashes[i].group);
  }
  EXPECT_GT(report.groups.size(), 10U);
}

}  // namespace
}  // namespace impinge::testing
