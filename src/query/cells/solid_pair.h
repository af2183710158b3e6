#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "solid/cells/solid.h"

namespace impinge::detail {

/// Two cells that come near each other for some move, both in A's frame.
struct CellPair {
  CellId id_a;
  CellId id_b;
  const Cell* a = nullptr;
  const Cell* b = nullptr;
  std::vector<Plane> facets;  ///< a move of A makes them overlap when it is behind all of these; found on demand
  double floor = 0;           ///< no deeper than this is no overlap
  double slack = 0;           ///< the part of `floor` by which the cells may be off their meshes
  bool is_bridge = false;     ///< one of the cells only spans a wall between others
};

/// Two solids in A's frame, asked what overlaps when A is moved. It borrows them, remembers the pairs of cells that it
/// has met, and is for one thread.
class SolidPair {
 public:
  /// An overlap no deeper than `floor`, or than rounding, does not count.
  SolidPair(const Solid& a, const Solid& b, const Pose& b_in_a, double floor);
  SolidPair(const SolidPair&) = delete;
  SolidPair& operator=(const SolidPair&) = delete;

  const Solid& a() const { return a_; }
  const Solid& b() const { return b_; }
  const Pose& b_in_a() const { return b_in_a_; }
  double rounding() const { return rounding_; }
  double floor() const { return floor_; }

  bool overlaps(const Vec3& move = {});

  /// The pair of cells that overlaps most, with its facets, or null.
  const CellPair* deepest(const Vec3& move);

  /// A pair of cells that overlaps after every move in `moves`, or null if no one pair does.
  const CellPair* blocking_all(const Aabb& moves);

  /// Every pair that overlaps by more than rounding, whatever the floor, with its facets and in a fixed order. Where
  /// cells are off their mesh its triangles are tried as well, as flat cells whose numbers start at `first_triangle`.
  std::vector<const CellPair*> crossing(const Vec3& move);
  static constexpr std::uint32_t first_triangle = 1U << 31;

  /// The pairs of cells that no face of theirs parts before any move, in the order of their ids. They may overlap.
  std::vector<CellPair*> unparted();

  /// Whether one of those does.
  bool overlaps(CellPair& pair) { return depth_of(pair, {}, pair.floor) > pair.floor; }

  /// Roughly, the dot products computed so far.
  std::uint64_t work() const { return work_; }
  void add_work(std::uint64_t work) {
    work_ += work;
    if (work_ < next_beat_) return;
    next_beat_ = work_ + work_per_beat;
    if (heartbeat_) (*heartbeat_)();
  }

  /// Has `heartbeat`, which it borrows, called every few milliseconds of work. Its caller may throw from it to give up.
  void report_to(FunctionRef<void()> heartbeat) { heartbeat_ = heartbeat; }

  /// The largest `slack` of the pairs met so far.
  double slack() const { return slack_; }

  /// Whether one of those had a cell that may be larger than its solid, because that was too intricate to cut up.
  bool is_approximate() const { return approximate_; }

 private:
  static constexpr std::uint64_t work_per_beat = 1'000'000;

  struct Probe;
  struct KeyHash {
    std::size_t operator()(const std::pair<std::uint64_t, std::uint64_t>& key) const {
      return key.first * 0x9e3779b97f4a7c15 + key.second;
    }
  };

  /// Visits the pairs that may overlap by more than some depth, with that depth. `visit` returns the depth that later
  /// pairs must exceed, and ends the scan with an unbounded one.
  void scan(const Vec3& move, FunctionRef<double(CellPair&, double)> visit, bool is_strict = false,
            double at_least = 0);
  bool scan_blocks(Probe& probe, std::uint32_t block_a, std::uint32_t block_b);
  bool scan_cells(Probe& probe, const CellId& first_a, const CellId& first_b);
  bool boxes_overlap(const Probe& probe, const Aabb& box_a, const Aabb& box_b, double depth) const;
  bool is_parted_by_a_face(const Probe& probe, const Cell& a, const Cell& b, double depth);
  CellPair& pair_of(const CellId& id_a, const CellId& id_b);
  double depth_of(CellPair& pair, const Vec3& move, double enough);

  const Solid& a_;
  const Solid& b_;
  const Solid* cells_a_;
  const Solid* cells_b_;
  Pose b_in_a_;
  Mat3 rotation_;
  Mat3 abs_rotation_;
  double rounding_ = 0;
  double floor_ = 0;
  std::unordered_map<std::uint64_t, Cell> placed_b_;
  std::unordered_map<std::pair<std::uint64_t, std::uint64_t>, CellPair, KeyHash> pairs_;
  std::vector<CellPair*> recent_;  ///< what `blocking_all` found, the latest first
  std::uint64_t work_ = 0;
  std::uint64_t next_beat_ = 0;
  std::optional<FunctionRef<void()>> heartbeat_;
  double slack_ = 0;
  bool approximate_ = false;
};

}  // namespace impinge::detail
