#include "archive/zip_archive.h"

#include <zip.h>

#include <memory>

namespace impinge::detail {
namespace {

bool add_zip_entry(zip_t* archive, const ZipEntry& entry) {
  const bool is_folder = entry.name.ends_with('/');
  zip_int64_t index = -1;
  if (is_folder) {
    index = zip_dir_add(archive, entry.name.c_str(), ZIP_FL_ENC_UTF_8);
  } else if (zip_source_t* source = zip_source_buffer(archive, entry.content.data(), entry.content.size(), 0)) {
    index = zip_file_add(archive, entry.name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) zip_source_free(source);
  }
  if (index < 0) return false;
  const auto place = static_cast<zip_uint64_t>(index);
  // Left alone, the library would unpack files that anyone may write to.
  const zip_uint32_t mode = is_folder ? 040755 : 0100644;
  const bool packed_already = is_folder || entry.name.ends_with(".png");
  return zip_file_set_external_attributes(archive, place, 0, ZIP_OPSYS_UNIX, mode << 16) == 0 &&
         zip_set_file_compression(archive, place, packed_already ? ZIP_CM_STORE : ZIP_CM_DEFLATE,
                                  packed_already ? 0 : 6) == 0;
}

Error zip_failure(zip_error_t* error) {
  return {std::string("the archive failed: ") + zip_error_strerror(error), ErrorCode::io};
}

}  // namespace

Result<std::string> to_zip(const std::vector<ZipEntry>& entries) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_t* archive = memory ? zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr) : nullptr;
  if (archive == nullptr) return Error{"the archive failed: out of memory", ErrorCode::io};
  // The archive frees its source when it closes, and the bytes are read after that.
  zip_source_keep(memory.get());
  bool added = true;
  for (const ZipEntry& entry : entries) added = added && add_zip_entry(archive, entry);
  if (!added || zip_close(archive) != 0) {
    const Error error = zip_failure(zip_get_error(archive));
    zip_discard(archive);
    return error;
  }
  zip_stat_t status;
  if (zip_source_stat(memory.get(), &status) != 0 || zip_source_open(memory.get()) != 0) {
    return zip_failure(zip_source_error(memory.get()));
  }
  std::string bytes(status.size, '\0');
  const zip_int64_t read = zip_source_read(memory.get(), bytes.data(), bytes.size());
  zip_source_close(memory.get());
  if (read != static_cast<zip_int64_t>(bytes.size())) return zip_failure(zip_source_error(memory.get()));
  return bytes;
}

}  // namespace impinge::detail
