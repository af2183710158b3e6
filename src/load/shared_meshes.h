#pragma once

#include "impinge/base/executor.h"
#include "impinge/model/model.h"

namespace impinge::detail::load {

/// Makes elements whose meshes are the same but for a shift share one, as if their files had instanced it. It is then
/// mended and cut once. The element with the least key keeps its own, so the order of the files does not matter.
void share_equal_meshes(Model& model, const Executor& executor);

}  // namespace impinge::detail::load
