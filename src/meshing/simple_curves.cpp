#include "meshing/simple_curves.h"

#include <algorithm>

#include "base/arc_tangent.h"
#include "base/sin_cos.h"
#include "meshing/chain.h"

namespace impinge::detail::meshing {
namespace {

class Line final : public Curve {
 public:
  Line(const Vec3& origin, const Vec3& step) : origin_(origin), step_(step) {}

  Range range() const override { return {}; }
  Vec3 at(double t) const override { return origin_ + step_ * t; }
  Vec3 velocity(double /*t*/, Side /*side*/) const override { return step_; }
  void divide(double, double, const Fineness&, std::vector<double>&) const override {}
  double nearest(const Vec3& point, double from, double to) const override {
    return std::clamp(dot(point - origin_, step_) / length_squared(step_), from, to);
  }
  double distance(double from, double to) const override { return (to - from) * length(step_); }

 private:
  Vec3 origin_;
  Vec3 step_;
};

class Polyline final : public Curve {
 public:
  explicit Polyline(std::vector<Vec3> points) : points_(std::move(points)) {}

  Range range() const override { return {0, static_cast<double>(points_.size() - 1)}; }

  Vec3 at(double t) const override {
    const std::size_t i = side_at(t + parameter_slack);
    const double share = t - static_cast<double>(i);
    if (std::abs(share) <= parameter_slack) return points_[i];
    if (std::abs(share - 1) <= parameter_slack) return points_[i + 1];
    return lerp(points_[i], points_[i + 1], share);
  }

  Vec3 velocity(double t, Side side) const override {
    const std::size_t i = side_at(side == Side::leaving ? t + parameter_slack : t - parameter_slack);
    return points_[i + 1] - points_[i];
  }

  void divide(double from, double to, const Fineness& /*fineness*/, std::vector<double>& out) const override {
    for (std::size_t i = side_at(from + parameter_slack) + 1, last = side_at(to - parameter_slack); i <= last; ++i) {
      out.push_back(static_cast<double>(i));
    }
  }

 private:
  std::size_t side_at(double t) const {
    return t > 0 ? static_cast<std::size_t>(std::min(t, static_cast<double>(points_.size() - 2))) : 0;
  }

  std::vector<Vec3> points_;
};

class Ellipse final : public Curve {
 public:
  Ellipse(const Affine& frame, const Vec2& radii) : frame_(frame), radii_(radii) {}

  Range range() const override { return {0, full_turn, true}; }

  Vec3 at(double t) const override {
    const Vec2 unit = heading(t);
    return frame_(Vec2{radii_.x * unit.x, radii_.y * unit.y});
  }

  Vec3 velocity(double t, Side /*side*/) const override {
    const Vec2 unit = heading(t);
    return frame_.linear * Vec3{-radii_.x * unit.y, radii_.y * unit.x, 0};
  }

  /// A circle's corners are at fixed bearings in the enclosing frame, so concentric arcs are in step however each is
  /// turned or trimmed.
  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    const double step = full_turn / static_cast<double>(fineness.sides(std::max(radii_.x, radii_.y)));
    limit_curve_points((to - from) / step + static_cast<double>(out.size()));
    const Vec3 zero = is_circle() ? transposed_times(frame_.linear, axes_about(frame_.linear.z).x) : Vec3{1, 0, 0};
    const double phase = arc_tangent(zero.y, zero.x);
    const double first = std::ceil((from - phase) / step + 0.01);
    const double count = std::floor((to - phase) / step - 0.01) - first + 1;
    limit_curve_points(count);
    for (int i = 0; i < count; ++i) out.push_back(phase + (first + i) * step);
  }

  double nearest(const Vec3& point, double from, double to) const override {
    const Vec3 local = seen_from(frame_, point);
    const double t = Range{from, from + full_turn, true}.wrapped(arc_tangent(local.y / radii_.y, local.x / radii_.x));
    if (t <= to) return t;
    return t - to < from + full_turn - t ? to : from;
  }

  double distance(double from, double to) const override {
    return is_circle() ? (to - from) * radii_.x : Curve::distance(from, to);
  }

 private:
  bool is_circle() const { return radii_.x == radii_.y; }

  Affine frame_;
  Vec2 radii_;
};

}  // namespace

CurvePtr make_line(const Vec3& origin, const Vec3& step) {
  if (!(length_squared(step) > 0)) fail("a line has no direction");
  return std::make_shared<Line>(origin, step);
}

CurvePtr make_polyline(std::vector<Vec3> points) {
  if (points.size() < 2) fail("a polyline has fewer than two points");
  limit_curve_points(static_cast<double>(points.size()));
  return std::make_shared<Polyline>(std::move(points));
}

CurvePtr make_ellipse(const Affine& frame, double x_radius, double y_radius) {
  if (!(x_radius > 0 && y_radius > 0)) fail("a radius is not positive");
  return std::make_shared<Ellipse>(frame, Vec2{x_radius, y_radius});
}

CurvePtr make_arc(const Vec3& start, const Vec3& middle, const Vec3& end) {
  const Vec3 a = middle - start;
  const Vec3 b = end - start;
  const Vec3 normal = cross(a, b);
  if (length(b) <= coincident && length(a) > coincident) {
    // A whole circle, given by its diameter, can only be meant to lie in plan.
    const Mat3 axes = axes_along(-a);
    return make_ellipse({axes, start + a * 0.5}, length(a) / 2, length(a) / 2);
  }
  if (length(normal) <= same_point * length(b)) return make_polyline({start, middle, end});
  const Vec3 to_centre =
      (cross(normal, a) * length_squared(b) + cross(b, normal) * length_squared(a)) / (2 * length_squared(normal));
  const Affine frame{axes_about(normalized(normal), -to_centre), start + to_centre};
  const CurvePtr circle = make_ellipse(frame, length(to_centre), length(to_centre));
  return make_trimmed(circle, 0, circle->nearest(end, 0, full_turn), true);
}

CurvePtr make_rounded_polyline(const std::vector<Vec3>& points, double radius) {
  if (points.size() < 3) return make_polyline(points);
  const bool closed = length(points.front() - points.back()) <= coincident;
  std::vector<Vec3> corners = points;
  if (closed) {
    // Starting midway along a side makes the first point an inner corner like the others.
    corners.front() = lerp(points[0], points[1], 0.5);
    corners.push_back(corners.front());
  }
  std::vector<Piece> pieces;
  Vec3 reached = corners[0];
  const auto run_to = [&](const Vec3& point) {
    if (length(point - reached) > coincident) pieces.push_back(whole_piece(make_polyline({reached, point})));
    reached = point;
  };
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    const Vec3 back = corners[i - 1] - corners[i];
    const Vec3 on = corners[i + 1] - corners[i];
    const double half = arc_cosine(std::clamp(dot(normalized(back), normalized(on)), -1.0, 1.0)) / 2;
    const double room = std::min(length(reached - corners[i]), length(on) / (i + 2 == corners.size() ? 1 : 2));
    const double setback = std::min(radius / tangent_of(half), room);
    if (!(setback > same_point) || half < 1e-3 || half > pi / 2 - 1e-4) {
      run_to(corners[i]);
      continue;
    }
    run_to(corners[i] + normalized(back) * setback);
    const double inset = setback * (1 - sin_cos(half).sin) / sin_cos(half).cos;
    const Vec3 end = corners[i] + normalized(on) * setback;
    pieces.push_back(
        whole_piece(make_arc(reached, corners[i] + normalized(normalized(back) + normalized(on)) * inset, end)));
    reached = end;
  }
  run_to(corners.back());
  return make_chain(std::move(pieces));
}

}  // namespace impinge::detail::meshing
