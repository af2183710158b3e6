#include "bindings.h"
#include "convert.h"
#include "impinge/spatial/vector_target.h"

PYBIND11_MODULE(_native, module) {
  using namespace impinge::python;
  module.doc() = "The compiled part of impinge. It is private: use the package's own functions.";
  module.attr("version") = IMPINGE_VERSION;
  module.attr("vector_target") = from_text(impinge::vector_target());
  bind_shapes(module);
  bind_queries(module);
  bind_batches(module);
  bind_world(module);
  bind_joints(module);
  bind_stepping(module);
  bind_world_queries(module);
  bind_solver(module);
  bind_characters(module);
  bind_vehicles(module);
  bind_robot(module);
  bind_robot_bodies(module);
  bind_robot_checks(module);
  bind_report(module);
  bind_check(module);
}
