// bench_robot PREFIX WORKLOAD: the Panda of example-robot-data, from that conda prefix, at a table and a shelf.
// Before its figures it prints the input and its answers, which time_pinocchio.py reads.

#include <cstdio>

#include "impinge/robot/checker.h"
#include "impinge/robot_file/robot_file.h"
#include "support/bench.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

std::vector<Obstacle> table_and_shelf() {
  std::vector<Obstacle> boxes;
  const auto add = [&](const Vec3& centre, const Vec3& half) { boxes.push_back({"box", Box{half}, {centre, {}}}); };
  add({0.3, 0, -0.03}, {0.7, 0.8, 0.025});
  add({0.85, 0, 0.5}, {0.01, 0.4, 0.5});
  for (const double y : {-0.4, 0.4}) add({0.7, y, 0.5}, {0.15, 0.01, 0.5});
  for (const double z : {0.33, 0.66, 1.0}) add({0.7, 0, z}, {0.15, 0.4, 0.01});
  return boxes;
}

void print_row(const char* label, std::span<const double> numbers) {
  std::printf("%s", label);
  for (const double number : numbers) std::printf(" %.17g", number);
  std::printf("\n");
}

class PandaBench {
 public:
  PandaBench(const Options& options, const Robot& robot)
      : options_(options), checker_(*RobotChecker::create(robot, table_and_shelf())), random_(options.seed) {
    for (const Obstacle& box : checker_.obstacles()) {
      const Vec3 half = bounds(box.shape).max;
      print_row("box",
                std::array{box.pose.position.x, box.pose.position.y, box.pose.position.z, half.x, half.y, half.z});
    }
  }

  Report states() {
    std::vector<double> all;
    for (report_.operations = 0; report_.operations < (options_.smoke ? 100 : 10'000); ++report_.operations) {
      keep_state("state", some_state(), all);
    }
    std::vector<StateCheck> found;
    report_.timing = best_of(options_, 20, [&] { found = *checker_.check_states(all); });
    for (const StateCheck& state : found) report_.answers.push_back(state.free ? 1 : 0);
    return report_;
  }

  Report motions() {
    std::vector<double> starts;
    std::vector<double> ends;
    for (report_.operations = 0; report_.operations < (options_.smoke ? 20 : 1000);) {
      const std::vector<double> start = some_state();
      const std::vector<double> end = some_state(start);
      if (!checker_.check_state(start)->free || !checker_.check_state(end)->free) continue;
      keep_state("start", start, starts);
      keep_state("end", end, ends);
      ++report_.operations;
    }
    std::vector<MotionCheck> found;
    report_.timing = best_of(options_, 20, [&] { found = *checker_.check_motions(starts, ends); });
    for (const MotionCheck& motion : found) {
      print_row("answer", std::array{static_cast<double>(motion.verdict), motion.time});
      report_.answers.push_back(motion.verdict == MotionVerdict::free ? 1 : 0);
    }
    return report_;
  }

 private:
  /// Within the limits, and within 1 rad a joint of `near` if that is given.
  std::vector<double> some_state(const std::vector<double>& near = {}) {
    std::vector<double> state;
    for (const RobotVariable& variable : checker_.robot().variables()) {
      const double middle = near.empty() ? 0 : near[state.size()];
      const double reach = near.empty() ? Aabb::unbounded : 1;
      state.push_back(
          random_.uniform(std::max(variable.lower, middle - reach), std::min(variable.upper, middle + reach)));
    }
    return state;
  }

  static void keep_state(const char* label, const std::vector<double>& state, std::vector<double>& all) {
    print_row(label, state);
    all.insert(all.end(), state.begin(), state.end());
  }

  const Options& options_;
  RobotChecker checker_;
  Random random_;
  Report report_;
};

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc - 1, argv + 1);
  if (options.workload != "robot-states" && options.workload != "robot-motions") return unknown_workload(options);
  const auto folder = std::filesystem::path(argv[1]) / "share/example-robot-data/robots/panda_description";
  const Result<RobotFile> panda = read_robot(folder / "urdf/panda.urdf", {.srdf = folder / "srdf/panda.srdf"});
  if (!panda) {
    std::fprintf(stderr, "%s\n", panda.error().message.c_str());
    return 2;
  }
  PandaBench bench(options, panda->robot);
  (options.workload == "robot-states" ? bench.states() : bench.motions()).print();
}
