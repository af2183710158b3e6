#pragma once

#include <string>
#include <vector>

#include "impinge/report/bcf.h"

namespace impinge::detail::bcf {

/// The bytes of an archive that is valid in `options.version`, whatever the topics hold. Where the schema needs an
/// author that a topic lacks, it is that of `options`.
Result<std::string> to_archive(const std::vector<Topic>& topics, const BcfOptions& options);

}  // namespace impinge::detail::bcf
