// B-splines and NURBS, by the Cox-de Boor recurrence (de Boor, "On calculating with B-splines", 1972).

#include "meshing/spline.h"

#include <algorithm>
#include <array>

namespace impinge::detail::meshing {
namespace {

/// A control point in homogeneous coordinates.
struct Weighted {
  Vec3 point;
  double weight = 0;

  void add(const Weighted& other, double share) {
    point += other.point * share;
    weight += other.weight * share;
  }
};

std::vector<Weighted> weighted(const std::vector<Vec3>& points, const std::vector<double>& weights) {
  if (!weights.empty() && weights.size() != points.size()) fail("a spline has not one weight for each point");
  std::vector<Weighted> result(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    if (!(weight > 1e-100 && weight < 1e100)) fail("a spline has a weight that is not positive");
    result[i] = {(points[i] - points[0]) * weight, weight};
  }
  return result;
}

class SplineBasis {
 public:
  using Values = std::array<double, max_spline_degree + 1>;

  explicit SplineBasis(Knots knots) : degree_(knots.degree), knots_(std::move(knots.values)) {
    if (degree_ > max_spline_degree) refuse("a spline's degree is above " + std::to_string(max_spline_degree));
    if (degree_ < 1 || knots_.size() < 2 * degree_ + 2) fail("a spline has too few knots for its degree");
    if (!std::is_sorted(knots_.begin(), knots_.end()) || !(range().size() > 0) || !range().is_bounded()) {
      fail("a spline's knots do not rise");
    }
  }

  std::size_t degree() const { return degree_; }
  std::size_t count() const { return knots_.size() - degree_ - 1; }
  const std::vector<double>& knots() const { return knots_; }
  Range range() const { return {knots_[degree_], knots_[count()]}; }

  /// Fills in the functions that are not zero at `t`, and their derivatives if asked. Returns the first one's index.
  std::size_t evaluate(double t, Side side, Values& values, Values* slopes = nullptr) const {
    const Range all = range();
    t = t > all.first ? std::min(t, all.last) : all.first;
    const bool leaving = t == all.first || (side == Side::leaving && t < all.last);
    const auto after =
        leaving ? std::upper_bound(knots_.begin(), knots_.end(), t) : std::lower_bound(knots_.begin(), knots_.end(), t);
    const auto span = static_cast<std::size_t>(after - knots_.begin()) - 1;
    values[0] = 1;
    for (std::size_t order = 1; order <= degree_; ++order) {
      double carried = 0;
      double carried_slope = 0;
      for (std::size_t i = 0; i < order; ++i) {
        const double low = knots_[span + 1 + i - order];
        const double high = knots_[span + 1 + i];
        const double share = values[i] / (high - low);
        values[i] = carried + (high - t) * share;
        carried = (t - low) * share;
        if (slopes != nullptr) (*slopes)[i] = static_cast<double>(order) * (carried_slope - share);
        carried_slope = share;
      }
      values[order] = carried;
      if (slopes != nullptr) (*slopes)[order] = static_cast<double>(order) * carried_slope;
    }
    return span - degree_;
  }

 private:
  std::size_t degree_;
  std::vector<double> knots_;
};

class Spline final : public Curve {
 public:
  Spline(Knots knots, const std::vector<Vec3>& points, const std::vector<double>& weights)
      : basis_(std::move(knots)), points_(weighted(points, weights)) {
    if (basis_.count() != points.size()) fail("a spline's knots do not match its points");
    origin_ = points[0];
  }

  Range range() const override { return basis_.range(); }

  Vec3 at(double t) const override {
    SplineBasis::Values values;
    const Weighted sum = blend(basis_.evaluate(t, Side::leaving, values), values);
    return origin_ + sum.point / sum.weight;
  }

  Vec3 velocity(double t, Side side) const override {
    SplineBasis::Values values;
    SplineBasis::Values slopes;
    const std::size_t first = basis_.evaluate(t, side, values, &slopes);
    const Weighted sum = blend(first, values);
    const Weighted slope = blend(first, slopes);
    const Vec3 exact = (slope.point - sum.point * (slope.weight / sum.weight)) / sum.weight;
    // Where control points repeat the curve comes to rest, and yet has a direction.
    return length(exact) * range().size() > coincident ? exact : Curve::velocity(t, side);
  }

  void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const override {
    const auto point = [this](double t) { return at(t); };
    divide_until(
        from, to, basis_.knots(), [&](double a, double b) { return is_straight_enough(point, a, b, fineness); }, out);
  }

 private:
  Weighted blend(std::size_t first, const SplineBasis::Values& shares) const {
    Weighted sum;
    for (std::size_t i = 0; i <= basis_.degree(); ++i) sum.add(points_[first + i], shares[i]);
    return sum;
  }

  SplineBasis basis_;
  std::vector<Weighted> points_;
  Vec3 origin_;
};

class SplineSurface final : public Surface {
 public:
  SplineSurface(Knots u, Knots v, const std::vector<Vec3>& points, const std::vector<double>& weights)
      : bases_{SplineBasis(std::move(u)), SplineBasis(std::move(v))},
        ranges_{bases_[0].range(), bases_[1].range()},
        points_(weighted(points, weights)) {
    if (bases_[0].count() * bases_[1].count() != points.size()) fail("a spline's knots do not match its points");
    origin_ = points[0];
    for (std::size_t axis = 0; axis < 2; ++axis) ranges_[axis].periodic = closes_along(axis);
  }

  Range range(std::size_t axis) const override { return ranges_[axis]; }

  Vec3 at(const Vec2& uv) const override {
    SplineBasis::Values along_u;
    SplineBasis::Values along_v;
    const std::size_t row = bases_[0].evaluate(ranges_[0].wrapped(uv.x), Side::leaving, along_u);
    const std::size_t column = bases_[1].evaluate(ranges_[1].wrapped(uv.y), Side::leaving, along_v);
    Weighted sum;
    for (std::size_t i = 0; i <= bases_[0].degree(); ++i) {
      const Weighted* line = &points_[(row + i) * bases_[1].count() + column];
      for (std::size_t j = 0; j <= bases_[1].degree(); ++j) sum.add(line[j], along_u[i] * along_v[j]);
    }
    return origin_ + sum.point / sum.weight;
  }

  void divide(std::size_t axis, const Patch& patch, const Fineness& fineness, std::vector<double>& out) const override {
    const std::size_t lines = std::min<std::size_t>(2 * bases_[1 - axis].count() - 1, 17);
    const auto is_fine = [&](double a, double b) {
      for (std::size_t i = 0; i < lines; ++i) {
        Vec2 uv = lerp(patch.low, patch.high, static_cast<double>(i) / static_cast<double>(lines - 1));
        const auto point = [&](double t) {
          uv[axis] = t;
          return at(uv);
        };
        if (!is_straight_enough(point, a, b, fineness)) return false;
      }
      return true;
    };
    divide_until(patch.low[axis], patch.high[axis], bases_[axis].knots(), is_fine, out);
  }

 private:
  /// Files often mislabel this, so it is measured.
  bool closes_along(std::size_t axis) const {
    for (const double share : {0.0, 0.3, 0.7, 1.0}) {
      Vec2 start;
      start[1 - axis] = ranges_[1 - axis].first + share * ranges_[1 - axis].size();
      Vec2 end = start;
      start[axis] = ranges_[axis].first;
      end[axis] = ranges_[axis].last;
      if (length(at(start) - at(end)) > same_point) return false;
    }
    return true;
  }

  std::array<SplineBasis, 2> bases_;
  std::array<Range, 2> ranges_;
  std::vector<Weighted> points_;
  Vec3 origin_;
};

}  // namespace

CurvePtr make_spline(Knots knots, const std::vector<Vec3>& points, const std::vector<double>& weights) {
  return std::make_shared<Spline>(std::move(knots), points, weights);
}

SurfacePtr make_spline_surface(Knots u, Knots v, const std::vector<Vec3>& points, const std::vector<double>& weights) {
  return std::make_shared<SplineSurface>(std::move(u), std::move(v), points, weights);
}

}  // namespace impinge::detail::meshing
