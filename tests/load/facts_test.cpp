#include "load/loading.h"

namespace impinge::testing {
namespace {

class FactsOfIfc : public ::testing::Test {
 protected:
  const Element& element(std::string_view id) const {
    return *std::find_if(model.elements.begin(), model.elements.end(),
                         [&](const Element& each) { return each.id == id; });
  }
  const Facts& facts() const { return *model.sources[0].facts; }
  std::optional<Link> link(std::string_view a, std::string_view b) const {
    EXPECT_EQ(model.link(element(a), element(b)), model.link(element(b), element(a)));
    return model.link(element(a), element(b));
  }
  void change(std::string_view from, std::string_view to) {
    model = *load_texts({{"a.ifc", with_replaced(text, from, to)}});
  }
  void SetUp() override {
    ASSERT_EQ(keys_of(model.elements), (Strings{"wall", "door", "chord", "purlin", "pipe", "elbow", "lagging"}));
  }

  std::string text = seed_file("ifc/facts.ifc");
  Model model = *load_texts({{"a.ifc", text}});
};

TEST_F(FactsOfIfc, ClassesAndAttributes) {
  const Element& wall = element("wall");
  EXPECT_EQ(wall.name, "Wänd ä '1'");
  EXPECT_EQ(element("pipe").type, "IfcPipeSegment");
  for (const char* name : {"ifcwall", "IfcBuildingElement", "IfcBuiltElement", "IfcProduct"})
    EXPECT_TRUE(facts().is_a(wall, name));
  EXPECT_FALSE(facts().is_a(wall, "IfcWallStandardCase"));
  EXPECT_FALSE(facts().is_a(element("pipe"), "IfcBuiltElement"));
  EXPECT_EQ(facts().attribute(wall, "Tag"), "W-1");
  EXPECT_EQ(facts().attribute(wall, "PredefinedType"), "SHEAR");
  EXPECT_EQ(facts().attribute(element("door"), "PredefinedType"), "Hatch");
  EXPECT_EQ(facts().attribute(element("door"), "OverallHeight"), "2.5");
  EXPECT_FALSE(facts().attribute(wall, "OverallHeight"));
  EXPECT_EQ(facts().type_name(wall), "Cavity 300");
  EXPECT_EQ(facts().type_class(wall), "IfcWallType");
  EXPECT_EQ(facts().type_id(element("door")), "");
}

TEST_F(FactsOfIfc, TheTypesPredefinedTypeComesFirst) {
  text = with_replaced(text, "'W-1',$", "'W-1',.PARAPET.");
  const auto with_type = [&](std::string_view ending) {
    change("$,.SHEAR.", ending);
    return facts().attribute(element("wall"), "PredefinedType");
  };
  EXPECT_EQ(with_type("$,.SHEAR."), "SHEAR");
  EXPECT_EQ(with_type("'Cavity',.USERDEFINED."), "Cavity");
  EXPECT_EQ(with_type("$,.USERDEFINED."), "PARAPET");
  EXPECT_EQ(with_type("'Cavity',.NOTDEFINED."), "PARAPET");
  change(".USERDEFINED.", "$");
  EXPECT_EQ(facts().attribute(element("door"), "PredefinedType"), "Hatch");
}

TEST_F(FactsOfIfc, PlacesAreFoundThroughAssembliesHostsAndSpaces) {
  for (const Element& each : model.elements) EXPECT_EQ(facts().storey(each), "Level 1") << each.id;
  EXPECT_EQ(facts().container(element("pipe"), "IfcSpace"), "Hall");
  EXPECT_EQ(facts().locations(element("chord")), (Strings{"Level 1", "storey", "Block A", "building"}));
  EXPECT_EQ(facts().parents(element("door")),
            (Strings{"opening", "Wänd ä '1'", "wall", "Level 1", "storey", "Block A", "building"}));
}

TEST_F(FactsOfIfc, MaterialsGroupsAndClassifications) {
  EXPECT_EQ(facts().materials(element("wall")), (Strings{"Brick", "Masonry"}));
  EXPECT_EQ(facts().materials(element("chord")), Strings{"S355"});
  EXPECT_EQ(facts().systems(element("pipe")), Strings{"Heating"});
  EXPECT_EQ(facts().groups(element("pipe")), (Strings{"Heating", "system", "Phase 2", "group"}));
  EXPECT_EQ(facts().classifications(element("wall")), (Strings{"21.1", "Outer walls", "21", "Walls"}));
}

TEST_F(FactsOfIfc, OwnPropertiesOverrideTheTypes) {
  using Row = std::pair<std::string, PropertyValue>;
  std::vector<Row> rows;
  for (const Property& each : facts().properties(element("wall")))
    rows.emplace_back(each.set + '.' + each.name, each.value);
  const std::vector<Row> wanted = {{"Pset_WallCommon.LoadBearing", true},
                                   {"Pset_WallCommon.Status", "NEW"},
                                   {"Pset_WallCommon.Status", "TEMPORARY"},
                                   {"Pset_WallCommon.Finish.Colour", {}},
                                   {"Qto.Height", 3.0},
                                   {"Pset_WallCommon.FireRating", "F90"}};
  EXPECT_TRUE(rows == wanted);
}

TEST_F(FactsOfIfc, OnlyStatedRelationsLink) {
  EXPECT_EQ(link("wall", "door"), Link::filling);
  EXPECT_EQ(link("chord", "purlin"), Link::assembly);
  EXPECT_EQ(link("pipe", "elbow"), Link::port);
  EXPECT_EQ(link("pipe", "lagging"), Link::covering);
  EXPECT_FALSE(link("elbow", "lagging"));
  EXPECT_FALSE(link("wall", "purlin"));
  const Model twice = *load_texts({{"a.ifc", text}, {"b.ifc", text}});
  EXPECT_FALSE(twice.link(twice.elements[0], twice.elements[8]));
}

TEST_F(FactsOfIfc, AStoreyIsNoAssembly) {
  change("#21,(#22));", "#21,(#22,#30,#39));");
  EXPECT_FALSE(link("wall", "lagging"));
}

TEST_F(FactsOfIfc, LoopsEnd) {
  change("#33,(#35));", "#33,(#35,#34));");
  EXPECT_EQ(link("chord", "purlin"), Link::assembly);
  change("#21,(#22));", "#22,(#22));");
  EXPECT_EQ(facts().locations(element("pipe")), (Strings{"Hall", "space"}));
  change("'Walls',$", "'Walls',#66");
  EXPECT_EQ(facts().classifications(element("wall")).size(), 4U);
}

}  // namespace
}  // namespace impinge::testing
