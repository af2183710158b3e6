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

Result<> run_scene(Scene& scene, const SimulateRequest& request, std::optional<Playback>& playback,
                   std::vector<SceneEvent>& events, std::vector<SceneBreak>& breaks) {
  const ThreadPool pool(request.threads);
  for (std::uint64_t done = 0; done < request.steps; ++done) {
    const Result<vehicle::FieldResult> knocks = step(scene, pool);
    if (!knocks) return in_file(request.scene, {fmt::format("step {}: {}", done + 1, knocks.error().message)});
    for (const ContactEvent& event : scene.world.events()) {
      if (request.events) events.push_back({scene.steps_done, event});
    }
    for (const JointBreak& event : scene.world.broken_joints()) breaks.push_back({scene.steps_done, event});
    if (playback) playback->record(done + 1, scene, *knocks);
  }
  return {};
}

/// The events of an earlier run are not read back. They are written just before the state.
std::string without_events(std::string text) {
  const std::size_t start = text.rfind("\n \"events\": ");
  const std::size_t end = text.rfind("\n \"state\": ");
  return start < end && end != std::string::npos ? text.erase(start, end - start) : text;
}

/// A run may continue in the file that an earlier run wrote, but not in one that a person typed.
Result<> check_scene_is_kept(const Scene& scene, const SimulateRequest& request) {
  for (const std::string& output : request.outputs) {
    if (check_output_path(output, {request.scene})) continue;
    std::ifstream file(request.scene, std::ios::binary);
    const Result<std::string> written = to_json(scene);
    if (written && *written == without_events(std::string(std::istreambuf_iterator<char>(file), {}))) continue;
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
  if (std::any_of(request.outputs.begin(), request.outputs.end(), is_page)) {
    playback.emplace(std::string(file_name_of(request.scene)), *scene, request.steps);
  }
  std::vector<SceneEvent> events;
  std::vector<SceneBreak> breaks;
  if (const Result<> ran = run_scene(*scene, request, playback, events, breaks); !ran) return fail(ran.error());
  const auto json = [&] { return request.events ? to_json(*scene, events, breaks) : to_json(*scene); };

  if (request.outputs.empty()) {
    const Result<std::string> text = json();
    if (!text) return fail(text.error());
    print(*text);
    return exit_done;
  }
  // One output that cannot be written is no reason to lose the run.
  int status = exit_done;
  for (const std::string& output : request.outputs) {
    const Result<std::string> text = playback && is_page(output) ? playback->to_html() : json();
    const Result<> written = text ? write_output(output, *text) : in_file(output, text.error());
    if (!written) status = fail(written.error());
  }
  print(run_summary(*scene, request.steps));
  return status;
}

}  // namespace impinge::app
