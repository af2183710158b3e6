#pragma once

#include "clash/judge/party.h"

namespace impinge::detail {

/// Its mesh, with the bore filled if it has one that nothing else may lie in.
const Mesh& taken_as_full(const Party& party);

/// The clash of a service that lies in the bore of a hollow element, for a pair that does not overlap as it is.
/// Its figures are those of the hollow one taken as full, and it has no measurement if there is no such clash.
PairMeasure measure_enclosure(const Model& model, const Party& a, const Party& b, const Criteria& criteria,
                              const Executor& watch);

}  // namespace impinge::detail
