// A character crosses a level of tiles: it pushes a crate aside, climbs stairs, rides a ferry over a gap and walks down
// a ramp. The run is written as a page that plays it back.

#include "impinge/character/character.h"

#include <cstdio>
#include <fstream>
#include <string>

#include "impinge/page/playback.h"

using namespace impinge;

int main(int argc, char** argv) {
  Scene scene;
  const auto add = [&](const std::string& name, const BodyDef& def) {
    return scene.body_names[name] = *scene.world.add(def);
  };

  // Each digit is a tile of 1 m, which stands that many steps of 0.25 m high.
  const std::string level[] = {"7777777777    7777777", "0000012344    4000000", "0000012344    4000000",
                               "0000012344    4000000"};
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 21; ++x) {
      if (level[y][x] == ' ') continue;
      const double half = (level[y][x] - '0' + 1) * 0.125;
      add("tile " + std::to_string(x) + ", " + std::to_string(y),
          {{{x + 0.5, 3.5 - y, half - 0.25}}, Box{{0.5, 0.5, half}}, BodyMotion::fixed});
    }
  }
  add("ramp", {{{15, 0, 0}},
               *ConvexHull::create({{0, 0, 0}, {0, 3, 0}, {0, 0, 1}, {0, 3, 1}, {3, 0, 0}, {3, 3, 0}}),
               BodyMotion::fixed});
  add("crate", {.pose = {{2, 1.1, 0.3}}, .shape = Box{{0.3, 0.3, 0.3}}, .mass = 10});
  const BodyId ferry = add("ferry", {{{10.8, 1.5, 0.9}}, Box{{0.8, 1, 0.1}}, BodyMotion::kinematic});

  constexpr int steps = 600;
  scene.characters.push_back({"hero", *add_character(scene.world, {.position = {0.5, 1.5, 0}})});
  SceneCharacter& hero = scene.characters[0];
  scene.body_names["hero"] = hero.character.body;
  Playback playback("A character in a level of tiles", scene, steps);

  int airborne = 0;
  for (int frame = 1; frame <= steps; ++frame) {
    const Vec3& at = hero.character.position;
    const bool is_riding = at.x > 10.8 && scene.world.pose(ferry)->position.x < 13.19;
    if (!scene.world.set_velocity(ferry, {is_riding ? 1.5 : 0, 0, 0})) return 1;
    hero.walk = is_riding || at.x > 20 ? Vec3{} : Vec3{2.5, 1.5 - at.y, 0};

    // Without a scene, this is `step(world)` and then `move_character(world, character, {.walk = ...})`.
    if (const auto stepped = step(scene); !stepped) return std::puts(stepped.error().message.c_str()), 1;
    playback.record(frame, scene);
    airborne += hero.character.ground ? 0 : 1;
  }

  const char* page = argc > 1 ? argv[1] : "character.html";
  if (!(std::ofstream(page) << *playback.to_html())) return std::printf("%s cannot be written\n", page), 1;
  std::printf("the hero stands at x = %.0f m, and was in the air for %d steps: see %s\n", hero.character.position.x,
              airborne, page);
}
