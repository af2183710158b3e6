#include "text_table.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>

#include "common.h"

namespace impinge::app {
namespace {

bool prints_styles() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t line_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 160;
}

/// How many of a terminal's columns a character takes: two for most of East Asia's, none for an accent.
std::size_t columns_of(char32_t code) {
  if (code < 0x300) return 1;
  // The program prints UTF-8 whatever the user's locale is.
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (utf8 == nullptr) return 1;
  const auto before = uselocale(utf8);
  const int columns = wcwidth(static_cast<wchar_t>(code));
  uselocale(before);
  return columns < 0 ? 1 : static_cast<std::size_t>(columns);
}

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  for (Utf8Character next; !text.empty(); text.remove_prefix(next.size)) {
    next = first_character(text);
    columns += columns_of(next.code);
  }
  return columns;
}

/// At most `width` columns of `text`, ending in "…" if it was cut.
std::string cut_to_columns(std::string_view text, std::size_t width) {
  if (columns_of(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t used = 1;;) {
    const Utf8Character next = first_character(text.substr(end));
    used += columns_of(next.code);
    if (used > width) return std::string(text.substr(0, end)) + "…";
    end += next.size;
  }
}

void narrow_to_fit(std::string_view layout, std::vector<std::size_t>& widths) {
  const std::size_t room = line_width();
  const auto total_with = [&](std::size_t widest_text) {
    std::size_t total = 0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] > 0) total += 2 + (layout[i] == 'w' ? std::min(widths[i], widest_text) : widths[i]);
    }
    return total;
  };
  for (std::size_t i = widths.size(); i-- > 0 && total_with(24) > room;) {
    if (layout[i] == 'L' || layout[i] == 'R') widths[i] = 0;
  }
  std::size_t widest_text = room;
  while (widest_text > 16 && total_with(widest_text) > room) --widest_text;
  for (std::size_t i = 0; i < widths.size(); ++i) {
    if (layout[i] == 'w') widths[i] = std::min(widths[i], widest_text);
  }
}

}  // namespace

void print_heading(std::string_view title) {
  print(prints_styles() ? "\n\033[1m" + printable(title) + "\033[0m\n" : '\n' + printable(title) + '\n');
}

void print_line(std::string_view text) { print(printable(text) + '\n'); }

void print_table(std::string_view layout, std::vector<std::vector<std::string>> rows, std::size_t heading_rows) {
  std::vector<std::size_t> widths(layout.size());
  for (std::size_t row = rows.size(); row-- > 0;) {
    rows[row].resize(layout.size());
    for (std::size_t i = 0; i < layout.size(); ++i) {
      rows[row][i] = shortened(rows[row][i], 400);
      if (row >= heading_rows || widths[i] > 0) widths[i] = std::max(widths[i], columns_of(rows[row][i]));
    }
  }
  narrow_to_fit(layout, widths);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::string line;
    for (std::size_t i = 0; i < layout.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = cut_to_columns(rows[row][i], widths[i]);
      const std::string padding(widths[i] - columns_of(cell), ' ');
      const bool keeps_right = layout[i] == 'r' || layout[i] == 'R';
      line.append("  ").append(keeps_right ? padding : cell).append(keeps_right ? cell : padding);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    print(row < heading_rows && prints_styles() ? "\033[2m" + line + "\033[0m\n" : line + '\n');
  }
}

}  // namespace impinge::app
