#include "load/unzip.h"

#include <zip.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "files/files.h"
#include "text/characters.h"

namespace impinge::load {
namespace {

using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// IFC packs 5 to 20 times. Past the second figure, only an archive made to exhaust memory packs as well as the first.
constexpr std::uint64_t max_packing_ratio = 200;
constexpr std::uint64_t always_unpacked_bytes = 256'000'000;

Result<ZipArchive> open_archive(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string cause =
      zip_error_code_zip(&error) == ZIP_ER_NOZIP ? "its table of contents is missing" : zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive != nullptr) return ZipArchive(archive, zip_discard);
  zip_source_free(source);
  return Error{"byte " + std::to_string(bytes.size()) + ": the zip archive is cut short or damaged: " + cause};
}

Result<zip_stat_t> find_model(zip_t* archive) {
  std::vector<zip_stat_t> models;
  bool has_xml = false;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
    zip_stat_t entry;
    if (zip_stat_index(archive, static_cast<zip_uint64_t>(index), 0, &entry) != 0 || entry.name == nullptr) continue;
    const std::filesystem::path name = entry.name;
    // macOS packs a file of attributes beside each file.
    if (name.filename().string().starts_with("._")) continue;
    if (lower_extension(name) == ".ifc") models.push_back(entry);
    has_xml = has_xml || lower_extension(name) == ".ifcxml";
  }
  if (models.size() == 1) return models.front();
  if (models.empty()) {
    return Error{has_xml ? "the archive holds ifcXML; export the model as a plain .ifc file"
                         : "the archive holds no .ifc file"};
  }
  return Error{"the archive holds " + std::to_string(models.size()) + " models (" + quoted_excerpt(models[0].name) +
                   ", " + quoted_excerpt(models[1].name) + (models.size() > 2 ? ", ..." : "") +
                   "); unpack it and give each file",
               ErrorCode::unsupported};
}

std::string compression_name(int method) {
  static constexpr std::pair<int, const char*> names[] = {{9, "Deflate64"},  {12, "bzip2"}, {14, "LZMA"},
                                                          {93, "Zstandard"}, {95, "XZ"},    {98, "PPMd"}};
  for (const auto& [number, name] : names) {
    if (number == method) return name;
  }
  return "method " + std::to_string(method);
}

Result<std::string> unpack(zip_t* archive, const zip_stat_t& entry, std::uint64_t archive_bytes) {
  if (entry.encryption_method != ZIP_EM_NONE)
    return Error{"it is encrypted; unpack it with its password", ErrorCode::unsupported};
  if (zip_compression_method_supported(entry.comp_method, 0) == 0) {
    return Error{"it is compressed with " + compression_name(entry.comp_method) +
                     ", which this build cannot unpack; unpack it, or zip it again with Deflate",
                 ErrorCode::unsupported};
  }
  const std::uint64_t limit = std::clamp(max_packing_ratio * archive_bytes, always_unpacked_bytes, max_file_bytes);
  if (entry.size > limit) {
    return Error{"it unpacks to " + std::to_string(entry.size) + " bytes, past the limit of " + std::to_string(limit) +
                     " for an archive of this size",
                 ErrorCode::unsupported};
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, entry.index, 0), zip_fclose);
  if (!file) return Error{std::string("it cannot be unpacked: ") + zip_strerror(archive)};

  // The stated size only caps the reading: memory is taken as the bytes really come.
  constexpr std::uint64_t usual_packing_ratio = 20;
  std::string content;
  content.reserve(std::min(entry.size, usual_packing_ratio * archive_bytes) + spare_file_bytes);
  std::vector<char> block(1 << 16);
  while (const zip_int64_t count = zip_fread(file.get(), block.data(), block.size())) {
    if (count < 0 || content.size() + static_cast<std::size_t>(count) > entry.size) {
      const char* cause = count < 0 ? zip_file_strerror(file.get()) : "it is longer than it states";
      return Error{"byte " + std::to_string(content.size()) + ": the archive is damaged: " + cause};
    }
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  return content;
}

}  // namespace

Result<ZipEntry> unzip_model(std::string_view archive) {
  const Result<ZipArchive> opened = open_archive(archive);
  if (!opened) return opened.error();
  const Result<zip_stat_t> entry = find_model(opened->get());
  if (!entry) return entry.error();
  Result<std::string> content = unpack(opened->get(), *entry, archive.size());
  if (!content)
    return Error{"in " + quoted_excerpt(entry->name) + ": " + content.error().message, content.error().code};
  return ZipEntry{entry->name, std::move(*content)};
}

}  // namespace impinge::load
