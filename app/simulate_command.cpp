#include "simulate_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "common.h"
#include "impinge/files/paths.h"
#include "impinge/page/playback.h"
#include "impinge/report/write.h"
#include "impinge/scene/scene.h"
#include "impinge/threads/thread_pool.h"

namespace impinge::app {
namespace {

bool is_page(const std::string& output) { return lower_extension(output) == ".html"; }

Playback start_playback(const Scene& scene, const SimulateRequest& request) {
  std::vector<PlaybackBody> bodies;
  for (const auto& [name, id] : scene.body_names) {
    const BodyDef body = *scene.world.body(id);
    const PlaybackRole role = body.motion == BodyMotion::fixed       ? PlaybackRole::fixed
                              : body.motion == BodyMotion::kinematic ? PlaybackRole::kinematic
                                                                     : PlaybackRole::dynamic;
    bodies.push_back({name, body.shape, body.sensor ? PlaybackRole::sensor : role});
  }
  for (const std::string& name : scene.vehicle_names) {
    bodies.push_back(
        {name, Capsule{scene.vehicle_shape.radius, scene.vehicle_shape.half_length}, PlaybackRole::vehicle});
  }
  return {std::string(file_name_of(request.scene)), std::move(bodies), scene.settings.dt, request.steps};
}

PlaybackFrame frame_of(const Scene& scene, std::uint64_t step, const vehicle::FieldResult& knocks) {
  PlaybackFrame frame{.step = step};
  for (const auto& [name, id] : scene.body_names) frame.poses.push_back(*scene.world.pose(id));
  for (const vehicle::Body& car : scene.vehicles) {
    frame.poses.push_back({{car.position.x, car.position.y, 0}, Quat::from_axis_angle({0, 0, 1}, car.heading)});
  }
  // A step finds its contacts before it moves the bodies. Those of this frame come from a copy, so that recording a
  // run does not change it.
  World now = scene.world;
  now.update();
  for (const BodyContacts& pair : now.contacts()) {
    for (const Contact& contact : pair.contacts)
      frame.contacts.push_back({contact.position(), contact.normal, contact.depth});
  }
  for (const vehicle::FieldContact& knock : knocks.contacts) {
    const vehicle::Contact& contact = knock.contact;
    frame.contacts.push_back(
        {{contact.point.x, contact.point.y, 0}, {contact.normal.x, contact.normal.y, 0}, contact.depth});
  }
  return frame;
}

Result<> run_scene(Scene& scene, const SimulateRequest& request, std::optional<Playback>& playback) {
  const ThreadPool pool(request.threads);
  if (playback) playback->record(frame_of(scene, 0, {}));
  for (std::uint64_t done = 0; done < request.steps; ++done) {
    const Result<vehicle::FieldResult> knocks = step(scene, pool);
    if (!knocks) return in_file(request.scene, {fmt::format("step {}: {}", done + 1, knocks.error().message)});
    if (playback && playback->wants(done + 1)) playback->record(frame_of(scene, done + 1, *knocks));
  }
  return {};
}

/// A run may continue in the file that an earlier run wrote, but not in one that a person typed.
Result<> check_scene_is_kept(const Scene& scene, const SimulateRequest& request) {
  for (const std::string& output : request.outputs) {
    if (check_output_path(output, {request.scene})) continue;
    std::ifstream file(request.scene, std::ios::binary);
    const Result<std::string> written = to_json(scene);
    if (written && *written == std::string(std::istreambuf_iterator<char>(file), {})) continue;
    return in_file(output, {"it is the scene as it was typed, which the output would replace: write to another file"});
  }
  return {};
}

std::string run_summary(const Scene& scene, std::uint64_t steps) {
  const WorldCounts counts = scene.world.counts();
  return fmt::format("{} ({:g} s): {}, {} awake; {}\n", counted(steps, "step"),
                     static_cast<double>(steps) * scene.settings.dt, counted(counts.bodies, "body", "bodies"),
                     with_thousands(counts.awake), counted(scene.vehicles.size(), "vehicle"));
}

}  // namespace

int run_simulate(const SimulateRequest& request) {
  for (const std::string& output : request.outputs) {
    if (!is_page(output) && lower_extension(output) != ".json")
      return fail(output + ": simulate writes .json or .html");
    if (const Result<> usable = check_output_path(output); !usable) return fail(usable.error());
  }
  Result<Scene> scene = read_scene(request.scene);
  if (!scene) return fail(scene.error());
  if (const Result<> safe = check_scene_is_kept(*scene, request); !safe) return fail(safe.error());
  for (const std::string& warning : scene->warnings) warn(request.scene + ": " + warning);

  std::optional<Playback> playback;
  if (std::any_of(request.outputs.begin(), request.outputs.end(), is_page)) playback = start_playback(*scene, request);
  if (const Result<> ran = run_scene(*scene, request, playback); !ran) return fail(ran.error());

  if (request.outputs.empty()) {
    const Result<std::string> text = to_json(*scene);
    if (!text) return fail(text.error());
    print(*text);
    return exit_done;
  }
  // One output that cannot be written is no reason to lose the run.
  int status = exit_done;
  for (const std::string& output : request.outputs) {
    const Result<std::string> text = playback && is_page(output) ? playback->to_html() : to_json(*scene);
    const Result<> written = text ? write_output(output, *text) : in_file(output, text.error());
    if (!written) status = fail(written.error());
  }
  print(run_summary(*scene, request.steps));
  return status;
}

}  // namespace impinge::app
