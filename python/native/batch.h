#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "convert.h"
#include "interruptible.h"

// A batch is a grid of rows and columns. python/impinge/batch.py broadcasts each argument to it, without copying.

namespace impinge::python {

/// One argument of a batch: an array of shape (rows, columns, width), whose last axis is contiguous.
class Grid {
 public:
  Grid(Object array, std::initializer_list<py::ssize_t> widths);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  const double* at(std::size_t row, std::size_t column) const {
    if (!taken_.empty()) column = taken_[column];
    return data_ + static_cast<py::ssize_t>(row) * row_step_ + static_cast<py::ssize_t>(column) * column_step_;
  }

  Vec3 vec(std::size_t row, std::size_t column) const {
    const double* v = at(row, column);
    return {v[0], v[1], v[2]};
  }

  /// Sets `error` if the numbers are no pose. One that has to be converted is kept in `converted`.
  const Pose& pose(std::size_t row, std::size_t column, Pose& converted, std::optional<Error>& error) const {
    static_assert(sizeof(Pose) == 7 * sizeof(double));
    const double* numbers = at(row, column);
    if (width_ == 7) return *reinterpret_cast<const Pose*>(numbers);
    convert(numbers, converted, error);
    return converted;
  }

  /// From now on it has these columns of the array, in this order.
  void take_columns(std::vector<std::size_t> columns) {
    columns_ = columns.size();
    taken_ = std::move(columns);
  }

  void require_size_of(const Grid& other) const;

 private:
  void convert(const double* numbers, Pose& pose, std::optional<Error>& error) const;

  py::array_t<double, 0> array_;
  const double* data_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t width_ = 0;
  py::ssize_t row_step_ = 0;
  py::ssize_t column_step_ = 0;
  std::vector<std::size_t> taken_;
};

/// What a batch of rays gives for each.
struct RayRecord {
  double distance;
  Vec3 point;
  Vec3 normal;
  Feature feature;
  std::uint32_t body;
  bool hit;
  bool starts_inside;

  void set(const RayHit& found, std::uint32_t body_hit = 0xffffffff) {
    distance = found.distance;
    point = found.point;
    normal = found.normal;
    feature = found.feature;
    body = body_hit;
    hit = found.outcome != RayOutcome::miss;
    starts_inside = found.outcome == RayOutcome::starts_inside;
  }
};

/// What the items of one task share.
struct BatchScratch {
  Pose first;
  Pose second;
  std::optional<Error> error;
};

const py::dtype& ray_dtype();

/// The rays of a batch.
struct RayGrid {
  RayGrid(Object origin, Object direction, Object length);

  Ray at(std::size_t row, std::size_t column) const {
    return {origins.vec(row, column), directions.vec(row, column), *lengths.at(row, column)};
  }

  Grid origins;
  Grid directions;
  Grid lengths;
};

/// The refusal with the lowest index, so that it does not depend on the threads.
class FirstRefusal {
 public:
  void add(std::size_t index, Error error);
  bool is_before(std::size_t index) const { return index_.load(std::memory_order_relaxed) < index; }
  void raise_if_any() const;

 private:
  std::mutex mutex_;
  std::atomic<std::size_t> index_ = SIZE_MAX;
  std::optional<Error> error_;
};

/// How many items a task may take: enough to hide its cost, and few enough to notice Ctrl-C between two.
struct RunLength {
  std::size_t least;
  std::size_t most;
};

inline constexpr RunLength quick_items{128, 512};  ///< on convex shapes, where waking a thread costs a hundred items
inline constexpr RunLength slow_items{1, 512};
inline constexpr RunLength depth_searches{1, 1};  ///< one non-convex depth can take as long as a million convex ones

/// Fills an array of `Record`s by `query(row, column, record, scratch)`, on all threads and with the GIL released.
template <typename Record, typename Query>
py::array run_batch(const Grid& grid, const py::dtype& dtype, Object threads, const Query& query, RunLength length) {
  const std::size_t columns = grid.columns();
  const std::size_t count = grid.rows() * columns;
  py::array records(dtype, std::vector<py::ssize_t>{static_cast<py::ssize_t>(count)});
  auto* out = static_cast<Record*>(records.mutable_data());

  const Interruptible pool(threads);
  const std::size_t run = std::clamp<std::size_t>(count / (64 * pool.concurrency()), length.least, length.most);
  FirstRefusal refusal;
  pool.run([&] {
    pool.for_each((count + run - 1) / run, [&](std::size_t task) {
      const std::size_t first = task * run;
      if (refusal.is_before(first) || pool.stop_requested()) return;
      std::size_t row = first / columns;
      std::size_t column = first % columns;
      const std::size_t end = std::min(first + run, count);
      BatchScratch scratch;
      for (std::size_t index = first; index < end; ++index) {
        query(row, column, out[index], scratch);
        if (scratch.error) return refusal.add(index, std::move(*scratch.error));
        if (++column == columns) {
          column = 0;
          ++row;
        }
      }
    });
    return true;
  });
  refusal.raise_if_any();
  return records;
}

}  // namespace impinge::python
