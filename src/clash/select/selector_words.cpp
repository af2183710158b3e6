#include "clash/select/selector_words.h"

#include <string_view>

namespace impinge {
namespace {

// A test compares these with the tables of the IFC reader. Each word ends in a space, and classes omit "Ifc".
constexpr std::string_view class_words =
    "Actuator AirTerminal AirTerminalBox AirToAirHeatRecovery Alarm Alignment AlignmentCant AlignmentHorizontal "
    "AlignmentSegment AlignmentVertical Annotation AudioVisualAppliance Beam BeamStandardCase Bearing Boiler Borehole "
    "Bridge BridgePart Building BuildingElement BuildingElementComponent BuildingElementPart BuildingElementProxy "
    "BuildingStorey BuiltElement Burner CableCarrierFitting CableCarrierSegment CableFitting CableSegment "
    "CaissonFoundation ChamferEdgeFeature Chiller Chimney CivilElement Coil Column ColumnStandardCase "
    "CommunicationsAppliance Compressor Condenser Controller ConveyorSegment CooledBeam CoolingTower Course Covering "
    "CurtainWall Damper DeepFoundation DiscreteAccessory DistributionBoard DistributionChamberElement "
    "DistributionControlElement DistributionElement DistributionFlowElement DistributionPort Door DoorStandardCase "
    "DuctFitting DuctSegment DuctSilencer EarthworksCut EarthworksElement EarthworksFill EdgeFeature "
    "ElectricAppliance ElectricDistributionBoard ElectricDistributionPoint ElectricFlowStorageDevice "
    "ElectricFlowTreatmentDevice ElectricGenerator ElectricMotor ElectricTimeControl ElectricalElement Element "
    "ElementAssembly ElementComponent EnergyConversionDevice Engine EquipmentElement EvaporativeCooler Evaporator "
    "ExternalSpatialElement ExternalSpatialStructureElement Facility FacilityPart FacilityPartCommon Fan Fastener "
    "FeatureElement FeatureElementAddition FeatureElementSubtraction Filter FireSuppressionTerminal FlowController "
    "FlowFitting FlowInstrument FlowMeter FlowMovingDevice FlowSegment FlowStorageDevice FlowTerminal "
    "FlowTreatmentDevice Footing FurnishingElement Furniture GeographicElement Geomodel Geoslice GeotechnicalAssembly "
    "GeotechnicalElement GeotechnicalStratum Grid HeatExchanger Humidifier ImpactProtectionDevice Interceptor "
    "JunctionBox Kerb Lamp LightFixture LinearElement LinearPositioningElement LiquidTerminal MarineFacility "
    "MarinePart MechanicalFastener MedicalDevice Member MemberStandardCase MobileTelecommunicationsAppliance "
    "MooringDevice MotorConnection NavigationElement Object ObjectDefinition OpeningElement OpeningStandardCase "
    "Outlet Pavement Pile PipeFitting PipeSegment Plate PlateStandardCase Port PositioningElement Product "
    "ProjectionElement ProtectiveDevice ProtectiveDeviceTrippingUnit Proxy Pump Rail Railing Railway RailwayPart Ramp "
    "RampFlight Referent ReinforcedSoil ReinforcingBar ReinforcingElement ReinforcingMesh Road RoadPart Roof Root "
    "RoundedEdgeFeature SanitaryTerminal Sensor ShadingDevice Sign Signal Site Slab SlabElementedCase "
    "SlabStandardCase SolarDevice Space SpaceHeater SpatialElement SpatialStructureElement SpatialZone StackTerminal "
    "Stair StairFlight StructuralAction StructuralActivity StructuralConnection StructuralCurveAction "
    "StructuralCurveConnection StructuralCurveMember StructuralCurveMemberVarying StructuralCurveReaction "
    "StructuralItem StructuralLinearAction StructuralLinearActionVarying StructuralMember StructuralPlanarAction "
    "StructuralPlanarActionVarying StructuralPointAction StructuralPointConnection StructuralPointReaction "
    "StructuralReaction StructuralSurfaceAction StructuralSurfaceConnection StructuralSurfaceMember "
    "StructuralSurfaceMemberVarying StructuralSurfaceReaction SurfaceFeature SwitchingDevice SystemFurnitureElement "
    "Tank Tendon TendonAnchor TendonConduit TrackElement Transformer TransportElement TransportationDevice TubeBundle "
    "UnitaryControlElement UnitaryEquipment Valve Vehicle VibrationDamper VibrationIsolator VirtualElement "
    "VoidingFeature Wall WallElementedCase WallStandardCase WasteTerminal Window WindowStandardCase ";

constexpr std::string_view attribute_words =
    "AnchorageSlip AssemblyPlace BarLength BarRole BarSurface CapacityByNumber CapacityByWeight CompositionType "
    "ConstructionType ControlElementId CrossSectionArea Description DistributionPointFunction FrictionCoefficient "
    "GlobalId LongitudinalBarCrossSectionArea LongitudinalBarNominalDiameter LongitudinalBarSpacing MeshLength "
    "MeshWidth MinCurvatureRadius Name NominalDiameter NominalLength NumberOfRiser NumberOfRisers NumberOfTreads "
    "ObjectType OperationType OverallHeight OverallWidth OwnerHistory PartitioningType PreStress PredefinedType "
    "RiserHeight ShapeType SteelGrade Tag TensionForce TransverseBarCrossSectionArea TransverseBarNominalDiameter "
    "TransverseBarSpacing TreadLength UserDefinedFunction UserDefinedOperationType UserDefinedPartitioningType ";

std::vector<std::string> each_word(std::string_view prefix, std::string_view words) {
  std::vector<std::string> list;
  for (; !words.empty(); words.remove_prefix(words.find(' ') + 1)) {
    list.emplace_back(prefix).append(words.substr(0, words.find(' ')));
  }
  return list;
}

}  // namespace

const std::vector<std::string>& selectable_classes() {
  static const std::vector<std::string> all = each_word("Ifc", class_words);
  return all;
}

const std::vector<std::string>& selectable_attributes() {
  static const std::vector<std::string> all = each_word("", attribute_words);
  return all;
}

}  // namespace impinge
