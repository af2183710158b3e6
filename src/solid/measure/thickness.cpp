#include "solid/measure/thickness.h"

#include <algorithm>
#include <vector>

#include "base/tolerances.h"
#include "solid/cells/exterior.h"
#include "solid/measure/inscribed_ball.h"

namespace impinge::detail {
namespace {

constexpr int climbing_steps = 12;
constexpr std::size_t promising_cells = 4;
constexpr std::size_t doubtful_cells = 400;
constexpr std::size_t cells_with_junctions = 12;
constexpr std::size_t promising_junctions = 6;

/// A climb ends when a step grows the ball by no more than this factor.
constexpr double least_gain = 1.005;
constexpr double least_decisive_gain = 1.00001;

/// The thickness is promised to within a tenth.
constexpr double settled_share = 0.92;

/// Grows balls inside a union of cells.
class BallClimber {
 public:
  explicit BallClimber(Exterior& exterior) : exterior_(exterior) {}

  /// The largest ball near `ball`. Each step fences off the faces with planes and fills the convex room left. One that
  /// is nearly `decisive` in radius is climbed to the very top.
  Ball climb(Ball ball, double decisive) {
    Ball fitting{ball.centre, 0};
    for (int step = 0; step < climbing_steps && ball.radius > 0; ++step) {
      fence(ball.centre, 3 * ball.radius);
      const Ball grown = largest_ball_behind(fences_, ball.centre, 6 * ball.radius);
      const bool is_decisive = grown.radius <= decisive && grown.radius > settled_share * decisive;
      const bool has_gained = grown.radius > (is_decisive ? least_decisive_gain : least_gain) * ball.radius;
      if (grown.radius > fitting.radius) fitting = grown;
      if (!has_gained) break;
      ball = grown;
    }
    return fitting;
  }

 private:
  struct Obstacle {
    double distance_squared;
    std::uint32_t patch;
    Vec3 nearest;
  };

  void fence(const Vec3& centre, double reach) {
    patches_.clear();
    obstacles_.clear();
    exterior_.gather_facing(centre, reach, patches_);
    for (std::uint32_t patch = 0; patch < patches_.size(); ++patch) {
      const Vec3 nearest = exterior_.nearest_on(patches_[patch], centre);
      obstacles_.push_back({length_squared(nearest - centre), patch, nearest});
    }
    std::sort(obstacles_.begin(), obstacles_.end(), [](const Obstacle& a, const Obstacle& b) {
      return std::tie(a.distance_squared, a.patch) < std::tie(b.distance_squared, b.patch);
    });
    fences_.clear();
    for (std::size_t k = 0; k < 3; ++k)
      fences_.insert(fences_.end(), {{Mat3{}[k], centre[k] + reach}, {-Mat3{}[k], reach - centre[k]}});
    for (const Obstacle& obstacle : obstacles_) {
      const std::span<const Vec3> corners = exterior_.corners(patches_[obstacle.patch]);
      const auto hides = [&](const Plane& fence) { return clears(corners, fence, tolerance::hidden_face * reach); };
      if (std::any_of(fences_.begin(), fences_.end(), hides)) continue;
      fences_.push_back(Plane::through(obstacle.nearest, normalized(obstacle.nearest - centre)));
    }
  }

  Exterior& exterior_;
  std::vector<Exterior::Patch> patches_;
  std::vector<Obstacle> obstacles_;
  std::vector<Plane> fences_;
};

/// Gives each start the radius that fits there, but for those that are neither among the best few nor above `worth`.
void size_starts(std::span<Ball> starts, Exterior& exterior, double worth) {
  std::array<double, promising_cells> best{};
  for (std::uint32_t cell = 0; cell < starts.size(); ++cell) {
    double& weakest = *std::min_element(best.begin(), best.end());
    const double enough = std::min(weakest, worth);
    const double radius = exterior.distance_from(starts[cell].centre, cell, enough);
    starts[cell].radius = radius > enough ? radius : 0;
    weakest = std::max(weakest, radius);
  }
}

/// The balls of more than `least` radius just past the middle of the walls where large cells end in others. Where a web
/// meets a flange, there is more room than in either.
std::vector<Ball> junction_starts(std::span<const Cell> cells, Exterior& exterior, double least) {
  std::vector<Ball> starts;
  for (std::uint32_t c = 0; c < std::min(cells.size(), cells_with_junctions); ++c) {
    for (std::size_t face = 0; face < cells[c].faces.size(); ++face) {
      if (!exterior.is_covered(c, face)) continue;
      const std::vector<Vec3> corners = face_polygon(cells[c], face);
      if (corners.empty()) continue;
      const Vec3 centre = mean_of(corners);
      const auto holds = [&](const Ball& start) { return length(start.centre - centre) < 0.5 * start.radius; };
      if (std::any_of(starts.begin(), starts.end(), holds)) continue;
      const double radius = exterior.distance_from(centre, c, least);
      if (radius <= least) continue;
      // On the wall itself the web's sides would fence the ball in.
      const Vec3 beyond = centre + cells[c].faces[face].normal * (0.4 * radius);
      const double room = exterior.distance_from(beyond, c, 0);
      // Less room there shows a mitre, whose corner lies along the wall and is worth more than a plain joint.
      starts.push_back(room < 0.9 * radius ? Ball{centre, 1.001 * radius} : Ball{beyond, room});
    }
  }
  return starts;
}

void sort_by_size(std::vector<Ball>& balls) {
  std::stable_sort(balls.begin(), balls.end(), [](const Ball& a, const Ball& b) { return a.radius > b.radius; });
}

}  // namespace

double thickness_of(std::span<const Cell> cells, double at_most, double doubt_below, const Resolution& resolution) {
  std::vector<Ball> starts;
  starts.reserve(cells.size());
  double radius = 0;
  const auto is_settled = [&] {
    return 2 * radius >= settled_share * at_most && (2 * radius > doubt_below || at_most <= doubt_below);
  };
  for (const Cell& cell : cells) {
    starts.push_back({mean_of(cell.vertices), 0});
    const Vec3 size = bounds_of(cell.vertices).size();
    if (min_coordinate(size) <= 2 * radius) continue;
    radius = std::max(radius, largest_ball_behind(cell.faces, starts.back().centre, length(size)).radius);
    if (is_settled()) return 2 * radius;
  }
  if (cells.size() <= 1) return 2 * radius;

  Exterior exterior(cells, resolution);
  size_starts(starts, exterior, 2 * radius > doubt_below ? 0.5 * radius : 0);
  BallClimber climber(exterior);
  sort_by_size(starts);
  for (std::size_t i = 0; i < std::min(starts.size(), doubtful_cells) && !is_settled(); ++i) {
    if (i >= promising_cells && 2 * radius > doubt_below && starts[i].radius < 0.5 * radius) break;
    if (i >= 2 * promising_cells && 2 * radius > doubt_below) break;
    radius = std::max(radius, climber.climb(starts[i], doubt_below / 2).radius);
  }
  if (!is_settled()) {
    starts = junction_starts(cells, exterior, 0.3 * radius);
    sort_by_size(starts);
    for (std::size_t i = 0; i < std::min(starts.size(), promising_junctions) && !is_settled(); ++i) {
      radius = std::max(radius, climber.climb(starts[i], doubt_below / 2).radius);
    }
  }
  return std::min(2 * radius, at_most);
}

}  // namespace impinge::detail
