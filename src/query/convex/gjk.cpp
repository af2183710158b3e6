// The distance search of Gilbert, Johnson and Keerthi. Each direction is taken from the geometry of an edge or a face,
// never from a weighted sum of vertices, so that it stays sharp when the distance is tiny beside the shapes.

#include "query/convex/simplex.h"
#include "spatial/triangle_geometry.h"

namespace impinge::narrow {
namespace {

/// The part of a simplex that is nearest the origin. A face runs anticlockwise as seen from there.
struct NearestPart {
  Vec3 point;
  std::array<std::uint8_t, 3> vertices{};
  std::uint8_t count = 0;
};

inline NearestPart nearest_of_edge(const Simplex& simplex, std::uint8_t i, std::uint8_t j) {
  const Vec3& a = simplex.vertices[i].point;
  const Vec3& b = simplex.vertices[j].point;
  const Vec3 edge = b - a;
  if (dot(a, edge) >= 0) return {a, {i}, 1};
  if (dot(b, edge) <= 0) return {b, {j}, 1};
  return {cross(edge, cross(a, edge)) * (1 / length_squared(edge)), {i, j}, 2};
}

/// `normal` is that of the triangle i, j, k.
NearestPart nearest_of_face(const Simplex& simplex, std::uint8_t i, std::uint8_t j, std::uint8_t k,
                            const Vec3& normal) {
  const Vec3& a = simplex.vertices[i].point;
  const Vec3& b = simplex.vertices[j].point;
  const Vec3& c = simplex.vertices[k].point;
  const Vec3 around_a = cross(normal, a);
  const bool past_ab = dot(around_a, b - a) <= 0;
  const bool past_ac = dot(around_a, c - a) >= 0;
  if (past_ab || past_ac) {
    const bool along_ac = past_ac && dot(a, c - a) < 0;
    const bool along_ab = past_ab && dot(a, b - a) < 0;
    return along_ac || along_ab ? nearest_of_edge(simplex, i, along_ac ? k : j) : NearestPart{a, {i}, 1};
  }
  if (dot(cross(normal, b), c - b) <= 0) return nearest_of_edge(simplex, j, k);
  const double height = dot(normal, a);
  return {normal * (height / length_squared(normal)), {i, height < 0 ? j : k, height < 0 ? k : j}, 3};
}

/// Has no vertices if the origin is inside.
NearestPart nearest_of_tetrahedron(const Simplex& simplex) {
  const Vec3& apex = simplex.vertices[3].point;
  NearestPart best;
  double least = Aabb::unbounded;
  for (std::uint8_t j = 0; j < 3; ++j) {
    const std::uint8_t k = j == 2 ? 0 : j + 1;
    const Vec3 normal = steady_normal(simplex.vertices[j].point - apex, simplex.vertices[k].point - apex);
    if (dot(normal, apex) > 0) continue;
    const NearestPart part = nearest_of_face(simplex, 3, j, k, normal);
    if (part.count == 3) return part;
    if (const double squared = length_squared(part.point); squared < least) {
      least = squared;
      best = part;
    }
  }
  return best;
}

/// Adds a vertex and keeps the part nearest the origin, whose point it returns: zero if the origin is inside.
Vec3 add_and_reduce(Simplex& simplex, const Vertex& vertex) {
  auto& v = simplex.vertices;
  v[simplex.count++] = vertex;
  if (simplex.count == 1) return vertex.point;
  const NearestPart part =
      simplex.count == 2 ? nearest_of_edge(simplex, 1, 0)
      : simplex.count == 3
          ? nearest_of_face(simplex, 2, 0, 1, steady_normal(v[0].point - v[2].point, v[1].point - v[2].point))
          : nearest_of_tetrahedron(simplex);
  if (part.count == 0) return {};
  const Vertex first = v[part.vertices[0]];
  const Vertex second = v[part.vertices[1]];
  const Vertex third = v[part.vertices[2]];
  v[0] = first;
  v[1] = second;
  v[2] = third;
  simplex.count = part.count;
  return part.point;
}

Separation gap_found(const ConvexPair& pair, const Simplex& simplex, const Axis& axis) {
  const Vertex nearest = simplex.nearest();
  const Separation found{axis.normal, nearest.on_a, nearest.on_a - nearest.point, axis.depth, -length(nearest.point)};
  if (found.depth - found.lower <= 2 * pair.goal()) return found;
  Separation better = descend_from(pair, axis.normal);
  better.lower = std::max(better.lower, found.lower);
  return better.depth <= found.depth + pair.rounding ? better : found;
}

Vec3 first_direction(const ConvexPair& pair, const Search& search) {
  if (const double size = length_squared(search.hint); size > 0.25 && size < 4) return search.hint;
  const Vec3 between = pair.b_in_a.to_outer(pair.b.centre) - pair.a.centre;
  return length_squared(between) > 1e-200 ? between : Vec3{0, 0, 1};
}

}  // namespace

Vertex point_in_triangle(const Vertex& a, const Vertex& b, const Vertex& c, const Vec3& target) {
  const Vec3 to_b = b.point - a.point;
  const Vec3 to_c = c.point - a.point;
  const Vec3 normal = cross(to_b, to_c);
  if (const double area = length_squared(normal); area > 1e-2 * length_squared(to_b) * length_squared(to_c)) {
    const Vec3 around = cross(normal, target - a.point) * (1 / area);
    const double of_b = dot(around, to_c);
    const double of_c = -dot(around, to_b);
    if (least_of({of_b, of_c, 1 - of_b - of_c}) >= 0) {
      return {a.point + to_b * of_b + to_c * of_c, a.on_a + (b.on_a - a.on_a) * of_b + (c.on_a - a.on_a) * of_c};
    }
  }

  const double ab = length_squared(b.point - a.point);
  const double bc = length_squared(c.point - b.point);
  const double ca = length_squared(a.point - c.point);
  const bool ab_is_longest = ab >= bc && ab >= ca;
  const Vertex& start = ab_is_longest ? a : bc >= ca ? b : c;
  const Vertex& end = ab_is_longest ? b : bc >= ca ? c : a;
  const Vertex& apex = ab_is_longest ? c : bc >= ca ? a : b;

  // First the place along the longest edge, then the share of the way across: only the second is ill-conditioned.
  const Vec3 base = end.point - start.point;
  const double base_squared = length_squared(base);
  if (base_squared == 0) return start;
  const double along = std::clamp(dot(target - start.point, base) / base_squared, 0.0, 1.0);
  const double apex_along = std::clamp(dot(apex.point - start.point, base) / base_squared, 0.0, 1.0);
  const Vertex near = lerp(start, end, along);
  const Vertex far = along < apex_along   ? lerp(start, apex, along / apex_along)
                     : along > apex_along ? lerp(end, apex, (1 - along) / (1 - apex_along))
                                          : apex;
  const Vec3 across = far.point - near.point;
  const double across_squared = length_squared(across);
  if (across_squared == 0) return near;
  return lerp(near, far, std::clamp(dot(target - near.point, across) / across_squared, 0.0, 1.0));
}

Vertex Simplex::nearest() const {
  if (count == 1) return vertices[0];
  if (count == 3) return point_in_triangle(vertices[0], vertices[1], vertices[2], {});
  return lerp(vertices[0], vertices[1], nearest_share_of_segment(vertices[0].point, vertices[1].point, {}));
}

Separation search_depth(const ConvexPair& pair, const Search& search) {
  constexpr int max_steps = 100;
  constexpr int max_idle_steps = 3;
  const double goal = pair.goal();
  const double far_enough = -search.margin - pair.radii() - pair.rounding;
  Simplex simplex;
  Vec3 direction = first_direction(pair, search);
  double size = length(direction);
  double distance = Aabb::unbounded;
  Axis best{{}, Aabb::unbounded};

  for (int step = 0, idle = 0; step < max_steps && idle < max_idle_steps; ++step) {
    const Vertex vertex = pair.support(direction);
    const Vec3 normal = direction * (1 / size);
    const double depth = dot(vertex.point, normal);
    if (depth < far_enough) return {.normal = normal, .depth = depth};
    if (step > 0 && depth + size <= goal) return gap_found(pair, simplex, {normal, depth});
    const bool better_axis = depth < best.depth;
    if (better_axis) best = {normal, depth};

    direction = -add_and_reduce(simplex, vertex);
    size = length(direction);
    if (search.stop_on_contact && size <= pair.radii() + pair.rounding / 4) return {.lower = -size};
    if (size <= pair.rounding / 4) {
      if (best.depth >= -pair.rounding) return expand_polytope(pair, simplex);
      break;
    }
    idle = better_axis || size < distance ? 0 : idle + 1;
    distance = std::min(distance, size);
  }
  if (best.depth > 0 && distance <= goal) return expand_polytope(pair, simplex);
  simplex.count = std::min(simplex.count, 3U);
  return gap_found(pair, simplex, best);
}

}  // namespace impinge::narrow
