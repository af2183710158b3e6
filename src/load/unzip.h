#pragma once

#include <string_view>

#include "archive/zip_archive.h"
#include "impinge/base/result.h"

namespace impinge::detail::load {

/// The one `.ifc` file in a zip archive. Fails if there are none or several, or if it unpacks to more than the limit.
Result<ZipEntry> unzip_model(std::string_view archive);

}  // namespace impinge::detail::load
