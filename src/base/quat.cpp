#include "impinge/base/quat.h"

#include "base/sin_cos.h"

namespace impinge {

Quat Quat::from_axis_angle(const Vec3& axis, double radians) {
  const detail::SinCos half = detail::sin_cos(radians / 2);
  const Vec3 v = normalized(axis) * half.sin;
  return {v.x, v.y, v.z, half.cos};
}

Quat Quat::from_matrix(const Mat3& m) {
  // Each candidate is the quaternion times four of one of its components; the largest loses the fewest digits.
  const double trace = m.x.x + m.y.y + m.z.z;
  if (trace >= std::max({m.x.x, m.y.y, m.z.z})) {
    return normalized(Quat{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + trace});
  }
  if (m.x.x >= m.y.y && m.x.x >= m.z.z) {
    return normalized(Quat{1 + 2 * m.x.x - trace, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y});
  }
  if (m.y.y >= m.z.z) return normalized(Quat{m.x.y + m.y.x, 1 + 2 * m.y.y - trace, m.y.z + m.z.y, m.z.x - m.x.z});
  return normalized(Quat{m.z.x + m.x.z, m.y.z + m.z.y, 1 + 2 * m.z.z - trace, m.x.y - m.y.x});
}

}  // namespace impinge
