#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

// Adaptive sampling on a quadtree, after Whitted, "An improved illumination model for shaded display", 1980.
namespace impinge::detail {

/// A sample for each point of a picture, at the cost of about its outlines alone. A square is taken to be alike
/// throughout if all that is known of its border is, and any other is quartered. So a thin line is followed from
/// square to square once one point has met it. `Tracer` has `Sample trace(x, y)` and `bool alike(a, b)`.
template <typename Tracer>
class SampleGrid {
 public:
  using Sample = typename Tracer::Sample;

  /// The side of the largest square, and so the size of the largest speck that can be missed.
  static constexpr int tile = 8;

  /// The points run from 0 to `width` and `height`, both included, which `tile` must divide.
  SampleGrid(Tracer& tracer, int width, int height)
      : tracer_(tracer),
        columns_(width / tile),
        rows_(height / tile),
        stride_(width + 1),
        indices_(static_cast<std::size_t>(stride_) * (height + 1)),
        samples_(1),
        states_(static_cast<std::size_t>(columns_) * rows_, TileState::plain) {
    trace_corners();
    while (!waiting_.empty()) {
      const int next = waiting_.back();
      waiting_.pop_back();
      states_[next] = TileState::mixed;
      refine(next % columns_ * tile, next / columns_ * tile, tile, false);
    }
    for (int i = 0; i < columns_ * rows_; ++i) {
      if (states_[i] == TileState::plain) {
        fill(i % columns_ * tile, i / columns_ * tile, tile);
      } else {
        refine(i % columns_ * tile, i / columns_ * tile, tile, true);
      }
    }
    for (int y = 0; y < height; ++y) slot(width, y) = slot(width - 1, y);
    for (int x = 0; x <= width; ++x) slot(x, height) = slot(x, height - 1);
  }

  /// The places among `samples` of a row's points. Neighbours that are alike mostly share one.
  const std::uint32_t* row(int y) const { return &indices_[static_cast<std::size_t>(y) * stride_]; }
  const std::vector<Sample>& samples() const { return samples_; }

 private:
  enum class TileState : std::uint8_t { plain, waiting, mixed };

  std::uint32_t& slot(int x, int y) { return indices_[static_cast<std::size_t>(y) * stride_ + x]; }

  bool differs(std::uint32_t a, std::uint32_t b) const {
    return a != b && a != 0 && !tracer_.alike(samples_[a], samples_[b]);
  }

  /// Shares the sample of a point nearby if that is alike.
  void trace(int x, int y, std::initializer_list<std::uint32_t> nearby) {
    const Sample sample = tracer_.trace(x, y);
    for (const std::uint32_t near : nearby) {
      if (near == 0 || !tracer_.alike(sample, samples_[near])) continue;
      slot(x, y) = near;
      return;
    }
    slot(x, y) = static_cast<std::uint32_t>(samples_.size());
    samples_.push_back(sample);
  }

  /// Each tile that holds the point is looked at again, unless it is plain and the point fits it.
  void notify(int x, int y) {
    for (int j = std::max(y - 1, 0) / tile; j <= std::min(y / tile, rows_ - 1); ++j) {
      for (int i = std::max(x - 1, 0) / tile; i <= std::min(x / tile, columns_ - 1); ++i) {
        TileState& state = states_[j * columns_ + i];
        if (state == TileState::waiting) continue;
        if (state == TileState::plain && !differs(slot(x, y), slot(i * tile, j * tile))) continue;
        state = TileState::waiting;
        waiting_.push_back(j * columns_ + i);
      }
    }
  }

  void trace_corners() {
    for (int y = 0; y <= rows_ * tile; y += tile) {
      for (int x = 0; x <= columns_ * tile; x += tile) {
        trace(x, y, {y > 0 ? slot(x, y - tile) : 0, x > 0 ? slot(x - tile, y) : 0});
        notify(x, y);
      }
    }
  }

  bool is_plain(int x, int y, int side) {
    const std::uint32_t corner = slot(x, y);
    for (int i = side; i > 0; --i) {
      if (differs(slot(x + i, y), corner) || differs(slot(x, y + i), corner) ||
          differs(slot(x + i, y + side), corner) || differs(slot(x + side, y + i), corner)) {
        return false;
      }
    }
    return true;
  }

  void fill(int x, int y, int side) {
    const std::uint32_t corner = slot(x, y);
    for (int j = y; j < y + side; ++j) std::fill_n(&slot(x, j), side, corner);
  }

  /// The square's corners are known. The last pass only fills in the squares that were not quartered.
  void refine(int x, int y, int side, bool last) {
    const int half = side / 2;
    if (slot(x + half, y + half) == 0) {
      if (last) return fill(x, y, side);
      if (is_plain(x, y, side)) return;
      for (const int place : {1, 3, 4, 5, 7}) {
        const int at_x = x + place % 3 * half;
        const int at_y = y + place / 3 * half;
        if (slot(at_x, at_y) != 0) continue;
        trace(at_x, at_y, {slot(x, y), slot(x + side, y + side), slot(x + side, y), slot(x, y + side)});
        notify(at_x, at_y);
      }
    }
    for (int part = 0; part < 4 && half > 1; ++part) refine(x + part % 2 * half, y + part / 2 * half, half, last);
  }

  Tracer& tracer_;
  int columns_;
  int rows_;
  int stride_;
  std::vector<std::uint32_t> indices_;
  std::vector<Sample> samples_;  ///< the first stands for a point that is not known yet
  std::vector<TileState> states_;
  std::vector<int> waiting_;
};

}  // namespace impinge::detail
