#include <charconv>

#include "impinge/report/tables.h"
#include "report/table.h"
#include "text/phrases.h"

namespace impinge {
namespace {

/// Spreadsheets run a cell that begins with one of these, even in quotes or after spaces.
bool looks_like_a_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r') || text.starts_with('\n')) return true;
  for (const std::string_view sign : {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) {
    if (trimmed(text).starts_with(sign)) return true;
  }
  return false;
}

void append_csv_text(std::string& out, std::string_view text) {
  if (text.empty()) return;
  const std::string safe = without_controls(text);
  out += looks_like_a_formula(safe) ? "\"'" : "\"";
  for (const char c : safe) out.append(c == '"' ? 2 : 1, c);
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

std::string to_csv(const Report& report) {
  const Table table = clash_table(report);
  // Without the mark, Excel reads the file in the local code page.
  std::string out = "\ufeff";
  for (const TableColumn& column : table.columns) {
    out.append(column.heading).append(&column == &table.columns.back() ? "\r\n" : ",");
  }
  for (std::size_t i = 0; i < table.rows; ++i) append_csv_row(out, table.row(i));
  return out;
}

}  // namespace impinge
