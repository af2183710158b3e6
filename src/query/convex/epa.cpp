// EPA, the expanding polytope algorithm: van den Bergen, "Proximity queries and penetration depth computation on 3D
// game objects", 2001. Its faces always form a closed surface of points of the Minkowski difference, so the nearest of
// their planes is a lower bound even where rounding has left the surface not quite convex.

#include <limits>
#include <tuple>

#include "query/convex/fixed_list.h"
#include "query/convex/simplex.h"
#include "spatial/two_lanes.h"

namespace impinge::detail::narrow {
namespace {

/// Enough to pin a whole ring of equally deep normals to 1e-4 of its radius.
constexpr std::size_t max_polytope_vertices = 512;
constexpr std::size_t max_polytope_faces = 2 * max_polytope_vertices;

class Polytope {
 public:
  using Index = std::uint16_t;

  /// A side of a face, as four times the face plus the corner at which it starts.
  using Side = std::uint16_t;

  struct Face {
    Vec3 normal;
    std::array<Index, 4> vertices;  ///< the first comes again
    std::array<Side, 3> beyond;     ///< each edge, as a side of the face across it
    bool is_free;                   ///< it sees the vertex that is being added
  };

  [[gnu::always_inline]] explicit Polytope(const Simplex& simplex) {
    const auto& v = simplex.vertices;
    const bool is_inside_out =
        determinant({v[1].point - v[0].point, v[2].point - v[0].point, v[3].point - v[0].point}) > 0;
    for (const std::size_t i :
         {std::size_t{is_inside_out}, std::size_t{!is_inside_out}, std::size_t{2}, std::size_t{3}})
      vertices_.push_back(v[i]);
    add_face({0, 1, 2, 0}, {4, 8, 12});
    add_face({1, 0, 3, 1}, {0, 14, 9});
    add_face({2, 1, 3, 2}, {1, 6, 13});
    add_face({0, 2, 3, 0}, {2, 10, 5});
  }

  std::size_t face_count() const { return faces_.size(); }
  const Vec3& normal(std::size_t face) const { return faces_[face].normal; }
  double distance(std::size_t face) const { return distances_[face]; }

  Index nearest_face() const {
    // Faces are added in pairs, as a closed surface has an even number of them.
    Two faces{0, 1};
    Two best = faces;
    Two least{distances_[0], distances_[1]};
    for (std::size_t i = 2; i + 1 < distances_.size(); i += 2) {
      const Two distances{distances_[i], distances_[i + 1]};
      faces = faces + Two{2, 2};
      best = if_less(distances, least, faces, best);
      least = lesser(distances, least);
    }
    return static_cast<Index>(if_less(swapped(least), least, swapped(best), best)[0]);
  }

  /// Replaces `face`, and all around it that see `vertex`, by a fan. False if there is no room, or they are no disc:
  /// then only the planes of the faces are of any more use.
  bool add(const Vertex& vertex, Index face, double slack) {
    if (vertices_.full()) return false;
    find_horizon(face, vertex.point, slack);
    const std::size_t count = horizon_.size();
    if (count < 3 || faces_.size() + count > max_polytope_faces + freed_.size()) return false;

    const auto apex = static_cast<Index>(vertices_.size());
    vertices_.push_back(vertex);
    // A disc with no vertex inside it has two faces fewer than the fan. Any more freed faces are switched off.
    for (std::size_t i = count; i < freed_.size(); ++i) distances_[freed_[i]] = Aabb::unbounded;
    while (freed_.size() < count) {
      freed_.push_back(static_cast<Index>(faces_.size()));
      faces_.push_back({});
      distances_.push_back(Aabb::unbounded);
    }
    // The face that stays runs along each edge the other way.
    const auto from = [&](Side side) { return faces_[side / 4].vertices[side % 4 + 1]; };
    const auto to = [&](Side side) { return faces_[side / 4].vertices[side % 4]; };
    bool is_disc = true;
    for (const Side side : horizon_) {
      is_disc &= !faces_[side / 4].is_free;
      leaving_[from(side)] = side;
    }
    if (!is_disc) return false;
    Index before = freed_[count - 1];
    Side side = horizon_[0];
    for (std::size_t i = 0; i < count; ++i) {
      const Index index = freed_[i];
      const Index after = freed_[i + 1 == count ? 0 : i + 1];
      const Index start = from(side);
      const Index end = to(side);
      set_face(index, {start, end, apex, start},
               {side, static_cast<Side>(4 * after + 2), static_cast<Side>(4 * before + 1)});
      faces_[side / 4].beyond[side % 4] = static_cast<Side>(4 * index);
      before = index;
      side = leaving_[end];
      is_disc &= (side == horizon_[0]) == (i + 1 == count);
    }
    return is_disc;
  }

  /// The point of the surface at the foot of `face`'s plane, which may lie in another face of the same plane.
  Vertex foot_of(Index face, double slack) const {
    constexpr double worth_trying = 0.99;  // a cosine; it only saves time
    const Vec3 target = normal(face) * distance(face);
    Vertex best = point_in(face, target);
    for (std::size_t i = 0; i < faces_.size() && length_squared(best.point - target) > slack * slack; ++i) {
      if (i == face || distance(i) == Aabb::unbounded || dot(normal(i), normal(face)) < worth_trying) continue;
      const Vertex other = point_in(i, target);
      if (length_squared(other.point - target) < length_squared(best.point - target)) best = other;
    }
    return best;
  }

 private:
  const Vec3& point(std::size_t vertex) const { return vertices_[vertex].point; }

  Vertex point_in(std::size_t face, const Vec3& target) const {
    const std::array<Index, 4>& at = faces_[face].vertices;
    return point_in_triangle(vertices_[at[0]], vertices_[at[1]], vertices_[at[2]], target);
  }

  [[gnu::always_inline]] void add_face(const std::array<Index, 4>& vertices, const std::array<Side, 3>& beyond) {
    faces_.push_back({});
    distances_.push_back(0);
    set_face(faces_.size() - 1, vertices, beyond);
  }

  [[gnu::always_inline]] void set_face(std::size_t index, const std::array<Index, 4>& vertices,
                                       const std::array<Side, 3>& beyond) {
    Face& face = faces_[index];
    // One by one: a temporary would be read back in wider loads, which must wait for the narrow stores.
    std::tie(face.vertices[0], face.vertices[1], face.vertices[2], face.vertices[3]) =
        std::tie(vertices[0], vertices[1], vertices[2], vertices[3]);
    std::tie(face.beyond[0], face.beyond[1], face.beyond[2]) = std::tie(beyond[0], beyond[1], beyond[2]);
    face.is_free = false;
    const Vec3& origin = point(vertices[0]);
    const Vec3 area = steady_normal(point(vertices[1]) - origin, point(vertices[2]) - origin);
    const double squared = length_squared(area);
    // A face with no area bounds nothing. It sees every new vertex, and so goes with the first neighbour that does.
    const bool has_area = squared >= std::numeric_limits<double>::min();
    const double scale = has_area ? inverse_root(squared) : 0;
    distances_[index] = has_area ? dot(area, origin) * scale : Aabb::unbounded;
    face.normal = area * scale;
  }

  /// Breadth first from `first`, which sees `eye`. No branch depends on what a face sees, as that cannot be predicted.
  [[gnu::always_inline]] void find_horizon(Index first, const Vec3& eye, double slack) {
    Index* const freed = freed_.begin();
    Side* const horizon = horizon_.begin();
    std::size_t freed_count = 1;
    std::size_t horizon_count = 0;
    freed[0] = first;
    faces_[first].is_free = true;
    for (std::size_t i = 0; i < freed_count; ++i) {
      const Face& from = faces_[freed[i]];
#pragma GCC unroll 3
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const Side side = from.beyond[corner];
        Face& face = faces_[side / 4];
        const unsigned sees = static_cast<unsigned>(dot(face.normal, eye - point(from.vertices[corner + 1])) > slack) |
                              static_cast<unsigned>(distances_[side / 4] >= Aabb::unbounded);
        const auto is_new = static_cast<unsigned>(!face.is_free);
        face.is_free = (sees | (is_new ^ 1)) != 0;
        freed[freed_count] = side / 4;
        freed_count += is_new & sees;
        horizon[horizon_count] = side;
        horizon_count += is_new & (sees ^ 1);
      }
    }
    freed_.truncate(freed + freed_count);
    horizon_.truncate(horizon + horizon_count);
  }

  FixedList<Vertex, max_polytope_vertices> vertices_;
  FixedList<Face, max_polytope_faces> faces_;
  FixedList<double, max_polytope_faces> distances_;
  FixedList<Side, max_polytope_faces + 3> horizon_;  ///< the sides of the faces that stay
  FixedList<Index, max_polytope_faces + 1> freed_;
  std::array<Side, max_polytope_vertices> leaving_;  ///< for each vertex of the horizon, the edge that starts there
};

/// Adds vertices until the simplex is a tetrahedron. If some normal has no depth, that is the answer instead.
std::optional<Separation> inflate_simplex(const ConvexPair& pair, Simplex& simplex) {
  if (simplex.count == 4) return std::nullopt;
  const Vertex touch = simplex.nearest();
  for (auto& v = simplex.vertices; simplex.count < 4;) {
    const Vec3 edge = v[simplex.count > 1 ? 1 : 0].point - v[0].point;
    Vec3 normal = simplex.count == 1 ? Vec3{0, 0, 1} : perpendicular(edge);
    if (simplex.count == 3) normal = normalized(steady_normal(edge, v[2].point - v[0].point), normal);
    const Vertex vertex = pair.support(normal);
    const double depth = dot(vertex.point, normal);
    if (depth <= std::max(pair.rounding / 2, 2 * length(touch.point))) {
      return Separation{normal, touch.on_a, touch.on_a - touch.point, depth, -length(touch.point)};
    }
    v[simplex.count++] = vertex;
  }
  return std::nullopt;
}

/// For when the polytope cannot close in, because a whole valley of normals is almost equally deep: walks downhill
/// from the best face in each direction that the lower bound has not ruled out.
Separation best_descent(const ConvexPair& pair, const Polytope& polytope, const Axis& best) {
  constexpr double same_region = 0.97;  // the cosine of 14 degrees, within which one start serves for all
  constexpr int max_starts = 32;
  FixedList<Axis, max_polytope_faces> starts;
  for (std::size_t face = 0; face < polytope.face_count(); ++face) {
    if (polytope.distance(face) >= best.depth) continue;
    starts.push_back({polytope.normal(face), pair.core_depth_along(polytope.normal(face))});
  }
  Separation found = descend_from(pair, best.normal);
  for (int i = 0; i < max_starts && !starts.empty(); ++i) {
    const Axis start =
        *std::min_element(starts.begin(), starts.end(), [](const Axis& a, const Axis& b) { return a.depth < b.depth; });
    if (start.depth == Aabb::unbounded) break;
    for (Axis& other : starts) {
      if (dot(other.normal, start.normal) > same_region) other.depth = Aabb::unbounded;
    }
    const Separation other = descend_from(pair, start.normal);
    if (other.depth < found.depth - pair.rounding / 4) found = other;
  }
  return found;
}

}  // namespace

Separation expand_polytope(const ConvexPair& pair, Simplex& simplex) {
  if (const std::optional<Separation> touching = inflate_simplex(pair, simplex)) return *touching;
  Polytope polytope(simplex);
  const double goal = pair.goal();
  Axis best{{0, 0, 1}, Aabb::unbounded};
  double lower = -goal;
  for (;;) {  // each turn adds a vertex, and there is room for only so many
    const Polytope::Index face = polytope.nearest_face();
    const double distance = polytope.distance(face);
    if (distance == Aabb::unbounded) break;
    lower = std::max(lower, distance);
    const Vec3 normal = polytope.normal(face);
    const Vertex vertex = pair.support(normal);
    const double depth = dot(vertex.point, normal);
    if (depth - distance <= goal) {
      const Vertex foot = polytope.foot_of(face, 16 * pair.rounding);
      return {normal, foot.on_a, foot.on_a - foot.point, depth, lower};
    }
    if (depth < best.depth) best = {normal, depth};
    if (!polytope.add(vertex, face, pair.rounding / 16)) break;
  }
  Separation found = best_descent(pair, polytope, best);
  found.lower = std::max(found.lower, lower);
  return found;
}

}  // namespace impinge::detail::narrow
