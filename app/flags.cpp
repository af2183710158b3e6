#include "flags.h"

#include <CLI/CLI.hpp>

#include <charconv>

#include "impinge/clash/names.h"

namespace impinge::app {

CLI::Option* add_threads_flag(CLI::App& command, std::size_t& threads) {
  const auto store = [&threads](const CLI::results_t& given) {
    const std::string& text = given.front();
    const auto read = std::from_chars(text.data(), text.data() + text.size(), threads);
    if (read.ec != std::errc{} || read.ptr != text.data() + text.size() || threads > 1024) {
      throw CLI::ValidationError("--threads", "\"" + text + "\" is not a whole number from 0 to 1024");
    }
    return true;
  };
  return command.add_option("--threads", store, "Threads to use (default: one for each core)")->type_name("N");
}

CLI::Option* add_length_flag(CLI::App& command, const std::string& name, std::optional<double>& metres,
                             const std::string& help) {
  const auto store = [name, &metres](const CLI::results_t& given) {
    const Result<double> length = parse_length(given.front());
    if (!length) throw CLI::ValidationError(name, length.error().message);
    metres = *length;
    return true;
  };
  return command.add_option(name, store, help)->type_name("LEN");
}

CLI::Option* add_units_flag(CLI::App& command, std::optional<double>& metres) {
  const auto store = [&metres](const CLI::results_t& given) {
    const Result<double> length = parse_unit(given.front());
    if (!length) throw CLI::ValidationError("--units", length.error().message);
    metres = *length;
    return true;
  };
  return command.add_option("--units", store, "Unit of OBJ, STL and glTF files: m (default), cm, mm, in or ft")
      ->type_name("UNIT");
}

void add_align_flag(CLI::App& command, Alignment& alignment) {
  const auto store = [&alignment](const CLI::results_t& given) {
    const std::string& mode = given.front();
    if (mode != "auto" && mode != "local" && mode != "map") {
      throw CLI::ValidationError("--align", "\"" + mode + "\" is not auto, local or map");
    }
    alignment = mode == "auto" ? Alignment::automatic : mode == "local" ? Alignment::local : Alignment::map;
    return true;
  };
  command
      .add_option("--align", store,
                  "auto (default): move IFC files together by their map conversions; local: ignore those; "
                  "map: also take files without one to be in map coordinates")
      ->type_name("MODE");
}

}  // namespace impinge::app
