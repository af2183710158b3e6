#include "scene/vehicle_fields.h"

#include <nlohmann/json.hpp>

namespace impinge::detail {
namespace {

void describe_car_shape(Fields& fields, vehicle::Shape& shape) {
  fields("radius", shape.radius);
  fields("half_length", shape.half_length);
  fields.check(validate(shape));
}

void describe_barriers(Fields& fields, vehicle::Barriers& barriers) {
  nlohmann::ordered_json written;
  for (const std::vector<vehicle::Vec2>& line : barriers.polylines()) {
    nlohmann::ordered_json& points = written.emplace_back();
    for (const vehicle::Vec2& point : line) points.push_back({point.x, point.y});
  }
  const JsonPlace given = fields.raw("barriers", written);
  if (!given) return;
  std::vector<std::vector<vehicle::Vec2>> polylines;
  for (const JsonPlace& line : given.items()) {
    polylines.emplace_back();
    for (const JsonPlace& point : line.items()) {
      point.expect_numbers(2);
      polylines.back().push_back({point.item(0).number(), point.item(1).number()});
    }
  }
  const Result<vehicle::Barriers> made = vehicle::Barriers::create(std::move(polylines));
  if (!made) fields.fail(made.error().message);
  barriers = *made;
}

}  // namespace

void describe_vehicles(Fields& fields, Scene& scene) {
  fields.object("vehicle_shape", [&](Fields& inner) { describe_car_shape(inner, scene.vehicle_shape); });

  vehicle::FieldOptions& options = scene.vehicle_options;
  fields("vehicle_restitution", options.restitution);
  std::uint64_t passes = options.max_passes;
  fields("vehicle_max_passes", passes);
  options.max_passes = passes;
  const Result<vehicle::FieldResult> tried = vehicle::resolve_all({}, {}, options);
  if (!tried) fields.fail("vehicle_" + tried.error().message);
  describe_barriers(fields, options.barriers);

  fields.objects("vehicles", scene.vehicles.size(), [&](Fields& inner, std::size_t index) {
    if (inner.is_reading()) {
      scene.vehicles.emplace_back();
      scene.vehicle_names.emplace_back();
    }
    vehicle::Body& car = scene.vehicles[index];
    inner.require("name");
    inner("name", scene.vehicle_names[index]);
    inner.numbers("position", {&car.position.x, &car.position.y});
    inner("heading", car.heading);
    inner("forward_speed", car.forward_speed);
    inner("lateral_speed", car.lateral_speed);
    inner("mass", car.mass);
    if (inner.wants("shape", car.shape.has_value())) {
      if (!car.shape) car.shape = scene.vehicle_shape;
      inner.object("shape", [&](Fields& own) { describe_car_shape(own, *car.shape); });
    }
    inner.check(validate(car));
  });
}

}  // namespace impinge::detail
