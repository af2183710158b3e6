#include "describe.h"

#include <algorithm>
#include <map>

#include "impinge/clash/disciplines.h"
#include "impinge/clash/names.h"
#include "impinge/clash/review.h"
#include "impinge/report/bcf.h"
#include "impinge/report/json.h"
#include "impinge/report/rule_file.h"

namespace impinge::web {
namespace {

std::filesystem::path file_in(const Json& request) { return request.at("file").get<std::string>(); }

/// In words: "IfcWall in structure.ifc".
std::string side_text(const Selection& selection) {
  std::string text;
  const auto add = [&](const char* joint, std::string_view part) { text.append(text.empty() ? "" : joint) += part; };
  for (const Subset& subset : selection) {
    add("; ", (subset.invert ? "all but " : "") + subset.selector);
    const char* joint = subset.selector.empty() ? "" : " in ";
    for (const Discipline discipline : subset.disciplines) add(std::exchange(joint, ", "), name_of(discipline));
    for (const std::filesystem::path file : subset.files) add(std::exchange(joint, ", "), file.filename().string());
  }
  return text.empty() ? "every element" : text;
}

bool say_the_same(const RuleFile& a, const RuleFile& b) {
  const auto same_source = [](const SourceOptions& p, const SourceOptions& q) {
    return p.path == q.path && p.unit == q.unit && p.discipline == q.discipline && p.placement == q.placement;
  };
  return a.models == b.models && a.mesh_unit == b.mesh_unit && a.rules == b.rules && a.exclusions == b.exclusions &&
         std::ranges::equal(a.sources, b.sources, same_source);
}

}  // namespace

Result<Json> describe_model(const Json& request, Progress& progress) {
  const std::filesystem::path paths[] = {file_in(request)};
  progress.begin("Reading " + paths[0].string());
  const Result<Model> model =
      load_model(paths, {.progress = [&](const LoadProgress& reading) { progress.show_reading(reading); }});
  if (!model) return model.error();
  std::map<Discipline, std::size_t> counts;
  for (const Discipline discipline : disciplines_of(*model)) ++counts[discipline];
  Aabb bounds;
  for (const Element& element : model->elements) bounds.add(element.mesh.bounds(element.pose));
  const Vec3 size = model->elements.empty() ? Vec3{} : bounds.size();
  const Source& source = model->sources.front();
  Json answer{{"format", source.format},      {"project", source.project_id},
              {"exported", source.exported},  {"elements", model->elements.size()},
              {"warnings", model->warnings},  {"size", {size.x, size.y, size.z}},
              {"disciplines", Json::array()}, {"unchecked", Json::array()}};
  for (const auto& [discipline, count] : counts)
    answer["disciplines"].push_back({{"name", name_of(discipline)}, {"elements", count}});
  for (const UncheckedElement& one : model->unchecked)
    answer["unchecked"].push_back({{"name", one.name}, {"type", one.type}, {"id", one.id}, {"reason", one.reason}});
  return answer;
}

Result<Json> describe_rules(const Json& request) {
  const Result<RuleFile> file = read_rule_file(file_in(request));
  if (!file) return file.error();
  Json answer{{"rules", Json::array()}, {"models", Json::array()}, {"same", false}};
  for (const Rule& rule : file->rules) {
    const std::string other = rule.mode == RuleMode::zone ? side_text({}) : "itself";
    answer["rules"].push_back({{"name", rule.name},
                               {"a", side_text(rule.a)},
                               {"b", rule.b ? side_text(*rule.b) : other},
                               {"mode", name_of(rule.mode)},
                               {"tolerance", rule.tolerance},
                               {"clearance", rule.clearance}});
  }
  for (const std::filesystem::path& path : file->models) {
    Json& model = answer["models"].emplace_back(Json{{"name", path.filename().string()}});
    const auto own = std::ranges::find(file->sources, path, &SourceOptions::path);
    if (own != file->sources.end() && own->unit) model["unit"] = *own->unit;
    if (own != file->sources.end() && own->discipline) model["discipline"] = name_of(*own->discipline);
  }
  if (request.contains("like")) {
    const Result<RuleFile> other = parse_rule_file(request["like"].get<std::string>(), file_in(request));
    answer["same"] = other && say_the_same(*file, *other);
  }
  return answer;
}

Result<Json> describe_report(const Json& request) {
  const Result<Report> report = read_report(file_in(request));
  if (!report) return report.error();
  return Json{{"project", report->project.name},
              {"date", report->date},
              {"runs", report->runs.size() + 1},
              {"clashes", report->clashes.size()},
              {"decisions", losses_of(*report).clashes.size()}};
}

Result<Json> describe_reply(const Json& request) {
  const Result<std::vector<Topic>> topics = read_bcf(file_in(request));
  if (!topics) return topics.error();
  std::size_t comments = 0;
  for (const Topic& topic : *topics) comments += topic.comments.size();
  return Json{{"topics", topics->size()}, {"comments", comments}};
}

}  // namespace impinge::web
