#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/triangle_mesh.h"

// Flat or nearly flat faces to triangles. Each side of a face becomes the side of one triangle, whatever the face's
// shape, so a closed shell stays closed. The functions return false for a face too intricate to fill in a few seconds.

namespace impinge::detail {

/// The bounds of one face, as indices into a mesh's vertices. Keep one for many faces: it keeps its memory.
struct FaceLoops {
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> ends;

  void clear() {
    corners.clear();
    ends.clear();
  }

  /// Ignores a corner that repeats the one before it.
  void add(std::uint32_t corner) {
    if (corners.size() == open_start() || corners.back() != corner) corners.push_back(corner);
  }

  /// Ends the loop that `add` has been building. A loop left with no corner is dropped.
  void close(bool reversed = false);

  std::span<const std::uint32_t> operator[](std::size_t loop) const {
    const std::uint32_t begin = loop == 0 ? 0 : ends[loop - 1];
    return {corners.data() + begin, ends[loop] - begin};
  }

 private:
  std::size_t open_start() const { return ends.empty() ? 0 : ends.back(); }
};

/// Adds to `mesh` the triangles of a polygon, which may be concave, wound as `corners` is.
[[nodiscard]] bool triangulate_polygon(std::span<const std::uint32_t> corners, TriangleMesh& mesh);

/// Adds the triangles of a face, wound like its largest loop. Which loops are holes is told from how they nest, because
/// files often mislabel them.
[[nodiscard]] bool triangulate_face(const FaceLoops& loops, TriangleMesh& mesh);

/// Adds a triangle unless two of its corners are the same.
inline void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c, TriangleMesh& mesh) {
  if (a != b && b != c && c != a) mesh.triangles.push_back({a, b, c});
}

}  // namespace impinge::detail
