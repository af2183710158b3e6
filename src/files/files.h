#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "impinge/base/function_ref.h"
#include "impinge/files/paths.h"

// Every error message from here starts with the path.

namespace impinge::detail {

/// The largest input file, and the most that an archive may unpack to. Offsets into it fit 32 bits.
inline constexpr std::uint64_t max_file_bytes = 4'000'000'000;

/// The room that a file's content comes with after its end, so that a parser can pad it without a copy.
inline constexpr std::size_t spare_file_bytes = 16;

/// All the bytes of a file or a pipe. Fails if there are more than `limit`.
Result<std::string> read_file(const std::filesystem::path& path, std::uint64_t limit = max_file_bytes);

/// As `read_file`, then `to_utf8`: for files that people type or save in an editor.
Result<std::string> read_text_file(const std::filesystem::path& path, std::uint64_t limit = max_file_bytes);

/// Makes `content` the file's content, or leaves an earlier file as it was, even if the process is killed or the disk
/// is full. It follows symbolic links, keeps the permissions and makes missing folders.
Result<> replace_file(const std::filesystem::path& path, std::string_view content);

/// Likewise, for content that depends on what the file holds now. `make` runs while other writers of the file wait, so
/// it may read the file and know that this is what it replaces. It runs again if the file was made, or changed by a
/// program that takes no lock, in the meantime. What it returns must outlive it; if that is an error, nothing changes.
Result<> update_file(const std::filesystem::path& path, FunctionRef<Result<std::string_view>()> make);

/// A path that leads to an open file, even if that has no name.
std::filesystem::path path_of_descriptor(int descriptor);

}  // namespace impinge::detail
