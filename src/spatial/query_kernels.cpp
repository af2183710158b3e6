// One box, point or ray against a tree.

#include "impinge/spatial/vector_target.h"
#include "spatial/tree_walks.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/query_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "spatial/four_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {
namespace {

constexpr std::size_t stack_size = 3 * max_tree_depth + 4;

struct BoxProbe {
  Four min_x, min_y, min_z, max_x, max_y, max_z;

  static HWY_INLINE BoxProbe of(const FloatBox& box) {
    return {splat(box.min[0]), splat(box.min[1]), splat(box.min[2]),
            splat(box.max[0]), splat(box.max[1]), splat(box.max[2])};
  }

  HWY_INLINE Four gap_x(const WideNode& node) const {
    return most(load(node.faces[0]) - max_x, min_x - load(node.faces[3]));
  }
  HWY_INLINE Four gap_y(const WideNode& node) const {
    return most(load(node.faces[1]) - max_y, min_y - load(node.faces[4]));
  }
  HWY_INLINE Four gap_z(const WideNode& node) const {
    return most(load(node.faces[2]) - max_z, min_z - load(node.faces[5]));
  }

  HWY_INLINE unsigned overlapping(const WideNode& node) const {
    return lanes_at_most(most(most(gap_x(node), gap_y(node)), gap_z(node)), splat(0)) & node.used_lanes();
  }
};

HWY_INLINE bool box_from(const WideNode* nodes, std::uint32_t first, const BoxProbe& probe, ItemVisitor visit) {
  std::array<std::uint32_t, stack_size> stack;
  std::size_t size = 0;
  stack[size++] = first;
  while (size > 0) {
    const WideNode& node = nodes[stack[--size]];
    for (unsigned lanes = probe.overlapping(node); lanes != 0;) {
      const std::uint32_t child = node.children[take_lane(lanes)];
      if (!is_item(child)) {
        hwy::Prefetch(&nodes[child].faces);
        hwy::Prefetch(&nodes[child].children);
        stack[size++] = child;
      } else if (!visit(child & ~item_bit)) {
        return false;
      }
    }
  }
  return true;
}

// Keys are squared distances.
struct NearestProbe {
  BoxProbe box;
  double slack;

  HWY_INLINE float limit(double bound) const { return float_above_square(bound + slack); }

  HWY_INLINE unsigned test(const WideNode& node, Four key_limit, Four& keys) const {
    const Four x = most(box.gap_x(node), splat(0));
    const Four y = most(box.gap_y(node), splat(0));
    const Four z = most(box.gap_z(node), splat(0));
    keys = x * x + y * y + z * z;
    return lanes_at_most(keys, key_limit);
  }
};

// Keys are times of entry.
struct SweepProbe {
  Four leading[3];
  Four trailing[3];
  Four entry_rate[3];
  Four exit_rate[3];  // a little larger, to outweigh rounding
  std::size_t entry_faces[3];
  std::size_t exit_faces[3];
  double start;
  double rate;

  HWY_INLINE explicit SweepProbe(const FloatSweep& sweep) : start(sweep.start), rate(sweep.rate) {
    set_axis(sweep, 0);
    set_axis(sweep, 1);
    set_axis(sweep, 2);
  }

  HWY_INLINE void set_axis(const FloatSweep& sweep, std::size_t axis) {
    leading[axis] = splat(sweep.leading[axis]);
    trailing[axis] = splat(sweep.trailing[axis]);
    entry_rate[axis] = splat(sweep.inverse_direction[axis]);
    exit_rate[axis] = entry_rate[axis] * splat(1 + 0x1p-19F);
    const std::size_t flip = 3 * static_cast<std::size_t>(sweep.inverse_direction[axis] < 0);
    entry_faces[axis] = axis + flip;
    exit_faces[axis] = axis + 3 - flip;
  }

  HWY_INLINE float limit(double bound) const { return float_above(std::max(bound - start, 0.0) * rate); }

  HWY_INLINE Four entry(const WideNode& node, std::size_t axis) const {
    return (load(node.faces[entry_faces[axis]]) - leading[axis]) * entry_rate[axis];
  }
  HWY_INLINE Four exit(const WideNode& node, std::size_t axis) const {
    return (load(node.faces[exit_faces[axis]]) - trailing[axis]) * exit_rate[axis];
  }

  HWY_INLINE unsigned test(const WideNode& node, Four key_limit, Four& keys) const {
    keys = most(most(entry(node, 0), entry(node, 1)), most(entry(node, 2), splat(0)));
    return lanes_at_most(keys, least(least(exit(node, 0), exit(node, 1)), least(exit(node, 2), key_limit)));
  }
};

struct Waiting {
  std::uint32_t child;
  float key;
};

// Depth first, taking the child with the least key first.
template <typename Probe>
HWY_INLINE void walk_in_order(const WideNode* nodes, const Probe& probe, double bound, BoundedVisitor visit) {
  std::array<Waiting, stack_size> stack;
  std::size_t size = 0;
  float limit = probe.limit(bound);
  for (std::uint32_t child = 0;;) {
    if (is_item(child)) {
      const double next_bound = visit(child & ~item_bit);
      if (next_bound < 0) return;
      limit = std::min(limit, probe.limit(next_bound));
    } else {
      const WideNode& node = nodes[child];
      Four key_lanes;
      unsigned lanes = probe.test(node, splat(limit), key_lanes) & node.used_lanes();
      if (lanes != 0) {
        std::uint32_t lane = take_lane(lanes);
        child = node.children[lane];
        if (lanes == 0) continue;

        std::array<float, 4> keys;
        store(key_lanes, keys);
        const std::size_t base = size;
        stack[size++] = {child, keys[lane]};
        while (lanes != 0) {
          lane = take_lane(lanes);
          std::size_t place = size++;
          for (; place > base && stack[place - 1].key <= keys[lane]; --place) stack[place] = stack[place - 1];
          stack[place] = {node.children[lane], keys[lane]};
        }
      }
    }
    do {
      if (size == 0) return;
    } while (stack[--size].key > limit);
    child = stack[size].child;
  }
}

}  // namespace

bool box_kernel(const WideNode* nodes, const FloatBox& box, ItemVisitor visit) {
  return box_from(nodes, 0, BoxProbe::of(box), visit);
}

// Each round takes some visits off the stack and leaves their children, whose nodes are fetched while it goes on. So
// the waits for memory overlap, and no branch depends on a box. The stack stays sorted by depth, with at most one
// round's children at each.
void box_group_kernel(const WideNode* nodes, std::span<const FloatBox> boxes, GroupVisitor visit) {
  struct Visit {
    std::uint32_t place, child;
  };
  std::array<Visit, 4 * box_group_size * max_tree_depth> stack;
  std::array<Visit, 4 * box_group_size> met;
  std::array<Visit, 4 * box_group_size> hits;
  std::size_t size = 0;
  for (std::uint32_t place = 0; place < boxes.size(); ++place) stack[size++] = {place, 0};
  while (size > 0) {
    const std::size_t taken = std::min(size, box_group_size);
    size -= taken;
    std::array<unsigned, box_group_size> lanes;
    for (std::size_t i = 0; i < taken; ++i) {
      lanes[i] = BoxProbe::of(boxes[stack[size + i].place]).overlapping(nodes[stack[size + i].child]);
    }
    std::size_t met_count = 0;
    for (std::size_t i = 0; i < taken; ++i) {
      const auto [place, index] = stack[size + i];
      const std::array<std::uint32_t, 4> children = nodes[index].children;
      const unsigned overlapping = lanes[i];
#pragma GCC unroll 4
      for (std::uint32_t lane = 0; lane < 4; ++lane) {
        met[met_count] = {place, children[lane]};
        met_count += overlapping >> lane & 1;
      }
    }
    std::size_t hit_count = 0;
    for (const Visit& next : std::span(met).first(met_count)) {
      const auto found = static_cast<std::uint32_t>(is_item(next.child));
      const WideNode& coming = nodes[next.child & (found - 1)];
      hwy::Prefetch(&coming.faces);
      hwy::Prefetch(&coming.children);
      stack[size] = hits[hit_count] = next;
      size += 1 - found;
      hit_count += found;
    }
    for (const Visit& hit : std::span(hits).first(hit_count)) visit(hit.place, hit.child & ~item_bit);
  }
}

void nearest_kernel(const WideNode* nodes, const FloatBox& box, double slack, double bound, BoundedVisitor visit) {
  walk_in_order(nodes, NearestProbe{BoxProbe::of(box), slack}, bound, visit);
}

void sweep_kernel(const WideNode* nodes, const FloatSweep& sweep, double bound, BoundedVisitor visit) {
  walk_in_order(nodes, SweepProbe(sweep), bound, visit);
}

bool self_pairs_kernel(const WideNode* nodes, std::span<const WideNode> ancestors, ItemPairVisitor visit) {
  struct SlotPair {
    TreeSlot a, b;
  };
  std::array<SlotPair, 15 * max_tree_depth + 8> stack;
  for (const WideNode& ancestor : ancestors) {
    const auto base = 4 * static_cast<std::uint32_t>(&ancestor - nodes);
    std::size_t size = 0;
    for (std::uint32_t i = 0; i + 1 < ancestor.count; ++i) {
      unsigned lanes = BoxProbe::of(ancestor.box(i)).overlapping(ancestor) & (~1U << i);
      while (lanes != 0) stack[size++] = {base + i, base + take_lane(lanes)};
    }
    while (size > 0) {
      auto [slot_a, slot_b] = stack[--size];
      std::uint32_t a = nodes[slot_a / 4].children[slot_a % 4];
      std::uint32_t b = nodes[slot_b / 4].children[slot_b % 4];
      if (is_item(a & b)) {
        if (!visit(std::min(a, b) & ~item_bit, std::max(a, b) & ~item_bit)) return false;
        continue;
      }
      if (is_item(a)) {
        std::swap(a, b);
        std::swap(slot_a, slot_b);
      }
      unsigned lanes_a = BoxProbe::of(nodes[slot_b / 4].box(slot_b % 4)).overlapping(nodes[a]);
      while (lanes_a != 0) {
        const std::uint32_t lane_a = take_lane(lanes_a);
        if (is_item(b)) {
          stack[size++] = {4 * a + lane_a, slot_b};
          continue;
        }
        unsigned lanes_b = BoxProbe::of(nodes[a].box(lane_a)).overlapping(nodes[b]);
        while (lanes_b != 0) stack[size++] = {4 * a + lane_a, 4 * b + take_lane(lanes_b)};
      }
    }
  }
  return true;
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge {

using namespace detail;

HWY_EXPORT(box_kernel);
HWY_EXPORT(box_group_kernel);
HWY_EXPORT(nearest_kernel);
HWY_EXPORT(sweep_kernel);
HWY_EXPORT(self_pairs_kernel);
HWY_EXPORT(target_name);

bool detail::walk_box(const WideNode* nodes, const FloatBox& box, ItemVisitor visit) {
  return HWY_DYNAMIC_DISPATCH(box_kernel)(nodes, box, visit);
}

void detail::walk_box_group(const WideNode* nodes, std::span<const FloatBox> boxes, GroupVisitor visit) {
  HWY_DYNAMIC_DISPATCH(box_group_kernel)(nodes, boxes, visit);
}

void detail::walk_nearest(const WideNode* nodes, const FloatBox& box, double slack, double bound,
                          BoundedVisitor visit) {
  HWY_DYNAMIC_DISPATCH(nearest_kernel)(nodes, box, slack, bound, visit);
}

void detail::walk_sweep(const WideNode* nodes, const FloatSweep& sweep, double bound, BoundedVisitor visit) {
  HWY_DYNAMIC_DISPATCH(sweep_kernel)(nodes, sweep, bound, visit);
}

bool detail::walk_self_pairs(const WideNode* nodes, std::span<const WideNode> ancestors, ItemPairVisitor visit) {
  return HWY_DYNAMIC_DISPATCH(self_pairs_kernel)(nodes, ancestors, visit);
}

std::string_view vector_target() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace impinge
#endif
