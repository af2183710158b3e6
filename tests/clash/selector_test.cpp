#include "clash/select/selector.h"

#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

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
  EXPECT_EQ(selected("IfcTypeProduct, IfcProduct, location=Hall"), (Names{"pipe", "elbow"}));
  EXPECT_EQ(selected("IfcWall, !IfcTypeProduct, !IfcElementType"), Names{"wall"});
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

TEST(Selector, AnAccentMayBeSavedApartFromItsLetter) {
  EXPECT_EQ(selected("Name*=Wa\u0308nd, Name=/Wa\u0308/"), Names{"wall"});
  EXPECT_EQ(selected_in(make_model({site_beam("e\u0301", 0)}), "Name=\u00E9").size(), 1U);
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
      {"query:z>3", "is no key or attribute"},
      {"query:contaner.Name=x", R"(did you mean "container"?)"},
      {"query:material.Pset_MaterialCommon.MassDensity>1", "are not read"},
      {"IfcWall /* IfcSlab", "column 9: the comment is not closed"},
      {"IfcWall + /* IfcSlab", "column 11: the comment is not closed"},
      {"IfcMaterial", "is not a class of elements"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(refused_with(Selector::parse(text), words)) << text;
}

TEST(Selector, AnExpressionThatRunsAwayIsAnErrorAndNoMiss) {
  const Model model = make_model({site_beam(std::string(60, 'a') + "!b", 0)});
  CheckOptions options;
  options.rules[0].a = {{"Name=/(a+)+b/"}};
  EXPECT_TRUE(refused_with(check(model, options), "match limit"));
}

TEST(Selector, CommentsAndATrailingPlusChangeNothing) {
  for (const char* text :
       {"IfcWall +", "IfcWall/* , IfcDoor */", "/* a */ IfcWall + /* b\n */", "Tag /**/ = /**/ W-1/* \" */",
        "Pset_WallCommon.LoadBearing=TRUE+", R"(IfcWall, Name!="/* x */")"}) {
    EXPECT_EQ(selected(text), Names{"wall"}) << text;
  }
}

TEST(Selector, QueriesFollowAPathOfKeys) {
  for (const char* text :
       {R"(query:"/Pset_.*Common/.LoadBearing"=TRUE)", R"(query:"\"Qto\"./H.ight/"=3)", "query:/Q.o/.Height=3",
        "query:material.Name=Layers", "query:materials.Name=Brick", "query:mats.0.Category=Masonry",
        "query:material.item.Material.Name=Brick", "query:mat.i.0.LayerThickness>0.25",
        "query:material.item.LayerThickness.0<1", "query:material.class=IfcMaterialLayerSet",
        "query:type.Pset_WallCommon.LoadBearing=FALSE", "query:type!=NULL", "query:type.predefined_type=SHEAR",
        "query:Pset_WallCommon.Status.count=2", "query:Pset_WallCommon.Status.1=TEMPORARY",
        "query:classification.Identification=21.1", "query:classification.ReferencedSource.Name=Walls",
        "query:id=30"}) {
    EXPECT_EQ(selected(text), Names{"wall"}) << text;
  }
  for (const char* text : {"query:material.Name=Brick", "query:Pset_WallCommon.Status.2!=NULL", "query:zone.count>0",
                           "query:classification.Identification=21.10", "query:own.thing=1"}) {
    EXPECT_EQ(selected(text), Names{}) << text;
  }
  EXPECT_EQ(selected("query:container.Name=Hall"), (Names{"pipe", "elbow"}));
  EXPECT_EQ(selected(R"(query:container.Name="Level 1", query:storey.Elevation=0)").size(), 5U);
  EXPECT_EQ(selected("query:parent.parent.Tag=W-1 + query:group.count=2"), (Names{"door", "pipe"}));
}

Model site_with(const std::string& more) {
  return load_site("more.ifc", with_replaced(seed_file("ifc/facts.ifc"), "/* Properties */", more));
}

TEST(Selector, AnOccurrenceOverridesItsTypeInEachClassificationSystem) {
  const std::string own =
      "#90=IFCCLASSIFICATION($,$,$,'Other');#92=IFCRELASSOCIATESCLASSIFICATION('r',$,$,$,(#30),#91);";
  const Model same = site_with(own + "#91=IFCCLASSIFICATIONREFERENCE($,'21.2',$,#65);");
  const Model other = site_with(own + "#91=IFCCLASSIFICATIONREFERENCE($,'A',$,#90);");
  EXPECT_EQ(selected_in(same, "classification=21.2, classification!=21.1"), Names{"wall"});
  EXPECT_EQ(selected_in(other, "classification=A, classification=21.1"), Names{"wall"});
}

TEST(Selector, APartAnswersForItsWholes) {
  const Model model = site_with(R"(#90=IFCBUILDINGELEMENTPART('core',$,'Core',$,$,#10,#15);
#91=IFCBUILDINGELEMENTPART('render',$,'Render',$,$,#10,#15);#92=IFCRELAGGREGATES('r',$,$,$,#30,(#90,#91));
#93=IFCPROPERTYSET('s',$,'Pset_WallCommon',$,(#71));#94=IFCRELDEFINESBYPROPERTIES('r',$,$,$,(#91),#93);
#95=IFCRELASSOCIATESMATERIAL('r',$,$,$,(#91),#56);#96=IFCRELNESTS('r',$,$,$,#30,(#37));)");
  for (const char* text : {"IfcWall", "Tag=W-1", R"(type="Cavity 300")", "Pset_WallCommon.FireRating=F90",
                           "classification=21.1", "query:class=IfcWall"}) {
    EXPECT_EQ(selected_in(model, text), (Names{"wall", "core", "render"})) << text;
  }
  for (const char* text : {"IfcWall, Pset_WallCommon.LoadBearing=TRUE", "material=Brick", "IfcWall, Name!=Render"}) {
    EXPECT_EQ(selected_in(model, text), (Names{"wall", "core"})) << text;
  }
  EXPECT_EQ(selected_in(model, "IfcBuildingElementPart, !IfcWall"), Names{});
  EXPECT_EQ(selected("Name=Roof"), (Names{"chord", "purlin"}));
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
