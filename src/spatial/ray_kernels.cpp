// One ray against a tree of triangle packs.

#include <bit>

#include "spatial/tree_walks.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "spatial/eight_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::HWY_NAMESPACE {
namespace {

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
        rate(splat_eight(1 / ray.direction[axis])),
        entry_face(axis + 3 * static_cast<std::size_t>(ray.direction[axis] < 0)),
        exit_face(2 * axis + 3 - entry_face) {}

  HWY_INLINE Eight entry(const PackNode& node) const { return (load(node.faces[entry_face]) - leading) * rate; }
  HWY_INLINE Eight exit(const PackNode& node) const { return (load(node.faces[exit_face]) - trailing) * rate; }
};

/// The test of `TriangleRay`, giving the benefit of the doubt wherever rounding could have changed a sign.
HWY_INLINE unsigned lanes_crossed(const TrianglePack& pack, const FloatRay& ray) {
  static constexpr std::array<std::size_t, 5> cycle{0, 1, 2, 0, 1};
  const std::size_t z = ray.fastest;
  struct Sheared {
    Eight u, v;
  };
  std::array<Sheared, 3> at;
  Eight spread = splat_eight(ray.slack);
#pragma GCC unroll 3
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Eight ahead = (load(pack.corners[corner][z]) - splat_eight(ray.origin[z])) * splat_eight(ray.direction[z]);
    const std::size_t x = cycle[z + 1];
    const std::size_t y = cycle[z + 2];
    at[corner] = {load(pack.corners[corner][x]) - splat_eight(ray.origin[x]) - splat_eight(ray.direction[x]) * ahead,
                  load(pack.corners[corner][y]) - splat_eight(ray.origin[y]) - splat_eight(ray.direction[y]) * ahead};
    spread = spread + (magnitude(at[corner].u) + magnitude(at[corner].v));
  }
  const Eight a = at[1].v * at[2].u - at[1].u * at[2].v;
  const Eight b = at[2].v * at[0].u - at[2].u * at[0].v;
  const Eight c = at[0].v * at[1].u - at[0].u * at[1].v;
  return lanes_at_most(least(splat_eight(0) - least(least(a, b), c), most(most(a, b), c)),
                       spread * splat_eight(ray.slack));
}

HWY_INLINE void prefetch(const PackView& tree, std::uint32_t child) {
  const void* place =
      is_item(child) ? static_cast<const void*>(tree.packs + (child & ~item_bit) / pack_width) : tree.nodes + child;
#pragma GCC unroll 4
  for (std::size_t line = 0; line < 4; ++line) __builtin_prefetch(static_cast<const char*>(place) + 64 * line);
}

}  // namespace

void ray_kernel(const PackView& tree, const FloatRay& ray, double bound, BoundedVisitor visit) {
  const RaySlab x(ray, 0);
  const RaySlab y(ray, 1);
  const RaySlab z(ray, 2);
  // A child that waits has its time of entry in the upper half, so that the integers sort as the times do.
  std::array<std::uint64_t, 7 * max_tree_depth + 8> stack;
  std::size_t size = 0;
  float limit = float_above(std::max(bound - ray.start, 0.0) * ray.rate);
  for (std::uint32_t child = 0;;) {
    if (is_item(child)) {
      const TrianglePack& pack = tree.packs[(child & ~item_bit) / pack_width];
      for (unsigned lanes = lanes_crossed(pack, ray) & lanes_of_pack(child); lanes != 0;) {
        bound = visit(pack.triangles[take_lane(lanes)]);
        if (bound < 0) return;
        limit = std::min(limit, float_above(std::max(bound - ray.start, 0.0) * ray.rate));
      }
    } else {
      const PackNode& node = tree.nodes[child];
      const Eight entry = most(most(x.entry(node), y.entry(node)), most(z.entry(node), splat_eight(0)));
      const Eight exit = least(least(x.exit(node), y.exit(node)), least(z.exit(node), splat_eight(limit)));
      if (unsigned lanes = lanes_at_most(entry, exit) & node.used_lanes(); lanes != 0) {
        const std::uint32_t first_lane = take_lane(lanes);
        child = node.children[first_lane];
        if (lanes == 0) continue;

        PackLanes times;
        store(magnitude(entry), times);
        std::uint64_t first = std::uint64_t{std::bit_cast<std::uint32_t>(times[first_lane])} << 32 | child;
        const std::size_t base = size;
        do {
          const std::uint32_t lane = take_lane(lanes);
          std::uint64_t next = std::uint64_t{std::bit_cast<std::uint32_t>(times[lane])} << 32 | node.children[lane];
          for (std::size_t i = base; i < size; ++i) {
            const std::uint64_t known = stack[i];
            stack[i] = std::max(known, next);
            next = std::min(known, next);
          }
          stack[size++] = std::max(first, next);
          prefetch(tree, static_cast<std::uint32_t>(std::max(first, next)));
          first = std::min(first, next);
        } while (lanes != 0);
        child = static_cast<std::uint32_t>(first);
        continue;
      }
    }
    do {
      if (size == 0) return;
    } while (stack[--size] >> 32 > std::bit_cast<std::uint32_t>(limit));
    child = static_cast<std::uint32_t>(stack[size]);
  }
}

}  // namespace impinge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge {

HWY_EXPORT(ray_kernel);

void walk_ray(const PackView& tree, const FloatRay& ray, double bound, BoundedVisitor visit) {
  HWY_DYNAMIC_DISPATCH(ray_kernel)(tree, ray, bound, visit);
}

}  // namespace impinge
#endif
