#pragma once

#include <vector>

#include "impinge/shape/shape.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

struct CompoundData {
  std::vector<CompoundChild> children;
  std::vector<CompoundPart> parts;  ///< their quaternions have unit length
  BoxTree tree;                     ///< of the parts
};

}  // namespace impinge::detail
