#include "impinge/clash/wording.h"

#include <cmath>

#include "impinge/clash/names.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

std::string describe(const ReportedElement& element) {
  const std::string& name = trimmed(element.name).empty() ? element.type_name : element.name;
  if (trimmed(name).empty()) return element.type + ' ' + element.id;
  return element.type == "Mesh" ? name : name + " (" + element.type + ')';
}

std::string describe_distance(const Measurement& measurement) {
  const std::string size = millimetres(std::abs(measurement.distance));
  if (measurement.relation == Relation::zone)
    return (measurement.distance_kind == DistanceKind::estimate ? "estimated, up to " : "") + size + " into the zone";
  if (measurement.distance_kind == DistanceKind::crossed) {
    // A pipe through a thin web crosses little, and still makes a large hole.
    return "crosses " + size + ", " + millimetres(measurement.overlap.extents[1]) + " wide";
  }
  if (measurement.distance_kind == DistanceKind::estimate) {
    if (measurement.status != ClashStatus::hard) return "estimated, about " + size;
    return "estimated, between " + rounded_down(measurement.depth_lower * 1000) + " and " +
           rounded_up(measurement.depth_upper * 1000) + " mm deep";
  }
  if (measurement.relation == Relation::flush) return "flush";
  if (measurement.relation == Relation::skin) return "skin";
  return size + (measurement.distance < 0 ? " deep" : " apart");
}

std::string describe_volume(double cubic_metres) {
  if (cubic_metres >= 1) return rounded(cubic_metres) + " m³";
  if (cubic_metres >= 1e-3) return rounded(cubic_metres * 1e3) + " L";
  return cubic_metres >= 1e-6 ? rounded(cubic_metres * 1e6) + " cm³" : rounded(cubic_metres * 1e9) + " mm³";
}

std::string describe_decision(const Clash& clash) {
  if (!clash.decision) return "open";
  return clash.decision->reopened ? "reopened" : std::string(name_of(clash.decision->status));
}

const std::string& storey_of(const Clash& clash) {
  if (!clash.location.storey.empty()) return clash.location.storey;
  return clash.a.storey.empty() ? clash.b.storey : clash.a.storey;
}

std::string describe(const Location& location) {
  std::vector<std::string> parts{location.storey, location.grid, location.space};
  std::erase(parts, "");
  return joined(parts, ", ");
}

std::string_view describe(IssueKind issue) {
  return issue == IssueKind::move ? "must move" : issue == IssueKind::opening ? "needs an opening" : "usual";
}

std::string describe_harm(const Clash& clash) {
  const auto percent = static_cast<std::size_t>(std::lround(clash.harm.section_taken * 100));
  return percent > 0 ? "cuts " + std::to_string(percent) + "% of the section" : "";
}

std::vector<std::string> reservations(const Clash& clash) {
  std::vector<std::string> lines;
  if (!clash.reason.empty()) lines.push_back(clash.reason);
  if (!clash.measurement.note.empty()) lines.push_back(clash.measurement.note);
  for (const ReportedElement* element : {&clash.a, &clash.b}) {
    for (const std::string& note : element->notes) lines.push_back(describe(*element) + ": " + note);
  }
  return lines;
}

std::vector<std::string> comments_on(const Clash& clash) {
  std::vector<std::string> lines;
  if (!clash.decision) return lines;
  std::string_view last;
  for (const DecisionChange& change : clash.decision->history) {
    if (!change.comment || change.comment->empty() || (change.whole && *change.comment == last)) continue;
    last = *change.comment;
    lines.push_back(change.author.empty() ? *change.comment : change.author + ": " + *change.comment);
  }
  // A program may have set the comment directly.
  const std::string& latest = clash.decision->comment;
  if (!latest.empty() && latest != last) lines.push_back(latest);
  return lines;
}

std::string time_now() { return utc_now(); }

}  // namespace impinge
