#pragma once

#include <map>
#include <memory>
#include <numbers>
#include <string>
#include <string_view>

#include "ifc/geometry/product_mesher.h"

namespace impinge::testing {

using namespace detail;

inline constexpr double pi = std::numbers::pi;

/// A small IFC file, written as nested expressions: `Circle(Axis2Placement2D(P(0,0),$),2)`. A class is named without
/// its `Ifc`, which is kept for typed values. `P` is a point, `D` a direction, and `At` a frame at a point. Equal
/// expressions are one entity. `@name` refers to what `define` gives that name, before or after.
class Sample {
 public:
  explicit Sample(const ifc::GeometryUnits& units = {}) : units_(units) {}

  /// Returns the entity's reference, such as `#12`.
  std::string add(std::string_view expression);
  void define(const std::string& name, std::string_view expression);

  /// Adds a product whose body is a list of items.
  std::string product(const std::string& items, const std::string& placement = "$",
                      const std::string& type = "BuildingElementProxy");

  /// Nothing may be added after the first call.
  Result<std::optional<ifc::ProductShape>> mesh(const std::string& product);

  /// The shape of a product that must have one.
  ifc::ProductShape shape(const std::string& product);

 private:
  std::string expand(std::string_view& rest);
  std::string named(const std::string& name);

  ifc::GeometryUnits units_;
  std::string data_;
  std::map<std::string, std::string> references_;
  std::size_t count_ = 0;
  std::unique_ptr<const spf::File> file_;
  std::unique_ptr<ifc::ProductMesher> mesher_;
};

/// `pattern` with each `{}` replaced by the next of `parts`.
std::string with(std::string_view pattern, std::initializer_list<std::string> parts);

/// With all its digits.
std::string digits(double value);

std::string body(const std::string& items);
std::string block(const Vec3& low, const Vec3& high);

/// A profile extruded by 1 along z.
std::string prism(const std::string& profile);

/// Checks the world box to within `slack`, and the volume to within a skin of that thickness.
void expect_shape(const ifc::ProductShape& shape, double volume, const Aabb& box, double slack = 1e-9);
void expect_box(const ifc::ProductShape& shape, const Aabb& box, double slack = 1e-9);

/// For an item with flat faces, which must come out exact and closed.
void expect_exact(const std::string& item, double volume, const Aabb& box, const ifc::GeometryUnits& units = {});

/// For a curved item, which must come out closed and within 0.5 mm.
void expect_curved(const std::string& item, double volume, const Aabb& box, const ifc::GeometryUnits& units = {});

/// For an item with no inside. The area is checked to 0.5%.
void expect_sheet(const std::string& item, double area, const Aabb& box);

/// Checks that the product fails, with `cause` in the message.
void expect_error(Sample& sample, const std::string& product, std::string_view cause);
void expect_error(const std::string& item, std::string_view cause);

}  // namespace impinge::testing
