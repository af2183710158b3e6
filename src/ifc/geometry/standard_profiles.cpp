#include "ifc/geometry/placements.h"
#include "ifc/geometry/profiles.h"
#include "meshing/sections.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// Reads the sizes of a parameterised profile. IFC2X3 has centres of gravity where later schemas have slopes.
class SectionReader {
 public:
  SectionReader(const Record& profile, const meshing::Fineness& fineness) : profile_(profile), fineness_(fineness) {}

  meshing::Region hollow_rectangle() const {
    const double wall = size(5);
    if (2 * wall >= std::min(size(3), size(4))) return meshing::Region::area(rectangle(radius(7)));
    return meshing::Region::area(rectangle(radius(7)),
                                 {rectangle_ring(size(3) - 2 * wall, size(4) - 2 * wall, radius(6), fineness_)});
  }

  meshing::Ring outline() const {
    switch (profile_.type()) {
      case type_id("IfcRectangleProfileDef"):
        return rectangle(0);
      case type_id("IfcRoundedRectangleProfileDef"):
        return rectangle(radius(5));
      case type_id("IfcEllipseProfileDef"):
        return ellipse_ring(size(3), size(4), fineness_);
      case type_id("IfcTrapeziumProfileDef"):
        return trapezium();
      case type_id("IfcIShapeProfileDef"): {
        const meshing::Flange flange{size(3), size(6), radius(7), radius(8), slope(9)};
        return i_section({size(4), size(5)}, flange, flange, fineness_);
      }
      case type_id("IfcAsymmetricIShapeProfileDef"):
        return asymmetric_i();
      case type_id("IfcLShapeProfileDef"):
        return l_section(size(3), {size(profile_.has(4) ? 4 : 3), size(5), radius(6), radius(7), slope(8)}, fineness_);
      case type_id("IfcTShapeProfileDef"):
        return t_section({size(3), size(5), radius(9), slope(10)}, {size(4), size(6), radius(7), radius(8), slope(11)},
                         fineness_);
      case type_id("IfcUShapeProfileDef"):
        return u_section({size(3), size(5)}, {size(4), size(6), radius(7), radius(8), slope(9)}, fineness_);
      case type_id("IfcZShapeProfileDef"):
        return z_section({size(3), size(5)}, {size(4), size(6), radius(7), radius(8)}, fineness_);
      case type_id("IfcCShapeProfileDef"):
        return c_section(size(3), {size(4), size(5), radius(7)}, size(6), fineness_);
      case type_id("IfcCraneRailAShapeProfileDef"):
        return crane_rail(
            {{{size(4) / 2, 0}}, {{size(4) / 2, size(11)}}, {{size(10) / 2, size(12)}}, {{size(9) / 2, size(13)}}}, 6);
      case type_id("IfcCraneRailFShapeProfileDef"):
        return crane_rail({{{size(4) / 2, 0}}, {{size(4) / 2, size(9)}}, {{size(8) / 2, size(10)}}}, 4);
      default:
        profile_.fail_as("a profile");
    }
  }

 private:
  double size(std::size_t position) const { return profile_.positive_length(position); }
  double radius(std::size_t position) const { return profile_.length_or(position, 0); }
  double slope(std::size_t position) const {
    const double angle = profile_.angle_or_zero(position);
    if (!(std::abs(angle) < 1)) profile_.fail("one of its slopes is too steep");
    return angle;
  }

  meshing::Ring rectangle(double rounding) const { return rectangle_ring(size(3), size(4), rounding, fineness_); }

  meshing::Ring trapezium() const {
    const double bottom = size(3);
    const double top = size(4);
    const double y = size(5) / 2;
    const double offset = profile_.length(6);
    const double left = -(std::min(0.0, offset) + std::max(bottom, offset + top)) / 2;
    return {{left, -y}, {left + bottom, -y}, {left + offset + top, y}, {left + offset, y}};
  }

  meshing::Ring asymmetric_i() const {
    meshing::Flange bottom{size(3), size(6), radius(7)};
    meshing::Flange top{size(8), size(profile_.has(9) ? 9 : 6), radius(10)};
    if (profile_.entity().arguments().size() > 12) {
      bottom.edge_radius = radius(11);
      bottom.slope = slope(12);
      top.edge_radius = radius(13);
      top.slope = slope(14);
    }
    return i_section({size(4), size(5)}, bottom, top, fineness_);
  }

  /// `half` is the right side of the foot, from the rail's bottom up to its web.
  meshing::Ring crane_rail(std::vector<meshing::RoundedCorner> half, std::size_t head_width) const {
    const double height = size(3);
    const double head = size(head_width) / 2;
    const std::size_t depths = head_width == 6 ? 7 : 6;
    half.push_back({{half.back().at.x, height - std::max(size(depths), size(depths + 1))}});
    half.push_back({{head, height - std::min(size(depths), size(depths + 1))}});
    half.push_back({{head, height}, radius(5)});
    for (meshing::RoundedCorner& corner : half) corner.at.y -= height / 2;
    return symmetric_ring(std::move(half), fineness_);
  }

  const Record& profile_;
  meshing::Fineness fineness_;
};

}  // namespace

meshing::Region disc(double radius, double inner_radius, meshing::Fineness fineness) {
  fineness.min_sides = fineness.sides(radius);
  std::vector<meshing::Ring> holes;
  if (inner_radius > 0) holes.push_back(ellipse_ring(inner_radius, inner_radius, fineness));
  return meshing::Region::area(ellipse_ring(radius, radius, fineness), std::move(holes));
}

meshing::Region read_standard_profile(const Record& profile, const meshing::Fineness& fineness) {
  const bool is_hollow = profile.type() == type_id("IfcCircleHollowProfileDef");
  if (is_hollow || profile.type() == type_id("IfcCircleProfileDef")) {
    const double radius = profile.positive_length(3);
    // Its turn is ignored, which keeps it in step with concentric circles.
    return disc(radius, is_hollow ? radius - profile.positive_length(4) : 0, fineness)
        .mapped({{}, read_frame(profile, 2).shift});
  }
  const SectionReader reader(profile, fineness);
  const meshing::Region region = profile.type() == type_id("IfcRectangleHollowProfileDef")
                                     ? reader.hollow_rectangle()
                                     : meshing::Region::area(reader.outline());
  return region.mapped(read_frame(profile, 2));
}

}  // namespace impinge::detail::ifc::geometry
