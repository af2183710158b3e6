#include "ifc/semantics/units.h"

#include <cmath>
#include <numbers>

#include "ifc/schema/schema.h"
#include "text/characters.h"

namespace impinge::detail::ifc {
namespace {

std::optional<double> prefix_factor(const spf::Value& prefix) {
  static constexpr std::pair<const char*, double> factors[] = {
      {"EXA", 1e18},  {"PETA", 1e15},  {"TERA", 1e12},   {"GIGA", 1e9},   {"MEGA", 1e6},   {"KILO", 1e3},
      {"HECTO", 1e2}, {"DECA", 1e1},   {"DECI", 1e-1},   {"CENTI", 1e-2}, {"MILLI", 1e-3}, {"MICRO", 1e-6},
      {"NANO", 1e-9}, {"PICO", 1e-12}, {"FEMTO", 1e-15}, {"ATTO", 1e-18}};
  if (prefix.is_null()) return 1;
  for (const auto& [name, factor] : factors) {
    if (prefix.is(name)) return factor;
  }
  return std::nullopt;
}

/// Exporters round a degree to as few as four digits, or give it the factor 1.
bool is_degree(const spf::Entity& unit) {
  const std::string name = lower_ascii(unit[2].text());
  return unit[1].is("PLANEANGLEUNIT") && (name == "degree" || name == "degrees");
}

struct StatedUnits {
  std::optional<double> metres;
  std::optional<double> radians;
};

Result<StatedUnits> read_assignment(const spf::Entity& assignment) {
  StatedUnits stated;
  spf::Value missing;
  for (const spf::Value reference : assignment[0]) {
    const spf::Entity unit = reference.entity();
    if (!unit) missing = reference;
    const bool is_length = unit[1].is("LENGTHUNIT");
    if (!is_length && !unit[1].is("PLANEANGLEUNIT")) continue;
    std::optional<double>& slot = is_length ? stated.metres : stated.radians;
    if (slot) continue;
    slot = unit_in_si(unit);
    if (!slot)
      return Error{describe(unit) + ": the size of this unit of " + (is_length ? "length" : "angle") +
                   " cannot be told"};
  }
  if (!stated.metres && missing.reference()) {
    return Error{describe(assignment) + ": it has no unit of length, and refers to #" +
                 std::to_string(*missing.reference()) + ", which is not in the file"};
  }
  return stated;
}

/// Whether most of the angles at which arcs start and end are more than two turns, if taken as radians.
bool arcs_are_in_degrees(const spf::File& file) {
  constexpr std::size_t enough = 1000;
  std::size_t angles = 0;
  std::size_t large = 0;
  for (const spf::Entity& arc : file.all_of(spf::type_id("IfcTrimmedCurve"))) {
    const spf::TypeId basis = arc[0].entity().type();
    if (basis != spf::type_id("IfcCircle") && basis != spf::type_id("IfcEllipse")) continue;
    for (const spf::Value trim : {arc[1], arc[2]}) {
      for (const spf::Value item : trim) {
        const double angle = std::abs(item.number().value_or(0));
        angles += angle > 1e-6 ? 1 : 0;
        large += angle > 4.1 * std::numbers::pi ? 1 : 0;
      }
    }
    if (angles >= enough) break;
  }
  return 2 * large > angles;
}

/// The projects' assignments. A library's may differ, and counts only in a file with no project that has one.
Result<std::vector<spf::Entity>> unit_assignments(const spf::File& file) {
  std::vector<spf::Entity> assignments;
  for (const spf::Entity& project : file.all_of(spf::type_id("IfcProject"))) {
    const spf::Value units = project[8];
    if (units.is_null()) continue;
    if (units.entity().type() != spf::type_id("IfcUnitAssignment")) {
      return Error{describe(project) + ": the units that it refers to are not in the file"};
    }
    assignments.push_back(units.entity());
  }
  return assignments.empty() ? file.all_of(spf::type_id("IfcUnitAssignment")) : assignments;
}

}  // namespace

std::optional<double> unit_in_si(const spf::Entity& unit) {
  constexpr int max_conversions = 8;
  double factor = 1;
  spf::Entity base = unit;
  for (int conversion = 0; conversion < max_conversions; ++conversion) {
    if (base.type() == spf::type_id("IfcSIUnit")) {
      factor *= prefix_factor(base[2]).value_or(0);
      return std::isnormal(factor) && factor > 0 ? std::optional(factor) : std::nullopt;
    }
    if (!is_a(Schema::ifc4, base.type(), spf::type_id("IfcConversionBasedUnit"))) break;
    if (conversion == 0 && is_degree(base)) return std::numbers::pi / 180;
    const spf::Entity measure = base[3].entity();
    factor *= measure[0].number().value_or(0);
    base = measure[1].entity();
  }
  return std::nullopt;
}

Result<GeometryUnits> read_units(const spf::File& file, std::vector<std::string>& warnings,
                                 std::optional<double> metres) {
  const auto assignments = unit_assignments(file);
  if (!assignments) return assignments.error();
  StatedUnits units;
  for (const spf::Entity& assignment : *assignments) {
    const Result<StatedUnits> stated = read_assignment(assignment);
    if (!stated) return stated.error();
    if (units.metres && stated->metres && *units.metres != *stated->metres) {
      return Error{
          describe(assignment) + ": the file holds projects in different units of length; give each its own file",
          ErrorCode::unsupported};
    }
    if (!units.metres) units = *stated;
  }
  if (metres) units.metres = metres;
  if (!units.metres) warnings.emplace_back("it states no unit of length, so metres are assumed");
  if (units.radians.value_or(1) == 1 && arcs_are_in_degrees(file)) {
    warnings.emplace_back("its angles should be in radians, but its arcs show them to be in degrees");
    units.radians = std::numbers::pi / 180;
  }
  return GeometryUnits{units.metres.value_or(1), units.radians.value_or(1)};
}

}  // namespace impinge::detail::ifc
