#include "scene/fields.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "scene/json_text.h"
#include "scene/shape_json.h"
#include "text/characters.h"

namespace impinge {
namespace {

constexpr std::size_t max_warnings = 20;

// Each gives null if it took the value, and otherwise what it wanted.

const char* take_value(const nlohmann::json& from, bool& value) {
  if (!from.is_boolean()) return "true or false";
  value = from.get<bool>();
  return nullptr;
}

const char* take_value(const nlohmann::json& from, double& value) {
  if (!from.is_number()) return "a number";
  value = from.get<double>();
  return nullptr;
}

const char* take_value(const nlohmann::json& from, std::uint64_t& value) {
  const double number = from.is_number() ? from.get<double>() : -1;
  const bool is_whole = number >= 0 && number <= 0x1p53 && number == std::floor(number);
  if (!from.is_number_unsigned() && !is_whole) return "a whole number that is not negative";
  value = from.get<std::uint64_t>();
  return nullptr;
}

const char* take_value(const nlohmann::json& from, std::uint32_t& value) {
  std::uint64_t wide = 0;
  if (take_value(from, wide) != nullptr || wide > std::numeric_limits<std::uint32_t>::max()) {
    return "a whole number from 0 to 4294967295";
  }
  value = static_cast<std::uint32_t>(wide);
  return nullptr;
}

const char* take_value(const nlohmann::json& from, std::string& value) {
  if (!from.is_string()) return "text";
  value = from.get<std::string>();
  return nullptr;
}

std::string with_index(const char* key, std::size_t index) { return key + ('[' + std::to_string(index) + ']'); }

}  // namespace

Fields::Fields(nlohmann::ordered_json& object) : to_(&object) { object = nlohmann::ordered_json::object(); }

Fields::Fields(const nlohmann::json& object, Reading& reading, bool keys_required, std::string place)
    : from_(&object), reading_(&reading), keys_required_(keys_required), place_(std::move(place)) {}

bool Fields::has(const char* key) const { return is_reading() && from_->contains(key) && !(*from_)[key].is_null(); }

void Fields::require(const char* key) {
  if (is_reading() && !has(key)) fail(key + std::string(": is missing"));
}

void Fields::fail(const std::string& message) {
  if (is_reading() && !reading_->error) reading_->error = Error{place_ + message};
}

void Fields::check(const Result<>& valid) {
  if (!valid) fail(valid.error().message);
}

void Fields::warn_of_unknown_keys() {
  if (!is_reading() || !from_->is_object()) return;
  for (auto member = from_->begin(); member != from_->end() && reading_->warnings.size() < max_warnings; ++member) {
    if (std::find(named_.begin(), named_.end(), member.key()) != named_.end()) continue;
    const std::string owner = place_.empty() ? "" : place_.substr(0, place_.size() - 1) + ": ";
    reading_->warnings.push_back(owner + "the key " + quoted_excerpt(member.key()) + " is unknown, and was ignored");
  }
}

const nlohmann::json* Fields::find(const char* key) {
  if (!is_reading() || reading_->error) return nullptr;
  named_.emplace_back(key);
  if (keys_required_) require(key);
  return has(key) ? &(*from_)[key] : nullptr;
}

void Fields::expect(const std::string& key, std::string_view wanted, const nlohmann::json& found) {
  const std::string given = found.is_array()    ? "a list of " + std::to_string(found.size())
                            : found.is_object() ? "an object"
                            : found.is_string() ? quoted_excerpt(found.get<std::string>())
                                                : found.dump();
  fail(key + ": must be " + std::string(wanted) + ", not " + given);
}

template <typename Value>
void Fields::single(const char* key, Value& value) {
  if (to_ != nullptr) (*to_)[key] = value;
  const nlohmann::json* member = find(key);
  if (const char* wanted = member != nullptr ? take_value(*member, value) : nullptr) expect(key, wanted, *member);
}

template <typename Value>
void Fields::several(const char* key, std::vector<Value>& values) {
  if (to_ != nullptr) (*to_)[key] = values;
  const nlohmann::json* member = find(key);
  if (member == nullptr) return;
  if (!member->is_array()) return expect(key, "a list", *member);
  values.resize(member->size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const char* wanted = take_value((*member)[i], values[i]))
      return expect(with_index(key, i), wanted, (*member)[i]);
  }
}

template <typename Value>
void Fields::exactly(const char* key, std::initializer_list<Value*> values) {
  if (has(key) && !((*from_)[key].is_array() && (*from_)[key].size() == values.size())) {
    return expect(key, "a list of " + std::to_string(values.size()) + " numbers", (*from_)[key]);
  }
  std::vector<Value> held;
  for (const Value* value : values) held.push_back(*value);
  several(key, held);
  for (std::size_t i = 0; i < held.size(); ++i) *values.begin()[i] = held[i];
}

void Fields::operator()(const char* key, bool& value) { single(key, value); }
void Fields::operator()(const char* key, double& value) { single(key, value); }
void Fields::operator()(const char* key, std::uint32_t& value) { single(key, value); }
void Fields::operator()(const char* key, std::uint64_t& value) { single(key, value); }
void Fields::operator()(const char* key, std::string& value) { single(key, value); }
void Fields::operator()(const char* key, std::vector<std::uint32_t>& values) { several(key, values); }
void Fields::operator()(const char* key, std::vector<std::string>& values) { several(key, values); }
void Fields::numbers(const char* key, std::initializer_list<double*> values) { exactly(key, values); }
void Fields::indices(const char* key, std::initializer_list<std::uint32_t*> values) { exactly(key, values); }

void Fields::operator()(const char* key, std::optional<double>& value) {
  ignore(key);
  if (has(key)) value = 0;
  if (value) single(key, *value);
}

void Fields::operator()(const char* key, Shape& shape) {
  if (to_ != nullptr) (*to_)[key] = shape_to_json(shape);
  const nlohmann::json* member = find(key);
  if (member == nullptr) return;
  if (!member->is_object()) return expect(key, "an object", *member);
  auto& [source, known] = reading_->shapes[digest_of(*member)];
  // Equality alone would take -0 for 0.
  if (source == nullptr || source->dump() != member->dump()) {
    Result<Shape> read = shape_from_json(*member, reading_->folder);
    if (!read) return fail(key + ('.' + read.error().message));
    source = member;
    known = *std::move(read);
  }
  shape = known;
}

std::size_t Fields::choose(const char* key, std::size_t value, std::span<const std::string_view> names) {
  // A state that was filled by hand can hold any number. Reading will refuse it.
  std::string name = value < names.size() ? std::string(names[value]) : std::to_string(value);
  single(key, name);
  if (!has(key)) return value;
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  std::string wanted;
  for (const std::string_view option : names) {
    wanted.append(wanted.empty() ? "" : option == names.back() ? " or " : ", ").append(option);
  }
  expect(key, wanted, (*from_)[key]);
  return value;
}

void Fields::descend(const std::string& key, const nlohmann::json& member, FunctionRef<void(Fields&)> describe) {
  if (!member.is_object()) return expect(key, "an object", member);
  Fields inner(member, *reading_, keys_required_, place_ + key + '.');
  describe(inner);
  inner.warn_of_unknown_keys();
}

void Fields::object(const char* key, FunctionRef<void(Fields&)> describe) {
  if (to_ != nullptr) {
    Fields inner((*to_)[key]);
    describe(inner);
  }
  if (const nlohmann::json* member = find(key)) descend(key, *member, describe);
}

void Fields::objects(const char* key, std::size_t count, FunctionRef<void(Fields&, std::size_t)> describe) {
  if (to_ != nullptr) {
    nlohmann::ordered_json& items = (*to_)[key] = nlohmann::ordered_json::array();
    for (std::size_t i = 0; i < count; ++i) {
      Fields inner(items.emplace_back());
      describe(inner, i);
    }
  }
  const nlohmann::json* member = find(key);
  if (member == nullptr) return;
  if (!member->is_array()) return expect(key, "a list", *member);
  for (std::size_t i = 0; i < member->size() && !reading_->error; ++i) {
    descend(with_index(key, i), (*member)[i], [&](Fields& inner) { describe(inner, i); });
  }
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

}  // namespace impinge
