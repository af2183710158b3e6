#include "impinge/report/ifcclash.h"

#include "json/json_place.h"
#include "support/ifc_site.h"

namespace impinge::testing {

using namespace detail;

namespace {

/// The clashes of the first set, each as its key, its type and its distance in millimetres.
Names ifcclash_results(const std::string& settings, const std::string& source_settings = "") {
  const Model model = make_model({site_wall(), site_beam("deep", 0, 0.04, "b.obj"),
                                  site_beam("slight", 2, 0.001, "b.obj"), site_beam("flush", 4, 0, "b.obj"),
                                  site_beam("near", 6, -0.005, "b.obj"), site_beam("through", 8, 1, "b.obj")});
  const Result<ClashSets> sets = parse_clash_sets(R"([{"own": [1], "a": [{"file": "b.obj")" + source_settings +
                                                  R"(}], "b": [{"file": "site.obj"}])" + settings + "}]");
  if (!sets) return {sets.error().message};
  const JsonPlace out = *JsonPlace::parse(*to_ifcclash_json(*sets, checked(model, {sets->rules})));
  const JsonPlace set = out.items().at(0);
  EXPECT_TRUE(set["own"]);
  Names rows;
  const JsonPlace clashes = set["clashes"];
  for (const std::string& key : clashes.keys()) {
    const JsonPlace clash = clashes[key];
    EXPECT_EQ(key, clash["a_global_id"].text() + '-' + clash["b_global_id"].text());
    const double distance = clash["distance"].number();
    EXPECT_NEAR(length(clash["p1"].point_or_zero() - clash["p2"].point_or_zero()), distance, 2e-3);
    rows.insert(clash["a_name"].text() + ' ' + clash["type"].text() + ' ' +
                std::to_string(std::lround(distance * 1000)));
  }
  return rows;
}

TEST(IfcClash, EachModeListsItsOwn) {
  EXPECT_EQ(ifcclash_results(""), (Names{"deep protrusion 40", "through pierce 200"}));
  EXPECT_EQ(ifcclash_results(R"(, "tolerance": 0.05, "check_all": true)"), Names{"through pierce 200"});
  EXPECT_EQ(ifcclash_results(R"(, "mode": "collision")"),
            (Names{"deep collision 40", "slight collision 1", "flush collision 0", "through collision 200"}));
  EXPECT_EQ(ifcclash_results(R"(, "mode": "collision", "allow_touching": true)").size(), 3U);
  EXPECT_EQ(ifcclash_results(R"(, "mode": "clearance")"),
            (Names{"deep clearance 0", "slight clearance 0", "flush clearance 0", "near clearance 5",
                   "through clearance 0"}));
}

TEST(IfcClash, ASelectorCountsOnlyWithItsMode) {
  EXPECT_EQ(ifcclash_results("", R"(, "selector": "Name=deep", "mode": "i")"), Names{"deep protrusion 40"});
  EXPECT_EQ(ifcclash_results("", R"(, "selector": "Name=deep", "mode": "e")"), Names{"through pierce 200"});
  EXPECT_EQ(ifcclash_results("", R"(, "selector": "Name=deep", "mode": "a")").size(), 2U);
  EXPECT_EQ(ifcclash_results("", R"(, "selector": "", "mode": "e")").size(), 2U);
}

TEST(IfcClash, EachSetHasTheFrameOfItsOwnFirstFile) {
  const ScratchFolder folder;
  const auto source = [&](const std::string& name, const std::string& eastings) {
    const std::string text = with_replaced(seed_file("ifc/facts.ifc"), "5.E8", eastings);
    return R"({"mode": "i", "selector": "IfcWall", "file": ")" + folder.write(name, text).string() + "\"}";
  };
  const std::string far = source("far.ifc", "6.E8");
  const std::string one = source("one.ifc", "5.E8");
  ClashSets sets = *parse_clash_sets(R"([{"a": [)" + far + ',' + one + R"(]}, {"a": [)" + one + R"(], "b": [)" +
                                     source("two.ifc", "5.E8") + "]}]");
  const Model model = *load_clash_sets(sets);
  const Report report = checked(model, {sets.rules});
  ASSERT_EQ(report.clashes.size(), 1U);
  EXPECT_EQ(report.clashes[0].rule, "set 2");
  EXPECT_LT(length(report.clashes[0].measurement.point), 1);
}

TEST(IfcClash, ASetListsOnlyWhatItsOwnFilesLeaveUnchecked) {
  IfcSite site;
  site.element("WALL", "wall", site.box({0, 0, 0}, {4, 0.2, 3}));
  const ScratchFolder one;
  const ScratchFolder other;
  const std::string whole = one.write("model.ifc", site.text()).string();
  site.element("WALL", "shapeless");
  const std::string broken = other.write("model.ifc", site.text()).string();
  ClashSets sets =
      *parse_clash_sets(R"([{"a": [{"file": ")" + whole + R"("}]}, {"a": [{"file": ")" + broken + R"("}]}])");
  const Model model = *load_clash_sets(sets);
  const JsonPlace out = *JsonPlace::parse(*to_ifcclash_json(sets, checked(model, {sets.rules})));
  EXPECT_FALSE(out.items().at(0)["unchecked"]);
  EXPECT_EQ(out.items().at(1)["unchecked"].items().size(), 1U);
}

TEST(IfcClash, ReadsSetsAsPeopleWriteThem) {
  const Result<ClashSets> sets = parse_clash_sets(
      R"([{"name": "x", "a": [{"file": "m\\a.ifc", "selector": "IfcWall"}], "b": [], "tolerence": 1, "clashes": {}},
          {"name": "x", "a": [{"file": "./m/a.ifc", "selector": null}], "b": null, "mode": null}])");
  ASSERT_TRUE(sets) << sets.error().message;
  EXPECT_EQ(sets->models, std::vector<std::filesystem::path>{"m/a.ifc"});
  EXPECT_EQ(sets->rules.at(1).name, "x (2)");
  EXPECT_FALSE(sets->rules[0].b);
  ASSERT_EQ(sets->warnings.size(), 2U);
  EXPECT_TRUE(mentions(sets->warnings[0], R"(did you mean "tolerance"?)"));
  EXPECT_TRUE(mentions(sets->warnings[1], "is ignored"));
}

TEST(IfcClash, AFaultIsNamedWithItsPlace) {
  const std::pair<const char*, const char*> cases[] = {
      {"{}", "an array of sets"},
      {"[{}]", "[0].a: is missing"},
      {R"([{"a": [{}]}])", "[0].a[0].file: is missing"},
      {R"([{"a": [], "mode": "colision"}])", R"(did you mean "collision"?)"},
      {R"([{"a": [], "tolerance": "2mm"}])", "[0].tolerance: must be a number"},
      {R"([{"a": [], "tolerance": -1}])", "0 or more"},
      {R"([{"a": [{"file": "f", "mode": "i", "selector": "IfcWal"}]}])", R"(did you mean "IfcWall"?)"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(refused_with(parse_clash_sets(text), words));
}

}  // namespace
}  // namespace impinge::testing
