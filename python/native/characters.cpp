#include <algorithm>

#include "bindings.h"
#include "held_world.h"
#include "impinge/character/character.h"

// A character is the object of python/impinge/character.py. What a move changes goes back as a tuple.

namespace impinge::python {
namespace {

CharacterTouch to_character_touch(Object touch) {
  const auto index = [](Object value) {
    return value.is_none() ? Feature::none : static_cast<std::uint32_t>(to_count(value, "a feature"));
  };
  return {to_body(touch.attr("body")),
          to_vec(touch.attr("point"), "point"),
          to_vec(touch.attr("normal"), "normal"),
          {index(touch.attr("feature").attr("child")), index(touch.attr("feature").attr("triangle"))}};
}

Character to_character(Object given) {
  const auto number = [&](const char* name) { return to_number(given.attr(name), name); };
  const auto vector = [&](const char* name) { return to_vec(given.attr(name), name); };
  const auto has = [&](const char* name) { return !given.attr(name).is_none(); };
  Character character{vector("position"),
                      {number("radius"), number("height"), number("step_height"), number("max_slope"), number("mass"),
                       number("push_force"), has("up") ? std::optional(vector("up")) : std::nullopt},
                      vector("velocity"),
                      vector("facing"),
                      to_body(given.attr("body"))};
  if (has("ground")) character.ground = to_character_touch(given.attr("ground"));
  character.ground_pose = to_pose(given.attr("_ground_pose"), "the ground's pose");
  if (has("pushed")) character.pushed = to_body(given.attr("pushed"));
  return character;
}

StepSettings step_of_character(Object character, double dt = StepSettings{}.dt) {
  return {.dt = dt, .gravity = to_vec(character.attr("gravity"), "gravity")};
}

py::object from_character_touch(const std::optional<CharacterTouch>& touch) {
  if (!touch) return py::none();
  return py::make_tuple(from_body(touch->body), from_vec(touch->point), from_vec(touch->normal),
                        from_feature(touch->feature));
}

py::object character_add(HeldWorld& held, Object given) {
  const Character character = to_character(given);
  const StepSettings settings = step_of_character(given);
  return from_body(checked(add_character(held.write(), character, settings)).body);
}

py::object character_move(HeldWorld& held, Object filter, Object given, Object walk, Object jump, Object dt,
                          const py::list& passes_through) {
  Character character = to_character(given);
  const StepSettings settings = step_of_character(given, to_number(dt, "dt"));
  std::vector<BodyId> passed;
  for (const py::handle body : passes_through) passed.push_back(to_body(body));
  std::ranges::sort(passed);
  const CharacterInput input{to_vec(walk, "walk"), to_number(jump, "jump"),
                             [&](BodyId body) { return !std::ranges::binary_search(passed, body); }};
  const CharacterMove move = checked(held.updating(filter, [&](World& world) {
    return without_gil([&] { return move_character(world, character, input, settings); });
  }));
  const py::tuple state =
      py::make_tuple(from_vec(character.position), from_vec(character.velocity), from_vec(character.facing),
                     from_character_touch(character.ground), from_pose(character.ground_pose),
                     character.pushed == BodyId{} ? py::none() : from_body(character.pushed));
  return py::make_tuple(state, from_vec(move.velocity), from_character_touch(move.wall),
                        from_character_touch(move.ceiling), move.landing_speed, move.jumped, move.crushed);
}

bool character_has_room(HeldWorld& held, Object filter, Object given) {
  const Character character = to_character(given);
  const StepSettings settings = step_of_character(given);
  return checked(held.updating(
      filter, [&](const World& world) { return without_gil([&] { return has_room(world, character, settings); }); }));
}

}  // namespace

void bind_characters(py::module_& module) {
  module.def("character_add", character_add);
  module.def("character_move", character_move);
  module.def("character_has_room", character_has_room);
}

}  // namespace impinge::python
