// Two trees against each other under a rigid motion.

#include <bit>

#include "spatial/tree_walks.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/pair_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "spatial/lane_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {
namespace {

template <typename V>
struct Motions {
  Matrices<V> turn;
  Matrices<V> spread;
  Vectors<V> shift;

  HWY_INLINE explicit Motions(const FloatMotion& motion)
      : turn{Vectors<V>::all(motion.rows[0]), Vectors<V>::all(motion.rows[1]), Vectors<V>::all(motion.rows[2])},
        spread{turn.x.magnitudes(), turn.y.magnitudes(), turn.z.magnitudes()},
        shift(Vectors<V>::all(motion.shift)) {}
};

template <typename V>
struct Boxes {
  Vectors<V> centre, half;

  static HWY_INLINE Boxes between(const Vectors<V>& low, const Vectors<V>& high) {
    return {(low + high) * splat_as<V>(0.5F), (high - low) * splat_as<V>(0.5F)};
  }
  template <typename Node>
  static HWY_INLINE Boxes of_node(const Node& node) {
    return between(Vectors<V>::of(&node.faces[0]), Vectors<V>::of(&node.faces[3]));
  }
  template <typename Node>
  static HWY_INLINE Boxes of_lane(const Node& node, std::uint32_t lane) {
    return between(Vectors<V>::of_lane(&node.faces[0], lane), Vectors<V>::of_lane(&node.faces[3], lane));
  }
};

// Lower bounds on the squared distances from the boxes `here` to the box `there`: along the axes of each, and if
// `Tight` also along the line between the centres, which is the better bound for boxes that are well apart.
template <bool Tight, typename V>
HWY_INLINE V squared_gaps(const Boxes<V>& here, const Boxes<V>& there, const Motions<V>& there_to_here,
                          const Motions<V>& here_to_there) {
  const Vectors<V> offset = there_to_here.turn * there.centre + there_to_here.shift - here.centre;
  const Vectors<V> reach_here = offset.magnitudes();
  const Vectors<V> reach_there = (here_to_there.turn * offset).magnitudes();
  const Vectors<V> gap_here = (reach_here - here.half - there_to_here.spread * there.half).positive();
  const Vectors<V> gap_there = (reach_there - there.half - here_to_there.spread * here.half).positive();
  const V along_axes = most(gap_here.inner(gap_here), gap_there.inner(gap_there));
  if constexpr (!Tight) return along_axes;

  const V apart = offset.inner(offset);
  const V gap = most(apart - reach_here.inner(here.half) - reach_there.inner(there.half), splat_as<V>(0));
  return most(along_axes, gap * (gap / (apart + splat_as<V>(1e-36F))));
}

struct WaitingPair {
  TreeSlot a, b;
  float key;
};

// With `Nearest` the stack is kept sorted within each batch of children, so that the nearest comes off first.
template <typename Node, bool Nearest>
class PairWalk {
 public:
  static constexpr std::uint32_t width = std::tuple_size_v<decltype(Node::children)>;
  using V = std::conditional_t<width == 4, Four, Eight>;

  HWY_INLINE PairWalk(const Node* a, const Node* b, const FloatFrame& frame, double bound)
      : a_(a),
        b_(b),
        b_to_a_(frame.b_to_a),
        a_to_b_(frame.a_to_b),
        slack_(frame.slack),
        limit_(float_above_square(bound + frame.slack)) {
    for (unsigned lanes = used_lanes(b[0]); lanes != 0;) open<true>(0, take_lane(lanes), 0);
  }

  HWY_INLINE void tighten(double bound) { limit_ = std::min(limit_, float_above_square(bound + slack_)); }
  HWY_INLINE V limit() const { return splat_as<V>(limit_); }
  HWY_INLINE Vectors<V> placed(const Vectors<V>& of_b) const { return b_to_a_.turn * of_b + b_to_a_.shift; }

  // From the middle of the last pair's first box to that of its second.
  HWY_INLINE Vectors<V> between_items() const {
    const WaitingPair& pair = stack_[size_];
    return placed(Boxes<V>::of_lane(b_[pair.b / width], pair.b % width).centre) -
           Boxes<V>::of_lane(a_[pair.a / width], pair.a % width).centre;
  }

  // Finds the next pair of items, or returns false.
  HWY_INLINE bool next(std::uint32_t& item_a, std::uint32_t& item_b) {
    while (size_ > 0) {
      const WaitingPair pair = stack_[--size_];
      if (Nearest && pair.key > limit_) continue;
      const std::uint32_t a = a_[pair.a / width].children[pair.a % width];
      const std::uint32_t b = b_[pair.b / width].children[pair.b % width];
      if (is_item(a & b)) {
        item_a = a & ~item_bit;
        item_b = b & ~item_bit;
        return true;
      }
      if (is_item(b) || (!is_item(a) && girth(a_, pair.a) >= girth(b_, pair.b))) {
        open<true>(a, pair.b, size_);
      } else {
        open<false>(b, pair.a, size_);
      }
    }
    return false;
  }

 private:
  static HWY_INLINE unsigned used_lanes(const Node& node) {
    return lanes_at_most(load(node.faces[0]), load(node.faces[3]));
  }

  static HWY_INLINE float girth(const Node* nodes, TreeSlot slot) {
    const auto& faces = nodes[slot / width].faces;
    const std::uint32_t lane = slot % width;
    return (faces[3][lane] - faces[0][lane]) + (faces[4][lane] - faces[1][lane]) + (faces[5][lane] - faces[2][lane]);
  }

  // Tests the children of a node of one tree against a slot of the other.
  template <bool OfA>
  HWY_INLINE void open(std::uint32_t index, TreeSlot other, std::size_t batch_start) {
    const Node& node = (OfA ? a_ : b_)[index];
    const V gaps =
        squared_gaps<Nearest>(Boxes<V>::of_node(node), Boxes<V>::of_lane((OfA ? b_ : a_)[other / width], other % width),
                              OfA ? b_to_a_ : a_to_b_, OfA ? a_to_b_ : b_to_a_);
    std::array<float, width> keys;
    store(gaps, keys);
    for (unsigned lanes = lanes_at_most(gaps, limit()) & used_lanes(node); lanes != 0;) {
      const std::uint32_t lane = take_lane(lanes);
      std::size_t place = size_++;
      for (; Nearest && place > batch_start && stack_[place - 1].key <= keys[lane]; --place) {
        stack_[place] = stack_[place - 1];
      }
      const TreeSlot slot = width * index + lane;
      stack_[place] = {OfA ? slot : other, OfA ? other : slot, keys[lane]};
    }
  }

  const Node* a_;
  const Node* b_;
  Motions<V> b_to_a_;
  Motions<V> a_to_b_;
  double slack_;
  float limit_;
  std::size_t size_ = 0;
  WaitingPair stack_[2 * (width - 1) * max_tree_depth + width * width];
};

// No longer than 1, so that no product overflows. Any axis gives a valid bound, however it was rounded.
HWY_INLINE EightVectors scaled_down(const EightVectors& axis) {
  const EightVectors sizes = axis.magnitudes();
  return axis * (splat_eight(1) / (sizes.x + sizes.y + sizes.z + splat_eight(1e-36F)));
}

// The lanes in which a lead along `axis` leaves the squared distance possibly within `limit`.
HWY_INLINE unsigned lanes_within(Eight lead, const EightVectors& axis, Eight limit) {
  const Eight gap = most(lead, splat_eight(0));
  return lanes_at_most(gap * gap, limit * (axis.inner(axis) + splat_eight(1e-6F)));
}

HWY_INLINE unsigned lanes_not_parted(const EightTriangles& a, const EightTriangles& b, const EightVectors& direction,
                                     Eight limit) {
  const EightVectors axis = scaled_down(direction);
  return lanes_within(most(b.lowest(axis) - a.highest(axis), a.lowest(axis) - b.highest(axis)), axis, limit);
}

using PackCorners = decltype(TrianglePack::corners);

HWY_INLINE EightTriangles triangles_of(const PackCorners& corners) {
  return {EightVectors::of(corners[0].data()), EightVectors::of(corners[1].data()),
          EightVectors::of(corners[2].data())};
}

// Tries to part the packs as a whole, and then each pair of their triangles. Returns false if `visit` ended the walk.
HWY_INLINE bool visit_near_triangles(const TrianglePack& pack_a, unsigned lanes_a, const TrianglePack& pack_b,
                                     unsigned lanes_b, PairWalk<PackNode, true>& walk, BoundedPairVisitor visit) {
  const EightTriangles all_a = triangles_of(pack_a.corners);
  const EightTriangles all_b{walk.placed(EightVectors::of(pack_b.corners[0].data())),
                             walk.placed(EightVectors::of(pack_b.corners[1].data())),
                             walk.placed(EightVectors::of(pack_b.corners[2].data()))};
  const EightVectors between = scaled_down(walk.between_items());
  const Eight ends_a = all_a.highest(between);
  const Eight starts_b = all_b.lowest(between);
  lanes_b &= lanes_within(starts_b - most_of_lanes(ends_a), between, walk.limit());
  if (lanes_b == 0) return true;
  lanes_a &= lanes_within(splat_eight(0) - most_of_lanes(splat_eight(0) - starts_b) - ends_a, between, walk.limit());

  PackCorners placed;
  std::size_t row = 0;
  for (const EightVectors* corner : {&all_b.a, &all_b.b, &all_b.c}) {
    store(corner->x, placed[row][0]);
    store(corner->y, placed[row][1]);
    store(corner->z, placed[row++][2]);
  }
  // The side with fewer triangles left takes them one by one.
  const bool is_swapped = std::popcount(lanes_a) < std::popcount(lanes_b);
  const PackCorners& few = is_swapped ? pack_a.corners : placed;
  const EightTriangles a = triangles_of(is_swapped ? placed : pack_a.corners);
  if (is_swapped) std::swap(lanes_a, lanes_b);
  while (lanes_b != 0) {
    const std::uint32_t lane = take_lane(lanes_b);
    const EightTriangles b{EightVectors::of_lane(few[0].data(), lane), EightVectors::of_lane(few[1].data(), lane),
                           EightVectors::of_lane(few[2].data(), lane)};
    unsigned lanes = lanes_a & lanes_not_parted(a, b, (b.a - a.a) + (b.b - a.b) + (b.c - a.c), walk.limit());
    if (lanes == 0) continue;
    lanes &= lanes_not_parted(a, b, a.normal(), walk.limit()) & lanes_not_parted(a, b, b.normal(), walk.limit());
    while (lanes != 0) {
      const std::uint32_t other = take_lane(lanes);
      const double bound =
          visit(pack_a.triangles[is_swapped ? lane : other], pack_b.triangles[is_swapped ? other : lane]);
      if (bound < 0) return false;
      walk.tighten(bound);
    }
  }
  return true;
}

}  // namespace

bool pairs_kernel(const WideNode* a, const WideNode* b, const FloatFrame& frame, double margin, ItemPairVisitor visit) {
  PairWalk<WideNode, false> walk(a, b, frame, margin);
  for (std::uint32_t item_a = 0, item_b = 0; walk.next(item_a, item_b);) {
    if (!visit(item_a, item_b)) return false;
  }
  return true;
}

void nearest_pairs_kernel(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound,
                          BoundedPairVisitor visit) {
  PairWalk<WideNode, true> walk(a, b, frame, bound);
  for (std::uint32_t item_a = 0, item_b = 0; walk.next(item_a, item_b);) {
    const double next_bound = visit(item_a, item_b);
    if (next_bound < 0) return;
    walk.tighten(next_bound);
  }
}

void nearest_triangles_kernel(const PackView& a, const PackView& b, const FloatFrame& frame, double bound,
                              BoundedPairVisitor visit) {
  PairWalk<PackNode, true> walk(a.nodes, b.nodes, frame, bound);
  for (std::uint32_t item_a = 0, item_b = 0; walk.next(item_a, item_b);) {
    if (!visit_near_triangles(a.packs[item_a / pack_width], lanes_of_pack(item_a), b.packs[item_b / pack_width],
                              lanes_of_pack(item_b), walk, visit)) {
      return;
    }
  }
}

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {

HWY_EXPORT(pairs_kernel);
HWY_EXPORT(nearest_pairs_kernel);
HWY_EXPORT(nearest_triangles_kernel);

bool walk_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double margin, ItemPairVisitor visit) {
  return HWY_DYNAMIC_DISPATCH(pairs_kernel)(a, b, frame, margin, visit);
}

void walk_nearest_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound,
                        BoundedPairVisitor visit) {
  HWY_DYNAMIC_DISPATCH(nearest_pairs_kernel)(a, b, frame, bound, visit);
}

void walk_nearest_triangles(const PackView& a, const PackView& b, const FloatFrame& frame, double bound,
                            BoundedPairVisitor visit) {
  HWY_DYNAMIC_DISPATCH(nearest_triangles_kernel)(a, b, frame, bound, visit);
}

}  // namespace impinge::detail
#endif
