#include "impinge/report/ifcclash.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "clash/select/selector.h"
#include "files/files.h"
#include "impinge/clash/names.h"
#include "impinge/model/element.h"
#include "json/json_place.h"
#include "rules/model_paths.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

enum class SetMode { intersection, collision, clearance };

std::size_t choice_among(const JsonPlace& place, const std::vector<std::string>& words) {
  const std::string given = place.text_or("");
  if (given.empty()) return 0;
  const auto found = std::find(words.begin(), words.end(), lower_ascii(trimmed(given)));
  if (found == words.end()) place.refuse(in_quotes(given) + " is not " + one_of(words) + suggestion(given, words));
  return static_cast<std::size_t>(found - words.begin());
}

SetMode mode_of_set(const JsonPlace& set) {
  return static_cast<SetMode>(choice_among(set["mode"], {"intersection", "collision", "clearance"}));
}

double set_length(const JsonPlace& place, double fallback) {
  const double metres = place.number_or(fallback);
  if (metres < 0 || metres > 1e7) place.refuse("must be a length in metres, 0 or more");
  return metres;
}

class ClashSetReader {
 public:
  ClashSets read(const JsonPlace& root) {
    if (!root.is_list()) root.refuse("not a file of IfcClash, which is an array of sets");
    for (const JsonPlace& set : root.items()) read_set(set);
    sets_.models = models_.all();
    return std::move(sets_);
  }

 private:
  /// Real files carry keys of their own, so one that looks misspelt earns only a warning.
  void warn_of_near_keys(const JsonPlace& place, const std::vector<std::string>& known) {
    std::vector<std::string> unused = known;
    std::erase_if(unused, [&](const std::string& name) { return static_cast<bool>(place[name]); });
    for (const std::string& key : place.keys()) {
      std::vector<std::string> absent = unused;
      std::erase_if(absent, [&](const std::string& name) { return name.size() == 1 && lower_ascii(key) != name; });
      const std::string hint = suggestion(key, absent);
      if (hint.empty() || std::find(known.begin(), known.end(), key) != known.end()) continue;
      sets_.warnings.push_back("set " + in_quotes(name_) + ": the key " + in_quotes(key) + " is ignored" + hint);
    }
  }

  Selection read_sources(const JsonPlace& list) {
    Selection selection;
    for (const JsonPlace& source : list.items()) {
      warn_of_near_keys(source, {"file", "selector", "mode"});
      Subset& subset = selection.emplace_back();
      if (source["file"].text().empty()) source["file"].refuse("is empty");
      source.checked(check_no_character_lost(source["file"].text()));
      subset.files = {models_.add(portable_path(source["file"].text()))};
      const std::string selector = source["selector"].text_or("");
      const std::size_t mode = choice_among(source["mode"], {"a", "i", "e"});
      if (trimmed(selector).empty()) continue;
      if (mode == 0) {
        if (!source["mode"]) {
          sets_.warnings.push_back("set " + in_quotes(name_) + ": the selector " + in_quotes(selector) +
                                   R"( is ignored, as it has no "mode": "i" or "e")");
        }
        continue;
      }
      source.checked(check_no_character_lost(selector));
      source.checked(Selector::parse(selector));
      subset.selector = selector;
      subset.invert = mode == 2;
    }
    return selection;
  }

  void name_set(const JsonPlace& set) {
    std::string given = set["name"].text_or("");
    if (trimmed(given).empty()) given = "set " + std::to_string(sets_.rules.size() + 1);
    name_ = given;
    for (int repeat = 2; !names_.insert(name_).second; ++repeat) name_ = given + " (" + std::to_string(repeat) + ')';
  }

  void read_set(const JsonPlace& set) {
    name_set(set);
    warn_of_near_keys(set, {"name", "a", "b", "mode", "tolerance", "clearance", "allow_touching", "check_all"});
    if (!set["a"]) set["a"].refuse("is missing; it must be an array of sources");
    Rule rule{name_, read_sources(set["a"])};
    rule.zones = false;  // IfcClash knows none
    if (Selection b = read_sources(set["b"]); !b.empty()) rule.b = std::move(b);
    const SetMode mode = mode_of_set(set);
    if (mode == SetMode::intersection) rule.tolerance = set_length(set["tolerance"], 0.002);
    if (mode == SetMode::clearance) rule.clearance = set_length(set["clearance"], 0.01);
    if (rule.clearance > 0) {
      rule.mode = RuleMode::clearance;
    } else if (mode != SetMode::intersection) {
      // Any overlap is a collision, and none below the least precision floor can be told from touching.
      rule.tolerance = precision_floor(0, StoredPrecision::double_precision);
      rule.touch = mode == SetMode::clearance || !set["allow_touching"].flag_or(false);
    }
    sets_.rules.push_back(std::move(rule));
  }

  ClashSets sets_;
  ModelPaths models_;
  std::set<std::string> names_;
  std::string name_;
};

nlohmann::ordered_json ifcclash_result(const Clash& clash, SetMode mode) {
  const Measurement& measured = clash.measurement;
  const bool is_hard = measured.status == ClashStatus::hard;
  const double distance = mode == SetMode::clearance ? std::max(measured.distance, 0.0) : std::abs(measured.distance);
  const Vec3 p1 = is_hard ? measured.point : measured.point_a;
  const Vec3 p2 = is_hard ? p1 + normalized(measured.separation) * distance : measured.point_b;
  const char* type = measured.relation == Relation::through ? "pierce" : "protrusion";
  if (mode != SetMode::intersection) type = mode == SetMode::collision ? "collision" : "clearance";
  const auto name = [](const std::string& text) { return text.empty() ? nullptr : nlohmann::ordered_json(text); };
  nlohmann::ordered_json result = nlohmann::ordered_json::object();
  result["a_global_id"] = clash.a.id;
  result["b_global_id"] = clash.b.id;
  result["a_ifc_class"] = clash.a.type;
  result["b_ifc_class"] = clash.b.type;
  result["a_name"] = name(clash.a.name);
  result["b_name"] = name(clash.b.name);
  result["type"] = type;
  result["p1"] = std::array{p1.x, p1.y, p1.z};
  result["p2"] = std::array{p2.x, p2.y, p2.z};
  result["distance"] = distance + 0.0;
  result["distance_kind"] =
      name_of(mode == SetMode::clearance && is_hard ? DistanceKind::mesh : measured.distance_kind);
  if (!measured.note.empty()) result["note"] = measured.note;
  return result;
}

nlohmann::ordered_json set_with_results(const JsonPlace& set, const Rule& rule, const ClashSets& sets,
                                        const Report& report) {
  nlohmann::ordered_json::object_t clashes;
  std::set<std::string> keys;
  for (const Clash& clash : report.clashes) {
    if (clash.rule != rule.name) continue;
    // Two files may share a GlobalId, and the second clash must not replace the first.
    const std::string stem = clash.a.id + '-' + clash.b.id;
    std::string key = stem;
    for (int repeat = 2; !keys.insert(key).second; ++repeat) key = stem + '#' + std::to_string(repeat);
    clashes.emplace_back(key, ifcclash_result(clash, mode_of_set(set)));
  }
  nlohmann::ordered_json out = set.value();
  out["clashes"] = std::move(clashes);
  out.erase("unchecked");
  Selection sources = rule.b.value_or(Selection{});
  sources.insert(sources.end(), rule.a.begin(), rule.a.end());
  const auto unbuilt = sets.unbuilt.find(rule.name);
  // A file that stands in two frames is in the report twice.
  std::set<std::array<std::string, 3>> listed;
  for (const ElementRemark& element : report.unchecked) {
    if (unbuilt != sets.unbuilt.end() && !unbuilt->second.contains({element.id, element.text})) continue;
    const auto holds = [&](const Subset& subset) { return file_name_of(subset.files.front()) == element.file; };
    if (std::none_of(sources.begin(), sources.end(), holds) ||
        !listed.insert({element.file, element.id, element.text}).second)
      continue;
    out["unchecked"].push_back({{"global_id", element.id}, {"ifc_class", element.type}, {"reason", element.text}});
  }
  return out;
}

}  // namespace

Result<ClashSets> parse_clash_sets(std::string_view text) {
  return read_json(text, [&](const JsonPlace& root) -> Result<ClashSets> {
    ClashSets sets = ClashSetReader().read(root);
    sets.text = text;
    return sets;
  });
}

Result<ClashSets> read_clash_sets(const std::filesystem::path& path) {
  const Result<std::string> text = read_text_file(path);
  if (!text) return text.error();
  Result<ClashSets> sets = parse_clash_sets(*text);
  if (!sets) return in_file(path, sets.error());
  return sets;
}

Result<Model> load_clash_sets(ClashSets& sets, const LoadOptions& options, const Executor& executor) {
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::string*> mentions;  // of the files of all the groups, in their order
  for (Rule& rule : sets.rules) {
    groups.emplace_back();
    for (Selection* side : {&rule.a, rule.b ? &*rule.b : nullptr}) {
      for (Subset& subset : side != nullptr ? *side : std::span<Subset>()) {
        for (std::string& file : subset.files) {
          const auto found = std::find(sets.models.begin(), sets.models.end(), file);
          if (found == sets.models.end()) return Error{in_quotes(file) + " is not among the models of the sets"};
          groups.back().push_back(static_cast<std::size_t>(found - sets.models.begin()));
          mentions.push_back(&file);
        }
      }
    }
  }
  Result<Model> model = load_model_groups(sets.models, groups, options, executor);
  if (!model) return model;
  auto mention = mentions.begin();
  for (const std::vector<std::size_t>& group : groups) {
    for (const std::size_t source : group) **mention++ = model->sources[source].path;
  }
  sets.unbuilt.clear();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    auto& own = sets.unbuilt[sets.rules[i].name];
    for (const UncheckedElement& element : model->unchecked) {
      if (std::ranges::count(groups[i], element.source) > 0) own.emplace(element.id, element.reason);
    }
  }
  return model;
}

Result<std::string> to_ifcclash_json(const ClashSets& sets, const Report& report) {
  // The caller may have changed the rules, so those that go with the text are read from it again.
  const Result<ClashSets> given = parse_clash_sets(sets.text);
  const Result<JsonPlace> root = JsonPlace::parse(sets.text);
  if (!given) return given.error();
  nlohmann::ordered_json out = nlohmann::ordered_json::array();
  for (const JsonPlace& set : root->items())
    out.push_back(set_with_results(set, given->rules[out.size()], sets, report));
  return out.dump(4, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace impinge
