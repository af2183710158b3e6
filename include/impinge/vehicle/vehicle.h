#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "impinge/base/result.h"

/// Car-to-car contact in a plane, for racing games, where feel matters more than physics. A knock moves a car and
/// changes its lateral speed. It never changes a heading or a forward speed, and what it means is the game's business.
///
/// The same input gives the same bits on every processor. The functions that return no `Result` check nothing: their
/// input must pass `validate`.
namespace impinge::vehicle {

namespace detail {
struct BarrierData;
}

/// A point or a direction in the plane.
struct Vec2 {
  double x = 0;  ///< along a heading of 0
  double y = 0;  ///< to the left of that

  /// Equal in every field.
  friend constexpr bool operator==(const Vec2&, const Vec2&) = default;
};

/// Two discs, one `half_length` ahead of the position and one as far behind it. Metres.
struct Shape {
  double radius = 0.9;       ///< of each disc
  double half_length = 1.1;  ///< from the position to the centre of either disc

  /// Equal in every field.
  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// A car.
struct Body {
  Vec2 position;             ///< metres
  double heading = 0;        ///< radians, anticlockwise from +x
  double forward_speed = 0;  ///< m/s along the heading
  double lateral_speed = 0;  ///< m/s, positive to the car's left

  std::optional<double> mass = {};  ///< kilograms; 1000 if it is empty
  std::optional<Shape> shape = {};  ///< its own, in place of the one that a function is given

  /// Equal in every field.
  friend constexpr bool operator==(const Body&, const Body&) = default;
};

/// How two cars, a and b, overlap, before anything is moved.
struct Contact {
  Vec2 point;                ///< the middle of the overlap of the two discs; against a barrier, the point of that
  Vec2 normal;               ///< unit, from a to b
  double depth = 0;          ///< metres, always positive
  double closing_speed = 0;  ///< (va - vb) · normal in m/s; negative if they are already parting

  /// Equal in every field.
  friend constexpr bool operator==(const Contact&, const Contact&) = default;
};

/// Refuses a number that is not finite or is beyond 1e30, a mass that is not positive, and a shape that is not valid.
Result<> validate(const Body& body);

/// Also refuses a radius that is not positive and a negative half length.
Result<> validate(const Shape& shape);

/// In the plane's own axes, m/s.
Vec2 velocity(const Body& body);

/// Moves the car at its velocity for `dt` seconds.
void coast(Body& body, double dt);

/// The centres of the front disc and the rear one.
std::array<Vec2, 2> discs(const Body& body, const Shape& shape);

/// The deepest of the four disc overlaps, or nothing. Swapping a and b negates the normal and changes no other bit.
/// Discs with one centre part along the line between the bodies, or else sideways.
std::optional<Contact> between(const Body& a, const Body& b, const Shape& shape);

/// Whether `between` finds a contact of `car` with any of `field`. `car` may be an element of `field`.
bool is_touching_any(const Body& car, std::span<const Body> field, const Shape& shape);

/// Undoes the overlap that `between` finds, and returns it. If there is none, nothing is written.
///
/// With n the normal and l a car's left axis, J = (1 + restitution) · max(0, closing_speed) / (1/ma + 1/mb). Then a's
/// lateral speed loses J (n · la) / ma and b's gains J (n · lb) / mb. Each car moves back in proportion to its own
/// speed towards the other, or by half if neither has any. Swapping a and b gives the same bits, unless the two are
/// alike in every bit.
std::optional<Contact> resolve_pair(Body& a, Body& b, const Shape& shape, double restitution = 0);

/// The walls of a track: polylines with no thickness, which never move and count as infinitely heavy. They meet the
/// whole outline around a car's two discs, from either side. It is immutable: copies share their data, and any thread
/// may use them.
class Barriers {
 public:
  /// None.
  Barriers() = default;

  /// To close a polyline, repeat its first point. Fails for one with fewer than two points, or a number that is not
  /// finite.
  static Result<Barriers> create(std::vector<std::vector<Vec2>> polylines);

  /// As given.
  std::span<const std::vector<Vec2>> polylines() const;

  /// For the library's own use.
  const detail::BarrierData* data() const { return data_.get(); }

 private:
  std::shared_ptr<const detail::BarrierData> data_;
};

/// How `resolve_all` separates cars.
struct FieldOptions {
  double restitution = 0;        ///< from 0 to 1
  std::size_t max_passes = 100;  ///< at least 1. The passes end as soon as no cars overlap
  Barriers barriers = {};        ///< no car is moved across one, by its own speed or by another car
};

/// Two cars that `resolve_all` found overlapping.
struct FieldContact {
  std::size_t a = 0;  ///< an index into the field, below `b`
  std::size_t b = 0;  ///< the other car's
  Contact contact;    ///< as it was when the pair was first acted on

  /// Equal in every field.
  friend constexpr bool operator==(const FieldContact&, const FieldContact&) = default;
};

/// A car that met a barrier.
struct BarrierContact {
  std::size_t car = 0;      ///< an index into the field
  std::size_t barrier = 0;  ///< an index into the polylines
  std::size_t segment = 0;  ///< the one from this point of the polyline to the next
  Contact contact;          ///< with the car as a, as it was when they first met

  /// Equal in every field.
  friend constexpr bool operator==(const BarrierContact&, const BarrierContact&) = default;
};

/// What `resolve_all` did.
struct FieldResult {
  std::vector<FieldContact> contacts;  ///< one for each pair that was acted on, ordered by `a` and then `b`

  /// The deepest overlap that is left, in metres. It is below a millionth of the radius unless the passes ran out, or
  /// the barriers leave no room.
  double remaining_depth = 0;

  std::vector<BarrierContact> barrier_contacts = {};  ///< one for each car and barrier that met, ordered by those
};

/// Separates a whole field, from the barriers first. The first pass is `resolve_pair` on each pair; later passes move
/// positions only. From the fifth on, two cars that still overlap are pushed evenly apart along the line between them
/// until all their discs are clear. The order of the cars in `field` changes no result. If the input is refused,
/// nothing is written.
Result<FieldResult> resolve_all(std::span<Body> field, const Shape& shape, const FieldOptions& options = {});

/// `coast` for `dt` seconds and then `resolve_all`, in as many stages as keep any two cars from passing through each
/// other, up to 1000. A pair's contact is its first. If the input is refused, nothing is written.
Result<FieldResult> advance(std::span<Body> field, const Shape& shape, double dt, const FieldOptions& options = {});

}  // namespace impinge::vehicle
