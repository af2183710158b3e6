#include "clash/judge/enclosure.h"

#include "clash/measure/gap.h"

namespace impinge::detail {
namespace {

/// A service may pass right through a hollow this long, in metres: that is what a sleeve is for.
constexpr double longest_sleeve = 1;

/// A spigot reaches into its socket by no more than its own section and this many metres.
constexpr double spigot_beyond_section = 0.1;

/// The ends of a hollow section are small beside its walls. A channel or a truss has no bore, only a hollow side.
constexpr double most_openness_of_a_member = 0.25;

bool may_be_hollow(const ElementRole& role) {
  return role.is_member || (role.is_conduit() && role.discipline != Discipline::electrical);
}

bool may_enclose(const Party& outer, const Party& inner, double tolerance) {
  if (!may_be_hollow(outer.role) || !is_service(inner.role.discipline) || inner.role.is_covering) return false;
  const Aabb inside = transformed(inner.element.mesh.bounds(), relative(outer.element.pose, inner.element.pose));
  return overlaps(inflated(outer.element.mesh.bounds(), -tolerance), inside);
}

bool passes_as_through_a_sleeve(const Party& outer, const Party& inner, const SharedSpace& shared, double tolerance) {
  const Stretch of_inner(inner, shared, tolerance);
  const Stretch of_outer(outer, shared, tolerance);
  return (of_inner.ends_reached == 0 && of_inner.length() < longest_sleeve) ||
         (of_outer.ends_reached == 2 && of_outer.length() < longest_sleeve && of_inner.ends_reached < 2);
}

/// Many files have no ports, so a joint must also be known by its shape.
bool is_spigot(const Party& outer, const Party& inner, const Measurement& measured, double tolerance) {
  const double section = std::min(outer.study.axes().section(), inner.study.axes().section());
  return !outer.role.is_member && measured.relation != Relation::contained &&
         measured.overlap.extents[2] <= section + spigot_beyond_section &&
         gap_between(outer.element.mesh.data(), inner.element.mesh.data(),
                     relative(outer.element.pose, inner.element.pose), std::max(tolerance, section / 10));
}

bool has_bore(const Party& party) {
  if (!may_be_hollow(party.role)) return false;
  const std::optional<Bore>& bore = party.study.bore();
  return bore && (!party.role.is_member || bore->openness <= most_openness_of_a_member);
}

}  // namespace

const Mesh& taken_as_full(const Party& party) {
  // Insulation has a bore for its own run alone.
  const bool is_insulation = party.role.is_covering && is_service(party.role.discipline);
  if (!is_insulation && !may_be_hollow(party.role)) return party.element.mesh;
  if (const std::optional<Mesh>& prism = party.study.full_prism()) return *prism;
  return (is_insulation ? party.study.bore().has_value() : has_bore(party)) ? party.study.bore()->filled
                                                                            : party.element.mesh;
}

PairMeasure measure_enclosure(const Model& model, const Party& a, const Party& b, const Criteria& criteria,
                              const Executor& watch) {
  for (const bool a_is_outer : {true, false}) {
    const Party& outer = a_is_outer ? a : b;
    const Party& inner = a_is_outer ? b : a;
    if (!may_enclose(outer, inner, criteria.tolerance) || model.link(a.element, b.element) == Link::port) continue;
    if (!has_bore(outer)) continue;
    const MeshStudy full(outer.study.bore()->filled);
    const PlacedMesh filled = Party{outer.element, outer.role, full}.placed();
    PairMeasure found = measure_pair(a_is_outer ? filled : a.placed(), a_is_outer ? b.placed() : filled,
                                     {.tolerance = criteria.tolerance, .budget = criteria.budget}, {.watch = &watch});
    if (!found.measurement || passes_as_through_a_sleeve(outer, inner, found.shared, criteria.tolerance) ||
        is_spigot(outer, inner, *found.measurement, criteria.tolerance)) {
      continue;
    }
    found.measurement->relation = Relation::enclosed;
    return found;
  }
  return {};
}

}  // namespace impinge::detail
