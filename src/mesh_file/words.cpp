#include "mesh_file/words.h"

#include <algorithm>

#include "text/characters.h"

namespace impinge::detail::mesh_file {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

// Ctrl-Z is how DOS programs end a text file.
bool is_gap(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1A'; }

}  // namespace

std::size_t Words::continuation() const {
  if (text_[at_] != '\\' || at_ + 1 == text_.size() || !is_line_end(text_[at_ + 1])) return 0;
  return text_.substr(at_ + 1).starts_with("\r\n") ? 3 : 2;
}

std::string_view Words::next() {
  while (at_ < text_.size() && (is_gap(text_[at_]) || continuation() > 0))
    at_ += is_gap(text_[at_]) ? 1 : continuation();
  const std::size_t start = at_;
  while (at_ < text_.size() && !is_gap(text_[at_]) && !is_line_end(text_[at_]) && continuation() == 0) ++at_;
  return text_.substr(start, at_ - start);
}

std::string_view Words::next_on_any_line() {
  for (;; ++at_) {
    const std::string_view word = next();
    if (!word.empty() || at_ == text_.size()) return word;
  }
}

std::string_view Words::rest_of_line() {
  while (at_ < text_.size() && is_gap(text_[at_])) ++at_;
  const std::size_t start = at_;
  while (at_ < text_.size() && !is_line_end(text_[at_])) ++at_;
  std::string_view rest = text_.substr(start, at_ - start);
  while (!rest.empty() && is_gap(rest.back())) rest.remove_suffix(1);
  return rest;
}

std::string_view Words::line_of_statement(bool& goes_on) {
  std::string_view line = rest_of_line();
  const std::size_t next_line = std::min(text_.size(), at_ + (text_.substr(at_).starts_with("\r\n") ? 2 : 1));
  // A backslash may also end a comment or a Windows path, and then the next line is a statement of its own.
  const bool stands_alone = line.size() < 2 || is_gap(line[line.size() - 2]);
  goes_on = line.ends_with('\\') && line.find('#') == std::string_view::npos &&
            (stands_alone || text_.substr(next_line, 1).find_first_of("0123456789+-.") == 0);
  if (!goes_on) return line;
  at_ = next_line;
  return line.substr(0, line.size() - 1);
}

std::string Words::rest_of_statement() {
  std::string rest;
  for (bool goes_on = true; goes_on;) rest += line_of_statement(goes_on);
  return rest;
}

Result<Vec3> Words::point() {
  Vec3 read;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string_view word = next();
    if (word.empty()) return error(at_ == text_.size() ? "the file is cut short" : "a vertex needs three coordinates");
    const std::optional<double> value = parse_finite(word);
    if (!value) {
      const char* hint = word.find(',') != std::string_view::npos ? "; write decimals with a point" : "";
      return error(quoted_excerpt(word) + " is not a finite number" + hint);
    }
    read[axis] = *value;
  }
  return read;
}

Error Words::error_at(std::size_t offset, const std::string& cause) const {
  return {"line " + std::to_string(line_at(text_, offset)) + ": " + cause};
}

}  // namespace impinge::detail::mesh_file
