#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "impinge/shape/shape.h"

namespace impinge {

/// Answers the lines of `impinge query`, one by one.
class QueryLines {
 public:
  /// What one line gives.
  struct Answer {
    std::string json;            ///< one line, without its end
    std::optional<Error> error;  ///< why the line was refused, which `json` also says
  };

  /// The shape that one side last had. A sweep of poses repeats it, and so builds a hull or a mesh only once.
  struct LastShape {
    std::string json;  ///< as it was given
    Shape shape;       ///< as it was built
  };

  /// Mesh files are taken relative to `folder`.
  explicit QueryLines(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

  /// Answers a line of JSON with two shapes and their poses.
  Answer answer(std::string_view line);

 private:
  std::filesystem::path folder_;
  std::array<LastShape, 2> last_;
};

}  // namespace impinge
