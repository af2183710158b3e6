#pragma once

#include <string>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge {

/// One HTML file that works offline: the report beside a 3D view. It holds the shape of every element of `model`, from
/// which `report` must come.
Result<std::string> to_html(const Report& report, const Model& model, const Executor& executor = {});

}  // namespace impinge
