#include <sys/stat.h>

#include "app/program.h"
#include "impinge/report/bcf.h"
#include "impinge/report/json.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

std::string obj_of(const std::vector<Element>& elements) {
  std::string text;
  for (const Element& element : elements) {
    const TriangleMesh& mesh = element.mesh.triangles();
    text += "o " + element.id + '\n';
    for (const Vec3& v : mesh.vertices) {
      text += "v " + std::to_string(v.x) + ' ' + std::to_string(v.y) + ' ' + std::to_string(v.z) + '\n';
    }
    for (const TriangleIndices& triangle : mesh.triangles) {
      text += 'f';
      for (const std::uint32_t corner : triangle) text += " -" + std::to_string(mesh.vertices.size() - corner);
      text += '\n';
    }
  }
  return text;
}

class ClashCommand : public ::testing::Test {
 protected:
  void SetUp() override {
    folder.write("walls.obj", obj_of({site_wall()}));
    folder.write("beams.obj", obj_of({site_beam("beam", 0), site_beam("near", 5, -0.02)}));
  }
  Outcome run(const std::string& arguments) const { return run_program(folder, arguments); }
  Report report(const std::string& name) const { return *read_report(folder / name); }

  ScratchFolder folder;
};

TEST_F(ClashCommand, OpeningsAreListedAndThenProvided) {
  folder.write("ducts.obj", obj_of({box_element("duct", {0, -2, 1}, {0.6, 2, 1.3})}));
  const Outcome done = run("openings ducts.obj --against walls.obj --margin 5cm -o voids.ifc");
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_NE(done.out.find("700 × 400 mm"), std::string::npos) << done.out;
  EXPECT_NE(run("openings ducts.obj voids.ifc --against walls.obj").out.find("1 provided"), std::string::npos);
  EXPECT_EQ(run("openings ducts.obj voids.ifc --against walls.obj -o voids.ifc").status, 2);
}

TEST_F(ClashCommand, PrintsASummaryAndWritesEveryOutput) {
  const Outcome done =
      run("clash -o r.json walls.obj beams.obj --clearance 50mm -o r.csv -o r.xlsx -o r.bcf -o r.html");
  EXPECT_EQ(done.status, 0);
  EXPECT_EQ(done.err, "");
  for (const char* words : {"1 hard clash, 1 too close", "40 mm deep", "20 mm apart", "3.2 L", "Wrote r.html"}) {
    EXPECT_TRUE(mentions(done.out, words));
  }
  for (const char* name : {"r.csv", "r.xlsx", "r.bcf", "r.html"}) EXPECT_GT(read_file(folder / name)->size(), 500U);
  EXPECT_EQ(pairs_in(report("r.json").clashes), (Names{"wall/beam", "wall/near"}));
}

TEST_F(ClashCommand, ChoosesSidesByFileAndBySelector) {
  const auto pairs = [&](const std::string& arguments) {
    EXPECT_EQ(run("clash -o r.json " + arguments).status, 0);
    return pairs_in(report("r.json").clashes);
  };
  folder.write("old/beams.obj", obj_of({site_wall(), site_beam("other", 9)}));
  EXPECT_EQ(pairs("beams.obj --against old/beams.obj"), Names{"beam/wall"});
  EXPECT_EQ(pairs("old/beams.obj --against ./old/beams.obj --a Name=other"), Names{"other/wall"});
  EXPECT_EQ(pairs("walls.obj beams.obj walls.obj --b Name=wall --clearance 1in"), (Names{"beam/wall", "near/wall"}));
  EXPECT_EQ(pairs("--exclude-elements beam wall walls.obj beams.obj"), Names{});
  EXPECT_EQ(pairs("walls.obj beams.obj --exclude-types Name=beam Name=wall --no-exclusions"), Names{"wall/beam"});
  EXPECT_EQ(pairs("walls.obj beams.obj --units mm"), Names{});
  folder.write("rules/r.toml",
               "version = 1\nmodels = ['../*.obj']\n[[rule]]\nname = 'r'\na = {models = 'beams.obj'}\nb = ''");
  EXPECT_EQ(pairs("--rules rules/r.toml"), Names{"beam/wall"});
  EXPECT_EQ(pairs("--rules rules/r.toml --tolerance 5cm"), Names{});
  EXPECT_EQ(pairs("--rules rules/r.toml walls.obj --against beams.obj"), Names{"wall/beam"});
}

TEST_F(ClashCommand, GatesAWeekOfDecisions) {
  EXPECT_EQ(run("clash walls.obj beams.obj --fail-on unchecked,hard -o r.json").status, 1);
  EXPECT_EQ(run("clash walls.obj beams.obj --fail-on new --previous r.json").status, 0);
  const std::string group = report("r.json").groups.at(0).id;
  EXPECT_TRUE(mentions(run("review r.json").out, group));
  EXPECT_EQ(run("review r.json " + group + " --approve --comment 'by design' -o r.csv").status, 0);
  EXPECT_TRUE(mentions(run("review r.json " + group).out, "by design"));
  EXPECT_EQ(run("clash walls.obj beams.obj --fail-on hard --previous r.json -o r.json").status, 0);
  folder.write("beams.obj", obj_of({site_beam("beam", 0, 0.06)}));
  const Outcome grown = run("clash walls.obj beams.obj --fail-on new --previous r.json");
  EXPECT_EQ(grown.status, 1);
  EXPECT_TRUE(mentions(grown.out, "1 reopened"));
}

TEST_F(ClashCommand, NoCommandWritesOverADecision) {
  folder.write("sets.json", R"([{"a": [{"file": "walls.obj"}]}])");
  folder.write("scene.json", R"({"bodies": []})");
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json -o blank.json").status, 0);
  ASSERT_EQ(run("review r.json --all --approve --comment 'by design' --author Heating --due 2026-03-20").status, 0);
  const std::string decided = *read_file(folder / "r.json");
  for (const char* other : {"review blank.json --all --reviewed", "inspect walls.obj", "ifcclash sets.json",
                            "simulate --steps 1 scene.json"}) {
    EXPECT_TRUE(mentions(run(other + std::string(" -o r.json")).err, "would lose 1 decision")) << other;
  }
  EXPECT_TRUE(mentions(run("simulate --steps 1 scene.json -o scene.json").err, "as it was typed"));
  EXPECT_EQ(run("simulate --steps 1 --events scene.json -o ran.json").status +
                run("simulate --steps 1 ran.json -o ran.json").status,
            0);
  EXPECT_EQ(run("clash walls.obj beams.obj --fail-on hard -o r.csv -o r.json").status, 0);
  EXPECT_EQ(*read_file(folder / "r.json"), decided);
  EXPECT_TRUE(mentions(*read_file(folder / "r.csv"), "Heating: by design"));

  EXPECT_TRUE(mentions(run("clash walls.obj -o r.json").out, "1 in the archive"));
  folder.write("r.json", decided.substr(0, decided.size() - 40));
  EXPECT_TRUE(mentions(run("clash walls.obj beams.obj -o r.json").err, "may hold decisions"));
  folder.write("r.json", "no report");
  EXPECT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
}

TEST_F(ClashCommand, ReviewsAtOnceAllSurvive) {
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  const std::string review = "review r.json --all --comment ";
  const std::string again = " & '" IMPINGE_PROGRAM "' >>stdout ";
  const std::string in_folder = "cd '" + (folder / "").string() + "' && (true";
  std::string command = in_folder;
  for (const char* comment : {"a", "b", "c", "d", "e", "f"}) command.append(again).append(review).append(comment);
  ASSERT_EQ(std::system((command + " & wait)").c_str()), 0);
  EXPECT_EQ(report("r.json").clashes.at(0).decision.value_or(Decision{}).history.size(), 6U);
}

TEST_F(ClashCommand, OnlyNarrowsAllButJson) {
  ASSERT_EQ(run("clash walls.obj beams.obj --clearance 50mm -o r.json").status, 0);
  ASSERT_EQ(run("review r.json " + clash_of(report("r.json").clashes, "near").id + " --assignee Heating").status, 0);
  ASSERT_EQ(run("clash walls.obj beams.obj --clearance 50mm --only assignee=heating -o r.json -o r.csv").status, 0);
  const std::string table = *read_file(folder / "r.csv");
  EXPECT_EQ(std::count(table.begin(), table.end(), '\n'), 2);
  EXPECT_TRUE(mentions(table, "near"));
  EXPECT_EQ(report("r.json").clashes.size(), 2U);
  EXPECT_TRUE(mentions(run("review r.json --only colour=red").err, "--only"));
}

TEST_F(ClashCommand, ARepeatedRunTakesNothingBackFromItsOwnArchive) {
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  ASSERT_EQ(run("clash walls.obj beams.obj --previous r.json -o r.json").status, 0);
  ASSERT_EQ(run("review r.json --all --comment 'by design'").status, 0);
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.bcf -o r.json").status, 0);
  const std::string once = *read_file(folder / "r.json");
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.bcf -o r.json").status, 0);
  EXPECT_EQ(*read_file(folder / "r.json"), once);
  EXPECT_EQ(report("r.json").runs.size(), 1U);
}

TEST_F(ClashCommand, ANarrowedArchiveWaitsForTheReportThatKeepsItsDecisions) {
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  ASSERT_EQ(run("review r.json --all --comment 'by design'").status, 0);
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json -o r.bcf").status, 0);
  const std::string archive = *read_file(folder / "r.bcf");
  const std::string narrow = "clash walls.obj beams.obj --only assignee=Heating -o r.bcf -o ";
  EXPECT_TRUE(mentions(run(narrow + "walls.obj/new.json").err, "r.bcf: it was not replaced"));
  EXPECT_TRUE(*read_file(folder / "r.bcf") == archive);
  EXPECT_EQ(run(narrow + "new.json").status, 0);
  EXPECT_TRUE(mentions(*read_file(folder / "new.json"), "by design"));
}

TEST_F(ClashCommand, AnArchiveIsKnownInAnyCaseOfItsNames) {
  folder.write("r.bcf", "PK, cut short after Markup.BCF");
  EXPECT_TRUE(mentions(run("clash walls.obj beams.obj -o r.bcf").err, "may hold decisions"));
}

TEST_F(ClashCommand, AReviewRegroupsTheClashesThatItDecidesOn) {
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  ASSERT_EQ(run("review r.json --all --only decision=open --reviewed --name Seen").status, 0);
  EXPECT_EQ(report("r.json").groups.at(0).title, "Seen");
}

TEST_F(ClashCommand, AReviewSaysRecordedOnlyOnceItIsStored) {
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  EXPECT_EQ(run("review r.json --all --approve -o walls.obj/r.json").out.find("Recorded"), std::string::npos);
  EXPECT_TRUE(mentions(run("review r.json --all --approve -o other.json").out, "Recorded"));
}

TEST_F(ClashCommand, AReviewChangesOnlyWhatPassesItsFilters) {
  folder.write("beams.obj", obj_of({site_beam("left", 0), site_beam("right", 0.3)}));
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  const Clash right = clash_of(report("r.json").clashes, "right");
  ASSERT_EQ(report("r.json").groups.size(), 1U);
  ASSERT_EQ(run("review r.json " + right.id + " --assignee X").status, 0);
  EXPECT_TRUE(mentions(run("review r.json " + right.group + " --only assignee=X --approve").out, "on 1 clash."));
  EXPECT_FALSE(clash_of(report("r.json").clashes, "left").decision);
  EXPECT_TRUE(mentions(run("review r.json " + right.id + " --only assignee=Y --open").err, "--only"));
  ASSERT_EQ(run("clash walls.obj --previous r.json -o r.json").status, 0);
  EXPECT_TRUE(mentions(run("review r.json --only assignee=X --drop-not-retested").out, "Dropped 1 clash "));
  EXPECT_EQ(pairs_in(report("r.json").not_retested), Names{"wall/left"});
}

TEST_F(ClashCommand, AllTakesClashesThatWereNotFoundOnlyByTheirState) {
  folder.write("beams.obj", obj_of({site_beam("left", 0), site_beam("right", 0.3)}));
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  folder.write("beams.obj", obj_of({site_beam("left", 0), site_beam("right", 0.3, -0.01)}));
  ASSERT_EQ(run("clash walls.obj beams.obj --previous r.json -o r.json").status, 0);
  ASSERT_EQ(run("review r.json --all --reviewed").status, 0);
  EXPECT_FALSE(report("r.json").resolved.at(0).decision);
  EXPECT_TRUE(mentions(run("review r.json --all --only state=resolved --comment mended").out, "on 1 clash."));
  EXPECT_TRUE(report("r.json").resolved.at(0).decision);
}

TEST_F(ClashCommand, AnArchiveAloneKeepsItsAssigneesAndDueDates) {
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.json").status, 0);
  ASSERT_EQ(run("review r.json --all --assignee Heating --due 2026-03-20").status, 0);
  ASSERT_EQ(run("clash walls.obj beams.obj --previous r.json -o r.bcf").status, 0);
  EXPECT_TRUE(mentions(run("clash walls.obj beams.obj --only top=1 -o r.bcf").err, "would lose 1 decision"));
  ASSERT_EQ(run("clash walls.obj beams.obj -o r.bcf").status, 0);
  const Topic topic = read_bcf(folder / "r.bcf")->at(0);
  EXPECT_EQ(topic.assignee + topic.due.substr(0, 10), "Heating2026-03-20");
}

TEST_F(ClashCommand, RefusesBadUsageBeforeItWritesAnything) {
  folder.write("kept.json", "last week");
  const std::pair<const char*, const char*> cases[] = {
      {"clsh", R"(did you mean "clash"?)"},
      {"clash -o kept.json", "no model"},
      {"clash walls.obj --tolerence 2mm", R"(did you mean "--tolerance"?)"},
      {"clash walls.obj --tolerance 2", "needs a unit"},
      {"clash walls.obj --threads -1", "whole number"},
      {"clash walls.obj --a IfcWal", "--a: selector"},
      {"clash walls.obj --rules disciplins", R"(did you mean "disciplines"?)"},
      {"clash walls.obj --fail-on soft", "hard, clearance, new or unchecked"},
      {"clash walls.obj -o kept.json -o r.pdf", "r.pdf"},
      {"clash walls.obj absent.ifc -o kept.json", "absent.ifc"},
      {"clash walls.obj --previous kept.json -o kept.json", "kept.json: line 1: not valid JSON"},
      {"review kept.json --approve", "--all"},
      {"ifcclash kept.json", "kept.json: line 1: not valid JSON"},
  };
  for (const auto& [arguments, words] : cases) {
    const Outcome done = run(arguments);
    EXPECT_EQ(done.status, 2) << arguments;
    EXPECT_EQ(done.out, "") << arguments;
    EXPECT_TRUE(mentions(done.err, words));
  }
  EXPECT_EQ(*read_file(folder / "kept.json"), "last week");
}

TEST_F(ClashCommand, OneOutputThatFailsLosesNoOther) {
  EXPECT_EQ(run("clash walls.obj beams.obj -o walls.obj/r.json -o r.json").status, 2);
  EXPECT_EQ(report("r.json").clashes.size(), 1U);
}

TEST_F(ClashCommand, ANameCannotDriveTheTerminal) {
  folder.write("beams.obj", obj_of({site_beam("a\033[2Jb", 0)}));
  const Outcome done = run("clash walls.obj beams.obj");
  EXPECT_TRUE(mentions(done.out, "[2Jb"));
  EXPECT_EQ(done.out.find('\033'), std::string::npos);
}

TEST_F(ClashCommand, TablesStayAlignedWithWideCharactersAndAccents) {
  folder.write("beams.obj", obj_of({site_beam("配管", 0), site_beam("e\u0301", 5), site_beam("plain", 10)}));
  const Outcome done = run("clash beams.obj walls.obj");
  for (const char* row : {"配管   wall", "e\u0301      wall", "plain  wall"}) EXPECT_TRUE(mentions(done.out, row));
}

TEST_F(ClashCommand, IfcClashPrintsItsJsonUnlessThereIsAnOutput) {
  folder.write("sets.json", R"([{"a": [{"file": "walls.obj"}], "b": [{"file": "beams.obj"}]}])");
  const Outcome printed = run("ifcclash sets.json");
  EXPECT_TRUE(mentions(printed.out, "\"wall-beam\""));
  EXPECT_EQ(run("ifcclash sets.json -o out.json -o out.bcf").status, 0);
  EXPECT_EQ(*read_file(folder / "out.json"), printed.out);
}

TEST_F(ClashCommand, ARuleFileMovesAModelWhereverItIsNamed) {
  folder.write("up.toml", "version = 1\nmodels = ['walls.obj', {path = 'beams.obj', shift = [0, 0, '100m']}]");
  EXPECT_EQ(run("clash walls.obj beams.obj --fail-on hard").status, 1);
  EXPECT_EQ(run("clash --rules up.toml --fail-on hard").status, 0);
  EXPECT_EQ(run("clash ./beams.obj walls.obj --rules up.toml --fail-on hard").status, 0);
}

TEST_F(ClashCommand, AClosedPipeLosesNoReport) {
  // The shell opens a named pipe for both ends, then closes the one that reads.
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_NE(run("clash walls.obj beams.obj -o first.json -o second.csv 9<>pipe >pipe 9<&-").status, 0);
  EXPECT_TRUE(read_file(folder / "first.json"));
  EXPECT_TRUE(read_file(folder / "second.csv"));
}

TEST_F(ClashCommand, ARunThatSelectsNothingDoesNotLookClean) {
  EXPECT_TRUE(mentions(run("clash walls.obj beams.obj --a IfcPump").out, "Nothing was checked."));
}

TEST_F(ClashCommand, HelpAndVersionSucceed) {
  EXPECT_TRUE(mentions(run("--version").out, "vector target"));
  for (const char* command : {"", "clash", "review", "ifcclash"}) {
    const Outcome done = run(std::string(command) + " --help");
    EXPECT_EQ(done.status, 0);
    EXPECT_TRUE(mentions(done.out, "Examples:\n  impinge " + std::string(command)));
  }
}

}  // namespace
}  // namespace impinge::testing
