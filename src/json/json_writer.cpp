#include "json/json_writer.h"

#include <charconv>
#include <cmath>

#include "text/characters.h"

namespace impinge::detail {

void append_number(std::string& text, double number) {
  char digits[32];
  // Adding zero turns -0 into 0.
  text.append(digits, std::to_chars(digits, digits + sizeof digits, number + 0.0).ptr);
}

void JsonWriter::new_line() {
  out_ += '\n';
  out_.append(static_cast<std::size_t>(depth_), ' ');
}

void JsonWriter::begin_value() {
  if (!after_key_ && depth_ > 0) {
    if (!first_) out_ += ',';
    if (depth_ <= levels_on_lines_) new_line();
  }
  first_ = after_key_ = false;
}

void JsonWriter::open(char bracket) {
  begin_value();
  out_ += bracket;
  ++depth_;
  first_ = true;
}

void JsonWriter::close(char bracket) {
  if (--depth_ < levels_on_lines_ && !first_) new_line();
  out_ += bracket;
  first_ = false;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  begin_value();
  out_ += '"';
  out_ += name;
  out_ += depth_ <= levels_on_lines_ ? "\": " : "\":";
  after_key_ = true;
  return *this;
}

void JsonWriter::text(std::string_view value) {
  begin_value();
  append_json_string(out_, value);
}

void JsonWriter::number(double value) {
  begin_value();
  if (std::isfinite(value)) {
    append_number(out_, value);
  } else {
    out_ += "null";
  }
}

void JsonWriter::count(std::size_t value) {
  begin_value();
  out_ += std::to_string(value);
}

void JsonWriter::flag(bool value) {
  begin_value();
  out_ += value ? "true" : "false";
}

void JsonWriter::point(const Vec3& value) {
  open('[');
  for (const double coordinate : {value.x, value.y, value.z}) number(coordinate);
  close(']');
}

void JsonWriter::member(std::string_view name, std::string_view json) {
  text(name);
  out_ += depth_ <= levels_on_lines_ ? ": " : ":";
  out_ += json;
}

std::string JsonWriter::finish() {
  out_ += '\n';
  return std::move(out_);
}

}  // namespace impinge::detail
