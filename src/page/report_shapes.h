#pragma once

#include <vector>

#include "impinge/base/executor.h"
#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge::detail {

/// A clash that a page lists, with those of its elements or spaces that the model still has.
struct ShownClash {
  const Clash* clash = nullptr;
  const Element* a = nullptr;
  const Element* b = nullptr;
};

/// The present clashes, then the resolved ones, then those not retested.
std::vector<ShownClash> shown_clashes(const Report& report, const Model& model);

/// The elements of the clashes and the runs of the fixes, which a page both names and holds whole; in the model's
/// order.
std::vector<const Element*> named_elements(const std::vector<ShownClash>& clashes, const Report& report,
                                           const Model& model);

/// All that a page gives away of a model's geometry.
struct ReportShapes {
  /// The part of an element that lies near a clash, in the model's frame.
  struct Part {
    TriangleMesh faces;
    std::size_t source = 0;
  };

  std::vector<const Element*> whole;  ///< in the model's order
  std::vector<Part> parts;
  TriangleMesh outline;  ///< the massing of every element that is not whole
  Aabb bulk;             ///< what the overview frames
};

/// The `named` elements are whole. Of the others it keeps what lies within a cube around a clash's point, whose faces
/// are 1.5 m away, or an eighth of the bulk's diagonal if that is less.
ReportShapes shapes_for(const std::vector<ShownClash>& clashes, const std::vector<const Element*>& named,
                        const Model& model, bool whole_model, const Executor& executor);

}  // namespace impinge::detail
