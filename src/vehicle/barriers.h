#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "spatial/box_tree.h"
#include "vehicle/car.h"

namespace impinge::vehicle::detail {

struct BarrierData {
  std::vector<std::vector<Vec2>> polylines;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> segments;  ///< the polyline, and the point at which it starts
  BoxTree tree;                                                   ///< of the segments
};

/// Moves cars without letting one cross a barrier, and notes each car's first contact with each.
class Marshal {
 public:
  explicit Marshal(const FieldOptions& options) : data_(options.barriers.data()), restitution_(options.restitution) {}

  bool has_barriers() const { return data_ != nullptr; }

  /// Pushes the car clear of the barriers. With `knocks` they also change its lateral speed. Returns the overlap left.
  double clear(Car& car, bool knocks);

  /// Moves the car at its velocity, which the barriers that it meets on the way change.
  void coast(Car& car, double dt);

  /// Moves the car as far by `move` as the barriers let it, sliding along them.
  void shift(Car& car, const Vec2& move);

  /// Whether the car may meet a barrier in this move.
  bool is_near(const Car& car, const Vec2& move) const;

  double overlap(const Car& car) const;
  std::vector<BarrierContact> contacts() const;

 private:
  std::optional<BarrierContact> deepest(const Car& car) const;
  bool try_move(Car& car, const Vec2& move, bool knocks);

  const BarrierData* data_;
  double restitution_;
  std::map<std::pair<std::size_t, std::size_t>, BarrierContact> first_contacts_;
};

}  // namespace impinge::vehicle::detail
