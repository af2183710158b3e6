#include "dynamics/joints/articulations.h"

#include <algorithm>
#include <utility>

#include "dynamics/joints/limbs.h"
#include "world/buffers/grow_to.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

bool is_plain(const WorldData& world, const Articulation& of) {
  const auto only_turns = [](const JointLayout& joint) { return joint.rows[0].measure == Measure::point_x; };
  if (!of.is_passive || of.may_be_redundant || of.grounds > 0 || of.links.size() > most_limbs ||
      !std::ranges::all_of(of.layouts, only_turns))
    return false;
  const auto mass_of = [&](std::uint32_t body) { return world.masses[body].mass; };
  const auto [lightest, heaviest] = std::ranges::minmax(of.bodies, {}, mass_of);
  return mass_of(heaviest) <= most_limb_mass_ratio * mass_of(lightest);
}

}  // namespace

bool Articulation::is_like(const Articulation& other) const {
  return may_be_redundant == other.may_be_redundant && std::ranges::equal(links, other.links) &&
         std::ranges::equal(layouts, other.layouts);
}

std::uint32_t Articulations::link_for(const WorldData& world, std::uint32_t body) {
  const bool is_ground = !is_dynamic(world, body);
  if (!is_ground && seen_bodies_.contains(body)) return link_of_[body];
  const auto link = static_cast<std::uint32_t>(links_.size() - first_link_);
  bodies_.push_back(body);
  links_.push_back({is_ground, is_ground ? AxisLocks{} : world.movements[body].lock});
  if (is_ground) return link;
  seen_bodies_.insert(body);
  return link_of_[body] = link;
}

/// Breadth first. Only the root's first joint with the ground has the ground for its parent.
void Articulations::collect_links(const WorldData& world, std::uint32_t root) {
  const auto add_joint = [&](std::uint32_t index, std::uint32_t parent, std::uint32_t parent_body) {
    const JointState& joint = world.joints[index];
    seen_joints_.insert(index);
    const std::size_t before = links_.size();
    const std::uint32_t child = link_for(world, other_end(joint, parent_body));
    JointLayout& layout = layouts_.emplace_back(layout_of(joint.def));
    layout.b_is_parent = joint.def.b.index == parent_body;
    layout.a = layout.b_is_parent ? child : parent;
    layout.b = layout.b_is_parent ? parent : child;
    layout.closes_loop = links_.size() == before;
    joints_.push_back(index);
  };
  for (const std::uint32_t index : world.definitions[root].joints) {
    const std::uint32_t other = other_end(world.joints[index], root);
    if (!holds(world.joints[index]) || is_dynamic(world, other)) continue;
    add_joint(index, link_for(world, other), other);
    break;
  }
  link_for(world, root);
  for (std::size_t link = first_link_; link < links_.size(); ++link) {
    if (links_[link].is_ground) continue;
    for (const std::uint32_t index : world.definitions[bodies_[link]].joints) {
      if (holds(world.joints[index]) && !seen_joints_.contains(index))
        add_joint(index, static_cast<std::uint32_t>(link - first_link_), bodies_[link]);
    }
  }
}

void Articulations::add_articulation(const WorldData& world, std::uint32_t body) {
  first_link_ = links_.size();
  const std::size_t first_joint = joints_.size();
  collect_links(world, body);
  const std::span joints = std::span(joints_).subspan(first_joint);
  const std::span layouts = std::span(layouts_).subspan(first_joint);
  std::ranges::reverse(joints);
  std::ranges::reverse(layouts);
  Articulation found{std::span(bodies_).subspan(first_link_), std::span(links_).subspan(first_link_), joints, layouts,
                     body};
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    JointLayout& layout = layouts[i];
    layout.first_row = found.row_count;
    found.row_count += layout.row_count;
    found.loop_rows += layout.closes_loop ? layout.row_count : 0;
    found.may_be_redundant |=
        layout.closes_loop || (layout.type == JointType::ball && world.joints[joints[i]].def.motor);
    const auto is_passive = [](RowKind row) {
      return row.law == Law::held || (row.law == Law::limited && !row.is_linear());
    };
    found.is_passive &= !layout.can_break && std::ranges::all_of(layout.rows, is_passive);
    for (const std::uint64_t part : {layout.a, layout.b, std::uint32_t{layout.row_count}})
      found.layout_hash = (found.layout_hash ^ part) * 0x100000001b3;
  }
  for (std::size_t link = 0; link < found.links.size(); ++link) {
    const auto& [is_ground, lock] = found.links[link];
    found.grounds += is_ground ? 1 : 0;
    found.has_locks |= lock != AxisLocks{};
    found.may_be_redundant |= found.has_locks || (!is_ground && world.masses[found.bodies[link]].inertia.x.x == 0);
  }
  found.may_be_redundant |= found.grounds > 1;
  found.is_plain = is_plain(world, found);
  found_.push_back(found);
}

std::span<const Articulation> Articulations::find(const WorldData& world, std::span<const Constraint> joints) {
  if (joints.empty()) return {};
  if (std::exchange(found_at_, world.joint_changes) == world.joint_changes && std::ranges::equal(joints, found_from_))
    return found_;
  // The spans point into these, so they must not grow while they are filled.
  const auto start_anew = [&](auto&... lists) { ((lists.clear(), lists.reserve(2 * world.joints.capacity())), ...); };
  start_anew(found_, found_from_, bodies_, joints_, links_, layouts_);
  found_from_.assign(joints.begin(), joints.end());
  grow_to(link_of_, world.body_slots());
  seen_bodies_.grow(world.body_slots());
  seen_joints_.grow(world.joints.size());
  // A root at the ground leaves each motor what lies beyond it to move.
  for (const bool wants_ground : {true, false}) {
    for (const Constraint& joint : joints) {
      if (joint.two_sided != wants_ground && !seen_joints_.contains(joint.source))
        add_articulation(world, joint.two_sided ? joint.a : joint.b);
    }
  }
  seen_bodies_.clear();
  seen_joints_.clear();
  return found_;
}

}  // namespace impinge::detail
