#include "ifc/geometry/profiles.h"

#include "ifc/geometry/curves.h"
#include "ifc/geometry/placements.h"

namespace impinge::detail::ifc::geometry {
namespace {

using meshing::Fineness;
using meshing::Profile;
using meshing::Region;
using meshing::Ring;

Ring read_ring(const Record& curve, const Fineness& fineness) {
  Ring ring = traced_ring(*read_curve(curve), fineness);
  curve.context().count_reading(ring.size());
  return ring;
}

Region read_profile_with_voids(const Record& profile, const Fineness& fineness) {
  std::vector<Ring> holes;
  if (profile.has(3)) {
    for (const Record& curve : profile.children(3)) holes.push_back(read_ring(curve, fineness));
  }
  return Region::area(read_ring(profile.child(2), fineness), std::move(holes));
}

Region read_open_cross_profile(const Record& profile) {
  const std::vector<double> widths = profile.numbers(profile[3]);
  const std::vector<double> slopes = profile.numbers(profile[4]);
  if (widths.size() != slopes.size()) profile.fail("it has not one slope for each width");
  const GeometryUnits& units = profile.context().units();
  Ring points{profile.has(6) ? meshing::flat(read_point(profile.child(6))) : meshing::Vec2{}};
  for (std::size_t i = 0; i < widths.size(); ++i) {
    const meshing::Vec2 along = meshing::heading(slopes[i] * units.radians);
    points.push_back(points.back() + along * (widths[i] * units.metres / (profile.flag(2) ? along.x : 1)));
  }
  return Region::line(std::move(points));
}

Profile read_mapped_profile(const Record& profile, const Affine& map, const Fineness& fineness) {
  const double scale = std::max(length(map.linear.x), length(map.linear.y));
  Profile regions = read_profile(profile.child(2), fineness.times(1 / scale));
  for (Region& region : regions) region = region.mapped(map);
  return regions;
}

Profile only(Region region) {
  Profile regions;
  regions.push_back(std::move(region));
  return regions;
}

Profile read_any_profile(const Record& profile, const Fineness& fineness) {
  switch (profile.type()) {
    case type_id("IfcArbitraryClosedProfileDef"):
    case type_id("IfcArbitraryProfileDefWithVoids"):
      return only(read_profile_with_voids(profile, fineness));
    case type_id("IfcArbitraryOpenProfileDef"):
      return only(Region::line(read_ring(profile.child(2), fineness)));
    case type_id("IfcCenterLineProfileDef"):
      return only(thickened(*read_curve(profile.child(2)), profile.positive_length(3), fineness));
    case type_id("IfcOpenCrossProfileDef"):
      return only(read_open_cross_profile(profile));
    case type_id("IfcDerivedProfileDef"):
      return read_mapped_profile(profile, read_operator(profile.child(3)), fineness);
    case type_id("IfcMirroredProfileDef"):
      return read_mapped_profile(profile, {Mat3::diagonal({-1, 1, 1}), {}}, fineness);
    case type_id("IfcCompositeProfileDef"): {
      Profile regions;
      for (const Record& part : profile.children(2)) {
        for (Region& region : read_profile(part, fineness)) regions.push_back(std::move(region));
      }
      if (regions.empty()) profile.fail("it has no parts");
      return regions;
    }
    default:
      return only(read_standard_profile(profile, fineness));
  }
}

}  // namespace

Profile read_profile(const Record& profile, const Fineness& fineness) {
  return profile.visit([&] {
    Profile regions = read_any_profile(profile, fineness);
    for (const Region& region : regions) profile.context().count_reading(32 + 4 * region.points().size());
    return regions;
  });
}

}  // namespace impinge::detail::ifc::geometry
