#include "body_fields.h"

#include <algorithm>
#include <array>
#include <variant>

namespace impinge::python {
namespace {

template <typename... Types>
using MemberOf = std::variant<Types BodyDef::*...>;

struct BodyField {
  const char* name;
  MemberOf<Shape, Pose, BodyMotion, bool, std::uint32_t, std::uint64_t, Vec3, double, std::optional<double>> member;
};

constexpr BodyField body_fields[] = {{"shape", &BodyDef::shape},
                                     {"pose", &BodyDef::pose},
                                     {"motion", &BodyDef::motion},
                                     {"sensor", &BodyDef::sensor},
                                     {"nearest_hit_only", &BodyDef::nearest_hit_only},
                                     {"layers", &BodyDef::layers},
                                     {"mask", &BodyDef::mask},
                                     {"awake", &BodyDef::awake},
                                     {"can_sleep", &BodyDef::can_sleep},
                                     {"velocity", &BodyDef::velocity},
                                     {"angular_velocity", &BodyDef::angular_velocity},
                                     {"mass", &BodyDef::mass},
                                     {"density", &BodyDef::density},
                                     {"friction", &BodyDef::friction},
                                     {"restitution", &BodyDef::restitution},
                                     {"linear_damping", &BodyDef::linear_damping},
                                     {"angular_damping", &BodyDef::angular_damping},
                                     {"gravity_scale", &BodyDef::gravity_scale},
                                     {"user_data", &BodyDef::user_data}};

constexpr std::array<std::string_view, 3> motion_names{"static", "kinematic", "dynamic"};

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
    const auto named = [&](const BodyField& field) { return name == field.name; };
    const BodyField* field = std::find_if(std::begin(body_fields), std::end(body_fields), named);
    if (field == std::end(body_fields)) raise({"a body has no option \"" + name + "\""});
    std::visit([&](auto member) { assign(def.*member, option.second, field->name); }, field->member);
  }
}

py::dict get_fields(const BodyDef& def) {
  py::dict fields;
  for (const BodyField& field : body_fields) {
    fields[field.name] = std::visit([&](auto member) { return from_field(def.*member); }, field.member);
  }
  return fields;
}

}  // namespace impinge::python
