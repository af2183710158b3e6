#include "solid/cell_cutter.h"

#include <limits>
#include <utility>

namespace impinge {
namespace {

constexpr Cell::Index no_index = std::numeric_limits<Cell::Index>::max();

void clear(Cell& cell) {
  cell.vertices.clear();
  cell.faces.clear();
  cell.edges.clear();
}

}  // namespace

void CellCutter::clip(const Cell& cell, const Plane& plane, Cell& back) {
  heights_.resize(cell.vertices.size());
  Range range;
  for (std::size_t v = 0; v < cell.vertices.size(); ++v) {
    const double height = plane.height(cell.vertices[v]);
    heights_[v] = std::abs(height) <= rounding_ ? 0 : height;
    range.add(heights_[v]);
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
  back.flat = cell.flat;
  const auto add_vertex = [&](const Vec3& point) {
    back.vertices.push_back(point);
    return static_cast<Cell::Index>(back.vertices.size() - 1);
  };
  vertex_index_.assign(cell.vertices.size(), no_index);
  const auto kept_vertex = [&](Cell::Index v) {
    if (vertex_index_[v] == no_index) vertex_index_[v] = add_vertex(cell.vertices[v]);
    return vertex_index_[v];
  };

  face_states_.assign(cell.faces.size(), {no_index, no_index, no_index, false});
  for (const Cell::Edge& edge : cell.edges) {
    if (heights_[edge.from] < 0 || heights_[edge.to] < 0)
      face_states_[edge.left].kept = face_states_[edge.right].kept = true;
  }
  for (std::size_t f = 0; f < cell.faces.size(); ++f) {
    if (!face_states_[f].kept) continue;
    face_states_[f].index = static_cast<Cell::Index>(back.faces.size());
    back.faces.push_back(cell.faces[f]);
  }
  const auto cap = static_cast<Cell::Index>(back.faces.size());
  back.faces.push_back(plane);

  const auto close = [&](FaceState& face) {
    if (face.leaves_at == no_index || face.returns_at == no_index) return;
    if (face.leaves_at != face.returns_at) back.edges.push_back({face.leaves_at, face.returns_at, face.index, cap});
    face.leaves_at = face.returns_at = no_index;
  };
  for (Cell::Edge edge : cell.edges) {
    if (heights_[edge.from] > 0) edge = {edge.to, edge.from, edge.right, edge.left};
    const double from = heights_[edge.from];
    const double to = heights_[edge.to];
    FaceState& left = face_states_[edge.left];
    FaceState& right = face_states_[edge.right];
    if (from > 0 || (!left.kept && !right.kept)) continue;
    const Cell::Index start = kept_vertex(edge.from);
    if (to <= 0) {
      back.edges.push_back({start, kept_vertex(edge.to), left.kept ? left.index : cap, right.kept ? right.index : cap});
      continue;
    }
    Cell::Index crossing = start;
    if (from < 0) {
      crossing = add_vertex(lerp(cell.vertices[edge.from], cell.vertices[edge.to], from / (from - to)));
      back.edges.push_back({start, crossing, left.index, right.index});
    }
    if (left.kept) left.leaves_at = crossing;
    if (right.kept) right.returns_at = crossing;
    close(left);
    close(right);
  }
}

// A flat cell that lies in the plane belongs behind it, though it has no depth there.
bool CellCutter::misses(const Cell& cell, const Range& heights) const {
  return heights.low >= -film_ && !(cell.flat && heights.high <= film_);
}

const Cell& CellCutter::intersect(const Cell& cell, std::span<const Plane> planes, double margin) {
  const Cell* kept = &cell;
  for (const Plane& given : planes) {
    const Plane plane{given.normal, given.offset + margin};
    if (heights_above(kept->vertices, plane).high <= rounding_) continue;
    clip(*kept, plane, next_);
    std::swap(current_, next_);
    kept = &current_;
    if (current_.empty()) break;
  }
  if (kept == &cell) current_ = cell;
  return current_;
}

bool CellCutter::subtract(const Cell& cell, const Cell& cutter, std::vector<Cell>& rest) {
  const std::size_t first = rest.size();
  pending_ = cutter.faces;
  const Cell* inside = &cell;
  while (!pending_.empty()) {
    // The largest part goes first, so a round hole leaves a few big cells and small ones near its rim.
    std::size_t live = 0;
    std::size_t best = 0;
    double best_height = 0;
    for (const Plane plane : pending_) {
      const Range range = heights_above(inside->vertices, plane);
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
    clip(*inside, plane.flipped(), next_);
    rest.push_back(next_);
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

}  // namespace impinge
