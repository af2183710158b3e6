#include "impinge/report/rule_file.h"

#include "support/sites.h"

namespace impinge::testing {
namespace {

TEST(RuleFiles, TheStoredFileOfVersionOneReadsAsEver) {
  const std::string folder = IMPINGE_SOURCE_DIR "/tests/report/data/";
  const Result<RuleFile> file = read_rule_file(folder + "rules-v1.toml");
  ASSERT_TRUE(file) << file.error().message;
  const std::vector<std::string> services{folder + "mep/heating.ifc", folder + "mep/ducts.ifc"};
  EXPECT_EQ(file->models, (std::vector<std::filesystem::path>{folder + "structure.ifc", services[0], services[1]}));
  EXPECT_EQ(file->mesh_unit, 0.001);
  const std::vector<Rule> rules{
      {"Pipes through structure",
       {{"IfcPipeSegment, IfcPipeFitting", false, services}},
       Selection{{"IfcBeam"}, {"IfcWall", true, {folder + "structure.ifc"}}},
       RuleMode::hard,
       0,
       0,
       true,
       Severity::critical},
      {"Room around valves", {{"IfcValve"}}, Selection{Subset{}}, RuleMode::clearance, 0.005, 0.15},
      {"Duplicates", {Subset{}}, {}, RuleMode::duplicate, 0.005, 0, false, Severity::low}};
  EXPECT_TRUE(file->rules == rules);
  const Exclusions exclusions{true,
                              false,
                              true,
                              true,
                              {{"IfcReinforcingBar", "IfcSlab"}, {"IfcCableSegment", "IfcWall", "chased in"}},
                              {{"2O2Fr$t4X7Zf8NOew3FLOH", "1hOSvn6df7F8_7GcBWlRGQ"}}};
  EXPECT_TRUE(file->exclusions == exclusions);
}

TEST(RuleFiles, GiveTheirClearanceToEachRuleThatLeavesItOpen) {
  const Result<RuleFile> file = parse_rule_file(R"(version = 1
      clearance = "50mm"
      disciplines = true
      rule = [{name = "plain"}, {name = "own", clearance = "1m"}, {name = "hard", mode = "hard"}])",
                                                "r.toml");
  ASSERT_TRUE(file) << file.error().message;
  for (const Rule& rule : file->rules) {
    EXPECT_EQ(rule.clearance, rule.name == "own" ? 1 : rule.name == "hard" ? 0 : 0.05) << rule.name;
    EXPECT_EQ(rule.mode, rule.name == "hard" ? RuleMode::hard : RuleMode::clearance) << rule.name;
  }
  EXPECT_EQ(parse_rule_file("version = 1\nclearance = '1m'", "r.toml")->rules[0].clearance, 1);
}

TEST(RuleFiles, AreReadAsEditorsSaveThemWithWildcardsAndDefaults) {
  const ScratchFolder folder;
  for (const char* name : {"b.ifc", "a.ifc", "a.txt"}) folder.write(name, "");
  const Result<RuleFile> file =
      read_rule_file(folder.write("r.toml", "\ufeffversion = 1\r\nmodels = ['b.ifc', '*.ifc'] # Geb\xe4ude\r\n"));
  ASSERT_TRUE(file) << file.error().message;
  EXPECT_EQ(file->models, (std::vector{folder / "b.ifc", folder / "a.ifc"}));
  EXPECT_TRUE(file->rules == std::vector{Rule{}});
  EXPECT_TRUE(parse_rule_file("version = 1\ndisciplines = true", "r.toml")->rules == discipline_rules());
  EXPECT_EQ(parse_rule_file("version = 1\n[[rule]]\nname = 'r'\nclearance = '1cm'", "r.toml")->rules[0].mode,
            RuleMode::clearance);
}

TEST(RuleFiles, TakeOnlyAStarForAWildcard) {
  const ScratchFolder folder;
  for (const char* name : {"[MEP] a.ifc", "Plan.ifc"}) folder.write(name, "");
  const Result<RuleFile> file = read_rule_file(folder.write("r.toml", "version = 1\nmodels = '[MEP]*.ifc'"));
  ASSERT_TRUE(file) << file.error().message;
  EXPECT_EQ(file->models, std::vector<std::filesystem::path>(1, folder / "[MEP] a.ifc"));
}

TEST(RuleFiles, GiveAModelItsOwnSettings) {
  const Result<RuleFile> file = parse_rule_file(R"(version = 1
exclusions.provisions = false
rule = {name = "r", a = {models = "plant", disciplines = ["piping", "unknown"]}, b = {disciplines = "structure"}}
[models]
frame = "frame.ifc"
plant = {path = ["a.obj", "b.obj"], units = "mm", shift = ["-2m", 0, "5 mm"], turn = ["90deg", 0, "90°"]}
ducts = ["c.ifc", {path = "d.ifc", turn = "-90 deg", discipline = "ventilation"}])",
                                                "site/r.toml");
  ASSERT_TRUE(file) << file.error().message;
  EXPECT_EQ(file->models.size(), 5U);
  ASSERT_EQ(file->sources.size(), 3U);
  EXPECT_EQ(file->sources[1].path, "site/b.obj");
  EXPECT_EQ(file->sources[1].unit, 0.001);
  EXPECT_LT(length(to_world(file->sources[1].placement, {1, 2, 3}) - Vec3{1, 1, 2.005}), 1e-12);
  EXPECT_LT(length(to_world(file->sources[2].placement, {1, 2, 3}) - Vec3{2, -1, 3}), 1e-12);
  EXPECT_EQ(file->sources[2].discipline, Discipline::ventilation);
  EXPECT_EQ(file->rules[0].a[0].disciplines, (std::vector{Discipline::piping, Discipline::unknown}));
  EXPECT_EQ(file->rules[0].b->at(0).disciplines, std::vector{Discipline::structure});
  EXPECT_FALSE(file->exclusions.provisions);
}

TEST(RuleFiles, AFaultNamesTheFileTheLineAndTheRemedy) {
  const std::string rule = "version = 1\nmodels = ['a.ifc']\n[[rule]]\nname = 'r'\n";
  const std::pair<std::string, const char*> cases[] = {
      {rule + "tolerence = '2mm'", R"(r.toml: line 5: "tolerence" is no key of a rule; did you mean "tolerance"?)"},
      {rule + "a = 'IfcWal'", R"(did you mean "IfcWall"?)"},
      {rule + "a = {models = 'b.ifc'}", R"(line 5: no model is named "b.ifc"; did you mean "a.ifc"?)"},
      {rule + "a = 3", "must be a table"},
      {rule + "mode = 'clearence'", R"(did you mean "clearance"?)"},
      {rule + "mode = 'clearance'", "needs a clearance"},
      {rule + "mode = 'hard'\nclearance = '1mm'", "line 6: a clearance has a meaning only"},
      {rule + "tolerance = 2", "needs a unit"},
      {rule + "touch = 'yes'", "true or false"},
      {rule + "[[rule]]\nname = 'r'", "line 5: an earlier rule"},
      {rule + "[[rule]]", "needs a name"},
      {rule + "[[rules]]", R"(did you mean "rule"?)"},
      {rule + "[exclusions]\ntypes = ['IfcWall', 'IfcSlab']", "needs two sides"},
      {rule + R"(a = "Name=/\d/")", "single quotes"},
      {rule + "= 1", "line 5, column 1: not TOML"},
      {rule + "a = {disciplines = 'pipng'}", R"(did you mean "piping"?)"},
      {"version = 1\nmodels = [{units = 'mm'}]", "line 2: a model needs a path"},
      {"version = 1\nmodels = [{path = 'a', turn = 90}]", "turn needs a unit"},
      {"version = 1\nmodels = [{path = 'a', shift = ['1m', '2m']}]", "three lengths"},
      {"version = 1\nmodels = [{path = 'a', units = 'm'}, {path = './a', units = 'mm'}]", "has settings twice"},
      {rule + "a = 'Name=Tr\uFFFDger'", "save the file as UTF-8"},
      {"models = []", "version = 1"},
      {"version = 2\nfuture = true", "only rule files with version = 1"},
      {"version = 1\nx = " + std::string(100'000, '['), "not TOML"},
      {with_replaced(std::string(100'000, 'a'), "aaaaa", "a.b.c") + " = 1", "dots"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(refused_with(parse_rule_file(text, "r.toml"), words));
}

TEST(RuleFileErrors, AreOneLineWhenAWordIsBrokenOverTwo) {
  const Result<RuleFile> file = parse_rule_file("disciplines = tr\nue", "rules.toml");
  ASSERT_FALSE(file);
  EXPECT_EQ(file.error().message.find('\n'), std::string::npos) << file.error().message;
}

}  // namespace
}  // namespace impinge::testing
