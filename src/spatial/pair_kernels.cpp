// Two trees against each other under a rigid motion.

#include "spatial/tree_walks.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/pair_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "spatial/four_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::HWY_NAMESPACE {
namespace {

struct FourVectors {
  Four x, y, z;
};

HWY_INLINE FourVectors operator+(const FourVectors& a, const FourVectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE FourVectors operator-(const FourVectors& a, const FourVectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE FourVectors halved(const FourVectors& v) {
  return {v.x * splat(0.5F), v.y * splat(0.5F), v.z * splat(0.5F)};
}
HWY_INLINE Four inner(const FourVectors& a, const FourVectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE FourVectors magnitudes(const FourVectors& v) { return {magnitude(v.x), magnitude(v.y), magnitude(v.z)}; }
HWY_INLINE FourVectors positive(const FourVectors& v) {
  return {most(v.x, splat(0)), most(v.y, splat(0)), most(v.z, splat(0))};
}
HWY_INLINE FourVectors splat_vector(const std::array<float, 3>& v) { return {splat(v[0]), splat(v[1]), splat(v[2])}; }

struct FourMatrices {
  FourVectors x, y, z;  // rows

  HWY_INLINE FourVectors operator*(const FourVectors& v) const { return {inner(x, v), inner(y, v), inner(z, v)}; }
};

struct FourMotions {
  FourMatrices turn;
  FourMatrices spread;
  FourVectors shift;

  HWY_INLINE explicit FourMotions(const FloatMotion& motion)
      : turn{splat_vector(motion.rows[0]), splat_vector(motion.rows[1]), splat_vector(motion.rows[2])},
        spread{magnitudes(turn.x), magnitudes(turn.y), magnitudes(turn.z)},
        shift(splat_vector(motion.shift)) {}
};

struct FourBoxes {
  FourVectors centre, half;

  static HWY_INLINE FourBoxes between(const FourVectors& low, const FourVectors& high) {
    return {halved(low + high), halved(high - low)};
  }
  static HWY_INLINE FourBoxes of_node(const WideNode& node) {
    const auto& faces = node.faces;
    return between({load(faces[0]), load(faces[1]), load(faces[2])}, {load(faces[3]), load(faces[4]), load(faces[5])});
  }
  static HWY_INLINE FourBoxes of_lane(const WideNode& node, std::uint32_t lane) {
    const auto& faces = node.faces;
    return between({splat(faces[0][lane]), splat(faces[1][lane]), splat(faces[2][lane])},
                   {splat(faces[3][lane]), splat(faces[4][lane]), splat(faces[5][lane])});
  }
};

// Lower bounds on the squared distances from the boxes `here` to the box `there`: along the axes of each, and if
// `Tight` also along the line between the centres, which is the better bound for boxes that are well apart.
template <bool Tight>
HWY_INLINE Four squared_gaps(const FourBoxes& here, const FourBoxes& there, const FourMotions& there_to_here,
                             const FourMotions& here_to_there) {
  const FourVectors offset = there_to_here.turn * there.centre + there_to_here.shift - here.centre;
  const FourVectors reach_here = magnitudes(offset);
  const FourVectors reach_there = magnitudes(here_to_there.turn * offset);
  const FourVectors gap_here = positive(reach_here - here.half - there_to_here.spread * there.half);
  const FourVectors gap_there = positive(reach_there - there.half - here_to_there.spread * here.half);
  const Four along_axes = most(inner(gap_here, gap_here), inner(gap_there, gap_there));
  if constexpr (!Tight) return along_axes;

  const Four apart = inner(offset, offset);
  const Four gap = most(apart - inner(reach_here, here.half) - inner(reach_there, there.half), splat(0));
  return most(along_axes, gap * (gap / (apart + splat(1e-36F))));
}

struct WaitingPair {
  TreeSlot a, b;
  float key;
};

// With `Nearest` the stack is kept sorted within each batch of children, so that the nearest comes off first.
template <bool Nearest>
class PairWalk {
 public:
  HWY_INLINE PairWalk(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound)
      : a_(a),
        b_(b),
        b_to_a_(frame.b_to_a),
        a_to_b_(frame.a_to_b),
        slack_(frame.slack),
        limit_(float_above_square(bound + frame.slack)) {
    for (TreeSlot slot_b = 0; slot_b < b[0].count; ++slot_b) open<true>(0, slot_b, 0);
  }

  HWY_INLINE void tighten(double bound) { limit_ = std::min(limit_, float_above_square(bound + slack_)); }

  // Finds the next pair of items, or returns false.
  HWY_INLINE bool next(std::uint32_t& item_a, std::uint32_t& item_b) {
    while (size_ > 0) {
      const WaitingPair pair = stack_[--size_];
      if (Nearest && pair.key > limit_) continue;
      const std::uint32_t a = a_[pair.a / 4].children[pair.a % 4];
      const std::uint32_t b = b_[pair.b / 4].children[pair.b % 4];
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
  static HWY_INLINE float girth(const WideNode* nodes, TreeSlot slot) {
    const auto& faces = nodes[slot / 4].faces;
    const std::uint32_t lane = slot % 4;
    return (faces[3][lane] - faces[0][lane]) + (faces[4][lane] - faces[1][lane]) + (faces[5][lane] - faces[2][lane]);
  }

  // Tests the children of a node of one tree against a slot of the other.
  template <bool OfA>
  HWY_INLINE void open(std::uint32_t index, TreeSlot other, std::size_t batch_start) {
    const WideNode& node = (OfA ? a_ : b_)[index];
    const Four gaps =
        squared_gaps<Nearest>(FourBoxes::of_node(node), FourBoxes::of_lane((OfA ? b_ : a_)[other / 4], other % 4),
                              OfA ? b_to_a_ : a_to_b_, OfA ? a_to_b_ : b_to_a_);
    std::array<float, 4> keys;
    store(gaps, keys);
    for (unsigned lanes = lanes_at_most(gaps, splat(limit_)) & node.used_lanes(); lanes != 0;) {
      const std::uint32_t lane = take_lane(lanes);
      std::size_t place = size_++;
      for (; Nearest && place > batch_start && stack_[place - 1].key <= keys[lane]; --place) {
        stack_[place] = stack_[place - 1];
      }
      const TreeSlot slot = 4 * index + lane;
      stack_[place] = {OfA ? slot : other, OfA ? other : slot, keys[lane]};
    }
  }

  const WideNode* a_;
  const WideNode* b_;
  FourMotions b_to_a_;
  FourMotions a_to_b_;
  double slack_;
  float limit_;
  std::size_t size_ = 0;
  std::array<WaitingPair, 6 * max_tree_depth + 16> stack_;
};

}  // namespace

bool pairs_kernel(const WideNode* a, const WideNode* b, const FloatFrame& frame, double margin, ItemPairVisitor visit) {
  PairWalk<false> walk(a, b, frame, margin);
  for (std::uint32_t item_a = 0, item_b = 0; walk.next(item_a, item_b);) {
    if (!visit(item_a, item_b)) return false;
  }
  return true;
}

void nearest_pairs_kernel(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound,
                          BoundedPairVisitor visit) {
  PairWalk<true> walk(a, b, frame, bound);
  for (std::uint32_t item_a = 0, item_b = 0; walk.next(item_a, item_b);) {
    const double next_bound = visit(item_a, item_b);
    if (next_bound < 0) return;
    walk.tighten(next_bound);
  }
}

}  // namespace impinge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge {

HWY_EXPORT(pairs_kernel);
HWY_EXPORT(nearest_pairs_kernel);

bool walk_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double margin, ItemPairVisitor visit) {
  return HWY_DYNAMIC_DISPATCH(pairs_kernel)(a, b, frame, margin, visit);
}

void walk_nearest_pairs(const WideNode* a, const WideNode* b, const FloatFrame& frame, double bound,
                        BoundedPairVisitor visit) {
  HWY_DYNAMIC_DISPATCH(nearest_pairs_kernel)(a, b, frame, bound, visit);
}

}  // namespace impinge
#endif
