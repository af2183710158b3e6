// EPA, the expanding polytope algorithm: van den Bergen, "Proximity queries and penetration depth computation on 3D
// game objects", 2001. Its faces always form a closed surface of points of the Minkowski difference, so the nearest of
// their planes is a lower bound even where rounding has left the surface not quite convex.

#include <bitset>
#include <limits>
#include <tuple>

#include "query/convex/fixed_list.h"
#include "query/convex/simplex.h"
#include "query/convex/two_lanes.h"

namespace impinge::detail::narrow {
namespace {

/// Enough to pin a whole ring of equally deep normals to 1e-4 of its radius.
constexpr std::size_t max_polytope_vertices = 512;
constexpr std::size_t max_polytope_faces = 2 * max_polytope_vertices;

class Polytope {
 public:
  using Index = std::uint16_t;

  struct Face {
    Vec3 normal;
    std::array<Index, 3> vertices;
    std::array<Index, 3> beyond;  ///< the face across the edge that starts at each vertex
    bool is_free = false;         ///< it sees the vertex that is being added
  };

  explicit Polytope(const Simplex& simplex) {
    for (const Vertex& vertex : simplex.vertices) vertices_.push_back(vertex);
    if (determinant({point(1) - point(0), point(2) - point(0), point(3) - point(0)}) > 0) {
      std::swap(vertices_[0], vertices_[1]);
    }
    add_face({0, 1, 2}, {1, 2, 3});
    add_face({1, 0, 3}, {0, 3, 2});
    add_face({2, 1, 3}, {0, 1, 3});
    add_face({0, 2, 3}, {0, 2, 1});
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

  /// Replaces `face`, and all around it that see `vertex`, by a fan. False if there is no room, or they are no disc.
  bool add(const Vertex& vertex, Index face, double slack) {
    if (vertices_.full()) return false;
    horizon_.clear();
    freed_.clear();
    free_face(face);
    for (std::size_t side = 0; side < 3; ++side) look_across(face, side, vertex.point, slack);
    const bool is_disc = horizon_is_loop();
    for (const Index index : freed_) faces_[index].is_free = false;
    if (!is_disc) return false;

    const auto apex = static_cast<Index>(vertices_.size());
    vertices_.push_back(vertex);
    // A disc with no vertex inside it has two faces fewer than the fan. Any more freed faces are switched off.
    for (std::size_t i = horizon_.size(); i < freed_.size(); ++i) distances_[freed_[i]] = Aabb::unbounded;
    while (freed_.size() < horizon_.size()) {
      freed_.push_back(static_cast<Index>(faces_.size()));
      faces_.push_back({});
      distances_.push_back(0);
    }
    Index before = freed_[horizon_.size() - 1];
    for (std::size_t i = 0; i < horizon_.size(); ++i) {
      const Edge& edge = horizon_[i];
      const Index after = freed_[i + 1 == horizon_.size() ? 0 : i + 1];
      Face& added = faces_[freed_[i]];
      // One by one: a temporary would be read back in wider loads, which must wait for the narrow stores.
      std::tie(added.vertices[0], added.vertices[1], added.vertices[2]) = std::tie(edge.from, edge.to, apex);
      std::tie(added.beyond[0], added.beyond[1], added.beyond[2]) = std::tie(edge.face, after, before);
      set_plane(freed_[i]);
      faces_[edge.face].beyond[edge.side] = before = freed_[i];
    }
    return true;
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
  /// An edge of the horizon, with the face that stays and which of its sides this is.
  struct Edge {
    Index from;
    Index to;
    Index face;
    Index side;
  };

  const Vec3& point(std::size_t vertex) const { return vertices_[vertex].point; }

  Vertex point_in(std::size_t face, const Vec3& target) const {
    const std::array<Index, 3>& at = faces_[face].vertices;
    return point_in_triangle(vertices_[at[0]], vertices_[at[1]], vertices_[at[2]], target);
  }

  void add_face(const std::array<Index, 3>& vertices, const std::array<Index, 3>& beyond) {
    faces_.push_back({{}, vertices, beyond});
    distances_.push_back(0);
    set_plane(faces_.size() - 1);
  }

  [[gnu::always_inline]] void set_plane(std::size_t index) {
    Face& face = faces_[index];
    const Vec3& origin = point(face.vertices[0]);
    const Vec3 area = steady_normal(point(face.vertices[1]) - origin, point(face.vertices[2]) - origin);
    const double squared = length_squared(area);
    // A face with no area bounds nothing. It sees every new vertex, and so goes with the first neighbour that does.
    const bool has_area = squared >= std::numeric_limits<double>::min();
    const double scale = has_area ? inverse_root(squared) : 0;
    distances_[index] = has_area ? dot(area, origin) * scale : Aabb::unbounded;
    face.normal = area * scale;
  }

  void free_face(Index face) {
    faces_[face].is_free = true;
    freed_.push_back(face);
  }

  /// Depth first, so that the horizon comes out in order. Each face is entered once.
  void look_across(Index from, std::size_t side, const Vec3& eye, double slack) {
    static constexpr std::array<std::size_t, 5> next{1, 2, 0, 1, 2};
    const Index index = faces_[from].beyond[side];
    if (faces_[index].is_free) return;
    const Face& face = faces_[index];
    const Index start = faces_[from].vertices[side];
    const Index end = faces_[from].vertices[next[side]];
    const auto back = static_cast<Index>((face.vertices[1] == end ? 1 : 0) + (face.vertices[2] == end ? 2 : 0));
    if (dot(face.normal, eye - point(end)) <= slack && distances_[index] < Aabb::unbounded) {
      if (!horizon_.full()) horizon_.push_back({start, end, index, back});
      return;
    }
    free_face(index);
    look_across(index, next[back], eye, slack);
    look_across(index, next[back + 1], eye, slack);
  }

  bool horizon_is_loop() const {
    if (horizon_.size() < 3 || horizon_.full()) return false;
    if (faces_.size() + horizon_.size() > max_polytope_faces + freed_.size()) return false;
    std::bitset<max_polytope_vertices> seen;
    Index at = horizon_[horizon_.size() - 1].to;
    for (const Edge& edge : horizon_) {
      if (edge.from != at || seen[at] || faces_[edge.face].is_free) return false;
      seen[at] = true;
      at = edge.to;
    }
    return true;
  }

  FixedList<Vertex, max_polytope_vertices> vertices_;
  FixedList<Face, max_polytope_faces> faces_;
  FixedList<double, max_polytope_faces> distances_;
  FixedList<Edge, max_polytope_vertices> horizon_;
  FixedList<Index, max_polytope_faces> freed_;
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
