#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/joints/layout.h"
#include "dynamics/solver/constraint.h"
#include "world/world_data.h"

namespace impinge::detail {

/// Dynamic bodies that joints hold together, with those joints.
struct Articulation {
  std::span<const std::uint32_t> bodies;  ///< by link; `BodyId::none` for the world
  std::span<const LinkLayout> links;
  std::span<const std::uint32_t> joints;  ///< their indices in the world
  /// Of those joints. Each of the spanning tree's comes after all that lie beyond it from the root.
  std::span<const JointLayout> layouts;
  std::uint32_t body = 0;  ///< a dynamic one
  std::uint32_t row_count = 0;
  std::uint32_t loop_rows = 0;
  std::uint32_t grounds = 0;
  bool may_be_redundant = false;  ///< some of its rows may hold what others already do
  bool has_locks = false;
  bool is_passive = true;  ///< it has only rows that are held and limits of angles, and cannot break
  bool is_plain = false;   ///< see limbs.h
  std::uint64_t layout_hash = 0;

  bool is_like(const Articulation& other) const;
};

/// Finds the awake articulations. It keeps them for as long as it would find the same.
class Articulations {
 public:
  /// The list lasts until the next call.
  std::span<const Articulation> find(const WorldData& world, std::span<const Constraint> joints);

 private:
  void add_articulation(const WorldData& world, std::uint32_t body);
  void collect_links(const WorldData& world, std::uint32_t root);
  std::uint32_t link_for(const WorldData& world, std::uint32_t body);

  std::vector<Articulation> found_;
  std::vector<Constraint> found_from_;
  std::uint64_t found_at_ = 0;  // `WorldData::joint_changes`
  std::vector<std::uint32_t> bodies_, joints_;
  std::vector<LinkLayout> links_;
  std::vector<JointLayout> layouts_;
  std::size_t first_link_ = 0;          // of the one that is being found
  std::vector<std::uint32_t> link_of_;  // by body index, for those in `seen_bodies_`
  IndexSet seen_bodies_, seen_joints_;
};

}  // namespace impinge::detail
