#include "batch.h"
#include "bindings.h"
#include "held_world.h"

namespace impinge::python {
namespace {

QueryFilter to_filter(const py::dict& given) {
  QueryFilter filter;
  for (const auto& [key, value] : given) {
    const std::string name = to_text(key, "an option's name");
    if (name == "mask") {
      filter.mask = to_count(value, name);
    } else if (name == "sensors") {
      filter.sensors = to_flag(value);
    } else if (name == "ignore") {
      if (!value.is_none()) filter.except = to_body(value);
    } else {
      raise({"a query has no option \"" + name + "\""});
    }
  }
  return filter;
}

/// Asks the world with the GIL released, and raises a refusal.
template <typename Query>
auto ask(HeldWorld& held, const Query& query) {
  return checked(held.reading([&](const World& world) { return without_gil([&] { return query(world); }); }));
}

py::object world_ray(HeldWorld& held, Object origin, Object direction, Object length, const std::string& which,
                     Object options) {
  const Ray ray = to_ray(origin, direction, length);
  const QueryFilter filter = to_filter(options);
  const auto hits = ask(held, [&](const World& world) -> Result<std::vector<BodyRayHit>> {
    if (which == "all") return world.cast_ray_all(ray, filter);
    const Result<BodyRayHit> found = which == "any" ? world.cast_ray_any(ray, filter) : world.cast_ray(ray, filter);
    if (!found) return found.error();
    return std::vector(found->hit.outcome == RayOutcome::miss ? 0 : 1, *found);
  });
  py::list list;
  for (const auto& [body, hit] : hits) list.append(py::make_tuple(from_body(body), from_hit(hit)));
  return list;
}

py::object world_rays(HeldWorld& held, Object origins, Object directions, Object lengths, Object options,
                      Object threads) {
  const RayGrid rays(origins, directions, lengths);
  const QueryFilter filter = to_filter(options);
  return held.reading([&](const World& world) {
    const auto query = [&](std::size_t row, std::size_t column, RayRecord& out, BatchScratch& scratch) {
      const Result<BodyRayHit> found = world.cast_ray(rays.at(row, column), filter);
      if (!found) scratch.error = found.error();
      if (found) out.set(found->hit, found->body.index);
    };
    return run_batch<RayRecord>(rays.origins, ray_dtype(), threads, query, slow_items);
  });
}

py::object world_cast(HeldWorld& held, Object shape, Object pose, Object translation, Object options) {
  const Shape& moved = to_shape(shape);
  const Pose start = to_pose(pose, "pose");
  const Vec3 move = to_vec(translation, "translation");
  const QueryFilter filter = to_filter(options);
  const BodyCastHit found = ask(held, [&](const World& world) { return world.cast_shape(moved, start, move, filter); });
  return py::make_tuple(from_body(found.body), from_hit(found.hit));
}

py::object world_cast_all(HeldWorld& held, Object shape, Object pose, Object translation, Object options) {
  const Shape& moved = to_shape(shape);
  const Pose start = to_pose(pose, "pose");
  const Vec3 move = to_vec(translation, "translation");
  const QueryFilter filter = to_filter(options);
  const auto hits = ask(held, [&](const World& world) { return world.cast_shape_all(moved, start, move, filter); });
  py::list list;
  for (const auto& [body, hit] : hits) list.append(py::make_tuple(from_body(body), from_hit(hit)));
  return list;
}

py::object world_overlapping(HeldWorld& held, Object shape, Object pose, Object options) {
  const Shape& probe = to_shape(shape);
  const Pose place = to_pose(pose, "pose");
  const QueryFilter filter = to_filter(options);
  py::list list;
  for (const BodyId id : ask(held, [&](const World& world) { return world.overlapping(probe, place, filter); })) {
    list.append(from_body(id));
  }
  return list;
}

py::object world_nearest(HeldWorld& held, Object shape, Object pose, Object max_distance, Object options) {
  const Shape& probe = to_shape(shape);
  const Pose place = to_pose(pose, "pose");
  const double reach = to_number(max_distance, "max_distance");
  const QueryFilter filter = to_filter(options);
  const auto found = ask(held, [&](const World& world) { return world.nearest_body(probe, place, reach, filter); });
  if (!found) return py::none();
  return py::make_tuple(from_body(found->body), from_contact(found->contact));
}

}  // namespace

void bind_world_queries(py::module_& module) {
  module.def("world_ray", world_ray);
  module.def("world_rays", world_rays);
  module.def("world_cast", world_cast);
  module.def("world_cast_all", world_cast_all);
  module.def("world_overlapping", world_overlapping);
  module.def("world_nearest", world_nearest);
}

}  // namespace impinge::python
