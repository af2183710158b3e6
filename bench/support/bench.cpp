#include "bench.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string_view>

namespace impinge::bench {
namespace {

[[noreturn]] void refuse(const char* program) {
  std::fprintf(stderr,
               "usage: %s WORKLOAD [--smoke] [--beside] [--threads N] [--size FACTOR] [--seed N] [--models DIR]\n",
               program);
  std::exit(2);
}

Timing now() {
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now().time_since_epoch();
  return {static_cast<double>(std::clock()) / CLOCKS_PER_SEC, wall.count()};
}

/// The peak that the parent is told of is never below its own size, which would hide that of a small input.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

void print_number(double value) {
  if (std::isfinite(value)) {
    std::printf("%.17g", value);
  } else {
    std::printf("null");
  }
}

}  // namespace

Options Options::parse(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string_view flag = argv[i];
    if (flag == "--smoke" || flag == "--beside") {
      (flag == "--smoke" ? options.smoke : options.beside) = true;
      continue;
    }
    if (options.workload.empty() && !flag.starts_with('-')) {
      options.workload = flag;
      continue;
    }
    if (++i == argc) refuse(argv[0]);
    if (flag == "--threads") {
      options.threads = std::strtoull(argv[i], nullptr, 10);
    } else if (flag == "--size") {
      options.size = std::strtod(argv[i], nullptr);
    } else if (flag == "--seed") {
      options.seed = std::strtoull(argv[i], nullptr, 10);
    } else if (flag == "--models") {
      options.models = argv[i];
    } else {
      refuse(argv[0]);
    }
  }
  if (options.workload.empty() || options.threads == 0 || !(options.size > 0)) refuse(argv[0]);
  return options;
}

Timing time_of(FunctionRef<void()> work) {
  const Timing start = now();
  work();
  const Timing end = now();
  return {end.cpu - start.cpu, end.wall - start.wall};
}

Timing best_of(const Options& options, int runs, FunctionRef<void()> work) {
  Timing best = time_of(work);
  for (int run = 1; run < runs && !options.smoke; ++run) {
    const Timing next = time_of(work);
    best = {std::min(best.cpu, next.cpu), std::min(best.wall, next.wall)};
  }
  return best;
}

void Report::print() const {
  std::printf(R"({"seconds": %.9g, "wall_seconds": %.9g, "peak_mb": %.9g, "checked": %zu, "wrong": %zu, "answers": [)",
              timing.cpu / operations, timing.wall / operations, peak_megabytes(), checked, wrong);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (i > 0) std::printf(", ");
    print_number(answers[i]);
  }
  std::printf(R"(], "worst_error": )");
  print_number(worst_error.value_or(NAN));
  std::printf(R"(, "notes": {)");
  for (std::size_t i = 0; i < notes.size(); ++i) {
    std::printf(R"(%s"%s": )", i > 0 ? ", " : "", notes[i].first.c_str());
    print_number(notes[i].second);
  }
  std::printf("}}\n");
}

int unknown_workload(const Options& options) {
  std::fprintf(stderr, "no such workload: %s\n", options.workload.c_str());
  return 2;
}

}  // namespace impinge::bench
