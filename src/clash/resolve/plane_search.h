#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/plane.h"

namespace impinge::detail {

/// Finds the shortest move in a plane that is in none of some convex regions, which are named only as they get in the
/// way. That move is zero, the foot of an edge or the crossing of two edges, so it tries those, nearest first.
class PlaneSearch {
 public:
  /// Moves are square to the unit `axis`, and no longer than `limit`.
  PlaneSearch(const Vec3& axis, double limit);

  /// The shortest move that no region so far holds, or nothing if there is none.
  std::optional<Vec3> next();

  /// Rules out the moves that are more than `margin` behind all of `facets`.
  void block(const std::vector<Plane>& facets, double margin);

  std::size_t regions() const { return regions_.size(); }

 private:
  struct Region {
    std::vector<Plane> sides;   ///< in the plane's own coordinates, with z unused
    std::vector<Vec3> corners;  ///< anticlockwise
    double margin = 0;
    std::vector<Plane> edges;  ///< the sides that reach it
    Aabb box;

    bool holds(const Vec3& point) const;
  };

  /// Of equal moves, the lower comes first: a run is lowered sooner than raised.
  struct Candidate {
    double length;
    Vec3 point;

    bool operator<(const Candidate& other) const {
      return std::tie(other.length, other.point.y, other.point.x) < std::tie(length, point.y, point.x);
    }
  };

  void offer(const Vec3& point);

  Vec3 across_;
  Vec3 up_;
  double limit_;
  std::vector<Region> regions_;
  std::priority_queue<Candidate> candidates_;
};

}  // namespace impinge::detail
