#include "meshing/alignment.h"

#include <algorithm>

#include "base/sin_cos.h"

namespace impinge::detail::meshing {
namespace {

/// The index of the last of the ascending `items` whose `key` is not past `value`, or 0.
template <typename Item, typename Key>
std::size_t last_reached(const std::vector<Item>& items, double value, const Key& key) {
  const auto after = std::upper_bound(items.begin() + 1, items.end(), value,
                                      [&](double wanted, const Item& item) { return wanted < key(item); });
  return static_cast<std::size_t>(after - items.begin()) - 1;
}

void divide_at_breaks(FunctionRef<Vec3(double)> at, double from, double to, std::vector<double> breaks,
                      const Fineness& fineness, std::vector<double>& out) {
  std::sort(breaks.begin(), breaks.end());
  divide_until(
      from, to, breaks, [&](double a, double b) { return is_straight_enough(at, a, b, fineness); }, out);
}

class Spiral final : public Curve {
 public:
  Spiral(const Affine& frame, Curvature curvature, double start)
      : frame_(frame), curvature_(std::move(curvature)), start_(start) {}

  Range range() const override { return {}; }

  Vec3 at(double s) const override {
    double sharpest = std::abs(curvature_.cosine) + std::abs(curvature_.sine) + curvature_.frequency;
    double power = 1;
    for (const double term : curvature_.terms) {
      sharpest += std::abs(term) * power;
      power *= std::max(std::abs(s), std::abs(start_));
    }
    const double steps = std::ceil(2 * sharpest * std::abs(s - start_)) + 2;
    if (!(steps < 2000)) refuse("a spiral winds too often");
    const double step = (s - start_) / steps;
    Vec2 sum;
    for (int i = 0; i < steps; ++i) {
      sum = sum + integrate(start_ + i * step, start_ + (i + 1) * step,
                            [this](double u) { return heading(curvature_.turned(u)); });
    }
    return frame_(sum);
  }

  Vec3 velocity(double s, Side /*side*/) const override {
    return frame_.linear * lifted(heading(curvature_.turned(s)));
  }
  double distance(double from, double to) const override { return to - from; }

 private:
  Affine frame_;
  Curvature curvature_;
  double start_;
};

class Polynomial final : public Curve {
 public:
  Polynomial(const Affine& frame, std::vector<Vec3> terms) : frame_(frame), terms_(std::move(terms)) {}

  Range range() const override { return {}; }

  Vec3 at(double t) const override {
    Vec3 sum;
    for (std::size_t i = terms_.size(); i-- > 0;) sum = sum * t + terms_[i];
    return frame_(sum);
  }

  Vec3 velocity(double t, Side /*side*/) const override {
    Vec3 sum;
    for (std::size_t i = terms_.size(); i-- > 1;) sum = sum * t + terms_[i] * static_cast<double>(i);
    return frame_.linear * sum;
  }

 private:
  Affine frame_;
  std::vector<Vec3> terms_;
};

class Gradient final : public Curve {
 public:
  Gradient(CurvePtr plan, std::vector<Piece> elevation) : plan_(std::move(plan)), elevation_(std::move(elevation)) {
    std::erase_if(elevation_, [](const Piece& piece) { return piece.from == piece.to; });
    if (elevation_.empty()) fail("a gradient has no length");
    for (const Piece& piece : elevation_) starts_.push_back(piece.at(0).x);
    if (!std::is_sorted(starts_.begin(), starts_.end())) fail("a gradient's segments are out of order");
    const Range all = plan_->range();
    if (!all.is_bounded()) fail("a curve has no end");
    length_ = plan_->distance(all.first, all.last);
  }

  Range range() const override { return {0, length_}; }
  double distance(double from, double to) const override { return to - from; }

  Vec3 at(double d) const override {
    const Vec3 point = plan_->at(in_plan(d));
    return {point.x, point.y, height_and_slope(d).x};
  }

  Vec3 velocity(double d, Side side) const override {
    const Vec3 level = plan_->tangent(in_plan(d), side);
    return {level.x, level.y, height_and_slope(d + (side == Side::leaving ? 1e-6 : -1e-6)).y};
  }

  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    std::vector<double> breaks = starts_;
    const std::vector<double> ts = divisions(*plan_, in_plan(from), in_plan(to), fineness.times(0.7));
    double reached = from;
    for (std::size_t i = 1; i + 1 < ts.size(); ++i) breaks.push_back(reached += plan_->distance(ts[i - 1], ts[i]));
    divide_at_breaks([this](double d) { return at(d); }, from, to, std::move(breaks), fineness, out);
  }

 private:
  double in_plan(double d) const { return plan_->advance(plan_->range().first, d); }

  Vec2 height_and_slope(double d) const {
    const std::size_t i = last_reached(starts_, d, [](double start) { return start; });
    const Piece& piece = elevation_[i];
    double share = 0;
    for (int round = 0; round < 50; ++round) {
      const Vec3 point = piece.at(share);
      const Vec3 speed = piece.velocity(share, Side::leaving);
      if (!(speed.x > 0)) break;
      const double slope = speed.y / speed.x;
      if (std::abs(d - point.x) < 1e-6) return {point.y + (d - point.x) * slope, slope};
      share += (d - point.x) / speed.x;
    }
    fail("a gradient is vertical or runs backwards");
  }

  CurvePtr plan_;
  std::vector<Piece> elevation_;
  std::vector<double> starts_;
  double length_ = 0;
};

class Canted final : public Curve {
 public:
  Canted(CurvePtr track, std::vector<CantPoint> points) : track_(std::move(track)), points_(std::move(points)) {
    const auto earlier = [](const CantPoint& a, const CantPoint& b) { return a.distance < b.distance; };
    if (points_.empty() || !std::is_sorted(points_.begin(), points_.end(), earlier)) {
      fail("a cant's segments are out of order");
    }
    if (!track_->range().is_bounded()) fail("a curve has no end");
  }

  Range range() const override { return track_->range(); }
  double distance(double from, double to) const override { return track_->distance(from, to); }
  Vec3 at(double t) const override { return track_->at(t) + Vec3{0, 0, lift_and_lean(t).x}; }
  double cant(double t) const override { return lift_and_lean(t).y; }

  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    std::vector<double> breaks = divisions(*track_, from, to, fineness);
    for (const CantPoint& point : points_) breaks.push_back(track_->advance(range().first, point.distance));
    // What rides on the track is some metres wide, and rises with the lean.
    const auto edge = [this](double t) { return at(t) + Vec3{0, 0, -3 * cant(t)}; };
    divide_at_breaks(edge, from, to, std::move(breaks), fineness, out);
  }

 private:
  Vec2 lift_and_lean(double t) const {
    const double d = t > range().first ? track_->distance(range().first, t) : 0;
    const std::size_t i = last_reached(points_, d, [](const CantPoint& point) { return point.distance; });
    const CantPoint& from = points_[i];
    if (from.constant || i + 1 == points_.size() || d <= from.distance) return {from.lift, from.lean};
    const CantPoint& to = points_[i + 1];
    double share = (d - from.distance) / (to.distance - from.distance);
    if (from.blend) {
      const auto gain = [&](double reached) {
        return from.blend->at(from.blend_start + reached - from.distance) - from.blend->at(from.blend_start);
      };
      if (gain(to.distance) != 0) share = gain(d) / gain(to.distance);
    }
    return lerp(Vec2{from.lift, from.lean}, Vec2{to.lift, to.lean}, share);
  }

  CurvePtr track_;
  std::vector<CantPoint> points_;
};

class Offset final : public Curve {
 public:
  Offset(CurvePtr curve, std::vector<CurveOffset> offsets, const std::optional<Vec3>& up)
      : curve_(std::move(curve)), offsets_(std::move(offsets)), up_(up) {
    const auto earlier = [](const CurveOffset& a, const CurveOffset& b) { return a.t < b.t; };
    if (offsets_.empty() || !std::is_sorted(offsets_.begin(), offsets_.end(), earlier)) {
      fail("a curve's offsets are out of order");
    }
  }

  Range range() const override { return curve_->range(); }
  double cant(double t) const override { return curve_->cant(t); }

  Vec3 at(double t) const override {
    const std::size_t i = last_reached(offsets_, t, [](const CurveOffset& offset) { return offset.t; });
    Vec3 offset = offsets_[i].offset;
    if (i + 1 < offsets_.size() && t > offsets_[i].t) {
      offset = lerp(offset, offsets_[i + 1].offset, (t - offsets_[i].t) / (offsets_[i + 1].t - offsets_[i].t));
    }
    const Vec3 middle = (curve_->tangent(t, Side::arriving) + curve_->tangent(t, Side::leaving)) * 0.5;
    offset.y /= std::max(length(middle), 0.1);  // the mitre at a corner
    return curve_->at(t) + (up_ ? axes_along(middle, *up_) : track_axes(*curve_, t, middle)) * offset;
  }

  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    std::vector<double> breaks = divisions(*curve_, from, to, fineness);
    for (const CurveOffset& offset : offsets_) breaks.push_back(offset.t);
    divide_at_breaks([this](double t) { return at(t); }, from, to, std::move(breaks), fineness, out);
  }

 private:
  CurvePtr curve_;
  std::vector<CurveOffset> offsets_;
  std::optional<Vec3> up_;
};

}  // namespace

double Curvature::at(double s) const {
  double sum = 0;
  for (std::size_t i = terms.size(); i-- > 0;) sum = sum * s + terms[i];
  return sum + cosine * sin_cos(frequency * s).cos + sine * sin_cos(frequency * s).sin;
}

double Curvature::turned(double s) const {
  double sum = 0;
  for (std::size_t i = terms.size(); i-- > 0;) sum = (sum + terms[i] / static_cast<double>(i + 1)) * s;
  if (frequency == 0) return sum;
  return sum + (cosine * sin_cos(frequency * s).sin + sine * (1 - sin_cos(frequency * s).cos)) / frequency;
}

CurvePtr make_spiral(const Affine& frame, Curvature curvature, double start) {
  return std::make_shared<Spiral>(frame, std::move(curvature), start);
}

CurvePtr make_polynomial(const Affine& frame, std::vector<Vec3> terms) {
  return std::make_shared<Polynomial>(frame, std::move(terms));
}

Piece placed_piece(CurvePtr curve, double from, double to, double span, const Affine& frame) {
  const Vec3 forward = to >= from ? curve->tangent(from) : -curve->tangent(from, Side::arriving);
  const Affine start{axes_along(forward), curve->at(from)};
  return {std::move(curve), from, to, span, frame * seen_from(start, Affine{})};
}

CurvePtr make_gradient(CurvePtr plan, std::vector<Piece> elevation) {
  return std::make_shared<Gradient>(std::move(plan), std::move(elevation));
}

CurvePtr make_canted(CurvePtr track, std::vector<CantPoint> points) {
  return std::make_shared<Canted>(std::move(track), std::move(points));
}

Mat3 track_axes(const Curve& curve, double t, const Vec3& tangent) {
  const Mat3 level = axes_along(tangent);
  const Vec2 lean = heading(curve.cant(t));
  return {level.x, level.y * lean.x - level.z * lean.y, level.z * lean.x + level.y * lean.y};
}

CurvePtr make_offset(CurvePtr curve, std::vector<CurveOffset> offsets, const std::optional<Vec3>& up) {
  return std::make_shared<Offset>(std::move(curve), std::move(offsets), up);
}

}  // namespace impinge::detail::meshing
