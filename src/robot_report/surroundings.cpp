#include <algorithm>
#include <map>

#include "clash/select/roles.h"
#include "impinge/files/paths.h"
#include "impinge/robot_report/robot_report.h"

namespace impinge {

using namespace detail;

namespace {

std::string obstacle_name(const ElementLabel& element) {
  return element.name.empty() || element.name == element.id ? element.key : element.name + " (" + element.key + ")";
}

void add_surroundings(RobotSurroundings& all, const RobotSurroundings& more) {
  all.obstacles.insert(all.obstacles.end(), more.obstacles.begin(), more.obstacles.end());
  all.unchecked.insert(all.unchecked.end(), more.unchecked.begin(), more.unchecked.end());
  all.warnings.insert(all.warnings.end(), more.warnings.begin(), more.warnings.end());
}

}  // namespace

RobotSurroundings surroundings_of(const Scene& scene) {
  std::map<std::string, std::string> given_names;
  for (const auto& [name, id] : scene.body_names) {
    if (scene.world.contains(id)) given_names["body " + std::to_string(id.index)] = name;
  }
  RobotSurroundings found{obstacles_of(scene.world), {}, scene.warnings};
  for (Obstacle& obstacle : found.obstacles) {
    if (const auto given = given_names.find(obstacle.name); given != given_names.end()) obstacle.name = given->second;
  }
  for (const std::string& name : scene.vehicle_names) found.unchecked.push_back(name + ": a vehicle has no height");
  return found;
}

RobotSurroundings surroundings_of(const Model& model, const Executor& executor) {
  RobotSurroundings found{.warnings = model.warnings};
  const std::vector<ElementRole> roles = roles_in(model, executor);
  for (std::size_t i = 0; i < model.elements.size(); ++i) {
    const Element& element = model.elements[i];
    if (roles[i].is_provision) continue;
    found.obstacles.push_back(
        {obstacle_name(element), element.mesh, element.pose, {}, !element.type.starts_with("Ifc")});
  }
  for (const UncheckedElement& element : model.unchecked) {
    found.unchecked.push_back(obstacle_name(element) + ": " + element.reason);
  }
  return found;
}

Result<RobotSurroundings> read_surroundings(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                                            const Executor& executor) {
  RobotSurroundings all;
  std::vector<std::filesystem::path> models;
  for (const std::filesystem::path& path : paths) {
    if (lower_extension(path) != ".json") {
      models.push_back(path);
      continue;
    }
    Result<Scene> scene = read_scene(path);
    if (!scene) return scene.error();
    for (std::string& warning : scene->warnings) warning = in_file(path, {warning}).message;
    add_surroundings(all, surroundings_of(*scene));
  }
  if (models.empty()) return all;
  const Result<Model> model = load_model(models, options, executor);
  if (!model) return model.error();
  add_surroundings(all, surroundings_of(*model, executor));
  return all;
}

}  // namespace impinge
