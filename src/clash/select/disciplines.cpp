#include <string_view>

#include "impinge/clash/rule.h"

namespace impinge {
namespace {

// An IFC2X3 element matches these classes through its type; IfcElectricDistributionPoint and the like exist only there.
constexpr std::string_view ventilation_classes =
    "IfcDuctSegment, IfcDuctFitting, IfcDuctSilencer, IfcAirTerminal, IfcAirTerminalBox, IfcDamper, IfcFan, "
    "IfcAirToAirHeatRecovery, IfcUnitaryEquipment, IfcHumidifier, IfcCooledBeam, IfcCoil";
constexpr std::string_view piping_classes =
    "IfcPipeSegment, IfcPipeFitting, IfcValve, IfcPump, IfcTank, IfcBoiler, IfcChiller, IfcHeatExchanger, "
    "IfcSpaceHeater, IfcSanitaryTerminal, IfcWasteTerminal, IfcStackTerminal, IfcFireSuppressionTerminal, "
    "IfcInterceptor, IfcFlowMeter";
constexpr std::string_view electrical_classes =
    "IfcCableCarrierSegment, IfcCableCarrierFitting, IfcCableSegment, IfcCableFitting, IfcJunctionBox, "
    "IfcLightFixture, IfcLamp, IfcOutlet, IfcSwitchingDevice, IfcProtectiveDevice, IfcElectricDistributionBoard, "
    "IfcDistributionBoard, IfcElectricDistributionPoint, IfcElectricalElement, IfcElectricAppliance, "
    "IfcElectricGenerator, IfcElectricMotor, IfcElectricFlowStorageDevice, IfcTransformer, IfcSolarDevice, "
    "IfcCommunicationsAppliance, IfcAudioVisualAppliance, IfcDistributionControlElement";
constexpr std::string_view structure_selector =
    "IfcBeam, IfcColumn, IfcSlab, IfcFooting, IfcPile, IfcDeepFoundation, IfcMember, IfcPlate, IfcBearing, "
    "IfcReinforcingElement + IfcWall, Pset_WallCommon.LoadBearing=TRUE";

/// A chain that takes `classes` and removes those of `others`.
std::string without(std::string_view classes, std::initializer_list<std::string_view> others) {
  std::string chain(classes);
  for (const std::string_view other : others) {
    chain += ", !";
    for (const char c : other) chain += c == ' ' ? " !" : std::string(1, c);
  }
  return chain;
}

struct Service {
  std::string name;
  Subset elements;
  bool rigid = false;  ///< hard to lead around an obstacle
};

}  // namespace

std::vector<Rule> discipline_rules() {
  // An element's class and its type's may disagree, so each discipline leaves out those before it.
  const Service services[] = {
      {"Ventilation", {std::string(ventilation_classes)}, true},
      {"Piping", {without(piping_classes, {ventilation_classes})}, true},
      {"Electrical", {without(electrical_classes, {ventilation_classes, piping_classes})}},
      {"Other services",
       {without("IfcDistributionElement", {ventilation_classes, piping_classes, electrical_classes})}},
  };
  const Subset structure{std::string(structure_selector)};
  const Subset architecture{"IfcDistributionElement, IfcElectricalElement + " + structure.selector, true};

  std::vector<Rule> rules;
  const auto add = [&](const Service& service, const std::string& other, const Subset& elements, Severity severity) {
    Rule& rule = rules.emplace_back();
    rule.name = service.name + " / " + other;
    rule.a = {service.elements};
    if (other != service.name) rule.b = Selection{elements};
    rule.severity = severity;
    rule.warn_if_empty = false;
  };
  for (const Service& service : services) {
    add(service, "Structure", structure, service.rigid ? Severity::critical : Severity::high);
    add(service, "Architecture", architecture, service.rigid ? Severity::medium : Severity::low);
    for (const Service* other = &service; other != std::end(services); ++other) {
      add(service, other->name, other->elements, service.rigid && other->rigid ? Severity::high : Severity::medium);
    }
  }
  return rules;
}

}  // namespace impinge
