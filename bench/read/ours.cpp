// From files on disk to the triangles of every element. The answers are, for each file, the number of elements and
// the mean of each side of their boxes.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "impinge/load/load.h"
#include "support/bench.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

std::vector<std::filesystem::path> model_paths(const Options& options) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(options.models)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("schep_") && name.ends_with(".ifc")) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  if (options.smoke && paths.size() > 1) paths.resize(1);
  return paths;
}

std::vector<double> answers_of(const Model& model) {
  constexpr std::size_t per_file = 7;
  std::vector<double> sums(per_file * model.sources.size());
  for (const Element& element : model.elements) {
    const Aabb box = element.mesh.bounds(element.pose);
    double* own = &sums[per_file * element.source];
    own[0] += 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      own[1 + axis] += box.min[axis];
      own[4 + axis] += box.max[axis];
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (i % per_file != 0) sums[i] /= sums[i - i % per_file];
  }
  return sums;
}

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  if (options.workload != "read-schependomlaan") return unknown_workload(options);
  const std::vector<std::filesystem::path> paths = model_paths(options);

  Report report;
  Result<Model> model = Error{};
  std::size_t triangles = 0;
  report.timing = time_of([&] {
    model = load_model(paths, {.alignment = Alignment::local});
    if (!model) return;
    // The result of a boolean builds its triangles only when they are asked for.
    for (const Element& element : model->elements) triangles += element.mesh.triangles().triangles.size();
  });
  if (!model) {
    std::fprintf(stderr, "%s\n", model.error().message.c_str());
    return 1;
  }
  report.answers = answers_of(*model);
  report.notes = {{"elements", model->elements.size()}, {"triangles", triangles}};
  report.print();
}
