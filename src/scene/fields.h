#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "impinge/base/function_ref.h"
#include "impinge/shape/shape.h"

namespace impinge {

/// What the readers of one document share.
struct Reading {
  std::filesystem::path folder;
  std::optional<Error> error;  ///< the first
  std::vector<std::string> warnings;
  std::map<std::string, std::pair<const nlohmann::json*, Shape>> shapes;  ///< by digest, so that bodies share a mesh
};

/// One JSON object, being either read or written. A format is then described once, by a function that names each field.
///
/// When reading, a missing key leaves its field as it is unless keys are required, and after an error nothing is read.
class Fields {
 public:
  explicit Fields(nlohmann::ordered_json& object);
  Fields(const nlohmann::json& object, Reading& reading, bool keys_required, std::string place = {});

  bool is_reading() const { return from_ != nullptr; }

  /// Whether the object that is being read has this key, and not as null.
  bool has(const char* key) const;

  void require(const char* key);
  void require_all_keys() { keys_required_ = true; }

  /// Records an error, if it is the first. `message` starts with a key of this object.
  void fail(const std::string& message);
  void check(const Result<>& valid);

  /// Adds a warning for each key that no call has named.
  void warn_of_unknown_keys();
  void ignore(const char* key) { named_.emplace_back(key); }

  void operator()(const char* key, bool& value);
  void operator()(const char* key, double& value);
  void operator()(const char* key, std::uint32_t& value);
  void operator()(const char* key, std::uint64_t& value);
  void operator()(const char* key, std::string& value);
  void operator()(const char* key, std::optional<double>& value);
  void operator()(const char* key, Vec3& value) { numbers(key, {&value.x, &value.y, &value.z}); }
  void operator()(const char* key, Quat& value) { numbers(key, {&value.x, &value.y, &value.z, &value.w}); }
  void operator()(const char* key, std::vector<std::uint32_t>& values);
  void operator()(const char* key, std::vector<std::string>& values);
  void operator()(const char* key, Shape& shape);

  /// A list of exactly these numbers.
  void numbers(const char* key, std::initializer_list<double*> values);
  void indices(const char* key, std::initializer_list<std::uint32_t*> values);

  /// An enumeration, by the names of its values in order.
  template <typename Enum>
  void choice(const char* key, Enum& value, std::span<const std::string_view> names) {
    value = static_cast<Enum>(choose(key, static_cast<std::size_t>(value), names));
  }

  void object(const char* key, FunctionRef<void(Fields&)> describe);

  /// A list of objects. `describe` takes the `Fields` and the item.
  template <typename Item, typename Describe>
  void list(const char* key, std::vector<Item>& items, Describe describe) {
    objects(key, items.size(), [&](Fields& fields, std::size_t index) {
      describe(fields, index < items.size() ? items[index] : items.emplace_back());
    });
  }

  /// Describes `count` objects when writing, and as many as there are when reading.
  void objects(const char* key, std::size_t count, FunctionRef<void(Fields&, std::size_t)> describe);

 private:
  /// The member to read, or null. When writing, it is always null.
  const nlohmann::json* find(const char* key);
  void expect(const std::string& key, std::string_view wanted, const nlohmann::json& found);
  std::size_t choose(const char* key, std::size_t value, std::span<const std::string_view> names);
  void descend(const std::string& key, const nlohmann::json& member, FunctionRef<void(Fields&)> describe);

  template <typename Value>
  void single(const char* key, Value& value);
  template <typename Value>
  void several(const char* key, std::vector<Value>& values);
  template <typename Value>
  void exactly(const char* key, std::initializer_list<Value*> values);

  nlohmann::ordered_json* to_ = nullptr;
  const nlohmann::json* from_ = nullptr;
  Reading* reading_ = nullptr;
  bool keys_required_ = false;
  std::string place_;  // the keys that lead here, each followed by a dot
  std::vector<std::string_view> named_;
};

/// Writes or checks the keys "format" and "version".
void describe_format(Fields& fields, const std::string& format, std::uint32_t version);

}  // namespace impinge
