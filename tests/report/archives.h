#pragma once

#include <zip.h>

#include <map>
#include <string>

namespace impinge::testing {

/// The entries of a zip archive by name; none if it is broken.
inline std::map<std::string, std::string> unzipped(const std::string& bytes) {
  std::map<std::string, std::string> entries;
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (archive == nullptr) {
    zip_source_free(source);
    return entries;
  }
  zip_stat_t status;
  for (zip_uint64_t i = 0; zip_stat_index(archive, i, 0, &status) == 0; ++i) {
    std::string& content = entries[status.name] = std::string(status.size, '\0');
    zip_file_t* file = zip_fopen_index(archive, i, 0);
    zip_fread(file, content.data(), content.size());
    zip_fclose(file);
  }
  zip_discard(archive);
  return entries;
}

}  // namespace impinge::testing
