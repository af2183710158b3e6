#pragma once

#include <vector>

#include "impinge/base/executor.h"
#include "impinge/model/model.h"

namespace impinge {

/// The discipline that a check gives each of `model.elements`.
std::vector<Discipline> disciplines_of(const Model& model, const Executor& executor = {});

}  // namespace impinge
