#pragma once

#include <string>
#include <vector>

#include "impinge/base/result.h"

namespace impinge {

struct ZipEntry {
  std::string name;  ///< a folder's ends in a slash
  std::string content;
};

/// The bytes of a zip archive with the entries in this order.
Result<std::string> to_zip(const std::vector<ZipEntry>& entries);

}  // namespace impinge
