#pragma once

#include "workloads.h"

namespace impinge::bench {

/// Times one save and one restore, with steps between that are not timed, and checks that each replay is the same.
int run_rollback(const Options& options, Engine& engine);

}  // namespace impinge::bench
