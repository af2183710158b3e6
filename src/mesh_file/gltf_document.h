#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/json_place.h"

namespace impinge::detail::mesh_file {

/// A glTF or GLB file's JSON and buffers. It borrows the file's bytes, and throws `Failure`.
class GltfDocument {
 public:
  GltfDocument(std::string_view bytes, std::filesystem::path folder);

  JsonPlace operator[](const char* key) const { return root_[key]; }

  /// The numbers of the accessor that `reference` names, which must have `width` of them to an item. All are finite.
  std::vector<double> read_accessor(const JsonPlace& reference, std::size_t width);

  /// Counts numbers that are about to be made. A small file can use one accessor without end, so there is a limit.
  void spend(std::size_t numbers, const JsonPlace& cause);

 private:
  std::string_view buffer(const JsonPlace& reference);
  std::string load_buffer(const JsonPlace& uri) const;

  /// `count` items of `width` numbers from the buffer view that `source` names. `format` gives their component type.
  std::vector<double> read_view(const JsonPlace& source, const JsonPlace& format, std::size_t count, std::size_t width);

  JsonPlace root_;
  std::filesystem::path folder_;
  std::optional<std::string_view> binary_chunk_;
  std::map<std::size_t, std::string> loaded_buffers_;
  std::size_t input_bytes_;
  std::size_t spent_ = 0;
};

}  // namespace impinge::detail::mesh_file
