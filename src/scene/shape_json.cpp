#include "scene/shape_json.h"

#include <nlohmann/json.hpp>

#include "impinge/mesh_file/mesh_file.h"
#include "shape/checks.h"
#include "text/characters.h"

namespace impinge {
namespace {

/// Reads the keys of one object. It remembers the first fault, and gives zeros from then on.
class ShapeKeys {
 public:
  using Json = nlohmann::json;

  explicit ShapeKeys(const Json& object) : object_(object) {}

  const std::optional<Error>& fault() const { return fault_; }
  bool has(const char* key) const { return object_.contains(key); }

  void refuse(const std::string& place, const std::string& cause) {
    if (!fault_) fault_ = Error{place + ": " + cause};
  }

  const Json& at(const char* key) {
    if (has(key)) return object_[key];
    refuse(key, "is missing");
    return nothing_;
  }

  const Json& list(const char* key) {
    const Json& value = at(key);
    if (value.is_array()) return value;
    refuse(key, "must be an array");
    return nothing_;
  }

  double number(const char* key) {
    const Json& value = at(key);
    if (value.is_number()) return value.get<double>();
    refuse(key, "must be a number");
    return 0;
  }

  /// `place` words where the value stands, and is called only for a fault.
  template <typename Place>
  std::vector<double> numbers(const Json& value, std::size_t count, const Place& place) {
    const auto is_number = [](const Json& item) { return item.is_number(); };
    if (value.is_array() && value.size() == count && std::all_of(value.begin(), value.end(), is_number)) {
      return value.get<std::vector<double>>();
    }
    refuse(place(), "must be an array of " + std::to_string(count) + " numbers");
    return std::vector<double>(count);
  }

  std::vector<double> numbers(const char* key, std::size_t count) {
    return numbers(at(key), count, [key] { return std::string(key); });
  }

  Vec3 vector(const char* key) {
    const std::vector<double> v = numbers(key, 3);
    return {v[0], v[1], v[2]};
  }

  /// An array of arrays of `width` numbers, row after row.
  std::vector<double> table(const char* key, std::size_t width) {
    std::vector<double> all;
    const Json& rows = list(key);
    for (std::size_t i = 0; i < rows.size() && !fault_; ++i) {
      const std::vector<double> row = numbers(rows[i], width, [&] { return item_name(key, i); });
      all.insert(all.end(), row.begin(), row.end());
    }
    return all;
  }

  std::vector<Vec3> points(const char* key) {
    const std::vector<double> all = table(key, 3);
    std::vector<Vec3> result;
    for (std::size_t i = 0; i < all.size(); i += 3) result.push_back({all[i], all[i + 1], all[i + 2]});
    return result;
  }

  std::vector<std::uint32_t> indices(const char* key, std::size_t width) {
    std::vector<std::uint32_t> result;
    for (const double value : table(key, width)) {
      const bool is_index = value >= 0 && value <= 0xffffffff && value == std::floor(value);
      if (!is_index) refuse(item_name(key, result.size() / width), "must hold whole numbers from 0 to 4294967295");
      result.push_back(is_index ? static_cast<std::uint32_t>(value) : 0);
    }
    return result;
  }

  static std::string item_name(const char* key, std::size_t index) { return key + ("[" + std::to_string(index) + "]"); }

 private:
  const Json& object_;
  const Json nothing_;
  std::optional<Error> fault_;
};

template <typename Made>
Result<Shape> as_shape(Result<Made> made) {
  if (!made) return made.error();
  return Shape{*std::move(made)};
}

std::optional<Shape> primitive_from_json(const std::string& type, ShapeKeys& keys) {
  if (type == "sphere") return Sphere{keys.number("radius")};
  if (type == "capsule") return Capsule{keys.number("radius"), keys.number("half_length")};
  if (type == "cylinder") return Cylinder{keys.number("radius"), keys.number("half_length")};
  if (type == "cone") return Cone{keys.number("radius"), keys.number("half_length")};
  if (type == "box") return Box{keys.vector("half_extents")};
  if (type == "ellipsoid") return Ellipsoid{keys.vector("radii")};
  if (type == "halfspace") return HalfSpace{keys.vector("normal"), keys.has("offset") ? keys.number("offset") : 0};
  if (type == "ray") {
    return Ray{keys.has("origin") ? keys.vector("origin") : Vec3{},
               keys.has("direction") ? keys.vector("direction") : Ray{}.direction, keys.number("length")};
  }
  if (type != "triangle") return std::nullopt;
  const std::vector<Vec3> points = keys.points("points");
  if (points.size() == 3) return Triangle{{points[0], points[1], points[2]}};
  keys.refuse("points", "a triangle has 3, not " + std::to_string(points.size()));
  return Triangle{};
}

Result<Shape> height_field_from_json(ShapeKeys& keys) {
  HeightGrid grid;
  const nlohmann::json& rows = keys.list("heights");
  grid.rows = static_cast<std::uint32_t>(rows.size());
  grid.columns = rows.empty() ? 0 : static_cast<std::uint32_t>(rows[0].size());
  grid.heights = keys.table("heights", grid.columns);
  const std::vector<double> spacing = keys.has("spacing") ? keys.numbers("spacing", 2) : std::vector<double>{1, 1};
  grid.spacing_x = spacing[0];
  grid.spacing_y = spacing[1];
  if (keys.has("thickness")) grid.thickness = keys.number("thickness");
  const std::vector<std::uint32_t> holes = keys.has("holes") ? keys.indices("holes", 2) : std::vector<std::uint32_t>{};
  for (std::size_t i = 0; i < holes.size(); i += 2) {
    if (holes[i] + 1.0 >= grid.columns || holes[i + 1] + 1.0 >= grid.rows) {
      keys.refuse(ShapeKeys::item_name("holes", i / 2), "is not the [column, row] of a cell");
    }
    grid.holes.push_back(holes[i + 1] * (grid.columns - 1) + holes[i]);
  }
  if (keys.fault()) return *keys.fault();
  return as_shape(HeightField::create(std::move(grid)));
}

Result<TriangleMesh> triangles_from_json(ShapeKeys& keys, const std::filesystem::path& folder) {
  if (!keys.has("file")) {
    TriangleMesh mesh{keys.points("vertices"), {}};
    const std::vector<std::uint32_t> all = keys.indices("triangles", 3);
    for (std::size_t i = 0; i < all.size(); i += 3) mesh.triangles.push_back({all[i], all[i + 1], all[i + 2]});
    return mesh;
  }
  if (keys.has("vertices") || keys.has("triangles")) return Error{"file: cannot stand beside vertices and triangles"};
  if (!keys.at("file").is_string()) return Error{"file: must be a string"};
  const Result<MeshFile> content = read_mesh_file(folder / keys.at("file").get<std::string>());
  if (!content) return within("file", content.error());
  return content->merged();
}

Result<Shape> mesh_from_json(ShapeKeys& keys, const std::filesystem::path& folder) {
  MeshOptions options;
  if (keys.has("precision")) options.precision = keys.number("precision");
  if (keys.has("surface_only")) {
    if (!keys.at("surface_only").is_boolean()) return Error{"surface_only: must be true or false"};
    options.surface_only = keys.at("surface_only").get<bool>();
  }
  Result<TriangleMesh> triangles = triangles_from_json(keys, folder);
  if (keys.fault()) return *keys.fault();
  if (!triangles) return triangles.error();
  return as_shape(Mesh::create(*std::move(triangles), options));
}

Result<Shape> nested_shape_from_json(const nlohmann::json& object, const std::filesystem::path& folder, int level);

Result<Shape> compound_from_json(ShapeKeys& keys, const std::filesystem::path& folder, int level) {
  constexpr int max_levels = 64;
  if (level == max_levels) return Error{"a compound may have at most 64 levels", ErrorCode::unsupported};
  std::vector<CompoundChild> children;
  for (const nlohmann::json& child : keys.list("children")) {
    const std::string place = ShapeKeys::item_name("children", children.size());
    if (!child.contains("shape")) return Error{place + ": must be an object with a shape"};
    Result<Shape> shape = nested_shape_from_json(child["shape"], folder, level + 1);
    if (!shape) return within(place + ".shape", shape.error());
    const Result<Pose> pose = pose_from_json(child);
    if (!pose) return within(place, pose.error());
    children.push_back({*std::move(shape), *pose});
  }
  if (keys.fault()) return *keys.fault();
  return as_shape(Compound::create(std::move(children)));
}

Result<Shape> nested_shape_from_json(const nlohmann::json& object, const std::filesystem::path& folder, int level) {
  if (!object.contains("type") || !object["type"].is_string()) return Error{"must be an object with a type"};
  const std::string type = object["type"].get<std::string>();
  ShapeKeys keys(object);
  if (type == "compound") return compound_from_json(keys, folder, level);
  if (type == "mesh") return mesh_from_json(keys, folder);
  if (type == "heightfield") return height_field_from_json(keys);
  if (type == "convex") {
    std::vector<Vec3> points = keys.points("points");
    if (keys.fault()) return *keys.fault();
    return as_shape(ConvexHull::create(std::move(points)));
  }
  const std::optional<Shape> shape = primitive_from_json(type, keys);
  if (!shape) {
    return Error{"type: " + quoted_excerpt(type) +
                 " is none of sphere, capsule, box, cylinder, cone, ellipsoid, convex, triangle, halfspace, ray, "
                 "heightfield, mesh and compound"};
  }
  if (keys.fault()) return *keys.fault();
  if (const Result<> checked = validate(*shape); !checked) return checked.error();
  return *shape;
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
  void operator()(const Compound& s) const {
    for (const CompoundChild& child : s.children()) {
      const Quat& q = child.pose.rotation;
      Json& written = out["children"].emplace_back();
      written["shape"] = shape_to_json(child.shape);
      written["position"] = of(child.pose.position);
      written["rotation"] = {q.x, q.y, q.z, q.w};
    }
  }
};

}  // namespace

Result<Shape> shape_from_json(const nlohmann::json& object, const std::filesystem::path& folder) {
  return nested_shape_from_json(object, folder, 0);
}

nlohmann::ordered_json shape_to_json(const Shape& shape) {
  nlohmann::ordered_json object;
  object["type"] = type_name(shape);
  std::visit(ShapeWriter{object}, shape);
  return object;
}

Result<Pose> pose_from_json(const nlohmann::json& object) {
  ShapeKeys keys(object);
  Pose pose;
  if (keys.has("position")) pose.position = keys.vector("position");
  if (keys.has("rotation")) {
    const std::vector<double> q = keys.numbers("rotation", 4);
    pose.rotation = {q[0], q[1], q[2], q[3]};
  }
  if (keys.fault()) return *keys.fault();
  if (const Result<> checked = validate(pose); !checked) return checked.error();
  return with_unit_rotation(pose);
}

}  // namespace impinge
