// Persistent manifolds: new points are matched to old ones by their features, so that the solver can start from the
// last step's impulses (Catto, "Iterative Dynamics with Temporal Coherence", 2005).

#include "world/narrow_phase/patch_tracking.h"

#include "base/tolerances.h"

namespace impinge::detail {
namespace {

// Impulses mean nothing to a patch whose normal has turned by more than about 35 degrees.
constexpr double least_normal_agreement = 0.8;

// Two patches within about 2.5 degrees of each other bear a load alike.
constexpr double least_merging_agreement = 0.999;

constexpr std::uint32_t no_point = 4;

struct PointMatches {
  std::array<std::uint32_t, 4> old_point{no_point, no_point, no_point, no_point};
  unsigned taken = 0;
  int score = 0;

  bool is_taken(std::uint32_t old_index) const { return (taken >> old_index & 1) != 0; }

  void join(std::uint32_t index, std::uint32_t old_index, int worth) {
    old_point[index] = old_index;
    taken |= 1U << old_index;
    score += worth;
  }
};

bool is_same_point(const PatchPoint& a, const PatchPoint& b) {
  return a.id == b.id && a.feature_a == b.feature_a && a.feature_b == b.feature_b;
}

PointMatches match_points(const ContactPatch& patch, const ContactPatch& old, double reach) {
  PointMatches matches;
  for (std::uint32_t i = 0; i < patch.count; ++i) {
    for (std::uint32_t j = 0; j < old.count && matches.old_point[i] == no_point; ++j) {
      if (!matches.is_taken(j) && is_same_point(patch.points[i], old.points[j])) matches.join(i, j, 2);
    }
  }
  for (std::uint32_t i = 0; i < patch.count; ++i) {
    if (matches.old_point[i] != no_point) continue;
    std::uint32_t nearest = no_point;
    double least = reach * reach;
    for (std::uint32_t j = 0; j < old.count; ++j) {
      // A sliding point stays put on one body, a rolling one nearly so on both.
      const double apart = std::min(length_squared(patch.points[i].local_a - old.points[j].local_a),
                                    length_squared(patch.points[i].local_b - old.points[j].local_b));
      if (matches.is_taken(j) || apart >= least) continue;
      nearest = j;
      least = apart;
    }
    if (nearest != no_point) matches.join(i, nearest, 1);
  }
  return matches;
}

// A patch of many corners keeps four, and may pick others each time. The body would drop if their load were lost.
void hand_over_lost_load(ContactPatch& patch, const ContactPatch& old, const PointMatches& matches) {
  for (std::uint32_t j = 0; j < old.count; ++j) {
    if (matches.is_taken(j) || old.points[j].normal_impulse == 0) continue;
    PatchPoint* heir = nullptr;
    double least = Aabb::unbounded;
    for (PatchPoint& point : points_of(patch)) {
      const double apart = length_squared(point.local_a - old.points[j].local_a);
      if (point.depth < 0 || !(apart < least)) continue;
      heir = &point;
      least = apart;
    }
    if (heir != nullptr) heir->normal_impulse += old.points[j].normal_impulse;
  }
}

// The old patch that it takes from is left without points.
void inherit_from_most_like(ContactPatch& patch, ContactStore& store, std::uint32_t old_head, double reach) {
  PointMatches best;
  ContactPatch* source = nullptr;
  for (const std::uint32_t old : store.chain(old_head)) {
    if (store[old].count == 0 || dot(store[old].normal, patch.normal) < least_normal_agreement) continue;
    const PointMatches matches = match_points(patch, store[old], reach);
    if (matches.score <= best.score) continue;
    best = matches;
    source = &store[old];
    if (best.score == 2 * static_cast<int>(patch.count)) break;
  }
  if (source == nullptr) return;

  patch.friction_impulse = source->friction_impulse;
  patch.twist_impulse = source->twist_impulse;
  patch.rolling_impulse = source->rolling_impulse;
  for (std::uint32_t i = 0; i < patch.count; ++i) {
    if (best.old_point[i] == no_point) continue;
    const PatchPoint& old = source->points[best.old_point[i]];
    patch.points[i].normal_impulse = old.normal_impulse;
    patch.points[i].age = older(old.age);
  }
  hand_over_lost_load(patch, *source, best);
  source->count = 0;
}

}  // namespace

void fill_patch(ContactPatch& patch, const Manifold& manifold, const Pose& b_in_a) {
  patch.normal = manifold.normal;
  patch.friction_impulse = patch.rolling_impulse = {};
  patch.twist_impulse = 0;
  patch.ray_distance = 0;
  patch.starts_inside = false;
  patch.count = manifold.count;
  for (std::uint32_t i = 0; i < manifold.count; ++i) {
    const ManifoldPoint& point = manifold.points[i];
    const Vec3 on_b = to_local(b_in_a, point.on_a - manifold.normal * point.depth);
    patch.points[i] = {point.on_a, on_b, 0, 0, point.feature_a, point.feature_b, point.id};
  }
  // Measured as they will be when reused, so that bodies at rest keep the same depths to the bit.
  refresh_depths(patch, b_in_a);
}

void refresh_depths(ContactPatch& patch, const Pose& b_in_a) {
  const Vec3 normal_in_b = rotate(inverse(b_in_a.rotation), patch.normal);
  for (PatchPoint& point : points_of(patch)) {
    const double depth = dot(point.local_a - b_in_a.position, patch.normal) - dot(point.local_b, normal_in_b);
    const double rounding = tolerance::carried_depth * max_coordinate(abs(point.local_a) + abs(point.local_b));
    point.depth = std::abs(depth) <= rounding ? 0 : depth;
  }
}

void inherit_history(ContactPatch& first, std::uint32_t rest, ContactStore& store, std::uint32_t old_head,
                     double reach) {
  const auto for_each_new = [&](auto visit) {
    visit(first);
    for (const std::uint32_t patch : store.chain(rest)) visit(store[patch]);
  };
  for_each_new([&](ContactPatch& patch) { inherit_from_most_like(patch, store, old_head, reach); });

  // Patches also merge and split as bodies settle.
  for (const std::uint32_t old : store.chain(old_head)) {
    if (store[old].count == 0) continue;
    ContactPatch* heir = nullptr;
    double most = least_merging_agreement;
    for_each_new([&](ContactPatch& patch) {
      if (const double agreement = dot(patch.normal, store[old].normal); agreement > most) {
        most = agreement;
        heir = &patch;
      }
    });
    if (heir == nullptr) continue;
    hand_over_lost_load(*heir, store[old], {});
    heir->friction_impulse += store[old].friction_impulse;
  }
}

}  // namespace impinge::detail
