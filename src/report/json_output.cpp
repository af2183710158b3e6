#include "impinge/clash/names.h"
#include "impinge/report/json.h"
#include "json/json_writer.h"
#include "text/phrases.h"

namespace impinge {
namespace {

class ReportWriter {
 public:
  std::string write(const Report& report) {
    // Growing the text would hold it twice.
    out_.reserve(4096 + 1200 * (report.clashes.size() + report.resolved.size() + report.not_retested.size()));
    out_.open('{');
    out_.key("format").text("impinge-clash");
    out_.key("version").count(1);
    texts("files", report.files);
    out_.key("elements").count(report.elements);
    out_.key("unselected").count(report.unselected);
    out_.key("precision_floor").number(report.precision_floor);
    if (report.too_coarse > 0) out_.key("too_coarse").count(report.too_coarse);
    out_.key("skins").count(report.skins);
    text_if_any("left_out", report.left_out);
    texts("warnings", report.warnings);
    remarks("unchecked", report.unchecked, "reason");
    remarks("notes", report.notes, "note");
    out_.key("rules").list(report.rules, [&](const RuleOutcome& outcome) { rule(outcome); });
    out_.key("exclusions").list(report.exclusions, [&](const ExclusionOutcome& outcome) { exclusion(outcome); });
    out_.key("groups").list(report.groups, [&](const Group& members) { group(members, report); });
    clashes("clashes", report.clashes);
    if (report.compared) {
      clashes("resolved", report.resolved);
      clashes("not_retested", report.not_retested);
    }
    if (!report.archived.empty()) clashes("archived", report.archived);
    out_.close('}');
    return out_.finish();
  }

 private:
  void text_if_any(std::string_view key, const std::string& text) {
    if (!text.empty()) out_.key(key).text(text);
  }

  void texts(std::string_view key, const std::vector<std::string>& list) {
    out_.key(key).list(list, [&](const std::string& text) { out_.text(text); });
  }

  template <typename Labelled>
  void label(const Labelled& element) {
    out_.key("id").text(element.id);
    out_.key("type").text(element.type);
    out_.key("name").text(element.name);
    out_.key("file").text(element.file);
  }

  void remarks(std::string_view key, const std::vector<ElementRemark>& list, std::string_view text_key) {
    out_.key(key).list(list, [&](const ElementRemark& remark) {
      out_.open('{');
      label(remark);
      out_.key(text_key).text(remark.text);
      out_.close('}');
    });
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
    out_.open('{');
    out_.key("name").text(outcome.rule.name);
    out_.key("mode").text(name_of(outcome.rule.mode));
    out_.key("tolerance").number(outcome.rule.tolerance);
    if (outcome.rule.mode == RuleMode::clearance) out_.key("clearance").number(outcome.rule.clearance);
    out_.key("touch").flag(outcome.rule.touch);
    out_.key("severity").text(name_of(outcome.rule.severity));
    selection("a", outcome.rule.a);
    if (outcome.rule.b) selection("b", *outcome.rule.b);
    out_.key("elements_a").count(outcome.elements_a);
    out_.key("elements_b").count(outcome.elements_b);
    out_.key("results").count(outcome.results);
    out_.close('}');
  }

  void exclusion(const ExclusionOutcome& outcome) {
    out_.open('{');
    out_.key("kind").text(outcome.kind);
    out_.key("description").text(outcome.description);
    out_.key("hidden").count(outcome.hidden);
    out_.close('}');
  }

  void group(const Group& members, const Report& report) {
    out_.open('{');
    out_.key("id").text(members.id);
    out_.key("title").text(members.title);
    out_.key("kind").text(name_of(members.kind));
    text_if_any("element", members.element);
    out_.key("severity").text(name_of(members.severity));
    out_.key("volume").number(members.volume);
    out_.key("clashes").list(members.clashes, [&](std::size_t i) { out_.text(report.clashes[i].id); });
    out_.close('}');
  }

  void side(std::string_view key, const ReportedElement& element) {
    out_.key(key).open('{');
    label(element);
    text_if_any("storey", element.storey);
    text_if_any("type_name", element.type_name);
    if (element.discipline) out_.key("discipline").text(name_of(*element.discipline));
    if (element.key != element.id) out_.key("key").text(element.key);
    if (!element.notes.empty()) texts("notes", element.notes);
    out_.close('}');
  }

  void measurement(const Measurement& measured) {
    out_.key("status").text(name_of(measured.status));
    out_.key("relation").text(name_of(measured.relation));
    out_.key("distance").number(measured.distance);
    out_.key("distance_kind").text(name_of(measured.distance_kind));
    text_if_any("note", measured.note);
    out_.key("point").point(measured.point);
    if (measured.status != ClashStatus::hard) {
      out_.key("point_a").point(measured.point_a);
      out_.key("point_b").point(measured.point_b);
      return;
    }
    out_.key("depth").open('{');
    out_.key("lower").number(measured.depth_lower);
    out_.key("upper").number(measured.depth_upper);
    out_.close('}');
    out_.key("separation").point(measured.separation);
    out_.key("overlap").open('{');
    out_.key("volume").number(measured.overlap.volume);
    out_.key("thickness").number(measured.overlap.thickness);
    out_.key("extents").list(measured.overlap.extents, [&](double extent) { out_.number(extent); });
    out_.close('}');
  }

  void decision(const Decision& made) {
    out_.key("decision").open('{');
    out_.key("status").text(name_of(made.status));
    out_.key("comment").text(made.comment);
    out_.key("assignee").text(made.assignee);
    text_if_any("time", made.time);
    if (made.reopened) out_.key("reopened").flag(true);
    out_.key("basis").open('{');
    out_.key("status").text(name_of(made.basis.status));
    out_.key("distance").number(made.basis.distance);
    out_.key("volume").number(made.basis.volume);
    out_.key("thickness").number(made.basis.thickness);
    out_.close('}');
    out_.close('}');
  }

  void clashes(std::string_view key, const std::vector<Clash>& list) {
    out_.key(key).list(list, [&](const Clash& clash) {
      out_.open('{');
      out_.key("id").text(clash.id);
      side("a", clash.a);
      side("b", clash.b);
      measurement(clash.measurement);
      out_.key("rule").text(clash.rule);
      out_.key("severity").text(name_of(clash.severity));
      text_if_any("group", clash.group);
      if (clash.state) out_.key("state").text(name_of(*clash.state));
      if (clash.previous_status) out_.key("previous_status").text(name_of(*clash.previous_status));
      if (clash.decision) decision(*clash.decision);
      text_if_any("reason", clash.reason);
      out_.close('}');
    });
  }

  JsonWriter out_{2};
};

}  // namespace

std::string to_json(const Report& report) { return ReportWriter().write(report); }

}  // namespace impinge
