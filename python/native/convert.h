#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gil.h"
#include "impinge/query/cast.h"
#include "impinge/query/contact_set.h"
#include "impinge/query/ray.h"
#include "impinge/shape/mass.h"
#include "impinge/shape/shape.h"

// Between Python's values and the library's. Whatever reads a value raises ValueError, naming the argument. Results go
// out as plain tuples, in the order of the fields of the classes in python/impinge.

namespace impinge::python {

namespace py = pybind11;

using Object = const py::object&;
using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Holds a `Shape` for Python.
struct HeldShape {
  Shape shape;
};

/// Raises OSError for a file that cannot be read or written, and ValueError for the rest.
[[noreturn]] void raise(const Error& error);

template <typename T>
T checked(Result<T>&& result) {
  if (!result) raise(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

double to_number(py::handle value, std::string_view name);
std::uint64_t to_count(py::handle value, std::string_view name, std::uint64_t most = 0xffffffff);
bool to_flag(py::handle value);
std::string to_text(py::handle value, std::string_view name);
std::filesystem::path to_path(py::handle value);
Doubles to_doubles(py::handle value, std::string_view name);

/// An array of `columns` columns, or an empty one.
Doubles to_rows(py::handle value, std::string_view name, py::ssize_t columns);

Vec3 to_vec(py::handle value, std::string_view name);
std::vector<Vec3> to_points(py::handle value, std::string_view name);
const Shape& to_shape(py::handle value);
Ray to_ray(py::handle origin, py::handle direction, py::handle length);

/// From 3 numbers (a position), 7 (a position and a quaternion) or 16 (a matrix, row after row). It needs no GIL.
Result<Pose> pose_from_numbers(const double* numbers, std::size_t count);

/// Likewise, or from None. The pose is valid, and its quaternion has unit length.
Pose to_pose(py::handle value, std::string_view name);

py::str from_text(std::string_view text);
py::array from_vec(const Vec3& v);
py::array from_points(const std::vector<Vec3>& points);
py::tuple from_pose(const Pose& pose);
py::tuple from_box(const Aabb& box);
py::tuple from_mass(const MassProperties& mass);
py::tuple from_feature(const Feature& feature);
py::tuple from_contact(const Contact& contact);
py::list from_contacts(const ContactSet& contacts);

/// These give None for a miss.
py::object from_hit(const RayHit& hit);
py::object from_hit(const CastHit& hit);

}  // namespace impinge::python
