#include "impinge/robot_file/robot_file.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "support/scratch_folder.h"
#include "support/texts.h"

namespace impinge::testing {
namespace {

constexpr const char* corner_obj = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

std::string urdf_with(const std::string& geometry, const std::string& joint = R"(type="continuous">)") {
  return R"(<robot name="r"><!-- <xacro:old/> --><link name="base"/>
<link name="arm"><visual><geometry><mesh filename="not_needed.dae"/></geometry></visual>
<collision><geometry>)" +
         geometry + R"(</geometry></collision></link>
<joint name="elbow" )" +
         joint + R"(<parent link="base"/><child link="arm"/></joint>
<transmission><joint name="elbow"/></transmission></robot>)";
}

std::string collada_with(const std::string& nodes) {
  return R"(<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="12">0 0 0 1 0 0 0 2 0 0 0 3</float_array>
<technique_common><accessor source="#f" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/>
</vertices><triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">)" +
         nodes + R"(</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

class RobotFiles : public ::testing::Test {
 protected:
  Result<RobotFile> read(const std::string& text, const RobotFileOptions& options = {}) const {
    return read_robot(folder.write("ws/checkout/urdf/r.urdf", text), options);
  }

  Aabb mesh_box(const std::string& attributes, const RobotFileOptions& options = {}) const {
    const Result<RobotFile> file = read(urdf_with("<mesh " + attributes + "/>"), options);
    EXPECT_TRUE(file) << file.error().message;
    return file ? bounds(file->robot.links()[1].shapes[0].shape) : Aabb{};
  }

  ScratchFolder folder;
};

TEST_F(RobotFiles, ShapesLimitsAndInertiasAreRead) {
  const Result<RobotFile> file = read(R"(<robot name="r"><link name="b"/><link name="c"/><link name="a">
<inertial><origin xyz="1 2 3" rpy="0 0 1.5707963267948966"/><mass value="4"/><inertia ixx="1" iyy="2" izz="3"/></inertial>
<collision><origin xyz=" 0  0
 +1e0"/><geometry><cylinder radius=".5" length="4"/></geometry></collision>
<collision><geometry><box size="2 4 6"/></geometry></collision></link>
<joint name="j" type="revolute"><parent link="a"/><child link="b"/><limit upper="2" effort="7" velocity="0"/></joint>
<joint name="free" type="floating"><parent link="b"/><child link="c"/></joint></robot>)");
  ASSERT_TRUE(file) << file.error().message;
  const RobotLink& link = file->robot.links()[2];
  EXPECT_EQ(std::get<Cylinder>(link.shapes[0].shape), (Cylinder{0.5, 2}));
  EXPECT_EQ(link.shapes[0].pose.position, (Vec3{0, 0, 1}));
  EXPECT_EQ(std::get<Box>(link.shapes[1].shape), (Box{{1, 2, 3}}));
  EXPECT_EQ(link.centre_of_mass * link.mass, (Vec3{4, 8, 12}));
  EXPECT_NEAR(link.inertia.x.x, 2, 1e-12);
  const RobotJoint& joint = file->robot.def().joints[0];
  EXPECT_EQ(joint.axis, (Vec3{1, 0, 0}));
  EXPECT_EQ((std::array{joint.lower, joint.upper, joint.effort, joint.velocity}),
            (std::array{0.0, 2.0, 7.0, Aabb::unbounded}));
  EXPECT_EQ(file->robot.variables().back().name, "free/yaw");
}

TEST_F(RobotFiles, MeshesAreFoundAndScaled) {
  const Aabb corner{{0, 0, 0}, {1, 2, 3}};
  folder.write("ws/checkout/package.xml", "<package><name> own </name></package>");
  const std::string whole = folder.write("ws/checkout/meshes/m.obj", corner_obj).string();
  folder.write("ws/sibling/m.obj", corner_obj);
  folder.write("src/deep/er/package.xml", "<package><name>far</name></package>");
  folder.write("src/deep/er/m.obj", corner_obj);
  folder.write("install/share/built/m.obj", corner_obj);
  for (const std::string& name : std::vector<std::string>{"package://own/meshes/m.obj", "package:///sibling/m.obj",
                                                          "..\\meshes\\m.obj", "file://" + whole}) {
    EXPECT_EQ(mesh_box("filename=\"" + name + '"'), corner) << name;
  }
  EXPECT_EQ(mesh_box(R"(filename="package://far/m.obj")", {.packages = {folder / "src"}}), corner);
  EXPECT_TRUE(
      refused_with(read(urdf_with(R"(<mesh filename="package://built/m.obj"/>)")), R"(the package "built" is not)"));
  ::setenv("AMENT_PREFIX_PATH", (folder / "install").c_str(), 1);
  EXPECT_EQ(mesh_box(R"(filename="package://built/m.obj" scale="2 -1 1")"), (Aabb{{0, -2, 0}, {2, 0, 3}}));
  ::unsetenv("AMENT_PREFIX_PATH");
}

TEST_F(RobotFiles, ColladaKeepsItsUnitAndNodesAndIsNotTurned) {
  const auto write = [&](const std::string& nodes) { folder.write("ws/checkout/urdf/m.DAE", collada_with(nodes)); };
  write(R"(<node><translate>100 0 0</translate><node><scale>2 2 2</scale><instance_geometry url="#g"/></node></node>)");
  const Aabb box = mesh_box(R"(filename="m.DAE")");
  EXPECT_LT(length(box.min - Vec3{1, 0, 0}) + length(box.max - Vec3{1.02, 0.04, 0.06}), 1e-6);

  const std::string robot = urdf_with(R"(<mesh filename="m.DAE"/>)");
  write(R"(<node id="n"><instance_node url="#n"/></node>)");
  EXPECT_TRUE(refused_with(read(robot), "nodes hold themselves"));
  write(R"(<node><instance_geometry url="#g"/><instance_geometry url="#lost"/></node>)");
  EXPECT_TRUE(refused_with(read(robot), "lost"));
  write("<node/>");
  EXPECT_TRUE(refused_with(read(robot), "m.DAE"));
}

TEST_F(RobotFiles, NoPartOfAColladaFileIsDroppedWithoutAnError) {
  const auto read_with = [&](const std::string& instance) {
    const std::string text =
        collada_with(R"(<node name="own"><instance_geometry url="#g"/></node><node>)" + instance + "</node>");
    folder.write("ws/checkout/urdf/m.dae", with_replaced(text, "</library_geometries>", R"(
<geometry id="hull"><convex_mesh convex_hull_of="#g"/></geometry></library_geometries>
<library_nodes><node id="outer"><node id="inner"><instance_geometry url="#g"/></node></node></library_nodes>)"));
    return read(urdf_with(R"(<mesh filename="m.dae"/>)"));
  };
  EXPECT_TRUE(read_with(R"(<translate>9 0 0</translate><instance_node url="#outer"/>)"));
  EXPECT_TRUE(read_with(R"(<translate>9 0 0</translate><instance_node url="#own"/>)"));
  EXPECT_TRUE(refused_with(read_with(R"(<instance_node url="#inner"/>)"), R"("inner" must be in the scene)"));
  EXPECT_TRUE(refused_with(read_with(R"(<instance_geometry url="#hull"/>)"), "<convex_mesh>"));
  EXPECT_TRUE(refused_with(read_with(R"(<instance_controller url="#lost"/>)"), "no controller"));
}

TEST_F(RobotFiles, NoShapeIsDroppedWithoutAnError) {
  EXPECT_TRUE(refused_with(read(urdf_with(R"(<mesh filename="gone.stl"/>)")),
                           R"(r.urdf: line 3: the mesh "gone.stl" is missing)"));
  EXPECT_TRUE(refused_with(read(urdf_with(R"(<cone radius="1"/>)")), R"(not "cone")"));
  EXPECT_TRUE(refused_with(read(urdf_with("")), "has no shape"));
  EXPECT_TRUE(refused_with(read(urdf_with(R"(<sphere radius="0,5"/>)")),
                           R"("radius" of <sphere> must be 1 number, not "0,5")"));
  EXPECT_TRUE(refused_with(read(urdf_with(R"(<sphere radius="-1"/>)")), R"(link "arm")"));
  EXPECT_TRUE(refused_with(read(urdf_with(R"(<sphere radius="${r}"/>)")), "xacro"));
  EXPECT_TRUE(refused_with(read(urdf_with("<xacro:ball/>")), "xacro"));
  EXPECT_TRUE(refused_with(read(urdf_with(R"(<sphere radius="1"/>)", R"(type="ball">)")), R"(not "ball")"));
  EXPECT_TRUE(refused_with(read(urdf_with("<sphere>")), "the XML is damaged"));
  EXPECT_TRUE(refused_with(read("<sdf/>"), "this is not a URDF file"));
}

TEST_F(RobotFiles, AnSrdfDisablesPairsAndWarnsOfStrangers) {
  const std::string srdf =
      R"(<robot><disable_default_collisions link="base"/><disable_collisions link1="arm" link2="leg"/>)";
  const std::string robot = urdf_with(R"(<sphere radius="1"/>)");
  const Result<RobotFile> file = read(robot, {folder.write("r.srdf", srdf + "</robot>")});
  EXPECT_EQ(file->robot.def().disabled_pairs, (std::vector<LinkNames>{{"arm", "base"}}));
  ASSERT_EQ(file->warnings.size(), 1U);
  EXPECT_TRUE(file->warnings[0].ends_with(R"(it names 1 link that the robot lacks: "leg")"));
  const std::string enabled = srdf + R"(<enable_collisions link1="base" link2="arm"/></robot>)";
  EXPECT_TRUE(read(robot, {folder.write("r.srdf", enabled)})->robot.def().disabled_pairs.empty());
}

TEST_F(RobotFiles, StatesAreReadAsProgramsSaveThem) {
  const Robot robot = read(urdf_with(R"(<sphere radius="1"/>)"), {.base = RobotJointType::planar})->robot;
  const auto states = [&](const std::string& text) { return read_states(folder.write("q.csv", text), robot); };
  for (const char* text :
       {"elbow,base/x,base/y,base/yaw\n0.5,1,2,3", "# base/x, base/y, base/yaw, elbow\n1, 2, 3, 5e-1\n\n",
        "\xef\xbb\xbf\"elbow\";base/x;base/y;base/yaw;\r\n0,5;1;2;3;\r\n;;;;\r\n",
        ",elbow,base/x,base/y,base/yaw\n#\n# a note\n#1,.5,1,2,3\n", ",elbow,base/x,base/y,base/yaw\n0,.5,1,2,3\n",
        "elbow\tbase/x\tbase/y\tbase/yaw\r0.5\t1\t2\t3\r"}) {
    const Result<std::vector<double>> found = states(text);
    ASSERT_TRUE(found) << found.error().message;
    EXPECT_EQ(*found, (std::vector{1.0, 2.0, 3.0, 0.5})) << text;
  }
  EXPECT_TRUE(refused_with(states("elbov\n0"), R"(no joint "elbov"; did you mean "elbow"?)"));
  EXPECT_TRUE(refused_with(states("elbow,base/x\n0,0"), "no column for base/y, base/yaw"));
  EXPECT_TRUE(refused_with(states("elbow,elbow\n0,0"), "two columns"));
  EXPECT_TRUE(refused_with(states("0,0,0,0"), "the first row must name the joints"));
  EXPECT_TRUE(
      refused_with(states("elbow,base/x,base/y,base/yaw\n0,0,0,0\n0,0,0"), "line 3: it has 3 values, for 4 columns"));
  EXPECT_TRUE(refused_with(states("elbow,base/x,base/y,base/yaw\n0,nan,0,0"), R"(column 2: "nan" is not a number)"));
  EXPECT_TRUE(refused_with(states("elbow,base/x,base/y,base/yaw\n0,0,0,0\n#N/A,0,0,0"), R"("#N/A" is not a number)"));
  EXPECT_TRUE(refused_with(states("elbow,base/x,base/y,base/yaw\n"), "no state"));
}

}  // namespace
}  // namespace impinge::testing
