#include <algorithm>
#include <charconv>

#include "impinge/report/tables.h"
#include "report/table.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return text.starts_with(start); });
}

/// Spreadsheets run a cell that begins with a formula's sign, even after spaces or quotes, unless an apostrophe comes
/// first. One that splits at semicolons or tabs does not see our quotes, so there a cell also begins after each of
/// those, and after each line break.
void append_csv_text(std::string& out, std::string_view text) {
  if (text.empty()) return;
  const std::string safe = without_controls(text);
  out += starts_with_any(safe, {"\t", "\r", "\n"}) ? "\"'" : "\"";
  std::size_t cell_start = out.size();  // npos once the cell has begun with something harmless
  for (std::string_view rest = safe; !rest.empty(); rest.remove_prefix(1)) {
    const char c = rest.front();
    if (cell_start != std::string::npos && c != ' ' && c != '"') {
      if (starts_with_any(rest, {"=", "+", "-", "@", "＝", "＋", "－", "＠"})) out.insert(cell_start, 1, '\'');
      cell_start = std::string::npos;
    }
    out.append(c == '"' ? 2 : 1, c);
    if (c == ';' || c == '\t' || c == '\r' || c == '\n') cell_start = out.size();
  }
  out += '"';
}

void append_csv_row(std::string& out, const std::vector<TableCell>& cells) {
  for (const TableCell& cell : cells) {
    if (&cell != cells.data()) out += ',';
    if (const auto* text = std::get_if<std::string>(&cell)) append_csv_text(out, *text);
    if (const double* number = std::get_if<double>(&cell)) {
      char digits[400];
      out.append(digits, std::to_chars(digits, digits + sizeof digits, *number + 0.0, std::chars_format::fixed).ptr);
    }
  }
  out += "\r\n";
}

}  // namespace

std::string to_csv(const Report& report) { return csv_of(clash_table(report)); }

std::string detail::csv_of(const Table& table) {
  // Without the mark, Excel reads the file in the local code page.
  std::string out = "\ufeff";
  for (const TableColumn& column : table.columns) {
    out.append(column.heading).append(&column == &table.columns.back() ? "\r\n" : ",");
  }
  for (std::size_t i = 0; i < table.rows; ++i) append_csv_row(out, table.row(i));
  return out;
}

}  // namespace impinge
