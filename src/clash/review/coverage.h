#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "base/lazy.h"
#include "clash/review/run.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// Whether the first rule's zones end lower than the second's.
inline bool is_lower(const Rule& rule, const Rule& other) {
  return rule.height.value_or(Aabb::unbounded) < other.height.value_or(Aabb::unbounded);
}

/// Tells an earlier clash that is gone from one that this run did not look for.
class Coverage {
 public:
  Coverage(const CheckedRun& run, const Report& previous);

  /// The model's element that an earlier report means: by its id, or else by its class and box.
  std::optional<std::size_t> find(const ReportedElement& element) const;

  /// The box of the element that has this one's id now, if one has.
  std::optional<Aabb> box_now(const ReportedElement& element) const;

  /// Whether the model has an element of this class in this very place.
  bool has_in_place(const ReportedElement& element) const { return find_in_place(element).has_value(); }

  struct Verdict {
    std::string reason;      ///< why it was not retested; empty if this run would have found it
    bool is_absent = false;  ///< one of its elements is not in the models
  };
  Verdict judge(const Clash& clash) const;

 private:
  Aabb box_of(std::size_t element) const;
  std::optional<std::size_t> find_by_id(const ReportedElement& element) const;
  std::optional<std::size_t> find_in_place(const ReportedElement& element) const;
  std::string why_not_listed(const Clash& clash, std::size_t a, std::size_t b) const;

  const CheckedRun& run_;
  const Report& previous_;
  std::unordered_multimap<std::string_view, std::size_t> by_id_;
  Lazy<BoxTree> by_place_;
};

}  // namespace impinge::detail
