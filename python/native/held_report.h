#pragma once

#include <memory>

#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge::python {

/// A report with the model that it came from, which its pictures need. Neither changes once Python has them.
struct HeldReport {
  Report report;
  std::shared_ptr<const Model> model;
};

}  // namespace impinge::python
