#pragma once

#include <fmt/format.h>

#include <map>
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

  std::string extruded(const std::string& profile, const Vec3& from, const Vec3& to) {
    const Vec3 along = normalized(to - from);
    const std::string place = frame(from, along, along.x == 0 ? Vec3{1, 0, 0} : Vec3{0, 0, 1});
    const std::string solid =
        add("EXTRUDEDAREASOLID({},{},{},{:f})", profile, place, add("DIRECTION((0.,0.,1.))"), length(to - from));
    const std::string body = add("SHAPEREPRESENTATION({},'Body','SweptSolid',({}))", context_, solid);
    return solids_.emplace(add("PRODUCTDEFINITIONSHAPE($,$,({}))", body), solid).first->first;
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

  /// A shape with the body of one that `box` or `tube` made, and another as its `Clearance`.
  std::string with_clearance(const std::string& body, const std::string& zone) {
    const std::string first = add("SHAPEREPRESENTATION({},'Body','SweptSolid',({}))", context_, solids_.at(body));
    return add("PRODUCTDEFINITIONSHAPE($,$,({},{}))", first,
               add("SHAPEREPRESENTATION({},'Clearance','SweptSolid',({}))", context_, solids_.at(zone)));
  }

  /// One shape with the bodies of both.
  std::string both(const std::string& one, const std::string& other) {
    return add("PRODUCTDEFINITIONSHAPE($,$,({}))", add("SHAPEREPRESENTATION({},'Body','SweptSolid',({},{}))", context_,
                                                       solids_.at(one), solids_.at(other)));
  }

  std::string storey(std::string_view name, double z) {
    return add("BUILDINGSTOREY('{}',$,'{}',$,$,{},$,$,$,$)", name, name,
               add("LOCALPLACEMENT({},{})", origin_, frame({0, 0, z}, {0, 0, 1}, {1, 0, 0})));
  }

  /// Its U axes A, B… are at each of `xs`, and its V axes 1, 2… at each of `ys`.
  void grid(const std::vector<double>& xs, const std::vector<double>& ys) {
    std::vector<std::string> axes[2];
    const auto axis = [&](const std::string& tag, const Vec3& from, const Vec3& to) {
      const std::string start = add("CARTESIANPOINT(({:f},{:f}))", from.x, from.y);
      return add("GRIDAXIS('{}',{},.T.)", tag,
                 add("POLYLINE(({},{}))", start, add("CARTESIANPOINT(({:f},{:f}))", to.x, to.y)));
    };
    for (const double x : xs)
      axes[0].push_back(axis(std::string(1, static_cast<char>('A' + axes[0].size())), {x, -30, 0}, {x, 30, 0}));
    for (const double y : ys) axes[1].push_back(axis(std::to_string(axes[1].size() + 1), {-30, y, 0}, {30, y, 0}));
    add("GRID('g{}',$,$,$,$,{},$,({}),({}),$,$)", count_, origin_, fmt::join(axes[0], ","), fmt::join(axes[1], ","));
  }

  /// `figures` follow the map: eastings, northings, height, the x axis and the scale.
  void put_on_map(std::string_view figures, std::string_view kind = "MAPCONVERSION") {
    add("{}({},{},{})", kind, context_, add("PROJECTEDCRS('EPSG:25832',$,$,$,$,$,$)"), figures);
  }

  /// Where a point that is given to this class is in the file's coordinates.
  static Vec3 placed(const Vec3& p) {
    return Vec3{40, -70, 3} + Vec3{0.8 * p.x - 0.6 * p.y, 0.6 * p.x + 0.8 * p.y, p.z};
  }

  std::string text() const {
    return "ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));ENDSEC;DATA;\n" + text_ + "ENDSEC;END-ISO-10303-21;";
  }
  Model model() const { return load_site("site.ifc", text()); }

 private:
  std::string frame(const Vec3& at, const Vec3& z, const Vec3& x) {
    const auto triple = [this](std::string_view kind, const Vec3& v) {
      return add("{}(({:f},{:f},{:f}))", kind, v.x, v.y, v.z);
    };
    const std::string parts[] = {triple("CARTESIANPOINT", at), triple("DIRECTION", z), triple("DIRECTION", x)};
    return add("AXIS2PLACEMENT3D({},{},{})", parts[0], parts[1], parts[2]);
  }

  std::string text_;
  int count_ = 0;
  std::string context_;
  std::string origin_;
  std::map<std::string, std::string> solids_;  ///< of each shape
};

inline Model model_of_files(const std::vector<std::string>& texts) {
  const ScratchFolder folder;
  std::vector<std::filesystem::path> paths;
  paths.reserve(texts.size());
  for (const std::string& text : texts) paths.push_back(folder.write(std::to_string(paths.size()) + ".ifc", text));
  return *load_model(paths);
}

}  // namespace impinge::testing
