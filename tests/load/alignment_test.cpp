#include "load/loading.h"

namespace impinge::testing {
namespace {

/// `numbers` start at the eastings. The map is in metres unless `unit` is `$`.
std::string mapped_wall(const std::string& numbers, const std::string& entity = "IFCMAPCONVERSION",
                        const std::string& unit = "#4") {
  return wall_model("#40=IFCPROJECTEDCRS('EPSG:25832',$,$,$,$,$," + unit + ");#41=" + entity + "(#7,#40," + numbers +
                    ");");
}

/// The second file's wall, beside a first that is at (500000, 5400000, 100) on the map.
Element aligned_wall(const std::string& second, Alignment alignment = Alignment::automatic) {
  return load_texts({{"a.ifc", mapped_wall("500000.,5400000.,100.,$,$,$")}, {"b.ifc", second}}, {1, alignment})
      ->elements.at(1);
}

TEST(Alignment, MovesAndTurnsIntoTheFirstFilesFrameAndSaysSo) {
  const Model model = *load_texts({{"a.ifc", mapped_wall("500000.,5400000.,100.,0.,2.,$")},
                                   {"b.ifc", mapped_wall("500010.,5400020.,101.,1.,0.,1.")}});
  EXPECT_TRUE(fills_box(model.elements.at(0), {-1, -0.5, 0}, {1, 0.5, 3}));
  EXPECT_TRUE(fills_box(model.elements.at(1), {19.5, -11, 1}, {20.5, -9, 4}));
  EXPECT_TRUE(mentions(model.warnings.at(0), "b.ifc: brought into the frame of a.ifc"));
  EXPECT_TRUE(mentions(model.warnings.at(0), "moved by (20, -10, 1) m, turned by -90°"));
}

TEST(Alignment, EqualConversionsChangeNoBit) {
  const std::string text = mapped_wall("500000.1,5400000.7,100.,0.6,0.8,0.9996");
  const Model model = *load_texts({{"a.ifc", text}, {"b.ifc", text}});
  EXPECT_EQ(model.elements.at(0).pose, model.elements.at(1).pose);
}

TEST(Alignment, Scales) {
  EXPECT_TRUE(
      fills_box(aligned_wall(mapped_wall("500010.,5400000.,100.,$,$,0.99")), {9.01, -0.495, 0}, {10.99, 0.495, 2.97}));
  EXPECT_TRUE(fills_box(aligned_wall(mapped_wall("500000.,5400000.,100.,0.,1.,1.,2.,3.,4.", "IFCMAPCONVERSIONSCALED")),
                        {-1.5, -2, 0}, {1.5, 2, 12}));
}

TEST(Alignment, ScaleMayHoldTheChangeOfUnitOrNot) {
  for (const std::string& text :
       {mapped_wall("500010.,5400000.,100.,$,$,0.001"), mapped_wall("500010.,5400000.,100.,$,$,$"),
        mapped_wall("500010.,5400000.,100.,$,$,1000."),
        mapped_wall("500010.,5400000.,100.,$,$,0.001", "IFCMAPCONVERSION", "$"),
        mapped_wall("500010000.,5400000000.,100000.,$,$,1.", "IFCMAPCONVERSION", "$")}) {
    EXPECT_TRUE(fills_box(aligned_wall(in_millimetres(text)), {9.999, -0.0005, 0}, {10.001, 0.0005, 0.003}));
  }
}

TEST(Alignment, ReadsRigidOperationsAndIfc2x3PropertySets) {
  const std::string rigid =
      mapped_wall("IFCLENGTHMEASURE(500010.),IFCLENGTHMEASURE(5400000.),100.", "IFCRIGIDOPERATION");
  const std::string in_set = wall_model(R"(#40=IFCPROPERTYSET('s',$,'ePSet_MapConversion',$,(#41,#42,#43));
#41=IFCPROPERTYSINGLEVALUE('Eastings',$,IFCLENGTHMEASURE(500010.),$);
#42=IFCPROPERTYSINGLEVALUE('Northings',$,IFCLENGTHMEASURE(5400000.),$);
#43=IFCPROPERTYSINGLEVALUE('OrthogonalHeight',$,IFCLENGTHMEASURE(100.),$);)");
  for (const std::string& text : {rigid, with_replaced(in_set, "'IFC4'", "'IFC2X3'")}) {
    EXPECT_TRUE(fills_box(aligned_wall(text), {9, -0.5, 0}, {11, 0.5, 3}));
  }
}

TEST(Alignment, TheConversionStartsAtTheContextsOrigin) {
  const std::string text =
      with_replaced(mapped_wall("500000.,5400000.,100.,$,$,$"), "1.E-05,#9,$);",
                    "1.E-05,#50,$);#50=IFCAXIS2PLACEMENT3D(#51,$,$);#51=IFCCARTESIANPOINT((5.,0.,0.));");
  EXPECT_TRUE(fills_box(aligned_wall(text), {-6, -0.5, 0}, {-4, 0.5, 3}));
}

TEST(Alignment, ScaleYAndScaleZAreScalesAndTheSubtypesAreFactors) {
  const std::string start = "500000.,5400000.,100.,$,$,";
  for (const std::string& text : {mapped_wall(start + "0.001,0.00102,0.00103"),
                                  mapped_wall(start + "0.001,1.,1.02,1.03", "IFCMAPCONVERSIONSCALED"),
                                  mapped_wall(start + "1.,0.001,0.00102,0.00103", "IFCMAPCONVERSIONSCALED")}) {
    EXPECT_TRUE(fills_box(aligned_wall(in_millimetres(text)), {-0.001, -0.00051, 0}, {0.001, 0.00051, 0.00309}));
  }
}

std::string wall_with_world_origin(const std::string& point) {
  return with_replaced(wall_model(), "1.E-05,#9,$);",
                       "1.E-05,#50,$);#50=IFCAXIS2PLACEMENT3D(#51,$,$);#51=IFCCARTESIANPOINT((" + point + "));");
}

TEST(Alignment, TheWorldCoordinateSystemIsTheModelsAndNotAPlans) {
  const std::string text = with_replaced(wall_with_world_origin("5.,0.,0."),
                                         "#7=", "#60=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Plan',3,$,#9,$);#7=");
  EXPECT_EQ(load_texts({{"a.ifc", text}})->sources[0].world_origin.position, (Vec3{5, 0, 0}));
}

TEST(Alignment, WorldCoordinateSystemsCountUnlessTheyWouldPartTheFiles) {
  const std::string first = wall_with_world_origin("100.,0.,0.");
  const Model near = *load_texts({{"a.ifc", first}, {"b.ifc", wall_with_world_origin("101.,0.,0.")}});
  EXPECT_TRUE(fills_box(near.elements.at(0), {-1, -0.5, 0}, {1, 0.5, 3}));
  EXPECT_TRUE(fills_box(near.elements.at(1), {0, -0.5, 0}, {2, 0.5, 3}));
  EXPECT_TRUE(mentions(near.warnings.at(0), "b.ifc: brought into the frame of a.ifc by the world coordinate systems"));
  const Model far = *load_texts({{"a.ifc", first}, {"b.ifc", wall_model()}});
  EXPECT_TRUE(fills_box(far.elements.at(1), {-1, -0.5, 0}, {1, 0.5, 3}));
  EXPECT_TRUE(mentions(far.warnings.at(0), "would not if it were moved by (-100, 0, 0) m"));
  EXPECT_TRUE(fills_box(aligned_wall(wall_with_world_origin("500010.,5400000.,100."), Alignment::map), {9, -0.5, 0},
                        {11, 0.5, 3}));
}

TEST(Alignment, AFileTakesItsOwnUnitPlacementAndDiscipline) {
  LoadOptions options;
  options.sources = {
      {"elsewhere/b.ifc", 2, {{0, 0, 1}, {0, 0, 1, 1}}, Discipline::piping}, {"c.obj", 0.001}, {"d.obj", 1}};
  const Model model = *load_texts({{"a.ifc", wall_model()},
                                   {"b.ifc", in_millimetres(wall_model())},
                                   {"c.obj", "v 0 0 0\nv 1000 0 0\nv 0 1000 0\nf 1 2 3"}},
                                  options);
  EXPECT_TRUE(fills_box(model.elements.at(0), {-1, -0.5, 0}, {1, 0.5, 3}));
  EXPECT_TRUE(fills_box(model.elements.at(1), {-1, -2, 1}, {1, 2, 7}));
  EXPECT_TRUE(fills_box(model.elements.at(2), {}, {1, 1, 0}));
  EXPECT_EQ(model.sources[1].discipline, Discipline::piping);
  EXPECT_FALSE(model.sources[0].discipline);
  EXPECT_TRUE(mentions(model.warnings.at(0), "d.obj is not among the models"));
  options.sources[0].unit = -1;
  EXPECT_TRUE(refused_with(load_texts({{"b.ifc", wall_model()}}, options), "b.ifc: its unit must be"));
}

TEST(Alignment, EachGroupIsPlacedAsItWouldBeAlone) {
  const ScratchFolder folder;
  const std::vector paths = {
      folder.write("a.ifc", mapped_wall("0.,0.,0.,$,$,$")), folder.write("b.ifc", mapped_wall("10.,0.,0.,0.,1.,$")),
      folder.write("c.ifc", mapped_wall("30.,5.,0.,$,$,$")), folder.write("d.ifc", wall_model())};
  const std::vector<std::vector<std::size_t>> wanted = {{0, 1}, {3, 1, 2}, {2, 3}, {1, 2}, {3}};
  std::vector<std::vector<std::size_t>> groups = wanted;
  const Model model = *load_model_groups(paths, groups);
  EXPECT_EQ(model.sources.size(), 6U);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::vector<std::filesystem::path> own;
    for (const std::size_t file : wanted[group]) own.push_back(paths[file]);
    const Model alone = *load_model(own);
    for (std::size_t i = 0; i < own.size(); ++i)
      EXPECT_EQ(model.elements.at(groups[group][i]).pose, alone.elements.at(i).pose);
  }
}

TEST(Alignment, CanBeOverridden) {
  EXPECT_TRUE(fills_box(aligned_wall(mapped_wall("1.,2.,3.,$,$,$"), Alignment::local), {-1, -0.5, 0}, {1, 0.5, 3}));
  EXPECT_TRUE(fills_box(aligned_wall(wall_model()), {-1, -0.5, 0}, {1, 0.5, 3}));
  EXPECT_TRUE(
      fills_box(aligned_wall(wall_model(), Alignment::map), {-500001, -5400000.5, -100}, {-499999, -5399999.5, -97}));
}

TEST(Alignment, WarnsOfWhatItCannotKnow) {
  const std::string first = mapped_wall("500000.,5400000.,100.,$,$,$");
  const auto warning = [&](const std::string& second) {
    return load_texts({{"a.ifc", first}, {"b.ifc", second}})->warnings.at(0);
  };
  EXPECT_TRUE(mentions(warning(wall_model()), "b.ifc: it has no map conversion"));
  EXPECT_TRUE(mentions(warning(with_replaced(first, "25832", "25833")), "taken to be the same map"));
  EXPECT_TRUE(mentions(warning(mapped_wall("$,$,$,$,$,$")), "#41 IfcMapConversion is no usable map conversion"));
}

}  // namespace
}  // namespace impinge::testing
