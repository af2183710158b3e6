#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "impinge/load/load.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

// Flags that several commands share.
namespace impinge::app {

/// Adds `--threads N`. `threads` stays 0, which means one for each core, unless it is given.
CLI::Option* add_threads_flag(CLI::App& command, std::size_t& threads);

/// Adds a flag that takes a length with its unit, and stores it in metres.
CLI::Option* add_length_flag(CLI::App& command, const std::string& name, std::optional<double>& metres,
                             const std::string& help);

/// Adds `--units UNIT` for mesh files, and stores the metres in one such unit.
CLI::Option* add_units_flag(CLI::App& command, std::optional<double>& metres);

/// Adds `--align auto|local|map`.
void add_align_flag(CLI::App& command, Alignment& alignment);

}  // namespace impinge::app
