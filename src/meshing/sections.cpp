#include "meshing/sections.h"

#include <algorithm>

#include "base/sin_cos.h"

namespace impinge::detail::meshing {
namespace {

void require_fit(bool fits) {
  if (!fits) fail("its profile's walls are thicker than the profile");
}

/// The corners of a bottom flange at height `y`, from its outer tip to its root. Its thickness is as given at `gauge`.
std::vector<RoundedCorner> flange_corners(const Flange& flange, double y, double root, double gauge, double tip) {
  const double rise = tangent_of(flange.slope);
  return {{{tip, y}},
          {{tip, y + std::max(flange.thickness - (tip - gauge) * rise, 0.0)}, flange.edge_radius},
          {{root, y + flange.thickness + (gauge - root) * rise}, flange.root_radius}};
}

/// Appends `corners` in reverse, with their coordinates multiplied by `signs`.
void append_mirrored(std::vector<RoundedCorner>& to, std::vector<RoundedCorner> corners, const Vec2& signs) {
  std::reverse(corners.begin(), corners.end());
  for (const RoundedCorner& corner : corners)
    to.push_back({{corner.at.x * signs.x, corner.at.y * signs.y}, corner.radius});
}

/// Where the line x = x0 + lean * y meets the line y = y0 + rise * x.
Vec2 meeting_of(double x0, double lean, double y0, double rise) {
  require_fit(std::abs(1 - lean * rise) > 1e-6);
  const double x = (x0 + lean * y0) / (1 - lean * rise);
  return {x, y0 + rise * x};
}

}  // namespace

Ring symmetric_ring(std::vector<RoundedCorner> right_half, const Fineness& fineness) {
  append_mirrored(right_half, right_half, {-1, 1});
  return rounded_ring(right_half, fineness);
}

Ring rectangle_ring(double width, double depth, double radius, const Fineness& fineness) {
  const double x = width / 2;
  const double y = depth / 2;
  if (!(radius > 0)) return {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
  const RoundedCorner corners[] = {{{-x, -y}, radius}, {{x, -y}, radius}, {{x, y}, radius}, {{-x, y}, radius}};
  return rounded_ring(corners, fineness);
}

Ring i_section(const Web& web, const Flange& bottom, const Flange& top, const Fineness& fineness) {
  require_fit(bottom.thickness + top.thickness <= web.depth && web.thickness <= std::max(bottom.width, top.width));
  const auto corners = [&](const Flange& flange) {
    return flange_corners(flange, -web.depth / 2, web.thickness / 2, (web.thickness + flange.width) / 4,
                          flange.width / 2);
  };
  std::vector<RoundedCorner> half = corners(bottom);
  append_mirrored(half, corners(top), {1, -1});
  return symmetric_ring(std::move(half), fineness);
}

Ring t_section(const Web& web, const Flange& flange, const Fineness& fineness) {
  require_fit(flange.thickness <= web.depth && web.thickness <= flange.width);
  const double x = flange.width / 2;
  const double y = web.depth / 2;
  const double lean = tangent_of(web.slope);
  const double rise = tangent_of(flange.slope);
  const double underside = y - flange.thickness - rise * x / 2;
  return symmetric_ring({{{std::max(web.thickness / 2 - lean * y, 0.0), -y}, web.edge_radius},
                         {meeting_of(web.thickness / 2, lean, underside, rise), flange.root_radius},
                         {{x, std::min(underside + rise * x, y)}, flange.edge_radius},
                         {{x, y}}},
                        fineness);
}

Ring u_section(const Web& web, const Flange& flange, const Fineness& fineness) {
  require_fit(2 * flange.thickness <= web.depth && web.thickness <= flange.width);
  const double x = flange.width / 2;
  std::vector<RoundedCorner> corners = flange_corners(flange, -web.depth / 2, web.thickness - x, 0, x);
  corners.insert(corners.begin(), RoundedCorner{{-x, -web.depth / 2}});
  append_mirrored(corners, corners, {1, -1});
  return rounded_ring(corners, fineness);
}

Ring z_section(const Web& web, const Flange& flange, const Fineness& fineness) {
  require_fit(flange.thickness <= web.depth && web.thickness <= flange.width);
  const double root = web.thickness / 2;
  std::vector<RoundedCorner> corners = flange_corners(flange, -web.depth / 2, root, root, flange.width - root);
  corners.insert(corners.begin(), RoundedCorner{{-root, -web.depth / 2}});
  for (std::size_t i = 0; i < 4; ++i) corners.push_back({corners[i].at * -1, corners[i].radius});
  return rounded_ring(corners, fineness);
}

Ring l_section(double depth, const Flange& leg, const Fineness& fineness) {
  require_fit(leg.thickness <= std::min(depth, leg.width));
  const double x = leg.width / 2;
  const double y = depth / 2;
  const double rise = tangent_of(leg.slope);
  const RoundedCorner corners[] = {{{-x, -y}},
                                   {{x, -y}},
                                   {{x, -y + std::max(leg.thickness - rise * x, 0.0)}, leg.edge_radius},
                                   {meeting_of(leg.thickness - x, -rise, leg.thickness - y, -rise), leg.root_radius},
                                   {{-x + std::max(leg.thickness - rise * y, 0.0), y}, leg.edge_radius},
                                   {{-x, y}}};
  return rounded_ring(corners, fineness);
}

Ring c_section(double depth, const Flange& wall, double lip, const Fineness& fineness) {
  require_fit(2 * wall.thickness <= std::min(depth, wall.width) && 2 * lip <= depth);
  const double x = wall.width / 2;
  const double y = depth / 2;
  const double t = wall.thickness;
  const double inner = wall.root_radius;
  const double outer = inner > 0 ? inner + t : 0;
  std::vector<RoundedCorner> corners{{{-x, -y}, outer},  {{x, -y}, outer},        {{x, lip - y}},
                                     {{x - t, lip - y}}, {{x - t, t - y}, inner}, {{t - x, t - y}, inner}};
  append_mirrored(corners, corners, {1, -1});
  return rounded_ring(corners, fineness);
}

}  // namespace impinge::detail::meshing
