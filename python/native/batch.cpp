#include "batch.h"

#include <pybind11/gil_safe_call_once.h>

#include <cstddef>

#include "bindings.h"
#include "impinge/query/pair.h"

namespace impinge::python {
namespace {

struct RecordField {
  const char* name;
  const char* format;
  std::size_t offset;
};

/// Lets NumPy read the library's own structs, so that results are never copied. A missing index reads as -1.
py::dtype record_dtype(std::size_t size, std::initializer_list<RecordField> fields) {
  py::list names;
  py::list formats;
  py::list offsets;
  for (const RecordField& field : fields) {
    names.append(field.name);
    formats.append(field.format);
    offsets.append(field.offset);
  }
  return {names, formats, offsets, static_cast<py::ssize_t>(size)};
}

/// Making a dtype takes as long as a hundred queries, so each is made once.
template <py::dtype (*Make)()>
const py::dtype& kept_dtype() {
  PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<py::dtype> kept;
  return kept.call_once_and_store_result(Make).get_stored();
}

/// What a batch keeps of a `Contact`: writing all of it would cost as much as a cheap query.
struct ContactRecord {
  double depth;
  double lower;
  double upper;
  Vec3 normal;
  Vec3 point_a;
  Vec3 point_b;
  Feature feature_a;
  Feature feature_b;
};

py::dtype contact_dtype() {
  return record_dtype(sizeof(ContactRecord), {{"depth", "f8", offsetof(ContactRecord, depth)},
                                              {"lower", "f8", offsetof(ContactRecord, lower)},
                                              {"upper", "f8", offsetof(ContactRecord, upper)},
                                              {"normal", "(3,)f8", offsetof(ContactRecord, normal)},
                                              {"point_a", "(3,)f8", offsetof(ContactRecord, point_a)},
                                              {"point_b", "(3,)f8", offsetof(ContactRecord, point_b)},
                                              {"child_a", "i4", offsetof(ContactRecord, feature_a.child)},
                                              {"triangle_a", "i4", offsetof(ContactRecord, feature_a.triangle)},
                                              {"child_b", "i4", offsetof(ContactRecord, feature_b.child)},
                                              {"triangle_b", "i4", offsetof(ContactRecord, feature_b.triangle)}});
}

py::dtype surface_dtype() {
  return record_dtype(sizeof(PointOnShape), {{"distance", "f8", offsetof(PointOnShape, distance)},
                                             {"point", "(3,)f8", offsetof(PointOnShape, point)},
                                             {"normal", "(3,)f8", offsetof(PointOnShape, normal)},
                                             {"child", "i4", offsetof(PointOnShape, feature.child)},
                                             {"triangle", "i4", offsetof(PointOnShape, feature.triangle)}});
}

py::dtype ray_record_dtype() {
  return record_dtype(sizeof(RayRecord), {{"hit", "?", offsetof(RayRecord, hit)},
                                          {"starts_inside", "?", offsetof(RayRecord, starts_inside)},
                                          {"distance", "f8", offsetof(RayRecord, distance)},
                                          {"point", "(3,)f8", offsetof(RayRecord, point)},
                                          {"normal", "(3,)f8", offsetof(RayRecord, normal)},
                                          {"child", "i4", offsetof(RayRecord, feature.child)},
                                          {"triangle", "i4", offsetof(RayRecord, feature.triangle)},
                                          {"body", "i4", offsetof(RayRecord, body)}});
}

/// One shape for all columns, or one for each, at the poses of a grid. `chosen` may list the columns to take instead.
class PlacedGrid {
 public:
  PlacedGrid(const py::list& shapes, Object poses, Object chosen = py::none()) : poses_(poses, {3, 7, 16}) {
    for (const py::handle shape : shapes) shapes_.push_back(to_shape(shape));
    if (shapes_.size() != 1 && shapes_.size() != poses_.columns()) raise({"there must be one shape for each column"});
    step_ = shapes_.size() == 1 ? 0 : 1;
    if (chosen.is_none()) return;
    std::vector<std::size_t> columns;
    std::vector<Shape> taken;
    for (const py::handle column : chosen) {
      columns.push_back(column.cast<std::size_t>());
      if (columns.back() >= poses_.columns()) raise({"pairs: there is no shape " + std::to_string(columns.back())});
      taken.push_back(shape(columns.back()));
    }
    poses_.take_columns(std::move(columns));
    shapes_ = std::move(taken);
    step_ = 1;
  }

  const Shape& shape(std::size_t column) const { return shapes_[column * step_]; }
  const Grid& poses() const { return poses_; }

  bool has_composites() const {
    return std::any_of(shapes_.begin(), shapes_.end(), [](const Shape& shape) {
      return std::holds_alternative<Mesh>(shape) || std::holds_alternative<HeightField>(shape) ||
             std::holds_alternative<Compound>(shape) || std::holds_alternative<PointCloud>(shape) ||
             std::holds_alternative<Scaled>(shape);
    });
  }

 private:
  std::vector<Shape> shapes_;
  std::size_t step_ = 0;
  Grid poses_;
};

py::array all_intersects(Object shapes_a, Object poses_a, Object columns_a, Object shapes_b, Object poses_b,
                         Object columns_b, Object margin, Object threads) {
  const PlacedGrid a(shapes_a, poses_a, columns_a);
  const PlacedGrid b(shapes_b, poses_b, columns_b);
  const double gap = to_number(margin, "margin");
  b.poses().require_size_of(a.poses());
  const auto query = [&](std::size_t row, std::size_t column, bool& out, BatchScratch& scratch) {
    const Intersects answer =
        intersects(a.shape(column), a.poses().pose(row, column, scratch.first, scratch.error), b.shape(column),
                   b.poses().pose(row, column, scratch.second, scratch.error), gap);
    if (!answer.ok()) scratch.error = answer.error();
    out = answer.ok() && answer;
  };
  return run_batch<bool>(a.poses(), py::dtype::of<bool>(), threads, query,
                         a.has_composites() || b.has_composites() ? slow_items : quick_items);
}

py::array all_closest_points(Object shapes_a, Object poses_a, Object columns_a, Object shapes_b, Object poses_b,
                             Object columns_b, Object budget, Object cutoff, Object threads) {
  const PlacedGrid a(shapes_a, poses_a, columns_a);
  const PlacedGrid b(shapes_b, poses_b, columns_b);
  b.poses().require_size_of(a.poses());
  const ClosestOptions options{.budget = to_count(budget, "budget", UINT64_MAX), .cutoff = to_number(cutoff, "cutoff")};
  const auto query = [&](std::size_t row, std::size_t column, ContactRecord& out, BatchScratch& scratch) {
    const ClosestPoints c =
        closest_points(a.shape(column), a.poses().pose(row, column, scratch.first, scratch.error), b.shape(column),
                       b.poses().pose(row, column, scratch.second, scratch.error), options);
    if (!c.ok()) scratch.error = c.error();
    out = {c.depth, c.lower, c.upper, c.normal, c.point_a, c.point_b, c.feature_a, c.feature_b};
  };
  return run_batch<ContactRecord>(a.poses(), kept_dtype<contact_dtype>(), threads, query,
                                  a.has_composites() || b.has_composites() ? depth_searches : quick_items);
}

py::array all_rays(Object origins, Object directions, Object lengths, Object shapes, Object poses, Object threads) {
  const RayGrid rays(origins, directions, lengths);
  const PlacedGrid target(shapes, poses);
  target.poses().require_size_of(rays.origins);
  const auto query = [&](std::size_t row, std::size_t column, RayRecord& out, BatchScratch& scratch) {
    const auto hit = cast_ray(rays.at(row, column), target.shape(column),
                              target.poses().pose(row, column, scratch.first, scratch.error));
    if (!hit) scratch.error = hit.error();
    if (hit) out.set(*hit);
  };
  return run_batch<RayRecord>(rays.origins, ray_dtype(), threads, query,
                              target.has_composites() ? slow_items : quick_items);
}

py::array all_closest_point(Object points, Object shapes, Object poses, Object threads) {
  const Grid from(points, {3});
  const PlacedGrid target(shapes, poses);
  target.poses().require_size_of(from);
  const auto query = [&](std::size_t row, std::size_t column, PointOnShape& out, BatchScratch& scratch) {
    const auto near = closest_point(from.vec(row, column), target.shape(column),
                                    target.poses().pose(row, column, scratch.first, scratch.error));
    if (!near) scratch.error = near.error();
    if (near) out = *near;
  };
  return run_batch<PointOnShape>(from, kept_dtype<surface_dtype>(), threads, query,
                                 target.has_composites() ? slow_items : quick_items);
}

}  // namespace

Grid::Grid(Object array, std::initializer_list<py::ssize_t> widths) : array_(array), data_(array_.data()) {
  constexpr py::ssize_t item = sizeof(double);
  const bool fits = array_.ndim() == 3 && std::find(widths.begin(), widths.end(), array_.shape(2)) != widths.end();
  if (!fits || (array_.size() > 0 && array_.shape(2) > 1 && array_.strides(2) != item)) {
    raise({"an array of a batch has the wrong shape"});
  }
  rows_ = array_.shape(0);
  columns_ = array_.shape(1);
  width_ = array_.shape(2);
  row_step_ = array_.strides(0) / item;
  column_step_ = array_.strides(1) / item;
}

void Grid::convert(const double* numbers, Pose& pose, std::optional<Error>& error) const {
  const Result<Pose> read = pose_from_numbers(numbers, width_);
  if (!read) error = read.error();
  pose = read ? *read : Pose{};
}

void Grid::require_size_of(const Grid& other) const {
  if (rows_ != other.rows_ || columns_ != other.columns_) raise({"the arrays of a batch differ in size"});
}

RayGrid::RayGrid(Object origin, Object direction, Object length)
    : origins(origin, {3}), directions(direction, {3}), lengths(length, {1}) {
  directions.require_size_of(origins);
  lengths.require_size_of(origins);
}

const py::dtype& ray_dtype() { return kept_dtype<ray_record_dtype>(); }

void FirstRefusal::add(std::size_t index, Error error) {
  const std::lock_guard lock(mutex_);
  if (index > index_) return;
  index_ = index;
  error_ = std::move(error);
}

void FirstRefusal::raise_if_any() const {
  if (error_) raise({"item " + std::to_string(index_) + " of the batch: " + error_->message, error_->code});
}

void bind_batches(py::module_& module) {
  module.def("batch_intersects", all_intersects);
  module.def("batch_closest_points", all_closest_points);
  module.def("batch_cast_ray", all_rays);
  module.def("batch_closest_point", all_closest_point);
}

}  // namespace impinge::python
