#include "solid/cells/cell_cutter.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/assertion.h"
#include "solid/cells/plane_kernels.h"

namespace impinge::detail {
namespace {

constexpr Cell::Index no_index = std::numeric_limits<Cell::Index>::max();

template <typename T>
T* at_least(std::vector<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(std::max<std::size_t>(2 * size, 64));
  return buffer.data();
}

void clear(Cell& cell) {
  cell.vertices.clear();
  cell.faces.clear();
  cell.edges.clear();
}

}  // namespace

void CellCutter::clip(const Cell& cell, const Plane& plane, Cell& back) {
  double* heights = at_least(heights_, cell.vertices.size());
  Range range;
  for (std::size_t v = 0; v < cell.vertices.size(); ++v) {
    const double height = plane.height(cell.vertices[v]);
    heights[v] = std::abs(height) <= rounding_ ? 0 : height;
    range.add(heights[v]);
  }
  if (range.high <= 0 || cell.faces.size() >= Cell::max_faces) {
    back = cell;
    return;
  }
  clear(back);
  if (range.low < 0) cut(cell, plane, back);
}

// The result follows from the signs of the heights alone, so its faces close up whatever the rounding.
void CellCutter::cut(const Cell& cell, const Plane& plane, Cell& back) {
  // This is the innermost loop of a clash run, so it fills buffers that are large enough and copies them out once.
  const double* heights = heights_.data();
  Vec3* vertices = at_least(draft_.vertices, cell.vertices.size() + cell.edges.size());
  Plane* faces = at_least(draft_.faces, cell.faces.size() + 1);
  Cell::Edge* edges = at_least(draft_.edges, 3 * cell.edges.size());
  Cell::Index* vertex_index = at_least(vertex_index_, cell.vertices.size());
  FaceState* states = at_least(face_states_, cell.faces.size());
  Cell::Index vertex_count = 0;
  Cell::Index cap = 0;
  std::size_t edge_count = 0;

  for (std::size_t v = 0; v < cell.vertices.size(); ++v) {
    vertex_index[v] = vertex_count;
    vertices[vertex_count] = cell.vertices[v];
    vertex_count = static_cast<Cell::Index>(vertex_count + (heights[v] <= 0 ? 1 : 0));
  }
  std::fill_n(states, cell.faces.size(), FaceState{no_index, no_index, no_index, 0});
  for (const Cell::Edge& edge : cell.edges) {
    const Cell::Index reaches_behind = std::min(heights[edge.from], heights[edge.to]) < 0 ? 1 : 0;
    states[edge.left].kept |= reaches_behind;
    states[edge.right].kept |= reaches_behind;
  }
  for (std::size_t f = 0; f < cell.faces.size(); ++f) {
    states[f].index = cap;
    faces[cap] = cell.faces[f];
    cap = static_cast<Cell::Index>(cap + states[f].kept);
  }
  faces[cap] = plane;

  const auto close = [&](FaceState& face) {
    if (face.leaves_at == no_index || face.returns_at == no_index) return;
    if (face.leaves_at != face.returns_at) edges[edge_count++] = {face.leaves_at, face.returns_at, face.index, cap};
    face.leaves_at = face.returns_at = no_index;
  };
  for (Cell::Edge edge : cell.edges) {
    if (heights[edge.from] > 0) edge = {edge.to, edge.from, edge.right, edge.left};
    const double from = heights[edge.from];
    const double to = heights[edge.to];
    FaceState& left = states[edge.left];
    FaceState& right = states[edge.right];
    if (from > 0 || (left.kept | right.kept) == 0) continue;
    const Cell::Index start = vertex_index[edge.from];
    if (to <= 0) {
      edges[edge_count++] = {start, vertex_index[edge.to], left.kept != 0 ? left.index : cap,
                             right.kept != 0 ? right.index : cap};
      continue;
    }
    Cell::Index crossing = start;
    if (from < 0) {
      crossing = vertex_count++;
      vertices[crossing] = lerp(cell.vertices[edge.from], cell.vertices[edge.to], from / (from - to));
      edges[edge_count++] = {start, crossing, left.index, right.index};
    }
    if (left.kept != 0) left.leaves_at = crossing;
    if (right.kept != 0) right.returns_at = crossing;
    close(left);
    close(right);
  }
  IMPINGE_ASSERT(&back != &cell && vertex_count > 0 && cap < Cell::max_faces && edge_count <= 3 * cell.edges.size());
  back.vertices.assign(vertices, vertices + vertex_count);
  back.faces.assign(faces, faces + cap + 1);
  back.edges.assign(edges, edges + edge_count);
  back.flat = cell.flat;
}

// A flat cell that lies in the plane belongs behind it, though it has no depth there.
bool CellCutter::misses(const Cell& cell, const Range& heights) const {
  return heights.low >= -film_ && !(cell.flat && heights.high <= film_);
}

const Cell& CellCutter::intersect(const Cell& cell, std::span<const Plane> planes, double margin) {
  const Cell* kept = &cell;
  for (const Plane& given : planes) {
    const Plane plane{given.normal, given.offset + margin};
    if (clears(kept->vertices, plane.flipped(), rounding_)) continue;
    clip(*kept, plane, next_);
    std::swap(current_, next_);
    kept = &current_;
    if (current_.empty()) break;
  }
  if (kept == &cell) current_ = cell;
  return current_;
}

bool CellCutter::subtract(const Cell& cell, const Cell& cutter, std::vector<Cell>& rest) {
  if (are_parted(cell, cutter)) return false;
  const std::size_t first = rest.size();
  pending_ = cutter.faces;
  const Cell* inside = &cell;
  while (!pending_.empty()) {
    // The largest part goes first, so a round hole leaves a few big cells and small ones near its rim.
    std::size_t live = 0;
    std::size_t best = 0;
    double best_height = 0;
    Range* ranges = at_least(ranges_, pending_.size());
    heights_above_each(inside->vertices, pending_, ranges);
    for (const Plane plane : pending_) {
      const Range range = *ranges++;
      if (misses(*inside, range)) {
        rest.resize(first);
        return false;
      }
      if (range.high <= film_) continue;
      if (range.high > best_height) {
        best_height = range.high;
        best = live;
      }
      pending_[live++] = plane;
    }
    if (live == 0) break;
    const Plane plane = pending_[best];
    pending_[best] = pending_[live - 1];
    pending_.resize(live - 1);
    clip(*inside, plane.flipped(), rest.emplace_back());
    clip(*inside, plane, next_);
    std::swap(current_, next_);
    inside = &current_;
  }
  return true;
}

bool CellCutter::subtract_from_all(std::vector<Cell>& cells, const Cell& cutter) {
  std::vector<Cell> rest;
  const std::size_t removed = std::erase_if(cells, [&](const Cell& cell) { return subtract(cell, cutter, rest); });
  cells.insert(cells.end(), std::make_move_iterator(rest.begin()), std::make_move_iterator(rest.end()));
  return removed > 0;
}

}  // namespace impinge::detail
