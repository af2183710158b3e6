// A box against a cylinder, by the separating axis test. The least deep normal is that of a flat face, or else runs
// from the cylinder's side or rim to an edge or a corner of the box, so it is one of a few that can be written down.
// Only that between a rim and an edge needs a root. A search would close in on it one halving at a time.

#include "query/convex/convex_pair.h"

namespace impinge::detail::narrow {
namespace {

/// The normal with y > 0 at which the point (x, y), with x >= 0, is locally least deep in the ellipse with half axes 1
/// and b, the cosine of a tilt, if there is one. Its foot is where `x - b y k - (1 - b²) k / sqrt(1 + k²)` first falls
/// to zero, for k the cotangent of the foot's parameter. That is convex, so Newton's method rises to it without
/// overshooting.
std::optional<Vec3> ellipse_normal(double tilt_cosine, double tilt_sine, double x, double y) {
  constexpr int max_steps = 100;
  constexpr double last_step = 1e-9;  // the next would be about its square
  const double b = std::abs(tilt_cosine);
  const double flatness = tilt_sine * tilt_sine;
  double k = 0;
  for (int i = 0; i < max_steps; ++i) {
    const double sine = inverse_root(1 + k * k);
    const double fall = b * y + flatness * sine * sine * sine;
    if (!(fall > 0)) return std::nullopt;
    const double step = (x - (b * y + flatness * sine) * k) / fall;
    k += step;
    if (!(step > last_step * k)) break;
  }
  return Vec3{b * k, 1, 0};
}

/// All is in the box's frame.
class BoxAndCylinder {
 public:
  explicit BoxAndCylinder(const ConvexPair& pair)
      : half_(pair.a.half),
        centre_(pair.b_in_a.position),
        axis_(pair.b_in_a.rotation.z),
        radius_(pair.b.half.x),
        half_length_(pair.b.half.z),
        rounding_(pair.rounding) {
    const Vec3 squares = multiply(axis_, axis_);
    sines_ = {std::sqrt(squares.y + squares.z), std::sqrt(squares.z + squares.x), std::sqrt(squares.x + squares.y)};
    const Vec3 depths = half_ + sines_ * radius_ + abs(axis_) * half_length_ - abs(centre_);
    const std::size_t face = least_axis(depths);
    best_ = {unit_axes[face] * std::copysign(1.0, coordinate_of(centre_, face)), least_of(depths)};
    consider_unit(axis_, 0);
  }

  const Axis& best() const { return best_; }

  void try_curved_sides() {
    for (const Vec3& edge : unit_axes) consider(cross(edge, axis_));
    try_corners();
    for (const double end : {-1.0, 1.0}) try_rim(axis_ * end);
  }

  /// The point of the box that touches the cylinder once that has moved by the depth, unless no point is within
  /// `slack`.
  std::optional<Vec3> touching_point(double slack) const {
    const Vec3& normal = best_.normal;
    const Vec3 centre = centre_ + normal * best_.depth;
    const Vec3 corner = corner_toward(half_, normal);
    const Vec3 offset = corner - centre;
    if (std::abs(dot(offset, axis_)) <= half_length_ + rounding_ && length(cross(offset, axis_)) <= radius_ + rounding_)
      return corner;

    // Else it is on the line of the cylinder's side that faces the box: at its end, unless the line is level.
    const Vec3 along = axis_ * std::copysign(half_length_, -dot(axis_, normal));
    const Vec3 middle = centre - normalized(across_axis(normal), {}) * radius_;
    if (const Vec3 end = middle + along; max_coordinate(abs(end) - half_) <= slack) return nearest_in_box(half_, end);
    double from = -1;
    double to = 1;
    for (std::size_t i = 0; i < 3; ++i) {
      const double ahead = std::copysign(half_[i] + rounding_, along[i]);
      if (along[i] == 0) continue;
      from = std::max(from, (-ahead - middle[i]) / along[i]);
      to = std::min(to, (ahead - middle[i]) / along[i]);
    }
    const Vec3 point = middle + along * std::clamp((from + to) / 2, -1.0, 1.0);
    return max_coordinate(abs(point) - half_) <= slack ? std::optional(nearest_in_box(half_, point)) : std::nullopt;
  }

 private:
  /// Two cross products leave it square to the axis however short it is.
  Vec3 across_axis(const Vec3& v) const { return cross(axis_, cross(v, axis_)); }

  /// Any normal gives an upper bound, so one that is tried in vain does no harm. The earlier wins a tie.
  void consider_unit(const Vec3& normal, double sine) {
    const double apart = dot(normal, centre_);
    const double depth =
        dot(abs(normal), half_) + radius_ * sine + half_length_ * std::abs(dot(normal, axis_)) - std::abs(apart);
    if (depth < best_.depth - rounding_ / 4) best_ = {normal * std::copysign(1.0, apart), depth};
  }

  void consider(const Vec3& direction) {
    const double squared = length_squared(direction);
    if (!(squared > tolerance::least_squared_direction)) return;
    const Vec3 normal = direction * inverse_root(squared);
    consider_unit(normal, length(cross(normal, axis_)));
  }

  /// A corner counts only for the normals along which it is the box's farthest point.
  void try_corners() {
    for (unsigned i = 0; i < 8; ++i) {
      const Vec3 signs{(i & 1) != 0 ? 1.0 : -1.0, (i & 2) != 0 ? 1.0 : -1.0, (i & 4) != 0 ? 1.0 : -1.0};
      const Vec3 offset = centre_ - multiply(signs, half_);
      const double height = dot(offset, axis_);
      const Vec3 inward = across_axis(offset);
      const auto try_normal = [&](const Vec3& normal) {
        if (least_of(multiply(signs, normal)) >= -rounding_) consider(normal);
      };
      try_normal(inward);
      const double past_end = std::abs(height) - half_length_;
      if (lesser(past_end, length_squared(inward) - radius_ * radius_) <= 0) continue;
      try_normal(inward * (1 - radius_ / length(inward)) + axis_ * std::copysign(past_end, height));
    }
  }

  /// An edge can have a better normal only if it comes within the best depth of the rim.
  void try_rim(const Vec3& outward) {
    const Vec3 centre = centre_ + outward * half_length_;
    const double near = std::max(best_.depth, 0.0) + rounding_;
    const Vec3 room = half_ - sines_ * radius_ - Vec3{near, near, near};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t u = (i + 1) % 3;
      const std::size_t v = (i + 2) % 3;
      for (const double side_u : {-1.0, 1.0}) {
        for (const double side_v : {-1.0, 1.0}) {
          if (side_u * centre[u] < room[u] || side_v * centre[v] < room[v]) continue;
          const Vec3 edge = unit_axes[u] * (side_u * half_[u]) + unit_axes[v] * (side_v * half_[v]);
          try_edge(i, edge - centre, outward, near);
        }
      }
    }
  }

  /// Seen along the edge, which is `offset` from the rim's centre, the rim is an ellipse.
  void try_edge(std::size_t along, const Vec3& offset, const Vec3& outward, double near) {
    const double sine = sines_[along];
    if (sine == 0) return;  // its normals are those of the side
    const Vec3 major = cross(unit_axes[along], outward) / sine;
    const Vec3 minor = cross(major, unit_axes[along]);
    const double x = dot(offset, major);
    const double y = dot(offset, minor);
    if (y < -near) return;
    if (const std::optional<Vec3> normal = ellipse_normal(outward[along], sine, std::abs(x) / radius_, y / radius_))
      consider(major * std::copysign(normal->x, x) + minor * normal->y);
  }

  const Vec3& half_;
  const Vec3& centre_;
  const Vec3& axis_;
  double radius_;
  double half_length_;
  double rounding_;
  Vec3 sines_;  ///< between the cylinder's axis and each of the box's
  Axis best_;
};

}  // namespace

std::optional<Separation> separate_box_and_cylinder(const ConvexPair& pair, const Search& search) {
  BoxAndCylinder shapes(pair);
  const Axis& best = shapes.best();
  const double far_enough = -search.margin - pair.rounding;
  if (best.depth >= far_enough) shapes.try_curved_sides();
  if (best.depth < far_enough) return Separation{.normal = best.normal, .depth = best.depth};
  const double slack = pair.goal() / 2;
  const std::optional<Vec3> on_box = shapes.touching_point(slack);
  if (!on_box) return std::nullopt;
  return Separation{best.normal, *on_box, *on_box - best.normal * best.depth, best.depth, best.depth - 2 * slack};
}

}  // namespace impinge::detail::narrow
