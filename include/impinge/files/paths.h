#pragma once

#include <filesystem>
#include <string>

#include "impinge/base/result.h"

namespace impinge {

/// The extension with its dot, in lower case: `.ifc`. It is what picks a file's format.
std::string lower_extension(const std::filesystem::path& path);

/// Whether two paths lead to one file, or would once it exists.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// `error` with the file's name before its message.
Error in_file(const std::filesystem::path& path, const Error& error);

}  // namespace impinge
