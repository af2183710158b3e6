// Scenes, saved worlds and query lines. Whatever is read must stay sound as it runs, and continue once it is saved.

#include <nlohmann/json.hpp>
#include <sstream>

#include "fuzzing.h"
#include "impinge/scene/query_lines.h"
#include "impinge/scene/saved_world.h"
#include "scene/scene_fields.h"

namespace impinge::fuzzing {

using namespace detail;

namespace {

constexpr int steps_taken = 3;

// A mesh's "file" could be any path on this computer. Its letters may also be escaped.
bool may_name_a_file(const std::string& text) {
  return text.find("\"file\"") != std::string::npos || text.find("\\u006") != std::string::npos;
}

// A changed value never matches its digest, and so would never reach a step.
std::string with_true_digests(const std::string& text) {
  const Result<JsonPlace> root = JsonPlace::parse(text, JsonPlace::RepeatedKeys::refused);
  if (!root || !root->is_object()) return text;
  nlohmann::ordered_json document = root->value();
  if (document.contains("digest")) document["digest"] = digest_of(document, "digest");
  if (const auto state = document.find("state"); state != document.end() && state->is_object()) {
    (*state)["bodies_digest"] = bodies_digest_of(document);
    (*state)["digest"] = digest_of(*state, "digest");
  }
  return document.dump();
}

template <typename T>
void require_success(const Result<T>& result, const char* promise) {
  if (!result) std::fprintf(stderr, "%s\n", result.error().message.c_str());
  require(result.ok(), promise);
}

void read_as_scene(const std::string& text) {
  Result<Scene> scene = scene_from_json(text);
  if (!scene) return check_refusal(scene.error());
  // Such a scene is slow because it asks to be.
  if (scene->settings.substeps > 16 || scene->vehicle_options.max_passes > 1000) return;
  for (int i = 0; i < steps_taken; ++i) {
    const Result<vehicle::FieldResult> stepped = step(*scene);
    require_success(scene->world.validate(), "a step leaves the world sound");
    if (!stepped) return check_refusal(stepped.error());
  }
  const Result<std::string> saved = to_json(*scene);
  if (!saved) return check_refusal(saved.error());
  Result<Scene> resumed = scene_from_json(*saved);
  require_success(resumed, "a saved scene can be read");
  require(resumed->warnings.empty(), "a saved scene gives no warning");
  if (!step(*scene) || !step(*resumed)) return;
  require(to_json(scene->world) == to_json(resumed->world), "a saved scene continues bit for bit");
}

void read_as_saved_world(const std::string& text) {
  Result<World> world = world_from_json(text);
  if (!world) return check_refusal(world.error());
  for (int i = 0; i < steps_taken; ++i) {
    if (const Result<> stepped = step(*world); !stepped) check_refusal(stepped.error());
    require_success(world->validate(), "a step leaves the world sound");
  }
  require_success(world_from_json(to_json(*world)), "a saved world can be read");
}

void read_as_query_lines(const std::string& text) {
  QueryLines queries;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const QueryLines::Answer answer = queries.answer(line);
    if (answer.error) check_refusal(*answer.error);
    require(nlohmann::json::accept(answer.json) && answer.json.find('\n') == std::string::npos,
            "an answer is one line of JSON");
  }
}

}  // namespace
}  // namespace impinge::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace impinge::fuzzing;
  const std::string text = as_text(data, size);
  if (may_name_a_file(text)) return 0;
  const std::string sealed = with_true_digests(text);
  read_as_scene(sealed);
  read_as_saved_world(sealed);
  read_as_query_lines(text);
  return 0;
}
