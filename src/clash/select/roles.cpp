#include "clash/select/roles.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "text/characters.h"

namespace impinge::detail {
namespace {

// Each list has a space before and after every word. A class stands for its subtypes too.
constexpr std::pair<Discipline, std::string_view> classes_of_discipline[] = {
    {Discipline::ventilation,
     " IfcDuctSegment IfcDuctFitting IfcDuctSilencer IfcAirTerminal IfcAirTerminalBox IfcDamper IfcFan "
     "IfcAirToAirHeatRecovery IfcUnitaryEquipment IfcHumidifier IfcCooledBeam IfcCoil "},
    {Discipline::piping,
     " IfcPipeSegment IfcPipeFitting IfcValve IfcPump IfcTank IfcBoiler IfcChiller IfcHeatExchanger IfcSpaceHeater "
     "IfcSanitaryTerminal IfcWasteTerminal IfcStackTerminal IfcFireSuppressionTerminal IfcInterceptor IfcFlowMeter "},
    {Discipline::electrical,
     " IfcCableCarrierSegment IfcCableCarrierFitting IfcCableSegment IfcCableFitting IfcJunctionBox IfcLightFixture "
     "IfcLamp IfcOutlet IfcSwitchingDevice IfcProtectiveDevice IfcElectricDistributionBoard IfcDistributionBoard "
     "IfcElectricDistributionPoint IfcElectricalElement IfcElectricAppliance IfcElectricGenerator IfcElectricMotor "
     "IfcElectricFlowStorageDevice IfcTransformer IfcSolarDevice IfcCommunicationsAppliance IfcAudioVisualAppliance "
     "IfcDistributionControlElement "},
    {Discipline::other_services, " IfcDistributionElement "},
    {Discipline::structure,
     " IfcBeam IfcColumn IfcSlab IfcFooting IfcPile IfcDeepFoundation IfcMember IfcPlate IfcBearing "
     "IfcReinforcingElement "},
    {Discipline::unknown, " IfcBuildingElementProxy IfcBuildingElementPart IfcCovering "},
    {Discipline::architecture, " IfcBuildingElement IfcFurnishingElement IfcGeographicElement "}};

constexpr std::pair<Discipline, std::string_view> systems_of_discipline[] = {
    {Discipline::ventilation, " airconditioning exhaust ventilation "},
    {Discipline::piping,
     " chemical chilledwater compressedair condenserwater domesticcoldwater domestichotwater drainage fireprotection "
     "fuel "
     "gas heating oil rainwater refrigeration sewage stormwater vacuum vent wastewater watersupply "},
    {Discipline::electrical,
     " audiovisual communication control data earthing electrical electroacoustic lighting lightningprotection "
     "powergeneration security signal telephone tv "}};

constexpr std::string_view devices =
    " IfcFlowTerminal IfcSwitchingDevice IfcJunctionBox IfcDistributionControlElement IfcElectricDistributionBoard "
    "IfcDistributionBoard IfcElectricDistributionPoint IfcElectricalElement ";

constexpr std::string_view finishes = " ceiling flooring cladding roofing molding skirtingboard coping topping ";

bool has_word(std::string_view list, const std::optional<std::string>& word) {
  return word && list.find(' ' + lower_ascii(*word) + ' ') != std::string_view::npos;
}

/// What a class says by itself. Its discipline is unknown if it is vague.
struct ClassTraits : ElementRole {
  bool is_wall = false;
  bool may_be_provision = false;
};

/// How many elements of some set have each discipline.
class Votes {
 public:
  void add(Discipline discipline) { ++counts_[static_cast<std::size_t>(discipline)], ++total_; }

  /// That of more than half of them, the unknown ones counted.
  Discipline majority() const {
    const auto* const most = std::max_element(counts_.data(), counts_.data() + counts_.size());
    return 2 * *most > total_ ? static_cast<Discipline>(most - counts_.data()) : Discipline::unknown;
  }

  /// The commonest of ventilation, piping and electrical.
  Discipline commonest_service() const {
    const auto* const first = counts_.data() + static_cast<int>(Discipline::ventilation);
    const auto* const most = std::max_element(first, first + 3);
    return *most > 0 ? static_cast<Discipline>(most - counts_.data()) : Discipline::unknown;
  }

 private:
  std::array<std::size_t, 7> counts_{};
  std::size_t total_ = 0;
};

class RoleFinder {
 public:
  explicit RoleFinder(const Model& model) : model_(model) {}

  std::vector<ElementRole> find(const Executor& executor) {
    std::vector<const ElementLabel*> all;
    for (const Element& element : model_.elements) all.push_back(&element);
    for (const UncheckedElement& element : model_.unchecked) all.push_back(&element);
    std::vector<ElementRole> roles(all.size());
    executor.for_each(all.size(), [&](std::size_t i) { roles[i] = stated_role(*all[i], 0); });

    const auto is_vague = [](const ElementRole& role) {
      return role.discipline == Discipline::unknown || role.discipline == Discipline::other_services;
    };
    // Each step sees what the steps before it settled.
    using Sets = std::vector<ElementLabel> (RoleFinder::*)(const ElementLabel&) const;
    for (const Sets sets_of : {&RoleFinder::systems_of, &RoleFinder::wholes_of, &RoleFinder::file_of}) {
      if (std::none_of(roles.begin(), roles.end(), is_vague)) break;
      std::vector<std::vector<ElementLabel>> sets(all.size());
      executor.for_each(all.size(), [&](std::size_t i) { sets[i] = (this->*sets_of)(*all[i]); });
      std::map<std::pair<std::size_t, std::uint64_t>, Votes> votes;
      for (std::size_t i = 0; i < all.size(); ++i) {
        for (const ElementLabel& set : sets[i]) votes[{set.source, set.record}].add(roles[i].discipline);
      }
      const bool by_system = sets_of == &RoleFinder::systems_of;
      for (std::size_t i = 0; i < all.size(); ++i) {
        for (std::size_t k = 0; k < sets[i].size() && is_vague(roles[i]); ++k) {
          const Votes& members = votes[{sets[i][k].source, sets[i][k].record}];
          const Discipline theirs = by_system ? discipline_of_system(sets[i][k], members) : members.majority();
          if (theirs == Discipline::unknown || (is_service(roles[i].discipline) && !is_service(theirs))) continue;
          roles[i].discipline = theirs;
          roles[i].is_own_service |= by_system && is_service(theirs);
        }
      }
    }
    roles.resize(model_.elements.size());
    return roles;
  }

 private:
  /// Wholes and coverings are followed this far, which a cycle in a file would not end.
  static constexpr int most_steps = 4;

  ClassTraits traits_of(const ElementLabel& element) {
    const Facts& facts = model_.facts(element);
    // In IFC2X3 only the class of its type tells a pipe from a duct.
    ElementLabel typed{.type = facts.type_class(element)};
    if (typed.type.ends_with("Type")) typed.type.resize(typed.type.size() - 4);
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = traits_.try_emplace({element.source, element.type, typed.type});
    ClassTraits& traits = entry->second;
    if (!is_new) return traits;
    const auto is_in = [&](const ElementLabel& label, std::string_view list) {
      for (std::size_t at = 1; at < list.size(); at = list.find(' ', at) + 1) {
        if (facts.is_a(label, list.substr(at, list.find(' ', at) - at))) return true;
      }
      return false;
    };
    for (const auto& [discipline, classes] : classes_of_discipline) {
      const bool by_type = is_service(discipline) && !typed.type.empty() && is_in(typed, classes);
      if (!by_type && !is_in(element, classes)) continue;
      traits.discipline = discipline;
      break;
    }
    traits.is_own_service = is_service(traits.discipline);
    traits.is_covering = is_in(element, " IfcCovering ");
    traits.is_segment = is_in(element, " IfcFlowSegment ");
    traits.is_fitting = is_in(element, " IfcFlowFitting ");
    traits.is_member = is_in(element, " IfcBeam IfcColumn IfcMember IfcPile ");
    traits.is_host = is_in(element, " IfcWall IfcSlab IfcRoof ");
    traits.is_device = is_in(element, devices) || (!typed.type.empty() && is_in(typed, devices));
    traits.is_filler = is_in(element, " IfcDoor IfcWindow ");
    traits.is_furniture = is_in(element, " IfcFurnishingElement ");
    traits.is_embedded = is_in(element, " IfcReinforcingElement IfcFastener IfcMechanicalFastener ");
    traits.is_wall = is_in(element, " IfcWall ");
    traits.may_be_provision = is_in(element, " IfcBuildingElementProxy IfcVirtualElement IfcProxy ");
    return traits;
  }

  bool is_provision(const ElementLabel& element) const {
    const Facts& facts = model_.facts(element);
    for (const char* attribute : {"PredefinedType", "ObjectType"}) {
      if (has_word(" provisionforvoid ", facts.attribute(element, attribute))) return true;
    }
    const std::vector<Property> properties = facts.properties_in_sets(element, "Pset_ProvisionForVoid");
    return std::any_of(properties.begin(), properties.end(),
                       [](const Property& property) { return property.set == "Pset_ProvisionForVoid"; });
  }

  bool bears_load(const ElementLabel& element) const {
    const std::vector<Property> properties = model_.facts(element).properties_in_sets(element, "Pset_");
    return std::any_of(properties.begin(), properties.end(), [](const Property& property) {
      return property.name == "LoadBearing" && property.value == PropertyValue(true);
    });
  }

  /// What its class, its model, what it covers and its whole say.
  ElementRole stated_role(const ElementLabel& element, int steps) {
    const ClassTraits traits = traits_of(element);
    const Facts& facts = model_.facts(element);
    ElementRole role = traits;
    role.is_provision = traits.may_be_provision && is_provision(element);
    const Discipline given = element.source < model_.sources.size()
                                 ? model_.sources[element.source].discipline.value_or(Discipline::unknown)
                                 : Discipline::unknown;
    if (role.is_own_service) {
      if (role.discipline == Discipline::other_services && is_service(given)) role.discipline = given;
      if (role.discipline != Discipline::other_services) return role;
    }
    const auto take_from = [&](const std::vector<ElementLabel>& others, bool is_covered) {
      for (std::size_t k = 0; k < others.size() && steps < most_steps; ++k) {
        const ElementRole theirs = stated_role(others[k], steps + 1);
        if (theirs.discipline == Discipline::unknown || (role.is_own_service && !is_service(theirs.discipline)))
          continue;
        role.discipline = theirs.discipline;
        role.is_own_service |= is_covered && theirs.is_own_service;
        return true;
      }
      return false;
    };
    if (!role.is_own_service && take_from(facts.covered(element), true)) return role;
    const std::vector<ElementLabel> wholes = facts.wholes(element);
    const bool is_part = take_from(wholes, false);
    if (is_service(role.discipline)) return role;
    if (!role.is_member && !role.is_embedded) {
      role.is_host |= std::any_of(wholes.begin(), wholes.end(),
                                  [&](const ElementLabel& whole) { return traits_of(whole).is_host; });
    }
    if (given != Discipline::unknown) {
      role.discipline = given;
    } else if ((traits.is_wall || is_part) && role.discipline == Discipline::architecture && bears_load(element)) {
      role.discipline = Discipline::structure;
    } else if (!is_part && traits.is_covering && has_word(finishes, facts.attribute(element, "PredefinedType"))) {
      role.discipline = Discipline::architecture;
    }
    return role;
  }

  Discipline discipline_of_system(const ElementLabel& system, const Votes& members) const {
    const Facts& facts = model_.facts(system);
    const std::optional<std::string> kind = facts.attribute(system, "PredefinedType");
    for (const auto& [discipline, kinds] : systems_of_discipline) {
      if (has_word(kinds, kind)) return discipline;
    }
    if (members.commonest_service() != Discipline::unknown) return members.commonest_service();
    return facts.is_a(system, "IfcDistributionSystem") ? Discipline::other_services : members.majority();
  }

  /// Its own, then those of what it covers and of its wholes.
  std::vector<ElementLabel> systems_of(const ElementLabel& element) const {
    const Facts& facts = model_.facts(element);
    std::vector<ElementLabel> systems = facts.system_labels(element);
    for (const std::vector<ElementLabel>& others : {facts.covered(element), facts.wholes(element)}) {
      for (const ElementLabel& other : others) {
        for (ElementLabel& system : facts.system_labels(other)) systems.push_back(std::move(system));
      }
    }
    return systems;
  }

  std::vector<ElementLabel> wholes_of(const ElementLabel& element) const {
    return model_.facts(element).wholes(element);
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it stands in a list with the two above.
  std::vector<ElementLabel> file_of(const ElementLabel& element) const { return {{.source = element.source}}; }

  const Model& model_;
  std::mutex mutex_;
  std::map<std::tuple<std::size_t, std::string, std::string>, ClassTraits> traits_;
};

}  // namespace

std::vector<ElementRole> roles_in(const Model& model, const Executor& executor) {
  return RoleFinder(model).find(executor);
}

}  // namespace impinge::detail
