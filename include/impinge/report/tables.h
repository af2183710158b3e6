#pragma once

#include <string>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge {

/// A heading and a row for each clash, in UTF-8 with a byte-order mark. Text that a spreadsheet would run as a formula
/// gets a leading apostrophe, and so does such a part of it after a semicolon, a tab or a line break.
std::string to_csv(const Report& report);

/// The bytes of a workbook, with sheets for the clashes, the groups, what is gone and what was not checked.
Result<std::string> to_xlsx(const Report& report);

}  // namespace impinge
