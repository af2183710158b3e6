#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge {

namespace detail {
class HeightFieldData;
}

/// Heights on a regular grid. The sample in `column` and `row` is at (column * spacing_x, row * spacing_y).
///
/// The cell between that sample and the next column and row has the index `row * (columns - 1) + column`. Its diagonal
/// starts at the sample; triangle `2 * cell` lies on the +x side of it, and triangle `2 * cell + 1` on the +y side.
struct HeightGrid {
  std::uint32_t columns = 0;         ///< samples along x; at least 2
  std::uint32_t rows = 0;            ///< samples along y; at least 2
  double spacing_x = 1;              ///< metres
  double spacing_y = 1;              ///< metres
  std::vector<double> heights;       ///< z of each sample, row after row
  std::vector<std::uint32_t> holes;  ///< cells that are left out, all the way down
  double thickness = 10;             ///< the ground is solid down to this far below its lowest sample

  /// Equal in every field.
  friend bool operator==(const HeightGrid&, const HeightGrid&) = default;
};

/// Terrain: solid ground under a grid of heights, with z up.
/// It is immutable: copies share their data, and any thread may use them.
class HeightField {
 public:
  /// Fails if the counts disagree, a number is not finite, a spacing or the thickness is not positive, or a hole is out
  /// of range or every cell is one.
  static Result<HeightField> create(HeightGrid grid);

  /// The grid as given.
  const HeightGrid& grid() const;

  /// The top surface, without its holes.
  TriangleMesh triangles() const;

  /// For the library's own use.
  const detail::HeightFieldData& data() const { return *data_; }

 private:
  explicit HeightField(std::shared_ptr<const detail::HeightFieldData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::HeightFieldData> data_;
};

}  // namespace impinge
