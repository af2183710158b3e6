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
      if (piece.parent < 0) continue;
      JointDef joint = piece.joint;
      joint.a = bodies_[static_cast<std::size_t>(piece.parent)];
      joint.b = bodies_.back();
      *world_.add_joint(joint);
    }
  }

  void step() override {
    if (const Result<> done = impinge::step(world_, {.dt = step_dt, .gravity = step_gravity}, pool_); !done) {
      std::fprintf(stderr, "%s\n", done.error().message.c_str());
      std::exit(1);
    }
  }

  Pose pose(std::size_t piece) const override { return *world_.pose(bodies_[piece]); }

  void save() override { saved_ = world_.snapshot(); }
  void restore() override { world_.roll_back(saved_); }

 private:
  ThreadPool pool_;
  World world_;
  WorldSnapshot saved_;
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
