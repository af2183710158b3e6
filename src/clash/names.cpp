#include "impinge/clash/names.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "text/characters.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

template <typename... Text>
constexpr std::array<std::string_view, sizeof...(Text)> word_list(Text... words) {
  return {words...};
}

// Each list is in the order of its enumeration.
constexpr auto words_for(ClashStatus /*unused*/) { return word_list("hard", "clearance", "touch"); }
constexpr auto words_for(Relation /*unused*/) {
  return word_list("duplicate", "flush", "gap", "contained", "through", "skin", "partial", "enclosed", "zone");
}
constexpr auto words_for(DistanceKind /*unused*/) { return word_list("mesh", "crossed", "estimate"); }
constexpr auto words_for(RuleMode /*unused*/) { return word_list("hard", "clearance", "duplicate", "zone"); }
constexpr auto words_for(Severity /*unused*/) { return word_list("critical", "high", "medium", "low"); }
constexpr auto words_for(DecisionStatus /*unused*/) { return word_list("open", "reviewed", "approved"); }
constexpr auto words_for(ClashState /*unused*/) { return word_list("new", "active"); }
constexpr auto words_for(GroupKind /*unused*/) {
  return word_list("single", "element", "place", "run", "type", "chosen", "repeated");
}
constexpr auto words_for(IssueKind /*unused*/) { return word_list("move", "opening", "usual"); }
constexpr auto words_for(FixKind /*unused*/) { return word_list("move", "opening", "none", "unknown"); }
constexpr auto words_for(Discipline /*unused*/) {
  return word_list("structure", "architecture", "ventilation", "piping", "electrical", "other services", "unknown");
}
constexpr auto words_for(Gate /*unused*/) { return word_list("hard", "clearance", "new", "unchecked"); }

template <typename Enum>
std::string_view word_for(Enum value) {
  return words_for(value)[static_cast<std::size_t>(value)];
}

/// A length is `metres / per` metres. Dividing makes "2mm" the very same double as 0.002.
struct LengthUnit {
  std::string_view name;
  double metres;
  double per;
};

constexpr LengthUnit length_units[] = {
    {"mm", 1, 1000}, {"cm", 1, 100}, {"dm", 1, 10},  {"m", 1, 1},        {"km", 1000, 1},
    {"um", 1, 1e6},  {"µm", 1, 1e6}, {"μm", 1, 1e6}, {"in", 254, 10000}, {"ft", 3048, 10000},
};

Result<LengthUnit> find_length_unit(std::string_view name) {
  const std::string lower = lower_ascii(trimmed(name));
  for (const LengthUnit& unit : length_units) {
    if (unit.name == lower) return unit;
  }
  return Error{in_quotes(name) + " is not a unit of length: use mm, cm, m, in or ft"};
}

}  // namespace

std::string_view name_of(ClashStatus status) { return word_for(status); }
std::string_view name_of(Relation relation) { return word_for(relation); }
std::string_view name_of(DistanceKind kind) { return word_for(kind); }
std::string_view name_of(RuleMode mode) { return word_for(mode); }
std::string_view name_of(Severity severity) { return word_for(severity); }
std::string_view name_of(DecisionStatus status) { return word_for(status); }
std::string_view name_of(ClashState state) { return word_for(state); }
std::string_view name_of(GroupKind kind) { return word_for(kind); }
std::string_view name_of(IssueKind kind) { return word_for(kind); }
std::string_view name_of(FixKind kind) { return word_for(kind); }
std::string_view name_of(Discipline discipline) { return word_for(discipline); }
std::string_view name_of(Gate gate) { return word_for(gate); }

template <typename Enum>
Result<Enum> from_name(std::string_view name) {
  constexpr auto words = words_for(Enum{});
  const auto found = std::find(words.begin(), words.end(), lower_ascii(trimmed(name)));
  if (found != words.end()) return static_cast<Enum>(found - words.begin());
  const std::vector<std::string> known(words.begin(), words.end());
  return Error{in_quotes(name) + " is not " + one_of(known) + suggestion(name, known)};
}

template Result<ClashStatus> from_name(std::string_view);
template Result<Relation> from_name(std::string_view);
template Result<DistanceKind> from_name(std::string_view);
template Result<RuleMode> from_name(std::string_view);
template Result<Severity> from_name(std::string_view);
template Result<DecisionStatus> from_name(std::string_view);
template Result<ClashState> from_name(std::string_view);
template Result<GroupKind> from_name(std::string_view);
template Result<IssueKind> from_name(std::string_view);
template Result<FixKind> from_name(std::string_view);
template Result<Discipline> from_name(std::string_view);
template Result<Gate> from_name(std::string_view);

Result<double> parse_unit(std::string_view name) {
  const Result<LengthUnit> unit = find_length_unit(name);
  if (!unit) return unit.error();
  return unit->metres / unit->per;
}

Result<double> parse_length(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto read = fast_float::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (read.ec != std::errc{} || !std::isfinite(number)) {
    return Error{in_quotes(text) + " is not a length such as 2mm, 0.05m or 1in"};
  }
  if (number < 0) return Error{in_quotes(text) + " is negative"};
  const std::string digits(rest.data(), read.ptr);
  rest.remove_prefix(digits.size());
  for (const std::string_view unbreakable_space : {"\u00a0", "\u202f"}) {
    if (rest.starts_with(unbreakable_space)) rest.remove_prefix(unbreakable_space.size());
  }
  if (rest.empty() && number == 0) return 0.0;
  if (rest.empty()) return Error{in_quotes(text) + " needs a unit, as in " + digits + "mm or " + digits + "m"};
  if (rest.front() == ',') return Error{in_quotes(text) + " has a comma: write decimals with a point, as in 2.5mm"};
  const Result<LengthUnit> unit = find_length_unit(rest);
  if (!unit) return unit.error();
  const double metres = std::abs(number) * unit->metres / unit->per;
  if (metres > 1e7) return Error{in_quotes(text) + " is longer than any model"};
  return metres;
}

}  // namespace impinge
