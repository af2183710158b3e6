#pragma once

#include <span>
#include <vector>

#include "solid/cells/outer_surface.h"

namespace impinge::detail {

/// The faces of a union of cells that no other cell covers, each worked out when it is first asked for. It borrows the
/// cells, which share no volume.
class Exterior {
 public:
  /// A convex part of one face.
  struct Patch {
    const Plane* plane;
    std::uint32_t first;
    std::uint32_t count;
  };

  Exterior(std::span<const Cell> cells, const Resolution& resolution);

  /// From `point`, which is inside, and in or near cell `home`. It stops early, with some value no more than `enough`,
  /// once the distance is known to be that small.
  double distance_from(const Vec3& point, std::uint32_t home, double enough);

  /// Appends the patches that `point` is behind, and that may come within `reach` of it along each axis.
  void gather_facing(const Vec3& point, double reach, std::vector<Patch>& patches);

  bool is_covered(std::uint32_t cell, std::size_t face) { return patches_of(cell, face).empty(); }

  std::span<const Vec3> corners(const Patch& patch) const { return {&corners_[patch.first], patch.count}; }
  Vec3 nearest_on(const Patch& patch, const Vec3& point) const;

 private:
  static constexpr std::uint32_t untrimmed = 0xffffffff;

  struct Face {
    std::uint32_t first_patch = untrimmed;
    std::uint32_t patches = 0;
  };

  /// They last until the next call.
  std::span<const Patch> patches_of(std::uint32_t cell, std::size_t face);

  std::span<const Cell> cells_;
  double rounding_;
  FaceTrimmer trimmer_;
  std::vector<Aabb> boxes_;
  BoxTree tree_;
  std::vector<std::size_t> first_face_;
  std::vector<Face> faces_;
  std::vector<Patch> patches_;
  std::vector<Vec3> corners_;
  std::vector<const Cell*> neighbours_;
  std::uint32_t neighbours_of_ = untrimmed;
};

}  // namespace impinge::detail
