#include <zip.h>

#include <algorithm>
#include <array>

#include "archive/zip_archive.h"
#include "files/files.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// IFC packs 5 to 20 times. Past the second figure, only an archive made to exhaust memory packs as well as the first.
constexpr std::uint64_t max_packing_ratio = 200;
constexpr std::uint64_t always_unpacked_bytes = 256'000'000;

std::string compression_name(int method) {
  static constexpr std::pair<int, const char*> names[] = {{9, "Deflate64"},  {12, "bzip2"}, {14, "LZMA"},
                                                          {93, "Zstandard"}, {95, "XZ"},    {98, "PPMd"}};
  for (const auto& [number, name] : names) {
    if (number == method) return name;
  }
  return "method " + std::to_string(method);
}

}  // namespace

Result<ZipReader> ZipReader::open(std::string_view bytes, std::uint64_t most_unpacked) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string cause =
      zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "its table of contents is missing" : zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive == nullptr) {
    zip_source_free(source);
    return Error{"byte " + std::to_string(bytes.size()) + ": the zip archive is cut short or damaged: " + cause};
  }
  ZipReader reader;
  reader.archive_.reset(archive, zip_discard);
  reader.packed_ = bytes.size();
  reader.limit_ = std::min(std::max(max_packing_ratio * reader.packed_, always_unpacked_bytes), most_unpacked);
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    const char* name = zip_get_name(archive, static_cast<zip_uint64_t>(index), 0);
    reader.names_.emplace_back(name == nullptr || file_name_of(name).starts_with("._") ? "" : name);
  }
  return reader;
}

Result<std::string> ZipReader::unpack(std::size_t index, std::uint64_t most) {
  const auto refused = [&](const std::string& cause, ErrorCode code = ErrorCode::bad_input) {
    return Error{"in " + quoted_excerpt(names_[index]) + ": " + cause, code};
  };
  zip_stat_t entry;
  if (zip_stat_index(archive_.get(), index, 0, &entry) != 0) return refused(zip_strerror(archive_.get()));
  if (entry.encryption_method != ZIP_EM_NONE) {
    return refused("it is encrypted; unpack it with its password", ErrorCode::unsupported);
  }
  if (zip_compression_method_supported(entry.comp_method, 0) == 0) {
    return refused("it is compressed with " + compression_name(entry.comp_method) +
                       ", which this build cannot unpack; unpack it, or zip it again with Deflate",
                   ErrorCode::unsupported);
  }
  if (entry.size > std::min(most, limit_ - unpacked_)) {
    return refused("it unpacks to " + std::to_string(entry.size) + " bytes, past the limit of " +
                       (entry.size > most ? std::to_string(most) + " for such a file"
                                          : std::to_string(limit_) + " for an archive of this size"),
                   ErrorCode::unsupported);
  }
  unpacked_ += entry.size;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!file) return refused(std::string("it cannot be unpacked: ") + zip_strerror(archive_.get()));

  // The stated size only caps the reading: memory is taken as the bytes really come.
  constexpr std::uint64_t usual_packing_ratio = 20;
  std::string content;
  content.reserve(std::min(entry.size, usual_packing_ratio * packed_) + spare_file_bytes);
  std::array<char, 1 << 14> block;
  while (const zip_int64_t count = zip_fread(file.get(), block.data(), block.size())) {
    if (count < 0 || content.size() + static_cast<std::size_t>(count) > entry.size) {
      const char* cause = count < 0 ? zip_file_strerror(file.get()) : "it is longer than it states";
      return refused("byte " + std::to_string(content.size()) + ": the archive is damaged: " + cause);
    }
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  return content;
}

}  // namespace impinge::detail
