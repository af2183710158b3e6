#include "shape/checks.h"

#include <charconv>

#include "shape/category.h"

namespace impinge {

using namespace detail;

namespace {

/// Passes each number of a shape to `check`, by its name and its kind, until one fails.
template <typename Check>
struct EachNumber {
  Check& check;

  bool operator()(const Sphere& s) const { return check.size("radius", s.radius); }
  bool operator()(const Box& s) const { return check.size("half_extents", s.half_extents); }
  bool operator()(const Ellipsoid& s) const { return check.size("radii", s.radii); }
  bool operator()(const Triangle& s) const {
    return check.place("points[0]", s.points[0]) && check.place("points[1]", s.points[1]) &&
           check.place("points[2]", s.points[2]);
  }
  bool operator()(const HalfSpace& s) const {
    return check.direction("normal", s.normal) && check.place("offset", s.offset);
  }
  bool operator()(const Ray& s) const {
    return check.place("origin", s.origin) && check.direction("direction", s.direction) &&
           check.size("length", s.length);
  }
  bool operator()(const OneOf<Capsule, Cylinder, Cone> auto& s) const {
    return check.size("radius", s.radius) && check.size("half_length", s.half_length);
  }
  /// These were checked when they were made.
  bool operator()(const OneOf<ConvexHull, HeightField, Mesh, Compound, PointCloud, Scaled> auto& /*shape*/) const {
    return true;
  }
};

struct QuickCheck {
  static bool size(const char* /*name*/, const auto& value) { return is_size(value); }
  static bool place(const char* /*name*/, const auto& value) { return is_usable(value); }
  static bool direction(const char* /*name*/, const Vec3& value) { return is_direction(length_squared(value)); }
};

struct WordedCheck {
  std::string owner;
  Result<> result;

  bool size(const char* name, const auto& value) { return is_size(value) || refuse(name, value); }
  bool place(const char* name, const auto& value) { return is_usable(value) || refuse(name, value); }
  bool direction(const char* name, const Vec3& value) {
    if (is_direction(length_squared(value))) return true;
    if (!is_usable(value)) return refuse(name, value);
    result = Error{owner + name + " is zero"};
    return false;
  }
  bool refuse(const char* name, const auto& value) {
    result = unusable(owner + name, value);
    return false;
  }
};

}  // namespace

Error detail::unusable(const std::string& what, double value) {
  if (!std::isfinite(value)) return {what + " is not finite"};
  std::array<char, 32> digits{};
  const std::string number(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  return {what + (is_usable(value) ? " is negative: " : " is beyond 1e30: ") + number};
}

Error detail::unusable(const std::string& what, const Vec3& value) {
  for (const double coordinate : {value.x, value.y, value.z}) {
    if (!is_usable(coordinate)) return unusable(what, coordinate);
  }
  return unusable(what, min_coordinate(value));
}

Error detail::within(const std::string& place, const Error& error) {
  return {place + ": " + error.message, error.code};
}

bool detail::is_usable_shape(const Shape& shape) {
  QuickCheck check;
  return std::visit(EachNumber<QuickCheck>{check}, shape);
}

Result<> validate(const Shape& shape) {
  if (is_usable(shape)) return {};
  WordedCheck check{"the " + std::string(type_name(shape)) + "'s ", {}};
  std::visit(EachNumber<WordedCheck>{check}, shape);
  return check.result;
}

Result<> validate(const Pose& pose) {
  if (is_usable(pose)) return {};
  if (!is_usable(pose.position)) return unusable("the position", pose.position);
  const Quat& q = pose.rotation;
  for (const double part : {q.x, q.y, q.z, q.w}) {
    if (!is_usable(part)) return unusable("the rotation", part);
  }
  return Error{"the rotation is a zero quaternion"};
}

Result<> detail::validate_ray(const Ray& ray) {
  return validate(Ray{ray.origin, ray.direction, ray.length > tolerance::largest_length ? 0 : ray.length});
}

}  // namespace impinge
