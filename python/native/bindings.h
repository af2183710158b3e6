#pragma once

#include <pybind11/pybind11.h>

// The parts of the module impinge._native, which python/impinge/_native.pyi describes.

namespace impinge::python {

void bind_shapes(pybind11::module_& module);
void bind_queries(pybind11::module_& module);
void bind_batches(pybind11::module_& module);
void bind_world(pybind11::module_& module);
void bind_joints(pybind11::module_& module);
void bind_stepping(pybind11::module_& module);
void bind_world_queries(pybind11::module_& module);
void bind_solver(pybind11::module_& module);
void bind_characters(pybind11::module_& module);
void bind_vehicles(pybind11::module_& module);
void bind_robot(pybind11::module_& module);
void bind_robot_bodies(pybind11::module_& module);
void bind_robot_checks(pybind11::module_& module);
void bind_report(pybind11::module_& module);
void bind_check(pybind11::module_& module);

}  // namespace impinge::python
