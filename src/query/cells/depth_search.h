#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "query/cells/clearing_move.h"
#include "query/cells/nearest_point.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {

/// What is proven of the depth of two solids. Vectors are in A's frame.
struct ProvenDepth {
  double lower = 0;  ///< no shorter move separates them
  double upper = 0;  ///< the length of `separation`
  Vec3 separation;   ///< move A by this and they are clear, as `clearing_move` has checked

  /// Where they touch after that move, as a point of B. The same point of A is `point_b - separation`.
  Vec3 point_b;
};

/// The shortest move of A that clears B. The moves that make one pair of cells overlap form a convex polytope, and the
/// search finds the point nearest zero that is outside them all, best first. Deep in curved solids its sets of moves
/// splinter, so a long search starts again from an octree of moves, and drops each box that one polytope holds.
class DepthSearch {
 public:
  /// About a second of work.
  static constexpr std::uint64_t default_budget = 400'000'000;

  /// It stops once the bounds are within `goal` of each other, or `pair` has done `budget` work, and as much
  /// again on the octree.
  explicit DepthSearch(SolidPair& pair, double goal = 0, std::uint64_t budget = default_budget);

  /// Searches until it stops or the depth is known to exceed `enough`. It can be called again with more.
  void run(double enough = Aabb::unbounded);

  double lower() const;

  /// The length of the shortest move known to clear the cells. `result()` may have to go farther to clear the meshes.
  double upper() const { return upper_; }
  bool is_finished() const { return finished_; }

  /// The bounds so far. All is zero if the solids do not overlap. Those of a finished search are still apart where
  /// faces meet at so shallow a slope that the floor, or the cells' slack, makes a long way along the move.
  ProvenDepth result();

 private:
  /// A convex set of moves. Once its nearest move is found blocked, its parts outside the blocker's facets are split
  /// off one by one, nearest first.
  struct Node {
    Cell moves;  ///< those that are not yet split off
    NearestPoint nearest;
    bool is_root = false;  ///< node 0, or a box that is too small to halve
    std::uint32_t parent = 0;
    std::uint32_t facet = 0;  ///< of the parent's blocker; this node is outside it
    const CellPair* blocker = nullptr;
    std::uint32_t next_exit = 0;
    std::uint32_t end_of_exits = 0;
  };

  /// No move outside this facet of a node's blocker is shorter than `bound`.
  struct Exit {
    double bound;
    std::uint32_t facet;
  };

  /// Of equal bounds the newest comes first.
  struct Turn {
    double bound;
    std::uint32_t node;
    bool is_box = false;  ///< `node` is then its place in `boxes_`

    bool operator<(const Turn& other) const { return std::tie(other.bound, node) < std::tie(bound, other.node); }
  };

  bool has_budget();
  void add_box(const Aabb& box);
  void sift(const Aabb& box);
  void visit(std::uint32_t index);
  void block(std::uint32_t index, const CellPair& blocker);
  void queue_next_exit(std::uint32_t index);
  void split_off(std::uint32_t index);
  void gather_exits(const Node& node);
  void accept(std::uint32_t index);
  void slide(const Vec3& direction, double from);
  void slide_along_axes();
  void offer(const Vec3& move, const CellPair* touching, std::uint32_t node = 0);

  SolidPair& pair_;
  double goal_;
  std::uint64_t budget_;
  CellCutter cutter_;
  Cell spare_;
  std::vector<Node> nodes_;
  std::vector<Exit> exits_;
  std::priority_queue<Turn> queue_;
  std::priority_queue<Turn> waiting_;  ///< that of the plain search, while boxes have their turn
  std::vector<Aabb> boxes_;
  enum class Stage { plain, boxes, plain_again } stage_ = Stage::plain;
  std::vector<Plane> planes_;
  std::size_t visits_ = 0;
  std::size_t next_slide_;
  double lower_ = 0;
  double upper_ = Aabb::unbounded;
  Vec3 separation_;
  const CellPair* touching_ = nullptr;
  std::uint32_t accepted_ = 0;  ///< the node whose nearest move `separation_` is; the root if a slide found it
  bool finished_ = false;
};

}  // namespace impinge::detail
