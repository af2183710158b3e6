#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"

namespace impinge::mesh_file {

/// A value in a glTF file's JSON, or the absence of one, with the path by which a message names it. Asking it for
/// what it is not throws `Failure`.
class GltfValue {
 public:
  GltfValue(const nlohmann::json* value, std::string path) : value_(value), path_(std::move(path)) {}

  explicit operator bool() const { return value_ != nullptr; }

  /// A member of this object, which may be absent; so are the members of what is absent.
  GltfValue operator[](const char* key) const;

  /// The length of this array; 0 if it is absent.
  std::size_t size() const;
  GltfValue item(std::size_t index) const;

  /// The item of this array that `reference` holds the index of.
  GltfValue item(const GltfValue& reference) const;

  /// A whole number that is not negative, and small enough to multiply by a stride.
  std::size_t count() const;
  std::size_t count_or(std::size_t fallback) const { return *this ? count() : fallback; }
  double number() const;
  bool flag() const;
  std::string text() const;

  /// Overwrites `numbers` with this array, which must be as long, unless it is absent.
  void read_numbers(std::span<double> numbers) const;

  [[noreturn]] void refuse(const std::string& cause, ErrorCode code = ErrorCode::bad_input) const;

 private:
  const nlohmann::json* value_;
  std::string path_;
};

/// A glTF or GLB file's JSON and buffers. It borrows the file's bytes, and throws `Failure`.
class GltfDocument {
 public:
  GltfDocument(std::string_view bytes, std::filesystem::path folder);

  GltfValue operator[](const char* key) const { return GltfValue(&json_, "")[key]; }

  /// The numbers of the accessor that `reference` names, which must have `width` of them to an item. All are finite.
  std::vector<double> read_accessor(const GltfValue& reference, std::size_t width);

  /// Counts numbers that are about to be made. A small file can use one accessor without end, so there is a limit.
  void spend(std::size_t numbers, const GltfValue& cause);

 private:
  std::string_view buffer(const GltfValue& reference);
  std::string load_buffer(const GltfValue& uri) const;

  /// `count` items of `width` numbers from the buffer view that `source` names. `format` gives their component type.
  std::vector<double> read_view(const GltfValue& source, const GltfValue& format, std::size_t count, std::size_t width);

  nlohmann::json json_;
  std::filesystem::path folder_;
  std::optional<std::string_view> binary_chunk_;
  std::map<std::size_t, std::string> loaded_buffers_;
  std::size_t input_bytes_;
  std::size_t spent_ = 0;
};

}  // namespace impinge::mesh_file
