#pragma once

#include <memory>

#include "convert.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"
#include "impinge/report/bcf.h"

namespace impinge::python {

/// A report with the model that it came from, which its pictures need. Neither changes once Python has them.
struct HeldReport {
  Report report;
  std::shared_ptr<const Model> model;
};

inline BcfOptions to_bcf_options(Object bcf_version) {
  const std::string version = to_text(bcf_version, "bcf_version");
  if (version != "2.1" && version != "3.0") raise({R"(bcf_version must be "2.1" or "3.0")"});
  return {version == "2.1" ? BcfVersion::v2_1 : BcfVersion::v3_0};
}

}  // namespace impinge::python
