#include "impinge/report/rule_file.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "clash/select/selector.h"
#include "files/files.h"
#include "rules/model_paths.h"
#include "rules/toml_table.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail::toml_input {
namespace {

/// The files that a `*` in the name stands for, in order. As in a shell, a name that matches nothing stays.
std::vector<std::filesystem::path> expand_wildcard(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  if (name.find('*') == std::string::npos) return {path};
  // Brackets and question marks are part of the name, as in "[MEP] *.ifc".
  std::string pattern;
  for (const char c : name) {
    if (c == '[' || c == '?') pattern += '\\';
    pattern += c;
  }
  std::vector<std::filesystem::path> matches;
  std::error_code error;
  std::filesystem::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error);
  for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    const std::filesystem::path candidate = entry->path().filename();
    if (fnmatch(pattern.c_str(), candidate.c_str(), FNM_PERIOD) == 0) matches.push_back(path.parent_path() / candidate);
  }
  std::sort(matches.begin(), matches.end());
  return matches.empty() ? std::vector{path} : matches;
}

std::string exact_text_of(const toml::node& node, std::string_view what) {
  std::string text = text_of(node, what);
  if (const Result<> whole = check_no_character_lost(text); !whole) refuse(node, whole.error().message);
  return text;
}

std::string selector_of(const toml::node& node, std::string_view what) {
  std::string text = exact_text_of(node, what);
  if (const Result<Selector> parsed = Selector::parse(text); !parsed) refuse(node, parsed.error().message);
  return text;
}

std::optional<double> unit_at(const toml::table& table) {
  const toml::node* units = table.get("units");
  if (units == nullptr) return std::nullopt;
  const Result<double> metres = parse_unit(text_of(*units, "units"));
  if (!metres) refuse(*units, metres.error().message);
  return *metres;
}

double radians_of(const toml::node& node) {
  if (node.is_number() && node.value_or(1.0) == 0) return 0;
  const std::string written = node.value_or(std::string());
  const std::string_view text = trimmed(written);
  if (text == "0") return 0;
  for (const std::string_view unit : {"deg", "°", "rad"}) {
    if (!text.ends_with(unit)) continue;
    const std::optional<double> number = parse_finite(trimmed(text.substr(0, text.size() - unit.size())));
    if (number) return unit == "rad" ? *number : *number / 180 * std::numbers::pi;
  }
  refuse(node, R"(turn needs a unit and quotes, as in "90deg" or "-0.5rad")");
}

Pose placement_in(const toml::table& table) {
  const std::vector<const toml::node*> shift = one_or_more(table.get("shift"));
  const std::vector<const toml::node*> turn = one_or_more(table.get("turn"));
  if (table.contains("shift") && shift.size() != 3)
    refuse(*table.get("shift"), R"(shift must be three lengths, as in ["10m", "-2.5m", "0"])");
  if (table.contains("turn") && turn.size() != 1 && turn.size() != 3)
    refuse(*table.get("turn"), "turn must be one angle about z, or three about x, y and z");
  Pose pose;
  for (std::size_t axis = 0; axis < shift.size(); ++axis) pose.position[axis] = length_of(*shift[axis], "shift", true);
  for (std::size_t i = 0; i < turn.size(); ++i) {
    pose.rotation = Quat::from_axis_angle(Mat3{}[turn.size() == 1 ? 2 : i], radians_of(*turn[i])) * pose.rotation;
  }
  return pose;
}

void check_top_level(const toml::table& root) {
  const toml::node* format = root.get("format");
  if (format != nullptr && text_of(*format, "format") != "impinge-rules") {
    refuse(*format, R"(this is no rule file, whose format is "impinge-rules")");
  }
  const toml::node* version = root.get("version");
  // A later version may have other keys, so it is the version that gets the blame.
  if (version != nullptr && version->value_or(0.0) != 1) {
    refuse(*version, "this program reads only rule files with version = 1");
  }
  table_of(root, "a rule file",
           {"format", "version", "models", "units", "tolerance", "clearance", "disciplines", "rule", "exclusions"});
  if (version == nullptr) throw Failure({"line 1: the version is missing: begin the file with the line version = 1"});
}

class RuleFileReader {
 public:
  explicit RuleFileReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  RuleFile read(const toml::table& root) {
    check_top_level(root);
    if (const toml::node* models = root.get("models")) read_models(*models);
    file_.models = paths_.all();
    file_.mesh_unit = unit_at(root);
    tolerance_ = length_at(root, "tolerance").value_or(tolerance_);
    if (flag_at(root, "disciplines").value_or(false)) file_.rules = discipline_rules();
    clearance_ = length_at(root, "clearance").value_or(0);
    for (Rule& rule : file_.rules) give_defaults(rule);
    for (const toml::node* rule : one_or_more(root.get("rule"))) read_rule(*rule);
    if (file_.rules.empty()) give_defaults(file_.rules.emplace_back());
    if (const toml::node* exclusions = root.get("exclusions")) read_exclusions(*exclusions);
    return std::move(file_);
  }

 private:
  void give_defaults(Rule& rule) const {
    rule.tolerance = tolerance_;
    rule.clearance = clearance_;
    rule.mode = clearance_ > 0 ? RuleMode::clearance : RuleMode::hard;
  }

  std::vector<std::string> add_models(const toml::node& node) {
    std::vector<std::string> paths;
    for (const toml::node* item : one_or_more(&node)) {
      std::optional<SourceOptions> own;
      if (item->is_table()) {
        const toml::table& table = table_of(*item, "a model", {"path", "units", "shift", "turn", "discipline"});
        if (!table.contains("path")) refuse(table, R"(a model needs a path, as in {path = "plant.obj", units = "mm"})");
        own = {{}, unit_at(table), placement_in(table), word_at<Discipline>(table, "discipline")};
        item = table.get("path");
      }
      for (const toml::node* written : one_or_more(item)) {
        for (const auto& path : expand_wildcard(folder_ / portable_path(exact_text_of(*written, "a model's path")))) {
          paths.push_back(paths_.add(path));
          if (!own) continue;
          own->path = paths.back();
          if (!set_paths_.insert(paths.back()).second) refuse(*item, in_quotes(paths.back()) + " has settings twice");
          file_.sources.push_back(*own);
        }
      }
    }
    return paths;
  }

  void read_models(const toml::node& node) {
    if (const toml::table* named = node.as_table()) {
      // The library sorts the keys, but the first model sets the coordinates.
      std::vector<std::pair<const toml::node*, std::string>> entries;
      for (const auto& entry : *named) entries.emplace_back(&entry.second, entry.first.str());
      std::sort(entries.begin(), entries.end(),
                [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
      for (const auto& entry : entries) models_[entry.second] = add_models(*entry.first);
    } else {
      add_models(node);
    }
  }

  /// By its name in `[models]`, its path as written there, or its file's name.
  std::vector<std::string> model_named(const toml::node& node) const {
    const std::string name = text_of(node, "a model");
    if (const auto found = models_.find(name); found != models_.end()) return found->second;
    // The models then come from the command line.
    if (file_.models.empty()) return {name};
    std::vector<std::string> known;
    for (const auto& entry : models_) known.push_back(entry.first);
    std::vector<std::string> paths;
    for (const std::filesystem::path& model : file_.models) {
      if (is_same_file(model, folder_ / portable_path(name))) return {model.string()};
      if (model.filename() == name) paths.push_back(model.string());
      known.push_back(model.filename().string());
    }
    if (paths.empty()) refuse(node, "no model is named " + in_quotes(name) + suggestion(name, known));
    return paths;
  }

  Selection read_selection(const toml::node& node) const {
    Selection selection;
    for (const toml::node* item : one_or_more(&node)) {
      Subset& subset = selection.emplace_back();
      if (item->is_string()) {
        subset.selector = selector_of(*item, "a selection");
        continue;
      }
      const toml::table& table = table_of(*item, "a selection", {"selector", "models", "invert", "disciplines"});
      if (const toml::node* selector = table.get("selector")) subset.selector = selector_of(*selector, "selector");
      subset.invert = flag_at(table, "invert").value_or(false);
      for (const toml::node* model : one_or_more(table.get("models"))) {
        for (std::string& path : model_named(*model)) subset.files.push_back(std::move(path));
      }
      if (table.contains("models") && subset.files.empty()) refuse(*item, "the list of models is empty");
      for (const toml::node* word : one_or_more(table.get("disciplines")))
        subset.disciplines.push_back(word_of<Discipline>(*word, "disciplines"));
      if (table.contains("disciplines") && subset.disciplines.empty())
        refuse(*item, "the list of disciplines is empty");
    }
    return selection;
  }

  void read_rule(const toml::node& node) {
    const toml::table& table = table_of(
        node, "a rule", {"name", "a", "b", "mode", "tolerance", "clearance", "height", "touch", "zones", "severity"});
    Rule rule{std::string(trimmed(table.contains("name") ? exact_text_of(*table.get("name"), "name") : ""))};
    if (rule.name.empty()) refuse(node, "a rule needs a name, by which its clashes are known from run to run");
    if (std::any_of(file_.rules.begin(), file_.rules.end(),
                    [&](const Rule& other) { return other.name == rule.name; })) {
      refuse(node, "an earlier rule is named " + in_quotes(rule.name) + " too");
    }
    if (const toml::node* a = table.get("a")) rule.a = read_selection(*a);
    if (const toml::node* b = table.get("b")) rule.b = read_selection(*b);
    const bool has_clearance = table.contains("clearance");
    rule.mode = word_at<RuleMode>(table, "mode")
                    .value_or(has_clearance || clearance_ > 0 ? RuleMode::clearance : RuleMode::hard);
    rule.tolerance = length_at(table, "tolerance").value_or(tolerance_);
    rule.clearance = length_at(table, "clearance").value_or(rule.mode == RuleMode::clearance ? clearance_ : 0);
    rule.height = length_at(table, "height");
    rule.zones = flag_at(table, "zones").value_or(true);
    rule.touch = flag_at(table, "touch").value_or(false);
    rule.severity = word_at<Severity>(table, "severity").value_or(rule.severity);
    if (rule.mode == RuleMode::clearance && rule.clearance == 0) {
      refuse(node, "rule " + in_quotes(rule.name) + R"( needs a clearance above 0, such as clearance = "50mm")");
    }
    if (rule.mode != RuleMode::clearance && has_clearance) {
      refuse(*table.get("clearance"), R"(a clearance has a meaning only with mode = "clearance")");
    }
    if (rule.height && (rule.mode != RuleMode::zone || *rule.height == 0)) {
      refuse(*table.get("height"), R"(a height must be above 0, and has a meaning only with mode = "zone")");
    }
    file_.rules.push_back(std::move(rule));
  }

  /// Each is `["a", "b"]` or `{a = …, b = …, reason = …}`.
  static std::vector<ExcludedPair> read_pairs(const toml::node* list, decltype(text_of) read_side) {
    std::vector<ExcludedPair> pairs;
    for (const toml::node* item : one_or_more(list)) {
      std::vector<const toml::node*> sides = one_or_more(item);
      std::string reason;
      if (item->is_table()) {
        const toml::table& table = table_of(*item, "an excluded pair", {"a", "b", "reason"});
        sides = {table.get("a"), table.get("b")};
        reason = text_at(table, "reason").value_or("");
      }
      if (sides.size() != 2 || sides[0] == nullptr || sides[1] == nullptr) {
        refuse(*item, R"(each excluded pair needs two sides, as in [["…", "…"]] or [{a = "…", b = "…"}])");
      }
      pairs.push_back({read_side(*sides[0], "a side"), read_side(*sides[1], "a side"), reason});
    }
    return pairs;
  }

  void read_exclusions(const toml::node& node) {
    const toml::table& table = table_of(
        node, "exclusions", {"hosts", "assemblies", "connections", "insulation", "provisions", "types", "elements"});
    file_.exclusions = {flag_at(table, "hosts").value_or(true),       flag_at(table, "assemblies").value_or(true),
                        flag_at(table, "connections").value_or(true), flag_at(table, "insulation").value_or(true),
                        read_pairs(table.get("types"), selector_of),  read_pairs(table.get("elements"), text_of),
                        flag_at(table, "provisions").value_or(true)};
  }

  std::filesystem::path folder_;
  RuleFile file_;
  ModelPaths paths_;
  std::map<std::string, std::vector<std::string>> models_;
  std::set<std::string> set_paths_;
  double tolerance_ = Rule{}.tolerance;
  double clearance_ = 0;
};

/// The line of a key with so many dotted parts that the library, which recurses once for each, would run out of stack.
std::optional<std::size_t> overlong_key_line(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') dots = 0;
    if (text[i] == '.' && ++dots > 2000) return line_at(text, i);
  }
  return std::nullopt;
}

}  // namespace
}  // namespace impinge::detail::toml_input

namespace impinge {

using namespace detail;

Result<RuleFile> parse_rule_file(std::string_view text, const std::filesystem::path& path) {
  if (const std::optional<std::size_t> line = toml_input::overlong_key_line(text)) {
    return in_file(path, {"line " + std::to_string(*line) + ": more than 2,000 dots on one line"});
  }
  try {
    return toml_input::RuleFileReader(path.parent_path()).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    // The description quotes what was seen, which may hold a line end.
    std::string cause(error.description());
    for (char& c : cause) c = c == '\n' || c == '\r' ? ' ' : c;
    const bool is_escape =
        cause.find("escape sequence") != std::string::npos || cause.find("hex digit") != std::string::npos;
    return in_file(path, {"line " + std::to_string(error.source().begin.line) + ", column " +
                          std::to_string(error.source().begin.column) + ": not TOML: " + cause +
                          (is_escape ? "; put a text with backslashes in 'single quotes'" : "")});
  } catch (const Failure& fault) {
    return in_file(path, fault.error);
  }
}

Result<RuleFile> read_rule_file(const std::filesystem::path& path) {
  const Result<std::string> text = read_text_file(path, 64 << 20);
  if (!text) return text.error();
  return parse_rule_file(*text, path);
}

}  // namespace impinge
