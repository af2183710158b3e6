#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "support/scratch_folder.h"
#include "support/texts.h"

namespace impinge::testing {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the program in `folder`. A shell splits `arguments`.
inline Outcome run_program(const ScratchFolder& folder, const std::string& arguments) {
  const std::string command =
      "cd '" + (folder / "").string() + "' && '" IMPINGE_PROGRAM "' </dev/null >stdout 2>stderr " + arguments;
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, *read_file(folder / "stdout"), *read_file(folder / "stderr")};
}

}  // namespace impinge::testing
