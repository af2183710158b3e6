#include "scene/shape_json.h"

#include <array>
#include <nlohmann/json.hpp>

#include "impinge/mesh_file/mesh_file.h"
#include "shape/checks.h"
#include "text/characters.h"

namespace impinge::detail {
namespace {

std::vector<JsonPlace> required_items(const JsonPlace& list) {
  list.expect(list.is_list(), "a list");
  return list.items();
}

std::vector<Vec3> points_from_json(const JsonPlace& list) {
  std::vector<Vec3> points;
  for (const JsonPlace& point : required_items(list)) points.push_back(point.point());
  return points;
}

template <std::size_t Length>
std::array<std::uint32_t, Length> indices_from_json(const JsonPlace& list) {
  list.expect_numbers(Length);
  std::array<std::uint32_t, Length> indices{};
  for (std::size_t i = 0; i < Length; ++i) indices[i] = static_cast<std::uint32_t>(list.item(i).count());
  return indices;
}

Shape primitive_from_json(const std::string& type, const JsonPlace& keys) {
  const auto number = [&](const char* key) { return keys[key].number(); };
  if (type == "sphere") return Sphere{number("radius")};
  if (type == "capsule") return Capsule{number("radius"), number("half_length")};
  if (type == "cylinder") return Cylinder{number("radius"), number("half_length")};
  if (type == "cone") return Cone{number("radius"), number("half_length")};
  if (type == "box") return Box{keys["half_extents"].point()};
  if (type == "ellipsoid") return Ellipsoid{keys["radii"].point()};
  if (type == "halfspace") return HalfSpace{keys["normal"].point(), keys["offset"].number_or(0)};
  if (type == "ray") {
    return Ray{keys["origin"] ? keys["origin"].point() : Vec3{},
               keys["direction"] ? keys["direction"].point() : Ray{}.direction, number("length")};
  }
  if (type != "triangle") {
    keys["type"].refuse(
        quoted_excerpt(type) +
        " is none of sphere, capsule, box, cylinder, cone, ellipsoid, convex, triangle, halfspace, ray, "
        "heightfield, mesh, points and compound");
  }
  const std::vector<Vec3> points = points_from_json(keys["points"]);
  if (points.size() != 3) keys["points"].refuse("a triangle has 3, not " + std::to_string(points.size()));
  return Triangle{{points[0], points[1], points[2]}};
}

HeightGrid height_grid_from_json(const JsonPlace& keys) {
  HeightGrid grid;
  for (const JsonPlace& row : required_items(keys["heights"])) {
    if (grid.rows++ == 0) grid.columns = static_cast<std::uint32_t>(row.size());
    row.expect_numbers(grid.columns);
    for (const JsonPlace& height : row.items()) grid.heights.push_back(height.number());
  }
  std::array<double, 2> spacing{1, 1};
  keys["spacing"].read_numbers(spacing);
  grid.spacing_x = spacing[0];
  grid.spacing_y = spacing[1];
  if (keys["thickness"]) grid.thickness = keys["thickness"].number();
  for (const JsonPlace& hole : keys["holes"].items()) {
    const auto [column, row] = indices_from_json<2>(hole);
    if (column + 1.0 >= grid.columns || row + 1.0 >= grid.rows) hole.refuse("is not the [column, row] of a cell");
    grid.holes.push_back(row * (grid.columns - 1) + column);
  }
  return grid;
}

TriangleMesh triangles_from_json(const JsonPlace& keys, const std::filesystem::path& folder) {
  if (const JsonPlace file = keys["file"]) {
    if (keys["vertices"] || keys["triangles"]) file.refuse("cannot stand beside vertices and triangles");
    return file.checked(read_mesh_file(folder / file.text())).merged();
  }
  TriangleMesh mesh{points_from_json(keys["vertices"]), {}};
  for (const JsonPlace& triangle : required_items(keys["triangles"]))
    mesh.triangles.push_back(indices_from_json<3>(triangle));
  return mesh;
}

struct ShapeWriter {
  using Json = nlohmann::ordered_json;
  Json& out;

  static Json of(const Vec3& v) { return {v.x, v.y, v.z}; }
  static Json of(std::span<const Vec3> points) {
    Json list = Json::array();
    for (const Vec3& point : points) list.push_back(of(point));
    return list;
  }

  void operator()(const Sphere& s) const { out["radius"] = s.radius; }
  void operator()(const Box& s) const { out["half_extents"] = of(s.half_extents); }
  void operator()(const Ellipsoid& s) const { out["radii"] = of(s.radii); }
  void operator()(const Triangle& s) const { out["points"] = of(s.points); }
  void operator()(const ConvexHull& s) const { out["points"] = of(s.points()); }
  void operator()(const HalfSpace& s) const {
    out["normal"] = of(s.normal);
    out["offset"] = s.offset;
  }
  void operator()(const Ray& s) const {
    out["origin"] = of(s.origin);
    out["direction"] = of(s.direction);
    out["length"] = s.length;
  }
  template <typename Round>
  void operator()(const Round& s) const {
    out["radius"] = s.radius;
    out["half_length"] = s.half_length;
  }
  void operator()(const HeightField& s) const {
    const HeightGrid& grid = s.grid();
    Json& rows = out["heights"];
    for (auto row = grid.heights.begin(); row != grid.heights.end(); row += grid.columns) {
      rows.push_back(std::vector(row, row + grid.columns));
    }
    out["spacing"] = {grid.spacing_x, grid.spacing_y};
    Json& holes = out["holes"] = Json::array();
    for (const std::uint32_t cell : grid.holes) holes.push_back({cell % (grid.columns - 1), cell / (grid.columns - 1)});
    out["thickness"] = grid.thickness;
  }
  void operator()(const Mesh& s) const {
    out["vertices"] = of(s.triangles().vertices);
    out["triangles"] = s.triangles().triangles;
    out["surface_only"] = s.options().surface_only;
    out["precision"] = s.options().precision;
  }
  void operator()(const PointCloud& s) const {
    out["points"] = of(s.points());
    out["radius"] = s.radius();
  }
  void operator()(const Scaled& s) const {
    std::visit(*this, s.shape());
    out["scale"] = of(s.scale());
  }
  void operator()(const Compound& s) const {
    for (const CompoundChild& child : s.children()) {
      const Quat& q = child.pose.rotation;
      Json& written = out["children"].emplace_back();
      written["shape"] = shape_to_json(child.shape);
      written["position"] = of(child.pose.position);
      written["rotation"] = {q.x, q.y, q.z, q.w};
      if (child.friction) written["friction"] = *child.friction;
      if (child.restitution) written["restitution"] = *child.restitution;
    }
  }
};

Shape unscaled_from_json(const std::string& type, const JsonPlace& object, const std::filesystem::path& folder,
                         KnownShapes& known, int level) {
  if (type == "points") {
    std::vector<Vec3> points = points_from_json(object["points"]);
    return object.checked(PointCloud::create(std::move(points), object["radius"].number()));
  }
  if (type == "convex") return object.checked(ConvexHull::create(points_from_json(object["points"])));
  if (type == "heightfield") return object.checked(HeightField::create(height_grid_from_json(object)));
  if (type == "mesh") {
    MeshOptions options;
    options.precision = object["precision"].number_or(options.precision);
    options.surface_only = object["surface_only"].flag_or(options.surface_only);
    return object.checked(Mesh::create(triangles_from_json(object, folder), options));
  }
  if (type == "compound") {
    if (level == 64) object.refuse("a compound may have at most 64 levels", ErrorCode::unsupported);
    std::vector<CompoundChild> children;
    for (const JsonPlace& child : required_items(object["children"])) {
      Shape shape = shape_from_json(child["shape"], folder, known, level + 1);
      const auto given = [&](const char* key) {
        return child[key] ? std::optional(child[key].number()) : std::nullopt;
      };
      children.push_back({std::move(shape), pose_from_json(child), given("friction"), given("restitution")});
    }
    return object.checked(Compound::create(std::move(children)));
  }
  Shape shape = primitive_from_json(type, object);
  object.checked(validate(shape));
  return shape;
}

/// All that tells one shape from another at the same scale.
std::string identity_of(const JsonPlace& object) {
  std::string text;
  for (const auto& [key, value] : object.value().get_ref<const nlohmann::ordered_json::object_t&>()) {
    if (key != "scale") text += nlohmann::ordered_json(key).dump() + value.dump();
  }
  return text;
}

}  // namespace

Shape shape_from_json(const JsonPlace& object, const std::filesystem::path& folder, KnownShapes& known, int level) {
  object.expect(object.is_object(), "an object with a type");
  const std::string type = object["type"].text();
  Shape shape;
  // Comparing the text of a compound at each of its levels would take quadratic time.
  if (type == "compound" && level > 0) {
    shape = unscaled_from_json(type, object, folder, known, level);
  } else {
    const auto [entry, is_new] = known.try_emplace(identity_of(object));
    if (is_new) entry->second = unscaled_from_json(type, object, folder, known, level);
    shape = entry->second;
  }
  const JsonPlace scale = object["scale"];
  if (!scale) return shape;
  return object.checked(scale.is_list() ? scaled(shape, scale.point()) : scaled(shape, scale.number()));
}

Shape shape_from_json(const JsonPlace& object, const std::filesystem::path& folder) {
  KnownShapes known;
  return shape_from_json(object, folder, known);
}

std::vector<const char*> keys_of_shape(const std::string& type) {
  static const std::map<std::string, std::vector<const char*>> keys{
      {"sphere", {"radius"}},
      {"capsule", {"radius", "half_length"}},
      {"cylinder", {"radius", "half_length"}},
      {"cone", {"radius", "half_length"}},
      {"box", {"half_extents"}},
      {"ellipsoid", {"radii"}},
      {"halfspace", {"normal", "offset"}},
      {"ray", {"origin", "direction", "length"}},
      {"triangle", {"points"}},
      {"convex", {"points"}},
      {"points", {"points", "radius"}},
      {"heightfield", {"heights", "spacing", "thickness", "holes"}},
      {"mesh", {"file", "vertices", "triangles", "precision", "surface_only"}},
      {"compound", {"children"}}};
  std::vector<const char*> own = keys.at(type);
  own.insert(own.end(), {"type", "scale"});
  return own;
}

nlohmann::ordered_json shape_to_json(const Shape& shape) {
  nlohmann::ordered_json object;
  object["type"] = type_name(shape);
  std::visit(ShapeWriter{object}, shape);
  return object;
}

Pose pose_from_json(const JsonPlace& object) {
  std::array<double, 4> q{0, 0, 0, 1};
  object["rotation"].read_numbers(q);
  const Pose pose{object["position"] ? object["position"].point() : Vec3{}, {q[0], q[1], q[2], q[3]}};
  object.checked(validate(pose));
  return with_unit_rotation(pose);
}

}  // namespace impinge::detail
