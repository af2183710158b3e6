#include <algorithm>

#include "ifc/geometry/alignments.h"
#include "ifc/geometry/curves.h"
#include "ifc/geometry/items.h"
#include "ifc/geometry/joined_profiles.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/profiles.h"
#include "ifc/geometry/revit_sweeps.h"
#include "ifc/geometry/surfaces.h"
#include "ifc/schema/schema.h"
#include "meshing/simple_curves.h"
#include "meshing/sweeps.h"

namespace impinge::detail::ifc::geometry {
namespace {

using meshing::Fineness;
using meshing::Profile;
using meshing::Region;
using meshing::Station;

using Sweeper = FunctionRef<void(const Region& start, const Region& end, TriangleMesh& mesh)>;

Fill fill_of(const Profile& profile) {
  const bool all_open =
      std::all_of(profile.begin(), profile.end(), [](const Region& region) { return region.is_open(); });
  return all_open ? Fill::surface : Fill::solid;
}

/// Voids that cross their outline or each other cannot be filled round, so they are swept apart and taken away.
Shape swept_by_parts(const Record& solid, const Region& region, const Affine& frame, Sweeper sweeper) {
  const auto swept_ring = [&](std::size_t index) {
    const Region alone = Region::area(region.ring(index));
    TriangleMesh mesh;
    sweeper(alone, alone, mesh);
    return make_shape(solid.context(), std::move(mesh), frame);
  };
  Shape shape = swept_ring(0);
  std::vector<Cutter> voids;
  for (std::size_t i = 1; i < region.ring_ends().size(); ++i)
    voids.push_back({swept_ring(i).in(shape.frame), solid.entity()});
  cut(solid.context(), shape, voids);
  return shape;
}

/// Reads an IfcSweptAreaSolid, whose end profile, if it is tapered, is its fifth attribute.
Shape read_swept_area(const Record& solid, bool is_tapered, const Fineness& fineness, Sweeper sweeper) {
  std::vector<Record> sources{solid.child(0)};
  if (is_tapered) sources.push_back(solid.child(4));
  const std::vector<Profile> profiles = read_joined_profiles(sources, fineness);
  const Profile& start = profiles.front();
  const Affine frame = read_frame(solid, 1);
  TriangleMesh mesh;
  std::vector<Shape> shapes;
  if (is_tapered) {
    const Profile& end = profiles.back();
    if (end.size() != start.size()) solid.fail("its profiles have different numbers of outlines");
    for (std::size_t i = 0; i < start.size(); ++i) {
      std::array ends{start[i], end[i]};
      match_ends(solid, ends);
      note_a_twist(solid, sources[0].type(), sources[1].type(), ends);
      sweeper(ends[0], ends[1], mesh);
    }
  } else {
    for (const Region& region : start) {
      if (region.is_tangled() && region.ring_ends().size() > 1) {
        shapes.push_back(swept_by_parts(solid, region, frame, sweeper));
      } else {
        sweeper(region, region, mesh);
      }
    }
  }
  if (shapes.empty()) return make_shape(solid.context(), std::move(mesh), frame, fill_of(start));
  if (!mesh.triangles.empty()) shapes.push_back(make_shape(solid.context(), std::move(mesh), frame));
  return unite(shapes);
}

// A sweep is curved both ways, and the errors add up. That of its path is up to twice as large on the outside of a
// bend.
Fineness section_fineness(const Record& solid) { return solid.context().fineness().times(0.5); }
Fineness path_fineness(const Record& solid) { return solid.context().fineness().times(0.25); }

bool lies_across(const Region& region, const Affine& axis, double slack) {
  const Vec3 across = cross(axis.linear.z, Vec3{0, 0, 1});
  const auto side = [&](const meshing::Vec2& point) { return dot(meshing::lifted(point) - axis.shift, across); };
  const auto [least, most] = std::ranges::minmax(region.points(), {}, side);
  return !region.is_open() && side(least) < -slack && side(most) > slack;
}

/// Sweeps the profiles listed at `position`, one for each section.
Shape swept_sections(const Record& solid, std::size_t position, std::span<const meshing::Section> sections,
                     const meshing::Curve& path, FunctionRef<Mat3(double, const Vec3&)> frame_at) {
  const std::vector<Profile> profiles = read_joined_profiles(solid.children(position), section_fineness(solid));
  if (profiles.size() != sections.size() || sections.size() < 2)
    solid.fail("it has not one place for each of two or more profiles");
  TriangleMesh mesh;
  for (std::size_t part = 0; part < profiles[0].size(); ++part) {
    std::vector<Region> regions;
    for (const Profile& profile : profiles) {
      if (profile.size() != profiles[0].size()) solid.fail("its profiles have different numbers of outlines");
      regions.push_back(profile[part]);
    }
    // A run of like profiles is one shell. Matching them all to an odd one would join the wrong corners.
    const auto like_next = [&](std::size_t i) { return regions[i].ring_ends() == regions[i + 1].ring_ends(); };
    for (std::size_t begin = 0, end = 1; begin + 1 < regions.size(); begin = end++) {
      while (like_next(begin) && end + 1 < regions.size() && like_next(end)) ++end;
      if (sections[begin].t == sections[end].t) continue;
      const std::span<const Region> own = std::span(regions).subspan(begin, end + 1 - begin);
      std::vector<Region> run(own.begin(), own.end());
      if (like_next(begin)) {
        Region::match(run);
      } else {
        match_ends(solid, std::span(run).first<2>());
      }
      sweep_sections(run, sections.subspan(begin, run.size()), path, frame_at, path_fineness(solid), mesh);
    }
  }
  return make_shape(solid.context(), std::move(mesh), {}, fill_of(profiles[0]));
}

/// From axes that are ahead, left and up to those of a cross-section: left, up and ahead.
constexpr Mat3 section_axes{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};

}  // namespace

Shape read_extrusion(const Record& solid) {
  const Fineness fineness = solid.context().fineness();
  const Vec3 offset = solid.direction(2) * solid.length(3);
  return read_swept_area(
      solid, solid.type() == type_id("IfcExtrudedAreaSolidTapered"), fineness,
      [&](const Region& start, const Region& end, TriangleMesh& mesh) { extrude(start, end, offset, fineness, mesh); });
}

Shape read_revolution(const Record& solid) {
  const Fineness fineness = section_fineness(solid);
  const Affine axis = read_frame(solid.child(2));
  const double angle = solid.angle(3);
  if (std::abs(angle) > 1.01 * meshing::full_turn)
    solid.note("its angle is more than a whole turn, and is taken as one");
  return read_swept_area(solid, solid.type() == type_id("IfcRevolvedAreaSolidTapered"), fineness,
                         [&](const Region& start, const Region& end, TriangleMesh& mesh) {
                           // The two sides are wound opposite ways, so they cancel where they overlap.
                           if (std::abs(angle) > 1.01 * meshing::pi && lies_across(start, axis, fineness.tolerance))
                             solid.note("its profile crosses its axis, so what is swept twice may be left hollow");
                           revolve(start, end, {axis.shift, axis.linear.z}, angle, fineness, mesh);
                         });
}

Shape read_swept_disk(const Record& solid) {
  const Record directrix = solid.child(0);
  const meshing::CurvePtr curve = read_curve(directrix);
  std::vector<Station> path = read_path(solid, directrix, *curve, 3, path_fineness(solid));
  if (const double fillet = solid.length_or(5, 0); fillet > 0) {
    std::vector<Vec3> corners(path.size());
    std::transform(path.begin(), path.end(), corners.begin(), [](const Station& station) { return station.point; });
    const meshing::CurvePtr rounded = meshing::make_rounded_polyline(corners, fillet);
    path = trace_stations(*rounded, rounded->range().first, rounded->range().last, path_fineness(solid));
  }
  const double radius = solid.positive_length(1);
  const double inner_radius = solid.length_or(2, 0);
  if (inner_radius >= radius) solid.fail("its inner radius is not less than its outer one");
  const Fineness fineness = path.size() > 2 ? section_fineness(solid) : solid.context().fineness();
  TriangleMesh mesh;
  sweep_untwisted(disc(radius, inner_radius, fineness), path, fineness, mesh);
  return make_shape(solid.context(), std::move(mesh), {});
}

Shape read_directrix_sweep(const Record& solid) {
  const Record directrix = solid.child(2);
  const meshing::CurvePtr curve = read_shared_curve(directrix);
  const bool on_surface = solid.type() == type_id("IfcSurfaceCurveSweptAreaSolid");
  const std::optional<RevitProfileX> from_revit = on_surface ? revit_profile_x(solid) : std::nullopt;
  const std::vector<Station> path =
      from_revit ? trace_stations(*curve, curve->range().first, curve->range().last, path_fineness(solid))
                 : read_path(solid, directrix, *curve, 3, path_fineness(solid));
  const Fineness fineness = section_fineness(solid);
  const auto swept = [&](meshing::Steering steering) {
    return read_swept_area(solid, false, fineness, [&](const Region& region, const Region&, TriangleMesh& mesh) {
      sweep(region, path, steering, fineness, mesh);
    });
  };
  // Where the path runs along its reference, as up a riser, the section carries on as it was.
  Mat3 axes = meshing::axes_about(path[0].leaving);
  const auto towards = [&](const Vec3& reference, const Vec3& tangent) {
    axes = length(cross(reference, tangent)) > 1e-6 ? meshing::axes_about(tangent, reference)
                                                    : meshing::transported(axes, tangent);
    return axes.x;
  };
  if (from_revit) {
    return swept([&](const Station& /*station*/, const Vec3& tangent) {
      constexpr Vec3 z{0, 0, 1};
      return towards(from_revit == RevitProfileX::along_z ? z : cross(tangent, z), tangent);
    });
  }
  if (on_surface) {
    const meshing::SurfacePtr surface = read_surface(solid.child(5)).surface;
    meshing::SurfaceLocator locator(*surface);
    return swept([&](const Station& station, const Vec3& tangent) {
      // At a corner the surface has one too, so it is asked just to the side.
      const double aside = station.arriving == station.leaving ? 0 : tangent == station.leaving ? 1e-3 : -1e-3;
      return towards(surface->normal(locator.locate(station.point + tangent * aside).uv), tangent);
    });
  }
  const Vec3 reference = solid.direction(5);
  const bool leans = solid.type() == type_id("IfcDirectrixDerivedReferenceSweptAreaSolid");
  return swept([&](const Station& station, const Vec3& tangent) {
    return meshing::turned(towards(reference, tangent), tangent, meshing::heading(leans ? -curve->cant(station.t) : 0));
  });
}

Shape read_sectioned_spine(const Record& solid) {
  const meshing::CurvePtr spine = read_curve(solid.child(0));
  const meshing::Range all = spine->range();
  const std::vector<Station> path = trace_stations(*spine, all.first, all.last, path_fineness(solid));
  std::vector<Mat3> frames{meshing::axes_about(path[0].leaving)};
  for (std::size_t i = 1; i < path.size(); ++i) {
    frames.push_back(meshing::transported(meshing::transported(frames.back(), path[i].arriving), path[i].leaving));
  }
  const auto frame_at = [&](double t, const Vec3& tangent) {
    const auto after = std::upper_bound(path.begin() + 1, path.end(), t,
                                        [](double at, const Station& station) { return at < station.t; });
    return meshing::transported(frames[static_cast<std::size_t>(after - path.begin()) - 1], tangent);
  };
  const std::vector<Record> places = solid.children(2);
  solid.context().count_reading(places.size() * path.size());
  std::vector<meshing::Section> sections;
  for (const Record& place : places) {
    const Affine frame = read_frame(place);
    const bool is_last = sections.size() + 1 == places.size();
    const double t = sections.empty() ? all.first
                     : is_last        ? all.last
                                      : spine->nearest(frame.shift, sections.back().t, all.last);
    // Only an end keeps its own slant; at a corner a section is slid into the mitre, from the side that it is square
    // to.
    const Vec3 arriving = spine->tangent(t, meshing::Side::arriving);
    const Vec3 leaving = spine->tangent(t);
    const bool is_arriving =
        is_last || std::abs(dot(frame.linear.z, arriving)) > std::abs(dot(frame.linear.z, leaving));
    sections.push_back({t, seen_from(Affine{frame_at(t, is_arriving ? arriving : leaving), spine->at(t)}, frame)});
  }
  return swept_sections(solid, 1, sections, *spine, frame_at);
}

Shape read_sectioned_along_alignment(const Record& item) {
  const bool is_surface = item.type() == type_id("IfcSectionedSurface");
  const Record directrix = item.child(0);
  const meshing::CurvePtr curve = read_shared_curve(directrix);
  std::vector<meshing::Section> sections;
  for (const Record& place : item.children(is_surface ? 1 : 2)) {
    place.as(type_id("IfcAxis2PlacementLinear"), "a place along a curve");
    const meshing::CurveOffset at = read_curve_offset(place.child(0), directrix, *curve);
    const Vec3 up = place.direction(1, Vec3{0, 0, 1});
    const Vec3 reference = place.direction(2, Vec3{1, 0, 0});
    // The reference is the section's normal, unless it lies across the curve: then it can only be the section's x.
    const Mat3 axes = meshing::axes_about(up, std::abs(reference.x) > 0.1 ? reference : cross(reference, up));
    sections.push_back({at.t, Affine{transposed(section_axes), {}} * Affine{axes * section_axes, at.offset}});
  }
  return swept_sections(item, is_surface ? 2 : 1, sections, *curve,
                        [&](double t, const Vec3& tangent) { return track_axes(*curve, t, tangent) * section_axes; });
}

}  // namespace impinge::detail::ifc::geometry
