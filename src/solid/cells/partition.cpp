// A solid BSP: Thibault and Naylor, "Set operations on polyhedra using binary space partitioning trees", 1987. Only its
// solid leaves are kept.

#include "solid/cells/partition.h"

#include <algorithm>
#include <deque>

#include "solid/cells/blades.h"
#include "solid/cells/cell_cutter.h"
#include "solid/cells/polygon.h"

namespace impinge::detail {
namespace {

/// Counted in corners tested against a plane; about a second's work.
constexpr std::uint64_t partition_budget = 400'000'000;
constexpr std::size_t partition_depth_limit = 600;
constexpr std::size_t splitter_candidates = 5;
constexpr std::size_t axis_splitter_threshold = 24;

class Partitioner {
 public:
  Partitioner(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, const Winding& winding,
              const Resolution& resolution)
      : winding_(winding), resolution_(resolution), cutter_(resolution.rounding, 0) {
    std::vector<std::pair<double, std::uint32_t>> by_area;
    by_area.reserve(triangles.size());
    for (const std::uint32_t triangle : triangles) {
      const TriangleCorners corners = corners_of(mesh, triangle);
      const double area = length(area_vector(corners));
      if (area > resolution.rounding * max_coordinate(bounds_of(corners).size())) by_area.emplace_back(-area, triangle);
    }
    // A large triangle has the truest plane, so it stands for the small ones beside it.
    std::sort(by_area.begin(), by_area.end());
    points_.reserve(6 * by_area.size());
    planes_.reserve(by_area.size());
    fragments_.reserve(3 * by_area.size());
    for (const auto& entry : by_area) {
      const TriangleCorners corners = corners_of(mesh, entry.second);
      planes_.push_back(Plane::through(corners[0], area_vector(corners) / -entry.first));
      points_.insert(points_.end(), corners.begin(), corners.end());
    }
  }

  Partition run(const Aabb& region, bool whole, std::span<const Plane> limits) && {
    Cell root = box_cell(region);
    if (!limits.empty()) root = cutter_.intersect(root, limits);
    if (whole) {
      for (std::uint32_t plane = 0; plane < planes_.size(); ++plane) fragments_.push_back({plane, 3 * plane, 3});
    } else {
      gather_within(root);
    }
    divide(root, 0, 0, whole);
    result_.slack = std::max(result_.slack, noise_);
    return std::move(result_);
  }

 private:
  /// The part of one triangle that lies in the current cell.
  struct Fragment {
    std::uint32_t plane;
    std::uint32_t first;
    std::uint32_t count;
  };

  /// The working cells of one level of the recursion.
  struct Level {
    Cell side;
    Cell spare;
  };

  std::span<const Vec3> corners(const Fragment& fragment) const { return {&points_[fragment.first], fragment.count}; }

  Range heights(const Fragment& fragment, const Plane& plane) {
    work_ += fragment.count;
    return heights_above(corners(fragment), plane);
  }

  bool is_coplanar(const Range& range) const {
    return range.low >= -resolution_.film && range.high <= resolution_.film;
  }

  /// Records that something was taken to be in a plane that it is `height` away from.
  void overlook(double height) { noise_ = std::max(noise_, height); }

  Fragment clipped(const Fragment& fragment, const Plane& plane) {
    polygon_.clear();
    append_clipped(corners(fragment), plane, resolution_.rounding, polygon_);
    const auto first = static_cast<std::uint32_t>(points_.size());
    points_.insert(points_.end(), polygon_.begin(), polygon_.end());
    return {fragment.plane, first, static_cast<std::uint32_t>(polygon_.size())};
  }

  /// Stacks what lies inside `cell` of every triangle.
  void gather_within(const Cell& cell) {
    for (std::uint32_t plane = 0; plane < planes_.size(); ++plane) fragments_.push_back({plane, 3 * plane, 3});
    for (const Plane& face : cell.faces) {
      const std::size_t end = fragments_.size();
      gather_behind(0, end, face);
      fragments_.erase(fragments_.begin(), fragments_.begin() + static_cast<std::ptrdiff_t>(end));
    }
  }

  /// Stacks the parts of the fragments from `begin` to `end` that are behind `plane`.
  void gather_behind(std::size_t begin, std::size_t end, const Plane& plane) {
    for (std::size_t f = begin; f < end; ++f) {
      const Fragment fragment = fragments_[f];
      const Range range = heights(fragment, plane);
      if (range.low < -resolution_.film) {
        fragments_.push_back(range.high > resolution_.film ? clipped(fragment, plane) : fragment);
      } else {
        overlook(-range.low);
      }
    }
  }

  bool has_nothing_in_front(std::size_t begin, const Plane& plane) {
    // What stood in front of the last plane tried usually stands in front of this one too.
    const bool has_witness = witness_ >= begin && witness_ < fragments_.size();
    if (has_witness && heights(fragments_[witness_], plane).high > resolution_.film) return false;
    double highest = 0;
    for (witness_ = begin; witness_ < fragments_.size(); ++witness_) {
      highest = std::max(highest, heights(fragments_[witness_], plane).high);
      if (highest > resolution_.film) return false;
    }
    overlook(highest);
    return true;
  }

  /// Cuts `cell` by every plane that splits no fragment, since nothing is in front of it. Returns whether all that was
  /// cut off is solid.
  bool trim(Cell& cell, std::size_t begin, std::size_t depth, bool is_hull) {
    // The planes are found before any is applied: only then is each one a face of the hull.
    const std::size_t first_plane = trimming_.size();
    taken_.assign(fragments_.size() - begin, false);
    for (std::size_t f = begin; f < fragments_.size(); ++f) {
      const Plane& plane = planes_[fragments_[f].plane];
      if (taken_[f - begin] || work_ > partition_budget || !has_nothing_in_front(begin, plane)) continue;
      trimming_.push_back(plane);
      taken_[f - begin] = true;
      for (std::size_t other = begin; other < fragments_.size(); ++other) {
        if (taken_[other - begin] || plane.height(points_[fragments_[other].first]) < -resolution_.film) continue;
        const Range range = heights(fragments_[other], plane);
        if (!is_coplanar(range)) continue;
        taken_[other - begin] = true;
        overlook(-range.low);
      }
    }
    std::size_t kept = begin;
    for (std::size_t f = begin; f < fragments_.size(); ++f) {
      if (!taken_[f - begin]) fragments_[kept++] = fragments_[f];
    }
    fragments_.resize(kept);

    bool solid = true;
    Level& level = level_at(depth);
    for (std::size_t p = first_plane; p < trimming_.size() && !cell.empty(); ++p) {
      const Plane plane = trimming_[p];
      if (!stands_proud(cell, plane)) continue;
      if (!is_hull) cutter_.clip(cell, plane.flipped(), level.side);
      solid &= !is_hull && settle(level.side);
      cutter_.clip(cell, plane, level.spare);
      std::swap(cell, level.spare);
    }
    trimming_.resize(first_plane);
    return solid;
  }

  /// Whether enough of `cell` is in front of `plane` to cut it off.
  bool stands_proud(const Cell& cell, const Plane& plane) {
    work_ += 8 * cell.vertices.size();
    const double height = heights_above(cell.vertices, plane).high;
    if (height <= resolution_.film) overlook(height);
    return height > resolution_.film;
  }

  /// Lower is better: few fragments split, and the rest shared evenly.
  double cost_of(const Plane& plane, std::size_t begin) {
    std::size_t front = 0;
    std::size_t back = 0;
    std::size_t split = 0;
    for (std::size_t f = begin; f < fragments_.size(); ++f) {
      const Range range = heights(fragments_[f], plane);
      const bool in_front = range.high > resolution_.film;
      const bool behind = range.low < -resolution_.film;
      front += static_cast<std::size_t>(in_front);
      back += static_cast<std::size_t>(behind);
      split += static_cast<std::size_t>(in_front && behind);
    }
    if (std::max(front, back) == fragments_.size() - begin) return Aabb::unbounded;
    return static_cast<double>(3 * split + std::max(front, back));
  }

  Plane choose_splitter(std::size_t begin) {
    const std::size_t count = fragments_.size() - begin;
    Plane best = planes_[fragments_[begin].plane];
    if (count <= 2) return best;
    double least = Aabb::unbounded;
    const auto consider = [&](const Plane& plane) {
      const double cost = cost_of(plane, begin);
      if (cost < least) best = plane;
      least = std::min(least, cost);
    };
    const std::size_t tries = std::min(splitter_candidates, (count + 1) / 2);
    for (std::size_t i = 0; i < tries; ++i) consider(planes_[fragments_[begin + i * count / tries].plane]);
    // The faces of a hole each have all the others in front of them, so only a plane across it divides the work.
    for (std::size_t axis = 0; axis < 3 && count > axis_splitter_threshold; ++axis) {
      coordinates_.clear();
      for (std::size_t f = begin; f < fragments_.size(); ++f)
        coordinates_.push_back(points_[fragments_[f].first][axis]);
      const auto median = coordinates_.begin() + static_cast<std::ptrdiff_t>(count / 2);
      std::nth_element(coordinates_.begin(), median, coordinates_.end());
      consider({Mat3{}[axis], *median});
    }
    return best;
  }

  /// Finds the solid in `cell`, whose fragments are on the stack from `begin`, and takes them off it. Returns whether
  /// the whole cell is solid. It may overwrite `cell`.
  bool divide(Cell& cell, std::size_t begin, std::size_t depth, bool is_hull = false) {
    const std::size_t points_before = points_.size();
    bool solid = true;
    for (bool trimmed = true; trimmed && fragments_.size() > begin && !cell.empty(); is_hull = false) {
      const std::size_t before = fragments_.size();
      solid &= trim(cell, begin, depth, is_hull);
      trimmed = fragments_.size() < before && fragments_.size() - begin < before - fragments_.size();
    }
    if (cell.empty() || fragments_.size() == begin) {
      solid &= settle(cell);
    } else if (work_ > partition_budget || depth >= partition_depth_limit) {
      result_.approximate = true;
      result_.cells.push_back(cell);
    } else {
      solid &= split(cell, begin, depth);
    }
    fragments_.resize(begin);
    points_.resize(points_before);
    return solid;
  }

  bool split(const Cell& cell, std::size_t begin, std::size_t depth) {
    const Plane splitter = choose_splitter(begin);
    const std::size_t end = fragments_.size();
    const std::size_t cells_before = result_.cells.size();
    const bool has_front = stands_proud(cell, splitter);
    const bool has_back = stands_proud(cell, splitter.flipped()) || !has_front;
    Cell& side = level_at(depth).side;
    bool solid = true;
    for (const bool front : {false, true}) {
      if (!(front ? has_front : has_back)) continue;
      const Plane plane = front ? splitter.flipped() : splitter;
      if (has_front && has_back) {
        cutter_.clip(cell, plane, side);
      } else {
        side = cell;
      }
      gather_behind(begin, end, plane);
      solid &= divide(side, end, depth + 1);
    }
    // Faces buried in another part of the shell need not divide it.
    if (solid) {
      result_.cells.resize(cells_before);
      result_.cells.push_back(cell);
    }
    return solid;
  }

  /// Keeps `cell`, which no fragment crosses, if it is solid, and returns whether all of it was kept. It may overwrite
  /// `cell`.
  bool settle(Cell& cell) {
    const bool blunted = noise_ > resolution_.rounding && blunt(cell);
    if (cell.empty()) return false;
    Vec3 sample = inner_point(cell);
    // What was overlooked runs along the cell's faces, so only its core is all of one kind.
    if (const double clear = 1.02 * noise_; height_above(cell, sample) > -clear) {
      const Cell& core = cutter_.intersect(cell, cell.faces, -clear);
      if (core.empty()) {
        result_.slack = std::max(result_.slack, 2 * clear);
        return false;
      }
      sample = inner_point(core);
    }
    if (!winding_.encloses(sample)) return false;
    result_.cells.push_back(cell);
    return !blunted;
  }

  /// Returns whether it cut anything off.
  bool blunt(Cell& cell) {
    const double thin = 2.1 * noise_;
    const auto is_real = [&](const Vec3& point, Sharpness sharpness) {
      if (sharpness == Sharpness::knife) return is_at_a_vertex(point, thin);
      return is_on_mesh(point, thin) || (sharpness == Sharpness::wedge && winding_.encloses(point));
    };
    if (!cut_off_blades(cell, thin, is_real, cutter_)) return false;
    result_.slack = std::max(result_.slack, thin);
    return true;
  }

  bool is_at_a_vertex(const Vec3& point, double within) {
    work_ += planes_.size();
    return std::any_of(points_.begin(), points_.begin() + 3 * std::ssize(planes_),
                       [&](const Vec3& vertex) { return length_squared(vertex - point) <= within * within; });
  }

  bool is_on_mesh(const Vec3& point, double within) {
    work_ += planes_.size();
    for (std::size_t t = 0; t < planes_.size(); ++t) {
      if (std::abs(planes_[t].height(point)) > within) continue;
      const TriangleCorners triangle{points_[3 * t], points_[3 * t + 1], points_[3 * t + 2]};
      if (length(nearest_on_triangle(triangle, point) - point) <= within) return true;
    }
    return false;
  }

  /// Off the centre, which symmetry would often line up with an edge of the mesh.
  static Vec3 inner_point(const Cell& cell) {
    const Vec3 centre = mean_of(cell.vertices);
    const std::size_t count = cell.vertices.size();
    return centre + (cell.vertices[0] - centre) * 0.0731 + (cell.vertices[1 % count] - centre) * 0.0417 +
           (cell.vertices[2 % count] - centre) * 0.0269;
  }

  Level& level_at(std::size_t depth) {
    if (depth >= levels_.size()) levels_.resize(depth + 1);
    return levels_[depth];
  }

  const Winding& winding_;
  Resolution resolution_;
  double noise_ = 0;
  CellCutter cutter_;
  std::vector<Plane> planes_;
  std::vector<Vec3> points_;
  std::vector<Fragment> fragments_;
  std::vector<Plane> trimming_;
  std::deque<Level> levels_;
  std::vector<Vec3> polygon_;
  std::vector<double> coordinates_;
  std::vector<char> taken_;
  std::size_t witness_ = 0;
  std::uint64_t work_ = 0;
  Partition result_;
};

}  // namespace

Partition partition(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, const Winding& winding,
                    const Aabb& region, bool whole, const Resolution& resolution, std::span<const Plane> limits) {
  return Partitioner(mesh, triangles, winding, resolution).run(region, whole, limits);
}

}  // namespace impinge::detail
