#include "json/json_place.h"

#include <nlohmann/json.hpp>

#include "text/characters.h"
#include "text/phrases.h"

namespace impinge {
namespace {

/// The offset at which brackets nest too deeply for code that recurses, if they do.
std::size_t too_deep_at(std::string_view text) {
  int depth = 0;
  bool in_text = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_text = !in_text;
    if (in_text && c == '\\') ++i;
    if (!in_text && (c == ']' || c == '}')) --depth;
    if (!in_text && (c == '[' || c == '{') && ++depth > 100) return i;
  }
  return std::string_view::npos;
}

}  // namespace

Result<JsonPlace> JsonPlace::parse(std::string_view text) {
  if (trimmed(text).empty()) return Error{"the file is empty"};
  if (const std::size_t offset = too_deep_at(text); offset != std::string_view::npos) {
    return Error{"line " + std::to_string(line_at(text, offset)) + ": nested more than 100 deep"};
  }
  JsonPlace root;
  try {
    root.document_ = std::make_shared<nlohmann::ordered_json>(nlohmann::ordered_json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    return Error{"not JSON: " + cut_to(repair_utf8(message.substr(message.find("] ") + 2)), 240)};
  }
  root.value_ = root.document_.get();
  return root;
}

JsonPlace JsonPlace::child(const nlohmann::ordered_json* value, std::string_view key, std::size_t index) const {
  JsonPlace place;
  place.value_ = value;
  place.parent_ = this;
  place.key_ = key;
  place.index_ = index;
  return place;
}

JsonPlace JsonPlace::operator[](std::string_view key) const {
  if (!*this) return child(nullptr, key, 0);
  expect(is_object(), "an object");
  const auto found = value_->find(key);
  return child(found != value_->end() ? &*found : nullptr, key, 0);
}

std::vector<JsonPlace> JsonPlace::items() const {
  std::vector<JsonPlace> places;
  if (!*this) return places;
  expect(is_list(), "an array");
  places.reserve(value_->size());
  for (const nlohmann::ordered_json& item : *value_) places.push_back(child(&item, {}, places.size()));
  return places;
}

JsonPlace::operator bool() const { return value_ != nullptr && !value_->is_null(); }
bool JsonPlace::is_list() const { return *this && value_->is_array(); }
bool JsonPlace::is_object() const { return *this && value_->is_object(); }

std::vector<std::string> JsonPlace::keys() const {
  expect(is_object(), "an object");
  std::vector<std::string> names;
  for (auto item = value_->begin(); item != value_->end(); ++item) names.push_back(item.key());
  return names;
}

std::string JsonPlace::text() const {
  expect(*this && value_->is_string(), "text");
  return value_->get<std::string>();
}

std::vector<std::string> JsonPlace::texts() const {
  std::vector<std::string> list;
  for (const JsonPlace& item : items()) list.push_back(item.text());
  return list;
}

double JsonPlace::number() const {
  expect(*this && value_->is_number(), "a number");
  return value_->get<double>();
}

std::size_t JsonPlace::count_or(std::size_t fallback) const {
  if (!*this) return fallback;
  const double amount = number();
  expect(amount >= 0 && amount < 1e15 && amount == std::floor(amount), "a whole number");
  return static_cast<std::size_t>(amount);
}

bool JsonPlace::flag_or(bool fallback) const {
  if (!*this) return fallback;
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

Vec3 JsonPlace::point_or_zero() const {
  if (!*this) return {};
  const std::vector<JsonPlace> coordinates = items();
  expect(coordinates.size() == 3, "three numbers");
  return {coordinates[0].number_or(0), coordinates[1].number_or(0), coordinates[2].number_or(0)};
}

void JsonPlace::expect(bool holds, const char* kind) const {
  if (!holds) refuse(std::string(*this ? "must be " : "is missing; it must be ") + kind);
}

std::string JsonPlace::path() const {
  if (parent_ == nullptr) return {};
  const std::string above = parent_->path();
  if (key_.empty()) return above + '[' + std::to_string(index_) + ']';
  return (above.empty() ? "" : above + '.') + std::string(key_);
}

void JsonPlace::refuse(const std::string& cause) const {
  throw Failure({parent_ == nullptr ? cause : path() + ": " + cause});
}

}  // namespace impinge
