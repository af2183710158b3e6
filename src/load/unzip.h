#pragma once

#include <string>
#include <string_view>

#include "impinge/base/result.h"

namespace impinge::load {

struct ZipEntry {
  std::string name;
  std::string content;
};

/// The one `.ifc` file in a zip archive. Fails if there are none or several, or if it unpacks to more than the limit.
Result<ZipEntry> unzip_model(std::string_view archive);

}  // namespace impinge::load
