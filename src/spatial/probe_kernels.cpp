// A few convex bodies against a tree of triangle packs. Each triangle is tried along its normal, and then along all
// axes between that and the outward normal of each edge. Any axis gives a valid proof, however it was rounded.

#include <bit>
#include <utility>

#include "base/uninitialized.h"
#include "spatial/tree_walks.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/probe_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "spatial/lane_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE EightVectors in_lanes(const Vec3& v) {
  return EightVectors::all(static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z));
}

/// Shorter than 1 only if `v` is next to nothing.
HWY_INLINE EightVectors unit(const EightVectors& v) {
  return v * (splat_eight(1) / root(v.inner(v) + splat_eight(1e-36F)));
}

struct EightPlanes {
  EightVectors normal;
  Eight offset;

  static HWY_INLINE EightPlanes before(const EightTriangles& triangles, const EightVectors& axis) {
    return {axis, triangles.highest(axis)};
  }

  HWY_INLINE Eight height(const EightVectors& point) const { return normal.inner(point) - offset; }

  /// For the corners that `place` puts, and `padding` farther out.
  HWY_INLINE EightPlanes within(const CornerPlace& place, const Vec3& origin, Eight padding) const {
    return {{normal.inner(in_lanes(place.axes.x)), normal.inner(in_lanes(place.axes.y)),
             normal.inner(in_lanes(place.axes.z))},
            padding - height(in_lanes(place.origin - origin))};
  }
};

/// In each lane, `first` becomes the plane that `point` is higher over.
HWY_INLINE void put_higher_first(EightPlanes& first, EightPlanes& second, const EightVectors& point) {
  const Eight lead = first.height(point) - second.height(point);
  const auto order = [&](Eight& a, Eight& b) HWY_ATTR {
    const Eight before = a;
    a = by_sign(lead, b, a);
    b = by_sign(lead, before, b);
  };
  order(first.normal.x, second.normal.x);
  order(first.normal.y, second.normal.y);
  order(first.normal.z, second.normal.z);
  order(first.offset, second.offset);
}

/// The triangles of one pack, against one probe after another.
class PackTest {
 public:
  HWY_INLINE PackTest(const TrianglePack& pack, const ProbeFrame& frame)
      : frame_(frame),
        triangles_{scaled(pack.corners[0]), scaled(pack.corners[1]), scaled(pack.corners[2])},
        up_(unit(triangles_.normal())) {}

  HWY_INLINE unsigned lanes_near(const ConvexProbe& probe, unsigned lanes) {
    const EightVectors start = in_lanes(probe.start - frame_.origin);
    const EightVectors end = in_lanes(probe.end - frame_.origin);
    const Eight side = (start + end - triangles_.a - triangles_.a).inner(up_);
    const EightPlanes face = EightPlanes::before(triangles_, up_ * by_sign(side, splat_eight(-1), splat_eight(1)));
    const Eight up_start = face.height(start);
    const Eight up_end = face.height(end);
    const Eight reach = splat_eight(float_above(probe.radius + frame_.slack));
    const Eight give = splat_eight(static_cast<float>(probe.give)) * up_.inner(up_);
    lanes &= lanes_at_most(least(up_start, up_end) + give, reach);
    if (lanes == 0) return 0;
    if (probe.corners.empty() && probe.start == probe.end) {
      const auto& [first, second, third] = sides();
      const Eight up = most(up_start, splat_eight(0));
      const Eight out =
          most(most(first.height(start), second.height(start)), most(third.height(start), splat_eight(0)));
      return lanes & lanes_at_most(root(up * up + out * out), reach);
    }
    if (probe.corners.empty()) {
      for (const EightPlanes& beside : sides())
        lanes &= lanes_near_segment(beside.height(start), up_start, beside.height(end), up_end, reach);
      return lanes;
    }
    const Eight padding = splat_eight(float_above(probe.padding + frame_.slack));
    lanes &= lanes_at_most(measure_heights(probe, face, padding) + give, splat_eight(0));
    if (lanes == 0) return 0;
    // The edge that the body is farthest beyond settles most triangles.
    auto [first, second, third] = sides();
    put_higher_first(first, second, start);
    put_higher_first(first, third, start);
    lanes &= lanes_near_corners(probe, first, padding);
    if (lanes == 0) return 0;
    return lanes & lanes_near_corners(probe, second, padding) & lanes_near_corners(probe, third, padding);
  }

 private:
  HWY_INLINE EightVectors scaled(const std::array<PackLanes, 3>& corner) const {
    const EightVectors point = EightVectors::of(corner.data());
    const EightVectors scale = EightVectors::all(frame_.scale);
    return {point.x * scale.x, point.y * scale.y, point.z * scale.z};
  }

  /// Through each edge, square to the triangle.
  HWY_INLINE const std::array<EightPlanes, 3>& sides() {
    if (!std::exchange(has_sides_, true)) {
      const auto& [a, b, c] = triangles_;
      sides_.value[0] = EightPlanes::before(triangles_, unit(b - a).outer(up_));
      sides_.value[1] = EightPlanes::before(triangles_, unit(c - b).outer(up_));
      sides_.value[2] = EightPlanes::before(triangles_, unit(a - c).outer(up_));
    }
    return sides_.value;
  }

  /// Seen along an edge, the axis runs from it to the nearest point of the segment.
  static HWY_INLINE unsigned lanes_near_segment(Eight out_start, Eight up_start, Eight out_end, Eight up_end,
                                                Eight reach) {
    const Eight zero = splat_eight(0);
    const Eight rise = up_end - up_start;
    const Eight run = out_end - out_start;
    const Eight share = (zero - up_start * rise - out_start * run) / (rise * rise + run * run + splat_eight(1e-20F));
    const Eight within = least(most(share, zero), splat_eight(1));
    const Eight up = most(up_start + rise * within, zero);
    const Eight out = most(out_start + run * within, zero);
    return lanes_at_most(least(up * up_start + out * out_start, up * up_end + out * out_end),
                         reach * root(up * up + out * out + splat_eight(1e-36F)));
  }

  /// Returns the least.
  HWY_INLINE Eight measure_heights(const ConvexProbe& probe, const EightPlanes& face, Eight padding) {
    Eight lowest = splat_eight(FloatBox::far);
    PackLanes* kept = heights_.data();
    for (int last = 0; last <= static_cast<int>(probe.last_place.has_value()); ++last) {
      const CornerPlace& place = last != 0 ? *probe.last_place : probe.place;
      const EightPlanes plane = face.within(place, frame_.origin, padding);
      for (const FloatPoint& corner : probe.corners) {
        const Eight height = plane.height(EightVectors::all(corner));
        store(height, *kept++);
        lowest = least(lowest, height);
      }
    }
    return lowest;
  }

  /// Seen along an edge, each corner bounds the slope of a line that passes between it and the triangle: from below if
  /// it lies beyond the edge, and else from above.
  HWY_NOINLINE unsigned lanes_near_corners(const ConvexProbe& probe, const EightPlanes& side, Eight padding) const {
    const Eight tiny = splat_eight(1e-20F);
    Eight steepest = splat_eight(FloatBox::far);
    Eight flattest = splat_eight(0);
    const PackLanes* height = heights_.data();
    for (int last = 0; last <= static_cast<int>(probe.last_place.has_value()); ++last) {
      const CornerPlace& place = last != 0 ? *probe.last_place : probe.place;
      const EightPlanes plane = side.within(place, frame_.origin, padding);
      for (const FloatPoint& corner : probe.corners) {
        // The sum is never 0, so the slope is a number.
        const Eight inside = plane.offset - plane.normal.inner(EightVectors::all(corner));
        const Eight slope = load(*height++) / by_sign(inside, inside - tiny, inside + tiny);
        steepest = least(steepest, by_sign(inside, splat_eight(FloatBox::far), slope));
        flattest = most(flattest, by_sign(inside, slope, splat_eight(0)));
      }
    }
    return lanes_at_most(steepest, flattest);
  }

  const ProbeFrame& frame_;
  EightTriangles triangles_;
  EightVectors up_;
  Uninitialized<std::array<EightPlanes, 3>> sides_;
  bool has_sides_ = false;
  std::array<PackLanes, 2 * ConvexProbe::most_corners> heights_;  // of the corners, past the padding
};

/// A child of a node, and a bit for each probe whose box meets it. As two words, it would be stored in halves and
/// loaded whole, which stalls.
struct Meeting {
  std::uint64_t both;

  static Meeting of(std::uint32_t child, unsigned probes) { return {std::uint64_t{probes} << 32 | child}; }
  std::uint32_t child() const { return static_cast<std::uint32_t>(both); }
  unsigned probes() const { return static_cast<unsigned>(both >> 32); }
};

/// Gives the packs that some boxes overlap, a few at a time.
class PackWalk {
 public:
  static constexpr std::size_t at_once = 32;

  HWY_INLINE PackWalk(PackView tree, std::span<const FloatBox> boxes) : tree_(tree), boxes_(boxes) {
    for (std::size_t i = 0; boxes.size() > 1 && i < boxes.size(); ++i) all_.add(boxes[i]);
    stack_[0] = Meeting::of(0, (1U << boxes.size()) - 1);
  }

  HWY_INLINE std::span<const Meeting> next(unsigned wanted) {
    std::size_t count = 0;
    while (size_ > 0 && count < at_once) {
      const Meeting next = stack_[--size_];
      const unsigned probes = next.probes();
      const PackNode& node = tree_.nodes[next.child()];
      const auto enter = [&](std::uint32_t child, unsigned near) {
        stack_[size_] = packs_[count] = Meeting::of(child, near);
        prefetch_child(child);
        count += static_cast<std::size_t>(is_item(child));
        size_ += static_cast<std::size_t>(!is_item(child));
      };
      unsigned lanes = lanes_at_most(gaps(node, boxes_.size() == 1 ? boxes_[0] : all_), splat_eight(0));
      if (boxes_.size() == 1) {
        while (lanes != 0 && (probes & wanted) != 0) enter(node.children[take_lane(lanes)], probes);
        continue;
      }
      // Far above the packs, all the boxes go the same way.
      if (std::has_single_bit(lanes) && !is_item(node.children[std::countr_zero(lanes)])) {
        stack_[size_++] = Meeting::of(node.children[take_lane(lanes)], probes);
        continue;
      }
      // A float holds a sum of 24 powers of two exactly.
      Eight sums = splat_eight(0);
      for (unsigned left = probes & wanted; left != 0;) {
        const std::uint32_t probe = take_lane(left);
        sums = sums + by_sign(splat_eight(0) - gaps(node, boxes_[probe]), splat_eight(0),
                              splat_eight(static_cast<float>(1 << probe)));
      }
      PackLanes met;
      store(sums, met);
      for (lanes = lanes_at_most(splat_eight(1), sums); lanes != 0;) {
        const std::uint32_t lane = take_lane(lanes);
        enter(node.children[lane], static_cast<unsigned>(static_cast<int>(met[lane])));
      }
    }
    return std::span(packs_).first(count);
  }

 private:
  HWY_INLINE void prefetch_child(std::uint32_t child) const {
    const void* pack = tree_.packs + (is_item(child) ? (child & ~item_bit) / pack_width : 0);
    const char* bytes = static_cast<const char*>(is_item(child) ? pack : tree_.nodes + (child & ~item_bit));
    for (std::size_t line = 0; line < sizeof(PackNode); line += 64) hwy::Prefetch(bytes + line);
    hwy::Prefetch(bytes + (is_item(child) ? sizeof(PackNode) : 0));
  }

  static HWY_INLINE Eight gap(const PackNode& node, const FloatBox& box, std::size_t axis) {
    return most(load(node.faces[axis]) - splat_eight(box.max[axis]),
                splat_eight(box.min[axis]) - load(node.faces[axis + 3]));
  }
  static HWY_INLINE Eight gaps(const PackNode& node, const FloatBox& box) {
    return most(most(gap(node, box, 0), gap(node, box, 1)), gap(node, box, 2));
  }

  PackView tree_;
  std::span<const FloatBox> boxes_;
  FloatBox all_;
  std::size_t size_ = 1;
  std::array<Meeting, (pack_width - 1) * max_tree_depth + pack_width> stack_;
  std::array<Meeting, at_once + pack_width> packs_;
};

}  // namespace

void probe_kernel(PackView tree, std::span<const ConvexProbe> probes, const ProbeFrame& frame,
                  const ProbeVisitor& visit) {
  PackWalk walk(tree, frame.boxes);
  unsigned wanted = ~0U;
  for (std::span<const Meeting> met = walk.next(wanted); !met.empty(); met = walk.next(wanted)) {
    for (const Meeting& meeting : met) {
      const std::uint32_t item = meeting.child();
      const unsigned near = meeting.probes();
      if ((near & wanted) == 0) continue;
      const TrianglePack& pack = tree.packs[(item & ~item_bit) / pack_width];
      PackTest test(pack, frame);
      for (unsigned left = near & wanted; left != 0;) {
        const std::uint32_t probe = take_lane(left);
        unsigned lanes = lanes_of_pack(item);
        if (frame.fits_floats) lanes = test.lanes_near(probes[probe], lanes);
        while (lanes != 0 && visit(probe, pack.triangles[std::countr_zero(lanes)])) lanes &= lanes - 1;
        if (lanes != 0) wanted &= ~(1U << probe);
      }
    }
  }
}

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {

HWY_EXPORT(probe_kernel);

void walk_probes(PackView tree, std::span<const ConvexProbe> probes, const ProbeFrame& frame,
                 const ProbeVisitor& visit) {
  HWY_DYNAMIC_DISPATCH(probe_kernel)(tree, probes, frame, visit);
}

}  // namespace impinge::detail
#endif
