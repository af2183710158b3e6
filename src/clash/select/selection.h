#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "clash/select/roles.h"
#include "impinge/clash/rule.h"
#include "impinge/model/model.h"

namespace impinge::detail {

/// For each element of a model, 1 if it is selected and otherwise 0. The model's spaces and then its unbuilt spaces
/// follow, if they were asked for.
using ElementMask = std::vector<std::uint8_t>;

/// The pairs with one element in `a` and the other in `b`.
struct MaskPair {
  ElementMask a;
  ElementMask b;

  bool holds(std::size_t first, std::size_t second) const {
    return first < a.size() && second < b.size() && a[first] != 0 && b[second] != 0;
  }
  bool holds_either_way(std::size_t first, std::size_t second) const {
    return holds(first, second) || holds(second, first);
  }
  bool is_empty() const;
};

/// Finds the elements that selections take, which a provision for a void never is. Rules share subsets, so it remembers
/// each.
class ElementPicker {
 public:
  ElementPicker(const Model& model, const std::vector<ElementRole>& roles, const Executor& executor)
      : model_(model), roles_(roles), executor_(executor) {}

  Result<ElementMask> pick(const Selection& selection, bool with_spaces = false);
  Result<MaskPair> pick(const Selection& a, const Selection& b, bool with_spaces = false);

 private:
  Result<ElementMask> pick(const Subset& subset, bool with_spaces);
  Result<std::vector<bool>> sources_named(const std::vector<std::string>& files) const;

  const Model& model_;
  const std::vector<ElementRole>& roles_;
  const Executor& executor_;
  std::vector<std::pair<Subset, ElementMask>> known_;
};

/// The selection in a few words, such as "IfcWall in structure.ifc".
std::string describe(const Selection& selection);

}  // namespace impinge::detail
