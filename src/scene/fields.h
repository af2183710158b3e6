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
#include "json/json_place.h"

namespace impinge::detail {

/// What the readers of one document share.
struct Reading {
  std::filesystem::path folder;
  std::vector<std::string> warnings;
  std::map<std::string, Shape> shapes;  ///< by their JSON, so that bodies share a mesh
};

/// One JSON object, being either read or written. A format is then described once, by a function that names each field.
///
/// When reading, a missing key leaves its field as it is unless keys are required, and a fault throws a `Failure`.
class Fields {
 public:
  explicit Fields(nlohmann::ordered_json& object);
  Fields(JsonPlace object, Reading& reading, bool keys_required);

  bool is_reading() const { return reading_ != nullptr; }

  /// Whether the object that is being read has this key, and not as null.
  bool has(const char* key) const { return is_reading() && from_[key]; }

  void require(const char* key) const;
  void require_all_keys() { keys_required_ = true; }

  /// Refuses the object, if it is being read. `message` starts with a key of this object.
  void fail(const std::string& message) const;
  void check(const Result<>& valid) const;

  /// Adds a warning for each key that no call has named.
  void warn_of_unknown_keys();
  void ignore(const char* key) { named_.emplace_back(key); }

  void operator()(const char* key, bool& value);
  void operator()(const char* key, double& value);
  void operator()(const char* key, std::uint32_t& value);
  void operator()(const char* key, std::uint64_t& value);
  void operator()(const char* key, std::string& value);
  void operator()(const char* key, std::optional<double>& value);
  void operator()(const char* key, std::optional<std::string>& value);  ///< it is written as null if empty
  void operator()(const char* key, Mat3& value);  ///< three rows, or for reading the diagonal alone
  void operator()(const char* key, std::vector<double>& values);
  void operator()(const char* key, Vec3& value) { numbers(key, {&value.x, &value.y, &value.z}); }
  void operator()(const char* key, Quat& value) { numbers(key, {&value.x, &value.y, &value.z, &value.w}); }
  void operator()(const char* key, std::vector<std::uint32_t>& values);
  void operator()(const char* key, std::vector<std::string>& values);
  void operator()(const char* key, Shape& shape);

  /// Whether to describe a key that may always be left out. It is written if `is_set`.
  bool wants(const char* key, bool is_set) {
    ignore(key);
    return is_reading() ? has(key) : is_set;
  }

  /// A key that is left out while it has the default value.
  template <typename Value>
  void unless_default(const char* key, Value& value) {
    if (wants(key, value != Value{})) (*this)(key, value);
  }

  /// A key that is left out while it is empty. `describe` takes the value.
  template <typename Value>
  void if_set(const char* key, std::optional<Value>& value, auto describe) {
    if (wants(key, value.has_value())) describe(value ? *value : value.emplace());
  }

  /// A value of any form. Writes `value` unless it is null, and gives what there is to read.
  JsonPlace raw(const char* key, const nlohmann::ordered_json& value);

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
  /// The member to read, which when writing is always absent.
  JsonPlace find(const char* key);
  std::size_t choose(const char* key, std::size_t value, std::span<const std::string_view> names);
  void descend(const JsonPlace& member, FunctionRef<void(Fields&)> describe);

  template <typename Value>
  void single(const char* key, Value& value);
  template <typename Value>
  void exactly(const char* key, std::initializer_list<Value*> values);

  nlohmann::ordered_json* to_ = nullptr;
  JsonPlace from_;
  Reading* reading_ = nullptr;
  bool keys_required_ = false;
  std::vector<std::string_view> named_;
};

/// Writes or checks the keys "format" and "version".
void describe_format(Fields& fields, const std::string& format, std::uint32_t version);

}  // namespace impinge::detail
