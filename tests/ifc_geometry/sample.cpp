#include "ifc_geometry/sample.h"

#include <gtest/gtest.h>

#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "meshing/faces.h"
#include "support/shells.h"

namespace impinge::testing {

using namespace detail;

namespace {

std::string take_name(std::string_view& rest) {
  std::size_t size = 0;
  while (size < rest.size() && std::isalnum(static_cast<unsigned char>(rest[size])) != 0) ++size;
  const std::string_view name = rest.substr(0, size);
  rest.remove_prefix(size);
  return std::string(name);
}

/// The samples reach every kind of geometry, so they are the fuzzer's best start: see fuzz/run.
void keep_as_seed(const std::string& text) {
  if (const char* folder = std::getenv("IMPINGE_SEED_FOLDER"))
    std::ofstream(with("{}/{}.ifc", {folder, std::to_string(std::hash<std::string>()(text))})) << text;
}

void expect_solid(const std::string& item, double volume, const Aabb& box, double slack,
                  const ifc::GeometryUnits& units) {
  SCOPED_TRACE(item.substr(0, 300));
  Sample sample(units);
  const ifc::ProductShape shape = sample.shape(sample.product(item));
  expect_shape(shape, volume, box, slack);
  EXPECT_EQ(shape.mesh.kind(), MeshKind::closed);
  EXPECT_EQ(shape.notes, std::vector<std::string>());
  if (item.find("Boolean") == std::string::npos && item.find("BrepWithVoids") == std::string::npos) {
    EXPECT_GT(meshing::signed_volume(shape.mesh.triangles()), 0);
  }
}

}  // namespace

std::string Sample::named(const std::string& name) {
  std::string& reference = references_[name];
  if (reference.empty()) reference = with("#{}", {std::to_string(++count_)});
  return reference;
}

/// Copies up to the bracket that closes the current list, turning each entity into a reference.
std::string Sample::expand(std::string_view& rest) {
  std::string out;
  while (!rest.empty() && rest[0] != ')') {
    if (rest[0] == '@') {
      rest.remove_prefix(1);
      out += named(take_name(rest));
      continue;
    }
    const std::string name = take_name(rest);
    if (rest.empty() || rest[0] != '(') {
      out += name.empty() ? std::string(1, rest[0]) : name;
      if (name.empty()) rest.remove_prefix(1);
      continue;
    }
    rest.remove_prefix(1);
    const std::string inner = expand(rest);
    rest.remove_prefix(1);
    if (name.empty() || name.starts_with("Ifc")) {
      out += with("{}({})", {name, inner});
    } else if (name == "P" || name == "D" || name == "At") {
      out += add(with(name == "P"   ? "CartesianPoint(({}))"
                      : name == "D" ? "Direction(({}))"
                                    : "Axis2Placement3D(P({}),$,$)",
                      {inner}));
    } else {
      const std::string entity = with("Ifc{}({})", {name, inner});
      if (!references_.contains(entity)) data_ += with("{}={};\n", {named(entity), entity});
      out += named(entity);
    }
  }
  return out;
}

std::string Sample::add(std::string_view expression) { return expand(expression); }

void Sample::define(const std::string& name, std::string_view expression) {
  const std::size_t bracket = expression.find('(');
  const std::string arguments = add(expression.substr(bracket));
  data_ += with("{}=Ifc{}{};\n", {named(name), std::string(expression.substr(0, bracket)), arguments});
}

std::string Sample::product(const std::string& items, const std::string& placement, const std::string& type) {
  return add(with("{}('{}',$,$,$,$,{},ProductDefinitionShape($,$,({})),$,$)",
                  {type, std::to_string(count_), placement, body(items)}));
}

Result<std::optional<ifc::ProductShape>> Sample::mesh(const std::string& product) {
  if (!mesher_) {
    const std::string text =
        with("ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));\nENDSEC;\nDATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n", {data_});
    keep_as_seed(text);
    auto parsed = spf::File::parse(text);
    if (!parsed) throw std::runtime_error(parsed.error().message);
    file_ = std::move(*parsed);
    mesher_ = std::make_unique<ifc::ProductMesher>(*file_, units_);
  }
  return mesher_->mesh(std::stoull(product.substr(1)));
}

ifc::ProductShape Sample::shape(const std::string& product) {
  const auto result = mesh(product);
  if (!result) throw std::runtime_error(result.error().message);
  return result->value();
}

std::string with(std::string_view pattern, std::initializer_list<std::string> parts) {
  std::string out;
  for (const std::string& part : parts) {
    const std::size_t gap = pattern.find("{}");
    out.append(pattern.substr(0, gap)).append(part);
    pattern.remove_prefix(gap + 2);
  }
  return out.append(pattern);
}

std::string digits(double value) {
  std::array<char, 40> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string body(const std::string& items) {
  return with("ShapeRepresentation(GeometricRepresentationContext($,'Model',3,1.E-5,At(0,0,0),$),'Body',$,({}))",
              {items});
}

std::string block(const Vec3& low, const Vec3& high) {
  const Vec3 size = high - low;
  return with("Block(At({},{},{}),{},{},{})",
              {digits(low.x), digits(low.y), digits(low.z), digits(size.x), digits(size.y), digits(size.z)});
}

std::string prism(const std::string& profile) { return with("ExtrudedAreaSolid({},At(0,0,0),D(0,0,1),1)", {profile}); }

void expect_box(const ifc::ProductShape& shape, const Aabb& box, double slack) {
  const Aabb got = shape.mesh.bounds(shape.pose);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(got.min[axis], box.min[axis], slack) << "axis " << axis;
    EXPECT_NEAR(got.max[axis], box.max[axis], slack) << "axis " << axis;
  }
}

void expect_shape(const ifc::ProductShape& shape, double volume, const Aabb& box, double slack) {
  expect_box(shape, box, slack);
  EXPECT_NEAR(shape.mesh.volume().value_or(-1), volume, slack * surface_area(shape.mesh.triangles()));
}

void expect_exact(const std::string& item, double volume, const Aabb& box, const ifc::GeometryUnits& units) {
  expect_solid(item, volume, box, 1e-9, units);
}

void expect_curved(const std::string& item, double volume, const Aabb& box, const ifc::GeometryUnits& units) {
  expect_solid(item, volume, box, 0.5e-3, units);
}

void expect_sheet(const std::string& item, double area, const Aabb& box) {
  SCOPED_TRACE(item.substr(0, 300));
  Sample sample;
  const ifc::ProductShape shape = sample.shape(sample.product(item));
  EXPECT_EQ(shape.mesh.kind(), MeshKind::surface);
  EXPECT_NEAR(surface_area(shape.mesh.triangles()), area, 0.005 * area);
  expect_box(shape, box, 0.5e-3);
}

void expect_error(Sample& sample, const std::string& product, std::string_view cause) {
  const auto result = sample.mesh(product);
  ASSERT_FALSE(result.ok()) << cause;
  EXPECT_NE(result.error().message.find(cause), std::string::npos) << result.error().message;
}

void expect_error(const std::string& item, std::string_view cause) {
  SCOPED_TRACE(item.substr(0, 300));
  Sample sample;
  expect_error(sample, sample.product(item), cause);
}

}  // namespace impinge::testing
