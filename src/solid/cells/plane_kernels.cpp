// Many planes against a few points, one plane in each lane.

#include "solid/cells/plane_kernels.h"

#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solid/cells/plane_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, 4>;
using Lanes = hn::Vec<Tag>;
constexpr std::size_t width = hn::MaxLanes(Tag());
using Stored = std::array<double, width>;

/// The normals of the planes from `first` on. The last plane fills the lanes that are left over.
class Normals {
 public:
  HWY_INLINE Normals(std::span<const Plane> planes, std::size_t first) {
    static_assert(sizeof(Plane) == 4 * sizeof(double));
    std::array<Plane, width> padded;
    const Plane* source = &planes[first];
    if (first + width > planes.size()) {
      for (std::size_t i = 0; i < width; ++i) padded[i] = planes[std::min(first + i, planes.size() - 1)];
      source = padded.data();
    }
    Lanes offsets;
    hn::LoadInterleaved4(Tag(), reinterpret_cast<const double*>(source), x_, y_, z_, offsets);
  }

  HWY_INLINE Lanes along(const Vec3& p) const {
    return x_ * hn::Set(Tag(), p.x) + y_ * hn::Set(Tag(), p.y) + z_ * hn::Set(Tag(), p.z);
  }

 private:
  Lanes x_, y_, z_;
};

/// Adding zero makes a negative zero positive, since the targets differ in which of the two is the smaller.
HWY_INLINE Stored stored(Lanes lanes) {
  Stored values;
  hn::StoreU(lanes + hn::Zero(Tag()), Tag(), values.data());
  return values;
}

}  // namespace

void heights_kernel(std::span<const Vec3> points, std::span<const Plane> planes, Range* ranges) {
  for (std::size_t first = 0; first < planes.size(); first += width) {
    const Normals normals(planes, first);
    Lanes low = hn::Set(Tag(), Aabb::unbounded);
    Lanes high = hn::Neg(low);
    for (const Vec3& point : points) {
      const Lanes along = normals.along(point);
      low = hn::Min(low, along);
      high = hn::Max(high, along);
    }
    const Stored lows = stored(low);
    const Stored highs = stored(high);
    for (std::size_t i = 0; i < std::min(width, planes.size() - first); ++i) {
      ranges[first + i] = {lows[i] - planes[first + i].offset, highs[i] - planes[first + i].offset};
    }
  }
}

void difference_kernel(std::span<const Vec3> ps, std::span<const Vec3> qs, std::span<Plane> planes) {
  for (std::size_t first = 0; first < planes.size(); first += width) {
    const Normals normals(planes, first);
    Lanes low = hn::Set(Tag(), Aabb::unbounded);
    Lanes high = hn::Neg(low);
    for (const Vec3& p : ps) high = hn::Max(high, normals.along(p));
    for (const Vec3& q : qs) low = hn::Min(low, normals.along(q));
    const Stored offsets = stored(high - low);
    for (std::size_t i = 0; i < std::min(width, planes.size() - first); ++i) planes[first + i].offset = offsets[i];
  }
}

}  // namespace impinge::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {

HWY_EXPORT(heights_kernel);
HWY_EXPORT(difference_kernel);

void heights_above_each(std::span<const Vec3> points, std::span<const Plane> planes, Range* ranges) {
  HWY_DYNAMIC_DISPATCH(heights_kernel)(points, planes, ranges);
}

void place_around_difference(std::span<const Vec3> ps, std::span<const Vec3> qs, std::span<Plane> planes) {
  HWY_DYNAMIC_DISPATCH(difference_kernel)(ps, qs, planes);
}

}  // namespace impinge::detail
#endif
