#pragma once

#include "impinge/load/load.h"

namespace CLI {
class App;
}

namespace impinge::app {

/// Adds `--align auto|local|map`.
void add_align_flag(CLI::App& command, Alignment& alignment);

}  // namespace impinge::app
