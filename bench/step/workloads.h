#pragma once

#include <vector>

#include "impinge/world/joint.h"
#include "support/bench.h"

namespace impinge::bench {

/// Each has a density of 1000, a friction of 0.5, no restitution and no damping, and never sleeps.
struct Piece {
  Shape shape;
  Pose pose;
  bool fixed = false;
  Vec3 spin;        ///< rad/s at the start
  int parent = -1;  ///< the piece that `joint`, a ball or a hinge with limits, holds it to. Those two do not collide
  JointDef joint;
};

inline constexpr double step_dt = 1.0 / 60;
inline constexpr Vec3 step_gravity{0, 0, -9.81};

/// One side of a row.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void add(const std::vector<Piece>& pieces) = 0;
  virtual void step() = 0;
  virtual Pose pose(std::size_t piece) const = 0;
  virtual void save() = 0;
  virtual void restore() = 0;
};

/// Times the workload, judges its quality from the poses alone, prints the report and returns the exit status.
int run_steps(const Options& options, Engine& engine);

}  // namespace impinge::bench
