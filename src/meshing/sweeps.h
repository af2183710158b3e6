#pragma once

#include <span>

#include "impinge/base/function_ref.h"
#include "impinge/base/triangle_mesh.h"
#include "meshing/profile.h"

// Each function appends one closed, outward shell to `mesh`, or a surface if the region is open. Regions lie in the xy
// plane.

namespace impinge::detail::meshing {

/// Sweeps `start` by `offset` while it turns into `end`, which must match it.
void extrude(const Region& start, const Region& end, const Vec3& offset, const Fineness& fineness, TriangleMesh& mesh);

struct Axis {
  Vec3 point;
  Vec3 direction{0, 0, 1};  ///< a unit vector
};

/// Turns `start` about `axis` by up to a whole turn either way, while it turns into `end`, which must match it.
void revolve(const Region& start, const Region& end, const Axis& axis, double angle, const Fineness& fineness,
             TriangleMesh& mesh);

/// Gives, for a station and one of its tangents, a vector towards the region's x axis. It is called in path order.
using Steering = FunctionRef<Vec3(const Station&, const Vec3& tangent)>;

/// Carries `region` along a path, square to it, with mitres at corners. A hairpin too sharp to mitre splits the shell.
void sweep(const Region& region, std::span<const Station> path, Steering steering, const Fineness& fineness,
           TriangleMesh& mesh);

/// Like `sweep`, with the least twist.
void sweep_untwisted(const Region& region, std::span<const Station> path, const Fineness& fineness, TriangleMesh& mesh);

/// A cross-section that stands at a parameter of a path.
struct Section {
  double t = 0;
  Affine offset;  ///< from the region's plane to the frame that the path has there
};

/// Joins matched regions, one for each section in ascending order, blending them along `path`. `frame_at` gives the
/// path's own frame, whose z must be along it.
void sweep_sections(std::span<const Region> regions, std::span<const Section> sections, const Curve& path,
                    FunctionRef<Mat3(double t, const Vec3& tangent)> frame_at, const Fineness& fineness,
                    TriangleMesh& mesh);

/// Axes at `tangent`, turned from `axes` by as little as takes their z there.
Mat3 transported(const Mat3& axes, const Vec3& tangent);

}  // namespace impinge::detail::meshing
