#include "body_fields.h"

#include <algorithm>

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

void assign(std::optional<double>& field, py::handle value, const char* name) {
  field = value.is_none() ? std::nullopt : std::optional(to_number(value, name));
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
py::object from_field(const std::optional<double>& field) { return field ? py::cast(*field) : py::none(); }
py::object from_field(const BodyMotion& field) { return from_text(motion_names[static_cast<std::size_t>(field)]); }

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
