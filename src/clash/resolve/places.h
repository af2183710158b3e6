#pragma once

#include <string>
#include <vector>

#include "impinge/clash/issue.h"
#include "impinge/model/model.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// The storey that a height is in, which is the lowest for all below it. Null if the model has none.
const Storey* storey_at(const Model& model, double height);

/// The storeys, grids and rooms of a model, which it borrows. Any thread may ask.
class Places {
 public:
  explicit Places(const Model& model);

  Location locate(const Vec3& point) const;

  /// The tag of the next grid line that a level, unit `direction` from `point` meets nearly square on; or empty.
  std::string grid_toward(const Vec3& point, const Vec3& direction) const;

 private:
  std::string crossing_near(const Vec3& point) const;

  /// The room that holds the point, or else the nearest whose top is up to `drop` metres below it.
  const Element* room_at(const Vec3& point, double drop = 0) const;
  const Element* room_near(const Vec3& point) const;

  const Model& model_;
  BoxTree rooms_;
  std::vector<std::size_t> rooms_of_source_;  ///< how many each has
};

}  // namespace impinge::detail
