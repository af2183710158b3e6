#pragma once

#include <string>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge {

/// The part of `report` that passes `filters`, to hand to one reader. A warning in it says that it is a part.
///
/// A filter is "KEY=VALUE" with the key `assignee`, `severity`, `rule`, `storey`, `state`, `decision` or `issue`; case
/// does not matter. A clash must have one of the values of each key that is given. "top=N" then keeps the first N
/// groups. Fails on another key, or on a value that the key cannot have.
Result<Report> narrowed(const Report& report, const std::vector<std::string>& filters);

}  // namespace impinge
