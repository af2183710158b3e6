#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "archive/zip_archive.h"
#include "files/files.h"
#include "impinge/report/tables.h"
#include "report/table.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

/// A workbook reads `_x0041_` as an escape for "A", and its cells hold at most 32,767 UTF-16 units.
std::string workbook_text(std::string_view text) {
  std::string safe = without_controls(cut_to(text, 16000));
  for (std::size_t at = safe.find("_x"); at != std::string::npos; at = safe.find("_x", at + 1)) {
    const std::size_t end = safe.find_first_not_of("0123456789abcdefABCDEF", at + 2);
    if (end != at + 6 || safe[end] != '_') continue;
    safe.insert(at + 1, "x005F_");
    at += 6;
  }
  return cut_to(safe, 32000);
}

lxw_error write_sheet(lxw_workbook* workbook, const Table& table, lxw_format* heading, lxw_format* as_text) {
  if (table.rows >= LXW_ROW_MAX) return LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE;
  lxw_worksheet* sheet = workbook_add_worksheet(workbook, std::string(table.name).c_str());
  if (sheet == nullptr) return LXW_ERROR_CREATING_TMPFILE;
  const auto columns = static_cast<lxw_col_t>(table.columns.size());
  for (lxw_col_t column = 0; column < columns; ++column) {
    worksheet_set_column(sheet, column, column, table.columns[column].width, nullptr);
    worksheet_write_string(sheet, 0, column, std::string(table.columns[column].heading).c_str(), heading);
  }
  worksheet_freeze_panes(sheet, 1, 0);
  worksheet_autofilter(sheet, 0, 0, static_cast<lxw_row_t>(table.rows), columns - 1);
  for (lxw_row_t row = 1; row <= table.rows; ++row) {
    const std::vector<TableCell> cells = table.row(row - 1);
    // So that an empty row is stored too, for `holds_every_row` to count.
    worksheet_write_blank(sheet, row, 0, as_text);
    for (lxw_col_t column = 0; column < columns; ++column) {
      lxw_error error = LXW_NO_ERROR;
      if (const auto* text = std::get_if<std::string>(&cells[column]); text != nullptr && !text->empty()) {
        error = worksheet_write_string(sheet, row, column, workbook_text(*text).c_str(), as_text);
      } else if (const double* number = std::get_if<double>(&cells[column]); number != nullptr) {
        if (std::isfinite(*number)) error = worksheet_write_number(sheet, row, column, *number, nullptr);
      }
      if (error != LXW_NO_ERROR) return error;
    }
  }
  return LXW_NO_ERROR;
}

lxw_error write_workbook(const std::vector<Table>& tables, const std::string& path, std::string scratch_folder) {
  // Each row goes to disk as it is written.
  lxw_workbook_options options{};
  options.constant_memory = LXW_TRUE;
  options.tmpdir = scratch_folder.data();
  lxw_workbook* workbook = workbook_new_opt(path.c_str(), &options);
  if (workbook == nullptr) return LXW_ERROR_MEMORY_MALLOC_FAILED;
  lxw_format* heading = workbook_add_format(workbook);
  format_set_bold(heading);
  format_set_font_color(heading, LXW_COLOR_WHITE);
  format_set_bg_color(heading, 0x24364b);
  // So that it stays text even when someone edits the cell.
  lxw_format* as_text = workbook_add_format(workbook);
  format_set_num_format(as_text, "@");
  lxw_error error = LXW_NO_ERROR;
  for (const Table& table : tables) {
    if (error == LXW_NO_ERROR) error = write_sheet(workbook, table, heading, as_text);
  }
  const lxw_error closing = workbook_close(workbook);
  return error != LXW_NO_ERROR ? error : closing;
}

/// The library does not notice when its temporary files cannot be written, and packs what there is of them.
bool holds_every_row(std::string_view workbook, const std::vector<Table>& tables) {
  Result<ZipReader> archive = ZipReader::open(workbook, max_file_bytes);
  if (!archive) return false;
  const std::vector<std::string_view>& names = archive->names();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const std::string name = "xl/worksheets/sheet" + std::to_string(i + 1) + ".xml";
    const auto entry = std::find(names.begin(), names.end(), name);
    if (entry == names.end()) return false;
    const Result<std::string> sheet = archive->unpack(static_cast<std::size_t>(entry - names.begin()));
    // One that is too large to unpack is taken on trust.
    if (!sheet) return sheet.error().code == ErrorCode::unsupported;
    std::size_t rows = 0;
    for (std::size_t at = sheet->find("</row>"); at != std::string::npos; at = sheet->find("</row>", at + 1)) ++rows;
    if (rows != tables[i].rows + 1 || !sheet->ends_with("</worksheet>")) return false;
  }
  return true;
}

/// This version of the library writes only to a path. A file in memory cannot be left behind, but has a path only where
/// /proc is mounted. In a bare chroot it is a private file in `folder`, and in a browser that is in memory too.
class WorkbookFile {
 public:
  explicit WorkbookFile(const std::filesystem::path& folder) {
#ifndef __EMSCRIPTEN__
    descriptor_ = memfd_create("workbook", MFD_CLOEXEC);
    path_ = path_of_descriptor(descriptor_).string();
    if (access(path_.c_str(), W_OK) == 0) return;
    close(descriptor_);
#endif
    path_ = (folder / "impinge-XXXXXX").string();
    descriptor_ = mkostemp(path_.data(), O_CLOEXEC);
    is_named_ = descriptor_ >= 0;
  }
  WorkbookFile(const WorkbookFile&) = delete;
  WorkbookFile& operator=(const WorkbookFile&) = delete;
  ~WorkbookFile() {
    if (is_named_) unlink(path_.c_str());
    close(descriptor_);
  }

  bool is_open() const { return descriptor_ >= 0; }
  const std::string& path() const { return path_; }

 private:
  int descriptor_ = -1;
  std::string path_;
  bool is_named_ = false;
};

}  // namespace

Result<std::string> to_xlsx(const Report& report) { return workbook_of(all_tables(report)); }

Result<std::string> detail::workbook_of(const std::vector<Table>& tables) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(ignored);
  const Error no_folder{"a workbook needs a folder for temporary files: check TMPDIR", ErrorCode::io};
  if (folder.empty()) return no_folder;
  const WorkbookFile file(folder);
  if (!file.is_open()) return no_folder;
  const lxw_error error = write_workbook(tables, file.path(), folder.string());
  Result<std::string> bytes = read_file(file.path());
  if (error == LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE) {
    return Error{"there are more rows than a workbook can hold: write CSV instead", ErrorCode::unsupported};
  }
  if (error != LXW_NO_ERROR) return Error{std::string("the workbook failed: ") + lxw_strerror(error), ErrorCode::io};
  if (bytes && !holds_every_row(*bytes, tables))
    return Error{"a workbook needs more room for its temporary files: check TMPDIR", ErrorCode::io};
  return bytes;
}

}  // namespace impinge
