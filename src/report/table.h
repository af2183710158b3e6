#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge::detail {

using TableCell = std::variant<std::monostate, double, std::string>;

struct TableColumn {
  std::string_view heading;
  double width = 12;  ///< in characters
};

/// A sheet whose rows are made on demand. It borrows what it shows.
struct Table {
  std::string_view name;
  std::vector<TableColumn> columns;
  std::size_t rows = 0;
  std::function<std::vector<TableCell>(std::size_t row)> row;
};

Table clash_table(const Report& report);
Table remark_table(std::string_view name, const std::vector<ElementRemark>& remarks, std::string_view heading);

/// The clashes, the groups, the summary, and whichever other lists have rows.
std::vector<Table> all_tables(const Report& report);

std::string csv_of(const Table& table);
Result<std::string> workbook_of(const std::vector<Table>& tables);

}  // namespace impinge::detail
