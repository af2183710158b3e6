#pragma once

#include "query/convex/convex_pair.h"
#include "spatial/two_lanes.h"

namespace impinge::detail::narrow {

/// The segment `middle + along * place`, for places from -1 to 1, in the frame of a box.
struct BoxAndSegment {
  Vec3 half;
  Vec3 middle;
  Vec3 along;

  /// The depths along the box's own axes. Most capsules that are beyond the margin of a box are beyond one of its
  /// faces.
  [[gnu::always_inline]] Vec3 face_depths() const { return half + abs(along) - abs(middle); }

  /// The segment's point that is nearest the box. The slope of the squared distance along the segment never falls, and
  /// is straight but where it crosses a face's plane. Which bends its zero lies between cannot be predicted, so all are
  /// tried, with no branch.
  [[gnu::always_inline]] Vec3 nearest_on_segment() const {
    const TwoVectors high = TwoVectors::of(half, half);
    const TwoVectors low = TwoVectors::of(-half, -half);
    const TwoVectors start = TwoVectors::of(middle, middle);
    const TwoVectors step = TwoVectors::of(along, along);
    const Two zero{0, 0};
    const Two first{-1, -1};
    const Two last{1, 1};
    const Two none{Aabb::unbounded, Aabb::unbounded};
    // The last place at which it is negative and the first at which it is not, with the sizes of their slopes.
    Two before = first;
    Two after = last;
    Two fall = none;
    Two rise = none;
    const auto try_places = [&](Two places) __attribute__((always_inline)) {
      const auto excess = [](Two point, Two least, Two most) { return point - lesser(greater(point, least), most); };
      const Two slopes = step.inner({excess(start.x + step.x * places, low.x, high.x),
                                     excess(start.y + step.y * places, low.y, high.y),
                                     excess(start.z + step.z * places, low.z, high.z)});
      before = greater(before, if_less(slopes, zero, places, first));
      after = lesser(after, if_less(slopes, zero, last, places));
      fall = lesser(fall, if_less(slopes, zero, zero - slopes, none));
      rise = lesser(rise, if_less(slopes, zero, none, slopes));
    };
    try_places({-1, 1});
    try_places(lesser(greater((Two{-half.x, half.x} - start.x) / step.x, first), last));
    try_places(lesser(greater((Two{-half.y, half.y} - start.y) / step.y, first), last));
    try_places(lesser(greater((Two{-half.z, half.z} - start.z) / step.z, first), last));
    const double from = greater(before, swapped(before))[0];
    const double to = lesser(after, swapped(after))[0];
    const double down = lesser(fall, swapped(fall))[0];
    const double up = lesser(rise, swapped(rise))[0];
    // At an end the share is not a number, and `lesser` then takes the 1.
    return middle + along * (from + (to - from) * lesser(down / (down + up), 1));
  }
};

}  // namespace impinge::detail::narrow
