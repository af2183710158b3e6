#include "clash/select/selector.h"

#include "clash/select/selector_words.h"
#include "ifc/schema/schema.h"
#include "support/product_classes.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

Names selected_in(const Model& model, const std::string& text) {
  const Result<Selector> selector = Selector::parse(text);
  if (!selector) return {selector.error().message};
  Names ids;
  for (const Element& element : model.elements) {
    if (*selector->matches(model, element)) ids.insert(element.id);
  }
  return ids;
}

Names selected(const std::string& text) {
  static const Model model = site_with_facts();
  return selected_in(model, text);
}

TEST(Selector, ClassesAddAndRemoveInOrder) {
  EXPECT_EQ(selected(" ").size(), 7U);
  EXPECT_EQ(selected("IfcWall,IfcDoor"), (Names{"wall", "door"}));
  EXPECT_EQ(selected("IFCWALL+ifcdoor"), (Names{"wall", "door"}));
  EXPECT_EQ(selected("IfcDistributionElement"), (Names{"pipe", "elbow"}));
  EXPECT_EQ(selected("IfcFlowSegment, IfcFlowFitting, ! IfcPipeFitting"), Names{"pipe"});
  EXPECT_EQ(selected("IfcWall, !IfcElement, IfcDoor"), Names{"door"});
  EXPECT_EQ(selected("!IfcBuildingElement"), (Names{"pipe", "elbow"}));
  EXPECT_EQ(selected("IfcWall, IfcDoor, Name=Door, IfcBeam"), (Names{"door", "chord"}));
  EXPECT_EQ(selected("IfcRail"), Names{});
}

TEST(Selector, EachChainStartsAfresh) {
  EXPECT_EQ(selected("IfcWall, Name=Door + Name=Pipe"), Names{"pipe"});
  EXPECT_EQ(selected("Name=Door + IfcBeam + IfcBeam"), (Names{"door", "chord"}));
}

TEST(Selector, GlobalIds) {
  const std::string id = "2O2Fr$t4X7Zf8NOew3FL_H";
  const Model model = make_model({site_wall(), site_beam(id, 0)});
  EXPECT_EQ(selected_in(model, id), Names{id});
  EXPECT_EQ(selected_in(model, "!" + id), Names{"wall"});
  EXPECT_EQ(selected_in(model, id + "+GlobalId=wall"), (Names{id, "wall"}));
}

TEST(Selector, AttributesAndValues) {
  EXPECT_EQ(selected(R"(Name="Wänd ä '1'")"), Names{"wall"});
  EXPECT_EQ(selected("Name=door"), Names{});
  EXPECT_EQ(selected("Name*=or"), (Names{"door", "chord"}));
  EXPECT_EQ(selected("IfcDoor, IfcBeam, IfcMember, Name!*=or"), Names{"purlin"});
  EXPECT_EQ(selected("Name=/P.{3}$/"), Names{"pipe"});
  EXPECT_EQ(selected("Name=/oor/"), Names{}) << "a match starts at the beginning";
  EXPECT_EQ(selected(R"(Name=/(?i)wÄ\w+ /)"), Names{"wall"});
  EXPECT_EQ(selected("Tag!=NULL"), Names{"wall"});
  EXPECT_EQ(selected("Tag=NULL").size(), 6U);
  EXPECT_EQ(selected("PredefinedType=SHEAR + PredefinedType=Hatch"), (Names{"wall", "door"}));
  EXPECT_EQ(selected("OverallWidth=1.0, OverallHeight>2"), Names{"door"});
}

TEST(Selector, Properties) {
  for (const char* text : {"Pset_WallCommon.LoadBearing=TRUE", "/Pset_.*Common/.FireRating=F90", "Qto./H/=3",
                           R"("Pset_WallCommon"."Status" = TEMPORARY)", "Qto.Height>=3", "Qto.Height<3.5",
                           "Qto.Height<=3", "Qto.Height>-1", "Qto.Height!=NULL", "query:Qto.Height=3"}) {
    EXPECT_EQ(selected(text), Names{"wall"}) << text;
  }
  for (const char* text : {"Pset_WallCommon.LoadBearing=FALSE", "Qto.Height>3", "Qto.Height<3", "Qto.Height=high",
                           "IfcWall, Pset_WallCommon.Status!=NEW", "Qto.Height=/3/", "B+B.Length=1"}) {
    EXPECT_EQ(selected(text), Names{}) << text;
  }
  EXPECT_EQ(selected("Pset_WallCommon.LoadBearing!=TRUE").size(), 6U);
}

TEST(Selector, Relations) {
  EXPECT_EQ(selected(R"(type="Cavity 300", type="wall type", type!=Other)"), Names{"wall"});
  EXPECT_EQ(selected(R"(IfcWall, type!="Cavity 300")"), Names{});
  EXPECT_EQ(selected("material=Masonry + material*=355"), (Names{"wall", "chord"}));
  EXPECT_EQ(selected("material=NULL").size(), 5U);
  EXPECT_EQ(selected("classification=21.1, classification=Walls"), Names{"wall"});
  EXPECT_EQ(selected("location=Hall"), (Names{"pipe", "elbow"}));
  EXPECT_EQ(selected(R"(location="Block A")").size(), 7U);
  EXPECT_EQ(selected(R"(group=Heating, group!="Phase 2")"), Names{"elbow"});
  EXPECT_EQ(selected("parent=Roof"), (Names{"chord", "purlin"}));
  EXPECT_EQ(selected(R"(query:"space.Name"=Hall, query:class=IfcPipeFitting)"), Names{"elbow"});
  EXPECT_EQ(selected("query:type.Name*=Cavity + query:system.Name=Heating"), (Names{"wall", "pipe", "elbow"}));
}

TEST(Selector, AnIfc2x3ServiceIsOfItsTypesClass) {
  std::string text = with_replaced(seed_file("ifc/facts.ifc"), "'IFC4'", "'IFC2X3'");
  text = with_replaced(text, "IFCPIPESEGMENT(", "IFCFLOWSEGMENT(");
  text = with_replaced(text, "/* Properties */",
                       "#90=IFCDUCTSEGMENTTYPE('t',$,'T',$,$,$,$,$,$,$);#91=IFCRELDEFINESBYTYPE('r',$,$,$,(#37),#90);");
  const Model model = load_site("old.ifc", text);
  EXPECT_EQ(selected_in(model, "IfcDuctSegment"), Names{"pipe"});
  EXPECT_EQ(selected_in(model, "IfcDuctSegmentType"), Names{"pipe"});
  EXPECT_EQ(selected_in(model, "IfcPipeSegment"), Names{});
}

TEST(Selector, AFaultNamesItsColumnAndTheRemedy) {
  const std::pair<const char*, const char*> cases[] = {
      {"IfcWall, IfcBaem", R"(column 10: "IfcBaem" is not a class of elements; did you mean "IfcBeam"?)"},
      {"Wall", R"(did you mean "IfcWall"?)"},
      {"IfcPipeSeg", R"(did you mean "IfcPipeSegment"?)"},
      {"left", R"(write Name="left")"},
      {"Nmae=x", R"(did you mean "Name"?)"},
      {"Location=x", R"(did you mean "location"?)"},
      {"location=Level 1", "needs \"quotes\""},
      {"Name=“x”", "straight double quotes"},
      {"Name=\"x", "not closed"},
      {"Name=/x", "no closing slash"},
      {"Name=/(/", "missing closing parenthesis"},
      {"!Name=x", "write != or !*="},
      {"Pset.Property", "expected one of = !="},
      {"IfcWall,", "expected a class"},
      {"query:types.count=1", "cannot follow the query"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(refused_with(Selector::parse(text), words)) << text;
}

TEST(Selector, AnExpressionThatRunsAwayIsAnErrorAndNoMiss) {
  const Model model = make_model({site_beam(std::string(60, 'a') + "!b", 0)});
  CheckOptions options;
  options.rules[0].a = {{"Name=/(a+)+b/"}};
  EXPECT_TRUE(refused_with(check(model, options), "match limit"));
}

TEST(Selectors, KnowTheWordsThatTheIfcReaderKnows) {
  const std::vector<std::string> classes = testing::product_classes();
  EXPECT_EQ(selectable_classes(), classes);
  for (const std::string& attribute : selectable_attributes()) {
    const auto has_it = [&](std::string_view name) {
      return ifc::attribute_position(ifc::Schema::ifc2x3, spf::type_id(name), attribute) ||
             ifc::attribute_position(ifc::Schema::ifc4, spf::type_id(name), attribute) ||
             ifc::attribute_position(ifc::Schema::ifc4x3, spf::type_id(name), attribute);
    };
    EXPECT_TRUE(std::any_of(classes.begin(), classes.end(), has_it)) << attribute;
  }
}

TEST(SelectorErrors, AreOneLineWhateverTheSelectorHolds) {
  for (const char* text : {"IfcWall,\n?", "Name=/a\n[/", "Ifc\x1B[2J"}) {
    const Result<Selector> selector = Selector::parse(text);
    ASSERT_FALSE(selector) << text;
    EXPECT_EQ(selector.error().message.find_first_of("\n\x1B"), std::string::npos) << selector.error().message;
  }
}

}  // namespace
}  // namespace impinge::testing
