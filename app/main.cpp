#include <CLI/CLI.hpp>

#include <cstdio>
#include <new>
#include <string>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "clash_command.h"
#include "common.h"
#include "ifcclash_command.h"
#include "impinge/spatial/vector_target.h"
#include "inspect_command.h"
#include "openings_command.h"
#include "query_command.h"
#include "review_command.h"
#include "robot_command.h"
#include "simulate_command.h"

namespace impinge::app {
namespace {

constexpr const char* main_examples = R"(Examples:
  impinge clash structure.ifc services.ifc -o report.html
  impinge clash services.ifc --against structure.ifc --clearance 50mm -o week2.json --previous week1.json
  impinge openings services.ifc --against structure.ifc -o openings.xlsx -o voids.ifc
  impinge inspect structure.ifc
  impinge robot arm.urdf --scene cell.json --path plan.csv -o plan.html
  impinge clash --help

Exit status: 0 done; 1 a --fail-on condition holds; 2 bad usage or input.)";

std::string version_line() {
  return "impinge " IMPINGE_VERSION " (vector target: " + std::string(vector_target()) + ")";
}

/// Names the first argument that nothing took, and the command or flag that may have been meant.
std::string describe_extra(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const CLI::App& command = chosen.empty() ? app : *chosen.front();
  const std::string extra = app.remaining(true).front();
  const bool is_flag = extra.starts_with('-');
  if (!is_flag && !chosen.empty()) return "unexpected argument " + in_quotes(extra);
  std::vector<std::string> known;
  if (is_flag) {
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
  } else {
    for (const CLI::App* candidate : app.get_subcommands({})) known.push_back(candidate->get_name());
  }
  const std::string word = is_flag ? extra.substr(0, extra.find('=')) : extra;
  return (is_flag ? "unknown flag " : "unknown command ") + in_quotes(word) + suggestion(word, known);
}

int refuse_usage(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const bool extra = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr && !app.remaining(true).empty();
  fail(extra ? describe_extra(app) : error.what());
  std::fprintf(stderr, "See: impinge %s--help\n", chosen.empty() ? "" : (chosen.front()->get_name() + " ").c_str());
  return exit_bad_input;
}

/// By default glibc returns each large block that is freed, and the kernel must clear its pages again for the next.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

int run_program(int argc, char** argv) {
  CLI::App app("Impinge: what touches what, how deeply, and how sure that is.", "impinge");
  app.set_version_flag("--version", version_line, "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  int exit_status = exit_done;
  add_clash_command(app, exit_status);
  add_review_command(app, exit_status);
  add_openings_command(app, exit_status);
  add_ifcclash_command(app, exit_status);
  add_inspect_command(app, exit_status);
  add_query_command(app, exit_status);
  add_robot_command(app, exit_status);
  add_simulate_command(app, exit_status);
  // Set last, or every command would inherit it.
  app.footer(main_examples);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return refuse_usage(app, error);
  }
  if (!app.get_subcommands().empty()) return exit_status;
  std::fputs(app.help().c_str(), stderr);
  return exit_bad_input;
}

}  // namespace
}  // namespace impinge::app

int main(int argc, char** argv) {
  using impinge::app::fail;
  impinge::app::keep_freed_memory();
  try {
    const int status = impinge::app::run_program(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return fail("standard output could not be written");
    return status;
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}
