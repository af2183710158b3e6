#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "query/cells/nearest_point.h"
#include "query/cells/solid_pair.h"

namespace impinge {

/// What is proven of the depth of two solids. Vectors are in A's frame.
struct ProvenDepth {
  double lower = 0;  ///< no shorter move separates them
  double upper = 0;  ///< the length of `separation`
  Vec3 separation;   ///< move A by this and they are clear

  /// Where they touch after that move, as a point of B. The same point of A is `point_b - separation`.
  Vec3 point_b;
  CellId cell_a;  ///< the cells that touch there, or bridges, whose blocks are numbered after the solid's own
  CellId cell_b;
};

/// The shortest move of A that clears B. The moves that make one pair of cells overlap form a convex polytope, and the
/// search finds the point nearest zero that is outside them all, best first.
class DepthSearch {
 public:
  /// About a second of work.
  static constexpr std::uint64_t default_budget = 400'000'000;

  /// It stops once the bounds are within `goal` of each other, or `pair` has done `budget` work.
  explicit DepthSearch(SolidPair& pair, double goal = 0, std::uint64_t budget = default_budget);

  /// Searches until it stops or the depth is known to exceed `enough`. It can be called again with more.
  void run(double enough = Aabb::unbounded);

  double lower() const;
  double upper() const { return upper_; }
  bool is_finished() const { return finished_; }

  /// The bounds so far. All is zero if the solids do not overlap.
  ProvenDepth result();

 private:
  static constexpr std::uint32_t no_branch = 0xffffffff;

  /// Child `rank` of a branch holds the moves outside its facet of that rank, its exit, and inside those before it,
  /// its walls.
  struct Child {
    double bound = 0;
    std::uint32_t branch = no_branch;
    std::uint32_t rank = 0;
    bool is_put_off = false;  ///< it has had a turn, which raised its bound and queued its next sibling

    bool operator<(const Child& other) const {
      return std::tie(other.bound, branch, other.rank) < std::tie(bound, other.branch, rank);
    }
  };

  struct Exit {
    double bound;
    std::uint32_t facet;
  };

  /// A convex set of moves whose nearest one is blocked by `blocker`.
  struct Branch {
    Child origin;
    NearestPoint nearest;
    const CellPair* blocker;
    std::uint32_t first_exit;
    std::uint32_t exits;
  };

  void visit(const Child& child);
  void branch(const Child& origin, const NearestPoint& nearest, const CellPair& blocker);
  void gather_exits(Child child, bool exact);
  bool gather_walls_crossed(Child child, const Vec3& move);
  void accept(const Child& child, const Vec3& move);
  void slide(const Vec3& direction, double from);
  void slide_along_axes();
  void offer(const Vec3& move, const CellPair* touching);

  SolidPair& pair_;
  double goal_;
  std::uint64_t budget_;
  std::vector<Branch> branches_;
  std::vector<Exit> exits_;
  std::priority_queue<Child> queue_;
  std::vector<Plane> planes_;
  std::size_t next_slide_ = 16;
  double lower_ = 0;
  double upper_ = Aabb::unbounded;
  Vec3 separation_;
  const CellPair* touching_ = nullptr;
  bool finished_ = false;
};

}  // namespace impinge
