#include "impinge/threads/thread_pool.h"
#include "load/loading.h"
#include "mesh_file/little_endian.h"
#include "support/meshes.h"

namespace impinge::testing {

using namespace detail;

namespace {

TEST(Load, ConvertsUnits) {
  const std::string inch =
      "IFCCONVERSIONBASEDUNIT($,.LENGTHUNIT.,'inch',#40);#40=IFCMEASUREWITHUNIT(IFCRATIOMEASURE(0.0254),#4)";
  const std::string foot =
      "IFCCONVERSIONBASEDUNIT($,.LENGTHUNIT.,'foot',#41);#41=IFCMEASUREWITHUNIT(12,#42);#42=" + inch;
  const std::pair<std::string, double> cases[] = {
      {"IFCSIUNIT(*,.LENGTHUNIT.,.CENTI.,.METRE.)", 0.01}, {inch, 0.0254}, {foot, 0.3048}};
  for (const auto& [unit, metres] : cases) {
    const Model model = *load_texts({{"a.ifc", in_unit(wall_model(), unit)}});
    EXPECT_TRUE(fills_box(model.elements.at(0), Vec3{-1, -0.5, 0} * metres, Vec3{1, 0.5, 3} * metres));
  }
}

TEST(Load, TakesTheProjectsUnitsAndNotALibrarys) {
  const std::string library = "DATA;#40=IFCPROJECTLIBRARY('l',$,$,$,$,$,$,$,#41);#41=IFCUNITASSIGNMENT((#4));";
  const Model model = *load_texts({{"a.ifc", with_replaced(in_millimetres(wall_model()), "DATA;", library)}});
  EXPECT_NEAR(*model.elements.at(0).mesh.volume(), 6e-9, 1e-15);
}

TEST(Load, NeverGuessesAUnitInSilence) {
  const Model unstated = *load_texts({{"a.ifc", with_replaced(wall_model(), "((#3))", "(())")}});
  EXPECT_EQ(unstated.warnings, Strings{"a.ifc: it states no unit of length, so metres are assumed"});
  const std::string loop = "IFCCONVERSIONBASEDUNIT($,.LENGTHUNIT.,'x',#40);#40=IFCMEASUREWITHUNIT(2.,#3)";
  EXPECT_TRUE(refused_with(load_texts({{"a.ifc", in_unit(wall_model(), loop)}}), "a.ifc: #3 IfcConversionBasedUnit"));
  EXPECT_TRUE(refused_with(load_texts({{"a.ifc", with_replaced(wall_model(), "((#3))", "((#99))")}}), "#99"));
}

TEST(Load, KeepsPhysicalElementsAndListsWhatItCannotBuild) {
  const Model model = *load_texts({{"a.ifc", wall_model(R"(
#40=IFCSPACE('space',$,$,$,$,#10,#15);#41=IFCOPENINGELEMENT('opening',$,$,$,$,#10,#15);
#42=IFCANNOTATION('note',$,$,$,$,#10,#15);#43=IFCVIRTUALELEMENT('virtual',$,$,$,$,#10,#15);
#44=IFCGRID('grid',$,$,$,$,#10,#15);#45=IFCVENDORTHING('other',(1,2));#46=IFCVENDORPUMP('vendor',$,$,$,$,#10,#15);
#47=IFCSTAIR('whole',$,$,$,$,#10,$);#48=IFCRELAGGREGATES('r',$,$,$,#47,(#30));
#49=IFCBEAM('shapeless',$,$,$,$,#10,$);#50=IFCBEAM('dangling',$,$,$,$,#10,#99);#51=IFCBEAM($,$,$,$,$,#10,#15);)")}});
  EXPECT_EQ(keys_of(model.elements), (Strings{"wall", "vendor", "#51"}));
  ASSERT_EQ(keys_of(model.unchecked), (Strings{"shapeless", "dangling"}));
  EXPECT_EQ(model.unchecked[0].reason, "the file gives it no shape");
  EXPECT_EQ(model.unchecked[1].file, "a.ifc");
  EXPECT_TRUE(model.facts(model.elements[1]).is_a(model.elements[1], "IfcElement"));
}

TEST(Load, KeepsFeaturesAndProvisionsThatHaveABodyOfTheirOwn) {
  const Model model = *load_texts({{"a.ifc", with_replaced(wall_model(R"(
#40=IFCSURFACEFEATURE('marking',$,$,$,$,#10,#15);#41=IFCRELADHERESTOELEMENT('r',$,$,$,#30,(#40));
#42=IFCSURFACEFEATURE('tag',$,$,$,$,#10,$);#43=IFCSURFACEFEATURE('dangling',$,$,$,$,#10,#99);
#44=IFCVIRTUALELEMENT('provision',$,$,$,$,#10,#15,$,.PROVISIONFORVOID.);
#45=IFCVIRTUALELEMENT('boundary',$,$,$,$,#10,#15,$,.BOUNDARY.);#46=IFCPROJECTIONELEMENT('loose',$,$,$,$,#10,#15);
#47=IFCPROJECTIONELEMENT('built in',$,$,$,$,#10,#15);#48=IFCRELPROJECTSELEMENT('r',$,$,$,#30,#47);)"),
                                                           "'IFC4'", "'IFC4X3'")}});
  ASSERT_EQ(keys_of(model.elements), (Strings{"wall", "marking", "provision", "loose"}));
  EXPECT_EQ(keys_of(model.unchecked), Strings{"dangling"});
  EXPECT_EQ(model.link(model.elements[0], model.elements[1]), Link::covering);
}

TEST(Load, AProjectionStandsAloneIfItsHostHasOnlyAnAxis) {
  const Model model = *load_texts({{"a.ifc", wall_model(R"(#40=IFCSHAPEREPRESENTATION(#7,'Axis','Curve2D',());
#41=IFCPRODUCTDEFINITIONSHAPE($,$,(#40));#42=IFCWALL('layered',$,$,$,$,#10,#41);
#43=IFCRELAGGREGATES('r',$,$,$,#42,(#30));
#44=IFCPROJECTIONELEMENT('corbel',$,$,$,$,#10,#15);#45=IFCRELPROJECTSELEMENT('r',$,$,$,#42,#44);)")}});
  EXPECT_EQ(keys_of(model.elements), (Strings{"wall", "corbel"}));
  EXPECT_EQ(keys_of(model.unchecked), Strings{});
}

TEST(Load, AProjectionFromAProjectionStandsAlone) {
  const Model model = *load_texts({{"a.ifc", wall_model(R"(
#40=IFCPROJECTIONELEMENT('corbel',$,$,$,$,#10,#15);#41=IFCRELPROJECTSELEMENT('r',$,$,$,#30,#40);
#42=IFCPROJECTIONELEMENT('nib',$,$,$,$,#10,#15);#43=IFCRELPROJECTSELEMENT('r',$,$,$,#40,#42);)")}});
  EXPECT_EQ(keys_of(model.elements), (Strings{"wall", "nib"}));
}

TEST(Load, SeatsSayWhereAnElementMeetsItsHostAndItsNeighbours) {
  const std::string text = wall_model(R"(#40=IFCCARTESIANPOINT((5.,0.,0.));#41=IFCAXIS2PLACEMENT3D(#40,$,$);
#42=IFCLOCALPLACEMENT($,#41);#43=IFCSHAPEREPRESENTATION(#7,'Reference','SweptSolid',(#13));
#44=IFCPRODUCTDEFINITIONSHAPE($,$,(#43));#45=IFCOPENINGELEMENT('o',$,$,$,$,#10,#44);
#46=IFCRELVOIDSELEMENT('r',$,$,$,#30,#45);#47=IFCDOOR('door',$,$,$,$,#42,$);#48=IFCRELFILLSELEMENT('r',$,$,$,#45,#47);
#49=IFCMEMBER('frame',$,$,$,$,#42,#15);#50=IFCRELAGGREGATES('r',$,$,$,#47,(#49));
#51=IFCPIPESEGMENT('one',$,$,$,$,#10,#15);#52=IFCDISTRIBUTIONPORT('p',$,$,$,$,#42);#53=IFCRELNESTS('r',$,$,$,#51,(#52));
#54=IFCPIPESEGMENT('two',$,$,$,$,#10,#15);#55=IFCDISTRIBUTIONPORT('unplaced');
#56=IFCRELCONNECTSPORTTOELEMENT('r',$,$,$,#55,#54);#57=IFCRELCONNECTSPORTS('r',$,$,$,#52,#55,$);)");
  const Model model = *load_texts({{"a.ifc", text}});
  ASSERT_EQ(keys_of(model.elements), (Strings{"wall", "frame", "one", "two"}));
  const Seat& opening = model.elements[1].seats.at(0);
  const Aabb box = transformed(opening.box, opening.pose);
  EXPECT_EQ(opening.other, 30U);
  EXPECT_EQ(box.min, (Vec3{-6, -0.5, 0}));
  EXPECT_EQ(box.max, (Vec3{-4, 0.5, 3}));
  const Seat& port = model.elements[2].seats.at(0);
  EXPECT_EQ(port.other, 54U);
  EXPECT_EQ(port.pose.position, (Vec3{5, 0, 0}));
  EXPECT_TRUE(port.box.is_empty());
  EXPECT_TRUE(model.elements[0].seats.empty() && model.elements[3].seats.empty());
}

TEST(Load, EachAxisOfAMeshInMapCoordinatesHasItsOwnFloor) {
  std::string stl(80, ' ');
  mesh_file::store(stl, 1U);
  for (const float number : {0.F, 0.F, 0.F, 0x1p19F, 0.F, 0.F, 0.F, 0x1p22F, 0.F, 0.F, 0.F, 1.F})
    mesh_file::store(stl, number);
  const Element element = load_texts({{"a.stl", stl + std::string(2, '\0')}})->elements.at(0);
  EXPECT_EQ(element.precision_floor, 1);
  EXPECT_EQ(element.floor_by_axis, (Vec3{0.125, 1, 1e-6}));
  EXPECT_LT(element.mesh.options().precision, 0.001);
}

TEST(Load, NamesUtf16AsTheCause) {
  const std::pair<std::string, std::string> files[] = {{"a.ifc", wall_model()},
                                                       {"a.obj", seed_file("mesh_file/shapes.obj")},
                                                       {"a.stl", seed_file("mesh_file/text.stl")},
                                                       {"a.gltf", seed_file("mesh_file/scene.gltf")}};
  for (const auto& [name, text] : files) {
    std::string wide;
    for (const char c : text) wide += {c, '\0'};
    for (const char* mark : {"\xFF\xFE", ""})
      EXPECT_TRUE(refused_with(load_texts({{name, mark + wide}}), "UTF-16")) << name;
  }
}

TEST(Load, ListsAWholeWhosePartsAreNoElements) {
  const Model model = *load_texts({{"a.ifc", wall_model(R"(#40=IFCSTAIR('whole',$,$,$,$,#10,$);
#41=IFCANNOTATION('note',$,$,$,$,#10,#15);#42=IFCRELAGGREGATES('r',$,$,$,#40,(#41));)")}});
  EXPECT_EQ(keys_of(model.unchecked), Strings{"whole"});
}

TEST(Load, ListsWholesThatHoldOnlyThemselvesOrEachOther) {
  const Model model = *load_texts({{"a.ifc", wall_model(R"(
#40=IFCSTAIR('self',$,$,$,$,#10,$);#41=IFCRELAGGREGATES('r',$,$,$,#40,(#40));
#42=IFCSTAIR('one',$,$,$,$,#10,$);#43=IFCRELAGGREGATES('r',$,$,$,#42,(#44));
#44=IFCSTAIR('other',$,$,$,$,#10,$);#45=IFCRELAGGREGATES('r',$,$,$,#44,(#42));
#46=IFCSTAIR('outer',$,$,$,$,#10,$);#47=IFCRELAGGREGATES('r',$,$,$,#46,(#48));
#48=IFCSTAIR('inner',$,$,$,$,#10,$);#49=IFCRELAGGREGATES('r',$,$,$,#48,(#48,#30));)")}});
  EXPECT_EQ(keys_of(model.unchecked), (Strings{"self", "one", "other"}));
}

TEST(Load, AWholesClearanceGoesToItsFirstPartThatWasBuilt) {
  const Model model = *load_texts({{"a.ifc", wall_model(R"(
#40=IFCSHAPEREPRESENTATION(#7,'Clearance','SweptSolid',(#13));
#41=IFCPRODUCTDEFINITIONSHAPE($,$,(#40));#42=IFCELEMENTASSEMBLY('unit',$,$,$,$,#10,#41);
#43=IFCMEMBER('shapeless',$,$,$,$,#10,$);#44=IFCRELAGGREGATES('r',$,$,$,#42,(#43,#42,#30));)")}});
  ASSERT_EQ(keys_of(model.elements), Strings{"wall"});
  EXPECT_TRUE(model.elements[0].clearance.has_value());
}

TEST(Load, CountsAFileWithNoElementsAsDone) {
  LoadProgress last;
  ASSERT_TRUE(load_texts({{"a.ifc", with_replaced(wall_model(), "IFCWALL", "IFCSPACE")}, {"b.ifc", wall_model()}},
                         {.progress = [&](const LoadProgress& now) { last = now; }}));
  EXPECT_EQ(last.files_done, 2U);
}

TEST(Load, TellsRepeatedIdsApart) {
  const std::string twice = wall_model("#40=IFCWALL('wall',$,$,$,$,#10,#15);#20=IFCWALL('wall',$,$,$,$,#10,$);");
  const Model model = *load_texts({{"a.ifc", twice}, {"第1層/a.ifc", wall_model()}, {"Süd.IFC", wall_model()}});
  EXPECT_EQ(keys_of(model.elements), (Strings{"wall@a.ifc#2", "wall@a.ifc#3", "wall@a.ifc#4", "wall@Süd.IFC#1"}));
  EXPECT_EQ(keys_of(model.unchecked), Strings{"wall@a.ifc#1"});
  EXPECT_TRUE(mentions(model.warnings.at(0), "the id \"wall\" belongs to more than one element"));
}

TEST(Load, PrecisionFloorsFollowHowCoordinatesAreStored) {
  const Model model = *load_texts({{"b.stl", seed_file("mesh_file/binary.stl")},
                                   {"t.stl", seed_file("mesh_file/text.stl")},
                                   {"far.obj", "v 0 0 0\nv 1 0 0\nv 0 1048576 0\nf 1 2 3"}},
                                  {1024});
  EXPECT_EQ(model.elements.at(0).precision_floor, 0x1p-12);
  EXPECT_EQ(model.elements.at(1).precision_floor, 1e-6);
  EXPECT_EQ(model.elements.at(2).precision_floor, 0x1p-18);
  EXPECT_TRUE(fills_box(model.elements.at(0), {0, 0, 0}, {1024, 1024, 1024}));
}

TEST(Load, ListsMeshesThatCannotBeChecked) {
  const Model model = *load_texts({{"a.obj", seed_file("mesh_file/shapes.obj") + "o huge\nv 1e200 0 0\nf 1 2 -1"}});
  EXPECT_EQ(keys_of(model.elements), (Strings{"cube", "hook"}));
  EXPECT_EQ(keys_of(model.unchecked), (Strings{"huge", "wire"}));
}

TEST(Load, SaysWhatAFileReallyIs) {
  const std::array<std::string, 3> cases[] = {
      {"a.ifc", "", "a.ifc: the file is empty"},
      {"a.stl", std::string(200, '\0'), "only zeros"},
      {"a.obj", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer"},
      {"a.glb", "\n<!DOCTYPE html><html>", "web page"},
      {"a.ifc", "AC1032", "DWG drawing; export IFC"},
      {"a.RVT", "x", "export IFC from Revit"},
      {"a.nwd", "x", "Navisworks"},
      {"a.ifc", "<?xml version=\"1.0\"?><ifcXML>", "ifcXML"},
      {"a.ifc", "v 0 0 0", "line 1: this is no IFC file"},
      {"a.stl", wall_model(), "this is an IFC or STEP file"},
      {"a.stp", "ISO-10303-21;HEADER;FILE_SCHEMA(('AP242'));ENDSEC;DATA;ENDSEC;END-ISO-10303-21;",
       "\"AP242\", not IFC"},
      {"a.txt", "x", "this kind of file is not read"}};
  for (const auto& [name, content, cause] : cases) {
    EXPECT_TRUE(refused_with(load_texts({{"good.ifc", wall_model()}, {name, content}}), cause));
  }
}

TEST(Load, UnpacksArchivesAndTrustsNothingInThem) {
  const std::string archive = seed_file("ifc/wall.ifczip");
  EXPECT_EQ(keys_of(load_texts({{"a.IFCZIP", archive}})->elements), Strings{"wall"});

  // The offsets are those of a field in the entry's own header; the table of contents has it two bytes later.
  const auto with_field = [&](std::size_t offset, auto value) {
    std::string bytes;
    mesh_file::store(bytes, value);
    std::string changed = archive;
    changed.replace(offset, bytes.size(), bytes).replace(archive.find("PK\1\2") + offset + 2, bytes.size(), bytes);
    return load_texts({{"a.ifczip", changed}});
  };
  EXPECT_TRUE(refused_with(with_field(8, std::uint16_t{9}), "in \"wall.ifc\": it is compressed with Deflate64"));
  EXPECT_TRUE(refused_with(with_field(6, std::uint16_t{1}), "encrypted"));
  EXPECT_TRUE(refused_with(with_field(14, 1U), "damaged"));
  EXPECT_TRUE(refused_with(with_field(22, 10U), "damaged"));
  EXPECT_TRUE(refused_with(with_field(22, 3'000'000'000U), "past the limit"));
  EXPECT_TRUE(refused_with(load_texts({{"a.ifczip", archive.substr(0, 300)}}), "cut short"));
  EXPECT_TRUE(
      refused_with(load_texts({{"a.ifczip", with_replaced(archive, "wall.ifc", "wall.txt")}}), "holds no .ifc"));
}

TEST(Load, GivesTheSameModelOnAnyThreads) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"a.ifc", seed_file("ifc/facts.ifc")}, {"b.glb", seed_file("mesh_file/scene.glb")}, {"c.ifc", wall_model()}};
  LoadProgress last;
  const Model serial = *load_texts(files);
  const Model parallel = *load_texts(files, {.progress = [&](const LoadProgress& now) { last = now; }}, ThreadPool(4));
  EXPECT_EQ(last.files_done, 3U);
  ASSERT_EQ(keys_of(serial.elements), keys_of(parallel.elements));
  for (std::size_t i = 0; i < serial.elements.size(); ++i) {
    EXPECT_EQ(serial.elements[i].pose, parallel.elements[i].pose);
    EXPECT_EQ(serial.elements[i].mesh.triangles(), parallel.elements[i].mesh.triangles());
  }
}

TEST(Load, StopsWhenAsked) {
  struct Stopping : Executor {
    bool stop_requested() const override { return true; }
  };
  EXPECT_EQ(load_texts({{"a.ifc", wall_model()}}, {}, Stopping()).error().code, ErrorCode::stopped);
}

TEST(ModelInMemory, HasSourcesKeysAndLabelsAsFacts) {
  const Mesh cube = *Mesh::create(box_triangles({0, 0, 0}, {1, 1, 1}));
  const Model model = make_model(
      {make_element("a", cube, {}, "one"), make_element("a", cube, {}, "two"), make_element("b", cube, {}, "one")});
  EXPECT_EQ(keys_of(model.elements), (Strings{"a@one#1", "b", "a@two#1"}));
  EXPECT_EQ(model.sources.size(), 2U);
  EXPECT_EQ(model.facts(model.elements[1]).attribute(model.elements[1], "Name"), "b");
  EXPECT_FALSE(model.link(model.elements[0], model.elements[1]));
}

TEST(Load, TellsDegreesFromTheArcsWhereRadiansAreClaimed) {
  const auto quarter_disc = [](const std::string& end) {
    return *load_texts({{"a.ifc", with_replaced(wall_model(R"(#40=IFCCIRCLE(#9,2.);
#41=IFCTRIMMEDCURVE(#40,(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE()" +
                                                           end + ")),.T.,.PARAMETER.);"),
                                                "IFCRECTANGLEPROFILEDEF(.AREA.,$,$,2.,1.)",
                                                "IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,#41)")}});
  };
  const Model in_radians = quarter_disc("1.5707963267948966");
  const Model in_degrees = quarter_disc("90.");
  EXPECT_TRUE(fills_box(in_radians.elements.at(0), {0, 0, 0}, {2, 2, 3}));
  EXPECT_TRUE(fills_box(in_degrees.elements.at(0), {0, 0, 0}, {2, 2, 3}));
  EXPECT_EQ(in_radians.warnings.size(), 0U);
  EXPECT_EQ(in_degrees.warnings.size(), 1U);
}

TEST(Load, ASolidInAContextCalledPlanIsABodyIfThatHasThreeDimensions) {
  const std::string unnamed = with_replaced(wall_model(), "'Body'", "$");
  EXPECT_EQ(load_texts({{"a.ifc", with_replaced(unnamed, "$,'Model',3", "'Plan','Design',3")}})->elements.size(), 1U);
  EXPECT_EQ(load_texts({{"a.ifc", with_replaced(unnamed, "$,'Model',3", "$,'Plan',2")}})->unchecked.size(), 1U);
}

}  // namespace
}  // namespace impinge::testing
