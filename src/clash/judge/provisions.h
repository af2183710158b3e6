#pragma once

#include "clash/judge/party.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// The provisions for voids in a model, which it borrows.
class Provisions {
 public:
  Provisions(const Model& model, const std::vector<ElementRole>& roles);

  /// Whether the overlap is that of a service with its host, and lies wholly in provisions or within `tolerance` of
  /// one.
  bool explain(const Party& a, const Party& b, const Measurement& measured, const SharedSpace& shared,
               double tolerance) const;

  bool is_empty() const { return provisions_.empty(); }

 private:
  std::vector<const Element*> provisions_;
  BoxTree tree_;
};

}  // namespace impinge::detail
