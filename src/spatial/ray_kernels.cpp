// One ray against a tree of triangle packs.

#include <bit>

#include "impinge/spatial/vector_target.h"
#include "spatial/quick_arithmetic.h"
#include "spatial/tree_walks.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "spatial/eight_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {
namespace {

/// A ray in floats. It moves along every axis, if ever so slowly.
struct FloatRay {
  std::array<float, 3> origin;
  std::array<float, 3> direction;
  std::array<float, 3> inverse_direction;
  float slack;
  std::size_t fastest;

  HWY_INLINE FloatRay(const Vec3& from, const Vec3& along, float error)
      : slack(error), fastest(greatest_axis(abs(along))) {
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto speed = static_cast<float>(along[axis]);
      origin[axis] = static_cast<float>(from[axis]);
      direction[axis] = speed + std::copysign(static_cast<float>(least_float), speed);
      inverse_direction[axis] = 1 / direction[axis];
    }
  }

  HWY_INLINE std::uint32_t falls(std::size_t axis) const { return std::bit_cast<std::uint32_t>(direction[axis]) >> 31; }
  HWY_INLINE std::uint32_t octant() const { return falls(0) | falls(1) << 1 | falls(2) << 2; }
};

/// The ray along one axis, thickened by its slack.
struct RaySlab {
  Eight leading;
  Eight trailing;
  Eight rate;
  std::size_t entry_face;
  std::size_t exit_face;

  HWY_INLINE RaySlab(const FloatRay& ray, std::size_t axis)
      : leading(splat_eight(ray.origin[axis] + std::copysign(ray.slack, ray.direction[axis]))),
        trailing(splat_eight(ray.origin[axis] - std::copysign(ray.slack, ray.direction[axis]))),
        rate(splat_eight(ray.inverse_direction[axis])),
        entry_face(axis + std::size_t{3} * ray.falls(axis)),
        exit_face(2 * axis + 3 - entry_face) {}

  HWY_INLINE Eight entry(const PackNode& node) const { return (load(node.faces[entry_face]) - leading) * rate; }
  HWY_INLINE Eight exit(const PackNode& node) const { return (load(node.faces[exit_face]) - trailing) * rate; }
};

/// The test of `TriangleRay`, giving the benefit of the doubt wherever rounding could have changed a sign.
class PackTest {
 public:
  HWY_INLINE explicit PackTest(const FloatRay& ray) : slack_(ray.slack) {
    static constexpr std::array<std::size_t, 5> cycle{0, 1, 2, 0, 1};
    z_ = ray.fastest;
    x_ = cycle[z_ + 1];
    y_ = cycle[z_ + 2];
    shear_x_ = ray.direction[x_] * ray.inverse_direction[z_];
    shear_y_ = ray.direction[y_] * ray.inverse_direction[z_];
    origin_x_ = ray.origin[x_] - shear_x_ * ray.origin[z_];
    origin_y_ = ray.origin[y_] - shear_y_ * ray.origin[z_];
  }

  HWY_INLINE unsigned lanes_crossed(const TrianglePack& pack) const {
    const Sheared a = sheared(pack.corners[0]);
    const Sheared b = sheared(pack.corners[1]);
    const Sheared c = sheared(pack.corners[2]);
    const Eight of_a = b.y * c.x - b.x * c.y;
    const Eight of_b = c.y * a.x - c.x * a.y;
    const Eight of_c = a.y * b.x - a.x * b.y;
    const Eight slack = splat_eight(slack_);
    return lanes_at_most(least(splat_eight(0) - least(least(of_a, of_b), of_c), most(most(of_a, of_b), of_c)),
                         ((a.size() + b.size()) + (c.size() + slack)) * slack);
  }

 private:
  struct Sheared {
    Eight x, y;

    HWY_INLINE Eight size() const { return magnitude(x) + magnitude(y); }
  };

  HWY_INLINE Sheared sheared(const std::array<PackLanes, 3>& corner) const {
    const Eight z = load(corner[z_]);
    return {load(corner[x_]) - splat_eight(origin_x_) - splat_eight(shear_x_) * z,
            load(corner[y_]) - splat_eight(origin_y_) - splat_eight(shear_y_) * z};
  }

  std::size_t x_, y_, z_;
  float shear_x_, shear_y_;
  float origin_x_, origin_y_;
  float slack_;
};

/// The children that wait their turn, with the times at which the ray enters them.
struct RayStack {
  static constexpr std::size_t capacity = (pack_width - 1) * max_tree_depth + pack_width;

  std::array<std::uint32_t, capacity> children;
  std::array<float, capacity> times;
};

#if HWY_TARGET == HWY_AVX2

/// For each set of lanes, its members from the highest down, four bits each. Highway's `Compress` has a like table,
/// but copies it on every call.
constexpr auto falling_lanes = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t set = 0; set < table.size(); ++set) {
    for (std::uint32_t lane = 0; lane < pack_width; ++lane) {
      if ((set >> lane & 1) != 0) table[set] = table[set] << 4 | lane;
    }
  }
  return table;
}();

/// Adds the children of `node` that the ray enters before it leaves, the farthest first, and returns how many.
/// No time of entry is negative. `nearest` is the last of them, which is known sooner than the stack could give it.
HWY_INLINE std::size_t push_children(const PackNode& node, std::uint32_t octant, Eight entry, Eight exit,
                                     RayStack& stack, std::size_t size, std::uint32_t& nearest) {
  const hn::RebindToUnsigned<EightTag> tag;
  const auto seven = hn::Set(tag, 7);
  const auto ranking = hn::ShiftRightSame(hn::Load(tag, node.ranking.data()), static_cast<int>(4 * octant));
  const auto by_rank = hn::IndicesFromVec(tag, ranking & seven);
  const auto is_met = hn::VecFromMask(hn::RebindToSigned<EightTag>(), bits_of(entry) < bits_of(exit));
  const unsigned met = lanes_of(tag, hn::MaskFromVec(hn::TableLookupLanes(hn::BitCast(tag, is_met), by_rank)));
  if (met == 0) return 0;

  const auto children = hn::TableLookupLanes(hn::Load(tag, node.children.data()), by_rank);
  const auto times = hn::TableLookupLanes(hn::BitCast(tag, entry), by_rank);
  std::array<std::uint32_t, pack_width> ranked;
  hn::StoreU(children, tag, ranked.data());
  nearest = ranked[hwy::Num0BitsBelowLS1Bit_Nonzero32(met)];
  const auto shifts = hn::ShiftLeft<2>(hn::Iota(tag, 0));
  const auto kept = hn::IndicesFromVec(tag, (hn::Set(tag, falling_lanes[met]) >> shifts) & seven);
  hn::StoreU(hn::TableLookupLanes(children, kept), tag, &stack.children[size]);
  hn::StoreU(hn::BitCast(EightTag(), hn::TableLookupLanes(times, kept)), EightTag(), &stack.times[size]);
  return hwy::PopCount(met);
}

#else

HWY_INLINE std::size_t push_children(const PackNode& node, std::uint32_t octant, Eight entry, Eight exit,
                                     RayStack& stack, std::size_t size, std::uint32_t& nearest) {
  PackLanes entries;
  PackLanes exits;
  store(entry, entries);
  store(exit, exits);
  std::size_t count = 0;
  for (std::uint32_t rank = pack_width; rank-- > 0;) {
    const std::uint32_t lane = node.lane_at(rank, octant);
    stack.children[size + count] = node.children[lane];
    stack.times[size + count] = entries[lane];
    count += std::bit_cast<int>(entries[lane]) < std::bit_cast<int>(exits[lane]) ? 1 : 0;
  }
  if (count > 0) nearest = stack.children[size + count - 1];
  return count;
}

#endif

}  // namespace

void ray_kernel(PackView tree, const Vec3& origin, const Vec3& direction, float slack, double bound,
                BoundedVisitor visit) {
  const FloatRay ray(origin, direction, slack);
  const RaySlab x(ray, 0);
  const RaySlab y(ray, 1);
  const RaySlab z(ray, 2);
  const std::uint32_t octant = ray.octant();
  const PackTest test(ray);
  float limit = float_above(bound);
  RayStack stack;
  std::size_t size = 0;
  for (std::uint32_t child = 0;;) {
    if (is_item(child)) {
      const TrianglePack& pack = tree.packs[(child & ~item_bit) / pack_width];
      for (unsigned lanes = test.lanes_crossed(pack) & lanes_of_pack(child); lanes != 0;) {
        bound = visit(pack.triangles[take_lane(lanes)]);
        if (bound < 0) return;
        limit = std::min(limit, float_above(bound));
      }
    } else {
      const PackNode& node = tree.nodes[child];
      const Eight entry =
          most_by_bits(most_by_bits(x.entry(node), y.entry(node)), most_by_bits(z.entry(node), splat_eight(0)));
      const Eight exit =
          least_by_bits(least_by_bits(x.exit(node), y.exit(node)), least_by_bits(z.exit(node), splat_eight(limit)));
      if (const std::size_t met = push_children(node, octant, entry, exit, stack, size, child); met > 0) {
        size += met - 1;
        continue;
      }
    }
    do {
      if (size == 0) return;
    } while (stack.times[--size] > limit);
    child = stack.children[size];
  }
}

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {

HWY_EXPORT(ray_kernel);

RayWalk best_ray_walk() {
  vector_target();  // Highway chooses on its first call, and until then gives a stub that chooses anew each time.
  return &HWY_DYNAMIC_DISPATCH(ray_kernel);
}

}  // namespace impinge::detail
#endif
