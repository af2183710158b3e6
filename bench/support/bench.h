#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "impinge/base/function_ref.h"
#include "support/random.h"

namespace impinge::bench {

/// Both sides of a row draw their input from this, with `Options::seed`.
using testing::Random;

/// What run.py asks of a program.
struct Options {
  std::string workload;
  bool smoke = false;   ///< run a small input, only to show that the program works
  bool beside = false;  ///< give the figures beside the row, as notes
  std::size_t threads = 1;
  double size = 1;  ///< scales the number of things in the input
  std::uint64_t seed = 1;
  std::string models;  ///< the folder of IFC models

  /// Ends the program with status 2 if the arguments are wrong.
  static Options parse(int argc, char** argv);
};

/// Seconds taken. `cpu` sums all threads.
struct Timing {
  double cpu = 0;
  double wall = 0;
};

Timing time_of(FunctionRef<void()> work);

/// The least time that `work` takes in `runs` runs, or in one if this is a smoke run.
Timing best_of(const Options& options, int runs, FunctionRef<void()> work);

/// Keeps the optimiser from dropping the work that made `value`.
template <typename T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

/// What a program tells run.py.
struct Report {
  Timing timing;
  double operations = 1;    ///< the queries, frames or steps in `timing`; times are reported for one
  std::size_t checked = 0;  ///< answers compared with a reference or a quality condition
  std::size_t wrong = 0;
  std::optional<double> worst_error;  ///< in metres, where the checked answers are lengths
  std::vector<double> answers;        ///< numbers that the other side must match
  std::vector<std::pair<std::string, double>> notes;

  void check(bool right) {
    ++checked;
    if (!right) ++wrong;
  }

  /// Writes one line of JSON to standard output.
  void print() const;
};

/// Says that the program has no such workload, and returns the exit status for that.
int unknown_workload(const Options& options);

}  // namespace impinge::bench
