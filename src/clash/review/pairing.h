#pragma once

#include <optional>
#include <span>
#include <vector>

#include "impinge/base/function_ref.h"
#include "impinge/clash/report.h"

namespace impinge::detail {

/// Every clash of a report: those that are still open first, and the archive last.
template <typename AnyReport>
auto all_clashes(AnyReport& report) {
  std::vector<decltype(report.clashes.data())> all;
  for (auto* list : {&report.clashes, &report.not_retested, &report.resolved, &report.archived}) {
    for (auto& clash : *list) all.push_back(&clash);
  }
  return all;
}

/// Whether each face of one box is within `margin` of the other's. Never for an empty one.
bool are_alike(const Aabb& a, const Aabb& b, double margin);

/// Boxes this alike, in metres, are of one shape that was exported twice.
inline constexpr double export_noise = 0.001;

struct ClashPair {
  std::size_t earlier = 0;
  std::size_t later = 0;
  bool in_place = false;  ///< it lies where it did
};

/// Finds the earlier clashes among the later ones, each at most once: by their elements' ids where those serve, and
/// else by their place, classes and shapes. `box_now` gives the box of what has an earlier element's id now, if
/// anything has.
std::vector<ClashPair> pair_clashes(std::span<const Clash* const> earlier, std::span<const Clash* const> later,
                                    FunctionRef<std::optional<Aabb>(const ReportedElement&)> box_now);

}  // namespace impinge::detail
