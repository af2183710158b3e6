#include "impinge/clash/names.h"
#include "impinge/report/json.h"
#include "report/json_parts.h"
#include "report/topic_fields.h"
#include "text/base64.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

class ReportWriter {
 public:
  explicit ReportWriter(const Report& report) : report_(report) {}

  std::string write() {
    const Report& report = report_;
    // Growing the text would hold it twice.
    out_.reserve(4096 + 1400 * (report.clashes.size() + report.resolved.size() + report.not_retested.size()));
    out_.open('{');
    out_.key("format").text("impinge-clash");
    out_.key("version").count(1);
    if (!report.project.id.empty()) project(report.project);
    text_if_any("date", report.date);
    texts("files", report.files);
    out_.key("elements").count(report.elements);
    out_.key("unselected").count(report.unselected);
    out_.key("precision_floor").number(report.precision_floor);
    if (report.too_coarse > 0) out_.key("too_coarse").count(report.too_coarse);
    out_.key("skins").count(report.skins);
    text_if_any("left_out", report.left_out);
    texts("warnings", report.warnings);
    objects("unchecked", report.unchecked, [&](const ElementRemark& one) { remark(one, "reason"); });
    objects("notes", report.notes, [&](const ElementRemark& one) { remark(one, "note"); });
    objects("rules", report.rules, [&](const RuleOutcome& outcome) { rule(outcome); });
    objects("exclusions", report.exclusions, [&](const ExclusionOutcome& outcome) { exclusion(outcome); });
    if (!report.runs.empty()) objects("runs", report.runs, [&](const RunCounts& counts) { run(counts); });
    out_.key("groups").list(report.groups, [&](const Group& members) { group(members); });
    if (!report.joined.empty()) objects("joined", report.joined, [&](const JoinedGroup& gone) { joined_group(gone); });
    clashes("clashes", report.clashes);
    if (report.compared) {
      clashes("resolved", report.resolved);
      clashes("not_retested", report.not_retested);
    }
    if (!report.archived.empty()) clashes("archived", report.archived);
    if (!report.archived_groups.empty())
      out_.key("archived_groups").list(report.archived_groups, [&](const ArchivedGroup& gone) {
        archived_group(gone);
      });
    topic_field("topics", report.topics);
    topic_field("replies", report.replies);
    close(report.added);
    return out_.finish();
  }

 private:
  /// Ends an object, after the keys that scripts added to it.
  void close(const std::vector<AddedKey>& added, std::string_view within = {}) {
    for (const AddedKey& key : added) {
      if (key.within == within) out_.member(key.name, key.json);
    }
    out_.close('}');
  }

  template <typename Item, typename Members>
  void objects(const std::string& key, const std::vector<Item>& items, const Members& members) {
    out_.key(key).list(items, [&](const Item& item) {
      out_.open('{');
      members(item);
      close(report_.added, '/' + key + '/' + std::to_string(&item - items.data()));
    });
  }

  void project(const Project& about) {
    out_.key("project").open('{');
    out_.key("id").text(about.id);
    out_.key("name").text(about.name);
    texts("guids", about.guids);
    close(report_.added, "/project");
  }

  void run(const RunCounts& counts) {
    text_if_any("date", counts.date);
    out_.key("new").count(counts.added);
    out_.key("active").count(counts.active);
    out_.key("resolved").count(counts.resolved);
    out_.key("approved").count(counts.approved);
  }

  template <typename Member>
  void topic_field(std::string_view key, const Member& member) {
    if (member.empty() && key != "title") return;
    out_.key(key);
    if constexpr (std::is_same_v<Member, std::string>) {
      out_.text(key == "content" ? to_base64(member) : member);
    } else if constexpr (std::is_same_v<Member, std::vector<std::string>>) {
      out_.list(member, [&](const std::string& text) { out_.text(text); });
    } else {
      out_.list(member, [&](const auto& part) {
        out_.open('{');
        for_each_topic_field(part,
                             [this](std::string_view name, const auto& inner) { this->topic_field(name, inner); });
        out_.close('}');
      });
    }
  }

  void text_if_any(std::string_view key, const std::string& text) { write_text_if_any(out_, key, text); }

  void texts(std::string_view key, const std::vector<std::string>& list) {
    out_.key(key).list(list, [&](const std::string& text) { out_.text(text); });
  }

  void remark(const ElementRemark& one, std::string_view text_key) {
    write_label(out_, one);
    out_.key(text_key).text(one.text);
  }

  void selection(std::string_view key, const Selection& subsets) {
    out_.key(key).list(subsets, [&](const Subset& subset) {
      out_.open('{');
      out_.key("selector").text(subset.selector);
      if (subset.invert) out_.key("invert").flag(true);
      // A report is sent on, and the sender's folders are nobody's business.
      const auto name = [&](const std::string& path) { out_.text(file_name_of(path)); };
      if (!subset.files.empty()) out_.key("files").list(subset.files, name);
      const auto word = [&](Discipline discipline) { out_.text(name_of(discipline)); };
      if (!subset.disciplines.empty()) out_.key("disciplines").list(subset.disciplines, word);
      out_.close('}');
    });
  }

  void rule(const RuleOutcome& outcome) {
    out_.key("name").text(outcome.rule.name);
    out_.key("mode").text(name_of(outcome.rule.mode));
    out_.key("tolerance").number(outcome.rule.tolerance);
    if (outcome.rule.mode == RuleMode::clearance) out_.key("clearance").number(outcome.rule.clearance);
    if (outcome.rule.height) out_.key("height").number(*outcome.rule.height);
    if (!outcome.rule.zones) out_.key("zones").flag(false);
    out_.key("touch").flag(outcome.rule.touch);
    out_.key("severity").text(name_of(outcome.rule.severity));
    selection("a", outcome.rule.a);
    if (outcome.rule.b) selection("b", *outcome.rule.b);
    out_.key("elements_a").count(outcome.elements_a);
    out_.key("elements_b").count(outcome.elements_b);
    out_.key("results").count(outcome.results);
  }

  void exclusion(const ExclusionOutcome& outcome) {
    out_.key("kind").text(outcome.kind);
    out_.key("description").text(outcome.description);
    out_.key("hidden").count(outcome.hidden);
  }

  void named(std::string_view key, const std::vector<NamedElement>& elements) {
    if (elements.empty()) return;
    out_.key(key).list(elements, [&](const NamedElement& element) {
      out_.open('{');
      out_.key("id").text(element.id);
      out_.key("type").text(element.type);
      out_.key("name").text(element.name);
      if (element.key != element.id) out_.key("key").text(element.key);
      out_.close('}');
    });
  }

  void fix(const Fix& found) {
    out_.key("fix").open('{');
    out_.key("kind").text(name_of(found.kind));
    out_.key("words").text(found.words);
    if (found.kind == FixKind::move || found.move != Vec3{}) out_.key("move").point(found.move);
    out_.key("axis").point(found.axis);
    named("elements", found.elements);
    named("follows", found.follows);
    named("hosts", found.hosts);
    named("blocked_by", found.blocked_by);
    out_.close('}');
  }

  void group(const Group& members) {
    out_.open('{');
    out_.key("id").text(members.id);
    out_.key("title").text(members.title);
    out_.key("kind").text(name_of(members.kind));
    text_if_any("element", members.element);
    out_.key("severity").text(name_of(members.severity));
    out_.key("issue").text(name_of(members.issue));
    out_.key("volume").number(members.volume);
    write_location(out_, members.location);
    if (members.fix) fix(*members.fix);
    out_.key("clashes").list(members.clashes, [&](std::size_t i) { out_.text(report_.clashes[i].id); });
    close(members.added);
  }

  void archived_group(const ArchivedGroup& gone) {
    out_.open('{');
    out_.key("id").text(gone.id);
    out_.key("title").text(gone.title);
    close(gone.added);
  }

  void joined_group(const JoinedGroup& gone) {
    out_.key("id").text(gone.id);
    out_.key("title").text(gone.title);
    texts("clashes", gone.clashes);
    if (gone.since_check) out_.key("since_check").flag(true);
  }

  void side(std::string_view path, const ReportedElement& element, const std::vector<AddedKey>& added) {
    out_.key(path.substr(1)).open('{');
    write_element(out_, element);
    close(added, path);
  }

  void measurement(const Measurement& measured, const std::vector<AddedKey>& added) {
    out_.key("status").text(name_of(measured.status));
    out_.key("relation").text(name_of(measured.relation));
    out_.key("distance").number(measured.distance);
    out_.key("distance_kind").text(name_of(measured.distance_kind));
    text_if_any("note", measured.note);
    out_.key("point").point(measured.point);
    write_box(out_, measured.box);
    if (measured.status != ClashStatus::hard) {
      out_.key("point_a").point(measured.point_a);
      out_.key("point_b").point(measured.point_b);
      return;
    }
    out_.key("depth").open('{');
    out_.key("lower").number(measured.depth_lower);
    out_.key("upper").number(measured.depth_upper);
    close(added, "/depth");
    out_.key("separation").point(measured.separation);
    out_.key("overlap").open('{');
    out_.key("volume").number(measured.overlap.volume);
    out_.key("thickness").number(measured.overlap.thickness);
    out_.key("extents").list(measured.overlap.extents, [&](double extent) { out_.number(extent); });
    close(added, "/overlap");
  }

  void basis(const DecisionBasis& then) {
    out_.key("basis").open('{');
    out_.key("status").text(name_of(then.status));
    out_.key("distance").number(then.distance);
    out_.key("volume").number(then.volume);
    out_.key("thickness").number(then.thickness);
    out_.key("point").point(then.point);
    write_box(out_, then.box);
    out_.close('}');
  }

  void change(const DecisionChange& made) {
    out_.open('{');
    out_.key("time").text(made.time);
    out_.key("author").text(made.author);
    if (made.status) out_.key("status").text(name_of(*made.status));
    if (made.comment) out_.key("comment").text(*made.comment);
    if (made.assignee) out_.key("assignee").text(*made.assignee);
    if (made.due) out_.key("due").text(*made.due);
    if (made.group) out_.key("group").text(*made.group);
    if (made.title) out_.key("title").text(*made.title);
    text_if_any("guid", made.guid);
    if (made.basis) basis(*made.basis);
    text_if_any("after", made.after);
    if (made.turn > 0) out_.key("turn").count(made.turn);
    if (made.whole) out_.key("whole").flag(true);
    close(made.added);
  }

  void decision(const Decision& made, const std::vector<AddedKey>& added) {
    out_.key("decision").open('{');
    out_.key("status").text(name_of(made.status));
    out_.key("comment").text(made.comment);
    out_.key("assignee").text(made.assignee);
    text_if_any("due", made.due);
    text_if_any("group", made.group);
    text_if_any("time", made.time);
    if (made.reopened) out_.key("reopened").flag(true);
    basis(made.basis);
    out_.key("history").list(made.history, [&](const DecisionChange& one) { change(one); });
    close(added, "/decision");
  }

  void clashes(std::string_view key, const std::vector<Clash>& list) {
    out_.key(key).list(list, [&](const Clash& clash) {
      out_.open('{');
      out_.key("id").text(clash.id);
      side("/a", clash.a, clash.added);
      side("/b", clash.b, clash.added);
      measurement(clash.measurement, clash.added);
      out_.key("rule").text(clash.rule);
      out_.key("severity").text(name_of(clash.severity));
      out_.key("issue").text(name_of(clash.harm.issue));
      out_.key("harm").number(clash.harm.rank);
      if (clash.harm.section_taken > 0) out_.key("section_taken").number(clash.harm.section_taken);
      write_location(out_, clash.location);
      text_if_any("group", clash.group);
      if (clash.state) out_.key("state").text(name_of(*clash.state));
      if (clash.previous_status) out_.key("previous_status").text(name_of(*clash.previous_status));
      if (clash.since != report_.date) text_if_any("since", clash.since);
      if (clash.decision) decision(*clash.decision, clash.added);
      text_if_any("reason", clash.reason);
      if (clash.absences > 0) out_.key("absences").count(clash.absences);
      close(clash.added);
    });
  }

  const Report& report_;
  JsonWriter out_{2};
};

}  // namespace

std::string to_json(const Report& report) { return ReportWriter(report).write(); }

}  // namespace impinge
