#pragma once

#include <cstdint>
#include <vector>

namespace impinge {

/// A sample for each point of a picture, at the cost of about its outlines alone: a square whose corners are alike is
/// taken to be so throughout, and any other is quartered. `Tracer` has `Sample trace(x, y)` and `bool alike(a, b)`.
template <typename Tracer>
class SampleGrid {
 public:
  using Sample = typename Tracer::Sample;

  /// The points run from 0 to `width` and `height`, both included. `step`, a power of two that divides both, is the
  /// side of the largest square, and so the size of the largest speck that can be missed.
  SampleGrid(Tracer& tracer, int width, int height, int step)
      : tracer_(tracer),
        stride_(width + 1),
        indices_(static_cast<std::size_t>(stride_) * (height + 1), 0),
        samples_(1) {
    for (int y = 0; y < height; y += step) {
      for (int x = 0; x < width; x += step) refine(x, y, step);
    }
    for (int y = 0; y < height; ++y) slot(width, y) = slot(width - 1, y);
    for (int x = 0; x <= width; ++x) slot(x, height) = slot(x, height - 1);
  }

  /// The places among `samples` of a row's points. Neighbours that are alike mostly share one.
  const std::uint32_t* row(int y) const { return &indices_[static_cast<std::size_t>(y) * stride_]; }
  const std::vector<Sample>& samples() const { return samples_; }

 private:
  std::uint32_t& slot(int x, int y) { return indices_[static_cast<std::size_t>(y) * stride_ + x]; }

  /// Traces a point unless it is known, and shares the sample of `near` if that is alike.
  std::uint32_t at(int x, int y, std::uint32_t near) {
    std::uint32_t& index = slot(x, y);
    if (index != 0) return index;
    const Sample sample = tracer_.trace(x, y);
    if (near != 0 && tracer_.alike(sample, samples_[near])) return index = near;
    samples_.push_back(sample);
    return index = static_cast<std::uint32_t>(samples_.size() - 1);
  }

  void refine(int x, int y, int side) {
    const std::uint32_t corner = at(x, y, 0);
    if (side == 1) return;
    bool uniform = true;
    for (const std::uint32_t other :
         {at(x + side, y, corner), at(x, y + side, corner), at(x + side, y + side, corner)}) {
      uniform = uniform && (other == corner || tracer_.alike(samples_[other], samples_[corner]));
    }
    if (!uniform) {
      const int half = side / 2;
      for (int quarter = 0; quarter < 4; ++quarter) {
        at(x + quarter % 2 * half, y + quarter / 2 * half, corner);
        refine(x + quarter % 2 * half, y + quarter / 2 * half, half);
      }
      return;
    }
    for (int j = y; j < y + side; ++j) {
      for (std::uint32_t* index = &slot(x, j); index != &slot(x, j) + side; ++index) {
        if (*index == 0) *index = corner;
      }
    }
  }

  Tracer& tracer_;
  int stride_;
  std::vector<std::uint32_t> indices_;
  std::vector<Sample> samples_;  ///< the first stands for a point that is not known yet
};

}  // namespace impinge
