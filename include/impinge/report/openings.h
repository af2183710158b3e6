#pragma once

#include <string>

#include "impinge/clash/openings.h"

// A schedule of openings as files. `model` is always the one that the schedule was made from.
namespace impinge {

/// The format "impinge-openings", version 1, which docs/openings.md describes.
std::string to_json(const OpeningSchedule& schedule);

/// A row for each opening, with text made safe as for a report.
std::string to_csv(const OpeningSchedule& schedule);

/// The bytes of a workbook with those rows, and with what was not checked.
Result<std::string> to_xlsx(const OpeningSchedule& schedule);

/// A model with a provision for a void for each opening that is missing or too small. It has the coordinates and the
/// map conversion of the file that has the most of their hosts.
std::string to_ifc(const OpeningSchedule& schedule, const Model& model);

/// A report with a group for each opening, for `to_bcf` and `to_html`. Those that are provided count as approved.
Report to_report(const OpeningSchedule& schedule, const Model& model, const Executor& executor = {});

}  // namespace impinge
