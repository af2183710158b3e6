#include "impinge/mesh_file/mesh_file.h"

#include <algorithm>
#include <limits>

#include "impinge/base/aabb.h"
#include "mesh_file/formats.h"
#include "mesh_file/little_endian.h"
#include "support/meshes.h"
#include "support/random.h"
#include "support/scratch_folder.h"
#include "support/texts.h"

namespace impinge::testing {

using namespace detail;

namespace {

using mesh_file::parse;

double signed_volume(const TriangleMesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += determinant({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
  return sum / 6;
}

double area_of(const TriangleMesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    sum += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]));
  }
  return sum / 2;
}

std::vector<std::string> names_in(const Result<MeshFile>& content) {
  std::vector<std::string> names;
  for (const MeshInstance& instance : content->instances) names.push_back(instance.name);
  return names;
}

/// The corners of an instance's triangles, where they stand.
std::vector<Vec3> corners_of(const MeshFile& content, std::size_t instance) {
  const TriangleMesh& mesh = content.meshes[content.instances[instance].mesh];
  std::vector<Vec3> corners;
  for (const TriangleIndices& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle)
      corners.push_back(to_world(content.instances[instance].pose, mesh.vertices[corner]));
  }
  return corners;
}

bool has_corner(const MeshFile& content, std::size_t instance, const Vec3& point) {
  const std::vector<Vec3> corners = corners_of(content, instance);
  return std::any_of(corners.begin(), corners.end(),
                     [&](const Vec3& corner) { return length(corner - point) < 1e-12; });
}

using Names = std::vector<std::string>;
const std::string three_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST(Obj, ReadsObjectsConcaveFacesAndRelativeIndices) {
  const std::string text = seed_file("mesh_file/shapes.obj");
  for (const std::string& saved :
       {text, "\xEF\xBB\xBF" + with_replaced(text, "\n", "\r\n"), with_replaced(text, "\n", "\r"),
        with_replaced(text, " ", " \t"), text.substr(0, text.size() - 1)}) {
    const Result<MeshFile> content = parse(saved, "SHAPES.OBJ");
    ASSERT_TRUE(content) << content.error().message;
    ASSERT_EQ(names_in(content), (Names{"cube", "hook"}));
    EXPECT_NEAR(signed_volume(content->meshes[0]), 1, 1e-12);
    EXPECT_NEAR(area_of(content->meshes[1]), 3, 1e-12);
    ASSERT_EQ(content->skipped.size(), 1U);
    EXPECT_EQ(content->skipped[0].name, "wire");
  }
}

TEST(Obj, GroupsStandInForObjects) {
  const auto content =
      parse(three_vertices + "f 1 2 3\ng Tr\xE4ger 1\nf 1 2 3\ng Tr\xF6ger 1\nf 1 2 3\ng Tr\xE4ger 1\nf 3 2 1\n",
            "x/plain.obj");
  ASSERT_EQ(names_in(content), (Names{"plain", "Tr\uFFFDger 1", "Tr\uFFFDger 1"}));
  EXPECT_EQ(content->meshes[1].triangles.size(), 2U);
  EXPECT_EQ(names_in(parse("o a\nf 1 2 3\no a\nf 1 2 3\n" + three_vertices, "a.obj")), (Names{"a", "a"}));
}

TEST(Obj, AnyStatementMayBeWrapped) {
  const std::string text =
      "# from C:\\work\\\nv 0 0 0 \\\n1\nmtllib C:\\work\\\nv 1 0 0 # and \\\nv 0 \\\n1 0\nvn 0 0\\\n1\n"
      "g left \\\nwall\nf 1 \\\n2 3 # last \\\no guide\ncurv 0 1 1 \\\n2 \\\n3\nend \\";
  for (const std::string& saved : {text, with_replaced(text, "\n", "\r\n")}) {
    const Result<MeshFile> content = parse(saved, "a.obj");
    ASSERT_TRUE(content) << content.error().message;
    ASSERT_EQ(names_in(content), Names{"left wall"});
    EXPECT_EQ(content->meshes[0].vertices, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
    EXPECT_EQ(content->skipped.at(0).name, "guide");
  }
}

TEST(Obj, RefusesBadInputByLine) {
  const std::pair<const char*, const char*> cases[] = {{"v nan 0 0", "line 4: \"nan\" is not a finite"},
                                                       {"v 1e999 0 0", "line 4: \"1e999\" is not a finite"},
                                                       {"v 1,5 0 0", "decimals with a point"},
                                                       {"v 1 2\n", "line 4: a vertex needs three"},
                                                       {"v 1 2", "line 4: the file is cut short"},
                                                       {"f 1 2", "line 4: a face needs"},
                                                       {"f 1 2 4\nf 1 2 3", "line 4: a face uses vertex 4"},
                                                       {"f 1 2 4294967297", "line 4: a face uses vertex 4294967297"},
                                                       {"f 0 1 2", "line 4: \"0\" is not"},
                                                       {"f -1 -2 -4", "line 4: the index \"-4\""},
                                                       {"{\"a\": 1}", "is no OBJ statement"},
                                                       {"", "without any face"}};
  for (const auto& [line, cause] : cases) EXPECT_TRUE(refused_with(parse(three_vertices + line, "a.obj"), cause));
}

TEST(Stl, ReadsTextAndBinaryThatBeginsWithSolid) {
  const std::string text = seed_file("mesh_file/text.stl");
  const Result<MeshFile> binary = parse(seed_file("mesh_file/binary.stl"), "corner.stl");
  EXPECT_NEAR(signed_volume(binary->meshes[0]), 1.0 / 6, 1e-12);
  EXPECT_EQ(binary->instances[0].name, "corner");
  EXPECT_EQ(binary->instances[0].largest_single, 1);
  for (const std::string& saved : {text, with_replaced(text, "normal 0 0 0", "NORMAL nan nan nan"),
                                   "\xEF\xBB\xBF" + with_replaced(text, "\n", "\r\n")}) {
    EXPECT_EQ(parse(saved, "a.stl")->meshes, binary->meshes);
    EXPECT_EQ(parse(saved, "a.stl")->instances[0].largest_single, 0);
  }
  EXPECT_EQ(parse(text + text, "a.stl")->meshes[0].triangles.size(), 8U);
}

TEST(Stl, TrustsNoCount) {
  const auto with_bytes = [](std::size_t at, auto number) {
    std::string bytes;
    mesh_file::store(bytes, number);
    return parse(seed_file("mesh_file/binary.stl").replace(at, bytes.size(), bytes), "a.stl");
  };
  EXPECT_TRUE(refused_with(with_bytes(80, 4'000'000'000U), "counts 4000000000 triangles, but the file holds 4"));
  EXPECT_TRUE(refused_with(with_bytes(80, 3U), "counts 3 triangles"));
  EXPECT_EQ(with_bytes(80, 0U)->meshes[0].triangles.size(), 4U);
  EXPECT_TRUE(refused_with(with_bytes(150, std::numeric_limits<float>::infinity()), "triangle 2 has a coordinate"));
}

TEST(MeshFiles, AreRefusedWhereverTheyAreCut) {
  for (const std::string name : {"binary.stl", "text.stl", "scene.glb", "scene.gltf"}) {
    const std::string bytes = seed_file("mesh_file/" + name);
    const std::size_t end = name == "text.stl" ? bytes.rfind(' ') : bytes.size() - 1;
    for (std::size_t length = 0; length < end; length += 3)
      EXPECT_FALSE(parse(bytes.substr(0, length), name)) << name << length;
  }
}

TEST(Gltf, ReadsTransformsAndInstancesWithZUp) {
  for (const std::string name : {"scene.gltf", "scene.glb"}) {
    const Result<MeshFile> content = parse(seed_file("mesh_file/" + name), name);
    ASSERT_TRUE(content) << content.error().message;
    ASSERT_EQ(names_in(content), (Names{"mirrored", "node 2", "copies [0]", "copies [1]", "copies [2]", "copies [3]"}));
    // The parent's turn about y takes glTF's x to (0.28, 0, -0.96).
    EXPECT_TRUE(has_corner(*content, 0, {1 - 0.28, -3 - 0.96, 2}));
    EXPECT_TRUE(has_corner(*content, 0, {1, -3, 2 + 2}));
    EXPECT_NEAR(signed_volume(content->meshes[content->instances[0].mesh]), 2.0 / 6, 1e-12);
    EXPECT_TRUE(has_corner(*content, 1, {1 + 5.5 * 0.28, -3 + 5.5 * 0.96, 3}));
    EXPECT_EQ(corners_of(*content, 1).size(), 12U);
    EXPECT_EQ(content->instances[2].mesh, content->instances[5].mesh);
    EXPECT_TRUE(has_corner(*content, 5, {0, -2, 0}));
  }
}

TEST(Gltf, ReadsABufferBesideIt) {
  const ScratchFolder folder;
  const std::string glb = seed_file("mesh_file/scene.glb");
  const std::string text =
      with_replaced(seed_file("mesh_file/scene.gltf"), R"("uri": "data)", R"("uri": "my%20data.bin", "x": ")");
  const auto path = folder.write("scene.gltf", text);
  EXPECT_TRUE(refused_with(read_mesh_file(path), "scene.gltf: buffers[0].uri: the file \"my%20data.bin\" is missing"));
  folder.write("my data.bin", glb.substr(glb.size() - 72));
  EXPECT_EQ(read_mesh_file(path)->meshes, parse(glb, "a.glb")->meshes);
}

TEST(Gltf, ReadsNoBufferFromOutsideItsFolder) {
  const ScratchFolder folder;
  const std::string glb = seed_file("mesh_file/scene.glb");
  for (const char* name : {"in/data", "in/.keys", "inner"}) std::filesystem::create_directories(folder / name);
  for (const char* name : {"in/data/a.bin", "in/.keys/a.bin", "inner/a.bin"})
    folder.write(name, glb.substr(glb.size() - 72));
  std::filesystem::create_symlink("../inner/a.bin", folder / "in/out.bin");
  std::filesystem::create_symlink("data/a.bin", folder / "in/near.bin");
  std::filesystem::create_directory_symlink("../inner", folder / "in/way");
  std::filesystem::create_directory_symlink("in", folder / "alias");
  const auto read_with = [&](const std::string& uri) {
    folder.write("in/a.gltf", with_replaced(seed_file("mesh_file/scene.gltf"), R"("uri": "data)",
                                            R"("uri": ")" + uri + R"(", "x": ")"));
    return read_mesh_file(folder / "alias/a.gltf");
  };
  for (const char* uri : {"data/a.bin", "./data/../near.bin", "../in/data/a.bin"}) EXPECT_TRUE(read_with(uri)) << uri;
  for (const char* uri : {"../inner/a.bin", "../inner/none.bin", "%2e%2e%2finner/a.bin", "..%00/inner/a.bin", "out.bin",
                          "way/a.bin", "none/../out.bin", ".keys/a.bin"}) {
    EXPECT_TRUE(refused_with(read_with(uri), "outside the model's folder")) << uri;
  }
}

TEST(Gltf, TakesCesiumsCentreHiddenNodesAndPrimitivesWithNoPosition) {
  const std::string plain = seed_file("mesh_file/scene.gltf");
  std::string text = with_replaced(plain, R"(["EXT_mesh_gpu_instancing"])", R"(["KHR_node_visibility", "CESIUM_RTC"])");
  text = with_replaced(text, R"("asset":)", R"("extensions": {"CESIUM_RTC": {"center": [10, 20, 30]}}, "asset":)");
  text = with_replaced(text, R"("primitives": [)", R"("primitives": [{"attributes": {}}, )");
  text = with_replaced(text, "[1, 2, 3]", R"([1, 2, 3], "extensions": {"KHR_node_visibility": {"visible": false}})");
  const Result<MeshFile> content = parse(text, "a.gltf");
  ASSERT_TRUE(content) << content.error().message;
  EXPECT_EQ(content->meshes, parse(plain, "a.gltf")->meshes);
  EXPECT_TRUE(has_corner(*content, 0, {11, 17, 34}));
}

TEST(Gltf, RefusesBadInputByPath) {
  const std::array<std::string, 3> cases[] = {
      {"[1, 2, 3]", "[1, \"2\", 3]", "nodes[0].translation[1]: must be a number"},
      {"[1, 2, 3]", "[1, 2e999, 3]", "line 5: not valid JSON: number overflow"},
      {"[1, 2, 3]", std::string(100'000, '['), "nested more than 256 deep"},
      {"[0, 0.6, 0, 0.8]", "[0, 0, 0, 0]", "nodes[0]: its rotation"},
      {"[1, 2]", "[1, 0]", "nodes[0]: it has two parents, or is its own ancestor"},
      {"[1, 2]", "[1, 9]", "nodes[0].children[1]: refers to nodes[9]"},
      {"\"count\": 12", "\"count\": 4000000000", "accessors[1]: its 4000000000 items reach past"},
      {R"("count": 4, "type": "VEC3"})", R"("count": 3, "type": "VEC3"})",
       "primitives[0].indices: index 5 is out of range"},
      {R"("count": 4, "type": "VEC3",)", R"("count": 4000000000, "type": "VEC3",)", "accessors[2].count: is far more"},
      {"[\"EXT_mesh_gpu_instancing\"]", "[\"KHR_draco_mesh_compression\"]", "uncompressed"},
      {"data:application", "file:application", "embedded or given by a relative path"},
      {"\"2.0\"", "\"1.0\"", "only glTF 2"}};
  for (const auto& [from, to, cause] : cases) {
    EXPECT_TRUE(refused_with(parse(with_replaced(seed_file("mesh_file/scene.gltf"), from, to), "a.gltf"), cause));
  }
}

TEST(Gltf, ListsADeformedMeshAsSkipped) {
  const auto content =
      parse(with_replaced(seed_file("mesh_file/scene.gltf"), "\"weights\": [0]", "\"weights\": [1]"), "a.gltf");
  ASSERT_EQ(content->skipped.size(), 1U);
  EXPECT_EQ(content->skipped[0].name, "node 2");
}

TEST(Obj, ABackslashAndABlankAtTheEndOfANameSwallowNoVertex) {
  MeshFile content;
  content.meshes = {box_triangles({0, 0, 0}, {1, 1, 1})};
  content.instances = {{"a \\ ", 0}};
  EXPECT_EQ(names_in(parse(mesh_file::to_obj(content), "a.obj")).at(0), "a /");
}

TEST(MeshFiles, SurviveWritingFarFromTheOrigin) {
  Random random(5);
  MeshFile content;
  content.meshes = {box_triangles({5e6, 0, 0}, {5e6 + 0.3, 2, 1}), torus_triangles(1, 0.2, 8, 5)};
  content.instances = {{"a \"1\"", 0, random.pose(10)}, {"b", 1, random.pose(5e6)}, {"c\nv 1\\", 1, random.pose(1)}};
  const ScratchFolder folder;
  for (const char* name : {"out.obj", "out.GLB"}) {
    ASSERT_TRUE(write_mesh_file(folder / name, content));
    const Result<MeshFile> read = read_mesh_file(folder / name);
    ASSERT_EQ(names_in(read).size(), 3U);
    EXPECT_EQ(read->instances[0].name, "a \"1\"");
    for (std::size_t instance = 0; instance < 3; ++instance) {
      const std::vector<Vec3> wanted = corners_of(content, instance);
      const std::vector<Vec3> got = corners_of(*read, instance);
      ASSERT_EQ(got.size(), wanted.size());
      for (std::size_t i = 0; i < got.size(); ++i) EXPECT_LT(length(got[i] - wanted[i]), 2e-7) << name;
    }
  }
  EXPECT_TRUE(refused_with(write_mesh_file(folder / "out.fbx", content), ".obj or .glb"));
}

}  // namespace
}  // namespace impinge::testing
