#pragma once

#include "meshing/profile.h"

// The standard cross-sections of steelwork. Each is centred on its bounding box, with its depth along y. A radius of 0
// is a sharp corner, and slopes are in radians. Each fails if its parts do not fit within it.

namespace impinge::detail::meshing {

/// A flange or a leg. A sloped one has `thickness` midway along its free length, unless its section says otherwise.
struct Flange {
  double width = 0;
  double thickness = 0;
  double root_radius = 0;  ///< where it meets the web
  double edge_radius = 0;  ///< at the inner corner of its tip
  double slope = 0;
};

struct Web {
  double depth = 0;  ///< of the whole section
  double thickness = 0;
  double edge_radius = 0;  ///< at the tip of a tee's stem
  double slope = 0;        ///< of a tee's stem
};

Ring rectangle_ring(double width, double depth, double radius, const Fineness& fineness);
Ring i_section(const Web& web, const Flange& bottom, const Flange& top, const Fineness& fineness);

/// Its flange is on top.
Ring t_section(const Web& web, const Flange& flange, const Fineness& fineness);

/// Open towards +x. A sloped flange has its thickness at half the section's width.
Ring u_section(const Web& web, const Flange& flange, const Fineness& fineness);

/// The top flange points towards -x.
Ring z_section(const Web& web, const Flange& flange, const Fineness& fineness);

/// Its heel is at the bottom left. Sloped legs have their thickness on the section's centre lines.
Ring l_section(double depth, const Flange& leg, const Fineness& fineness);

/// A lipped channel of one thickness, open towards +x. `lip` is measured over the outside.
Ring c_section(double depth, const Flange& wall, double lip, const Fineness& fineness);

/// The ring that is symmetric about the y axis and has `right_half` from bottom to top.
Ring symmetric_ring(std::vector<RoundedCorner> right_half, const Fineness& fineness);

}  // namespace impinge::detail::meshing
