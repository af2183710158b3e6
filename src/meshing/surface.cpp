#include "meshing/surface.h"

#include <algorithm>

#include "base/arc_tangent.h"
#include "meshing/simple_curves.h"

namespace impinge::detail::meshing {
namespace {

/// A curve's range, made periodic if the curve is closed.
Range looped_range(const Curve& curve) {
  Range range = curve.range();
  range.periodic = curve.is_closed();
  return range;
}

class PlaneSurface final : public Surface {
 public:
  explicit PlaneSurface(const Affine& frame) : frame_(frame) {}

  Range range(std::size_t /*axis*/) const override { return {}; }
  Vec3 at(const Vec2& uv) const override { return frame_(uv); }
  void divide(std::size_t, const Patch&, const Fineness&, std::vector<double>&) const override {}
  std::optional<Vec2> guess(const Vec3& point) const override { return flat(seen_from(frame_, point)); }

 private:
  Affine frame_;
};

class Revolution : public Surface {
 public:
  Revolution(const Affine& frame, CurvePtr curve, const Axis& axis, const Range& along)
      : frame_(frame), curve_(std::move(curve)), axis_(axis), along_(along) {
    const Range sampled = along.is_bounded() ? along : Range{0, 1};
    for (int i = 0; i <= 8; ++i) {
      const Vec3 out = radial(curve_->at(sampled.first + sampled.size() * i / 8));
      if (length(out) > length(outward_)) outward_ = out;
    }
    if (!(length(outward_) > coincident)) fail("a revolved curve lies on its axis");
    outward_ = normalized(outward_);
  }

  Range range(std::size_t axis) const override { return axis == 0 ? Range{0, full_turn, true} : along_; }

  Vec3 at(const Vec2& uv) const override {
    return frame_(axis_.point + turned(curve_->at(along_.wrapped(uv.y)) - axis_.point, axis_.direction, heading(uv.x)));
  }

  void divide(std::size_t axis, const Patch& patch, const Fineness& fineness, std::vector<double>& out) const override {
    if (axis == 1) return curve_->divide(patch.low.y, patch.high.y, fineness, out);
    double reach = 0;
    for (const double t : divisions(*curve_, patch.low.y, patch.high.y, fineness)) {
      reach = std::max(reach, length(radial(curve_->at(t))));
    }
    make_ellipse({}, std::max(reach, coincident), std::max(reach, coincident))
        ->divide(patch.low.x, patch.high.x, fineness, out);
  }

  std::optional<Vec2> guess(const Vec3& point) const override {
    const Vec3 local = seen_from(frame_, point);
    const Vec3 out = radial(local);
    const double angle = arc_tangent(dot(cross(outward_, out), axis_.direction), dot(outward_, out));
    const auto on_side = [&](double sign) {
      const Vec3 unturned = local - out + outward_ * (sign * length(out));
      const double t = curve_->nearest(unturned, along_.first, along_.last);
      return std::pair{t, length(curve_->at(t) - unturned)};
    };
    const auto near = on_side(1);
    if (near.second > pole_size) {
      // The curve may cross its axis.
      if (const auto far = on_side(-1); far.second < near.second / 2) return Vec2{angle + pi, far.first};
    }
    return Vec2{angle, near.first};
  }

 private:
  Vec3 radial(const Vec3& p) const { return p - axis_.point - axis_.direction * dot(p - axis_.point, axis_.direction); }

  Affine frame_;
  CurvePtr curve_;
  Axis axis_;
  Range along_;
  Vec3 outward_;
};

/// A circle in the xz plane, which starts on the x axis and rises.
CurvePtr meridian_circle(double centre, double radius) {
  return make_ellipse({{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {centre, 0, 0}}, radius, radius);
}

class SphereSurface final : public Revolution {
 public:
  SphereSurface(const Affine& frame, double radius)
      : Revolution(frame, meridian_circle(0, radius), {}, {-pi / 2, pi / 2}), own_frame_(frame), radius_(radius) {}

  /// A bound that passes near a pole leaps in longitude from one corner to the next. One that has a corner on the pole
  /// does not.
  SurfacePtr clear_of(std::span<const Vec3> points) const override {
    const auto clearance = [&](const Vec3& pole) {
      double least = radius_;
      for (const Vec3& p : points) least = std::min(least, length(cross(p - own_frame_.shift, pole)));
      return least;
    };
    Vec3 best = own_frame_.linear.z;
    double widest = clearance(best);
    if (widest <= pole_size / 2 || widest > 0.3 * radius_) return nullptr;
    // Towards the faces, edges and corners of a cube, one of each opposite pair.
    for (int i = 14; i < 27; ++i) {
      const std::array<int, 3> digits{i % 3, i / 3 % 3, i / 9};
      const Vec3 pole = own_frame_.linear * normalized(Vec3{digits[0] - 1.0, digits[1] - 1.0, digits[2] - 1.0});
      if (const double gap = clearance(pole); gap > widest) {
        widest = gap;
        best = pole;
      }
    }
    return make_sphere({axes_about(best), own_frame_.shift}, radius_);
  }

 private:
  Affine own_frame_;
  double radius_;
};

class Extrusion final : public Surface {
 public:
  Extrusion(const Affine& frame, CurvePtr curve, const Vec3& step)
      : frame_(frame), curve_(std::move(curve)), step_(step), across_(looped_range(*curve_)) {
    if (!(length_squared(step) > 0)) fail("a surface is extruded by no depth");
    const Range sampled = across_.is_bounded() ? across_ : Range{0, 1};
    for (const double t : divisions(*curve_, sampled.first, sampled.last, {})) {
      outline_.emplace_back(t, flattened(curve_->at(t)));
    }
  }

  Range range(std::size_t axis) const override { return axis == 0 ? across_ : Range{}; }
  Vec3 at(const Vec2& uv) const override { return frame_(curve_->at(across_.wrapped(uv.x)) + step_ * uv.y); }

  void divide(std::size_t axis, const Patch& patch, const Fineness& fineness, std::vector<double>& out) const override {
    if (axis == 0) curve_->divide(patch.low.x, patch.high.x, fineness, out);
  }

  std::optional<Vec2> guess(const Vec3& point) const override {
    const Vec3 local = seen_from(frame_, point);
    const Vec3 p = flattened(local);
    double best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < outline_.size(); ++i) {
      const double share = share_along(p, outline_[i - 1].second, outline_[i].second);
      const double gap = length_squared(lerp(outline_[i - 1].second, outline_[i].second, share) - p);
      if (gap >= least) continue;
      least = gap;
      best = outline_[i - 1].first + (outline_[i].first - outline_[i - 1].first) * share;
    }
    return Vec2{best, dot(local - curve_->at(best), step_) / length_squared(step_)};
  }

 private:
  Vec3 flattened(const Vec3& p) const { return p - step_ * (dot(p, step_) / length_squared(step_)); }

  Affine frame_;
  CurvePtr curve_;
  Vec3 step_;
  Range across_;
  std::vector<std::pair<double, Vec3>> outline_;
};

class CurveOnSurface final : public Curve {
 public:
  CurveOnSurface(SurfacePtr surface, CurvePtr curve, const Vec2& scale)
      : surface_(std::move(surface)), curve_(std::move(curve)), scale_(scale) {}

  Range range() const override { return curve_->range(); }

  Vec3 at(double t) const override {
    const Vec3 p = curve_->at(t);
    return surface_->at({p.x * scale_.x, p.y * scale_.y});
  }

  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    const auto point = [this](double t) { return at(t); };
    const auto is_fine = [&](double a, double b) { return is_straight_enough(point, a, b, fineness); };
    divide_until(from, to, divisions(*curve_, from, to, fineness), is_fine, out);
  }

 private:
  SurfacePtr surface_;
  CurvePtr curve_;
  Vec2 scale_;
};

}  // namespace

CurvePtr make_curve_on_surface(SurfacePtr surface, CurvePtr curve, const Vec2& scale) {
  return std::make_shared<CurveOnSurface>(std::move(surface), std::move(curve), scale);
}

Vec3 Surface::derivative(const Vec2& uv, std::size_t axis) const {
  const Range all = range(axis);
  const double step = all.is_bounded() ? 1e-6 * all.size() : 1e-3;
  Vec2 before = uv;
  Vec2 after = uv;
  before[axis] = all.periodic ? uv[axis] - step : std::max(uv[axis] - step, all.first);
  after[axis] = all.periodic ? uv[axis] + step : std::min(uv[axis] + step, all.last);
  return after[axis] > before[axis] ? (at(after) - at(before)) / (after[axis] - before[axis]) : Vec3{};
}

bool Surface::is_pole(const Vec2& uv, std::size_t axis) const {
  const Range all = range(axis);
  if (!all.is_bounded()) return false;
  const Vec3 here = at(uv);
  const auto stays = [&](double share) {
    Vec2 other = uv;
    other[axis] = all.first + share * all.size();
    return length(at(other) - here) <= pole_size;
  };
  return stays(0.1) && stays(0.45) && stays(0.8);
}

SurfacePtr make_plane(const Affine& frame) { return std::make_shared<PlaneSurface>(frame); }

SurfacePtr make_cylinder(const Affine& frame, double radius) {
  return make_revolution(frame, make_line({radius, 0, 0}, {0, 0, 1}), {});
}

SurfacePtr make_sphere(const Affine& frame, double radius) { return std::make_shared<SphereSurface>(frame, radius); }

SurfacePtr make_torus(const Affine& frame, double ring_radius, double tube_radius) {
  return make_revolution(frame, meridian_circle(ring_radius, tube_radius), {});
}

SurfacePtr make_revolution(const Affine& frame, CurvePtr curve, const Axis& axis) {
  const Range along = looped_range(*curve);
  return std::make_shared<Revolution>(frame, std::move(curve), axis, along);
}

SurfacePtr make_extrusion(const Affine& frame, CurvePtr curve, const Vec3& step) {
  return std::make_shared<Extrusion>(frame, std::move(curve), step);
}

}  // namespace impinge::detail::meshing
