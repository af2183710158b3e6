#include <nlohmann/json.hpp>

#include <unordered_map>

#include "clash/resolve/groups.h"
#include "clash/review/added_keys.h"
#include "clash/review/history.h"
#include "clash/review/pairing.h"
#include "clash/review/topics.h"
#include "files/files.h"
#include "impinge/clash/names.h"
#include "impinge/report/json.h"
#include "json/json_place.h"
#include "report/topic_fields.h"
#include "text/base64.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

template <typename Read>
auto read_each(const JsonPlace& list, Read read) {
  std::vector<decltype(read(list))> values;
  for (const JsonPlace& item : list.items()) values.push_back(read(item));
  return values;
}

/// Keeps each key of an object that is none of `known`, which stand between spaces.
void keep_added(const JsonPlace& place, std::string_view known, const std::string& within,
                std::vector<AddedKey>& added) {
  if (!place) return;
  for (const std::string& key : place.keys()) {
    const bool is_known = key.find(' ') == std::string::npos && known.find(' ' + key + ' ') != std::string_view::npos;
    if (!is_known) added.push_back({within, key, place[key].value().dump()});
  }
}

Aabb read_box(const JsonPlace& place) {
  const std::vector<JsonPlace> corners = place.items();
  if (place && corners.size() != 2) place.refuse("must be two points");
  return place ? Aabb{corners[0].point_or_zero(), corners[1].point_or_zero()} : Aabb{};
}

template <typename Labelled>
Labelled read_label(const JsonPlace& place) {
  return {place["id"].text(), place["type"].text_or(""), place["name"].text_or(""), place["file"].text_or("")};
}

ReportedElement read_side(const JsonPlace& place) {
  auto element = read_label<ReportedElement>(place);
  element.storey = place["storey"].text_or("");
  element.type_name = place["type_name"].text_or("");
  if (place["discipline"]) element.discipline = place["discipline"].word<Discipline>();
  element.notes = place["notes"].texts();
  element.key = place["key"].text_or(element.id);
  element.box = read_box(place["box"]);
  return element;
}

std::vector<ElementRemark> read_remarks(const JsonPlace& list, std::string_view text_key) {
  return read_each(list, [&](const JsonPlace& place) {
    auto remark = read_label<ElementRemark>(place);
    remark.text = place[text_key].text_or("");
    return remark;
  });
}

Measurement read_measurement(const JsonPlace& place) {
  Measurement measured;
  measured.status = place["status"].word<ClashStatus>();
  measured.relation = place["relation"].word<Relation>();
  measured.distance = place["distance"].number_or(0);
  measured.distance_kind = place["distance_kind"].word<DistanceKind>();
  measured.point = place["point"].point_or_zero();
  measured.note = place["note"].text_or("");
  measured.depth_lower = place["depth"]["lower"].number_or(0);
  measured.depth_upper = place["depth"]["upper"].number_or(0);
  measured.separation = place["separation"].point_or_zero();
  const JsonPlace overlap = place["overlap"];
  const Vec3 extents = overlap["extents"].point_or_zero();
  measured.overlap = {
      overlap["volume"].number_or(0), overlap["thickness"].number_or(0), {extents.x, extents.y, extents.z}};
  measured.point_a = place["point_a"].point_or_zero();
  measured.point_b = place["point_b"].point_or_zero();
  measured.box = read_box(place["box"]);
  return measured;
}

DecisionBasis read_basis(const JsonPlace& place, const Measurement& measured) {
  // A basis that names no place is for where the clash lay in its report.
  const bool has_place = static_cast<bool>(place["point"]);
  return {place["status"].word<ClashStatus>(),
          place["distance"].number_or(0),
          place["volume"].number_or(0),
          place["thickness"].number_or(0),
          has_place ? place["point"].point_or_zero() : measured.point,
          has_place ? read_box(place["box"]) : measured.box};
}

DecisionChange read_change(const JsonPlace& place, const Measurement& measured) {
  const auto given = [&](std::string_view key) { return place[key] ? std::optional(place[key].text()) : std::nullopt; };
  DecisionChange change{std::nullopt,
                        given("comment"),
                        given("assignee"),
                        place["time"].text_or(""),
                        given("due"),
                        place["author"].text_or(""),
                        place["guid"].text_or(""),
                        given("group"),
                        given("title"),
                        std::nullopt,
                        place["after"].text_or(""),
                        place["turn"].count_or(0),
                        place["whole"].flag_or(false)};
  if (place["status"]) change.status = place["status"].word<DecisionStatus>();
  if (place["basis"]) change.basis = read_basis(place["basis"], measured);
  keep_added(place, " time author status comment assignee due guid group title basis after turn whole ", "",
             change.added);
  return change;
}

Decision read_decision(const JsonPlace& place, const Measurement& measured) {
  return {place["status"].word<DecisionStatus>(),
          place["comment"].text_or(""),
          place["assignee"].text_or(""),
          place["time"].text_or(""),
          place["reopened"].flag_or(false),
          place["basis"] ? read_basis(place["basis"], measured) : basis_of(measured),
          place["due"].text_or(""),
          read_each(place["history"], [&](const JsonPlace& item) { return read_change(item, measured); }),
          place["group"].text_or("")};
}

Location read_location(const JsonPlace& place) {
  return {place["storey"].text_or(""), place["grid"].text_or(""), place["space"].text_or("")};
}

Fix read_fix(const JsonPlace& place) {
  const auto named = [&](std::string_view key) {
    return read_each(place[key], [](const JsonPlace& item) {
      return NamedElement{item["id"].text(), item["type"].text_or(""), item["name"].text_or(""),
                          item["key"].text_or(item["id"].text())};
    });
  };
  return {place["kind"].word<FixKind>(), place["words"].text_or(""), named("elements"), place["axis"].point_or_zero(),
          place["move"].point_or_zero(), named("follows"),           named("hosts"),    named("blocked_by")};
}

Clash read_clash(const JsonPlace& place) {
  Clash clash{place["id"].text(),
              place["rule"].text_or(Rule{}.name),
              place["severity"].word_or(Severity::medium),
              place["group"].text_or(""),
              read_side(place["a"]),
              read_side(place["b"]),
              read_measurement(place)};
  if (place["state"]) clash.state = place["state"].word<ClashState>();
  if (place["previous_status"]) clash.previous_status = place["previous_status"].word<ClashStatus>();
  if (place["decision"]) clash.decision = read_decision(place["decision"], clash.measurement);
  record_edits(clash);
  clash.reason = place["reason"].text_or("");
  clash.absences = place["absences"].count_or(0);
  clash.since = place["since"].text_or("");
  clash.harm = {place["issue"].word_or(IssueKind::move), place["section_taken"].number_or(0),
                place["harm"].number_or(0)};
  clash.location = read_location(place["location"]);
  keep_added(
      place,
      " id a b status relation distance distance_kind note point point_a point_b depth separation overlap box rule "
      "severity group state previous_status decision reason absences since issue section_taken harm location ",
      "", clash.added);
  constexpr std::string_view of_side = " id type name file storey type_name discipline key notes box ";
  keep_added(place["a"], of_side, "/a", clash.added);
  keep_added(place["b"], of_side, "/b", clash.added);
  keep_added(place["depth"], " lower upper ", "/depth", clash.added);
  keep_added(place["overlap"], " volume thickness extents ", "/overlap", clash.added);
  keep_added(place["decision"], " status comment assignee due time reopened basis history group ", "/decision",
             clash.added);
  return clash;
}

template <typename Part>
void read_topic_part(const JsonPlace& place, Part& part) {
  if constexpr (std::is_same_v<Part, std::string>) {
    part = place.text_or("");
  } else if constexpr (requires { part.emplace_back(); }) {
    for (const JsonPlace& item : place.items()) read_topic_part(item, part.emplace_back());
  } else {
    for_each_topic_field(part, [&](std::string_view key, auto& member) { read_topic_part(place[key], member); });
  }
  if constexpr (std::is_same_v<Part, TopicFile>) {
    std::optional<std::string> bytes = from_base64(part.content);
    if (!bytes) place["content"].refuse("must be base64");
    part.content = *std::move(bytes);
  }
}

std::vector<Topic> read_topics(const JsonPlace& list) {
  std::vector<Topic> given;
  read_topic_part(list, given);
  std::vector<Topic> topics;
  for (Topic& topic : given) add_topic(topics, std::move(topic));
  return topics;
}

RunCounts read_run(const JsonPlace& place) {
  return {place["date"].text_or(""), place["new"].count_or(0), place["active"].count_or(0),
          place["resolved"].count_or(0), place["approved"].count_or(0)};
}

void keep_added_to_report(const JsonPlace& root, std::vector<AddedKey>& added) {
  keep_added(
      root,
      " format version project date files elements unselected precision_floor too_coarse skins left_out warnings "
      "unchecked notes rules exclusions groups joined archived_groups clashes resolved not_retested archived runs "
      "topics replies ",
      "", added);
  keep_added(root["project"], " id name guids ", "/project", added);
  constexpr std::pair<std::string_view, std::string_view> lists[] = {
      {"unchecked", " id type name file reason "},
      {"notes", " id type name file note "},
      {"rules", " name mode tolerance clearance height zones touch severity a b elements_a elements_b results "},
      {"exclusions", " kind description hidden "},
      {"runs", " date new active resolved approved "}};
  for (const auto& [name, known] : lists) {
    const JsonPlace list = root[name];
    std::size_t i = 0;
    for (const JsonPlace& item : list.items()) {
      keep_added(item, known, '/' + std::string(name) + '/' + std::to_string(i++), added);
    }
  }
}

Subset read_subset(const JsonPlace& place) {
  return {place["selector"].text_or(""), place["invert"].flag_or(false), place["files"].texts(),
          read_each(place["disciplines"], [](const JsonPlace& item) { return item.word<Discipline>(); })};
}

RuleOutcome read_rule_outcome(const JsonPlace& place) {
  Rule rule{place["name"].text(), read_each(place["a"], read_subset)};
  if (place["b"]) rule.b = read_each(place["b"], read_subset);
  rule.mode = place["mode"].word<RuleMode>();
  rule.tolerance = place["tolerance"].number();
  rule.clearance = place["clearance"].number_or(0);
  if (place["height"]) rule.height = place["height"].number();
  rule.zones = place["zones"].flag_or(true);
  rule.touch = place["touch"].flag_or(false);
  rule.severity = place["severity"].word_or(Severity::medium);
  return {rule, place["elements_a"].count_or(0), place["elements_b"].count_or(0), place["results"].count_or(0)};
}

ExclusionOutcome read_exclusion_outcome(const JsonPlace& place) {
  return {place["kind"].text(), place["description"].text_or(""), place["hidden"].count_or(0)};
}

/// A report that a script has filtered may name members that it no longer holds. They are left out.
std::vector<Group> read_groups(const JsonPlace& list, std::vector<Clash>& clashes) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < clashes.size(); ++i) places.emplace(clashes[i].id, i);
  return read_each(list, [&](const JsonPlace& place) {
    Group group{place["id"].text(),
                place["title"].text_or(""),
                place["kind"].word<GroupKind>(),
                place["element"].text_or(""),
                place["severity"].word_or(Severity::medium),
                place["volume"].number_or(0)};
    for (const std::string& id : place["clashes"].texts()) {
      const auto found = places.find(id);
      if (found == places.end()) continue;
      group.clashes.push_back(found->second);
      clashes[found->second].group = group.id;
    }
    group.issue = place["issue"].word_or(IssueKind::move);
    group.location = read_location(place["location"]);
    if (place["fix"]) group.fix = read_fix(place["fix"]);
    keep_added(place, " id title kind element severity volume clashes issue location fix ", "", group.added);
    return group;
  });
}

ArchivedGroup read_archived_group(const JsonPlace& place) {
  ArchivedGroup group{place["id"].text(), place["title"].text_or("")};
  keep_added(place, " id title ", "", group.added);
  return group;
}

Report read_whole_report(const JsonPlace& root) {
  if (!root.is_object() || root["format"].text_or("") != "impinge-clash") {
    root.refuse(R"(not a report of impinge clash, which has "format": "impinge-clash")");
  }
  if (const double version = root["version"].number(); version != 1) {
    root.refuse("the report is of version " + rounded(version) + ", and this program reads version 1");
  }
  if (!root["clashes"]) root["clashes"].refuse("is missing");
  Report report;
  report.files = root["files"].texts();
  report.elements = root["elements"].count_or(0);
  report.unselected = root["unselected"].count_or(0);
  report.precision_floor = root["precision_floor"].number_or(0);
  report.too_coarse = root["too_coarse"].count_or(0);
  report.skins = root["skins"].count_or(0);
  report.left_out = root["left_out"].text_or("");
  report.rules = read_each(root["rules"], read_rule_outcome);
  report.exclusions = read_each(root["exclusions"], read_exclusion_outcome);
  report.warnings = root["warnings"].texts();
  report.unchecked = read_remarks(root["unchecked"], "reason");
  report.notes = read_remarks(root["notes"], "note");
  report.clashes = read_each(root["clashes"], read_clash);
  report.groups = read_groups(root["groups"], report.clashes);
  report.archived_groups = read_each(root["archived_groups"], read_archived_group);
  const std::vector<ArchivedGroup> with_keys = groups_with_keys(report);
  std::erase_if(report.groups, [](const Group& group) { return group.clashes.empty(); });
  take_group_keys(report, with_keys);
  report.joined = read_each(root["joined"], [](const JsonPlace& place) {
    return JoinedGroup{place["id"].text(), place["title"].text_or(""), place["clashes"].texts(),
                       place["since_check"].flag_or(false)};
  });
  follow_chosen_groups(report);
  report.compared = root["resolved"] || root["not_retested"];
  report.resolved = read_each(root["resolved"], read_clash);
  report.not_retested = read_each(root["not_retested"], read_clash);
  report.archived = read_each(root["archived"], read_clash);
  report.runs = read_each(root["runs"], read_run);
  const JsonPlace project = root["project"];
  report.project = {project["id"].text_or(""), project["name"].text_or(""), project["guids"].texts()};
  report.date = root["date"].text_or("");
  for (Clash* clash : all_clashes(report)) {
    if (clash->since.empty()) clash->since = report.date;
  }
  report.topics = read_topics(root["topics"]);
  report.replies = read_topics(root["replies"]);
  keep_added_to_report(root, report.added);
  return report;
}

}  // namespace

Result<Report> report_from_json(std::string_view text) {
  return read_json(text, [](const JsonPlace& root) -> Result<Report> { return read_whole_report(root); });
}

Result<Report> read_report(const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  for (const char* other : {".html", ".htm", ".csv", ".xlsx", ".bcf", ".bcfzip"}) {
    if (extension != other) continue;
    return in_file(path, {"only a JSON report can be read back: write one with -o NAME.json, or download the decisions "
                          "from the report's page"});
  }
  const Result<std::string> text = read_text_file(path);
  if (!text) return text.error();
  Result<Report> report = report_from_json(*text);
  if (!report) return in_file(path, report.error());
  return report;
}

}  // namespace impinge
