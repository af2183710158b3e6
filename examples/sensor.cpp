// A crate is moved through a doorway, past a sensor and a range finder. This needs the world alone, and no dynamics.

#include <cstdio>

#include "impinge/world/world.h"

using namespace impinge;

int main() {
  World world;
  const BodyId doorway = *world.add({.shape = Box{{0.1, 1, 1}}, .motion = BodyMotion::fixed, .sensor = true});
  const BodyId beam = *world.add({.shape = Ray{.origin = {2, -3, 0}, .direction = {0, 1, 0}, .length = 10},
                                  .motion = BodyMotion::fixed,
                                  .nearest_hit_only = true});
  const BodyId crate =
      *world.add({.pose = {{-2, 0, 0}}, .shape = Box{{0.45, 0.45, 0.45}}, .motion = BodyMotion::kinematic});

  for (int frame = 0; frame < 60; ++frame) {
    if (!world.set_pose(crate, {{-2 + 0.1 * frame, 0, 0}})) return 1;
    world.update();
    for (const ContactEvent& event : world.events()) {
      const bool begins = event.change == ContactChange::begin;
      if (event.b == doorway) std::printf("frame %d: the crate %s the doorway\n", frame, begins ? "enters" : "leaves");
      if (event.b == beam && begins) {
        std::printf("frame %d: the beam is broken at %.2f m\n", frame,
                    world.contacts(beam, crate)->contacts[0].ray_distance);
      }
    }
  }
}
