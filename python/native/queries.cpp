#include "bindings.h"
#include "convert.h"
#include "impinge/query/pair.h"

namespace impinge::python {
namespace {

struct PlacedPair {
  PlacedPair(Object shape_a, Object place_a, Object shape_b, Object place_b)
      : a(to_shape(shape_a)),
        b(to_shape(shape_b)),
        pose_a(to_pose(place_a, "pose_a")),
        pose_b(to_pose(place_b, "pose_b")) {}

  const Shape& a;
  const Shape& b;
  Pose pose_a;
  Pose pose_b;
};

bool one_intersects(Object a, Object pose_a, Object b, Object pose_b, Object margin) {
  const PlacedPair pair(a, pose_a, b, pose_b);
  const double gap = to_number(margin, "margin");
  const Intersects answer = without_gil([&] { return intersects(pair.a, pair.pose_a, pair.b, pair.pose_b, gap); });
  if (!answer.ok()) raise(answer.error());
  return static_cast<bool>(answer);
}

py::object one_closest_points(Object a, Object pose_a, Object b, Object pose_b, Object budget, Object cutoff) {
  const PlacedPair pair(a, pose_a, b, pose_b);
  const ClosestOptions options{.budget = to_count(budget, "budget", UINT64_MAX), .cutoff = to_number(cutoff, "cutoff")};
  const ClosestPoints found =
      without_gil([&] { return closest_points(pair.a, pair.pose_a, pair.b, pair.pose_b, options); });
  if (!found.ok()) raise(found.error());
  return from_contact(found);
}

py::object one_contacts(Object a, Object pose_a, Object b, Object pose_b, Object margin) {
  const PlacedPair pair(a, pose_a, b, pose_b);
  const double gap = to_number(margin, "margin");
  return from_contacts(checked(without_gil([&] { return contacts(pair.a, pair.pose_a, pair.b, pair.pose_b, gap); })));
}

py::object one_cast(Object a, Object pose_a, Object translation, Object b, Object pose_b) {
  const PlacedPair pair(a, pose_a, b, pose_b);
  const Vec3 move = to_vec(translation, "translation");
  return from_hit(checked(without_gil([&] { return cast_shape(pair.a, pair.pose_a, move, pair.b, pair.pose_b); })));
}

Motion to_motion(Object motion) {
  return {to_pose(motion.attr("start"), "start"), to_vec(motion.attr("translation"), "translation"),
          to_vec(motion.attr("rotation"), "rotation"), to_vec(motion.attr("pivot"), "pivot")};
}

py::object one_impact(Object a, Object motion_a, Object b, Object motion_b) {
  const Shape& first = to_shape(a);
  const Shape& second = to_shape(b);
  const Motion first_motion = to_motion(motion_a);
  const Motion second_motion = to_motion(motion_b);
  return from_hit(checked(without_gil([&] { return time_of_impact(first, first_motion, second, second_motion); })));
}

py::object motion_between(Object start, Object end) {
  const Motion motion = Motion::between(to_pose(start, "start"), to_pose(end, "end"));
  return py::make_tuple(from_vec(motion.translation), from_vec(motion.rotation));
}

py::object motion_at(Object motion, Object time) { return from_pose(to_motion(motion).at(to_number(time, "time"))); }

py::object one_ray(Object origin, Object direction, Object length, Object shape, Object pose, Object any_hit) {
  const Ray ray = to_ray(origin, direction, length);
  const Shape& target = to_shape(shape);
  const Pose place = to_pose(pose, "pose");
  const auto cast = to_flag(any_hit) ? cast_ray_any : cast_ray;
  return from_hit(checked(without_gil([&] { return cast(ray, target, place); })));
}

py::list one_ray_all(Object origin, Object direction, Object length, Object shape, Object pose) {
  const Ray ray = to_ray(origin, direction, length);
  const Shape& target = to_shape(shape);
  const Pose place = to_pose(pose, "pose");
  py::list hits;
  for (const RayHit& hit : checked(without_gil([&] { return cast_ray_all(ray, target, place); }))) {
    hits.append(from_hit(hit));
  }
  return hits;
}

py::object one_closest_point(Object point, Object shape, Object pose) {
  const Vec3 from = to_vec(point, "point");
  const Shape& target = to_shape(shape);
  const Pose place = to_pose(pose, "pose");
  const PointOnShape found = checked(without_gil([&] { return closest_point(from, target, place); }));
  return py::make_tuple(from_feature(found.feature), found.distance, from_vec(found.point), from_vec(found.normal));
}

}  // namespace

void bind_queries(py::module_& module) {
  module.def("intersects", one_intersects);
  module.def("closest_points", one_closest_points);
  module.def("contacts", one_contacts);
  module.def("cast_shape", one_cast);
  module.def("time_of_impact", one_impact);
  module.def("motion_between", motion_between);
  module.def("motion_at", motion_at);
  module.def("cast_ray", one_ray);
  module.def("cast_ray_all", one_ray_all);
  module.def("closest_point", one_closest_point);
}

}  // namespace impinge::python
