// Five boxes are dropped on each other, come to rest and fall asleep.

#include <cstdio>

#include "impinge/dynamics/collision.h"
#include "impinge/dynamics/step.h"

using namespace impinge;

int main() {
  World world;
  const BodyId ground = *world.add({.shape = HalfSpace{}, .motion = BodyMotion::fixed});
  BodyId top;
  for (int i = 0; i < 5; ++i) top = *world.add({.pose = {{0.02 * i, 0, 0.6 + 1.1 * i}}, .shape = Box{{0.5, 0.5, 0.5}}});

  for (int i = 0; i < 300; ++i) {
    if (const Result<> done = step(world); !done) return std::puts(done.error().message.c_str()), 1;
  }

  int on_ground = 0;
  for (const Collision& collision : find_contacts(world)) on_ground += collision.body_j == ground ? 1 : 0;
  std::printf("the top box is at z = %.1f m, the stack stands on %d points, and %zu bodies are awake\n",
              world.pose(top)->position.z, on_ground, world.counts().awake);
}
