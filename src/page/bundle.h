#pragma once

#include <string>

// The page of viewer/, which the build bundles and compiles in.

namespace impinge::detail {

std::string viewer_style();
std::string viewer_script();

}  // namespace impinge::detail
