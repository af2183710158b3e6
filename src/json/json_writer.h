#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "impinge/base/vec3.h"

namespace impinge::detail {

/// The shortest digits that read back as `number`, which must be finite.
void append_number(std::string& text, double number);

/// Appends JSON to a text as it goes. A report has too many values to build a tree of them first.
class JsonWriter {
 public:
  /// Containers down to `levels_on_lines` deep give each of their items a line.
  explicit JsonWriter(int levels_on_lines) : levels_on_lines_(levels_on_lines) {}

  /// `bracket` is one of "{[" and "}]".
  void open(char bracket);
  void close(char bracket);

  /// Names the next value. `name` needs no escapes.
  JsonWriter& key(std::string_view name);

  void text(std::string_view value);
  void number(double value);
  void count(std::size_t value);
  void flag(bool value);
  void point(const Vec3& value);

  /// A member with any name, whose value is JSON already.
  void member(std::string_view name, std::string_view json);

  /// An array with `write(item)` for each item.
  template <typename Items, typename Write>
  void list(const Items& items, Write write) {
    open('[');
    for (const auto& item : items) write(item);
    close(']');
  }

  void reserve(std::size_t bytes) { out_.reserve(bytes); }
  std::string finish();

 private:
  void begin_value();
  void new_line();

  std::string out_;
  int levels_on_lines_;
  int depth_ = 0;
  bool first_ = true;
  bool after_key_ = false;
};

}  // namespace impinge::detail
