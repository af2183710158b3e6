#include "impinge/base/executor.h"

namespace impinge {

void Executor::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
  for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace impinge
