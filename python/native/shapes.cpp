#include <cmath>
#include <map>

#include "bindings.h"
#include "convert.h"
#include "impinge/mesh_file/mesh_file.h"
#include "impinge/shape/triangles.h"
#include "impinge/solid/booleans.h"

// A shape is made from, and gives back, the arguments of its class in python/impinge/shapes.py.

namespace impinge::python {
namespace {

using Arguments = const py::tuple&;

std::vector<std::uint32_t> to_indices(const Doubles& array, std::string_view name) {
  std::vector<std::uint32_t> indices(array.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const double index = array.data()[i];
    if (!(index >= 0 && index <= 0xffffffff) || index != std::floor(index)) {
      raise({std::string(name) + " must be whole numbers, and none negative"});
    }
    indices[i] = static_cast<std::uint32_t>(index);
  }
  return indices;
}

template <typename Round>
Shape make_round(Arguments given) {
  return Round{to_number(given[0], "radius"), to_number(given[1], "half_length")};
}

Shape make_triangle(Arguments given) {
  const std::vector<Vec3> points = to_points(given[0], "points");
  if (points.size() != 3) raise({"a triangle needs three points"});
  return Triangle{{points[0], points[1], points[2]}};
}

Shape make_hull(Arguments given) {
  std::vector<Vec3> points = to_points(given[0], "points");
  return checked(without_gil([&] { return ConvexHull::create(std::move(points)); }));
}

Shape make_cloud(Arguments given) {
  std::vector<Vec3> points = to_points(given[0], "points");
  const double radius = to_number(given[1], "radius");
  return checked(without_gil([&] { return PointCloud::create(std::move(points), radius); }));
}

Shape make_scaled(Arguments given) {
  const Shape& shape = to_shape(given[0]);
  const Vec3 scale = to_vec(given[1], "scale");
  return checked(without_gil([&] { return scaled(shape, scale); }));
}

Shape make_height_field(Arguments given) {
  const Doubles heights = to_doubles(given[0], "heights");
  if (heights.ndim() != 2) raise({"heights must be an array of shape (rows, columns)"});
  return checked(HeightField::create({.columns = static_cast<std::uint32_t>(heights.shape(1)),
                                      .rows = static_cast<std::uint32_t>(heights.shape(0)),
                                      .spacing_x = to_number(given[1], "spacing_x"),
                                      .spacing_y = to_number(given[2], "spacing_y"),
                                      .heights = {heights.data(), heights.data() + heights.size()},
                                      .holes = to_indices(to_doubles(given[3], "holes"), "holes"),
                                      .thickness = to_number(given[4], "thickness")}));
}

Shape make_mesh(Arguments given) {
  TriangleMesh mesh{to_points(given[0], "vertices"), {}};
  const std::vector<std::uint32_t> corners = to_indices(to_rows(given[1], "faces", 3), "faces");
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    mesh.triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
  }
  const MeshOptions options{to_flag(given[2]), to_number(given[3], "precision")};
  return checked(without_gil([&] { return Mesh::create(std::move(mesh), options); }));
}

Shape make_compound(Arguments given) {
  std::vector<CompoundChild> children;
  for (const py::handle child : given[0]) {
    const auto fields = child.cast<py::tuple>();
    const auto given_number = [&](std::size_t place, const char* name) {
      return fields[place].is_none() ? std::nullopt : std::optional(to_number(fields[place], name));
    };
    children.push_back({to_shape(fields[0]), to_pose(fields[1], "a child's pose"), given_number(2, "friction"),
                        given_number(3, "restitution")});
  }
  return checked(Compound::create(std::move(children)));
}

HeldShape make_shape(const std::string& type, Arguments arguments) {
  static const std::map<std::string_view, Shape (*)(Arguments)> makers{
      {"sphere", [](Arguments given) -> Shape { return Sphere{to_number(given[0], "radius")}; }},
      {"box", [](Arguments given) -> Shape { return Box{to_vec(given[0], "half_extents")}; }},
      {"ellipsoid", [](Arguments given) -> Shape { return Ellipsoid{to_vec(given[0], "radii")}; }},
      {"halfspace",
       [](Arguments given) -> Shape {
         return HalfSpace{to_vec(given[0], "normal"), to_number(given[1], "offset")};
       }},
      {"ray", [](Arguments given) -> Shape { return to_ray(given[0], given[1], given[2]); }},
      {"capsule", make_round<Capsule>},
      {"cylinder", make_round<Cylinder>},
      {"cone", make_round<Cone>},
      {"triangle", make_triangle},
      {"convex", make_hull},
      {"heightfield", make_height_field},
      {"mesh", make_mesh},
      {"points", make_cloud},
      {"scaled", make_scaled},
      {"compound", make_compound}};
  HeldShape made{makers.at(type)(arguments)};
  checked(validate(made.shape));
  return made;
}

py::array from_faces(const TriangleMesh& mesh) {
  const auto* corners = reinterpret_cast<const std::uint32_t*>(mesh.triangles.data());
  return py::array_t<std::uint32_t>({mesh.triangles.size(), std::size_t{3}}, corners);
}

template <typename Round>
py::tuple arguments_of(const Round& round) {
  return py::make_tuple(round.radius, round.half_length);
}
py::tuple arguments_of(const Sphere& sphere) { return py::make_tuple(sphere.radius); }
py::tuple arguments_of(const Box& box) { return py::make_tuple(from_vec(box.half_extents)); }
py::tuple arguments_of(const Ellipsoid& ellipsoid) { return py::make_tuple(from_vec(ellipsoid.radii)); }
py::tuple arguments_of(const HalfSpace& half) { return py::make_tuple(from_vec(half.normal), half.offset); }
py::tuple arguments_of(const ConvexHull& hull) { return py::make_tuple(from_points(hull.points())); }
py::tuple arguments_of(const PointCloud& cloud) { return py::make_tuple(from_points(cloud.points()), cloud.radius()); }
py::tuple arguments_of(const Scaled& s) { return py::make_tuple(HeldShape{s.shape()}, from_vec(s.scale())); }

py::tuple arguments_of(const Ray& ray) {
  return py::make_tuple(from_vec(ray.origin), from_vec(ray.direction), ray.length);
}

py::tuple arguments_of(const Triangle& triangle) {
  return py::make_tuple(from_points({triangle.points.begin(), triangle.points.end()}));
}

py::tuple arguments_of(const HeightField& field) {
  const HeightGrid& grid = field.grid();
  const py::array_t<std::uint32_t> holes(static_cast<py::ssize_t>(grid.holes.size()), grid.holes.data());
  const Doubles heights({grid.rows, grid.columns}, grid.heights.data());
  return py::make_tuple(heights, grid.spacing_x, grid.spacing_y, holes, grid.thickness);
}

py::tuple arguments_of(const Mesh& mesh) {
  const TriangleMesh& surface = mesh.triangles();
  const MeshOptions& options = mesh.options();
  return py::make_tuple(from_points(surface.vertices), from_faces(surface), options.surface_only, options.precision);
}

py::tuple arguments_of(const Compound& compound) {
  py::list children;
  const auto or_none = [](const std::optional<double>& value) { return value ? py::cast(*value) : py::none(); };
  for (const auto& [shape, pose, friction, restitution] : compound.children()) {
    children.append(py::make_tuple(HeldShape{shape}, from_pose(pose), or_none(friction), or_none(restitution)));
  }
  return py::make_tuple(children);
}

py::list part_paths(const HeldShape& held) {
  py::list paths;
  for (const CompoundPart& part : std::get<Compound>(held.shape).parts()) {
    py::list path;
    for (const std::uint32_t child : part.path) path.append(child);
    paths.append(py::tuple(path));
  }
  return paths;
}

py::tuple shape_triangles(const HeldShape& held, Object segments, Object plane_size) {
  const TriangleOptions options{static_cast<std::uint32_t>(to_count(segments, "segments", UINT32_MAX)),
                                to_number(plane_size, "plane_size")};
  const TriangleMesh mesh = checked(without_gil([&] { return triangles_of(held.shape, options); }));
  return py::make_tuple(from_points(mesh.vertices), from_faces(mesh));
}

py::tuple solid_facts(const HeldShape& held) {
  constexpr std::array kinds{"closed", "mended", "surface"};
  const Mesh& mesh = std::get<Mesh>(held.shape);
  const std::optional<double> volume = without_gil([&] { return mesh.volume(); });
  return py::make_tuple(kinds[static_cast<std::size_t>(mesh.kind())], volume ? py::cast(*volume) : py::none());
}

py::object combine(const HeldShape& first, const HeldShape& second, bool shared) {
  const Mesh& a = std::get<Mesh>(first.shape);
  const Mesh& b = std::get<Mesh>(second.shape);
  const std::optional<Mesh> left = checked(without_gil([&] {
    return shared ? intersect(a, b) : subtract(a, {&b, 1});
  }));
  return left ? py::cast(HeldShape{*left}) : py::none();
}

py::tuple read_mesh(Object path) {
  const std::filesystem::path file = to_path(path);
  const MeshFile content = checked(without_gil([&] { return read_mesh_file(file); }));
  py::list skipped;
  for (const SkippedObject& object : content.skipped) skipped.append(from_text(object.name + ": " + object.reason));
  const TriangleMesh mesh = content.merged();
  return py::make_tuple(from_points(mesh.vertices), from_faces(mesh), skipped);
}

}  // namespace

void bind_shapes(py::module_& module) {
  py::class_<HeldShape>(module, "Shape")
      .def("type",
           [](const HeldShape& held) {
             return from_text(std::holds_alternative<Scaled>(held.shape) ? "scaled" : type_name(held.shape));
           })
      .def("arguments",
           [](const HeldShape& held) {
             return std::visit([](const auto& one) { return arguments_of(one); }, held.shape);
           })
      .def("bounds",
           [](const HeldShape& held, Object pose) { return from_box(bounds(held.shape, to_pose(pose, "pose"))); })
      .def("mass",
           [](const HeldShape& held, Object density) {
             const double value = to_number(density, "density");
             return from_mass(checked(without_gil([&] { return mass_properties(held.shape, value); })));
           })
      .def("triangles", shape_triangles)
      .def("part_paths", part_paths)
      .def("solid_facts", solid_facts)
      .def("combine", combine);
  module.def("make_shape", make_shape);
  module.def("read_mesh", read_mesh);
  module.def("pose", [](Object pose) { return from_pose(to_pose(pose, "pose")); });
  module.def("compose", [](Object a, Object b) { return from_pose(to_pose(a, "pose") * to_pose(b, "pose")); });
  module.def("invert", [](Object pose) { return from_pose(inverse(to_pose(pose, "pose"))); });
  module.def("axes", [](Object pose) {
    const Quat turn = to_pose(pose, "pose").rotation;
    return from_points({rotate(turn, {1, 0, 0}), rotate(turn, {0, 1, 0}), rotate(turn, {0, 0, 1})});
  });
}

}  // namespace impinge::python
