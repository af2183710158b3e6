// Where two patches face each other: the corners of either that lie over the other, and the crossings of their edges.

#include "query/convex/contact_points.h"
#include "query/convex/patch.h"
#include "query/convex/point_ids.h"

namespace impinge::detail::narrow {
namespace {

constexpr std::uint32_t rim_entry_code = 0x7001;
constexpr std::uint32_t rim_exit_code = 0x7002;

/// The part of a segment that lies in a face, as shares of its length, with the codes of the edges that cut it.
struct Stretch {
  double from = 0;
  double to = 1;
  std::uint32_t from_code = inside_code;
  std::uint32_t to_code = inside_code;

  /// Cuts it by one edge, given how far inside that the segment's ends are. Returns false if both are outside.
  bool cut(double at_start, double at_end, double slack, std::uint32_t code) {
    if (std::min(at_start, at_end) >= -slack) return true;
    if (std::max(at_start, at_end) < -slack) return false;
    const double share = std::clamp(at_start / (at_start - at_end), 0.0, 1.0);
    if (at_start < at_end) {
      if (share >= from) *this = {share, to, code, to_code};
    } else if (share <= to) {
      *this = {from, share, from_code, code};
    }
    return true;
  }
};

/// The outline of a face, for points in its plane.
class Outline {
 public:
  Outline(const Patch& face, double slack) : face_(face), slack_(slack) {
    if (face.disc_radius > 0) return;
    const Patch::Corner* from = face.corners.end() - 1;
    for (const Patch::Corner& to : face.corners) {
      const Vec3 inward = cross(face.normal, to.point - from->point);
      sides_.push_back(
          {inward, dot(inward, to.point), slack * max_coordinate(abs(inward)), edge_code(from->id, to.id)});
      from = &to;
    }
  }

  bool holds(const Vec3& point) const {
    if (face_.disc_radius > 0) return length(point - face_.centre) <= face_.disc_radius + slack_;
    bool inside = true;
    for (const Side& side : sides_) inside &= dot(side.inward, point) - side.offset >= -side.slack;
    return inside;
  }

  std::optional<Stretch> clip(const Vec3& start, const Vec3& end) const {
    if (face_.disc_radius > 0) return clip_to_disc(start, end);
    Stretch stretch;
    for (const Side& side : sides_) {
      const double at_start = dot(side.inward, start) - side.offset;
      const double at_end = dot(side.inward, end) - side.offset;
      if (!stretch.cut(at_start, at_end, side.slack, side.code)) return std::nullopt;
    }
    if (stretch.from > stretch.to) return std::nullopt;
    return stretch;
  }

 private:
  struct Side {
    Vec3 inward;
    double offset;
    double slack;
    std::uint32_t code;
  };

  std::optional<Stretch> clip_to_disc(const Vec3& start, const Vec3& end) const {
    const bool holds_start = holds(start);
    const bool holds_end = holds(end);
    if (holds_start && holds_end) return Stretch{};
    const Vec3 along = end - start;
    const double squared = length_squared(along);
    if (squared == 0) return std::nullopt;
    const double middle = dot(face_.centre - start, along) / squared;
    const double room = face_.disc_radius * face_.disc_radius - length_squared(start + along * middle - face_.centre);
    const double half = std::sqrt(std::max(room, 0.0) / squared);
    if (!holds_start && !holds_end && (room < 0 || middle < 0 || middle > 1)) return std::nullopt;
    return Stretch{holds_start ? 0 : std::clamp(middle - half, 0.0, 1.0),
                   holds_end ? 1 : std::clamp(middle + half, 0.0, 1.0), holds_start ? inside_code : rim_entry_code,
                   holds_end ? inside_code : rim_exit_code};
  }

  const Patch& face_;
  double slack_;
  FixedList<Side, HullFaces::max_corners> sides_;
};

bool is_finely_faceted(const Convex& shape) {
  constexpr std::size_t least_vertices = 33;
  return shape.hull != nullptr && shape.points.size() >= least_vertices;
}

/// A finely faceted hull rests on more than its nearest facet. Of its vertices that `is_near`, this visits those that
/// would stop a tilt first, in eight directions across `facing`: the outermost, if many touch. Were they farther out
/// but clear, it would rock between them for ever. All is in the hull's frame.
void for_each_bearing_vertex(const Convex& shape, const Vec3& facing, double margin, auto depth_of, auto is_near,
                             auto visit) {
  const double level = tolerance::level_triangle * shape.size;
  if (!is_finely_faceted(shape) || margin < level) return;
  const Vec3 u = perpendicular(facing);
  const Vec3 v = cross(facing, u);
  const std::array<Vec3, 8> directions{u, u + v, v, v - u, -u, -u - v, -v, u - v};
  struct Prop {
    std::uint32_t vertex = 0;
    double leverage = -Aabb::unbounded;
    bool touches = false;
  };
  std::array<Prop, 8> props;
  std::array<double, 8> most{};  // of any vertex, near or not
  const Vec3 lowest = shape.core_support(facing);
  const double deepest = depth_of(lowest);
  for (std::uint32_t i = 0; i < shape.points.size(); ++i) {
    const Vec3 offset = shape.points[i] - lowest;
    const double rise = -dot(offset, facing);
    if (rise > margin) continue;
    const bool counts = is_near(shape.points[i]);
    const double gap = std::max(rise - deepest, 0.0);
    for (std::size_t k = 0; k < directions.size(); ++k) {
      const double leverage = dot(offset, directions[k]) / (gap + level / 4);
      most[k] = std::max(most[k], leverage);
      if (counts && leverage > props[k].leverage) props[k] = {i, leverage, gap <= level};
    }
  }
  for (std::size_t k = 0; k < props.size(); ++k) {
    // The next triangle of a mesh may have a far better one.
    if (props[k].touches || props[k].leverage >= most[k] * 0.9)
      visit(Patch::Corner{shape.points[props[k].vertex], props[k].vertex});
  }
}

/// Takes points between the cores, and keeps them as points between the whole shapes.
class PointCollector {
 public:
  PointCollector(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points)
      : pair_(pair),
        normal_(normal),
        least_depth_(-margin - pair.radii()),
        slack_(tolerance::same_contact_point * pair.smaller_size() + pair.rounding),
        same_point_(4 * slack_ + (pair.is_curved() ? tolerance::nearby_points * pair.smaller_size() : 0)),
        points_(points) {}

  /// `face` has area, and is A's or B's.
  void face_against(const Patch& face, const Patch& other, bool face_is_a) {
    face_is_a_ = face_is_a;
    add_over_face(face, other);
    if (other.is_face()) add_corners_of_face(face, other);
  }

  /// Adds the other shape's vertices over `face`, if it is a finely faceted hull.
  void face_against_vertices(const Patch& face, bool face_is_a, double margin) {
    const Convex& other = face_is_a ? pair_.b : pair_.a;
    if (!is_finely_faceted(other) || !face.is_face()) return;
    face_is_a_ = face_is_a;
    const Frame frame = face_is_a ? pair_.b_in_a : Frame::of({});
    const Vec3 toward = face_to_other();
    const Vec3 gauge = face.normal * (1 / dot(face.normal, toward));
    const auto depth_of = [&](const Vec3& vertex) {
      return dot(face.corners[0].point - frame.to_outer(vertex), gauge);
    };
    const auto shadow_of = [&](const Vec3& vertex) { return frame.to_outer(vertex) + toward * depth_of(vertex); };
    std::optional<Outline> outline;
    for_each_bearing_vertex(
        other, -transposed_times(frame.rotation, toward), margin, depth_of,
        [&](const Vec3& vertex) {
          return (outline ? *outline : outline.emplace(face, slack_)).holds(shadow_of(vertex));
        },
        [&](const Patch::Corner& corner) {
          add(shadow_of(corner.point), depth_of(corner.point), inside_code, corner_code(corner.id));
        });
  }

  /// `face_against` for a capsule that lies on a mesh, with no patches to fill. False if the triangle is seen edge on.
  bool triangle_against_segment() {
    const std::span<const Vec3> t = pair_.a.points;
    const Vec3 up = cross(t[1] - t[0], t[2] - t[0]);
    const double facing = dot(up, normal_);
    if (!(facing * facing > tolerance::edge_on_cosine * tolerance::edge_on_cosine * length_squared(up))) return false;
    const Vec3 start = pair_.b_in_a.to_outer(pair_.b.centre - pair_.b.half);
    const Vec3 along = pair_.b_in_a.rotation * pair_.b.half * 2;
    const Vec3 sight = normal_ * std::copysign(1.0, facing);
    Stretch stretch;
    for (std::uint32_t from = 2, to = 0; to < 3; from = to++) {
      const Vec3 inward = cross(sight, t[to] - t[from]);
      const double at_start = dot(inward, start - t[to]);
      const double slack = slack_ * max_coordinate(abs(inward));
      if (!stretch.cut(at_start, at_start + dot(inward, along), slack, edge_code(from, to))) return true;
    }
    if (stretch.from > stretch.to) return true;
    const auto add_at = [&](double share, std::uint32_t face_code, std::uint32_t end) {
      const Vec3 point = start + along * share;
      const double depth = dot(t[0] - point, up) / facing;
      add(point + normal_ * depth, depth, face_code, face_code == inside_code ? corner_code(end) : edge_code(0, 1));
    };
    add_at(stretch.from, stretch.from_code, 0);
    add_at(stretch.to, stretch.to_code, 1);
    return true;
  }

  /// Two edges give more than their deepest point only if they lie along each other.
  void edge_against_edge(const Patch& a, const Patch& b) {
    const auto flat = [&](const Vec3& v) { return v - normal_ * dot(v, normal_); };
    const Vec3 along = flat(a.corners[1].point - a.corners[0].point);
    if (length(along) <= slack_) return;
    const auto share_of = [&](const Vec3& p) { return dot(p - a.corners[0].point, along) / length_squared(along); };
    const std::array<double, 2> ends{share_of(b.corners[0].point), share_of(b.corners[1].point)};
    if (std::max(ends[0], ends[1]) < 0 || std::min(ends[0], ends[1]) > 1 || ends[0] == ends[1]) return;
    const double round_a = a.roundness + pair_.a.radius;
    const double round = round_a + b.roundness + pair_.b.radius;
    for (std::size_t i = 0; i < 2; ++i) {
      const double share = std::clamp(ends[i], 0.0, 1.0);
      const Vec3 on_a = impinge::lerp(a.corners[0].point, a.corners[1].point, share);
      const Vec3 on_b = impinge::lerp(b.corners[0].point, b.corners[1].point, (share - ends[0]) / (ends[1] - ends[0]));
      const Vec3 sideways = flat(on_b - on_a);
      if (length(sideways) > tolerance::parallel_round_edges * round + slack_) continue;
      const double sag = round - std::sqrt(std::max(0.0, round * round - length_squared(sideways)));
      const Vec3 shift = round > 0 ? (sideways - normal_ * sag) * (round_a / round) : Vec3{};
      const bool ends_b = share == ends[i];
      add(on_a + shift, dot(on_a - on_b, normal_) - sag, ends_b ? inside_code : corner_code(a.corners[share > 0].id),
          ends_b ? corner_code(b.corners[i].id) : inside_code);
    }
  }

 private:
  Vec3 face_to_other() const { return face_is_a_ ? normal_ : -normal_; }

  void add_over_face(const Patch& face, const Patch& other) {
    struct Shadow {
      Vec3 point;
      double depth;
    };
    const Vec3 toward = face_to_other();
    const Vec3 gauge = face.normal * (1 / dot(face.normal, toward));
    FixedList<Shadow, HullFaces::max_corners> shadows;
    for (const Patch::Corner& corner : other.corners) {
      const double depth = dot(face.corners[0].point - corner.point, gauge);
      shadows.push_back({corner.point + toward * depth, depth});
    }
    const Outline outline(face, slack_);
    const std::size_t count = shadows.size();
    for (std::size_t i = 0; i < (count == 2 ? 1 : count); ++i) {
      const std::size_t j = i + 1 == count ? 0 : i + 1;
      const Shadow& start = shadows[i];
      const Shadow& end = shadows[j];
      if (std::max(start.depth, end.depth) < least_depth_) continue;
      const std::optional<Stretch> stretch = outline.clip(start.point, end.point);
      if (!stretch) continue;
      const auto add_at = [&](double share, std::uint32_t face_code, const Patch::Corner& corner) {
        const double depth = start.depth + (end.depth - start.depth) * share;
        if (depth < least_depth_) return;
        add(impinge::lerp(start.point, end.point, share), depth, face_code,
            face_code == inside_code ? corner_code(corner.id) : edge_code(other.corners[i].id, other.corners[j].id));
      };
      add_at(stretch->from, stretch->from_code, other.corners[i]);
      if (count == 2 || stretch->to_code != inside_code) add_at(stretch->to, stretch->to_code, other.corners[j]);
    }
  }

  void add_corners_of_face(const Patch& face, const Patch& other) {
    const Vec3 toward = face_to_other();
    const Vec3 gauge = other.normal * (1 / dot(other.normal, toward));
    const auto depth_of = [&](const Patch::Corner& corner) {
      return dot(corner.point - other.corners[0].point, gauge);
    };
    if (std::ranges::all_of(face.corners, [&](const Patch::Corner& corner) { return depth_of(corner) < least_depth_; }))
      return;
    const Outline outline(other, slack_);
    for (const Patch::Corner& corner : face.corners) {
      const double depth = depth_of(corner);
      if (depth >= least_depth_ && outline.holds(corner.point - toward * depth))
        add(corner.point, depth, corner_code(corner.id), inside_code);
    }
  }

  void add(const Vec3& on_face, double depth, std::uint32_t face_code, std::uint32_t other_code) {
    if (depth < least_depth_ || points_.full()) return;
    const ManifoldPoint point{.on_a = on_face + normal_ * (pair_.a.radius + (face_is_a_ ? 0 : depth)),
                              .depth = depth + pair_.radii(),
                              .id = face_is_a_ ? point_id(face_code, other_code) : point_id(other_code, face_code)};
    for (ManifoldPoint& known : points_) {
      if (length_squared(cross(known.on_a - point.on_a, normal_)) > same_point_ * same_point_) continue;
      if (point.depth > known.depth + slack_) known = point;
      return;
    }
    points_.push_back(point);
  }

  const ConvexPair& pair_;
  Vec3 normal_;
  double least_depth_;
  double slack_;
  double same_point_;
  ContactPoints& points_;
  bool face_is_a_ = true;
};

}  // namespace

void add_patch_points(const ConvexPair& pair, const Vec3& normal, double margin, ContactPoints& points) {
  if (has_box_face(pair)) return add_box_face_points(pair, normal, margin, points);
  PointCollector collector(pair, normal, margin, points);
  const bool is_capsule_on_triangle = pair.a.kind == Convex::Kind::points && pair.b.kind == Convex::Kind::segment;
  if (is_capsule_on_triangle && collector.triangle_against_segment()) return;
  Patch a;
  Patch b;
  find_patch(pair.a, normal, a);
  find_patch(pair.b, -transposed_times(pair.b_in_a.rotation, normal), b);
  b.move(pair.b_in_a);
  // A disc clips exactly, whereas its own edges are only chords.
  if (a.is_face() && (a.disc_radius > 0 || b.disc_radius == 0)) {
    collector.face_against(a, b, true);
  } else if (b.is_face()) {
    collector.face_against(b, a, false);
  } else if (a.corners.size() == 2 && b.corners.size() == 2) {
    collector.edge_against_edge(a, b);
  }
  collector.face_against_vertices(a, true, margin);
  collector.face_against_vertices(b, false, margin);
}

void add_plane_points(const Plane& plane, const Convex& b, const Frame& b_in_a, double margin, ContactPoints& points) {
  const Vec3 down = -transposed_times(b_in_a.rotation, plane.normal);
  Patch patch;
  find_patch(b, down, patch);
  const double slack = tolerance::same_contact_point * b.size;
  const auto add = [&](const Patch::Corner& corner) {
    const Vec3 on_core = b_in_a.to_outer(corner.point);
    const double height = plane.height(on_core);
    const ManifoldPoint point{
        .on_a = on_core - plane.normal * height, .depth = b.radius - height, .id = corner_code(corner.id)};
    if (point.depth < -margin) return;
    for (ManifoldPoint& known : points) {
      if (length_squared(known.on_a - point.on_a) > slack * slack) continue;
      if (point.depth > known.depth) known = point;
      return;
    }
    points.push_back(point);
  };
  for (const Patch::Corner& corner : patch.corners) add(corner);
  // A face with very many corners lists only some of them.
  if (b.hull != nullptr) add({b.core_support(down), b.hull->farthest(down)});
  for_each_bearing_vertex(
      b, down, margin, [&](const Vec3& vertex) { return -plane.height(b_in_a.to_outer(vertex)); },
      [](const Vec3&) { return true; }, add);
}

}  // namespace impinge::detail::narrow
