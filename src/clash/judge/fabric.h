#pragma once

#include "clash/judge/party.h"

namespace impinge::detail {

/// Whether two pieces of a building overlap because it is built so, or because two files model the same thing.
/// `guest` is the one that would lie in the other. docs/issues.md lists the cases.
bool is_usual_in_fabric(const Party& guest, const Party& host, const Measurement& measured, const SharedSpace& shared,
                        double tolerance);

/// Each file of a project often has a marker at the origin, to show that they line up.
bool are_origin_markers(const Party& a, const Party& b);

}  // namespace impinge::detail
