#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/failure.h"
#include "impinge/base/vec3.h"

namespace impinge {

/// Whoever reads an enumeration includes the header that defines this for it.
template <typename Enum>
Result<Enum> from_name(std::string_view name);

}  // namespace impinge

namespace impinge::detail {

/// The cursor with which every JSON format is read: a value in a parsed document that can say where it stands. It may
/// be absent, which null is too. Asking for the wrong type throws a `Failure`; so does an absent value, unless there is
/// a fallback. The place that `parse` returns owns the document, and must outlive those that it leads to.
class JsonPlace {
 public:
  enum class RepeatedKeys { last_wins, refused };

  /// An error names the line. Nesting is limited, so that code which walks the document may recurse.
  static Result<JsonPlace> parse(std::string_view text, RepeatedKeys repeats = RepeatedKeys::last_wins);

  /// What is absent has no items, and its members are absent.
  JsonPlace operator[](std::string_view key) const;
  JsonPlace item(std::size_t index) const;
  std::vector<JsonPlace> items() const;
  std::size_t size() const;

  /// The item of this list that `reference` holds the index of.
  JsonPlace item(const JsonPlace& reference) const;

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
  std::uint64_t whole_number(std::uint64_t most) const;
  std::size_t count() const { return whole_number(UINT32_MAX); }
  std::size_t count_or(std::size_t fallback) const { return *this ? whole_number(largest_count) : fallback; }
  bool flag_or(bool fallback) const;
  Vec3 point() const;

  /// Null, which is how a number that is not finite is written, stands for 0 here.
  Vec3 point_or_zero() const;

  /// Overwrites `numbers` with this list, which must be as long, unless it is absent.
  void read_numbers(std::span<double> numbers) const;

  template <typename Enum>
  Enum word() const {
    return checked(from_name<Enum>(text()));
  }

  template <typename Enum>
  Enum word_or(Enum fallback) const {
    return *this ? word<Enum>() : fallback;
  }

  /// The value of `result`; its error is blamed on this place.
  template <typename T>
  T checked(Result<T> result) const {
    if (!result) refuse(result.error().message, result.error().code);
    if constexpr (!std::is_void_v<T>) return *std::move(result);
  }

  /// Such as `bodies[2].shape`; empty at the top. It searches the document, so it is only for messages.
  std::string path() const;

  /// Refuses this place unless `holds`. `wanted` is such as "a number".
  void expect(bool holds, std::string_view wanted) const;
  void expect_numbers(std::size_t length) const;
  [[noreturn]] void refuse(const std::string& cause, ErrorCode code = ErrorCode::bad_input) const;

 private:
  /// It fits a `size_t`, and with 64 bits may still be multiplied by the size of an item.
  static constexpr std::uint64_t largest_count = SIZE_MAX & ((std::uint64_t{1} << 50) - 1);

  JsonPlace at(const nlohmann::ordered_json& value, std::string missing = {}) const;

  std::shared_ptr<const nlohmann::ordered_json> document_;
  const nlohmann::ordered_json* root_ = nullptr;
  const nlohmann::ordered_json* value_ = nullptr;  ///< if this place does not exist, the nearest above it that does
  std::string missing_;                            ///< the rest of the path from there
};

/// Parses `text` and returns what `read` makes of it, or the first fault.
template <typename Read>
auto read_json(std::string_view text, Read read, JsonPlace::RepeatedKeys repeats = JsonPlace::RepeatedKeys::last_wins)
    -> decltype(read(std::declval<const JsonPlace&>())) {
  const Result<JsonPlace> root = JsonPlace::parse(text, repeats);
  if (!root) return root.error();
  try {
    return read(*root);
  } catch (const Failure& failure) {
    return failure.error;
  }
}

}  // namespace impinge::detail
