// GJK: Gilbert, Johnson and Keerthi, "A fast procedure for computing the distance between complex objects in
// three-dimensional space", 1988. Each direction is taken from the geometry of an edge or a face, never from a weighted
// sum of vertices, so that it stays sharp when the distance is tiny beside the shapes.

#include "query/convex/simplex.h"
#include "spatial/triangle_geometry.h"

namespace impinge::detail::narrow {
namespace {

// Every step waits for the one before, so nothing here may pass through memory on its way: the functions are inlined,
// and the newest vertex comes as a value.

/// A vertex of the simplex, and its place there.
struct Corner {
  Vec3 point;
  std::uint32_t place;
};

/// The part of a simplex that is nearest the origin. A face runs anticlockwise as seen from there.
struct NearestPart {
  Vec3 toward;       ///< the origin; the next support needs no more, and so does not wait for a division
  double scale = 0;  ///< times the length of `toward` is the distance
  std::uint32_t count = 0;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  std::uint32_t third = 0;
};

[[gnu::always_inline]] inline Corner corner_of(const Simplex& simplex, std::uint32_t place) {
  const Vec3& point = simplex.vertices[place].point;
  return {{point.x, point.y, point.z}, place};
}

[[gnu::always_inline]] inline NearestPart nearest_of_edge(const Corner& a, const Corner& b) {
  const Vec3 edge = b.point - a.point;
  if (dot(a.point, edge) >= 0) return {-a.point, 1, 1, a.place};
  if (dot(b.point, edge) <= 0) return {-b.point, 1, 1, b.place};
  return {cross(cross(a.point, edge), edge), 1 / length_squared(edge), 2, a.place, b.place};
}

[[gnu::always_inline]] inline NearestPart nearest_of_face(const Corner& a, const Corner& b, const Corner& c,
                                                          const Vec3& normal) {
  const Vec3 ab = b.point - a.point;
  const Vec3 ac = c.point - a.point;
  const Vec3 around_a = cross(normal, a.point);
  const bool past_ab = dot(around_a, ab) <= 0;
  const bool past_ac = dot(around_a, ac) >= 0;
  if (past_ac && dot(a.point, ac) < 0) return nearest_of_edge(a, c);
  if (past_ab && dot(a.point, ab) < 0) return nearest_of_edge(a, b);
  if (past_ab || past_ac) return {-a.point, 1, 1, a.place};
  if (dot(cross(normal, b.point), c.point - b.point) <= 0) return nearest_of_edge(b, c);
  const double height = dot(normal, a.point);
  const std::uint32_t swap = height < 0 ? 0 : b.place ^ c.place;
  return {normal * std::copysign(1.0, -height),
          std::abs(height) / length_squared(normal),
          3,
          a.place,
          b.place ^ swap,
          c.place ^ swap};
}

/// Has no vertices if the origin is inside.
[[gnu::always_inline]] inline NearestPart nearest_of_tetrahedron(const Simplex& simplex, const Corner& apex) {
  NearestPart best;
  double least = Aabb::unbounded;
  for (std::uint32_t place = 0; place < 3; ++place) {
    const Corner b = corner_of(simplex, place);
    const Corner c = corner_of(simplex, place == 2 ? 0 : place + 1);
    const Vec3 normal = steady_normal(b.point - apex.point, c.point - apex.point);
    if (dot(normal, apex.point) > 0) continue;
    const NearestPart part = nearest_of_face(apex, b, c, normal);
    if (part.count == 3) return part;
    if (const double squared = length_squared(part.toward * part.scale); squared < least) {
      least = squared;
      best = part;
    }
  }
  return best;
}

[[gnu::always_inline]] inline NearestPart nearest_with(const Simplex& simplex, const Vec3& point) {
  const Corner newest{point, simplex.count};
  if (simplex.count == 0) return {-point, 1, 1, 0};
  if (simplex.count == 3) return nearest_of_tetrahedron(simplex, newest);
  const Corner b = corner_of(simplex, 0);
  if (simplex.count == 1) return nearest_of_edge(newest, b);
  const Corner c = corner_of(simplex, 1);
  return nearest_of_face(newest, b, c, steady_normal(b.point - point, c.point - point));
}

/// Adds a vertex and keeps the part nearest the origin, or all four if that is inside.
[[gnu::always_inline]] inline NearestPart add_and_reduce(Simplex& simplex, const Vertex& vertex) {
  const NearestPart part = nearest_with(simplex, vertex.point);
  auto& v = simplex.vertices;
  v[simplex.count++] = {unpacked(vertex.point), unpacked(vertex.on_a)};
  if (part.count == 0) return part;
  const auto copy_of = [&](std::uint32_t place) { return Vertex{unpacked(v[place].point), unpacked(v[place].on_a)}; };
  const Vertex first = copy_of(part.first);
  const Vertex second = copy_of(part.second);
  const Vertex third = copy_of(part.third);
  v[0] = {unpacked(first.point), unpacked(first.on_a)};
  v[1] = {unpacked(second.point), unpacked(second.on_a)};
  v[2] = {unpacked(third.point), unpacked(third.on_a)};
  simplex.count = part.count;
  return part;
}

Separation gap_found(const ConvexPair& pair, const Simplex& simplex, const Axis& axis) {
  const Vertex nearest = simplex.nearest();
  const Separation found{axis.normal, nearest.on_a, nearest.on_a - nearest.point, axis.depth, -length(nearest.point)};
  if (found.depth - found.lower <= 2 * pair.goal()) return found;
  Separation better = descend_from(pair, axis.normal);
  better.lower = std::max(better.lower, found.lower);
  return better.depth <= found.depth + pair.rounding ? better : found;
}

Vec3 first_direction(const Vec3& between, const Search& search) {
  if (const double size = length_squared(search.hint); size > 0.25 && size < 4) return search.hint;
  return length_squared(between) > tolerance::least_squared_direction ? between : Vec3{0, 0, 1};
}

}  // namespace

Vertex point_in_triangle(const Vertex& a, const Vertex& b, const Vertex& c, const Vec3& target) {
  const Vec3 to_b = b.point - a.point;
  const Vec3 to_c = c.point - a.point;
  const Vec3 normal = cross(to_b, to_c);
  if (const double area = length_squared(normal);
      area > tolerance::sliver_sine_squared * length_squared(to_b) * length_squared(to_c)) {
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
  const Vec3 between = pair.b_in_a.to_outer(pair.b.centre) - pair.a.centre;
  Simplex simplex;
  Vec3 direction = first_direction(between, search);
  double direction_length = length(direction);
  double size = 0;
  double distance = Aabb::unbounded;
  Axis best{{}, Aabb::unbounded};

  // When the shapes are close, the way from the first vertices to the origin runs along the surface, and would find a
  // vertex far round the side. So the first turns keep some of the first direction, as momentum does in Montaut et al.,
  // "GJK++", 2024.
  constexpr int steps_with_momentum = 2;
  constexpr double kept_share = 0.4;
  Vec3 momentum;
  Vec3 toward_origin;

  for (int step = 0, idle = 0; step < max_steps && idle < max_idle_steps; ++step) {
    const Vertex vertex = pair.support(direction);
    const Vec3 normal = direction * (1 / direction_length);
    const double depth = dot(vertex.point, normal);
    if (depth < far_enough) return {.normal = normal, .depth = depth};
    if (step == 0) {
      momentum = normal * (kept_share * std::abs(depth + dot(between, normal)));
    } else if (step > steps_with_momentum) {
      if (depth + size <= goal) return gap_found(pair, simplex, {normal, depth});
    } else if (dot(vertex.point, toward_origin) <= (goal - size) * size) {
      // That vertex is no nearer the origin.
      direction = toward_origin;
      direction_length = length(direction);
      step = steps_with_momentum;
      continue;
    }
    const bool better_axis = depth < best.depth;
    if (better_axis) best = {normal, depth};

    const NearestPart part = add_and_reduce(simplex, vertex);
    direction = part.toward;
    direction_length = length(direction);
    size = direction_length * part.scale;
    if (search.stop_on_contact && size <= pair.radii() + pair.rounding / 4) return {.lower = -size};
    if (size <= pair.rounding / 4) {
      if (best.depth >= -pair.rounding) return expand_polytope(pair, simplex);
      break;
    }
    if (step < steps_with_momentum) {
      toward_origin = direction * part.scale;
      // If they were opposed, the sum might vanish.
      direction =
          dot(toward_origin, momentum) > -length_squared(momentum) / 2 ? toward_origin + momentum : toward_origin;
      direction_length = length(direction);
      momentum *= 0.5;
    }
    idle = better_axis || size < distance ? 0 : idle + 1;
    distance = std::min(distance, size);
  }
  if (best.depth > 0 && distance <= goal) return expand_polytope(pair, simplex);
  simplex.count = std::min(simplex.count, 3U);
  return gap_found(pair, simplex, best);
}

}  // namespace impinge::detail::narrow
