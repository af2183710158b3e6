#pragma once

#include <optional>
#include <string>
#include <string_view>

// Base64 as in RFC 4648, with the standard alphabet.
namespace impinge::detail {

/// On one line, and padded.
std::string to_base64(std::string_view bytes);

/// Empty if `text` is not base64. It may be broken into lines, and may lack its padding.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace impinge::detail
