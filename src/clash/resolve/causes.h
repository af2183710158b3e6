#pragma once

#include <string>
#include <vector>

#include "impinge/clash/report.h"

namespace impinge::detail {

/// Clashes that fit in a cube of this side, in metres, are in one place: one person mends them in one go.
inline constexpr double place_size = 1;

/// Clashes that seem to have one cause.
struct Cause {
  std::string id;                    ///< from the element behind it where there is one, and so as lasting as that
  std::string element;               ///< that element's key, or empty
  std::vector<std::size_t> clashes;  ///< ascending
};

/// Puts each clash in one cause: first by the elements that clash with several others, then by place.
std::vector<Cause> find_causes(const std::vector<Clash>& clashes);

}  // namespace impinge::detail
