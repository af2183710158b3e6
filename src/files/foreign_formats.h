#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace impinge::detail {

/// Whether `bytes` start as a STEP file does, such as an IFC model.
bool looks_like_step(std::string_view bytes);

bool looks_like_zip(std::string_view bytes);

/// If the file is empty, or is something that is often given in place of a model, says what it is and what to do.
/// `extension` is in lower case, with its dot.
std::optional<std::string> explain_foreign_format(std::string_view bytes, std::string_view extension);

}  // namespace impinge::detail
