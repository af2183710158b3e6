#include "ragdolls.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/ragdoll.h"

namespace impinge::bench {

std::vector<Piece> ragdoll_heap(int count, Random random) {
  constexpr double pitch = 2;
  constexpr double layer_height = 0.45;
  const int side = static_cast<int>(std::ceil(std::sqrt(count / 13.0)));
  const double half = side * pitch / 2;
  std::vector<Piece> pieces{{Box{{half + 2, half + 2, 1}}, {{0, 0, -1}}, true}};
  for (const double sign : {-1.0, 1.0}) {
    pieces.push_back({Box{{1, half + 2, 20}}, {{sign * (half + 1.1), 0, 20}}, true});
    pieces.push_back({Box{{half + 2, 1, 20}}, {{0, sign * (half + 1.1), 20}}, true});
  }
  for (int i = 0; i < count; ++i) {
    const int row = i / side % side;
    const int layer = i / (side * side);
    const Vec3 place{(i % side + 0.5) * pitch - half, (row + 0.5) * pitch - half, (layer + 1) * layer_height};
    const Quat lying = Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 2 * std::numbers::pi)) *
                       Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2);
    const int first = static_cast<int>(pieces.size());
    for (const testing::Limb& limb : testing::ragdoll(Pose{place, lying} * Pose{{0, 0, -0.9}})) {
      pieces.push_back({.shape = limb.shape,
                        .pose = limb.pose,
                        .parent = limb.parent < 0 ? -1 : first + limb.parent,
                        .joint = limb.joint});
    }
  }
  return pieces;
}

double widest_joint_gap(const std::vector<Piece>& starts, const Engine& engine) {
  double widest = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (starts[i].parent < 0) continue;
    const auto anchor_on = [&](std::size_t piece) {
      return to_world(engine.pose(piece), to_local(starts[piece].pose, starts[i].joint.anchor));
    };
    widest = std::max(widest, length(anchor_on(i) - anchor_on(static_cast<std::size_t>(starts[i].parent))));
  }
  return widest;
}

}  // namespace impinge::bench
