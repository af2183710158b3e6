#include <cstdio>
#include <cstdlib>

#include "impinge/dynamics/step.h"
#include "impinge/threads/thread_pool.h"
#include "workloads.h"

namespace impinge::bench {
namespace {

class OurEngine : public Engine {
 public:
  explicit OurEngine(std::size_t threads) : pool_(threads) {}

  void add(const std::vector<Piece>& pieces) override {
    for (const Piece& piece : pieces) {
      const BodyMotion motion = piece.fixed ? BodyMotion::fixed : BodyMotion::dynamic;
      bodies_.push_back(*world_.add({.pose = piece.pose,
                                     .shape = piece.shape,
                                     .motion = motion,
                                     .can_sleep = false,
                                     .angular_velocity = piece.spin}));
    }
  }

  void step() override {
    if (const Result<> done = impinge::step(world_, {.dt = step_dt, .gravity = step_gravity}, pool_); !done) {
      std::fprintf(stderr, "%s\n", done.error().message.c_str());
      std::exit(1);
    }
  }

  Pose pose(std::size_t piece) const override { return *world_.pose(bodies_[piece]); }

 private:
  ThreadPool pool_;
  World world_;
  std::vector<BodyId> bodies_;
};

}  // namespace
}  // namespace impinge::bench

int main(int argc, char** argv) {
  using namespace impinge::bench;
  const Options options = Options::parse(argc, argv);
  OurEngine engine(options.threads);
  return run_steps(options, engine);
}
