#include "workloads.h"

#include <algorithm>
#include <cmath>

#include "impinge/query/pair.h"
#include "ragdolls.h"
#include "rollback.h"

namespace impinge::bench {
namespace {

Piece fixed_box(const Vec3& half_extents, const Vec3& position) { return {Box{half_extents}, {position}, true}; }

/// Cubes of 1 m that touch their neighbours, each on four others. The last is the top.
std::vector<Piece> pyramid(int layers) {
  std::vector<Piece> pieces{fixed_box({50, 50, 1}, {0, 0, -1})};
  for (int side = layers; side > 0; --side) {
    for (int i = 0; i < side * side; ++i) {
      const int row = i / side;
      const double middle = (side - 1) / 2.0;
      pieces.push_back({Box{{0.5, 0.5, 0.5}}, {{i % side - middle, row - middle, layers - side + 0.5}}});
    }
  }
  return pieces;
}

std::vector<Shape> random_hulls(Random& random) {
  std::vector<Shape> hulls;
  while (hulls.size() < 32) {
    std::vector<Vec3> points(16);
    for (Vec3& point : points) point = random.direction() * 0.6;
    hulls.emplace_back(*ConvexHull::create(points));
  }
  return hulls;
}

/// Each fits in a ball of 0.7 m radius.
Shape random_shape(Random& random, const std::vector<Shape>& hulls) {
  switch (random.integer(0, 3)) {
    case 0:
      return Box{Vec3{0.35, 0.35, 0.35} + random.point(0.05)};
    case 1:
      return Sphere{random.uniform(0.35, 0.5)};
    case 2:
      return Capsule{random.uniform(0.25, 0.35), random.uniform(0.2, 0.35)};
    default:
      return hulls[random.bits() % hulls.size()];
  }
}

/// Twenty loose layers over a bin, which is as wide as `count` needs.
std::vector<Piece> pile(int count, Random random) {
  constexpr double pitch = 1.45;
  const int side = static_cast<int>(std::ceil(std::sqrt(count / 20.0)));
  const double half = side * pitch / 2;
  std::vector<Piece> pieces{fixed_box({half + 2, half + 2, 1}, {0, 0, -1})};
  for (const double sign : {-1.0, 1.0}) {
    pieces.push_back(fixed_box({1, half + 2, 20}, {sign * (half + 1), 0, 20}));
    pieces.push_back(fixed_box({half + 2, 1, 20}, {0, sign * (half + 1), 20}));
  }
  const std::vector<Shape> hulls = random_hulls(random);
  for (int i = 0; i < count; ++i) {
    const int row = i / side % side;
    const int layer = i / (side * side);
    const Vec3 place = Vec3{i % side + 0.5, row + 0.5, layer + 0.5} * pitch - Vec3{half, half, 0};
    pieces.push_back({random_shape(random, hulls), {place + random.point(0.02), random.rotation()}});
  }
  return pieces;
}

/// A square about the origin in cells that are `cell` wide. Well past `half` it rises, so that nothing rolls off.
Piece wavy_ground(double half, double cell) {
  const auto cells = static_cast<std::uint32_t>(2 * (half + 15) / cell);
  TriangleMesh mesh;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const double x = (column - cells / 2.0) * cell;
      const double y = (row - cells / 2.0) * cell;
      const std::uint32_t here = row * (cells + 1) + column;
      const double rim = std::max({std::abs(x), std::abs(y), half + 5}) - (half + 5);
      mesh.vertices.push_back({x, y, std::sin(0.4 * x) * std::cos(0.4 * y) + rim * rim / 8});
      if (row == cells || column == cells) continue;
      mesh.triangles.push_back({here, here + 1, here + cells + 2});
      mesh.triangles.push_back({here, here + cells + 2, here + cells + 1});
    }
  }
  return {*Mesh::create(std::move(mesh), {.surface_only = true}), {}, true};
}

/// Bodies on a grid above wavy ground: those of the pile, or spinning logs of twenty hulls each.
std::vector<Piece> terrain(int count, bool logs, Random random) {
  const double pitch = logs ? 11 : 2.5;
  const int side = static_cast<int>(std::ceil(std::sqrt(count)));
  std::vector<Piece> pieces{wavy_ground(side * pitch / 2, logs ? 0.5 : 1)};
  const std::vector<Shape> hulls = random_hulls(random);
  for (int i = 0; i < count; ++i) {
    const int row = i / side;
    const Vec3 place{(i % side - (side - 1) / 2.0) * pitch, (row - (side - 1) / 2.0) * pitch, random.uniform(7, 10)};
    std::vector<CompoundChild> parts;
    for (int k = 0; logs && k < 20; ++k)
      parts.push_back({hulls[random.bits() % hulls.size()], {{(k - 9.5) / 2, 0, 0}}});
    const Shape shape = logs ? *Compound::create(std::move(parts)) : random_shape(random, hulls);
    pieces.push_back({shape, {place, random.rotation()}, false, logs ? random.direction() * 3 : Vec3{}});
  }
  return pieces;
}

/// The depth of each overlap, shallowest first.
std::vector<double> overlap_depths(const std::vector<Piece>& pieces) {
  std::vector<std::pair<Aabb, const Piece*>> boxes;
  boxes.reserve(pieces.size());
  for (const Piece& piece : pieces) boxes.emplace_back(bounds(piece.shape, piece.pose), &piece);
  std::sort(boxes.begin(), boxes.end(), [](const auto& a, const auto& b) { return a.first.min.x < b.first.min.x; });
  std::vector<double> depths;
  for (auto a = boxes.begin(); a != boxes.end(); ++a) {
    for (auto b = a + 1; b != boxes.end() && b->first.min.x <= a->first.max.x; ++b) {
      if (!overlaps(a->first, b->first) || (a->second->fixed && b->second->fixed)) continue;
      if (a->second->parent == b->second - pieces.data() || b->second->parent == a->second - pieces.data()) continue;
      const double depth = closest_points(a->second->shape, a->second->pose, b->second->shape, b->second->pose).depth;
      if (depth > 0) depths.push_back(depth);
    }
  }
  std::sort(depths.begin(), depths.end());
  return depths;
}

double quantile(const std::vector<double>& sorted, double share) {
  return sorted.empty() ? 0 : sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

void judge_pyramid(const std::vector<Piece>& pieces, const Pose& top_at_start, Report& report) {
  const double drift = length(pieces.back().pose.position - top_at_start.position);
  const double deepest = quantile(overlap_depths(pieces), 1);
  report.check(drift < 0.010);
  report.check(deepest < 0.003);
  report.worst_error = std::max(drift, deepest);
  report.notes = {{"top_drift_mm", drift * 1000}, {"deepest_overlap_mm", deepest * 1000}};
}

void judge_heap(const std::vector<Piece>& pieces, Report& report) {
  const std::vector<double> depths = overlap_depths(pieces);
  const auto* floor = std::get_if<Box>(&pieces.front().shape);
  const Aabb ground = bounds(pieces.front().shape);
  const double half = ground.max.x - 2;
  const Aabb bin{{-half, -half, floor != nullptr ? 0 : ground.min.z}, {half, half, 40}};
  const auto escaped = std::count_if(pieces.begin(), pieces.end(), [&](const Piece& piece) {
    return !piece.fixed && !inflated(bin, 0.3).contains(piece.pose.position);
  });
  report.check(quantile(depths, 0.99) < 0.010);
  report.check(escaped == 0);
  report.worst_error = quantile(depths, 1);
  report.notes = {
      {"overlaps", depths.size()}, {"overlap_99_percent_mm", quantile(depths, 0.99) * 1000}, {"escaped", escaped}};
}

/// The slowest step as bodies meet 180,000 triangles. Falling takes next to no time, so it runs until most have landed.
int time_first_touch(Engine& engine) {
  std::vector<double> times(240);
  Report report{.operations = static_cast<double>(times.size())};
  report.timing = time_of([&] {
    for (double& time : times) time = time_of([&] { engine.step(); }).cpu;
  });
  std::sort(times.begin(), times.end());
  report.notes = {{"the slowest step as they meet 180,000 triangles, ms", times.back() * 1000},
                  {"that against the median, limit 10", times.back() / quantile(times, 0.5)}};
  report.print();
  return 0;
}

}  // namespace

int run_steps(const Options& options, Engine& engine) {
  if (options.workload == "rollback") return run_rollback(options, engine);
  const bool is_pyramid = options.workload == "step-pyramid";
  const double size = options.smoke ? 0.02 : options.size;
  const auto scaled = [&](int count) { return static_cast<int>(std::ceil(count * size)); };
  std::vector<Piece> pieces;
  if (is_pyramid) pieces = pyramid(static_cast<int>(std::ceil(15 * std::cbrt(size))));
  if (options.workload == "step-pile") pieces = pile(scaled(5000), Random(options.seed));
  if (options.workload == "step-terrain") pieces = terrain(scaled(400), false, Random(options.seed));
  if (options.workload == "step-logs") pieces = terrain(scaled(50), true, Random(options.seed));
  if (options.workload == "step-ragdolls") pieces = ragdoll_heap(scaled(200), Random(options.seed));
  if (pieces.empty()) return unknown_workload(options);
  if (options.beside) pieces.front() = wavy_ground(135 * std::sqrt(size), 1);
  const Pose top_at_start = pieces.back().pose;
  engine.add(pieces);

  if (options.beside) return time_first_touch(engine);

  constexpr int steps = 600;
  Report report{.operations = steps};
  const bool has_joints = pieces.back().parent >= 0;
  double widest_gap = 0;
  for (int i = 0; i < steps; ++i) {
    const Timing took = time_of([&] { engine.step(); });
    report.timing = {report.timing.cpu + took.cpu, report.timing.wall + took.wall};
    if (has_joints) widest_gap = std::max(widest_gap, widest_joint_gap(pieces, engine));
  }

  for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i].pose = engine.pose(i);
  if (is_pyramid) {
    judge_pyramid(pieces, top_at_start, report);
  } else {
    judge_heap(pieces, report);
  }
  if (has_joints) {
    report.check(widest_gap < 0.002);
    report.worst_error = std::max(*report.worst_error, widest_gap);
    report.notes.emplace_back("widest_joint_gap_mm", widest_gap * 1000);
  }
  report.print();
  return 0;
}

}  // namespace impinge::bench
