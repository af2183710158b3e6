#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/result.h"

struct zip;

namespace impinge::detail {

struct ZipEntry {
  std::string name;  ///< a folder's ends in a slash
  std::string content;
};

/// The bytes of a zip archive with the entries in this order.
Result<std::string> to_zip(const std::vector<ZipEntry>& entries);

/// Unpacks entries of a zip archive into memory, up to a limit on their sum.
class ZipReader {
 public:
  /// It borrows `bytes`. The limit is 200 times their size, but at least 256 MB and at most `most_unpacked`.
  static Result<ZipReader> open(std::string_view bytes, std::uint64_t most_unpacked);

  /// Of every entry, in order. The attribute files that macOS packs beside each file have an empty name.
  const std::vector<std::string_view>& names() const { return names_; }

  /// The content of an entry, of at most `most` bytes. It counts towards the limit each time. An error names the entry.
  Result<std::string> unpack(std::size_t index, std::uint64_t most = UINT64_MAX);

 private:
  std::shared_ptr<zip> archive_;
  std::vector<std::string_view> names_;
  std::uint64_t packed_ = 0;
  std::uint64_t limit_ = 0;
  std::uint64_t unpacked_ = 0;
};

}  // namespace impinge::detail
