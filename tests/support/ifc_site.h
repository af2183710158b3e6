#pragma once

#include <fmt/format.h>

#include <string>

#include "support/sites.h"

namespace impinge::testing {

/// Writes a small IFC4 model in metres, turned and shifted as a whole. An element's name is also its GlobalId.
class IfcSite {
 public:
  IfcSite() {
    const std::string metre = add("SIUNIT(*,.LENGTHUNIT.,$,.METRE.)");
    context_ = add("GEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-6,{},$)", frame({}, {0, 0, 1}, {1, 0, 0}));
    add("PROJECT('project',$,'Site',$,$,$,$,({}),{})", context_, add("UNITASSIGNMENT(({}))", metre));
    origin_ = add("LOCALPLACEMENT($,{})", frame({40, -70, 3}, {0, 0, 1}, {0.8, 0.6, 0}));
  }

  template <typename... Values>
  std::string add(std::string_view entity, const Values&... values) {
    text_ += fmt::format("#{}=IFC{};\n", ++count_, fmt::format(fmt::runtime(entity), values...));
    return '#' + std::to_string(count_);
  }

  std::string box(const Vec3& low, const Vec3& high) {
    const Vec3 size = high - low;
    return extruded(add("RECTANGLEPROFILEDEF(.AREA.,$,$,{:f},{:f})", size.x, size.y),
                    low + Vec3{size.x / 2, size.y / 2, 0}, low + Vec3{size.x / 2, size.y / 2, size.z});
  }

  /// It is solid unless it has a `wall`.
  std::string tube(const Vec3& from, const Vec3& to, double radius, double wall = 0) {
    return extruded(wall > 0 ? add("CIRCLEHOLLOWPROFILEDEF(.AREA.,$,$,{:f},{:f})", radius, wall)
                             : add("CIRCLEPROFILEDEF(.AREA.,$,$,{:f})", radius),
                    from, to);
  }

  /// `type` is a class without its "Ifc", in capitals.
  std::string element(std::string_view type, std::string_view name, const std::string& shape = "$",
                      std::string_view predefined = "$") {
    return add("{}('{}',$,'{}',$,$,{},{},$,{})", type, name, name, origin_, shape, predefined);
  }

  void relate(std::string_view kind, const std::string& one, const std::string& other) {
    add("REL{}('r{}',$,$,$,{},{})", kind, count_, one, other);
  }

  void assemble(std::string_view type, const std::string& first, const std::string& second) {
    relate("AGGREGATES", element(type, "whole"), '(' + first + ',' + second + ')');
  }

  void fill(const std::string& host, const std::string& opening_shape, const std::string& filler) {
    const std::string opening = element("OPENINGELEMENT", "opening", opening_shape);
    relate("VOIDSELEMENT", host, opening);
    relate("FILLSELEMENT", opening, filler);
  }

  void connect(const std::string& a, const std::string& b, const Vec3& at) {
    const auto port = [&](const std::string& owner) {
      const std::string place = add("LOCALPLACEMENT({},{})", origin_, frame(at, {0, 0, 1}, {1, 0, 0}));
      std::string made = add("DISTRIBUTIONPORT('p{}',$,$,$,$,{},$,$,$,$)", count_, place);
      relate("NESTS", owner, '(' + made + ')');
      return made;
    };
    const std::string first = port(a);
    relate("CONNECTSPORTS", first, port(b) + ",$");
  }

  Model model() const {
    return load_site("site.ifc",
                     "ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));ENDSEC;DATA;\n" + text_ + "ENDSEC;END-ISO-10303-21;");
  }

 private:
  std::string frame(const Vec3& at, const Vec3& z, const Vec3& x) {
    const auto triple = [this](std::string_view kind, const Vec3& v) {
      return add("{}(({:f},{:f},{:f}))", kind, v.x, v.y, v.z);
    };
    const std::string parts[] = {triple("CARTESIANPOINT", at), triple("DIRECTION", z), triple("DIRECTION", x)};
    return add("AXIS2PLACEMENT3D({},{},{})", parts[0], parts[1], parts[2]);
  }

  std::string extruded(const std::string& profile, const Vec3& from, const Vec3& to) {
    const Vec3 along = normalized(to - from);
    const std::string place = frame(from, along, along.x == 0 ? Vec3{1, 0, 0} : Vec3{0, 0, 1});
    const std::string solid =
        add("EXTRUDEDAREASOLID({},{},{},{:f})", profile, place, add("DIRECTION((0.,0.,1.))"), length(to - from));
    return add("PRODUCTDEFINITIONSHAPE($,$,({}))",
               add("SHAPEREPRESENTATION({},'Body','SweptSolid',({}))", context_, solid));
  }

  std::string text_;
  int count_ = 0;
  std::string context_;
  std::string origin_;
};

}  // namespace impinge::testing
