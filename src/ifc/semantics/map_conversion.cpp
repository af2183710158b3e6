#include "ifc/semantics/map_conversion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ifc/schema/schema.h"
#include "ifc/semantics/units.h"
#include "text/characters.h"

namespace impinge::detail::ifc {
namespace {

/// A conversion's numbers as the file gives them.
struct StatedConversion {
  spf::Entity source;
  std::array<spf::Value, 3> offset;
  std::array<spf::Value, 2> x_axis;
  spf::Value scale;
  Vec3 factors{1, 1, 1};
  std::array<spf::Value, 3> axis_scales;  ///< each replaces `scale` along its axis
  std::optional<double> map_unit;
  std::string map;
  spf::Entity context;
};

bool is_model_context(const spf::Entity& context) { return context[2].integer() == 3; }

spf::Entity model_context(const spf::File& file) {
  std::vector<spf::Entity> contexts = file.all_of(spf::type_id("IfcGeometricRepresentationContext"));
  // A plan's context may have three dimensions too.
  std::stable_partition(contexts.begin(), contexts.end(),
                        [](const spf::Entity& context) { return equal_ignoring_case(context[1].text(), "Model"); });
  const auto found = std::find_if(contexts.begin(), contexts.end(), is_model_context);
  return found != contexts.end() ? *found : spf::Entity();
}

std::optional<StatedConversion> from_operation(const spf::File& file) {
  const std::vector<spf::Entity> operations = file.all_where(
      [](spf::TypeId type) { return is_a(Schema::ifc4x3, type, spf::type_id("IfcCoordinateOperation")); });
  if (operations.empty()) return std::nullopt;
  const auto for_model = std::find_if(operations.begin(), operations.end(),
                                      [](const spf::Entity& each) { return is_model_context(each[0].entity()); });
  const spf::Entity operation = for_model != operations.end() ? *for_model : operations.front();
  const spf::Entity map = operation[1].entity();

  StatedConversion stated{
      operation, {operation[2], operation[3], operation[4]}, {operation[5], operation[6]}, operation[7]};
  if (operation.type() == spf::type_id("IfcMapConversion")) {
    // ScaleY and ScaleZ of the first IFC4X3, which later became the factors of a subtype.
    stated.axis_scales = {spf::Value(), operation[8], operation[9]};
  } else {
    for (std::size_t axis = 0; axis < 3; ++axis) stated.factors[axis] = operation[8 + axis].number().value_or(1);
  }
  if (map.type() == spf::type_id("IfcProjectedCRS")) stated.map_unit = unit_in_si(map[6].entity());
  stated.map = map[0].text();
  stated.context = is_model_context(operation[0].entity()) ? operation[0].entity() : model_context(file);
  return stated;
}

spf::Value value_in_set(const spf::Entity& set, std::string_view name) {
  for (const spf::Value property : set[4]) {
    if (equal_ignoring_case(property.entity()[0].text(), name)) return property.entity()[2];
  }
  return {};
}

std::optional<StatedConversion> from_property_sets(const spf::File& file) {
  spf::Entity set;
  spf::Entity map;
  for (const spf::Entity& candidate : file.all_of(spf::type_id("IfcPropertySet"))) {
    const std::string name = candidate[2].text();
    if (!set && equal_ignoring_case(name, "ePSet_MapConversion")) set = candidate;
    if (!map && equal_ignoring_case(name, "ePSet_ProjectedCRS")) map = candidate;
  }
  if (!set) return std::nullopt;

  const auto value = [&](std::string_view name) { return value_in_set(set, name); };
  StatedConversion stated{set,
                          {value("Eastings"), value("Northings"), value("OrthogonalHeight")},
                          {value("XAxisAbscissa"), value("XAxisOrdinate")},
                          value("Scale")};
  const std::string unit = lower_ascii(value_in_set(map, "MapUnit").text());
  if (unit == "metre" || unit == "meter" || unit == "m") stated.map_unit = 1;
  stated.map = value_in_set(map, "Name").text();
  stated.context = model_context(file);
  return stated;
}

/// A map's own scale is within a few thousandths of 1, and no two units are this close.
bool is_plausible_scale(double scale) { return std::abs(scale - 1) < 0.1; }

/// Metres on the map for each metre of the model. Scale should include the change of unit, but exporters also leave
/// that out or invert it.
double true_scale(double stated, double project_unit, double map_unit) {
  const double by_the_standard = stated * map_unit / project_unit;
  for (const double scale : {by_the_standard, stated, stated * project_unit / map_unit}) {
    if (is_plausible_scale(scale)) return scale;
  }
  return by_the_standard;
}

Vec3 coordinates_or(const spf::Value& reference, const Vec3& fallback) {
  std::array<double, 3> numbers{};
  return reference.entity()[0].numbers(numbers) ? Vec3{numbers[0], numbers[1], numbers[2]} : fallback;
}

Pose world_origin(const spf::Entity& context, double metres) {
  const spf::Entity placement = context[4].entity();
  const bool flat = placement.type() == spf::type_id("IfcAxis2Placement2D");
  const Vec3 z = normalized(flat ? Vec3{0, 0, 1} : coordinates_or(placement[1], {0, 0, 1}));
  const Vec3 towards = coordinates_or(placement[flat ? 1 : 2], {1, 0, 0});
  const Vec3 x = normalized(towards - z * dot(towards, z), perpendicular(z));
  return {coordinates_or(placement[0], {}) * metres, Quat::from_matrix({x, cross(z, x), z})};
}

std::optional<MapConversion> interpret(const StatedConversion& stated, double metres) {
  const bool in_degrees = stated.offset[0].type() == spf::type_id("IfcPlaneAngleMeasure");
  if (in_degrees || !stated.offset[0].number() || !stated.offset[1].number()) return std::nullopt;

  const double scale = stated.scale.number().value_or(0) != 0 ? *stated.scale.number() : 1;
  // With no unit of its own the map is in the project's, unless Scale plainly converts to metres.
  const bool scaled_to_metres = is_plausible_scale(scale / metres) && !is_plausible_scale(scale);
  const double map_unit = stated.map_unit.value_or(scaled_to_metres ? 1 : metres);

  MapConversion conversion;
  for (std::size_t axis = 0; axis < 3; ++axis)
    conversion.pose.position[axis] = stated.offset[axis].number().value_or(0) * map_unit;
  const double sine = stated.x_axis[1].number().value_or(0);
  const Vec3 x = normalized({stated.x_axis[0].number().value_or(sine == 0 ? 1 : 0), sine, 0}, {1, 0, 0});
  conversion.pose.rotation = Quat::from_matrix({x, {-x.y, x.x, 0}, {0, 0, 1}});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double own = stated.axis_scales[axis].number().value_or(0);
    const double factor = stated.factors[axis];
    // The change of unit may also stand in the factors.
    const double together = true_scale(scale * factor, metres, map_unit);
    conversion.scale[axis] = !is_plausible_scale(factor) && is_plausible_scale(together)
                                 ? together
                                 : factor * true_scale(own != 0 ? own : scale, metres, map_unit);
  }
  conversion.world_origin = world_origin(stated.context, metres);
  conversion.map = stated.map;

  const bool usable = is_finite(conversion.pose) && is_finite(conversion.world_origin) && length_squared(x) > 0 &&
                      min_coordinate(conversion.scale) > 1e-9 && max_coordinate(conversion.scale) < 1e9;
  return usable ? std::optional(conversion) : std::nullopt;
}

}  // namespace

Pose read_world_origin(const spf::File& file, double metres) {
  const Pose origin = world_origin(model_context(file), metres);
  return is_finite(origin) ? origin : Pose{};
}

std::optional<MapConversion> read_map_conversion(const spf::File& file, double metres,
                                                 std::vector<std::string>& warnings) {
  std::optional<StatedConversion> stated = from_operation(file);
  if (!stated) stated = from_property_sets(file);
  if (!stated) return std::nullopt;
  std::optional<MapConversion> conversion = interpret(*stated, metres);
  if (!conversion) warnings.push_back(describe(stated->source) + " is no usable map conversion, and is ignored");
  return conversion;
}

}  // namespace impinge::detail::ifc
