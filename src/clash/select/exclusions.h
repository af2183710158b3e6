#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "clash/select/selection.h"
#include "impinge/clash/report.h"

namespace impinge::detail {

/// Decides which results are hidden. It borrows the model and the exclusions.
class Excluder {
 public:
  /// Adds a warning for each of the user's exclusions that names nothing in the model.
  static Result<Excluder> create(const Model& model, const Exclusions& exclusions, ElementPicker& picker,
                                 std::vector<std::string>& warnings);

  /// The exclusions that are on, each with a count of 0.
  const std::vector<ExclusionOutcome>& outcomes() const { return outcomes_; }

  /// The place among `outcomes` of the first exclusion that hides a result of two elements, given what explains it.
  std::optional<std::size_t> hides(std::size_t a, std::size_t b, std::optional<Link> link, bool is_in_provision) const;

 private:
  struct TypePair {
    MaskPair elements;
    std::size_t outcome = 0;
  };
  using IdPair = std::pair<std::string_view, std::string_view>;

  explicit Excluder(const Model& model) : model_(&model) {}
  std::size_t add_outcome(std::string kind, std::string description);
  void add_element_pairs(const std::vector<ExcludedPair>& pairs, std::vector<std::string>& warnings);

  const Model* model_;
  std::vector<ExclusionOutcome> outcomes_;
  std::map<Link, std::size_t> links_;
  std::optional<std::size_t> provisions_;
  std::vector<TypePair> types_;
  std::map<IdPair, std::size_t> elements_;
};

}  // namespace impinge::detail
