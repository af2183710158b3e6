#include "impinge/base/quat.h"

namespace impinge {

Quat Quat::from_axis_angle(const Vec3& axis, double radians) {
  const Vec3 v = normalized(axis) * std::sin(radians / 2);
  return {v.x, v.y, v.z, std::cos(radians / 2)};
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
