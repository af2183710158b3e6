// A table of states, as a spreadsheet, NumPy or pandas saves it.

#include <algorithm>

#include "files/files.h"
#include "impinge/robot_file/robot_file.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace detail::robot_file {
namespace {

constexpr std::size_t row_labels = static_cast<std::size_t>(-1);

std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (const char c : line) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (c == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// As `numpy.savetxt` writes it. A spreadsheet's `#N/A` or a label such as `#2` starts a row, which must not be lost.
bool is_comment(std::string_view line) { return line.starts_with("# ") || trimmed(line) == "#"; }

/// The variable of each column.
Result<std::vector<std::size_t>> read_heading(const std::vector<std::string>& cells, const Robot& robot) {
  std::vector<std::string> names;
  for (const RobotVariable& variable : robot.variables()) names.push_back(variable.name);
  std::vector<std::size_t> columns;
  for (const std::string& cell : cells) {
    const Result<std::size_t> variable = columns.empty() && cell.empty() ? row_labels : robot.variable_index(cell);
    if (!variable && parse_finite(cell)) return Error{"the first row must name the joints: " + joined(names, ",")};
    if (!variable) {
      const bool is_joint = std::ranges::count(robot.def().joints, cell, &RobotJoint::name) > 0;
      return Error{shortened(variable.error().message, 200) + (is_joint ? "" : suggestion(cell, names))};
    }
    if (std::ranges::count(columns, *variable) > 0) return Error{in_quotes(cell) + " has two columns"};
    columns.push_back(*variable);
  }
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(cells, name) > 0; });
  if (!names.empty()) return Error{"there is no column for " + shortened(joined(names, ", "), 400)};
  return columns;
}

Result<> read_row(std::vector<std::string> cells, const std::vector<std::size_t>& columns, char separator,
                  std::span<double> state) {
  if (cells.size() != columns.size()) {
    return Error{"it has " + counted(cells.size(), "value") + ", for " + counted(columns.size(), "column")};
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (columns[i] == row_labels) continue;
    if (separator != ',') std::ranges::replace(cells[i], ',', '.');
    const std::optional<double> value = parse_finite(cells[i]);
    if (!value) return Error{"column " + std::to_string(i + 1) + ": " + quoted_excerpt(cells[i]) + " is not a number"};
    state[columns[i]] = *value;
  }
  return {};
}

}  // namespace
}  // namespace detail::robot_file

Result<std::vector<double>> read_states(const std::filesystem::path& csv, const Robot& robot) {
  using namespace detail::robot_file;
  const Result<std::string> text = read_text_file(csv);
  if (!text) return text.error();
  const std::size_t width = robot.variables().size();
  std::vector<std::size_t> columns;
  std::vector<double> states;
  char separator = ',';
  for (std::size_t start = 0, end = 0; start < text->size(); start = end + 1) {
    end = std::min(text->find_first_of("\r\n", start), text->size());
    std::string_view line = std::string_view(*text).substr(start, end - start);
    const auto at_line = [&](const Error& error) {
      return in_file(csv, {"line " + std::to_string(line_at(*text, start)) + ": " + error.message});
    };
    if (columns.empty()) {
      if (line.starts_with('#')) line.remove_prefix(1);
      const std::size_t first = line.find_first_of(",;\t");
      separator = first != std::string_view::npos ? line[first] : ',';
    }
    std::vector<std::string> cells = cells_of(line, separator);
    if (cells.empty() || (columns.empty() ? line.starts_with('#') : is_comment(line))) continue;
    if (columns.empty()) {
      Result<std::vector<std::size_t>> heading = read_heading(cells, robot);
      if (!heading) return at_line(heading.error());
      columns = *std::move(heading);
      continue;
    }
    states.resize(states.size() + width);
    const Result<> read = read_row(std::move(cells), columns, separator, std::span(states).last(width));
    if (!read) return at_line(read.error());
  }
  if (states.empty()) return in_file(csv, {"it holds no state"});
  return states;
}

}  // namespace impinge
