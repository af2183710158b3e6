#pragma once

#include <string>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge {

enum class BcfVersion { v2_1, v3_0 };

struct BcfOptions {
  BcfVersion version = BcfVersion::v2_1;
  std::string author = "Impinge";
  std::string time;  ///< the topics' date in UTC, as "2026-03-01T09:30:00Z"; empty means now
};

/// The bytes of a BCF archive with one topic for each group. `report` must come from checking `model`.
Result<std::string> to_bcf(const Report& report, const Model& model, const BcfOptions& options = {},
                           const Executor& executor = {});

}  // namespace impinge
