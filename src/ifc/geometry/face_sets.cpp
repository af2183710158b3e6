#include "ifc/geometry/index_map.h"
#include "ifc/geometry/items.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/shared.h"
#include "meshing/faces.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// The points of a face set, reached through its table of indices if it has one. Sets may share one long list, so only
/// the points that are used become vertices.
class IndexedPoints {
 public:
  IndexedPoints(const Record& set, const spf::Value& table) {
    const Record list = set.child(0);
    Context& context = set.context();
    // Most lists serve one set, so a list is only kept once it is wanted again.
    if (context.shared().was_read[list.entity().index()].exchange(true, std::memory_order_relaxed)) {
      points_ = context.shared().point_lists.get(context, list.entity(), 0, [&] { return read_point_list(list); });
    } else {
      points_ = own_points_ = read_point_list(list);
      own_vertices_.assign(points_.size(), IndexMap::absent);
    }
    context.count_reading(points_.size());
    // The first release of IFC4 has the normals' indices, a list of lists, where the table is now.
    if (!table[0].is_list()) {
      for (const spf::Value index : table) table_.push_back(set.index(index, points_.size()));
    }
    context.count_reading(table_.size());
  }
  IndexedPoints(const IndexedPoints&) = delete;
  IndexedPoints& operator=(const IndexedPoints&) = delete;

  std::uint32_t vertex(const Record& owner, const spf::Value& index, TriangleMesh& mesh) {
    const std::uint32_t point =
        table_.empty() ? owner.index(index, points_.size()) : table_[owner.index(index, table_.size())];
    std::uint32_t& known = own_vertices_.empty() ? vertices_[point] : own_vertices_[point];
    if (known == IndexMap::absent) {
      known = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(points_[point]);
    }
    return known;
  }

  void add_loop(const Record& owner, const spf::Value& indices, FaceLoops& loops, TriangleMesh& mesh) {
    std::size_t count = 1;
    for (const spf::Value index : owner.list(indices)) {
      loops.add(vertex(owner, index, mesh));
      ++count;
    }
    loops.close();
    owner.context().count_reading(count);
  }

 private:
  std::span<const Vec3> points_;
  std::vector<std::uint32_t> table_;
  std::vector<Vec3> own_points_;
  std::vector<std::uint32_t> own_vertices_;  ///< for each of `own_points_`
  IndexMap vertices_;                        ///< for a kept list, of which a set may use very little
};

}  // namespace

Shape read_triangulated_set(const Record& set) {
  const bool is_terrain = set.type() == type_id("IfcTriangulatedIrregularNetwork");
  IndexedPoints points(set, set[4]);
  TriangleMesh mesh;
  FaceLoops loops;
  spf::Value::Iterator flag = is_terrain ? set[5].begin() : spf::Value::Iterator();
  for (const spf::Value triangle : set.list(3)) {
    // A negative flag marks a hole or a void in the terrain.
    const bool is_gap = (*flag).number().value_or(0) < 0;
    ++flag;
    if (is_gap) continue;
    loops.clear();
    points.add_loop(set, triangle, loops, mesh);
    meshing::add_flat_face(loops, mesh);
  }
  return make_shape(set.context(), std::move(mesh), {}, is_terrain ? Fill::surface : Fill::solid);
}

Shape read_polygonal_set(const Record& set) {
  IndexedPoints points(set, set[3]);
  TriangleMesh mesh;
  FaceLoops loops;
  for (const spf::Value item : set.list(2)) {
    const Record face = set.follow(item);
    loops.clear();
    points.add_loop(face, face[0], loops, mesh);
    if (face.type() != type_id("IfcIndexedPolygonalFace")) {
      face.as(type_id("IfcIndexedPolygonalFaceWithVoids"), "a face");
      for (const spf::Value hole : face[1]) points.add_loop(face, hole, loops, mesh);
    }
    meshing::add_flat_face(loops, mesh);
  }
  return make_shape(set.context(), std::move(mesh), {});
}

}  // namespace impinge::detail::ifc::geometry
