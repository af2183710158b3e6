#include "text_table.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "clash/text.h"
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
      if (row >= heading_rows || widths[i] > 0) widths[i] = std::max(widths[i], character_count(rows[row][i]));
    }
  }
  narrow_to_fit(layout, widths);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::string line;
    for (std::size_t i = 0; i < layout.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = cut_to(rows[row][i], widths[i]);
      const std::string padding(widths[i] - character_count(cell), ' ');
      const bool keeps_right = layout[i] == 'r' || layout[i] == 'R';
      line.append("  ").append(keeps_right ? padding : cell).append(keeps_right ? cell : padding);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    print(row < heading_rows && prints_styles() ? "\033[2m" + line + "\033[0m\n" : line + '\n');
  }
}

}  // namespace impinge::app
