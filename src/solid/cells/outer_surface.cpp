#include "solid/cells/outer_surface.h"

#include <numeric>

#include "base/tolerances.h"
#include "solid/cells/polygon.h"
#include "solid/mend/patches.h"

namespace impinge::detail {
namespace {

void add_fan(std::span<const Vec3> corners, TriangleMesh& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  for (std::uint32_t i = 2; i < corners.size(); ++i) mesh.triangles.push_back({first, first + i - 1, first + i});
}

/// Appends `soup` with its equal vertices shared.
void append_welded(TriangleMesh soup, double rounding, TriangleMesh& mesh) {
  std::vector<std::uint32_t> all(soup.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  weld(soup, all, rounding);
  std::vector<std::uint32_t> numbers(soup.vertices.size(), 0);
  for (TriangleIndices t : soup.triangles) {
    if (t[0] == t[1] || t[1] == t[2] || t[2] == t[0]) continue;
    for (std::uint32_t& vertex : t) {
      if (numbers[vertex] == 0) {
        mesh.vertices.push_back(soup.vertices[vertex]);
        numbers[vertex] = static_cast<std::uint32_t>(mesh.vertices.size());
      }
      vertex = numbers[vertex] - 1;
    }
    mesh.triangles.push_back(t);
  }
}

/// A flat cell has a front and a back; the face with the largest area stands for both.
std::size_t front_of_flat(const Cell& cell) {
  const std::vector<double> areas = face_areas(cell);
  const std::size_t largest = static_cast<std::size_t>(std::max_element(areas.begin(), areas.end()) - areas.begin());
  return largest == 0 && areas[1] > 0.5 * areas[0] ? 1 : largest;
}

}  // namespace

FaceTrimmer::Polygon& FaceTrimmer::add_part() {
  if (part_count_ == parts_.size()) parts_.emplace_back().reserve(8);
  parts_[part_count_].clear();
  return parts_[part_count_++];
}

bool FaceTrimmer::subtract(std::size_t part, const Vec3& normal, const Cell& cover) {
  const std::size_t first = part_count_;
  inside_ = parts_[part];
  for (const Plane& plane : cover.faces) {
    const Range range = heights_above(inside_, plane);
    const bool lies_against = dot(plane.normal, normal) < tolerance::facing_cosine && range.high <= resolution_.seam;
    if (lies_against) continue;
    if (range.low >= -resolution_.film) {
      part_count_ = first;
      return false;
    }
    if (range.high <= resolution_.film) continue;
    append_clipped(inside_, plane.flipped(), resolution_.rounding, add_part());
    next_.clear();
    append_clipped(inside_, plane, resolution_.rounding, next_);
    std::swap(inside_, next_);
  }
  return true;
}

std::span<const FaceTrimmer::Polygon> FaceTrimmer::exposed(const Cell& cell, std::size_t face,
                                                           std::span<const Cell* const> neighbours) {
  const Plane& plane = cell.faces[face];
  part_count_ = 0;
  trace_face(cell, face, steps_, add_part());
  if (parts_[0].size() < 3) return {};
  for (auto neighbour = neighbours.begin(); neighbour != neighbours.end() && part_count_ > 0; ++neighbour) {
    const std::vector<Plane>& faces = (*neighbour)->faces;
    if (std::none_of(faces.begin(), faces.end(),
                     [&](const Plane& other) { return dot(other.normal, plane.normal) < tolerance::facing_cosine; })) {
      continue;
    }
    const Range range = heights_above((*neighbour)->vertices, plane);
    if (range.high <= resolution_.rounding || range.low > resolution_.seam) continue;
    for (std::size_t part = part_count_; part-- > 0;) {
      if (subtract(part, plane.normal, **neighbour)) std::swap(parts_[part], parts_[--part_count_]);
    }
  }
  return std::span(parts_).first(part_count_);
}

TriangleMesh outer_surface(const Solid& solid, const Resolution& resolution) {
  FaceTrimmer trimmer(resolution);
  TriangleMesh surface;
  TriangleMesh soup;
  std::vector<const Cell*> neighbours;
  const auto members = solid.members();
  for (std::uint32_t block = 0; block < members.size(); ++block) {
    for (CellId id{block, 0}; id.cell < solid.block(block).cells().cells.size(); ++id.cell) {
      const Cell& cell = solid.cell(id);
      if (cell.flat) {
        add_fan(face_polygon(cell, front_of_flat(cell)), soup);
        continue;
      }
      neighbours.clear();
      solid.for_each_cell(inflated(solid.box(id), resolution.seam), [&](const CellId& other) {
        if (other != id && members[other.block].group == members[block].group) neighbours.push_back(&solid.cell(other));
        return true;
      });
      for (std::size_t face = 0; face < cell.faces.size(); ++face) {
        for (const FaceTrimmer::Polygon& part : trimmer.exposed(cell, face, neighbours)) add_fan(part, soup);
      }
    }
    if (block + 1 == members.size() || members[block + 1].group != members[block].group) {
      append_welded(std::exchange(soup, {}), 4 * resolution.rounding, surface);
    }
  }
  return surface;
}

}  // namespace impinge::detail
