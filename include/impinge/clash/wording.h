#pragma once

#include <string>
#include <vector>

#include "impinge/clash/report.h"

// How results are put into words, alike in the terminal, the tables and BCF.
namespace impinge {

/// "B1 (IfcBeam)". Without a name it goes by its type's name, or else by its id.
std::string describe(const ReportedElement& element);

/// The distance and how it was obtained: "40 mm deep", "crosses 200 mm, 110 mm wide", "estimated, between 30 and 45 mm
/// deep".
std::string describe_distance(const Measurement& measurement);

/// "3.2 L", with a unit that suits its size.
std::string describe_volume(double cubic_metres);

/// "approved", "reviewed", "reopened" or "open".
std::string describe_decision(const Clash& clash);

/// The storey of its point, or else of either element, or nothing.
const std::string& storey_of(const Clash& clash);

/// "First floor, B/3, Plant room", or as much of that as is known.
std::string describe(const Location& location);

/// "must move", "needs an opening" or "usual".
std::string_view describe(IssueKind issue);

/// "cuts 37% of the section", if a beam or a column is cut; or nothing.
std::string describe_harm(const Clash& clash);

/// What qualifies the result: why it is an estimate or was not retested, and where a mesh departs from its file.
std::vector<std::string> reservations(const Clash& clash);

/// The present in UTC, as "2026-03-01T09:30:00Z".
std::string time_now();

/// Every comment on a clash, oldest first, each as "author: text" or as the text alone.
std::vector<std::string> comments_on(const Clash& clash);

}  // namespace impinge
