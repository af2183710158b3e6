#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "impinge/base/function_ref.h"
#include "impinge/base/vec3.h"
#include "meshing/fineness.h"

namespace impinge::detail::meshing {

/// The values that a parameter takes. The default is all of them.
struct Range {
  double first = -std::numeric_limits<double>::infinity();
  double last = std::numeric_limits<double>::infinity();
  bool periodic = false;  ///< any value is allowed, and `last` is the same place as `first`

  double size() const { return last - first; }
  bool is_bounded() const { return std::isfinite(size()); }

  /// The same place within the range, if it is periodic.
  double wrapped(double t) const {
    return !periodic || (t >= first && t <= last) ? t : t - std::floor((t - first) / size()) * size();
  }
};

/// At a corner, the direction in which a curve arrives or that in which it leaves.
enum class Side { arriving, leaving };

/// An immutable curve in space. Wherever a method takes `from` and `to`, `from` is not the greater.
class Curve {
 public:
  virtual ~Curve() = default;

  virtual Range range() const = 0;
  virtual Vec3 at(double t) const = 0;

  /// The derivative of `at`.
  virtual Vec3 velocity(double t, Side side) const;

  /// Appends, in order, the parameters strictly between the two at which a polyline must have corners.
  virtual void divide(double from, double to, const Fineness& fineness, std::vector<double>& out) const;

  /// The parameter between the two of the point nearest `point`, which is taken to be on the curve or near it.
  virtual double nearest(const Vec3& point, double from, double to) const;

  /// The distance along the curve. For an alignment it is measured in plan, as stations are.
  virtual double distance(double from, double to) const;

  /// How far a track leans to its left, in radians.
  virtual double cant(double /*t*/) const { return 0; }

  Vec3 tangent(double t, Side side = Side::leaving) const { return normalized(velocity(t, side), {1, 0, 0}); }

  /// The parameter that lies `length` farther along than `from`, or back if it is negative.
  double advance(double from, double length) const;

  /// Whether it is bounded, and ends where it starts.
  bool is_closed() const;
};

using CurvePtr = std::shared_ptr<const Curve>;

/// A corner of the polyline that stands for a curve, with the curve's own unit tangents there.
struct Station {
  double t = 0;
  Vec3 point;
  Vec3 arriving;
  Vec3 leaving;
};

/// `divide` with both ends. Fails on an unbounded stretch.
std::vector<double> divisions(const Curve& curve, double from, double to, const Fineness& fineness);

/// The corners of the whole curve, both ends included.
std::vector<Vec3> trace_points(const Curve& curve, const Fineness& fineness);

/// The stations from one parameter to another. No two in a row coincide.
std::vector<Station> trace_stations(const Curve& curve, double from, double to, const Fineness& fineness);

/// How far along the segment from `a` to `b` the point nearest `p` is, from 0 to 1.
double share_along(const Vec3& p, const Vec3& a, const Vec3& b);

/// Whether the chord between two parameters will do for the smooth curve `at`.
bool is_straight_enough(FunctionRef<Vec3(double)> at, double from, double to, const Fineness& fineness);

/// Like `Curve::divide`: keeps the ascending `breaks` that lie within, and halves each stretch until `is_fine`.
void divide_until(double from, double to, const std::vector<double>& breaks, FunctionRef<bool(double, double)> is_fine,
                  std::vector<double>& out);

/// The integral of a function that is smooth between the two.
template <typename Function>
auto integrate(double from, double to, const Function& f) {
  // Five-point Gauss-Legendre.
  const double middle = (from + to) / 2;
  const double half = (to - from) / 2;
  const auto both = [&](double node) { return f(middle - half * node) + f(middle + half * node); };
  return (f(middle) * 0.5688888888888889 + both(0.5384693101056831) * 0.4786286704993665 +
          both(0.9061798459386640) * 0.2369268850561891) *
         half;
}

}  // namespace impinge::detail::meshing
