#pragma once

#include <string_view>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/clash/review.h"

namespace impinge {

/// @{
/// The word that files and the command line use.
std::string_view name_of(ClashStatus status);
std::string_view name_of(Relation relation);
std::string_view name_of(DistanceKind kind);
std::string_view name_of(RuleMode mode);
std::string_view name_of(Severity severity);
std::string_view name_of(DecisionStatus status);
std::string_view name_of(ClashState state);
std::string_view name_of(GroupKind kind);
std::string_view name_of(IssueKind kind);
std::string_view name_of(FixKind kind);
std::string_view name_of(Discipline discipline);
std::string_view name_of(Gate gate);
/// @}

/// The reverse of `name_of`, for the same types. The error lists the words that there are.
template <typename Enum>
Result<Enum> from_name(std::string_view name);

/// A length with its unit, such as "2mm", "0.05 m" or "1in", in metres. Only "0" needs no unit, and none is negative.
Result<double> parse_length(std::string_view text);

/// The metres in one "mm", "cm", "m", "in", "ft" or the like.
Result<double> parse_unit(std::string_view name);

}  // namespace impinge
