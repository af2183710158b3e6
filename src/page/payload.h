#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail {

/// The numbers that a page carries, in the forms that viewer/src/payload.ts reads.
class PageBytes {
 public:
  /// As LEB128, and a signed one by zigzag coding.
  void add_count(std::uint64_t value);
  void add_integer(std::int64_t value);
  void add_double(double value);
  void add_text(std::string_view text);
  void add_point(const Vec3& point);
  void add_pose(const Pose& pose);

  /// Welded, and rounded to a grid around its own centre, so that it is as exact far from the origin as at it.
  void add_mesh(const TriangleMesh& mesh);

  void append(const PageBytes& other) { bytes_ += other.bytes_; }
  std::string_view view() const { return bytes_; }

 private:
  std::string bytes_;
};

/// `value` in whole `step`s. What is too large to draw, or not finite, is clamped.
std::int64_t in_steps(double value, double step);

/// The viewer with its data, as one HTML file. `kind` picks the view. No text but the escaped title is in the markup.
Result<std::string> make_page(std::string_view kind, std::string_view title, std::string_view json,
                              const PageBytes& bytes);

}  // namespace impinge::detail
