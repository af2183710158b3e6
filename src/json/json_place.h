#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "impinge/base/vec3.h"
#include "impinge/clash/names.h"

namespace impinge {

/// A value in a parsed JSON document that knows where it stands, so that a fault can say so. It may be absent, which
/// null is too. Asking for the wrong type throws a `Failure`; so does an absent value, unless there is a fallback.
class JsonPlace {
 public:
  static Result<JsonPlace> parse(std::string_view text);

  /// These borrow this place, so chain them only within one expression.
  JsonPlace operator[](std::string_view key) const;
  std::vector<JsonPlace> items() const;

  explicit operator bool() const;
  bool is_list() const;
  bool is_object() const;
  std::vector<std::string> keys() const;
  const nlohmann::ordered_json& value() const { return *value_; }

  std::string text() const;
  std::string text_or(std::string_view fallback) const { return *this ? text() : std::string(fallback); }
  std::vector<std::string> texts() const;
  double number() const;
  double number_or(double fallback) const { return *this ? number() : fallback; }
  std::size_t count_or(std::size_t fallback) const;
  bool flag_or(bool fallback) const;
  Vec3 point_or_zero() const;

  template <typename Enum>
  Enum word() const {
    const Result<Enum> named = from_name<Enum>(text());
    if (!named) refuse(named.error().message);
    return *named;
  }

  template <typename Enum>
  Enum word_or(Enum fallback) const {
    return *this ? word<Enum>() : fallback;
  }

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  JsonPlace child(const nlohmann::ordered_json* value, std::string_view key, std::size_t index) const;
  void expect(bool holds, const char* kind) const;
  std::string path() const;

  std::shared_ptr<const nlohmann::ordered_json> document_;
  const nlohmann::ordered_json* value_ = nullptr;
  const JsonPlace* parent_ = nullptr;
  std::string_view key_;
  std::size_t index_ = 0;
};

}  // namespace impinge
