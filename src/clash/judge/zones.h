#pragma once

#include <optional>
#include <vector>

#include "clash/select/candidates.h"
#include "impinge/clash/report.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// Room that must stay free: an element's `Clearance` shape, or a space as far up as a rule asks.
struct Zone {
  Element shape;                       ///< with its owner's labels
  std::size_t owner = 0;               ///< for `Model::element_or_space`
  const SelectedRule* rule = nullptr;  ///< that makes a zone of the space; null for a `Clearance` shape
};

/// The zones of one check. It borrows the model and the rules.
class Zones {
 public:
  Zones() = default;

  /// Adds each space that a rule selects, and that cannot be checked, to `unchecked`.
  Zones(const Model& model, const std::vector<SelectedRule>& rules, std::vector<ElementRemark>& unchecked);

  /// Those of elements come first, in the order of their owners.
  const std::vector<Zone>& all() const { return zones_; }
  const Aabb& box(std::size_t zone) const { return boxes_[zone]; }

  /// The places in `all` of those whose boxes overlap `region`, in the order of their keys.
  std::vector<std::size_t> near(const Aabb& region) const;

  /// The place in `all` of an element's own.
  std::optional<std::size_t> of(std::size_t element) const;

  /// Whether `element` must keep out. The owner, its host, its parts and what it is connected to need not.
  bool bars(const Zone& zone, std::size_t element) const;

 private:
  const Model* model_ = nullptr;
  std::vector<Zone> zones_;
  std::vector<Aabb> boxes_;
  BoxTree tree_;
};

/// The zone that a clash is about, if `side` is the element or space that owns it.
std::optional<Element> zone_of(const Element& side, const Clash& clash, const Report& report);

}  // namespace impinge::detail
