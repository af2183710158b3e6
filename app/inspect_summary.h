#pragma once

#include <span>
#include <string>

#include "load/inspection.h"

namespace impinge::app {

/// What `impinge inspect` prints. `list` adds a line for each element.
std::string inspect_summary(const Model& model, std::span<const load::ElementFigures> figures, bool list);

}  // namespace impinge::app
