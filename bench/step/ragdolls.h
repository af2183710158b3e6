#pragma once

#include <vector>

#include "workloads.h"

namespace impinge::bench {

/// Ragdolls of eleven capsules that lie in loose layers over a bin, which is as wide as `count` needs.
std::vector<Piece> ragdoll_heap(int count, Random random);

/// How far apart the two anchors of the most open joint are. `pieces` stood at `starts` as they were joined.
double widest_joint_gap(const std::vector<Piece>& starts, const Engine& engine);

}  // namespace impinge::bench
