#include <CLI/CLI.hpp>

#include <memory>

#include "query_command.h"

namespace impinge::app {

void add_query_command(CLI::App& app, int& exit_status) {
  const auto file = std::make_shared<std::string>("-");
  CLI::App* command = app.add_subcommand("query", "Measure the depth or the gap of pairs of shapes, as JSON Lines");
  command->add_option("file", *file, "One pair to a line; standard input if absent or -")->type_name("FILE");
  command->footer(R"(Example:
  echo '{"a": {"shape": {"type": "box", "half_extents": [1, 1, 1]}},' \
       '"b": {"shape": {"type": "sphere", "radius": 0.5}, "position": [1.4, 0, 0]}}' | impinge query

The depth is positive for an overlap and minus the gap otherwise; the normal runs from a to b.)");
  command->callback([file, &exit_status] { exit_status = run_query(*file); });
}

}  // namespace impinge::app
