#include "query_command.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>

#include "common.h"
#include "impinge/scene/query_lines.h"

namespace impinge::app {

int run_query(const std::string& file) {
  const bool from_pipe = file == "-";
  const std::string source = from_pipe ? "standard input" : file;
  std::ifstream opened;
  if (!from_pipe) {
    opened.open(file, std::ios::binary);
    if (!opened) return fail(source + ": " + std::strerror(errno));
  }
  std::istream& input = from_pipe ? std::cin : opened;
  QueryLines lines(from_pipe ? std::filesystem::path{} : std::filesystem::path(file).parent_path());
  int status = exit_done;
  std::string line;
  for (std::size_t number = 1; std::getline(input, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const QueryLines::Answer answer = lines.answer(line);
    print(answer.json + "\n");
    // A program at the other end of a pipe waits for each answer before it asks again.
    if (from_pipe) std::fflush(stdout);
    if (answer.error) status = fail(source + ":" + std::to_string(number) + ": " + answer.error->message);
  }
  if (input.bad()) return fail(source + ": " + std::strerror(errno));
  return status;
}

}  // namespace impinge::app
