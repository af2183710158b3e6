#pragma once

#include <string>

#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge::detail {

/// The storeys, grids and rooms of a model, which it borrows. Any thread may ask.
class Places {
 public:
  explicit Places(const Model& model) : model_(model) {}

  Location locate(const Clash& clash) const;

  /// The tag of the next grid line that a level, unit `direction` from `point` meets nearly square on; or empty.
  std::string grid_toward(const Vec3& point, const Vec3& direction) const;

 private:
  [[maybe_unused]] const Model& model_;
};

}  // namespace impinge::detail
