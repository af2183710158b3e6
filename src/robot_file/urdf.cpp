// URDF and SRDF, as ROS describes them. urdfdom is not used: it drops a collision shape that it cannot read and goes
// on.

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "files/files.h"
#include "impinge/robot_file/robot_file.h"
#include "mesh_file/formats.h"
#include "robot_file/collada.h"
#include "robot_file/packages.h"
#include "robot_file/xml_file.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;
using namespace detail::robot_file;

namespace detail::robot_file {
namespace {

class UrdfReader {
 public:
  UrdfReader(const std::filesystem::path& path, const RobotFileOptions& options)
      : file_(path, "robot", "a URDF file"), packages_(path, options.packages), options_(options), files_{path} {}

  RobotFile read() {
    def_ = {
        .name = without_controls(file_.root().attribute("name").value()), .base = options_.base, .pose = options_.pose};
    for (const pugi::xml_node link : file_.root().children("link")) {
      if (def_.links.size() <= Robot::max_links) def_.links.push_back(link_of(link));
    }
    for (const pugi::xml_node joint : file_.root().children("joint")) def_.joints.push_back(joint_of(joint));
    if (!options_.srdf.empty() && def_.links.size() <= Robot::max_links) read_srdf();
    Result<Robot> robot = Robot::create(std::move(def_));
    if (!robot) throw Failure(in_file(file_.path(), robot.error()));
    return {*std::move(robot), std::move(files_), std::move(warnings_)};
  }

 private:
  Pose origin_of(pugi::xml_node owner) const {
    const pugi::xml_node origin = owner.child("origin");
    const Vec3 position = file_.triple(origin, "xyz", Vec3{});
    if (!origin.attribute("quat_xyzw")) return {position, roll_pitch_yaw(file_.triple(origin, "rpy", Vec3{}))};
    const std::vector<double> q = file_.numbers(origin, "quat_xyzw", 4);
    return {position, {q[0], q[1], q[2], q[3]}};
  }

  RobotLink link_of(pugi::xml_node node) {
    RobotLink link{file_.text(node, "name")};
    for (const pugi::xml_node collision : node.children("collision")) {
      const std::size_t before = link.shapes.size();
      for (const pugi::xml_node geometry : collision.children("geometry")) {
        for (const pugi::xml_node shape : geometry.children()) {
          if (shape.type() == pugi::node_element) link.shapes.push_back({shape_of(shape), origin_of(collision)});
        }
      }
      if (link.shapes.size() == before) file_.fail(collision, {"<collision> has no shape in a <geometry>"});
    }
    if (const pugi::xml_node inertial = node.child("inertial")) {
      const Pose frame = origin_of(inertial);
      const auto moment = [&](const char* name) { return file_.number(inertial.child("inertia"), name, 0); };
      const Mat3 turn = to_matrix(normalized(frame.rotation));
      link.mass = file_.number(inertial.child("mass"), "value", 0);
      link.centre_of_mass = frame.position;
      link.inertia = turn *
                     Mat3{{moment("ixx"), moment("ixy"), moment("ixz")},
                          {moment("ixy"), moment("iyy"), moment("iyz")},
                          {moment("ixz"), moment("iyz"), moment("izz")}} *
                     transposed(turn);
    }
    return link;
  }

  Shape shape_of(pugi::xml_node node) {
    std::string_view kind = node.name();
    kind = kind.substr(kind.find(':') + 1);
    const auto size = [&](const char* name) { return file_.number(node, name); };
    if (kind == "mesh") return mesh_of(node);
    if (kind == "box") return Box{file_.triple(node, "size") / 2};
    if (kind == "sphere") return Sphere{size("radius")};
    if (kind == "cylinder") return Cylinder{size("radius"), size("length") / 2};
    if (kind == "capsule") return Capsule{size("radius"), size("length") / 2};
    if (kind == "ellipsoid") return Ellipsoid{{size("a"), size("b"), size("c")}};
    file_.fail(node,
               {"a collision shape is a box, sphere, cylinder, capsule, ellipsoid or mesh, not " + in_quotes(kind),
                ErrorCode::unsupported});
  }

  Shape mesh_of(pugi::xml_node node) {
    const Vec3 scale = file_.triple(node, "scale", Vec3{1, 1, 1});
    const std::string address = file_.text(node, "filename");
    const std::pair key(address, std::array{scale.x, scale.y, scale.z});
    if (const auto known = meshes_.find(key); known != meshes_.end()) return known->second;
    try {
      return meshes_.emplace(key, read_mesh(value_or_throw(packages_.find(address)), scale)).first->second;
    } catch (const Failure& failure) {
      file_.fail(node, failure.error);
    }
  }

  Mesh read_mesh(const std::filesystem::path& path, const Vec3& scale) {
    const std::string extension = lower_extension(path);
    if (extension != ".dae" && !mesh_file::is_mesh_extension(extension)) {
      throw Failure(in_file(path, {"a robot's meshes are STL, OBJ, glTF or COLLADA", ErrorCode::unsupported}));
    }
    const MeshFile content = extension == ".dae" ? read_collada(path) : value_or_throw(read_mesh_file(path));
    files_.push_back(path);
    for (const SkippedObject& object : content.skipped) {
      warnings_.push_back(in_file(path, {in_quotes(object.name) + " is not checked: " + object.reason}).message);
    }
    TriangleMesh triangles = content.merged();
    for (Vec3& vertex : triangles.vertices) vertex = multiply(vertex, scale);
    if (scale.x * scale.y * scale.z < 0) {
      for (TriangleIndices& triangle : triangles.triangles) std::swap(triangle[1], triangle[2]);
    }
    MeshOptions options;
    for (const MeshInstance& instance : content.instances) {
      options.precision = std::max(options.precision, 0x1p-22 * instance.largest_single * min_coordinate(abs(scale)));
    }
    Result<Mesh> mesh = Mesh::create(std::move(triangles), options);
    if (!mesh) throw Failure(in_file(path, mesh.error()));
    return *std::move(mesh);
  }

  RobotJoint joint_of(pugi::xml_node node) const {
    const std::vector<std::string> types(robot_joint_type_names.begin(), robot_joint_type_names.end());
    const std::string type = file_.text(node, "type");
    const auto known = std::ranges::find(types, type);
    if (known == types.end()) {
      file_.fail(node, {"a joint is " + one_of(types) + ", not " + in_quotes(type), ErrorCode::unsupported});
    }
    RobotJoint joint{file_.text(node, "name"), static_cast<RobotJointType>(known - types.begin()),
                     file_.text(file_.child(node, "parent"), "link"), file_.text(file_.child(node, "child"), "link"),
                     origin_of(node)};
    if (joint.type == RobotJointType::fixed) return joint;
    joint.axis = file_.triple(node.child("axis"), "xyz", Vec3{1, 0, 0});
    if (const pugi::xml_node limit = node.child("limit")) {
      // Exporters write 0 where nobody gave a figure.
      const auto most = [&](const char* name) {
        const double value = file_.number(limit, name, 0);
        return value > 0 ? value : Aabb::unbounded;
      };
      joint.effort = most("effort");
      joint.velocity = most("velocity");
      if (joint.type == RobotJointType::revolute || joint.type == RobotJointType::prismatic) {
        joint.lower = file_.number(limit, "lower", 0);
        joint.upper = file_.number(limit, "upper", 0);
      }
    }
    if (const pugi::xml_node mimic = node.child("mimic")) {
      joint.mimic = {file_.text(mimic, "joint"), file_.number(mimic, "multiplier", 1),
                     file_.number(mimic, "offset", 0)};
    }
    return joint;
  }

  void read_srdf() {
    const XmlFile srdf(options_.srdf, "robot", "an SRDF file");
    if (srdf.root().child("link")) srdf.fail(srdf.root(), {"this is a URDF file, not an SRDF file"});
    files_.push_back(options_.srdf);
    std::set<std::string> links;
    for (const RobotLink& link : def_.links) links.insert(link.name);
    std::set<std::string> unknown;
    const auto link_in = [&](pugi::xml_node node, const char* attribute) {
      std::string name = srdf.text(node, attribute);
      if (!links.contains(name)) unknown.insert(in_quotes(name));
      return name;
    };
    using Pair = std::pair<std::string, std::string>;
    const auto pair_in = [&](pugi::xml_node node) -> Pair {
      return std::minmax({link_in(node, "link1"), link_in(node, "link2")});
    };
    std::set<Pair> disabled;
    for (const pugi::xml_node node : srdf.root().children("disable_default_collisions")) {
      const std::string name = link_in(node, "link");
      for (const std::string& other : links) disabled.insert(std::minmax({name, other}));
    }
    for (const pugi::xml_node node : srdf.root().children("enable_collisions")) disabled.erase(pair_in(node));
    for (const pugi::xml_node node : srdf.root().children("disable_collisions")) disabled.insert(pair_in(node));
    for (const auto& [a, b] : disabled) {
      if (a != b && links.contains(a) && links.contains(b)) def_.disabled_pairs.push_back({a, b});
    }
    if (unknown.empty()) return;
    const std::string names = shortened(joined({unknown.begin(), unknown.end()}, ", "), 200);
    warnings_.push_back(
        in_file(options_.srdf, {"it names " + counted(unknown.size(), "link") + " that the robot lacks: " + names})
            .message);
  }

  XmlFile file_;
  Packages packages_;
  const RobotFileOptions& options_;
  RobotDef def_;
  std::map<std::pair<std::string, std::array<double, 3>>, Mesh> meshes_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> warnings_;
};

}  // namespace
}  // namespace detail::robot_file

Result<RobotFile> read_robot(const std::filesystem::path& urdf, const RobotFileOptions& options) {
  try {
    return UrdfReader(urdf, options).read();
  } catch (const Failure& failure) {
    return failure.error;
  }
}

}  // namespace impinge
