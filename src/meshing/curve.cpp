#include "meshing/curve.h"

#include <algorithm>

namespace impinge::detail::meshing {
namespace {

/// A stretch is halved no more often than this, so a cusp ends the search.
constexpr int max_halvings = 20;

void halve_until(double from, double to, int depth, FunctionRef<bool(double, double)> is_fine,
                 std::vector<double>& out) {
  if (is_fine(from, to)) return;
  if (depth == max_halvings) refuse("a curve is too long or too rough to mesh");
  const double middle = (from + to) / 2;
  halve_until(from, middle, depth + 1, is_fine, out);
  out.push_back(middle);
  limit_curve_points(static_cast<double>(out.size()));
  halve_until(middle, to, depth + 1, is_fine, out);
}

}  // namespace

double share_along(const Vec3& p, const Vec3& a, const Vec3& b) {
  const double squared = length_squared(b - a);
  return squared > 0 ? std::clamp(dot(p - a, b - a) / squared, 0.0, 1.0) : 0;
}

Vec3 Curve::velocity(double t, Side side) const {
  const Range all = range();
  const double size = all.is_bounded() ? 1e-6 * all.size() : 1e-4;
  const bool forward = side == Side::leaving ? t + 3 * size <= all.last : t - 3 * size < all.first;
  const double step = forward ? size : -size;
  // The point itself is left out: at a corner it belongs to neither side.
  const Vec3 near = at(t + step);
  return ((at(t + 2 * step) - near) * 4 - (at(t + 3 * step) - near) * 1.5) / step;
}

void Curve::divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const {
  const auto point = [this](double t) { return at(t); };
  divide_until(
      from, to, {}, [&](double a, double b) { return is_straight_enough(point, a, b, fineness); }, out);
}

double Curve::nearest(const Vec3& point, double from, double to) const {
  const std::vector<double> ts = divisions(*this, from, to, {});
  double best = from;
  double least = std::numeric_limits<double>::infinity();
  Vec3 a = at(from);
  for (std::size_t i = 1; i < ts.size(); ++i) {
    const Vec3 b = at(ts[i]);
    const double share = share_along(point, a, b);
    if (const double gap = length(lerp(a, b, share) - point); gap < least) {
      least = gap;
      best = ts[i - 1] + (ts[i] - ts[i - 1]) * share;
    }
    a = b;
  }
  least = length(at(best) - point);
  for (int round = 0; round < 20; ++round) {
    const Vec3 speed = velocity(best, Side::leaving);
    if (length_squared(speed) == 0) break;
    const double next = std::clamp(best + dot(point - at(best), speed) / length_squared(speed), from, to);
    const double gap = length(at(next) - point);
    if (!(gap < least)) break;
    least = gap;
    best = next;
  }
  return best;
}

double Curve::distance(double from, double to) const {
  const std::vector<double> ts = divisions(*this, from, to, {});
  double sum = 0;
  for (std::size_t i = 1; i < ts.size(); ++i) {
    sum += integrate(ts[i - 1], ts[i], [this](double t) { return length(velocity(t, Side::leaving)); });
  }
  return sum;
}

double Curve::advance(double from, double length) const {
  if (length == 0) return from;
  const double sign = length > 0 ? 1 : -1;
  const double wanted = std::abs(length);
  const auto excess = [&](double step) {
    return (sign > 0 ? distance(from, from + step) : distance(from - step, from)) - wanted;
  };
  const double speed = impinge::length(velocity(from, sign > 0 ? Side::leaving : Side::arriving));
  double step = speed > 1e-12 ? wanted / speed : 1;
  // Secants, which are exact at once on a curve of even speed; halving wherever they leave the bracket.
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  double last_step = 0;
  double last_excess = -wanted;
  for (int round = 0; round < 100; ++round) {
    const double over = excess(step);
    if (std::abs(over) <= 1e-10 + 1e-13 * wanted || high - low <= 1e-14 * step) return from + sign * step;
    (over < 0 ? low : high) = step;
    double next = step - over * (step - last_step) / (over - last_excess);
    if (!(next > low && next < high)) next = std::isfinite(high) ? (low + high) / 2 : 2 * step;
    last_step = step;
    last_excess = over;
    step = next;
  }
  fail("a distance lies past the end of its curve");
}

bool Curve::is_closed() const {
  const Range all = range();
  return all.periodic || (all.is_bounded() && length(at(all.first) - at(all.last)) <= same_point);
}

std::vector<double> divisions(const Curve& curve, double from, double to, const Fineness& fineness) {
  if (!std::isfinite(to - from)) fail("a curve has no end");
  std::vector<double> ts{from};
  if (from < to) curve.divide(from, to, fineness, ts);
  ts.push_back(to);
  return ts;
}

std::vector<Vec3> trace_points(const Curve& curve, const Fineness& fineness) {
  const Range all = curve.range();
  const std::vector<double> ts = divisions(curve, all.first, all.last, fineness);
  std::vector<Vec3> points;
  points.reserve(ts.size());
  for (const double t : ts) points.push_back(curve.at(t));
  return points;
}

std::vector<Station> trace_stations(const Curve& curve, double from, double to, const Fineness& fineness) {
  std::vector<Station> stations;
  for (const double t : divisions(curve, from, to, fineness)) {
    const Station station{t, curve.at(t), curve.tangent(t, t == from ? Side::leaving : Side::arriving),
                          curve.tangent(t, t == to ? Side::arriving : Side::leaving)};
    if (stations.empty() || length(station.point - stations.back().point) > fineness.tolerance / 50) {
      stations.push_back(station);
    } else {
      stations.back().leaving = t == to ? stations.back().arriving : station.leaving;
    }
  }
  if (stations.size() < 2) fail_for_no_size("its path has no length");
  stations.front().arriving = stations.front().leaving;
  for (Station& station : stations) {
    if (length(station.arriving - station.leaving) < least_corner) station.arriving = station.leaving;
  }
  return stations;
}

bool is_straight_enough(FunctionRef<Vec3(double)> at, double from, double to, const Fineness& fineness) {
  // The ends are sampled just inside, since a curve may jump a little where its pieces meet.
  const double span = to - from;
  const Vec3 a = at(from + 1e-6 * span);
  const Vec3 b = at(to - 1e-6 * span);
  // An arc rises by this share of its chord when it is one side of the coarsest circle.
  const double rise = 1.02 * pi / (4 * static_cast<double>(fineness.min_sides));
  const double allowed = std::clamp(rise * length(b - a), fineness.tolerance / 100, 0.95 * fineness.tolerance);
  for (const double share : {0.5, 0.23, 0.77}) {
    const Vec3 p = at(from + share * span);
    if (!is_finite(p)) fail("a curve has a point that is not finite");
    if (length(p - lerp(a, b, share_along(p, a, b))) > allowed) return false;
  }
  return true;
}

void divide_until(double from, double to, const std::vector<double>& breaks, FunctionRef<bool(double, double)> is_fine,
                  std::vector<double>& out) {
  const double slack = 1e-9 * (to - from);
  double start = from;
  for (const double t : breaks) {
    if (t <= start + slack || t >= to - slack) continue;
    halve_until(start, t, 0, is_fine, out);
    out.push_back(t);
    start = t;
  }
  halve_until(start, to, 0, is_fine, out);
}

}  // namespace impinge::detail::meshing
