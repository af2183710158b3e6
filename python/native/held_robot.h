#pragma once

#include <span>
#include <vector>

#include "convert.h"
#include "impinge/robot/robot.h"

namespace impinge::python {

/// Holds a `Robot` for Python.
struct HeldRobot {
  Robot robot;
};

/// States of any leading shape, whose last axis has a number for each of the robot's variables.
class StateArray {
 public:
  StateArray(const Robot& robot, py::handle value, std::string_view name);

  std::size_t count() const { return count_; }
  std::span<const double> all() const { return {array_.data(), count_ * width_}; }
  std::span<const double> operator[](std::size_t i) const { return all().subspan(i * width_, width_); }

  /// The leading shape, and after it `rest`.
  std::vector<py::ssize_t> shape(std::initializer_list<std::size_t> rest = {}) const;

 private:
  Doubles array_;
  std::size_t width_;
  std::size_t count_ = 1;
};

std::vector<std::string> to_names(py::handle value, std::string_view name);
py::list from_names(const std::vector<std::string>& names);

}  // namespace impinge::python
