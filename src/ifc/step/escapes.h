#pragma once

#include <string>
#include <string_view>

namespace impinge::detail::spf {

/// What stands between a string's apostrophes, as valid UTF-8. Raw UTF-8 and Latin-1 are both accepted, and a
/// backslash that starts no escape is kept, as in the Windows paths that exporters write.
std::string resolve_escapes(std::string_view written);

}  // namespace impinge::detail::spf
