#include <impinge/impinge.h>

#include <cmath>
#include <cstdio>

int main() {
  using namespace impinge;
  // A hull, so that Qhull must have been linked too.
  const Result<ConvexHull> hull = ConvexHull::create({{1, -1, -1}, {1, 1, -1}, {1, 0, 1}, {-1, 0, 0}, {0, 0, 0}});
  if (!hull) return 1;
  const auto contact = closest_points(*hull, Pose{}, Sphere{0.5}, Pose{{1.4, 0, 0}});
  std::printf("depth %g\n", contact.depth);
  return std::abs(contact.depth - 0.1) < 1e-9 ? 0 : 1;
}
