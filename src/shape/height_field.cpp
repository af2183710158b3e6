#include "shape/checks.h"
#include "shape/height_field_data.h"

namespace impinge {

using namespace detail;

namespace {

constexpr std::uint32_t tile_side = 8;

Result<> validate_grid(const HeightGrid& grid) {
  if (grid.columns < 2 || grid.rows < 2) return Error{"a height field needs at least 2 columns and 2 rows"};
  const std::uint64_t samples = std::uint64_t{grid.columns} * grid.rows;
  if (samples > (1U << 26)) return Error{"a height field may have at most 2^26 samples", ErrorCode::unsupported};
  if (grid.heights.size() != samples) {
    return Error{"a height field of " + std::to_string(grid.columns) + " by " + std::to_string(grid.rows) + " needs " +
                 std::to_string(samples) + " heights, not " + std::to_string(grid.heights.size())};
  }
  for (const auto& [name, value] : {std::pair{"the height field's spacing along x", grid.spacing_x},
                                    std::pair{"the height field's spacing along y", grid.spacing_y},
                                    std::pair{"the height field's thickness", grid.thickness}}) {
    if (!is_size(value)) return unusable(name, value);
    if (value == 0) return Error{std::string(name) + " is zero"};
  }
  for (std::size_t i = 0; i < samples; ++i) {
    if (!is_usable(grid.heights[i])) return unusable("height " + std::to_string(i), grid.heights[i]);
  }
  const std::uint32_t cells = (grid.columns - 1) * (grid.rows - 1);
  for (const std::uint32_t hole : grid.holes) {
    if (hole >= cells) {
      return Error{"hole " + std::to_string(hole) + " is outside the " + std::to_string(cells) + " cells"};
    }
  }
  return {};
}

/// The cell along one axis that holds `coordinate`, or the nearest.
std::uint32_t grid_cell_at(double coordinate, double spacing, std::uint32_t samples) {
  return static_cast<std::uint32_t>(std::clamp(coordinate / spacing, 0.0, samples - 2.0));
}

}  // namespace

Result<HeightField> HeightField::create(HeightGrid grid) {
  if (const Result<> checked = validate_grid(grid); !checked) return checked.error();
  auto data = std::make_shared<HeightFieldData>(std::move(grid));
  if (data->is_empty()) return Error{"every cell of the height field is a hole"};
  return HeightField(std::move(data));
}

const HeightGrid& HeightField::grid() const { return data_->grid(); }

TriangleMesh HeightField::triangles() const { return data_->top(); }

HeightFieldData::HeightFieldData(HeightGrid grid)
    : grid_(std::move(grid)), is_hole_((grid_.columns - 1) * (grid_.rows - 1)) {
  for (const std::uint32_t hole : grid_.holes) is_hole_[hole] = true;
  for (std::uint32_t triangle = 0; triangle < 2 * is_hole_.size(); ++triangle) {
    if (!is_hole_[triangle / 2]) bounds_.add(bounds_of(corners(triangle)));
  }
  bounds_.min.z = *std::min_element(grid_.heights.begin(), grid_.heights.end()) - grid_.thickness;
}

bool HeightFieldData::is_empty() const { return bounds_.is_empty(); }

bool HeightFieldData::is_ground(std::int64_t column, std::int64_t row) const {
  return column >= 0 && row >= 0 && column + 1 < grid_.columns && row + 1 < grid_.rows &&
         !is_hole_[static_cast<std::size_t>(row * (grid_.columns - 1) + column)];
}

Vec3 HeightFieldData::sample(std::uint32_t index) const {
  const std::uint32_t row = index / grid_.columns;
  return {index % grid_.columns * grid_.spacing_x, row * grid_.spacing_y, grid_.heights[index]};
}

TriangleIndices HeightFieldData::samples_of(std::uint32_t triangle) const {
  const std::uint32_t cell = triangle / 2;
  const std::uint32_t first = cell + cell / (grid_.columns - 1);
  const std::uint32_t across = first + grid_.columns + 1;
  return triangle % 2 == 0 ? TriangleIndices{first, first + 1, across} : TriangleIndices{first, across, across - 1};
}

TriangleCorners HeightFieldData::corners(std::uint32_t triangle) const {
  const TriangleIndices at = samples_of(triangle);
  return {sample(at[0]), sample(at[1]), sample(at[2])};
}

TriangleMesh HeightFieldData::top() const {
  TriangleMesh mesh;
  for (std::uint32_t i = 0; i < grid_.heights.size(); ++i) mesh.vertices.push_back(sample(i));
  for (std::uint32_t triangle = 0; triangle < 2 * is_hole_.size(); ++triangle) {
    if (!is_hole_[triangle / 2]) mesh.triangles.push_back(samples_of(triangle));
  }
  return mesh;
}

bool HeightFieldData::contains(const Vec3& point) const {
  if (!bounds_.contains(point)) return false;
  const std::uint32_t column = grid_cell_at(point.x, grid_.spacing_x, grid_.columns);
  const std::uint32_t row = grid_cell_at(point.y, grid_.spacing_y, grid_.rows);
  if (!is_ground(column, row)) return false;
  const bool second = point.y / grid_.spacing_y - row > point.x / grid_.spacing_x - column;
  const TriangleCorners t = corners(2 * (row * (grid_.columns - 1) + column) + (second ? 1 : 0));
  return dot(cross(t[1] - t[0], t[2] - t[0]), point - t[0]) <= 0;
}

std::vector<std::uint32_t> HeightFieldData::triangles_of_tile(std::uint32_t first_column,
                                                              std::uint32_t first_row) const {
  std::vector<std::uint32_t> triangles;
  for (std::uint32_t row = first_row; row < first_row + tile_side; ++row) {
    for (std::uint32_t column = first_column; column < first_column + tile_side; ++column) {
      const std::uint32_t cell = row * (grid_.columns - 1) + column;
      if (is_ground(column, row)) triangles.insert(triangles.end(), {2 * cell, 2 * cell + 1});
    }
  }
  return triangles;
}

Cell HeightFieldData::column_under(std::uint32_t triangle) const {
  const TriangleCorners top = corners(triangle);
  TriangleCorners bottom = top;
  for (Vec3& corner : bottom) corner.z = bounds_.min.z;
  Cell cell = polygon_cell(bottom, {0, 0, 1});
  std::copy(top.begin(), top.end(), cell.vertices.begin() + 3);
  cell.faces[1] = Plane::through(top[0], normalized(cross(top[1] - top[0], top[2] - top[0])));
  cell.flat = false;
  return cell;
}

Solid HeightFieldData::build_solid() const {
  std::vector<Solid::Member> tiles;
  for (std::uint32_t row = 0; row + 1 < grid_.rows; row += tile_side) {
    for (std::uint32_t column = 0; column + 1 < grid_.columns; column += tile_side) {
      Aabb box;
      for (const std::uint32_t triangle : triangles_of_tile(column, row)) box.add(bounds_of(corners(triangle)));
      if (box.is_empty()) continue;
      box.min.z = bounds_.min.z;
      const auto build = [this, column, row] {
        Partition tile;
        for (const std::uint32_t triangle : triangles_of_tile(column, row))
          tile.cells.push_back(column_under(triangle));
        return tile;
      };
      tiles.push_back({std::make_shared<const Block>(Block::Outline{box}, build)});
    }
  }
  return Solid(std::move(tiles));
}

const Solid& HeightFieldData::solid() const {
  return solid_.get([this] { return build_solid(); });
}

const HeightFieldData::Boundary& HeightFieldData::boundary() const {
  return boundary_.get([this] { return build_boundary(); });
}

HeightFieldData::Boundary HeightFieldData::build_boundary() const {
  TriangleMesh mesh = top();
  std::vector<std::uint32_t> sources;
  for (std::uint32_t triangle = 0; triangle < 2 * is_hole_.size(); ++triangle) {
    if (!is_hole_[triangle / 2]) sources.push_back(triangle);
  }
  const auto below = [&](std::uint32_t index) {
    mesh.vertices.push_back({mesh.vertices[index].x, mesh.vertices[index].y, bounds_.min.z});
    return static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  };
  const auto add_quad = [&](const std::array<std::uint32_t, 4>& quad, std::uint32_t source) {
    mesh.triangles.insert(mesh.triangles.end(), {{quad[0], quad[1], quad[2]}, {quad[0], quad[2], quad[3]}});
    sources.insert(sources.end(), 2, source);
  };
  const auto add_wall = [&](std::uint32_t from, std::uint32_t to, std::uint32_t source) {
    add_quad({to, from, below(from), below(to)}, source);
  };
  const std::uint32_t up = grid_.columns;
  for (std::int64_t row = 0; row + 1 < grid_.rows; ++row) {
    std::uint32_t run_start = 0;
    for (std::int64_t column = 0; column + 1 < grid_.columns; ++column) {
      if (!is_ground(column, row)) continue;
      const auto at = static_cast<std::uint32_t>(row * up + column);
      const auto triangle = static_cast<std::uint32_t>(2 * (at - row));
      if (!is_ground(column, row - 1)) add_wall(at, at + 1, triangle);
      if (!is_ground(column, row + 1)) add_wall(at + up + 1, at + up, triangle + 1);
      if (!is_ground(column - 1, row)) {
        add_wall(at + up, at, triangle + 1);
        run_start = at;
      }
      if (!is_ground(column + 1, row)) {
        add_wall(at + 1, at + up + 1, triangle);
        // The underside takes one quad for a whole run of cells.
        add_quad({below(run_start), below(run_start + up), below(at + up + 1), below(at + 1)}, triangle);
      }
    }
  }
  return {TriangleTree(mesh), std::move(sources)};
}

}  // namespace impinge
