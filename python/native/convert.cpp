#include "convert.h"

#include <array>
#include <cmath>
#include <cstring>

namespace impinge::python {
namespace {

[[noreturn]] void refuse(std::string_view name, std::string_view need) {
  PyErr_Clear();
  raise({std::string(name) + " must be " + std::string(need)});
}

/// Copies a short tuple or list of plain numbers, which is many times as quick as making an array of it.
std::size_t read_plain_numbers(py::handle value, std::array<double, 7>& numbers) {
  if (!PyTuple_Check(value.ptr()) && !PyList_Check(value.ptr())) return 0;
  const auto count = static_cast<std::size_t>(PySequence_Fast_GET_SIZE(value.ptr()));
  if (count > numbers.size()) return 0;
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* item = PySequence_Fast_GET_ITEM(value.ptr(), i);
    if (!PyFloat_CheckExact(item) && !PyLong_CheckExact(item)) return 0;
    numbers[i] = to_number(item, "a coordinate");
  }
  return count;
}

Result<Pose> pose_from_matrix(const double* m) {
  constexpr double slack = 1e-5;  // admits matrices that were computed in single precision
  const Vec3 x{m[0], m[4], m[8]};
  const Vec3 y{m[1], m[5], m[9]};
  const Vec3 z{m[2], m[6], m[10]};
  const double last_row = std::abs(m[12]) + std::abs(m[13]) + std::abs(m[14]) + std::abs(m[15] - 1);
  if (!(last_row < slack)) return Error{"the last row of a matrix must be 0, 0, 0, 1"};
  const Vec3 skew{dot(x, x) - 1, dot(y, y) - 1, dot(x, y)};
  if (!(length_squared(skew) + length_squared(cross(x, y) - z) < slack * slack)) {
    return Error{"a matrix must be a rotation and a translation, with no scaling, shear or mirroring"};
  }
  return Pose{{m[3], m[7], m[11]}, Quat::from_matrix({x, y, z})};
}

PyObject* exception_for(const Error& error) {
  switch (error.code) {
    case ErrorCode::stopped:
      return PyExc_KeyboardInterrupt;
    case ErrorCode::not_found:
      return PyExc_FileNotFoundError;
    case ErrorCode::permission_denied:
      return PyExc_PermissionError;
    case ErrorCode::io:
      return PyExc_OSError;
    case ErrorCode::bad_input:
    case ErrorCode::unsupported:
      break;
  }
  return PyExc_ValueError;
}

}  // namespace

void raise(const Error& error) {
  PyErr_SetObject(exception_for(error), from_text(error.message).ptr());
  throw py::error_already_set();
}

double to_number(py::handle value, std::string_view name) {
  const double number = PyFloat_AsDouble(value.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) refuse(name, "a number");
  return number;
}

std::uint64_t to_count(py::handle value, std::string_view name, std::uint64_t most) {
  const auto whole = py::reinterpret_steal<py::object>(PyNumber_Index(value.ptr()));
  const std::uint64_t count = whole ? PyLong_AsUnsignedLongLong(whole.ptr()) : 0;
  if (PyErr_Occurred() != nullptr || count > most) refuse(name, "a whole number from 0 to " + std::to_string(most));
  return count;
}

bool to_flag(py::handle value) { return py::bool_(py::reinterpret_borrow<py::object>(value)); }

std::string to_text(py::handle value, std::string_view name) {
  if (!PyUnicode_Check(value.ptr())) refuse(name, "text");
  return py::reinterpret_borrow<py::str>(value);
}

std::filesystem::path to_path(py::handle value) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(value.ptr(), &bytes) == 0) refuse("a path", "text or a path object, with no null byte");
  return std::string(py::reinterpret_steal<py::bytes>(bytes));
}

Doubles to_doubles(py::handle value, std::string_view name) {
  Doubles array = Doubles::ensure(value);
  if (!array || value.is_none()) refuse(name, "an array of numbers");
  return array;
}

Doubles to_rows(py::handle value, std::string_view name, py::ssize_t columns) {
  Doubles array = to_doubles(value, name);
  if (array.size() > 0 && (array.ndim() != 2 || array.shape(1) != columns)) {
    refuse(name, "an array of shape (n, " + std::to_string(columns) + ")");
  }
  return array;
}

Vec3 to_vec(py::handle value, std::string_view name) {
  std::array<double, 7> plain{};
  if (read_plain_numbers(value, plain) == 3) return {plain[0], plain[1], plain[2]};
  const Doubles array = to_doubles(value, name);
  if (array.ndim() != 1 || array.size() != 3) refuse(name, "three numbers");
  return {array.data()[0], array.data()[1], array.data()[2]};
}

std::vector<Vec3> to_points(py::handle value, std::string_view name) {
  const Doubles array = to_rows(value, name, 3);
  std::vector<Vec3> points(array.size() / 3);
  const double* next = array.data();
  for (Vec3& point : points) {
    point = {next[0], next[1], next[2]};
    next += 3;
  }
  return points;
}

const Shape& to_shape(py::handle value) {
  if (!py::isinstance<HeldShape>(value)) refuse("a shape", "one of impinge's shapes");
  return value.cast<const HeldShape&>().shape;
}

Ray to_ray(py::handle origin, py::handle direction, py::handle length) {
  return {to_vec(origin, "origin"), to_vec(direction, "direction"), to_number(length, "length")};
}

Result<Pose> pose_from_numbers(const double* numbers, std::size_t count) {
  if (count == 16) return pose_from_matrix(numbers);
  const Vec3 position{numbers[0], numbers[1], numbers[2]};
  return Pose{position, count == 7 ? Quat{numbers[3], numbers[4], numbers[5], numbers[6]} : Quat{}};
}

Pose to_pose(py::handle value, std::string_view name) {
  if (value.is_none()) return {};
  std::array<double, 7> plain{};
  const std::size_t count = read_plain_numbers(value, plain);
  const auto from_array = [&] {
    const Doubles array = to_doubles(value, name);
    const bool is_matrix = array.ndim() == 2 && array.shape(0) == 4 && array.shape(1) == 4;
    if (!is_matrix && (array.ndim() != 1 || (array.size() != 3 && array.size() != 7))) {
      refuse(name, "a Pose, a position, a position followed by a quaternion, or a 4x4 matrix");
    }
    return pose_from_numbers(array.data(), array.size());
  };
  Result<Pose> pose = count == 3 || count == 7 ? pose_from_numbers(plain.data(), count) : from_array();
  const Result<> valid = pose ? validate(*pose) : pose.error();
  if (!valid) raise({std::string(name) + ": " + valid.error().message});
  // One that has unit length keeps its bits, so that a pose which is read and written back changes nothing.
  if (std::abs(dot(pose->rotation, pose->rotation) - 1) > 1e-14) pose->rotation = normalized(pose->rotation);
  return *pose;
}

py::str from_text(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<py::ssize_t>(text.size()), "replace");
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

py::array from_vec(const Vec3& v) {
  Doubles array(3);
  std::memcpy(array.mutable_data(), &v, sizeof v);
  return array;
}

py::array from_points(const std::vector<Vec3>& points) {
  return Doubles({points.size(), std::size_t{3}}, reinterpret_cast<const double*>(points.data()));
}

py::tuple from_pose(const Pose& pose) {
  const auto& [p, q] = pose;
  return py::make_tuple(p.x, p.y, p.z, q.x, q.y, q.z, q.w);
}

py::tuple from_box(const Aabb& box) { return py::make_tuple(from_vec(box.min), from_vec(box.max)); }

py::tuple from_mass(const MassProperties& mass) {
  const Mat3& m = mass.inertia;  // symmetric, so its columns are its rows
  const py::array inertia = from_points({m * Vec3{1, 0, 0}, m * Vec3{0, 1, 0}, m * Vec3{0, 0, 1}});
  return py::make_tuple(mass.volume, mass.mass, from_vec(mass.centre), inertia);
}

py::tuple from_feature(const Feature& feature) {
  const auto index = [](std::uint32_t value) {
    return value == Feature::none ? py::object(py::none()) : py::cast(value);
  };
  return py::make_tuple(index(feature.child), index(feature.triangle));
}

py::tuple from_contact(const Contact& c) {
  constexpr std::array kinds{"separated", "touching", "penetrating", "ray_hit"};
  return py::make_tuple(from_feature(c.feature_a), from_feature(c.feature_b), kinds[static_cast<std::size_t>(c.kind)],
                        c.depth, c.lower, c.upper, from_vec(c.normal), from_vec(c.point_a), from_vec(c.point_b),
                        from_vec(c.local_a), from_vec(c.local_b), c.id, c.ray_distance, c.ray_is_a, c.starts_inside);
}

py::list from_contacts(const ContactSet& contacts) {
  py::list list;
  for (const Contact& contact : contacts) list.append(from_contact(contact));
  return list;
}

py::object from_hit(const RayHit& hit) {
  if (hit.outcome == RayOutcome::miss) return py::none();
  return py::make_tuple(from_feature(hit.feature), hit.distance, from_vec(hit.point), from_vec(hit.normal),
                        hit.outcome == RayOutcome::starts_inside);
}

py::object from_hit(const CastHit& hit) {
  if (hit.outcome == CastOutcome::miss) return py::none();
  return py::make_tuple(from_contact(hit.contact), hit.time, hit.outcome == CastOutcome::starts_overlapping,
                        hit.converged);
}

}  // namespace impinge::python
