#include "load/unzip.h"

#include <vector>

#include "files/files.h"
#include "text/characters.h"

namespace impinge::detail::load {

Result<ZipEntry> unzip_model(std::string_view archive) {
  Result<ZipReader> reader = ZipReader::open(archive, max_file_bytes);
  if (!reader) return reader.error();
  const std::vector<std::string_view>& names = reader->names();
  std::vector<std::size_t> models;
  bool has_xml = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (lower_extension(names[i]) == ".ifc") models.push_back(i);
    has_xml = has_xml || lower_extension(names[i]) == ".ifcxml";
  }
  if (models.empty()) {
    return Error{has_xml ? "the archive holds ifcXML; export the model as a plain .ifc file"
                         : "the archive holds no .ifc file"};
  }
  if (models.size() > 1) {
    return Error{"the archive holds " + std::to_string(models.size()) + " models (" + quoted_excerpt(names[models[0]]) +
                     ", " + quoted_excerpt(names[models[1]]) + (models.size() > 2 ? ", ..." : "") +
                     "); unpack it and give each file",
                 ErrorCode::unsupported};
  }
  Result<std::string> content = reader->unpack(models[0]);
  if (!content) return content.error();
  return ZipEntry{std::string(names[models[0]]), std::move(*content)};
}

}  // namespace impinge::detail::load
