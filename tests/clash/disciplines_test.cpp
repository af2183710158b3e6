#include <map>

#include "clash/select/roles.h"
#include "impinge/clash/names.h"
#include "support/ifc_site.h"

namespace impinge::testing {

using namespace detail;

namespace {

/// Every element is the same cube, so each pair clashes.
class Disciplines : public ::testing::Test {
 protected:
  std::string add(std::string_view type, std::string_view name, std::string_view predefined = "$") {
    return site.element(type, name, cube, predefined);
  }

  static std::string of(const Model& model, const std::string& name) {
    const std::vector<ElementRole> roles = roles_in(model, {});
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (model.elements[i].id == name) return std::string(name_of(roles[i].discipline));
    }
    return "absent";
  }
  std::string of(const std::string& name) const { return of(site.model(), name); }

  IfcSite site;
  std::string cube = site.box({0, 0, 0}, {1, 1, 1});
};

TEST_F(Disciplines, AVagueElementGoesWithMoreThanHalfOfItsFile) {
  add("BUILDINGELEMENTPROXY", "proxy");
  add("PIPESEGMENT", "one");
  EXPECT_EQ(of("proxy"), "unknown");
  add("VALVE", "two");
  EXPECT_EQ(of("proxy"), "piping");
  add("DISCRETEACCESSORY", "hanger");
  EXPECT_EQ(of("proxy") + of("hanger"), "unknownunknown");
}

TEST_F(Disciplines, ASystemSaysMoreThanAFile) {
  for (const char* name : {"1", "2", "3", "4", "5"}) add("BEAM", name);
  const auto join = [&](const std::string& members, const char* kind) {
    site.relate("ASSIGNSTOGROUP", '(' + members + "),$", site.add("DISTRIBUTIONSYSTEM('s',$,$,$,$,$,{})", kind));
  };
  join(add("BUILDINGELEMENTPROXY", "heat pump"), ".HEATING.");
  join(add("FLOWSEGMENT", "generic") + ',' + add("FAN", "fan"), "$");
  add("TRANSPORTELEMENT", "lift");
  EXPECT_EQ(of("heat pump") + ' ' + of("generic") + ' ' + of("lift"), "piping ventilation structure");
}

TEST_F(Disciplines, CoveringsAndPartsFollowWhatTheyBelongTo) {
  site.relate("COVERSBLDGELEMENTS", add("DUCTSEGMENT", "duct"), '(' + add("COVERING", "lagging") + ')');
  site.assemble("CURTAINWALL", add("MEMBER", "mullion"), add("LIGHTFIXTURE", "light"));
  add("COVERING", "ceiling", ".CEILING.");
  add("COVERING", "loose", ".INSULATION.");
  const std::map<std::string, std::string> wanted{{"lagging", "ventilation"},
                                                  {"mullion", "architecture"},
                                                  {"light", "electrical"},
                                                  {"ceiling", "architecture"},
                                                  {"loose", "unknown"}};
  const Model model = site.model();
  for (const auto& [name, discipline] : wanted) EXPECT_EQ(of(model, name), discipline) << name;
}

TEST_F(Disciplines, TheUserMaySetAModelsButForWhatNamesAService) {
  add("BUILDINGELEMENTPROXY", "proxy");
  add("WALL", "wall");
  add("FAN", "fan");
  Model model = site.model();
  model.sources[0].discipline = Discipline::structure;
  EXPECT_EQ(of(model, "proxy") + ' ' + of(model, "wall") + ' ' + of(model, "fan"), "structure structure ventilation");
}

TEST_F(Disciplines, TheMatrixLeavesOutOnlyFabricAgainstItselfAndSaysSo) {
  for (const char* type : {"BEAM", "COLUMN", "WALL", "BUILDINGELEMENTPROXY", "DISCRETEACCESSORY", "DUCTSEGMENT", "PUMP",
                           "OUTLET", "FLOWSEGMENT"}) {
    add(type, type);
  }
  const Report report = checked(site.model(), {discipline_rules()});
  EXPECT_EQ(report.clashes.size(), 36U - 3);
  EXPECT_EQ(pairs_in(report.clashes).size(), report.clashes.size());
  EXPECT_TRUE(mentions(report.left_out, "3 elements of structure and architecture, was not checked against itself."));
  EXPECT_EQ(checked(site.model()).left_out, "");
}

}  // namespace
}  // namespace impinge::testing
