#include "scene/fields.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scene/shape_json.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

constexpr std::size_t max_warnings = 20;

void take_value(const JsonPlace& from, bool& value) { value = from.flag_or(value); }
void take_value(const JsonPlace& from, double& value) { value = from.number(); }
void take_value(const JsonPlace& from, std::uint64_t& value) { value = from.whole_number(UINT64_MAX); }
void take_value(const JsonPlace& from, std::uint32_t& value) { value = static_cast<std::uint32_t>(from.count()); }
void take_value(const JsonPlace& from, std::string& value) { value = from.text(); }

template <typename Value>
void take_value(const JsonPlace& from, std::vector<Value>& values) {
  values.resize(from.size());
  for (std::size_t i = 0; i < values.size(); ++i) take_value(from.item(i), values[i]);
}

/// Of a shape that has been read, so that any other key gets its warning.
void name_keys_of_shape(Fields& shape) {
  std::string type;
  shape("type", type);
  for (const char* key : keys_of_shape(type)) shape.ignore(key);
  if (type != "compound") return;
  shape.objects("children", 0, [](Fields& child, std::size_t) {
    for (const char* key : {"position", "rotation", "friction", "restitution"}) child.ignore(key);
    child.object("shape", [](Fields& inner) { name_keys_of_shape(inner); });
  });
}

}  // namespace

Fields::Fields(nlohmann::ordered_json& object) : to_(&object) { object = nlohmann::ordered_json::object(); }

Fields::Fields(JsonPlace object, Reading& reading, bool keys_required)
    : from_(std::move(object)), reading_(&reading), keys_required_(keys_required) {
  from_.expect(from_.is_object(), "an object");
}

void Fields::require(const char* key) const {
  if (is_reading() && !has(key)) from_[key].refuse("is missing");
}

void Fields::fail(const std::string& message) const {
  if (!is_reading()) return;
  const std::string place = from_.path();
  throw Failure({place.empty() ? message : place + '.' + message});
}

void Fields::check(const Result<>& valid) const {
  if (!valid) fail(valid.error().message);
}

void Fields::warn_of_unknown_keys() {
  if (!is_reading()) return;
  for (const auto& [key, value] : from_.value().get_ref<const nlohmann::ordered_json::object_t&>()) {
    if (reading_->warnings.size() >= max_warnings || std::count(named_.begin(), named_.end(), key) != 0) continue;
    const std::string place = from_.path();
    reading_->warnings.push_back((place.empty() ? "" : place + ": ") + "the key " + quoted_excerpt(key) +
                                 " is unknown, and was ignored");
  }
}

JsonPlace Fields::find(const char* key) {
  if (!is_reading()) return {};
  named_.emplace_back(key);
  JsonPlace member = from_[key];
  if (keys_required_ && !member) require(key);
  return member;
}

template <typename Value>
void Fields::single(const char* key, Value& value) {
  if (to_ != nullptr) (*to_)[key] = value;
  if (const JsonPlace member = find(key)) take_value(member, value);
}

template <typename Value>
void Fields::exactly(const char* key, std::initializer_list<Value*> values) {
  if (has(key)) from_[key].expect_numbers(values.size());
  std::vector<Value> held;
  for (const Value* value : values) held.push_back(*value);
  single(key, held);
  for (std::size_t i = 0; i < held.size(); ++i) *values.begin()[i] = held[i];
}

void Fields::operator()(const char* key, bool& value) { single(key, value); }
void Fields::operator()(const char* key, double& value) { single(key, value); }
void Fields::operator()(const char* key, std::uint32_t& value) { single(key, value); }
void Fields::operator()(const char* key, std::uint64_t& value) { single(key, value); }
void Fields::operator()(const char* key, std::string& value) { single(key, value); }
void Fields::operator()(const char* key, std::vector<std::uint32_t>& values) { single(key, values); }
void Fields::operator()(const char* key, std::vector<std::string>& values) { single(key, values); }
void Fields::operator()(const char* key, std::vector<double>& values) { single(key, values); }
void Fields::numbers(const char* key, std::initializer_list<double*> values) { exactly(key, values); }
void Fields::indices(const char* key, std::initializer_list<std::uint32_t*> values) { exactly(key, values); }

void Fields::operator()(const char* key, std::optional<double>& value) {
  ignore(key);
  if (has(key)) value = 0;
  if (value) single(key, *value);
}

void Fields::operator()(const char* key, std::optional<std::string>& value) {
  if (to_ != nullptr) (*to_)[key] = nullptr;
  if_set(key, value, [&](std::string& text) { single(key, text); });
}

void Fields::operator()(const char* key, Mat3& value) {
  const Mat3 rows = transposed(value);
  for (std::size_t i = 0; to_ != nullptr && i < 3; ++i) (*to_)[key].push_back({rows[i].x, rows[i].y, rows[i].z});
  const JsonPlace member = find(key);
  if (!member) return;
  member.expect(member.is_list() && member.size() == 3, "three numbers, or three rows of three");
  const auto row = [&](std::size_t i) { return member.item(i).point(); };
  value = member.item(0).is_list() ? transposed({row(0), row(1), row(2)}) : Mat3::diagonal(member.point());
}

void Fields::operator()(const char* key, Shape& shape) {
  if (to_ != nullptr) (*to_)[key] = shape_to_json(shape);
  const JsonPlace member = find(key);
  if (!member) return;
  shape = shape_from_json(member, reading_->folder, reading_->shapes);
  descend(member, [](Fields& inner) { name_keys_of_shape(inner); });
}

JsonPlace Fields::raw(const char* key, const nlohmann::ordered_json& value) {
  if (to_ != nullptr && !value.is_null()) (*to_)[key] = value;
  return find(key);
}

std::size_t Fields::choose(const char* key, std::size_t value, std::span<const std::string_view> names) {
  // A state that was filled by hand can hold any number. Reading will refuse it.
  std::string name = value < names.size() ? std::string(names[value]) : std::to_string(value);
  single(key, name);
  if (!has(key)) return value;
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) from_[key].expect(false, one_of(std::vector<std::string>(names.begin(), names.end())));
  return static_cast<std::size_t>(found - names.begin());
}

void Fields::descend(const JsonPlace& member, FunctionRef<void(Fields&)> describe) {
  Fields inner(member, *reading_, keys_required_);
  describe(inner);
  inner.warn_of_unknown_keys();
}

void Fields::object(const char* key, FunctionRef<void(Fields&)> describe) {
  if (to_ != nullptr) {
    Fields inner((*to_)[key]);
    describe(inner);
  }
  if (const JsonPlace member = find(key)) descend(member, describe);
}

void Fields::objects(const char* key, std::size_t count, FunctionRef<void(Fields&, std::size_t)> describe) {
  if (to_ != nullptr) {
    nlohmann::ordered_json& items = (*to_)[key] = nlohmann::ordered_json::array();
    for (std::size_t i = 0; i < count; ++i) {
      Fields inner(items.emplace_back());
      describe(inner, i);
    }
  }
  const JsonPlace member = find(key);
  for (std::size_t i = 0; i < member.size(); ++i) descend(member.item(i), [&](Fields& inner) { describe(inner, i); });
}

void describe_format(Fields& fields, const std::string& format, std::uint32_t version) {
  std::string given_format = format;
  fields("format", given_format);
  if (given_format != format) fields.fail("format: must be \"" + format + "\", not " + quoted_excerpt(given_format));
  std::uint32_t given_version = version;
  fields("version", given_version);
  if (given_version == 0 || given_version > version) {
    fields.fail("version: this program reads version " + std::to_string(version) + ", not " +
                std::to_string(given_version));
  }
}

}  // namespace impinge::detail
