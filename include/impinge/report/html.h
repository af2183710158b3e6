#pragma once

#include <string>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge {

/// How much of the model a page gives away.
struct HtmlOptions {
  /// Puts in the exact shape of every element. Otherwise the page holds the elements of the report's clashes and fixes,
  /// and what lies close around each clash, and of the rest only a coarse outline with no names.
  bool whole_model = false;
};

/// One HTML file that works offline: `report`, which must come from `model`, beside a 3D view.
Result<std::string> to_html(const Report& report, const Model& model, const Executor& executor = {},
                            const HtmlOptions& options = {});

}  // namespace impinge
