#include "body_fields.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "impinge/world/body_fields.h"

namespace impinge::python {
namespace {

void assign(Shape& field, py::handle value, const char*) { field = to_shape(value); }
void assign(Pose& field, py::handle value, const char* name) { field = to_pose(value, name); }
void assign(bool& field, py::handle value, const char*) { field = to_flag(value); }
void assign(std::uint32_t& field, py::handle value, const char* name) { field = to_count(value, name); }
void assign(std::uint64_t& field, py::handle value, const char* name) { field = to_count(value, name, UINT64_MAX); }
void assign(Vec3& field, py::handle value, const char* name) { field = to_vec(value, name); }
void assign(double& field, py::handle value, const char* name) { field = to_number(value, name); }

void assign(Mat3& field, py::handle value, const char* name) {
  const Doubles numbers = to_doubles(value, name);
  if (numbers.size() != 3 && numbers.size() != 9)
    raise({name + std::string(" must be three moments, or a 3 by 3 matrix")});
  const auto row = [&](std::size_t i) {
    return Vec3{numbers.data()[3 * i], numbers.data()[3 * i + 1], numbers.data()[3 * i + 2]};
  };
  field = numbers.size() == 3 ? Mat3::diagonal(row(0)) : transposed({row(0), row(1), row(2)});
}

template <typename Value>
void assign(std::optional<Value>& field, py::handle value, const char* name) {
  field.reset();
  if (!value.is_none()) assign(field.emplace(), value, name);
}

void assign(AxisLocks& field, py::handle value, const char* name) {
  const Error complaint{R"(lock must be a list of any of "x", "y", "z", "rx", "ry" and "rz")"};
  if (py::isinstance<py::str>(value) || !py::isinstance<py::iterable>(value)) raise(complaint);
  field = {};
  for (const py::handle axis : value) {
    const auto found =
        std::ranges::find(lock_names, to_text(axis, name), [](const auto& entry) { return entry.first; });
    if (found == lock_names.end()) raise(complaint);
    field.*found->second = true;
  }
}

void assign(std::optional<TriangleMaterials>& field, py::handle value, const char* name) {
  field.reset();
  if (value.is_none()) return;
  if (!PyTuple_Check(value.ptr()) || py::len(value) != 2) raise({name + std::string(" must be a TriangleMaterials")});
  const auto parts = py::reinterpret_borrow<py::tuple>(value);
  const Doubles rows = to_rows(parts[0], "materials", 2);
  std::vector<SurfaceMaterial> materials;
  for (py::ssize_t i = 0; i < rows.size(); i += 2) materials.push_back({rows.data()[i], rows.data()[i + 1]});
  const Doubles given = to_doubles(parts[1], "indices");
  std::vector<std::uint32_t> indices;
  for (const double index : std::span(given.data(), static_cast<std::size_t>(given.size()))) {
    if (!(index >= 0 && index <= UINT32_MAX) || index != std::floor(index))
      raise({"indices must be whole and not negative"});
    indices.push_back(static_cast<std::uint32_t>(index));
  }
  field = checked(TriangleMaterials::create(std::move(materials), std::move(indices)));
}

void assign(BodyMotion& field, py::handle value, const char* name) {
  const auto* found = std::find(motion_names.begin(), motion_names.end(), to_text(value, name));
  if (found == motion_names.end()) raise({R"(motion must be "static", "kinematic" or "dynamic")"});
  field = static_cast<BodyMotion>(found - motion_names.begin());
}

template <typename Plain>
py::object from_field(const Plain& field) {
  return py::cast(field);
}
py::object from_field(const Shape& field) { return py::cast(HeldShape{field}); }
py::object from_field(const Pose& field) { return from_pose(field); }
py::object from_field(const Vec3& field) { return from_vec(field); }
py::object from_field(const Mat3& field) { return from_points({field.x, field.y, field.z}).attr("T"); }
py::object from_field(const BodyMotion& field) { return from_text(motion_names[static_cast<std::size_t>(field)]); }

py::object from_field(const AxisLocks& field) {
  py::list names;
  for (const auto& [name, axis] : lock_names) {
    if (field.*axis) names.append(from_text(name));
  }
  return py::tuple(names);
}

py::object from_field(const TriangleMaterials& field) {
  static_assert(sizeof(SurfaceMaterial) == 2 * sizeof(double));
  const Doubles materials({field.materials().size(), std::size_t{2}},
                          reinterpret_cast<const double*>(field.materials().data()));
  return py::make_tuple(materials, py::array_t<std::uint32_t>(std::ssize(field.indices()), field.indices().data()));
}

template <typename Value>
py::object from_field(const std::optional<Value>& field) {
  return field ? from_field(*field) : py::none();
}

}  // namespace

void set_fields(BodyDef& def, const py::dict& options) {
  for (const auto& option : options) {
    const std::string name = to_text(option.first, "an option's name");
    bool is_known = false;
    for_each_body_field(def, [&](const char* own, auto& field) {
      if (name != own) return;
      assign(field, option.second, own);
      is_known = true;
    });
    if (!is_known) raise({"a body has no option \"" + name + "\""});
  }
}

py::dict get_fields(const BodyDef& def) {
  py::dict fields;
  for_each_body_field(def, [&](const char* name, const auto& field) { fields[name] = from_field(field); });
  return fields;
}

}  // namespace impinge::python
